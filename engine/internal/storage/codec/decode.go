package codec

import (
	"encoding/binary"
	"errors"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// ErrMalformed means that bytes do not follow the layout.
var ErrMalformed = errors.New("malformed bytes")

// maxSlab is the most rows that are allocated at once. The first allocations are smaller, as most reads are short.
const maxSlab = 64

// Decoder reads what the Append functions wrote. Its results point into Rest's array. After the
// first fault it returns zero values, and Err is set.
type Decoder struct {
	Rest []byte
	Err  error
	// Reuse makes each row overwrite the one before.
	Reuse bool

	slab  int
	rows  []row.Row
	cells []row.Cell
}

func (d *Decoder) fail() {
	d.Rest, d.Err = nil, ErrMalformed
}

// Take reads n bytes.
func (d *Decoder) Take(n int) []byte {
	if n < 0 || n > len(d.Rest) {
		d.fail()
		return nil
	}
	taken := d.Rest[:n:n]
	d.Rest = d.Rest[n:]
	return taken
}

func (d *Decoder) byte() byte {
	if len(d.Rest) == 0 {
		d.fail()
		return 0
	}
	b := d.Rest[0]
	d.Rest = d.Rest[1:]
	return b
}

func (d *Decoder) uvarint() uint64 {
	if len(d.Rest) > 0 && d.Rest[0] < 0x80 {
		return uint64(d.byte())
	}
	value, n := binary.Uvarint(d.Rest)
	if n <= 0 {
		d.fail()
		return 0
	}
	d.Rest = d.Rest[n:]
	return value
}

func (d *Decoder) varint() int64 {
	zigzag := d.uvarint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// Int reads a uvarint that is an offset or a size.
func (d *Decoder) Int() int {
	n := d.uvarint()
	if n >= 1<<31 {
		d.fail()
		return 0
	}
	return int(n)
}

// count reads a number of items, each of which needs at least a byte.
func (d *Decoder) count() int {
	n := d.Int()
	if n > len(d.Rest) {
		d.fail()
		return 0
	}
	return n
}

// Bytes reads a length and that many bytes.
func (d *Decoder) Bytes() []byte { return d.Take(d.Int()) }

// Key reads a token and its key.
func (d *Decoder) Key() row.Key { return row.Key{Token: d.token(), Bytes: d.Bytes()} }

func (d *Decoder) token() int64 {
	token := d.Take(8)
	if d.Err != nil {
		return 0
	}
	return int64(binary.BigEndian.Uint64(token))
}

func (d *Decoder) stamp() row.Stamp {
	s := row.Stamp{Life: row.Life(d.byte())}
	if s.Life > row.Tombstone {
		d.fail()
	}
	if s.Life >= row.Plain {
		s.Timestamp = d.varint() + epochMicros
	}
	if s.Life >= row.Expiring {
		s.Deadline = d.varint() + epochSeconds
	}
	if s.Life == row.Expiring {
		s.TTL = int32(d.Int())
	}
	return s
}

func (d *Decoder) position() row.Position {
	return row.Position{Prefix: d.Bytes(), Side: row.Side(d.byte()) - 1}
}

func (d *Decoder) rangeTombstone() row.RangeTombstone {
	return row.RangeTombstone{Slice: row.Slice{Start: d.position(), End: d.position()}, Deletion: d.stamp()}
}

// Header reads everything of a partition but its rows.
func (d *Decoder) Header() row.Header {
	h := row.Header{Key: d.Key(), Deletion: d.stamp()}
	for range d.count() {
		h.Ranges = append(h.Ranges, d.rangeTombstone())
	}
	h.Static = d.static()
	return h
}

func (d *Decoder) static() *row.Row {
	if hasStatic := d.byte(); hasStatic == 0 {
		return nil
	}
	return d.Body(d.Bytes())
}

// Body reads the rest of the row whose clustering was just read. To skip the row instead, call Bytes.
func (d *Decoder) Body(clustering row.Clustering) *row.Row {
	if len(d.rows) == 0 {
		d.slab = min(2*d.slab+1, maxSlab)
		d.rows = make([]row.Row, d.slab)
	}
	r := &d.rows[0]
	if d.Reuse {
		d.cells = r.Cells[:cap(r.Cells)]
	} else {
		d.rows = d.rows[1:]
	}
	d.Int()
	r.Clustering, r.Marker, r.Deletion = clustering, d.stamp(), d.stamp()
	count := d.count()
	if count > len(d.cells) {
		d.cells = make([]row.Cell, count+min(count, 8)*len(d.rows))
	}
	r.Cells, d.cells = d.cells[:count], d.cells[count:]
	if !d.Reuse {
		r.Cells = slices.Clip(r.Cells)
	}
	for i := range r.Cells {
		d.cell(&r.Cells[i], r.Marker)
	}
	return r
}

func (d *Decoder) cell(cell *row.Cell, marker row.Stamp) {
	cell.Column = schema.ColumnID(d.Int())
	flags := d.byte()
	cell.Stamp = marker
	if flags&sharesMarker == 0 {
		cell.Stamp = d.stamp()
	}
	cell.Path, cell.Value = nil, nil
	if flags&hasPath != 0 {
		cell.Path = d.Bytes()
	}
	if cell.Life != row.Tombstone {
		cell.Value = d.Bytes()
	}
}

// Partition decodes a whole partition.
func Partition(table *schema.Table, encoded []byte) (*row.Partition, error) {
	d := Decoder{Rest: encoded}
	p := &row.Partition{Table: table, Header: d.Header()}
	for range d.count() {
		p.Rows = append(p.Rows, d.Body(d.Bytes()))
	}
	return p, d.Err
}
