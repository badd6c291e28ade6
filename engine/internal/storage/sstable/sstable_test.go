package sstable

import (
	"bytes"
	"slices"
	"testing"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/row/rowtest"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
)

func write(t testing.TB, table *schema.Table, partitions []*row.Partition) *SSTable {
	slices.SortFunc(partitions, func(a, b *row.Partition) int { return a.Key.Compare(b.Key) })
	file, err := Write(table, rowtest.Scan(partitions...), 0)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func random(t testing.TB, g rowtest.Generator, count, rows int) (*SSTable, []*row.Partition) {
	partitions := make([]*row.Partition, count)
	for k := range partitions {
		partitions[k] = g.Partition(k, rows)
	}
	return write(t, g.Table, partitions), partitions
}

func encode(t testing.TB, table *schema.Table, stream *row.Stream) []byte {
	p, err := stream.Collect(table)
	if err != nil {
		t.Fatal(err)
	}
	return codec.AppendPartition(nil, p)
}

func TestSlicesReadBackInBothDirections(t *testing.T) {
	for seed := range uint64(30) {
		g := rowtest.New(seed, 14)
		file, partitions := random(t, g, 40, 150)
		for _, p := range partitions {
			selection := row.Selection{Slices: []row.Slice{g.Slice()}, Reversed: g.IntN(2) == 0}
			if low, high := row.Everything.Split(g.Table, g.Row().Clustering); g.IntN(2) == 0 {
				selection.Slices = append(row.Clip(g.Table, low.Slices, g.Slice()),
					row.Clip(g.Table, high.Slices, g.Slice())...)
			}
			stream, err := file.Read(g.Table, p.Key, selection)
			if stream == nil || !file.MayHold(p.Key) {
				t.Fatalf("seed %d: partition %x is missing: %v", seed, p.Key.Bytes, err)
			}
			if !bytes.Equal(encode(t, g.Table, stream), encode(t, g.Table, p.Stream(selection))) {
				t.Fatalf("seed %d: partition %x differs under %+v", seed, p.Key.Bytes, selection)
			}
		}
		if stream, err := file.Read(g.Table, rowtest.Key(-1), row.Everything); stream != nil || err != nil {
			t.Fatalf("seed %d: an absent key gave %v, %v", seed, stream, err)
		}
	}
}

func TestManySlicesGetTheirRowsAndOnlyTheRangeTombstonesNearThem(t *testing.T) {
	for seed := range uint64(60) {
		g := rowtest.New(seed, 14)
		p := g.Partition(1, 300)
		p.Ranges, p.Static = nil, &row.Row{Clustering: row.Clustering{}, Cells: g.Row().Cells}
		selection := row.Selection{Reversed: seed%2 == 0, LazyRanges: true}
		for a := g.Width - 1; a >= 0; a-- {
			g.DeleteRange(p, row.PrefixSlice(rowtest.Clustering(a)))
			for b := range g.Width {
				if a != 3 && g.IntN(1+int(seed)) == 0 {
					selection.Slices = append(selection.Slices, row.PrefixSlice(rowtest.Clustering(a, b)))
				}
			}
		}
		stream, err := write(t, g.Table, []*row.Partition{p}).Read(g.Table, p.Key, selection)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range p.Rows {
			if got := stream.Unread.DeletionAt(r.Clustering); got != p.Ranges.At(g.Table, r.Clustering) {
				t.Fatalf("seed %d: the row %x is under %+v", seed, r.Clustering, got)
			}
		}
		stream.Ranges = stream.RangesMeeting(g.Table, selection.Slices)
		want := p.Stream(selection)
		want.Ranges = p.Ranges.Where(func(r row.RangeTombstone) bool { return selection.Meets(g.Table, r.Slice) })
		if len(want.Ranges) == len(p.Ranges) || !bytes.Equal(encode(t, g.Table, stream), encode(t, g.Table, want)) {
			t.Fatalf("seed %d: the partition differs under %+v", seed, selection)
		}
	}
}

func TestAShortReadOfAWidePartitionTouchesOneChunkOfData(t *testing.T) {
	table := rowtest.Table()
	file := write(t, table, []*row.Partition{rowtest.Plain(table, 1, 5000, 1)})
	stream, err := file.Read(table, rowtest.Key(1), row.Selection{Slices: row.Everything.Slices, Reversed: true})
	if err != nil {
		t.Fatal(err)
	}
	if last, err := stream.Rows.Next(); err != nil || !bytes.Equal(last.Clustering, rowtest.Clustering(0, 4999)) {
		t.Fatalf("got %v, %v", last, err)
	}
	touched := 0
	for i := range file.data.verified {
		if file.data.verified[i].Load() {
			touched++
		}
	}
	// The header is in the first chunk, and the last block may straddle two.
	if touched > 3 || len(file.data.verified) < 50 {
		t.Errorf("touched %d of %d chunks", touched, len(file.data.verified))
	}
}

func readAll(table *schema.Table, file *SSTable) error {
	return file.Scan(table, read.WholeRing(), row.Everything).Each(func(stream *row.Stream) error {
		_, err := stream.Collect(table)
		return err
	})
}

func TestEveryDamagedByteIsReported(t *testing.T) {
	g := rowtest.New(1, 8)
	file, _ := random(t, g, 6, 30)
	for offset := range file.Bytes() {
		if err := readAll(g.Table, file.Damaged(offset)); err == nil || fault.From(err).Class != fault.ReadFailure {
			t.Fatalf("damage at %d gave %v", offset, err)
		}
	}
	if err := readAll(g.Table, file); err != nil {
		t.Errorf("the original was harmed: %v", err)
	}
}

func TestBloomFiltersErrAtTheirStatedRate(t *testing.T) {
	const keys, probes = 2000, 40000
	for _, chance := range []float64{0.1, 0.01, 1} {
		table := rowtest.Table()
		table.Options.BloomFilterFPChance = chance
		partitions := make([]*row.Partition, keys)
		for k := range partitions {
			partitions[k] = rowtest.Plain(table, k, 1, 1)
		}
		file, maybes := write(t, table, partitions), 0
		for k := range probes {
			if file.MayHold(rowtest.Key(keys + k)) {
				maybes++
			}
		}
		if rate := float64(maybes) / probes; rate < 0.7*chance || rate > 1.2*chance {
			t.Errorf("chance %v gave a rate of %v", chance, rate)
		}
	}
}

// FuzzComponents gives the bytes valid checksums, so that it reaches the decoders behind them.
func FuzzComponents(f *testing.F) {
	g := rowtest.New(1, 8)
	file, _ := random(f, g, 3, 30)
	f.Add(file.data.bytes, file.index.bytes)
	f.Fuzz(func(t *testing.T, data, index []byte) {
		forged := *file
		forged.data, forged.index = newComponent(data), newComponent(index)
		if err := readAll(g.Table, &forged); err != nil && fault.From(err).Class != fault.ReadFailure {
			t.Errorf("got %v", err)
		}
	})
}
