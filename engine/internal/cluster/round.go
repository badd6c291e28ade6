package cluster

import (
	"fmt"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
)

// beginRound starts a group of requests that the coordinator sends together. Answers to earlier rounds no longer
// count. It returns the time at which the round gives up.
func (r *Request) beginRound(timeout int64) (deadline int64) {
	r.endRound()
	r.c.net.lastRound++
	r.round, r.allowed = r.c.net.lastRound, timeout
	return r.c.net.now + timeout
}

func (r *Request) endRound() {
	for _, m := range r.inbox {
		r.c.net.recycle(m)
	}
	r.round, r.inbox, r.taken = 0, r.inbox[:0], 0
}

// about is the subject of the messages for one partition in the present round.
func (r *Request) about(table *placed, key row.Key, part int) subject {
	return subject{table: table, key: key, client: r.caller.Name, request: r, round: r.round, part: part}
}

// ask sends a request to a replica, which counts towards the cost.
func (r *Request) ask(replica *Node, verb Verb, what order, about *subject) {
	if !r.disconnected() {
		r.cost.of(replica)
		r.c.send(r.coordinator, replica, verb, what, about)
	}
}

func (r *Request) receive(m *message) {
	r.inbox = append(r.inbox, m)
	if client := r.caller.Client; client != nil {
		client.wakeAt(r.c.net.now)
	}
}

func (r *Request) hasAnswer() bool { return r.taken < len(r.inbox) }

// nextAnswer waits for an answer of the present round. It returns nil at the deadline. The answer is valid until
// the next round begins.
func (r *Request) nextAnswer(deadline int64) *message {
	if !r.hasAnswer() {
		r.wait(deadline)
	}
	if !r.hasAnswer() {
		return nil
	}
	r.taken++
	return r.inbox[r.taken-1]
}

// wait lets time pass until an answer comes or the deadline. A client of a race leaves that to the race. A request
// that is alone delivers the messages itself, which is much faster than a coroutine.
func (r *Request) wait(deadline int64) {
	c, before := r.c, r.c.net.now
	switch {
	case r.disconnected():
	case r.caller.Client != nil:
		r.caller.Client.sleepUntil(deadline, r.coordinator)
	default:
		limit := deadline
		if !c.net.paced {
			limit = never
		}
		for !r.hasAnswer() && c.net.hasDue(limit) {
			c.deliverNext()
		}
		if !r.hasAnswer() {
			c.moveTo(deadline)
		}
		c.deliverUntil(c.net.now)
	}
	r.latency += c.net.now - before
}

// pause waits with nothing asked.
func (r *Request) pause(micros int64) {
	r.wait(r.beginRound(micros))
	r.allowed = 0
}

// disconnected reports whether the coordinator has stopped since the request began.
func (r *Request) disconnected() bool { return r.coordinator.stops != r.stops }

// timeout is the failure of a request that has waited in vain for replicas.
func (r *Request) timeout(class fault.Class, wait int64, p *plan, answered []*Node) *fault.Error {
	_, have, _ := unmet(p.demands, answered)
	failure := class.Errorf("Operation timed out - received only %d responses.", have)
	text := fmt.Sprintf("%s waited %s for %s at %s, and got %d.",
		r.coordinator.Name, units.Time(wait), event.Count(total(p.demands), "answer"), p.level, have)
	if r.disconnected() {
		failure = class.Errorf("The connection to %s was lost", r.coordinator.Name)
		text = r.coordinator.Name + " stopped before it could answer, so the client cannot know what happened."
	}
	failure.Shortfall = &fault.Shortfall{Level: p.level.String(), Required: total(p.demands), Received: have}
	r.waited += wait
	r.Log.Add(event.Event{Kind: event.Timeout, Node: r.coordinator.Name, Text: text})
	return failure.Hintf("%s", text)
}
