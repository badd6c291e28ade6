package compaction

import (
	"errors"
	"math/bits"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
)

// Run carries out a task. The caller must give the new SSTables their IDs, and add those to the report.
func Run(ctx *Context, common *Common, task *Task) ([]*sstable.SSTable, Report, error) {
	r := &run{ctx: ctx, task: task, report: Report{
		At: ctx.Now, Reason: task.Reason, Inputs: IDs(task.Inputs), BytesIn: TotalBytes(task.Inputs),
		Cleanup: task.Keep != nil, counters: ctx.Table.HasCounters(),
	}}
	var expired []*sstable.SSTable
	if !task.NoPurge {
		expired = common.fullyExpired(ctx, task.Inputs)
	}
	r.report.DroppedWhole = IDs(expired)
	for _, t := range expired {
		r.report.Purged += t.Cells + t.RowDeletions + t.RangeDeletions + t.PartitionDeletions
	}
	inputs := without(task.Inputs, expired)
	r.guard = NewGuard(ctx, common, task)
	r.purger = r.guard.Purger()
	r.purger.Observe = r.count
	err := r.merge(inputs)
	r.report.HeldBy = r.guard.holders
	r.report.BytesOut = TotalBytes(r.outputs)
	for _, t := range inputs {
		r.report.Shadowed += t.Cells + t.RowDeletions + t.PartitionDeletions
	}
	for _, t := range r.outputs {
		r.report.Kept += t.Cells - t.CellTombstones
	}
	return r.outputs, r.report, err
}

type run struct {
	ctx     *Context
	task    *Task
	guard   *Guard
	purger  *row.Purger
	report  Report
	outputs []*sstable.SSTable
}

func (r *run) merge(inputs []*sstable.SSTable) error {
	table := r.ctx.Table
	scanners := make([]row.Scanner, len(inputs))
	// Each row is written before the next is read, so its memory can be reused. Only garbagecollect holds rows longer.
	selection := row.Selection{Slices: row.Everything.Slices, Transient: r.task.Garbage == NoGarbage}
	keys := read.WholeRing()
	for i, t := range inputs {
		scanners[i] = t.Scan(table, keys, selection)
	}
	next := row.MergeScanners(table, false, scanners...)
	expected := TotalBytes(inputs) / max(1, r.task.Shards)
	if r.task.MaxBytes > 0 {
		expected = min(expected, 2*r.task.MaxBytes)
	}
	writer, inRepair, shard := sstable.NewWriter(table, expected), sstable.NewWriter(table, 0), 0
	for {
		merged, err := next()
		if err != nil {
			return err
		}
		if merged == nil {
			return errors.Join(r.seal(inRepair), r.seal(writer))
		}
		s := r.shardOf(merged.Key)
		if writer.Bytes() > 0 && (s != shard || r.task.MaxBytes > 0 && writer.Bytes() >= r.task.MaxBytes) {
			if err := r.seal(writer); err != nil {
				return err
			}
			writer = sstable.NewWriter(table, expected)
		}
		shard = s
		target := writer
		if r.task.InRepair != nil && r.task.InRepair(merged.Key) {
			target = inRepair
		}
		if err := r.write(target, merged); err != nil {
			return err
		}
	}
}

func (r *run) write(writer *sstable.Writer, merged *row.Stream) (err error) {
	// Cassandra merges the static row even if it comes from one SSTable.
	merged.Static = merged.Static.ShadowMerged(r.ctx.Table, merged.Deletion)
	if merged, err = r.guard.withoutGarbage(merged, r.task.Garbage); err != nil {
		return err
	}
	survivors := &tally{rows: merged.Rows}
	survivors.add(merged.Static, merged.Deletion)
	merged.Rows = survivors
	if r.task.owns(merged.Key) {
		r.guard.Key = merged.Key
		err = writer.Append(r.purger.Stream(merged))
	} else {
		_, err = merged.Collect(r.ctx.Table)
		r.report.Disowned += survivors.items
	}
	r.report.Shadowed -= survivors.items
	return err
}

func (t *Task) owns(key row.Key) bool { return t.Keep == nil || t.Keep(key) }

func (r *run) seal(writer *sstable.Writer) error {
	output, err := writer.Finish()
	if output != nil {
		output.Level, output.Repaired = r.task.Level, r.task.Inputs[0].Repaired
		r.outputs = append(r.outputs, output)
	}
	return err
}

func (r *run) shardOf(key row.Key) int {
	position := uint64(key.Token) << (64 - r.ctx.TokenBits)
	if r.ctx.TokenBits == 64 {
		position ^= 1 << 63
	}
	shard, _ := bits.Mul64(position, uint64(r.task.Shards))
	return int(shard)
}

func (r *run) count(dead row.Stamp, fate row.Fate) {
	switch {
	case fate == row.Expired:
		r.report.Expired++
	case dead.Life != row.Tombstone:
		// An expired row marker is not a cell.
	case fate == row.Purged:
		r.report.Purged++
	case fate == row.HeldByGrace:
		r.report.HeldByGrace++
	default:
		r.report.HeldByOverlap++
	}
}

// tally counts the cells and deletions that come out of the merge.
type tally struct {
	rows  row.Iterator
	items int
}

func (t *tally) add(r *row.Row, deletion row.Stamp) {
	if r != nil {
		t.items += len(r.Cells)
	}
	if deletion.Exists() {
		t.items++
	}
}

func (t *tally) Next() (*row.Row, error) {
	r, err := t.rows.Next()
	if r != nil {
		t.add(r, r.Deletion)
	}
	return r, err
}
