package compaction

import (
	"cmp"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// Granularity is how closely nodetool garbagecollect looks at other SSTables.
type Granularity uint8

// The granularities: RowGarbage drops what deletions of rows, ranges and partitions elsewhere hide,
// and CellGarbage also cells that are overwritten or deleted elsewhere.
const (
	NoGarbage Granularity = iota
	RowGarbage
	CellGarbage
)

// withoutGarbage removes from a merged partition what newer data in the SSTables outside the compaction hides.
func (g *Guard) withoutGarbage(own *row.Stream, granularity Granularity) (*row.Stream, error) {
	if granularity == NoGarbage {
		return own, nil
	}
	table := g.ctx.Table
	var sources []*row.Stream
	for _, t := range g.outside {
		if t.MaxTimestamp <= g.oldestInput {
			continue
		}
		source, err := t.Read(table, own.Key, row.Everything)
		if err != nil {
			return nil, err
		}
		if source != nil {
			sources = append(sources, source)
		}
	}
	elsewhere, err := row.Merge(table, false, sources...).Collect(table)
	if err != nil {
		return nil, err
	}
	kept, err := own.Collect(table)
	if err != nil {
		return nil, err
	}
	sift := func(r, newer *row.Row, deletion row.Stamp) *row.Row {
		if r == nil || newer == nil {
			return r.Shadow(table, deletion)
		}
		deletion = row.Newer(deletion, newer.Deletion)
		if granularity != CellGarbage || table.HasCounters() {
			return r.Shadow(table, deletion)
		}
		return withoutOverwritten(table, r, newer, deletion)
	}
	if kept.Deletion.Compare(elsewhere.Deletion) <= 0 {
		kept.Deletion = row.Stamp{}
	}
	kept.Ranges = rangesLeft(table, kept.Ranges, &elsewhere.Header)
	kept.Static = sift(kept.Static, cmp.Or(elsewhere.Static, &row.Row{}), elsewhere.Deletion)
	for i, r := range kept.Rows {
		kept.Rows[i] = sift(r, elsewhere.Find(r.Clustering), elsewhere.DeletionAt(table, r.Clustering))
	}
	kept.Rows = slices.DeleteFunc(kept.Rows, (*row.Row).IsEmpty)
	return kept.Stream(row.Everything), nil
}

// withoutOverwritten is a row without what another version of it, or a deletion, hides. Where stamps are equal,
// Cassandra keeps the row's tombstone and drops that of a collection.
func withoutOverwritten(table *schema.Table, r, newer *row.Row, deletion row.Stamp) *row.Row {
	marker, own := r.Marker, r.Deletion
	if deletion.Covers(marker.Timestamp) {
		marker = row.Stamp{}
	}
	if deletion.Compare(own) > 0 {
		own = row.Stamp{}
	}
	merged := row.MergeRows(table, r, newer).Shadow(table, deletion)
	return r.Rewrite(marker, own, func(cell *row.Cell) row.Verdict {
		winner, rival := merged.Version(table, cell), newer.Version(table, cell)
		tied := cell.Stamp == deletion || rival != nil && rival.Stamp == cell.Stamp
		if winner == nil || !winner.Same(cell) || tied && cell.ClearsCollection(table) {
			return row.Drop
		}
		return row.Keep
	})
}

// rangesLeft starts each range tombstone where no newer deletion covers it. As in Cassandra, it then runs to its end.
func rangesLeft(table *schema.Table, ranges row.Ranges, elsewhere *row.Header) (left row.Ranges) {
	for _, t := range ranges {
		for _, other := range elsewhere.Ranges.Within(table, t.Slice) {
			if row.ComparePositions(table, other.Start, t.Start) > 0 || t.Deletion.Compare(other.Deletion) > 0 {
				break
			}
			t.Start = other.End
		}
		if !t.IsEmpty(table) && t.Deletion.Compare(elsewhere.Deletion) > 0 {
			left = append(left, t)
		}
	}
	return left
}
