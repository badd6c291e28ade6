package store

import (
	"slices"

	"ringside/engine/internal/data/row"
)

// deferredFile is an SSTable that is opened only if the merge gets as far as its clustering bounds.
// That is why the newest rows of a time series cost the same however many older SSTables there are.
type deferredFile struct {
	reader    *reader
	file      *file
	selection row.Selection
	stream    row.Stream
	opened    bool
	// rows stays nil if the SSTable has none of the partition.
	rows row.Iterator
}

func (r *reader) deferFile(f *file, key row.Key, selection row.Selection) *row.Stream {
	// Capacity for all files is reserved at once, so that pointers to earlier elements stay valid.
	r.deferred = slices.Grow(r.deferred, len(r.files)-len(r.deferred))
	r.deferred = append(r.deferred, deferredFile{reader: r, file: f, selection: selection})
	d := &r.deferred[len(r.deferred)-1]
	d.stream.Key, d.stream.Rows, d.stream.Bound = key, d, &f.Covered.Start
	if selection.Reversed {
		d.stream.Bound = &f.Covered.End
	}
	return &d.stream
}

func (d *deferredFile) Next() (*row.Row, error) {
	if !d.opened {
		d.opened = true
		stream, err := d.reader.open(d.file, d.stream.Key, d.selection)
		if stream == nil {
			return nil, err
		}
		d.rows = stream.Rows
	}
	if d.rows == nil {
		return nil, nil
	}
	return d.rows.Next()
}

// skipUnreached records an event for each deferred file that the read never opened.
func (r *reader) skipUnreached() {
	for i := range r.deferred {
		if d := &r.deferred[i]; !d.opened {
			r.skip(d.file, "the read stopped before its first row")
		}
	}
}
