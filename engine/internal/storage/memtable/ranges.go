package memtable

import (
	"github.com/google/btree"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// rangeTree holds a partition's range tombstones by where they end. None overlaps another.
type rangeTree struct {
	table      *schema.Table
	tombstones *btree.BTreeG[*row.RangeTombstone]
}

func newRangeTree(table *schema.Table) *rangeTree {
	return &rangeTree{table, btree.NewG(degree, func(a, b *row.RangeTombstone) bool {
		return row.ComparePositions(table, a.End, b.End) < 0
	})}
}

func (t *rangeTree) clone() *rangeTree {
	if t == nil {
		return nil
	}
	return &rangeTree{t.table, t.tombstones.Clone()}
}

// add merges a tombstone with those that it overlaps or touches.
func (t *rangeTree) add(added row.RangeTombstone) {
	near := t.Meeting([]row.Slice{added.Slice})
	for i := range near {
		t.tombstones.Delete(&near[i])
	}
	for _, merged := range row.MergeInMemtable(t.table, near, row.Ranges{added}) {
		t.tombstones.ReplaceOrInsert(&merged)
	}
}

// from visits the tombstones that end at a position or later, until visit returns false.
func (t *rangeTree) from(position row.Position, visit func(*row.RangeTombstone) bool) {
	t.tombstones.AscendGreaterOrEqual(&row.RangeTombstone{Slice: row.Slice{End: position}}, visit)
}

func (t *rangeTree) DeletionAt(c row.Clustering) (deletion row.Stamp) {
	t.from(c.Position(), func(next *row.RangeTombstone) bool {
		if next.Contains(t.table, c) {
			deletion = next.Deletion
		}
		return false
	})
	return deletion
}

// Meeting also lists the tombstones that only touch a slice.
func (t *rangeTree) Meeting(slices []row.Slice) (found row.Ranges) {
	for _, slice := range slices {
		t.from(slice.Start, func(next *row.RangeTombstone) bool {
			meets := row.ComparePositions(t.table, next.Start, slice.End) <= 0
			if meets {
				found = found.Following(t.table, *next)
			}
			return meets
		})
	}
	return found
}
