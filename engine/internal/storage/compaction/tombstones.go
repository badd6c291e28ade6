package compaction

import (
	"fmt"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/sstable"
)

// MayPurge reports whether only_purge_repaired_tombstones lets go of an SSTable's tombstones.
func (c *Common) MayPurge(t *sstable.SSTable) bool { return t.Repaired || !c.OnlyPurgeRepaired }

// tombstoneTask compacts one SSTable by itself, to purge its tombstones. It picks the largest that is worth it.
func (c *Common) tombstoneTask(ctx *Context) *Task {
	for _, t := range slices.Backward(sorted(ctx.SSTables, bySize)) {
		if c.worthRewriting(ctx, t) {
			return &Task{
				Inputs: []*sstable.SSTable{t},
				Level:  t.Level,
				Reason: fmt.Sprintf("%.0f%% of SSTable %d is tombstones past gc_grace, above tombstone_threshold",
					100*t.DroppableRatio(ctx.gcBefore()), t.ID),
			}
		}
	}
	return nil
}

func (c *Common) worthRewriting(ctx *Context, t *sstable.SSTable) bool {
	// At least a second must pass. Otherwise a rewrite that purges nothing would be repeated without end.
	if ctx.Now-t.CreatedAt < max(1, c.tombstoneIntervalSeconds) {
		return false
	}
	ratio := t.DroppableRatio(ctx.gcBefore())
	if ratio <= c.tombstoneThreshold {
		return false
	}
	alone := []*sstable.SSTable{t}
	others := where(without(ctx.All, alone), t.Overlaps)
	if c.uncheckedTombstones || len(others) == 0 || len(c.fullyExpired(ctx, alone)) > 0 {
		return true
	}
	outside := t.ShareOfKeys(func(key row.Key) bool {
		return !slices.ContainsFunc(others, func(other *sstable.SSTable) bool { return other.Spans(key) })
	})
	return ratio*outside > c.tombstoneThreshold
}

// fullyExpired returns the inputs that can be deleted without being read. Everything in such an SSTable is dead and
// past gc_grace, and no data elsewhere is old enough to be hidden by it.
func (c *Common) fullyExpired(ctx *Context, inputs []*sstable.SSTable) []*sstable.SSTable {
	allDead := func(t *sstable.SSTable) bool { return t.MaxDeadline < ctx.gcBefore() }
	expired := where(inputs, allDead)
	if len(expired) == 0 || !c.MayPurge(inputs[0]) {
		return nil
	}
	oldest := ctx.Memtable.MinTimestamp
	for _, t := range overlapping(ctx.All, inputs) {
		if !allDead(t) {
			oldest = min(oldest, t.MinTimestamp)
		}
	}
	return where(expired, func(t *sstable.SSTable) bool { return t.MaxTimestamp < oldest })
}

// withExpired adds to a task, which may be nil, the SSTables that can be deleted unread.
func (c *Common) withExpired(ctx *Context, task *Task) *Task {
	expired := c.fullyExpired(ctx, ctx.SSTables)
	if len(expired) == 0 {
		return task
	}
	if task == nil {
		return &Task{Inputs: expired, Reason: "everything in them has expired and is past gc_grace"}
	}
	task.Inputs = append(without(task.Inputs, expired), expired...)
	return task
}
