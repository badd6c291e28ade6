package memtable

import (
	"bytes"
	"testing"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/row/rowtest"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
)

func merged(t *testing.T, m *Memtable, reversed bool, sources ...*row.Stream) []byte {
	// The empty source makes it a merge of several, which drops the tombstones that tie with wider ones.
	empty := (&row.Partition{Header: row.Header{Key: rowtest.Key(1)}}).Stream(row.Selection{})
	p, err := row.Merge(m.table, reversed, append(sources, empty)...).Collect(m.table)
	if err != nil {
		t.Fatal(err)
	}
	return codec.AppendPartition(nil, p)
}

func TestAMemtableAndItsClonesEachHoldTheirOwnWrites(t *testing.T) {
	for seed := range uint64(60) {
		g := rowtest.New(seed, 12)
		tables, written := []*Memtable{New(g.Table)}, [][]*row.Partition{nil}
		for range 30 {
			i := g.IntN(len(tables))
			if g.IntN(8) == 0 {
				tables = append(tables, tables[i].Clone())
				written = append(written, written[i][:len(written[i]):len(written[i])])
			}
			update := g.Partition(1, 20)
			for j := range update.Ranges {
				update.Ranges[j].Deletion.Deadline = 100 // A memtable settles a tie between ranges in its own way.
			}
			tables[i].Apply(update, 1)
			written[i] = append(written[i], update)
		}
		for i, m := range tables {
			if len(written[i]) == 0 {
				continue
			}
			selection := row.Selection{Slices: []row.Slice{g.Slice()}, Reversed: g.IntN(2) == 0}
			var sources []*row.Stream
			for _, update := range written[i] {
				sources = append(sources, update.Stream(selection))
			}
			if !bytes.Equal(merged(t, m, selection.Reversed, m.Read(rowtest.Key(1), selection)),
				merged(t, m, selection.Reversed, sources...)) {
				t.Fatalf("seed %d: memtable %d differs from its writes", seed, i)
			}
		}
	}
}

// wideWrite changes a few of the 300 elements of one row's set. Now and then it deletes the set or the row.
func wideWrite(g rowtest.Generator, at int64) *row.Row {
	r := &row.Row{Clustering: rowtest.Clustering(0, 0)}
	for range 1 + g.IntN(6) {
		cell := row.Cell{
			Stamp: row.Written(at+g.Int64N(40), 0, 0), Column: rowtest.Tags, Path: types.IntValue(g.Int32N(300)),
		}
		switch g.IntN(100) {
		case 0:
			cell.Stamp, cell.Path = row.Deleted(at-g.Int64N(150), 0), nil
		case 1:
			r.Deletion = row.Deleted(at-g.Int64N(150), 0)
		case 2, 3, 4:
			cell.Column, cell.Path = rowtest.Note, nil
		case 5, 6, 7, 8:
			cell.Stamp = row.Deleted(at, 0)
		case 9, 10, 11, 12:
			cell.Timestamp = at - 200
		}
		r.Cells = append(r.Cells, cell)
	}
	r.Cells = row.SortCells(g.Table, r.Cells)
	return r
}

func TestAWideRowHoldsExactlyTheCellsThatWin(t *testing.T) {
	for seed := range uint64(10) {
		g := rowtest.New(seed, 1)
		m, widest := New(g.Table), 0
		var want *row.Row
		for at := range int64(400) {
			before, wantBefore, written := m.Clone(), want, wideWrite(g, at)
			m.Apply(&row.Partition{Table: g.Table, Rows: []*row.Row{written}}, 1)
			if want = row.MergeRows(g.Table, want, written); at == 0 {
				continue
			}
			want = want.Shadow(g.Table, row.Stamp{})
			got, _ := m.Read(row.Key{}, row.Everything).Rows.Next()
			kept, _ := before.Read(row.Key{}, row.Everything).Rows.Next()
			if !got.Same(want) || m.Cells != len(want.Cells) || !kept.Same(wantBefore) {
				t.Fatalf("seed %d, write %d: got %v, want %v", seed, at, got, want)
			}
			widest = max(widest, m.Cells)
		}
		if widest <= mostListedCells {
			t.Errorf("seed %d: the row never became wide", seed)
		}
	}
}

func TestAScanFollowsTokenOrderAndResumesAfterAKey(t *testing.T) {
	m := New(rowtest.Table())
	for k := 1; k <= 5; k++ {
		m.Apply(rowtest.Plain(m.table, k, 1, 1), 1)
	}
	keys := read.WholeRing()
	keys.From = &read.KeyBound{Key: rowtest.Key(1)}
	var got []byte
	err := m.Scan(keys, row.Everything).Each(func(stream *row.Stream) error {
		got = append(got, stream.Key.Bytes[3])
		return nil
	})
	if want := []byte{2, 4, 3}; err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
