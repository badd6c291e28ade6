package cluster

import (
	"math/rand/v2"
	"slices"
	"sort"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/event"
)

// MaxInFlight is the most messages that the network holds.
const MaxInFlight = 50_000

// network is the one queue that all messages pass through.
type network struct {
	// now is the time of the messages.
	now int64
	// paced is set while the cluster's clock follows that time, which it does in a race and once a delay is set.
	// Otherwise a command takes 1 ms whatever its messages take, and only a loss can cause a timeout.
	paced bool
	// overlapping is set during a request that takes its time beside the cluster's clock. See Caller.Overlaps.
	overlapping bool
	// hurried is set if the running command has made the messages of earlier commands arrive.
	hurried bool
	// queue[head:] is the messages in flight, in order of arrival.
	queue []*message
	head  int
	// held are the messages that a user has stopped, and choices wait for a message that is not yet sent.
	held    []*message
	choices []choice
	links   []Link
	// random is apart from the cluster's generator, so that timing never changes a uuid or a generated row.
	random rand.PCG
	race   *Race
	// log is that of the running command. It records the messages that earlier commands left in flight.
	log       *event.Log
	lastRound uint64
	// sent are the messages of the running command, while it is paced. raced says that a race has sent others.
	sent  []*message
	raced bool
	spare []*message
}

func (n *network) inFlight() []*message { return n.queue[n.head:] }

// clone copies the messages for a checkpoint, in which no coordinator is waiting.
func (n *network) clone(twin func(*Node) *Node) network {
	copyAll := func(messages []*message) (copies []*message) {
		for _, original := range messages {
			m := *original
			m.from, m.to, m.request = twin(m.from), twin(m.to), nil
			copies = append(copies, &m)
		}
		return copies
	}
	return network{
		now: n.now, paced: n.paced, queue: copyAll(n.inFlight()), held: copyAll(n.held),
		choices: slices.Clone(n.choices), links: n.links, random: n.random, lastRound: n.lastRound,
	}
}

// admitMessages refuses a command that would add too many messages to those in flight.
func (n *network) admitMessages(count int) error {
	if !n.paced || len(n.inFlight())+len(n.held)+count <= MaxInFlight {
		return nil
	}
	return fault.Limit.Errorf("The network can hold at most %d messages", MaxInFlight).
		Hintf("Let them arrive with sim wait or sim deliver, or send fewer at once.")
}

// send puts a request on the network.
func (c *Cluster) send(from, to *Node, verb Verb, what order, about *subject) {
	m := c.net.newMessage()
	m.verb, m.from, m.to, m.order, m.subject, m.sentAt = verb, from, to, what, *about, c.net.now
	// sim drop passes over an empty proposal, so that it takes the one that carries a write.
	if p, isProposal := what.(*proposal); from.Reaches(to) && (!isProposal || p.encoded != nil) {
		m.lost = to.losesNext(verb)
	}
	if c.net.race != nil {
		c.net.raced = true
	} else if c.net.paced {
		c.net.sent = append(c.net.sent, m)
	}
	c.post(m)
}

func (c *Cluster) post(m *message) {
	m.dueAt = m.sentAt + c.travelTime(m.from, m.to)
	if len(c.net.choices) > 0 && c.net.obeyChoice(m) {
		return
	}
	c.net.enqueue(m)
}

// enqueue puts a message after those that arrive at the same time.
func (n *network) enqueue(m *message) {
	flying := n.inFlight()
	if len(flying) == 0 || flying[len(flying)-1].dueAt <= m.dueAt {
		n.queue = append(n.queue, m)
		return
	}
	place := sort.Search(len(flying), func(i int) bool { return flying[i].dueAt > m.dueAt })
	if n.head == 0 || place > len(flying)/2 {
		n.queue = slices.Insert(n.queue, n.head+place, m)
		return
	}
	// Thousands of messages may be on a long link, so the few that arrive sooner move instead.
	n.head--
	copy(n.queue[n.head:], flying[:place])
	n.queue[n.head+place] = m
}

// hasDue reports whether a message arrives at or before a time.
func (n *network) hasDue(by int64) bool { return n.head < len(n.queue) && n.queue[n.head].dueAt <= by }

func (n *network) dequeue() *message {
	m := n.queue[n.head]
	n.head++
	if left := len(n.queue) - n.head; left == 0 || n.head > max(left, 1024) {
		n.queue = append(n.queue[:0], n.inFlight()...)
		n.head = 0
	}
	return m
}

// deliverNext lets time pass until the next message arrives.
func (c *Cluster) deliverNext() {
	m := c.net.dequeue()
	c.moveTo(m.dueAt)
	c.arrive(m)
}

func (c *Cluster) deliverUntil(time int64) {
	for c.net.hasDue(time) {
		c.deliverNext()
	}
}

// moveTo lets the time of the messages pass.
func (c *Cluster) moveTo(time int64) {
	c.net.now = max(c.net.now, time)
	if c.net.paced && !c.net.overlapping {
		c.tendUntil(c.net.clockTime(), c.net.log)
	}
}

// landAll delivers everything, and whatever that causes, without letting the cluster's clock run.
func (c *Cluster) landAll() {
	for len(c.net.held) > 0 || c.net.hasDue(never) {
		c.net.releaseAll()
		m := c.net.dequeue()
		if !c.net.paced {
			c.net.now = max(c.net.now, m.dueAt)
		}
		c.arrive(m)
	}
}

// arrive hands a request to its replica, or an answer to the coordinator that waits for it.
func (c *Cluster) arrive(m *message) {
	log := c.net.log
	if m.request != nil {
		log = m.request.Log
	}
	reachable := m.to.IsUp() && m.to.Side == m.from.Side
	shed := reachable && !m.lost && c.net.paced && c.wouldWaitTooLong(m)
	if shed {
		m.to.Shed++
		if !m.changesData() {
			m.to.ShedReads++
		}
	}
	m.lost = m.lost || shed || !reachable
	if log.On() {
		logMessage(log, m, shed)
	}
	switch {
	case m.lost:
		c.noteForwarding(m)
		c.hintAfterLoss(m, log)
		c.net.recycle(m)
	case !m.isAnswer():
		c.serve(m, log)
	case m.awaited():
		m.request.receive(m)
	default:
		report(log, m.from, m.failure)
		c.net.recycle(m)
	}
}

// serve does a request's work at once, and sends the answer when the replica's queue would have come to the end of
// it. The result is the same as waiting would give, because the queue keeps the order of arrival.
func (c *Cluster) serve(m *message, log *event.Log) {
	replica := m.to
	verb, micros := m.order.serve(c, m, log)
	micros *= c.net.scale()
	replica.busyUntil = max(replica.busyUntil, c.net.clockTime()) + micros
	replica.workTaken += micros
	if m.request == nil {
		report(log, replica, m.failure)
		c.net.recycle(m)
		return
	}
	m.verb, m.from, m.to, m.order = verb, replica, m.request.coordinator, nil
	m.sentAt = max(replica.busyUntil, c.net.now+micros) + replica.Slowness
	c.post(m)
}

// forgetRequests ends all waiting. Writes stay in flight, but reads and answers no longer matter to anyone.
func (n *network) forgetRequests() {
	// The queue can be long, so it is searched only if something must leave it.
	mustSearch := n.raced
	for _, m := range n.sent {
		mustSearch = mustSearch || m.request != nil && !m.changesData()
		m.request = nil
	}
	n.sent, n.raced = n.sent[:0], false
	if !mustSearch {
		return
	}
	forget := func(messages []*message) []*message {
		for _, m := range messages {
			m.request = nil
		}
		return slices.DeleteFunc(messages, func(m *message) bool { return !m.changesData() })
	}
	n.queue, n.held = n.queue[:n.head+len(forget(n.inFlight()))], forget(n.held)
}

// loseAnswersOf loses the answers that a node had not yet sent when it stopped.
func (n *network) loseAnswersOf(node *Node) {
	for _, m := range n.inFlight() {
		m.lost = m.lost || m.from == node && m.sentAt > n.now
	}
	node.busyUntil = 0
}

func (n *network) newMessage() *message {
	last := len(n.spare) - 1
	if last < 0 {
		return &message{}
	}
	m := n.spare[last]
	n.spare = n.spare[:last]
	return m
}

func (n *network) recycle(m *message) {
	const mostSpare = 1024
	if len(n.spare) < mostSpare {
		*m = message{}
		n.spare = append(n.spare, m)
	}
}

// carry stands for a request of background work, which takes no time. It reports whether the request arrived.
func (c *Cluster) carry(from, to *Node, verb Verb, log *event.Log) bool {
	lost := to.losesNext(verb)
	if log.On() {
		logMessage(log, &message{verb: verb, from: from, to: to, sentAt: c.net.now, lost: lost}, false)
	}
	return !lost
}
