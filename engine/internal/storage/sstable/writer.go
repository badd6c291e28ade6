package sstable

import (
	"encoding/binary"

	"github.com/bits-and-blooms/bloom/v3"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/codec"
)

const (
	// blockBytes is how much of a partition one row index entry covers.
	blockBytes      = 1 << 10
	blockEntryBytes = 8
	summaryInterval = 16
	// mostUnindexedRanges is how many range tombstones a read may have to decode although it needs none of them.
	mostUnindexedRanges = 8
)

// Writer builds one SSTable from partitions given in key order.
type Writer struct {
	table       *schema.Table
	data, index []byte
	stats       Stats
	ranges      map[int]codec.RangeIndex
	// blocks and names are the row index of the partition being written.
	blocks, names []byte
}

// NewWriter starts an SSTable of about expectedBytes.
func NewWriter(table *schema.Table, expectedBytes int) *Writer {
	return &Writer{
		table: table, data: make([]byte, 0, expectedBytes), stats: newStats(),
		ranges: map[int]codec.RangeIndex{},
	}
}

// Write puts all of a scanner's partitions in one SSTable, which is nil if there were none.
func Write(table *schema.Table, partitions row.Scanner, expectedBytes int) (*SSTable, error) {
	w := NewWriter(table, expectedBytes)
	if err := partitions.Each(w.Append); err != nil {
		return nil, err
	}
	return w.Finish()
}

// Bytes is the size so far.
func (w *Writer) Bytes() int { return len(w.data) + len(w.index) }

// Append writes a partition, unless nothing is left of it.
func (w *Writer) Append(stream *row.Stream) error {
	r, err := stream.Rows.Next()
	if err != nil || r == nil && stream.IsEmpty() {
		return err
	}
	start := len(w.data)
	w.stats.noteHeader(w.table, &stream.Header)
	w.data = codec.AppendHeader(w.data, &stream.Header)
	if len(stream.Ranges) > mostUnindexedRanges {
		w.ranges[start] = codec.IndexRanges(w.data[start:])
	}
	rowsStart := len(w.data)
	w.blocks, w.names = w.blocks[:0], w.names[:0]
	if r != nil {
		if err := w.appendRows(r, stream.Rows); err != nil {
			return err
		}
	}
	w.appendEntry(stream.Key, start, rowsStart)
	return nil
}

func (w *Writer) appendRows(first *row.Row, rest row.Iterator) (err error) {
	start, blockEnd := len(w.data), len(w.data)
	covered := row.PrefixSlice(first.Clustering)
	for r := first; r != nil; r, err = rest.Next() {
		if len(w.data) >= blockEnd {
			w.blocks = binary.BigEndian.AppendUint32(w.blocks, uint32(len(w.data)-start))
			w.blocks = binary.BigEndian.AppendUint32(w.blocks, uint32(len(w.names)))
			w.names = codec.AppendBytes(w.names, r.Clustering)
			blockEnd = len(w.data) + blockBytes
		}
		w.stats.noteRow(r)
		w.data, covered.End.Prefix = codec.AppendRow(w.data, r), r.Clustering
	}
	w.stats.cover(w.table, covered)
	return err
}

func (w *Writer) appendEntry(key row.Key, start, rowsStart int) {
	if len(w.blocks) == blockEntryBytes {
		w.blocks, w.names = w.blocks[:0], w.names[:0]
	}
	lengthAt := len(w.index)
	w.index = codec.AppendKey(append(w.index, 0, 0, 0, 0), key)
	for _, n := range [...]int{start, rowsStart - start, len(w.data) - rowsStart, len(w.blocks) / blockEntryBytes} {
		w.index = binary.AppendUvarint(w.index, uint64(n))
	}
	w.index = append(append(w.index, w.blocks...), w.names...)
	binary.BigEndian.PutUint32(w.index[lengthAt:], uint32(len(w.index)-lengthAt-4))
}

// Finish builds the SSTable, or returns nil if nothing was written. The caller gives it its ID.
func (w *Writer) Finish() (*SSTable, error) {
	if w.stats.Partitions == 0 {
		return nil, nil
	}
	w.stats.detach()
	t := &SSTable{Stats: w.stats, data: newComponent(w.data), index: newComponent(w.index), ranges: w.ranges}
	t.filter = newFilter(t.Partitions, w.table.Options.BloomFilterFPChance)
	for n, offset := 0, 0; n < t.Partitions; n++ {
		entry, err := t.EntryAt(offset)
		if err != nil {
			return nil, err
		}
		if n%summaryInterval == 0 {
			t.summary = append(t.summary, sample{key: entry.Key, offset: offset})
		}
		if t.filter != nil {
			t.filter.Add(entry.Key.Bytes)
		}
		offset = entry.next
	}
	return t, nil
}

// bloomShapes gives, for 2 bits a key and upward, a number of hashes and the false-positive
// rate that follows from (1 - e^(-hashes/bits))^hashes.
var bloomShapes = [...]struct {
	hashes uint
	rate   float64
}{
	{1, 0.393}, {2, 0.237}, {3, 0.147}, {3, 0.0918}, {4, 0.0561}, {5, 0.0347}, {5, 0.0217}, {6, 0.0133},
	{5, 0.00943}, {8, 0.00509}, {8, 0.00314}, {9, 0.00194}, {10, 0.00120}, {7, 0.001}, {11, 0.000459},
	{12, 0.000284}, {12, 0.000176}, {13, 0.000109}, {14, 0.0000671},
}

// newFilter makes the smallest bloom filter whose rate of false positives is at most chance. Like Cassandra, it adds
// 20 spare bits.
func newFilter(keys int, chance float64) *bloom.BloomFilter {
	if chance >= 1 {
		return nil
	}
	shape := 0
	for shape < len(bloomShapes)-1 && bloomShapes[shape].rate > chance {
		shape++
	}
	return bloom.New(uint(keys*(shape+2)+20), bloomShapes[shape].hashes)
}
