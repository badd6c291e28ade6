// Package memtable holds a table's recent writes in memory, sorted: a B-tree of partitions, each
// with a B-tree of rows.
package memtable

import (
	"math"

	"github.com/google/btree"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/read"
)

const degree = 16

// Memtable is one table's unflushed writes on one node.
type Memtable struct {
	// Bytes is the encoded size of the writes taken in. As in Cassandra, an overwrite frees nothing.
	Bytes int
	// Rows and Cells count what is held now, static rows included.
	Rows, Cells  int
	MinTimestamp int64
	// MinDeadline is the first second of expiry or deletion. As in Cassandra, a write that has neither makes it 0.
	MinDeadline int64

	table      *schema.Table
	partitions *btree.BTreeG[*partition]
	rowLess    btree.LessFunc[item]
	spareNodes *btree.FreeListG[item]
	// owner identifies this memtable among its clones. A partition with the same owner is not shared, so it may be
	// changed in place. Any other is copied first.
	owner *byte
	// sought holds the key of a search, which would otherwise need an allocation.
	sought partition
}

type partition struct {
	key      row.Key
	owner    *byte
	deletion row.Stamp
	static   item
	// minDeadline is the first second of expiry or deletion; math.MaxInt64 if there is none.
	minDeadline int64
	// ranges is nil until there is a range tombstone.
	ranges *rangeTree
	rows   *btree.BTreeG[item]
}

// item is a row in the B-tree. In a search, it can also stand for the position just before or after a row.
type item struct {
	*row.Row
	// wide holds the cells in the row's place, once they are many.
	wide *cellTree
	side row.Side
	// rank is a number made from the start of the clustering key. It decides most comparisons quickly.
	rank int64
}

func newItem(table *schema.Table, r *row.Row, side row.Side) item {
	return item{Row: r, side: side, rank: row.Position{Prefix: r.Clustering, Side: side}.Rank(table)}
}

func (i item) position() row.Position { return row.Position{Prefix: i.Clustering, Side: i.side} }

// New makes an empty memtable.
func New(table *schema.Table) *Memtable {
	return &Memtable{
		MinTimestamp: math.MaxInt64,
		MinDeadline:  math.MaxInt64,
		table:        table,
		partitions: btree.NewG(degree, func(a, b *partition) bool {
			return a.key.Token < b.key.Token || a.key.Token == b.key.Token && string(a.key.Bytes) < string(b.key.Bytes)
		}),
		rowLess: func(a, b item) bool {
			return a.rank < b.rank || a.rank == b.rank && row.ComparePositions(table, a.position(), b.position()) < 0
		},
		spareNodes: btree.NewFreeListG[item](0),
		owner:      new(byte),
	}
}

// Clone takes constant time: each side copies a partition when it next writes to it.
func (m *Memtable) Clone() *Memtable {
	clone := *m
	clone.partitions = m.partitions.Clone()
	m.owner, clone.owner = new(byte), new(byte)
	return &clone
}

// Partitions counts the partitions held.
func (m *Memtable) Partitions() int { return m.partitions.Len() }

// find is nil if the memtable has nothing of a partition.
func (m *Memtable) find(key row.Key) *partition {
	m.sought.key = key
	found, _ := m.partitions.Get(&m.sought)
	return found
}

// Has reports whether the memtable holds anything of a partition. It changes nothing, because clones of a store share
// the memtable of its last compaction.
func (m *Memtable) Has(key row.Key) bool { return m.partitions.Has(&partition{key: key}) }

// RowsOf counts the rows held of one partition.
func (m *Memtable) RowsOf(key row.Key) int {
	if found := m.find(key); found != nil {
		return found.rows.Len()
	}
	return 0
}

// MinDeadlineOf is the first second of expiry or deletion in a partition that is held; math.MaxInt64 if there is none.
func (m *Memtable) MinDeadlineOf(key row.Key) int64 { return m.find(key).minDeadline }

// Apply merges in a write whose encoded size is bytes.
func (m *Memtable) Apply(update *row.Partition, bytes int) {
	m.Bytes += bytes
	p := m.writable(update.Key)
	m.noteTimes(p, update)
	p.deletion = row.Newer(p.deletion, update.Deletion)
	for _, tombstone := range update.Ranges {
		if p.ranges == nil {
			p.ranges = newRangeTree(m.table)
		}
		p.ranges.add(tombstone)
	}
	if update.Static != nil {
		p.static = m.merged(p.static, item{Row: update.Static})
	}
	for _, r := range update.Rows {
		written := newItem(m.table, r, row.At)
		old, _ := p.rows.ReplaceOrInsert(written)
		if merged := m.merged(old, written); merged != written {
			p.rows.ReplaceOrInsert(merged)
		}
	}
}

func (m *Memtable) writable(key row.Key) *partition {
	found := m.find(key)
	if found != nil && found.owner == m.owner {
		return found
	}
	p := &partition{key: key, minDeadline: math.MaxInt64}
	if found != nil {
		*p = *found
		p.rows, p.ranges = p.rows.Clone(), p.ranges.clone()
	} else {
		p.rows = btree.NewWithFreeListG(degree, m.rowLess, m.spareNodes)
	}
	p.owner = m.owner
	m.partitions.ReplaceOrInsert(p)
	return p
}

// merged combines a written row with the row that was there. A memtable keeps only the winning version of each cell.
func (m *Memtable) merged(old, written item) item {
	if old.Row == nil {
		m.Rows++
		m.Cells += len(written.Cells)
		return written
	}
	affected, rest := old.split(m.table, written.Row)
	merged := row.MergeRows(m.table, affected, written.Row)
	if visible := merged.Shadow(m.table, row.Stamp{}); visible != nil {
		merged = visible
	}
	m.Cells += len(merged.Cells) - len(affected.Cells)
	written.Row, written.wide = join(merged, rest), rest
	return written
}

// Read streams one partition, or returns nil if the memtable has none of it.
func (m *Memtable) Read(key row.Key, selection row.Selection) *row.Stream {
	if found := m.find(key); found != nil {
		return m.stream(found, selection)
	}
	return nil
}

// Scan streams the partitions of a range.
func (m *Memtable) Scan(keys *read.KeyRange, selection row.Selection) row.Scanner {
	last := &partition{key: keys.Start()}
	return func() (stream *row.Stream, _ error) {
		m.partitions.AscendGreaterOrEqual(last, func(e *partition) bool {
			if e != last && keys.Holds(e.key) {
				last, stream = e, m.stream(e, selection)
			}
			return stream == nil && !keys.EndsBefore(e.key)
		})
		return stream, nil
	}
}

func (m *Memtable) stream(e *partition, selection row.Selection) *row.Stream {
	rows := &cursor{table: m.table, rows: e.rows, reversed: selection.Reversed}
	stream := &row.Stream{
		Header: row.Header{Key: e.key, Deletion: e.deletion, Static: e.static.whole()},
		Rows:   selection.Each(rows.seek),
	}
	switch {
	case e.ranges == nil:
	case selection.LazyRanges:
		stream.Unread = e.ranges
	default:
		stream.Ranges = e.ranges.Meeting(row.Everything.Slices)
	}
	return stream
}
