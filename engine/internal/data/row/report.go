package row

import (
	"bytes"
	"slices"

	"ringside/engine/internal/data/schema"
)

// Report is the record that a merge keeps of its decisions, when it is asked to by Explain.
type Report struct {
	Versions []*Partition
	Merged   *Partition
	// Ranges are the newest range tombstones, those that the partition tombstone hides included.
	Ranges Ranges

	table  *schema.Table
	static ruling
	// rows are in stored order.
	rows []ruling
}

// ruling is a row with its versions joined, and what Shadow then did with each thing in it.
type ruling struct {
	joined *Row
	// above is the fate of what a deletion from outside the row hides.
	above            Fate
	deletion, marker Fate
	// cells is empty if nothing could hide any.
	cells []Fate
}

// Explain is MergePartitions with a report.
func Explain(table *schema.Table, versions ...*Partition) *Report {
	report := &Report{Versions: versions, table: table}
	report.Merged = (&merger{several: len(versions) > 1, report: report}).collect(table, versions)
	return report
}

// Items lists what the versions hold of a part, version by version, each item with its fate.
// A range tombstone comes in pieces, one for each of Ranges that it meets.
func (r *Report) Items(at Part) []Item {
	switch at.Kind {
	case KindPartition:
		return r.judge(at, &ruling{joined: &Row{Deletion: r.Merged.Deletion}})
	case KindStatic:
		return r.judge(at, &r.static)
	case KindRow:
		i, found := slices.BinarySearchFunc(r.rows, at.Start.Prefix, func(row ruling, c Clustering) int {
			return Compare(r.table, row.joined.Clustering, c)
		})
		if !found {
			return nil
		}
		return r.judge(at, &r.rows[i])
	}
	var items []Item
	for _, t := range r.Ranges.Within(r.table, at.Slice) {
		piece := &ruling{joined: &Row{Deletion: t.Deletion}}
		if len(r.Merged.Ranges.Within(r.table, t.Slice)) == 0 {
			piece.deletion = UnderPartition
		}
		items = append(items, r.judge(Part{Kind: KindRange, Slice: t.Slice}, piece)...)
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.Source - b.Source })
	return items
}

func (r *Report) judge(at Part, ruled *ruling) []Item {
	var items []Item
	// An item's place is the cell that it is a version of, or else its kind.
	type place struct {
		kind Kind
		cell int
	}
	var places []place
	won := map[place]bool{}
	for source, version := range r.Versions {
		for _, it := range version.Items(at) {
			here := place{kind: it.Kind}
			winner, hidden := Cell{Stamp: ruled.joined.Deletion}, ruled.deletion
			switch it.Kind {
			case KindMarker:
				winner, hidden = Cell{Stamp: ruled.joined.Marker}, ruled.marker
			case KindCell:
				here.cell, _ = ruled.joined.search(r.table, &it.Cell)
				winner, hidden = ruled.joined.Cells[here.cell], Wins
				if len(ruled.cells) > 0 {
					hidden = ruled.cells[here.cell]
				}
			}
			it.Source, it.Fate = source, r.against(&it.Cell, &winner)
			switch {
			case hidden != Wins && it.Fate != CounterDeleted:
				it.Fate = hidden
			case it.Fate != Wins:
			case it.Kind == KindRange && it.Covers.Compare(r.table, at.Slice) != 0:
				it.Fate = Joined
			case won[here]:
				it.Fate = Duplicate
			default:
				won[here] = true
			}
			items, places = append(items, it), append(places, here)
		}
	}
	// An item that is only a part of the result is not needed if another version holds the whole result.
	for i := range items {
		switch it := &items[i]; {
		case it.Fate != Joined || !won[places[i]]:
		case it.Kind == KindRange:
			it.Fate = Duplicate
		default:
			it.Fate = NewerShards
		}
	}
	return items
}

// against finds the fate of one version by comparing it with the winner of all the versions.
func (r *Report) against(version, winner *Cell) Fate {
	if addUp(r.table, version, winner) {
		kept := Shards(winner.Value)
		switch {
		case bytes.Equal(version.Value, winner.Value):
			return Wins
		case slices.ContainsFunc(Shards(version.Value), func(s Shard) bool { return slices.Contains(kept, s) }):
			return Joined
		default:
			return NewerShards
		}
	}
	if order, loser := contest(r.table, version, winner); order != 0 {
		return loser
	}
	return Wins
}
