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

// Header decodes the header that was indexed, but leaves its range tombstones unread.
func (index RangeIndex) Header(table *schema.Table, header []byte) (row.Header, row.RangeSource) {
	d, count := Decoder{Rest: header}, len(index)-1
	h := row.Header{Key: d.Key(), Deletion: d.stamp()}
	d.Rest = header[index[count]:]
	h.Static = d.static()
	return h, &encodedRanges{table, header, index[:count]}
}

type encodedRanges struct {
	table   *schema.Table
	header  []byte
	offsets []int32
}

func (e *encodedRanges) at(i int) row.RangeTombstone {
	d := Decoder{Rest: e.header[e.offsets[i]:]}
	return d.rangeTombstone()
}

// reaching is the index of the first tombstone that ends after a position.
func (e *encodedRanges) reaching(position row.Position) int {
	return sort.Search(len(e.offsets), func(i int) bool {
		return row.ComparePositions(e.table, e.at(i).End, position) > 0
	})
}

func (e *encodedRanges) DeletionAt(c row.Clustering) row.Stamp {
	if i := e.reaching(c.Position()); i < len(e.offsets) {
		if next := e.at(i); next.Contains(e.table, c) {
			return next.Deletion
		}
	}
	return row.Stamp{}
}

func (e *encodedRanges) Meeting(slices []row.Slice) (found row.Ranges) {
	for _, slice := range slices {
		for i := e.reaching(slice.Start); i < len(e.offsets); i++ {
			next := e.at(i)
			if row.ComparePositions(e.table, next.Start, slice.End) >= 0 {
				break
			}
			found = found.Following(e.table, next)
		}
	}
	return found
}
