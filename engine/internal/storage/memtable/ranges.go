package memtable

import (
	"github.com/google/btree"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// rangeTree holds a partition's range tombstones by where they end. None overlaps another.
type rangeTree struct {
	// tombstones is nil until there is one.
	tombstones *btree.BTreeG[*row.RangeTombstone]
}

func (t rangeTree) clone() rangeTree {
	if t.tombstones != nil {
		t.tombstones = t.tombstones.Clone()
	}
	return t
}

// add merges a tombstone with those that it overlaps or touches.
func (t *rangeTree) add(table *schema.Table, added row.RangeTombstone) {
	if t.tombstones == nil {
		t.tombstones = btree.NewG(degree, func(a, b *row.RangeTombstone) bool {
			return row.ComparePositions(table, a.End, b.End) < 0
		})
	}
	near := t.meeting(table, []row.Slice{added.Slice})
	for i := range near {
		t.tombstones.Delete(&near[i])
	}
	for _, merged := range row.MergeInMemtable(table, near, row.Ranges{added}) {
		t.tombstones.ReplaceOrInsert(&merged)
	}
}

// meeting lists the tombstones that overlap or touch any of the slices.
func (t rangeTree) meeting(table *schema.Table, slices []row.Slice) row.Ranges {
	if t.tombstones == nil {
		return nil
	}
	var found row.Ranges
	for _, slice := range slices {
		from := &row.RangeTombstone{Slice: row.Slice{End: slice.Start}}
		t.tombstones.AscendGreaterOrEqual(from, func(next *row.RangeTombstone) bool {
			meets := row.ComparePositions(table, next.Start, slice.End) <= 0
			if meets {
				found = found.Following(table, *next)
			}
			return meets
		})
	}
	return found
}
