package sstable

import (
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
)

// Open decodes a partition's header, and its rows as they are asked for.
func (t *SSTable) Open(table *schema.Table, entry *Entry, selection row.Selection) (*row.Stream, error) {
	encoded, err := t.data.read(entry.Position, entry.HeaderBytes)
	if err != nil {
		return nil, t.corrupt(err)
	}
	p := &openPartition{}
	d := codec.Decoder{Rest: encoded}
	if index := t.ranges[entry.Position]; index != nil && selection.LazyRanges {
		p.stream.Header, p.stream.Unread = index.Header(table, encoded)
	} else if p.stream.Header = d.Header(); d.Err != nil {
		return nil, t.corrupt(d.Err)
	}
	p.blocks = blockReader{file: t, table: table, entry: *entry, decoder: codec.Decoder{Reuse: selection.Transient}}
	if selection.Reversed {
		p.stream.Rows = selection.Each(newBackwardReader(&p.blocks, selection).seek)
	} else {
		p.stream.Rows = selection.Each(p.blocks.seek)
	}
	return &p.stream, nil
}

// openPartition holds all that a read of one partition needs, so that it takes one allocation.
type openPartition struct {
	stream row.Stream
	blocks blockReader
}

// Read streams one partition, or returns nil if the SSTable has none of it.
func (t *SSTable) Read(table *schema.Table, key row.Key, selection row.Selection) (*row.Stream, error) {
	entry, found, err := t.Find(key)
	if !found {
		return nil, err
	}
	return t.Open(table, &entry, selection)
}

// Scan streams the partitions of a range.
func (t *SSTable) Scan(table *schema.Table, keys *read.KeyRange, selection row.Selection) row.Scanner {
	next := t.Entries(keys)
	return func() (*row.Stream, error) {
		entry, err := next()
		if entry == nil {
			return nil, err
		}
		return t.Open(table, entry, selection)
	}
}

// Keys is Scan for a caller that needs only the keys. It reads only the index, and uses one stream for all partitions.
func (t *SSTable) Keys(keys *read.KeyRange) row.Scanner {
	next, stream := t.Entries(keys), &row.Stream{}
	return func() (*row.Stream, error) {
		entry, err := next()
		if entry == nil {
			return nil, err
		}
		stream.Key = entry.Key
		return stream, nil
	}
}

// blockReader decodes the rows of one slice after another, a block at a time.
type blockReader struct {
	file    *SSTable
	table   *schema.Table
	entry   Entry
	slice   row.Slice
	next    int
	decoder codec.Decoder
	// sawBefore is set on meeting a row before the slice.
	sawBefore bool
}

// seek moves on to a later slice. Within a block it goes on from where it is.
func (b *blockReader) seek(slice row.Slice) row.Iterator {
	b.slice = slice
	if b.next == 0 || b.next < b.entry.Blocks() && !b.entry.startsAfter(b.table, b.next, slice.Start) {
		b.next, b.decoder.Rest = b.entry.BlockAt(b.table, slice.Start), nil
	}
	return b
}

func (b *blockReader) Next() (*row.Row, error) {
	for {
		r, err := b.rowInBlock()
		if r != nil || err != nil || len(b.decoder.Rest) > 0 || b.next >= max(1, b.entry.Blocks()) {
			return r, err
		}
		if err := b.load(1); err != nil {
			return nil, err
		}
	}
}

func (b *blockReader) load(step int) error {
	encoded, err := b.file.data.read(b.entry.Extent(b.next))
	if err != nil {
		return b.file.corrupt(err)
	}
	b.decoder.Rest = encoded
	b.next += step
	return nil
}

// rowInBlock is the loaded block's next row within the slice, or nil. A row after the slice stays unread.
func (b *blockReader) rowInBlock() (r *row.Row, err error) {
	d := &b.decoder
	for r == nil && len(d.Rest) > 0 {
		unread := d.Rest
		switch c := row.Clustering(d.Bytes()); {
		case row.ComparePositions(b.table, c.Position(), b.slice.Start) < 0:
			b.sawBefore = true
			d.Bytes()
		case row.ComparePositions(b.table, c.Position(), b.slice.End) > 0:
			d.Rest = unread
			return nil, nil
		default:
			r = d.Body(c)
		}
	}
	if d.Err != nil {
		return nil, b.file.corrupt(d.Err)
	}
	return r, nil
}

// backwardReader returns rows in reverse order. A block can only be decoded forwards, so it is decoded first: from the
// start of the whole selection to the end of the present slice.
type backwardReader struct {
	blocks *blockReader
	start  row.Position
	rows   []*row.Row
}

func newBackwardReader(blocks *blockReader, selection row.Selection) *backwardReader {
	blocks.next, blocks.decoder.Reuse = blocks.entry.Blocks(), false
	if len(selection.Slices) > 0 {
		blocks.slice.Start = selection.Slices[0].Start
	}
	return &backwardReader{blocks: blocks}
}

// seek moves on to an earlier slice.
func (b *backwardReader) seek(slice row.Slice) row.Iterator {
	blocks := b.blocks
	b.start, blocks.slice.End = slice.Start, slice.End
	if block := blocks.entry.BlockAt(blocks.table, slice.End); block <= blocks.next {
		blocks.next, b.rows = block, b.rows[:0]
	}
	for len(b.rows) > 0 && b.compareLast(slice.End) > 0 {
		b.rows = b.rows[:len(b.rows)-1]
	}
	return b
}

func (b *backwardReader) compareLast(to row.Position) int {
	return row.ComparePositions(b.blocks.table, b.rows[len(b.rows)-1].Clustering.Position(), to)
}

func (b *backwardReader) Next() (*row.Row, error) {
	for len(b.rows) == 0 {
		if b.blocks.sawBefore || b.blocks.next < 0 {
			return nil, nil
		}
		if err := b.decodeBlock(); err != nil {
			return nil, err
		}
	}
	if b.compareLast(b.start) < 0 {
		return nil, nil
	}
	last := len(b.rows) - 1
	r := b.rows[last]
	b.rows = b.rows[:last]
	return r, nil
}

func (b *backwardReader) decodeBlock() error {
	if err := b.blocks.load(-1); err != nil {
		return err
	}
	for {
		r, err := b.blocks.rowInBlock()
		if r == nil {
			return err
		}
		b.rows = append(b.rows, r)
	}
}
