package view

import (
	"slices"
	"strconv"

	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
)

// place is a memtable or an SSTable, read directly so that no cache or metric changes.
type place struct {
	name string
	read func(row.Key, row.Selection) (*row.Stream, error)
	// keys gives streams of which only the key may be used, and only until the next is asked for.
	keys func(*read.KeyRange) row.Scanner
	// file is nil for a memtable.
	file *sstable.SSTable
}

// places lists a node's memtable, then its SSTables from the newest.
func (v *viewer) places(node *cluster.Node) []place {
	s := node.Store(v.table)
	places := []place{{
		name: "memtable",
		read: func(key row.Key, selection row.Selection) (*row.Stream, error) {
			return s.Memtable.Read(key, selection), nil
		},
		keys: func(within *read.KeyRange) row.Scanner { return s.Memtable.Scan(within, row.Selection{}) },
	}}
	for _, t := range slices.Backward(s.SSTables()) {
		places = append(places, v.sstablePlace(t))
	}
	return places
}

func (v *viewer) sstablePlace(t *sstable.SSTable) place {
	return place{
		name: "SSTable " + strconv.Itoa(t.ID),
		file: t,
		read: func(key row.Key, selection row.Selection) (*row.Stream, error) {
			if !t.Spans(key) || !t.MayHold(key) {
				return nil, nil
			}
			return t.Read(v.table, key, selection)
		},
		keys: t.Keys,
	}
}

func (v *viewer) open(p place, key row.Key, selection row.Selection) *row.Stream {
	stream, err := p.read(key, selection)
	v.check(err)
	return stream
}

// load is what each place holds of one slice of a partition, shadowed data included. Each version has all
// its range tombstones, because one outside the slice can decide the fate of one that reaches into it.
func (v *viewer) load(places []place, key row.Key, slice row.Slice) []*row.Partition {
	versions := make([]*row.Partition, len(places))
	for i, p := range places {
		versions[i] = &row.Partition{Table: v.table, Header: row.Header{Key: key}}
		if stream := v.open(p, key, row.Selection{Slices: []row.Slice{slice}}); stream != nil {
			versions[i] = v.collect(stream)
		}
	}
	return versions
}

// rivals is a place's header of a partition, and its versions of the rows in stored. Any number of other rows may lie
// between those, so it reads on through a short gap and seeks past a long one.
func (v *viewer) rivals(p place, stored *row.Partition) *row.Partition {
	const longestGap = 64
	found := &row.Partition{Table: v.table, Header: row.Header{Key: stored.Key}}
	for wanted := stored.Rows; ; {
		var selection row.Selection
		if len(wanted) > 0 {
			start := row.PrefixSlice(wanted[0].Clustering).Start
			end := row.PrefixSlice(wanted[len(wanted)-1].Clustering).End
			selection.Slices = []row.Slice{{Start: start, End: end}}
		}
		stream := v.open(p, stored.Key, selection)
		if stream == nil {
			return found
		}
		found.Header = stream.Header
		for gap := 0; gap < longestGap; gap++ {
			r, err := stream.Rows.Next()
			v.check(err)
			if r == nil {
				return found
			}
			if stored.Find(r.Clustering) != nil {
				found.Rows, gap = append(found.Rows, r), 0
			}
			for len(wanted) > 0 && row.Compare(v.table, wanted[0].Clustering, r.Clustering) <= 0 {
				wanted = wanted[1:]
			}
		}
	}
}

func (v *viewer) collect(stream *row.Stream) *row.Partition {
	p, err := stream.Collect(v.table)
	v.check(err)
	return p
}

// window is a slice of a partition, and whether there are rows outside it.
type window struct {
	row.Slice
	earlier, later bool
}

// window finds a slice of at most size rows that holds around, if that is given.
func (v *viewer) window(places []place, key row.Key, around row.Clustering, size int) window {
	w := window{Slice: row.AllRows}
	if around != nil {
		above := row.Slice{Start: w.Start, End: row.Position{Prefix: around, Side: row.Before}}
		if rows := v.firstRows(places, key, above, true, size/2+1); len(rows) > size/2 {
			w.Start, w.earlier = row.Position{Prefix: rows[size/2], Side: row.After}, true
		}
	}
	if rows := v.firstRows(places, key, w.Slice, false, size+1); len(rows) > size {
		w.End, w.later = row.Position{Prefix: rows[size], Side: row.Before}, true
	}
	return w
}

// firstRows returns the keys of the first rows that any place stores. It does not use the merge, which might have to
// pass over very many deleted rows.
func (v *viewer) firstRows(places []place, key row.Key, slice row.Slice, reversed bool, limit int) []row.Clustering {
	var found []row.Clustering
	for _, p := range places {
		if stream := v.open(p, key, row.Selection{Slices: []row.Slice{slice}, Reversed: reversed}); stream != nil {
			found = v.appendRows(found, stream, limit)
		}
	}
	slices.SortFunc(found, func(a, b row.Clustering) int { return row.Compare(v.table, a, b) })
	found = slices.CompactFunc(found, func(a, b row.Clustering) bool { return row.Compare(v.table, a, b) == 0 })
	if reversed {
		slices.Reverse(found)
	}
	return found[:min(limit, len(found))]
}

func (v *viewer) appendRows(to []row.Clustering, stream *row.Stream, limit int) []row.Clustering {
	for range limit {
		r, err := stream.Rows.Next()
		v.check(err)
		if r == nil {
			break
		}
		to = append(to, r.Clustering)
	}
	return to
}
