package codec

import (
	"sort"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// RangeIndex is the offset of each range tombstone in an encoded header, and then the offset of what follows them.
type RangeIndex []int32

// IndexRanges finds the range tombstones of an encoded header.
func IndexRanges(header []byte) (index RangeIndex) {
	d := Decoder{Rest: header}
	d.Key()
	d.stamp()
	for range d.count() {
		index = append(index, int32(len(header)-len(d.Rest)))
		d.rangeTombstone()
	}
	return append(index, int32(len(header)-len(d.Rest)))
}

// Header decodes the header that was indexed, with only the range tombstones that meet the slices.
func (index RangeIndex) Header(table *schema.Table, header []byte, slices []row.Slice) row.Header {
	d, count := Decoder{Rest: header}, len(index)-1
	h := row.Header{Key: d.Key(), Deletion: d.stamp()}
	at := func(i int) row.RangeTombstone {
		d.Rest = header[index[i]:]
		return d.rangeTombstone()
	}
	for _, slice := range slices {
		i := sort.Search(count, func(i int) bool { return row.ComparePositions(table, at(i).End, slice.Start) > 0 })
		for ; i < count; i++ {
			next := at(i)
			if row.ComparePositions(table, next.Start, slice.End) >= 0 {
				break
			}
			h.Ranges = h.Ranges.Following(table, next)
		}
	}
	d.Rest = header[index[count]:]
	h.Static = d.static()
	return h
}
