package cluster

import (
	"math"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/store"
)

const (
	never = math.MaxInt64
	// DispatchInterval is how often hints and batch logs go out.
	DispatchInterval = 10 * units.Second
	// Nodes look for expired data just as often, but at most maxChecks times in one long wait.
	maxChecks = 128
)

// Compaction is a background compaction that has been picked, and takes effect once
// compaction_throughput has allowed for its bytes. It does not change.
type Compaction struct {
	Table           schema.TableID
	Task            *compaction.Task
	StartAt, DoneAt int64
}

// Wait lets time pass.
func (c *Cluster) Wait(micros int64, log *event.Log) error {
	if err := c.CheckWait(micros); err != nil {
		return err
	}
	c.advance(c.now+micros, log)
	return nil
}

// CheckWait refuses a wait that would take the clock too far.
func (c *Cluster) CheckWait(micros int64) error {
	if micros > StartTime+MaxAge-c.now {
		return fault.Limit.Errorf("The clock cannot run more than %s past its start", units.Time(MaxAge)).
			Hintf("Wait for less, or start over with sim reset.")
	}
	return nil
}

// wake asks for a look at background work when the current command ends.
func (c *Cluster) wake() { c.nextDue = c.now }

func (c *Cluster) nextDispatch() int64 { return (c.now/DispatchInterval + 1) * DispatchInterval }

// advance runs the clock, with the messages that arrive and the work that falls due on the way.
func (c *Cluster) advance(to int64, log *event.Log) {
	c.deliverUntil(to)
	c.tendUntil(to, log)
	if c.net.now > to {
		// The clock did not follow the messages, so the nodes' queues must not outlast the command either.
		for _, n := range c.nodes {
			n.busyUntil = 0
		}
	}
	c.net.now = to
}

// tendUntil runs the clock, with the background work that falls due.
func (c *Cluster) tendUntil(to int64, log *event.Log) {
	interval := max(DispatchInterval, (to-c.now)/maxChecks)
	for c.nextDue <= to {
		c.now = max(c.now, c.nextDue)
		c.net.now = max(c.net.now, c.now)
		if c.now%DispatchInterval == 0 && c.now > c.dispatchedAt {
			c.dispatchedAt = c.now
			c.dispatch(log)
		}
		next := int64(never)
		for _, n := range c.nodes {
			if n.IsUp() {
				next = min(next, c.tend(n, interval, log))
			}
		}
		c.nextDue = next
	}
	c.now = to
	if interval > DispatchInterval && c.nextDue != never {
		c.wake()
	}
}

func (c *Cluster) dispatch(log *event.Log) {
	for _, n := range c.nodes {
		if n.IsUp() {
			report(log, n, c.replayBatches(n, log))
			c.expireHints(n, log)
			report(log, n, c.deliverHints(n, log))
		}
	}
}

// report puts a failure of background work, which has no caller, in the log.
func report(log *event.Log, n *Node, err error) {
	if err != nil {
		logState(log, n, "%s: %v", n.Name, err)
	}
}

// tend does a node's due flushes and compactions, and returns when it next has something to do.
func (c *Cluster) tend(n *Node, interval int64, log *event.Log) int64 {
	next := int64(never)
	for _, s := range n.stores {
		next = min(next, c.flushOnPeriod(n, s, log))
	}
	next = min(next, c.compact(n, log))
	isDeliverable := func(q HintQueue) bool { return n.Reaches(c.find(q.Target)) }
	if len(n.batches) > 0 || slices.ContainsFunc(n.Hints, isDeliverable) {
		next = min(next, c.nextDispatch())
	}
	if len(n.Hints) > 0 || slices.ContainsFunc(n.stores, (*store.Store).AwaitsTime) {
		next = min(next, (c.now+interval)/DispatchInterval*DispatchInterval)
	}
	return next
}

// flushOnPeriod obeys memtable_flush_period_in_ms, and returns when the period next ends.
func (c *Cluster) flushOnPeriod(n *Node, s *store.Store, log *event.Log) int64 {
	period := s.Table.Options.MemtableFlushMillis * units.Millisecond
	if period == 0 || s.Memtable.Partitions() == 0 {
		return never
	}
	if c.now%period != 0 {
		return (c.now/period + 1) * period
	}
	report(log, n, c.flush(n, s, "memtable_flush_period_in_ms had passed", log))
	return never
}

// compact runs a node's compactions one at a time, and returns when the unfinished one will be done.
func (c *Cluster) compact(n *Node, log *event.Log) int64 {
	for {
		if n.Compacting == nil {
			n.Compacting = c.pickCompaction(n)
		}
		if n.Compacting == nil {
			return never
		}
		running := n.Compacting
		if running.DoneAt > c.now {
			return running.DoneAt
		}
		n.Compacting, n.compactorFreeAt = nil, running.DoneAt
		if table := c.byID(running.Table); table != nil {
			s := n.stores[table.slot]
			if err := s.Compact(c.Env(n, log), running.Task); err != nil {
				// Trying again at once would only fail again.
				s.Paused = true
				report(log, n, err)
			}
		}
	}
}

func (c *Cluster) pickCompaction(n *Node) *Compaction {
	env := c.Env(n, nil)
	for _, s := range n.stores {
		task := s.Due(env)
		if task == nil {
			continue
		}
		// Like Cassandra's rate limiter, an idle compactor saves up one second of throughput.
		start, took := max(n.compactorFreeAt, c.now-units.Second), 0.0
		if rate := n.CompactionThroughput; rate > 0 && !task.Promote {
			took = float64(compaction.TotalBytes(task.Inputs)) * float64(c.settings.ByteScale*units.Second) /
				float64(rate)
		}
		return &Compaction{
			Table: s.Table.ID, Task: task, StartAt: start, DoneAt: start + int64(min(took, float64(MaxAge))),
		}
	}
	return nil
}
