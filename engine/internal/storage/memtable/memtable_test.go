package memtable

import (
	"bytes"
	"testing"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/row/rowtest"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
)

func merged(t *testing.T, m *Memtable, reversed bool, sources ...*row.Stream) []byte {
	p, err := row.Merge(m.table, reversed, sources...).Collect(m.table)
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
