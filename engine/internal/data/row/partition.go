package row

import (
	"slices"
	"sort"

	"ringside/engine/internal/data/schema"
)

// Header is what a partition holds besides its rows.
type Header struct {
	Key Key
	// Deletion is the partition tombstone.
	Deletion Stamp
	Ranges   Ranges
	// Static is nil if no static cell was written.
	Static *Row
}

// IsEmpty reports whether the header holds only the key.
func (h *Header) IsEmpty() bool { return !h.Deletion.Exists() && len(h.Ranges) == 0 && h.Static == nil }

// DeletionAt is the newest partition or range deletion over a row.
func (h *Header) DeletionAt(table *schema.Table, c Clustering) Stamp {
	return Newer(h.Deletion, h.Ranges.At(table, c))
}

// Partition is a partition, or part of one, held in memory: a write, or a replica's answer.
type Partition struct {
	Table *schema.Table
	Header
	// Rows are in stored order, one for each clustering key.
	Rows []*Row
}

// IsEmpty reports whether the partition holds only its key.
func (p *Partition) IsEmpty() bool { return p.Header.IsEmpty() && len(p.Rows) == 0 }

// Find is the row with this clustering key, or nil.
func (p *Partition) Find(c Clustering) *Row {
	if i, found := p.search(c); found {
		return p.Rows[i]
	}
	return nil
}

func (p *Partition) search(c Clustering) (int, bool) {
	return slices.BinarySearchFunc(p.Rows, c, func(r *Row, c Clustering) int {
		return Compare(p.Table, r.Clustering, c)
	})
}

// Add puts a row in its place while the partition is being built.
func (p *Partition) Add(r *Row) {
	if i, found := p.search(r.Clustering); found {
		p.Rows[i] = MergeRows(p.Table, p.Rows[i], r)
	} else {
		p.Rows = slices.Insert(p.Rows, i, r)
	}
}

// Live is the partition as a reader sees it: no tombstones, and only Live rows.
func (p *Partition) Live(now int64) *Partition {
	live := &Partition{Table: p.Table, Header: Header{Key: p.Key, Static: p.Static.Live(p.Table, now)}}
	for _, r := range p.Rows {
		r = r.Live(p.Table, now)
		if r != nil {
			live.Rows = append(live.Rows, r)
		}
	}
	return live
}

// Stream reads the selected rows.
func (p *Partition) Stream(selection Selection) *Stream {
	return &Stream{Header: p.Header, Rows: selection.Each(func(s Slice) Iterator {
		start := p.firstAfter(s.Start)
		return &rowList{rows: p.Rows[start:max(start, p.firstAfter(s.End))], reversed: selection.Reversed}
	})}
}

// Select is the partition with only the rows and range tombstones in slices.
func (p *Partition) Select(slices []Slice) *Partition {
	selected, _ := p.Stream(Selection{Slices: slices}).Collect(p.Table) // Reading from memory cannot fail.
	selected.Ranges = p.Ranges.Within(p.Table, slices...)
	return selected
}

func (p *Partition) firstAfter(gap Position) int {
	return sort.Search(len(p.Rows), func(i int) bool {
		return ComparePositions(p.Table, p.Rows[i].Clustering.Position(), gap) >= 0
	})
}

type rowList struct {
	rows     []*Row
	reversed bool
}

func (l *rowList) Next() (r *Row, err error) {
	switch last := len(l.rows) - 1; {
	case last < 0:
	case l.reversed:
		r, l.rows = l.rows[last], l.rows[:last]
	default:
		r, l.rows = l.rows[0], l.rows[1:]
	}
	return r, nil
}
