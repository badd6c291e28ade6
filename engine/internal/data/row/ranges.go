package row

import (
	"sort"

	"ringside/engine/internal/data/schema"
)

// RangeTombstone deletes a slice of rows.
type RangeTombstone struct {
	Slice
	Deletion Stamp
}

// Ranges are range tombstones in stored order, none overlapping another.
type Ranges []RangeTombstone

// Normalize turns tombstones in any order, overlapping or not, into Ranges.
func Normalize(table *schema.Table, tombstones []RangeTombstone) Ranges {
	if len(tombstones) <= 1 {
		return tombstones
	}
	half := len(tombstones) / 2
	return MergeRanges(table, Normalize(table, tombstones[:half]), Normalize(table, tombstones[half:]))
}

// MergeInMemtable is MergeRanges as Cassandra's memtable does it. Where timestamps tie, the deletion made earlier
// stays, although a merge would keep the later one.
func MergeInMemtable(table *schema.Table, a, b Ranges) Ranges {
	return mergeRanges(table, a, b, func(a, b Stamp) Stamp {
		if a.Timestamp > b.Timestamp || a.Timestamp == b.Timestamp && a.Deadline < b.Deadline {
			return a
		}
		return b
	})
}

// MergeRanges keeps the newer deletion wherever a and b overlap.
func MergeRanges(table *schema.Table, a, b Ranges) Ranges { return mergeRanges(table, a, b, Newer) }

func mergeRanges(table *schema.Table, a, b Ranges, winner func(a, b Stamp) Stamp) Ranges {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	return interlace(table, a, b, winner)
}

// interlace cuts two lists of tombstones into pieces that do not overlap.
func interlace(table *schema.Table, a, b Ranges, winner func(a, b Stamp) Stamp) Ranges {
	merged := make(Ranges, 0, len(a)+len(b))
	done := AllRows.Start
	for len(a) > 0 || len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && ComparePositions(table, b[0].Start, a[0].Start) < 0 {
			a, b = b, a
		}
		piece := a[0]
		piece.Slice = piece.Intersect(table, Slice{Start: done, End: AllRows.End})
		if len(b) > 0 {
			// The piece ends where b's next tombstone begins or, if that has begun, where it ends.
			limit := b[0].Start
			if ComparePositions(table, limit, piece.Start) <= 0 {
				limit, piece.Deletion = b[0].End, winner(piece.Deletion, b[0].Deletion)
			}
			piece.Slice = piece.Intersect(table, Slice{Start: done, End: limit})
		}
		merged, done = merged.extended(table, piece), piece.End
		a, b = a.without(table, done), b.without(table, done)
	}
	return merged
}

// without drops the first tombstone if it ends by done.
func (rs Ranges) without(table *schema.Table, done Position) Ranges {
	if len(rs) > 0 && ComparePositions(table, rs[0].End, done) <= 0 {
		return rs[1:]
	}
	return rs
}

func (rs Ranges) extended(table *schema.Table, next RangeTombstone) Ranges {
	if last := len(rs) - 1; last >= 0 && rs[last].Deletion == next.Deletion && rs.Touches(table, last, next) {
		rs[last].End = next.End
		return rs
	}
	return append(rs, next)
}

// Touches reports whether next starts just where tombstone i ends, so that they share a marker.
func (rs Ranges) Touches(table *schema.Table, i int, next RangeTombstone) bool {
	return ComparePositions(table, rs[i].End, next.Start) == 0
}

// Markers counts the bounds that Cassandra would store: two a range, less one for each shared.
func (rs Ranges) Markers(table *schema.Table) int {
	markers := 2 * len(rs)
	for i := 1; i < len(rs); i++ {
		if rs.Touches(table, i-1, rs[i]) {
			markers--
		}
	}
	return markers
}

// from skips the tombstones that end by position.
func (rs Ranges) from(table *schema.Table, position Position) Ranges {
	return rs[sort.Search(len(rs), func(i int) bool { return ComparePositions(table, rs[i].End, position) > 0 }):]
}

// At is the deletion that spans a row, or the zero Stamp.
func (rs Ranges) At(table *schema.Table, c Clustering) Stamp {
	if len(rs) == 0 {
		return Stamp{}
	}
	if rest := rs.from(table, c.Position()); len(rest) > 0 && rest[0].Contains(table, c) {
		return rest[0].Deletion
	}
	return Stamp{}
}

// Within is the parts of the tombstones that lie in slices.
func (rs Ranges) Within(table *schema.Table, slices ...Slice) Ranges {
	if len(rs) == 0 {
		return nil
	}
	var inside Ranges
	for _, slice := range slices {
		for _, tombstone := range rs.from(table, slice.Start) {
			tombstone.Slice = tombstone.Intersect(table, slice)
			if tombstone.IsEmpty(table) {
				break
			}
			inside = append(inside, tombstone)
		}
	}
	return inside
}

// Following adds a tombstone from a search through slices in order, unless the slice before has found it already.
func (rs Ranges) Following(table *schema.Table, next RangeTombstone) Ranges {
	if len(rs) > 0 && ComparePositions(table, next.End, rs[len(rs)-1].End) <= 0 {
		return rs
	}
	return append(rs, next)
}

// newerThan is the tombstones that a partition's deletion does not hide.
func (rs Ranges) newerThan(partition Stamp) Ranges {
	if !partition.Exists() {
		return rs
	}
	return rs.Where(func(t RangeTombstone) bool { return t.Deletion.Compare(partition) > 0 })
}

// Where is the tombstones that keep accepts.
func (rs Ranges) Where(keep func(RangeTombstone) bool) Ranges {
	var kept Ranges
	for _, tombstone := range rs {
		if keep(tombstone) {
			kept = append(kept, tombstone)
		}
	}
	return kept
}
