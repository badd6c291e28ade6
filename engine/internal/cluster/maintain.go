package cluster

import (
	"cmp"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
	"ringside/engine/internal/storage/store"
)

// Flush is nodetool flush for one table on one node.
func (c *Cluster) Flush(n *Node, s *store.Store, log *event.Log) error {
	return c.flush(n, s, "nodetool flush asked for it", log)
}

// Compact is nodetool compact: it merges the unrepaired SSTables and the repaired ones, and rewrites even a lone one.
func (c *Cluster) Compact(n *Node, s *store.Store, log *event.Log) error {
	return c.rewriteAll(n, s, s.Major(c.Env(n, log)), log)
}

func (c *Cluster) rewriteAll(n *Node, s *store.Store, tasks []*compaction.Task, log *event.Log) error {
	for _, task := range tasks {
		if err := c.rewrite(n, s, task, log); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) rewrite(n *Node, s *store.Store, task *compaction.Task, log *event.Log) error {
	if err := c.admitRewrite(task); err != nil {
		return err
	}
	if n.Compacting != nil && n.Compacting.Table == s.Table.ID {
		n.Compacting = nil
	}
	c.wake()
	return s.Compact(c.Env(n, log), task)
}

// CollectGarbage rewrites each SSTable alone, oldest first, without what the others hide.
func (c *Cluster) CollectGarbage(n *Node, s *store.Store, granularity compaction.Granularity, log *event.Log) error {
	byAge := func(a, b *sstable.SSTable) int { return cmp.Compare(a.MaxTimestamp, b.MaxTimestamp) }
	for _, t := range slices.SortedStableFunc(slices.Values(s.SSTables()), byAge) {
		if !s.Strategy.Common().MayPurge(t) {
			continue
		}
		task := alone(t, "nodetool garbagecollect rewrites each SSTable without what others have deleted")
		task.Garbage = granularity
		if err := c.rewrite(n, s, task, log); err != nil {
			return err
		}
	}
	return nil
}

// Upgrade rewrites each SSTable alone. As in Cassandra, that purges no tombstone.
func (c *Cluster) Upgrade(n *Node, s *store.Store, log *event.Log) error {
	for _, t := range s.SSTables() {
		task := alone(t, "nodetool upgradesstables -a rewrites each SSTable")
		task.NoPurge = true
		if err := c.rewrite(n, s, task, log); err != nil {
			return err
		}
	}
	return nil
}

// Cleanup rewrites the SSTables that hold partitions of which the node is no longer a replica.
func (c *Cluster) Cleanup(n *Node, s *store.Store, log *event.Log) error {
	if err := c.flush(n, s, "a cleanup flushes first", log); err != nil {
		return err
	}
	// A view may go through the task again after the ring has changed, so this ring's answers are kept.
	r, held := c.Ring(), make([]bool, len(c.Ring().VNodes))
	for i, vnode := range r.VNodes {
		held[i] = c.isReplica(n, c.byID(s.Table.ID), vnode.Token)
	}
	owned := func(key row.Key) bool { return held[r.Owner(key.Token)] }
	for _, t := range s.SSTables() {
		stray, err := t.Scan(s.Table, read.WholeRing(), row.Selection{}).
			Where(func(key row.Key) bool { return !owned(key) })()
		if stray != nil {
			task := alone(t, "nodetool cleanup removes partitions that the node no longer owns")
			task.Keep = owned
			err = c.rewrite(n, s, task, log)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func alone(t *sstable.SSTable, reason string) *compaction.Task {
	return &compaction.Task{Inputs: []*sstable.SSTable{t}, Level: t.Level, Reason: reason}
}

// PauseCompaction turns a table's background compactions on one node off or on, until it restarts.
func (c *Cluster) PauseCompaction(s *store.Store, paused bool) {
	s.Paused = paused
	c.wake()
}

// LimitCompaction sets one node's compaction_throughput, until it restarts.
func (c *Cluster) LimitCompaction(n *Node, bytesPerSecond int64) {
	if n.CompactionThroughput != bytesPerSecond {
		n.CompactionThroughput, n.Compacting = bytesPerSecond, nil
		c.wake()
	}
}

// Atomically runs an operation that may fail part way, and undoes it if it does. After a failure,
// nodes and stores have to be looked up again.
func (c *Cluster) Atomically(operation func() error) error {
	before := c.Clone()
	err := operation()
	if err != nil {
		*c = *before
	}
	return err
}
