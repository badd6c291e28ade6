// Package index is a secondary index on one node. Each memtable and each SSTable has its own
// segment, so an overwritten value stays listed until compaction, and readers check the row itself.
package index

import (
	"github.com/google/btree"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

const degree = 16

// Segment lists, by indexed value, the rows of one memtable or SSTable.
type Segment struct {
	Index    *schema.Index
	table    *schema.Table
	column   *schema.Column
	termType *types.Type
	postings *btree.BTreeG[posting]
	// copiedBytes is the size of the terms, unless they point into the stored values.
	copiedBytes int
}

// posting says that a row, or for a partition key or static column a whole partition, has a term.
type posting struct {
	term       []byte
	key        row.Key
	clustering row.Clustering
}

// NewSegment makes an empty segment.
func NewSegment(table *schema.Table, index *schema.Index) *Segment {
	column := table.Slots[index.Column]
	termType := column.Type
	switch params := column.Type.Params; index.Target {
	case schema.Keys:
		termType = params[0]
	case schema.Values:
		termType = params[len(params)-1]
	case schema.Entries:
		termType = types.TupleOf(params...)
	case schema.Whole:
	}
	less := func(a, b posting) bool {
		order := termType.Compare(a.term, b.term)
		if order == 0 {
			order = a.key.Compare(b.key)
		}
		if order == 0 {
			return string(a.clustering) < string(b.clustering)
		}
		return order < 0
	}
	return &Segment{Index: index, table: table, column: column, termType: termType, postings: btree.NewG(degree, less)}
}

// Bytes estimates the memory that the segment takes.
func (s *Segment) Bytes() int { return s.postings.Len()*postingBytes + s.copiedBytes }

// FilesAlike reports whether two segments would list the same rows under the same terms.
func (s *Segment) FilesAlike(other *Segment) bool {
	return s.Index == other.Index && s.column.Type == other.column.Type
}

// Clone takes constant time.
func (s *Segment) Clone() *Segment {
	clone := *s
	clone.postings = s.postings.Clone()
	return &clone
}

func listsPartitions(column *schema.Column) bool {
	return column.Kind == schema.PartitionKey || column.IsStatic()
}

// Add indexes a partition's rows, or the partition itself if the index is on its key or a static column.
func (s *Segment) Add(partition *row.Stream) error {
	if listsPartitions(s.column) {
		s.add(posting{key: partition.Key}, partition.Static)
		return nil
	}
	for {
		r, err := partition.Rows.Next()
		if r == nil {
			return err
		}
		s.add(posting{key: partition.Key, clustering: r.Clustering}, r)
	}
}

func (s *Segment) add(p posting, r *row.Row) {
	// At second 0 nothing has expired, so only tombstones are left out.
	r = r.Live(s.table, 0)
	value := row.ValueOf(s.table, s.column, p.key, r, r)
	if value == nil {
		return
	}
	if copiesTerms(s.Index, s.column) {
		s.copiedBytes += len(value)
	}
	for _, p.term = range s.terms(value) {
		s.postings.ReplaceOrInsert(p)
	}
}

func (s *Segment) terms(value []byte) [][]byte {
	if s.Index.Target == schema.Whole {
		return [][]byte{s.Index.Analyze(value)}
	}
	elements, width := s.column.Type.Elements(value), len(s.column.Type.Params)
	terms := make([][]byte, 0, len(elements)/width)
	for ; len(elements) > 0; elements = elements[width:] {
		terms = append(terms, s.term(elements[0], elements[width-1]))
	}
	return terms
}

// term is what an element is indexed by. For a list or a set, pass the element as both the key and the value.
func (s *Segment) term(key, value []byte) []byte {
	switch s.Index.Target {
	case schema.Entries:
		return s.termType.Pack([][]byte{key, s.Index.Analyze(value)})
	case schema.Keys:
		return s.Index.Analyze(key)
	default:
		return s.Index.Analyze(value)
	}
}

// search visits the postings that may pass a condition.
func (s *Segment) search(c *read.Condition, visit func(posting)) {
	switch c.Operator {
	case read.NotNull:
		s.between(nil, nil, visit)
	case read.Less, read.LessOrEqual:
		s.between(nil, c.Value, s.strictly(c, visit))
	case read.Greater, read.GreaterOrEqual:
		s.between(c.Value, nil, s.strictly(c, visit))
	case read.Entry:
		s.between(s.term(c.Key, c.Value), s.term(c.Key, c.Value), visit)
	default:
		s.between(s.term(c.Value, c.Value), s.term(c.Value, c.Value), visit)
	}
}

func (s *Segment) strictly(c *read.Condition, visit func(posting)) func(posting) {
	return func(p posting) {
		if c.Holds(p.term) {
			visit(p)
		}
	}
}

// between visits the terms from low to high inclusive. A nil bound is open.
func (s *Segment) between(low, high []byte, visit func(posting)) {
	each := func(p posting) bool {
		inside := high == nil || s.termType.Compare(p.term, high) <= 0
		if inside {
			visit(p)
		}
		return inside
	}
	if low == nil {
		s.postings.Ascend(each)
	} else {
		s.postings.AscendGreaterOrEqual(posting{term: low, key: read.WholeRing().Start()}, each)
	}
}
