package cluster

import (
	"slices"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/event"
)

// Caller is what a connection has chosen for its requests.
type Caller struct {
	Level, Serial Consistency
	// Coordinator names the node to use while it is up. It may be empty.
	Coordinator string
	// Client is set in a race. Name tells its events and messages from those of other clients.
	Client *Client
	Name   string
	// Overlaps marks a driver's request. Many of those wait at the same time, so the clock does not wait with them.
	Overlaps bool
}

// Request is one command, as its coordinator carries it out.
type Request struct {
	// Log is nil when nobody is watching.
	Log *event.Log

	c           *Cluster
	caller      Caller
	coordinator *Node
	// stops is the coordinator's count of stops when the request began.
	stops     int
	timestamp int64
	// latency is all the time spent waiting, and waited is the part of it that was lost to timeouts.
	latency, waited int64
	repaired        bool
	warnings        []string
	differences     []difference.ID
	summaries       []string
	cost            cost

	// round is the group of requests that it is waiting for. inbox[taken:] is the answers not yet looked at.
	round uint64
	// allowed is the timeout of the latest round.
	allowed int64
	inbox   []*message
	taken   int

	// These are used again by each command, so that a command allocates less.
	oneWrite [1]partitionWrite
	answers  []*message
}

// Begin starts a command.
func (c *Cluster) Begin(caller Caller, log *event.Log) *Request {
	r := &Request{}
	r.Restart(c, caller, log)
	return r
}

// Restart is Begin in the memory of a request that is over.
func (r *Request) Restart(c *Cluster, caller Caller, log *event.Log) {
	r.c, r.Log, r.caller = c, log, caller
	r.warnings, r.differences, r.cost, r.latency = nil, nil, cost{replicas: r.cost.replicas[:0]}, 0
	if log != nil {
		log.Clock, log.Origin, log.Client = &c.net.now, c.now, caller.Name
		if caller.Client != nil {
			log.Origin = caller.Client.race.began
		}
	}
	r.stamp()
}

// Aside is a request within this one's budget that leaves no events and adds nothing to its cost.
func (r *Request) Aside(level Consistency) *Request {
	aside := &Request{c: r.c, caller: r.caller, coordinator: r.coordinator, stops: r.stops, timestamp: r.timestamp}
	aside.caller.Level = level
	return aside
}

func (r *Request) stamp() {
	c := r.c
	if r.caller.Client == nil {
		c.budget, c.net.paced, c.net.log = budget.Budget{}, c.hasDelays(), r.Log
		c.net.overlapping = r.caller.Overlaps
	}
	r.coordinator, r.timestamp, r.waited, r.repaired = c.Coordinator(r.caller.Coordinator), c.now, 0, false
	r.allowed = 0
	if r.coordinator == nil {
		return
	}
	r.timestamp, r.stops = r.clock(), r.coordinator.stops
	if client := r.caller.Client; client != nil {
		r.timestamp = client.race.uniqueStamp(r.coordinator, r.timestamp)
	}
}

// clock is the coordinator's time now.
func (r *Request) clock() int64 { return r.c.now + r.coordinator.Skew }

// End answers the client. Outside a race, it then lets the rest of the command's time pass.
func (r *Request) End() {
	c, spent := r.c, r.latency-r.cost.earlierLatency
	r.noteTiming(spent)
	if r.Log.On() {
		r.logAnswer()
	}
	r.endRound()
	r.remember(spent)
	switch {
	case r.caller.Client != nil:
		r.logSummaries()
	case c.net.paced && r.caller.Overlaps:
		r.logLate()
		c.net.forgetRequests()
		r.logSummaries()
		c.endOverlap(r.Log)
	case c.net.paced:
		end := c.now + max(c.commandTime(0)-spent, 0)
		c.deliverUntil(end)
		r.logLate()
		c.net.forgetRequests()
		r.logSummaries()
		c.advance(end, r.Log)
	default:
		c.landAll()
		r.logSummaries()
		c.advance(c.now+c.commandTime(r.waited), r.Log)
	}
}

// Isolate comes before work that must not overlap any other write. It lets the writes in flight land.
func (r *Request) Isolate(what string) error {
	if r.caller.Client != nil {
		return fault.NotSimulated.Errorf("%s is not simulated inside a race", what).
			Hintf("Run it before or after the race, or without live traffic.")
	}
	r.c.landEarly()
	return nil
}

// Next ends one row of a long command as End would, so that the next has a timestamp of its own.
// The cost and the warnings run on.
func (r *Request) Next() {
	r.cost.bulk = true
	r.End()
	r.cost.earlierLatency = r.latency
	r.stamp()
}

// Cluster is the cluster that the request runs on.
func (r *Request) Cluster() *Cluster { return r.c }

// Coordinator is nil if every node is down.
func (r *Request) Coordinator() *Node { return r.coordinator }

// Consistency is the level that the request runs at.
func (r *Request) Consistency() Consistency { return r.caller.Level }

// Timestamp is the coordinator's clock in microseconds. A conditional write may move it forward, so
// read it inside the function that decides that write.
func (r *Request) Timestamp() int64 { return r.timestamp }

// Now is the coordinator's clock in seconds.
func (r *Request) Now() int64 { return r.timestamp / units.Second }

// Warn adds a warning to the result.
func (r *Request) Warn(text string) { r.warnings = append(r.warnings, text) }

// Differs makes the result say that the command has met a declared difference from Cassandra.
func (r *Request) Differs(id difference.ID) {
	if !slices.Contains(r.differences, id) {
		r.differences = append(r.differences, id)
	}
}

// Differences lists those that the command has met so far.
func (r *Request) Differences() []difference.ID { return r.differences }

// Warnings lists the warnings so far.
func (r *Request) Warnings() []string { return r.warnings }
