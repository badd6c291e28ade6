package compaction

import (
	"slices"

	"ringside/engine/internal/data/row"
)

// Replay takes one partition through a task again, to tell the fate of each thing in it.
type Replay struct {
	merge *row.Report
	task  *Task
	guard *Guard
	// sifted is the merged partition, without what nodetool garbagecollect finds hidden.
	sifted *row.Partition
}

// NewReplay starts from the merge of the versions that the task's inputs hold of a partition.
func NewReplay(ctx *Context, common *Common, task *Task, merge *row.Report) (*Replay, error) {
	r := &Replay{merge: merge, task: task, guard: NewGuard(ctx, common, task)}
	r.guard.Key = merge.Merged.Key
	stream, err := r.guard.withoutGarbage(merge.Merged.Stream(row.Everything), task.Garbage)
	if err != nil {
		return nil, err
	}
	r.sifted, err = stream.Collect(ctx.Table)
	return r, err
}

// Items lists what the inputs hold of a part, each item with its fate at the end of the compaction.
func (r *Replay) Items(at row.Part) []row.Item {
	items, sifted, purger := r.merge.Items(at), r.sifted.Items(at), r.guard.Purger()
	for i := range items {
		switch it := &items[i]; {
		case !it.Fate.Stands() || it.Fate == row.Duplicate:
		case at.Kind == row.KindStatic && r.merge.Merged.Deletion.Compare(it.Stamp) == 0:
			it.Fate = row.UnderPartition
		case r.task.Garbage != NoGarbage && !r.holdsPlaceOf(sifted, it):
			it.Fate = row.HiddenElsewhere
		case !r.task.owns(r.guard.Key):
			it.Fate = row.Disowned
		default:
			it.Fate = purger.Item(*it)
		}
	}
	return items
}

func (r *Replay) holdsPlaceOf(items []row.Item, it *row.Item) bool {
	return slices.ContainsFunc(items, func(other row.Item) bool {
		return other.Kind == it.Kind && row.CompareCells(r.sifted.Table, &other.Cell, &it.Cell) == 0
	})
}

// Holder names what keeps an item whose fate is HeldByOverlap.
func (r *Replay) Holder(it *row.Item) string { return r.guard.Holder(it.Timestamp) }
