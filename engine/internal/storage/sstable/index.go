package sstable

import (
	"encoding/binary"
	"sort"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
)

// Entry is a partition's entry in the index.
type Entry struct {
	Key row.Key
	// Offset is the entry's own place in the index, which is what a key cache remembers.
	Offset int
	// Position is the partition's place in the data.
	Position               int
	HeaderBytes, RowsBytes int

	blocks, names []byte
	next          int
}

// Bytes is the partition's size in the data.
func (e *Entry) Bytes() int { return e.HeaderBytes + e.RowsBytes }

// Blocks counts the row index's entries. A narrow partition has none.
func (e *Entry) Blocks() int { return len(e.blocks) / blockEntryBytes }

// Block is a row index entry: the block's first row, and where it starts among the rows.
func (e *Entry) Block(i int) (first row.Clustering, offset int) {
	block := e.blocks[i*blockEntryBytes:]
	d := codec.Decoder{Rest: e.names}
	d.Take(int(binary.BigEndian.Uint32(block[4:])))
	return d.Bytes(), int(binary.BigEndian.Uint32(block))
}

// BlockAt is the block in which a position falls.
func (e *Entry) BlockAt(table *schema.Table, position row.Position) int {
	if len(position.Prefix) == 0 && position.Side == row.Before {
		return 0
	}
	return max(0, sort.Search(e.Blocks(), func(i int) bool { return e.startsAfter(table, i, position) })-1)
}

func (e *Entry) startsAfter(table *schema.Table, block int, position row.Position) bool {
	first, _ := e.Block(block)
	return row.ComparePositions(table, first.Position(), position) > 0
}

// Extent is a block's place in the data. Without a row index, all rows are block 0.
func (e *Entry) Extent(block int) (offset, length int) {
	start, end := 0, e.RowsBytes
	if block > 0 {
		_, start = e.Block(block)
	}
	if block+1 < e.Blocks() {
		_, end = e.Block(block + 1)
	}
	return e.Position + e.HeaderBytes + start, end - start
}

// EntryAt decodes the index entry at offset.
func (t *SSTable) EntryAt(offset int) (Entry, error) {
	encoded, err := t.index.read(offset, 4)
	if err == nil {
		encoded, err = t.index.read(offset+4, int(binary.BigEndian.Uint32(encoded)))
	}
	if err != nil {
		return Entry{}, t.corrupt(err)
	}
	d := codec.Decoder{Rest: encoded}
	entry := Entry{Key: d.Key(), Offset: offset, Position: d.Int(), HeaderBytes: d.Int(), RowsBytes: d.Int()}
	entry.blocks = d.Take(d.Int() * blockEntryBytes)
	entry.names, entry.next = d.Rest, offset+4+len(encoded)
	if d.Err != nil {
		return Entry{}, t.corrupt(d.Err)
	}
	return entry, nil
}

// sampleBefore is the index offset from which to scan for key.
func (t *SSTable) sampleBefore(key row.Key) int {
	after := sort.Search(len(t.summary), func(i int) bool { return t.summary[i].key.Compare(key) > 0 })
	return t.summary[max(0, after-1)].offset
}

// skipTo passes the index entries with lower tokens without decoding them. It leaves any damage for EntryAt to report.
func (t *SSTable) skipTo(token int64, offset int) int {
	for {
		start, err := t.index.read(offset, 4+8)
		if err != nil || int64(binary.BigEndian.Uint64(start[4:])) >= token {
			return offset
		}
		offset += 4 + int(binary.BigEndian.Uint32(start))
	}
}

// Find looks a partition up in the index.
func (t *SSTable) Find(key row.Key) (entry Entry, found bool, err error) {
	for offset := t.skipTo(key.Token, t.sampleBefore(key)); offset < len(t.index.bytes); offset = entry.next {
		if entry, err = t.EntryAt(offset); err != nil {
			return entry, false, err
		}
		if order := entry.Key.Compare(key); order >= 0 {
			return entry, order == 0, nil
		}
	}
	return entry, false, nil
}

// Entries yields the index entries of a range in order, then nil. Each entry replaces the one before it.
func (t *SSTable) Entries(keys *read.KeyRange) func() (*Entry, error) {
	offset := t.skipTo(keys.Start().Token, t.sampleBefore(keys.Start()))
	var entry Entry
	return func() (_ *Entry, err error) {
		for offset < len(t.index.bytes) {
			if entry, err = t.EntryAt(offset); err != nil || keys.EndsBefore(entry.Key) {
				return nil, err
			}
			offset = entry.next
			if keys.Holds(entry.Key) {
				return &entry, nil
			}
		}
		return nil, nil
	}
}
