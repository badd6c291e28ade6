// Package lab measures a table: its eight signals, its growth and its sparse cells. Measuring looks
// at what the nodes hold, even those that are down, and changes nothing.
package lab

import (
	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
)

// The usual guides to the most that one partition should hold.
const (
	GuideRows  = 100_000
	GuideBytes = 100_000_000
)

// Subject is a table on a cluster.
type Subject struct {
	Cluster *cluster.Cluster
	Table   *schema.Table
	// Pause may be nil.
	Pause budget.Pause
}

// ExpectedRows is how many rows and partitions all the nodes store.
func (s Subject) ExpectedRows() (rows int) {
	for _, n := range s.Cluster.Nodes() {
		rows += n.Store(s.Table).StoredRows()
	}
	return rows
}

func (s Subject) now() int64 { return s.Cluster.Now() / units.Second }

// partition is the size of one partition with its replicas merged. Its bytes include deleted and expired rows.
type partition struct {
	key                           []byte
	rows, cells, bytes, deadBytes int
	ttl                           int32
	// first and last are the write times of its oldest and newest live rows.
	first, last int64
}

// census is every partition in ring order, and the live rows that each node holds.
type census struct {
	partitions []*partition
	nodeRows   []int
}

// counter counts the live rows that pass through it.
type counter struct {
	row.Iterator
	now   int64
	total *int
	work  *budget.Budget
}

func (c counter) Next() (*row.Row, error) {
	if err := c.work.Examine(0); err != nil {
		return nil, err
	}
	r, err := c.Iterator.Next()
	if r.IsLive(c.now) {
		*c.total++
	}
	return r, err
}

// scan merges every node's copy of the table, and adds up each node's live rows as they are read.
func (s Subject) scan() (partitions row.Scanner, nodeRows []int) {
	var copies []row.Scanner
	work := &budget.Budget{Pause: s.Pause, Reading: s}
	nodeRows = make([]int, len(s.Cluster.Nodes()))
	for i, n := range s.Cluster.Nodes() {
		next := n.Store(s.Table).Everything(read.WholeRing())
		copies = append(copies, func() (*row.Stream, error) {
			stream, err := next()
			if stream != nil {
				stream.Rows = counter{stream.Rows, s.now(), &nodeRows[i], work}
			}
			return stream, err
		})
	}
	return row.MergeScanners(s.Table, false, copies...), nodeRows
}

func (s Subject) census() (census, error) {
	var found []*partition
	var encoded []byte
	scanner, nodeRows := s.scan()
	now := s.now()
	err := scanner.Each(func(stream *row.Stream) error {
		encoded = codec.AppendHeader(encoded[:0], &stream.Header)
		p := &partition{key: stream.Key.Bytes, bytes: len(encoded)}
		found = append(found, p)
		for {
			r, err := stream.Rows.Next()
			if r == nil {
				return err
			}
			encoded = codec.AppendRow(encoded[:0], r)
			p.bytes += len(encoded)
			if r.IsLive(now) {
				p.add(r, now)
			} else {
				p.deadBytes += len(encoded)
			}
		}
	})
	return census{found, nodeRows}, err
}

func (p *partition) add(r *row.Row, now int64) {
	written := r.Marker.Timestamp
	for i := range r.Cells {
		if r.Cells[i].IsLive(now) {
			p.cells++
			written = max(written, r.Cells[i].Timestamp)
		}
	}
	p.ttl = max(p.ttl, r.Marker.TTL)
	p.rows++
	if p.rows == 1 {
		p.first = written
	}
	p.first = min(p.first, written)
	p.last = max(p.last, written)
}
