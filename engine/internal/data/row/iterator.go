package row

import (
	"slices"
	"sort"

	"ringside/engine/internal/data/schema"
)

// Iterator yields one partition's rows in order, then nil. Memtables, SSTables and merges all
// keep this contract.
type Iterator interface {
	Next() (*Row, error)
}

// Stream is a partition whose rows are read on demand.
type Stream struct {
	Header
	Rows Iterator
	// Unread has the range tombstones that the header leaves out. It is nil unless the Selection has LazyRanges.
	Unread RangeSource
	// Bound is set if Rows is expensive to start, as in an unopened SSTable. In reading order there is no row before
	// it, so a merge starts Rows only when it reaches that position.
	Bound *Position
}

// Collect reads a forward stream into memory.
func (s *Stream) Collect(table *schema.Table) (*Partition, error) {
	p := &Partition{Table: table, Header: s.Header}
	for {
		r, err := s.Rows.Next()
		if r == nil {
			return p, err
		}
		p.Rows = append(p.Rows, r)
	}
}

// Scanner yields partitions in key order, then nil.
type Scanner func() (*Stream, error)

// Each visits the partitions until they end or one fails.
func (next Scanner) Each(visit func(*Stream) error) error {
	for {
		stream, err := next()
		if stream == nil {
			return err
		}
		if err := visit(stream); err != nil {
			return err
		}
	}
}

// Where leaves out the partitions that keep refuses.
func (next Scanner) Where(keep func(Key) bool) Scanner {
	return func() (*Stream, error) {
		for {
			if stream, err := next(); stream == nil || keep(stream.Key) {
				return stream, err
			}
		}
	}
}

// Selection is which rows of a partition to read, and in which direction.
type Selection struct {
	// Slices are in stored order and do not overlap, whatever the direction.
	Slices   []Slice
	Reversed bool
	// Transient promises that the caller no longer needs a row when it asks for the next, so that a forward read may
	// reuse the row's memory.
	Transient bool
	// LazyRanges lets a stream leave range tombstones unread.
	LazyRanges bool
}

// Everything selects every row, forwards.
var Everything = Selection{Slices: []Slice{AllRows}}

// Each returns the rows of all the slices in turn. It calls open for a slice only when it reaches that slice.
func (s Selection) Each(open func(Slice) Iterator) Iterator {
	if len(s.Slices) == 1 {
		return open(s.Slices[0])
	}
	return &chain{left: s, open: open, current: &rowList{}}
}

// Split divides the selection just past a row, in reading order.
func (s Selection) Split(table *schema.Table, last Clustering) (read, unread Selection) {
	edge := Position{Prefix: last, Side: After}
	if s.Reversed {
		edge.Side = Before
	}
	i := s.reaching(table, edge)
	low := Selection{Slices: s.Slices[:i:i], Reversed: s.Reversed}
	high := Selection{Slices: s.Slices[i:], Reversed: s.Reversed}
	if i < len(s.Slices) && ComparePositions(table, s.Slices[i].Start, edge) < 0 {
		low.Slices = append(low.Slices, Slice{Start: s.Slices[i].Start, End: edge})
		high.Slices = slices.Clone(high.Slices)
		high.Slices[0].Start = edge
	}
	if s.Reversed {
		return high, low
	}
	return low, high
}

// Cut divides the selection after at most so many slices, in reading order.
func (s Selection) Cut(count int) (first, rest Selection) {
	first, rest, count = s, s, min(count, len(s.Slices))
	if s.Reversed {
		first.Slices, rest.Slices = s.Slices[len(s.Slices)-count:], s.Slices[:len(s.Slices)-count]
	} else {
		first.Slices, rest.Slices = s.Slices[:count], s.Slices[count:]
	}
	return first, rest
}

// reaching is the index of the first slice that ends after a position.
func (s Selection) reaching(table *schema.Table, position Position) int {
	return sort.Search(len(s.Slices), func(i int) bool {
		return ComparePositions(table, s.Slices[i].End, position) > 0
	})
}

// Meets reports whether any selected row could lie in a slice.
func (s Selection) Meets(table *schema.Table, other Slice) bool {
	i := s.reaching(table, other.Start)
	return i < len(s.Slices) && !s.Slices[i].Intersect(table, other).IsEmpty(table)
}

// NamesRows reports whether every slice is exactly one row.
func (s Selection) NamesRows(table *schema.Table) bool {
	for _, slice := range s.Slices {
		if !slice.IsOneRow(table) {
			return false
		}
	}
	return true
}

type chain struct {
	left    Selection
	open    func(Slice) Iterator
	current Iterator
}

func (c *chain) Next() (*Row, error) {
	for {
		r, err := c.current.Next()
		last := len(c.left.Slices) - 1
		switch {
		case r != nil || err != nil || last < 0:
			return r, err
		case c.left.Reversed:
			c.current, c.left.Slices = c.open(c.left.Slices[last]), c.left.Slices[:last]
		default:
			c.current, c.left.Slices = c.open(c.left.Slices[0]), c.left.Slices[1:]
		}
	}
}
