package cluster

import (
	"fmt"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/event"
)

// RequireUp refuses an operation that needs a running node.
func (n *Node) RequireUp() error {
	if n.IsUp() {
		return nil
	}
	return fault.Usage.Errorf("%s is not running: it has %s", n.Name, n.State).
		Hintf("Start it with sim start %s.", n.Name)
}

// Stop takes a node down as state says: Stopped and Drained flush first, and Crashed does not.
func (c *Cluster) Stop(n *Node, state State, log *event.Log) error {
	if n.State == Drained && state != Drained {
		n.State = state
		return nil
	}
	if err := n.RequireUp(); err != nil {
		return err
	}
	lost := 0
	for _, s := range n.stores {
		if state != Crashed {
			if err := c.flush(n, s, "the node was draining", log); err != nil {
				return err
			}
		}
		lost += s.Memtable.Rows
		s.Forget()
	}
	n.State, n.Since, n.Compacting, n.Latencies = state, c.now, nil, [RequestKinds]Histogram{}
	n.stops++
	c.net.loseAnswersOf(n)
	if c.net.race != nil {
		c.net.race.disconnect(n)
	}
	if state == Crashed {
		logState(log, n, "%s crashed, and lost its memtables with %s. Its commit log and SSTables are on disk.",
			n.Name, event.Count(lost, "row"))
	} else {
		logState(log, n, "%s saved its data on disk, and has %s. The other nodes see it as down.", n.Name, state)
	}
	return nil
}

// Start brings a node up, rebuilding its memtables from the commit log.
func (c *Cluster) Start(n *Node, log *event.Log) error {
	if n.IsUp() {
		return fault.Usage.Errorf("%s is already running", n.Name).
			Hintf("Take it down first with sim stop or sim crash.")
	}
	entries := n.CommitLog.Unflushed()
	for _, entry := range entries {
		m, err := c.decode(storedWrite{table: entry.Table, encoded: entry.Encoded})
		if err != nil {
			return err
		}
		n.stores[m.table.slot].Replay(m.Partition, len(m.encoded))
	}
	n.State, n.Since, n.Handoff, n.CompactionThroughput = Up, c.now, true, c.settings.CompactionThroughput
	for _, s := range n.stores {
		s.Paused = !s.Strategy.Common().Enabled
	}
	c.wake()
	if len(entries) > 0 && log.On() {
		log.Add(event.Event{Kind: event.Replay, Node: n.Name, Count: len(entries),
			Text: fmt.Sprintf("%s replayed %s from its commit log into its memtables.",
				n.Name, event.Count(len(entries), "write"))})
	}
	logState(log, n, "%s is up%s.", n.Name, c.hintsAwaited(func(target string) bool { return target == n.Name }))
	return nil
}

func (c *Cluster) hintsAwaited(wanted func(target string) bool) string {
	count := 0
	for _, holder := range c.nodes {
		for _, queue := range holder.Hints {
			if wanted(queue.Target) && holder.Reaches(c.find(queue.Target)) {
				count += len(queue.Hints)
			}
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(", and %s will be delivered within %s",
		event.Count(count, "waiting hint"), units.Time(DispatchInterval))
}

// Wipe loses everything on a node's disk and in its memory. The node keeps its tokens.
func (c *Cluster) Wipe(n *Node, log *event.Log) {
	for _, s := range n.stores {
		s.Truncate()
		s.RepairedAt = 0
		n.CommitLog.Release(s.Table.ID)
	}
	n.paxos = paxosTable{}
	// Its old counter shards live on elsewhere, and must not be restarted from zero.
	c.lastID++
	n.formerCounterIDs = append(slices.Clip(n.formerCounterIDs), n.counterID)
	n.Hints, n.batches, n.Compacting, n.counterID = nil, nil, nil, c.lastID
	logState(log, n, "%s lost all its data, but it still owns its tokens. Only a full repair restores the data.",
		n.Name)
}

// Split cuts nodes off from all the others.
func (c *Cluster) Split(nodes []*Node, log *event.Log) error {
	rest := slices.DeleteFunc(slices.Clone(c.nodes), func(n *Node) bool { return slices.Contains(nodes, n) })
	if len(rest) == 0 {
		return fault.Usage.Errorf("That is every node, which cuts off nothing").
			Hintf("Name only the nodes of one side.")
	}
	side := 1 + slices.MaxFunc(c.nodes, func(a, b *Node) int { return a.Side - b.Side }).Side
	for _, n := range nodes {
		n.Side, n.sideSince = side, c.now
	}
	logState(log, nodes[0], "The network split: %s on one side, %s on the other. Each side sees the other as down.",
		list(nodes), list(rest))
	return nil
}

// Heal ends every split.
func (c *Cluster) Heal(log *event.Log) {
	for _, n := range c.nodes {
		n.Side, n.sideSince = 0, 0
	}
	c.wake()
	log.Add(event.Event{
		Kind: event.State,
		Text: "The network is connected again" + c.hintsAwaited(func(string) bool { return true }) + ".",
	})
}

// Drop loses one more of the next requests to a node.
func (c *Cluster) Drop(n *Node, log *event.Log) {
	n.Drops, n.DropVerb = n.Drops+1, ""
	logState(log, n, "The next %s to %s will be lost, and nobody will know until a timeout.",
		event.Count(n.Drops, "request"), n.Name)
}

// DropOnly is Drop for one kind of request, which lets a later step of an exchange fail. The kind
// then holds for all that the node is still to lose.
func (c *Cluster) DropOnly(n *Node, verb string, log *event.Log) error {
	if err := CheckVerb(verb); err != nil {
		return err
	}
	if IsAnswer(verb) {
		return c.Lose(Match{Node: n.Name, Verb: verb}, log)
	}
	n.Drops, n.DropVerb = n.Drops+1, verb
	logState(log, n, "The next %s to %s will be lost, and others will arrive.",
		event.Count(n.Drops, verb+" request"), n.Name)
	return nil
}

// SetSkew sets how far a node's clock is from the true time.
func (c *Cluster) SetSkew(n *Node, micros int64, log *event.Log) error {
	if micros > MaxSkew || micros < -MaxSkew {
		return fault.Limit.Errorf("A clock can be at most %s off", units.Time(MaxSkew)).
			Hintf("A few seconds are enough to reorder writes.")
	}
	n.Skew = micros
	c.wake()
	logState(log, n, "%s's clock is now wrong by %s. It gives the timestamps of the writes it coordinates.",
		n.Name, units.Time(micros))
	return nil
}
