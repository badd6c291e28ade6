// Package rowtest makes tables and random partitions for the tests of the storage packages.
package rowtest

import (
	"math/rand/v2"

	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// The IDs of Table's non-key columns.
const (
	Note schema.ColumnID = iota + 3
	Tags
)

// Table is (k int, a int DESC, b int ASC, note blob, tags set<int>).
func Table() *schema.Table {
	table := &schema.Table{ID: 1, Keyspace: "ks", Name: "t", Options: schema.DefaultOptions(), Slots: []*schema.Column{
		{ID: 0, Name: "k", Type: types.Int, Kind: schema.PartitionKey},
		{ID: 1, Name: "a", Type: types.Int, Kind: schema.Clustering, Descending: true},
		{ID: 2, Name: "b", Type: types.Int, Kind: schema.Clustering, Position: 1},
		{ID: Note, Name: "note", Type: types.Blob, Kind: schema.Regular},
		{ID: Tags, Name: "tags", Type: types.SetOf(types.Int), Kind: schema.Regular},
	}}
	table.Arrange()
	return table
}

// Key is Table's partition k.
func Key(k int) row.Key {
	bytes := types.IntValue(int32(k))
	return row.Key{Token: ring.Murmur3Token(bytes), Bytes: bytes}
}

// Clustering packs whole numbers.
func Clustering(values ...int) row.Clustering {
	packed := make([][]byte, len(values))
	for i, value := range values {
		packed[i] = types.IntValue(int32(value))
	}
	return row.PackClustering(packed)
}

// Plain is a partition of rows that each hold one live note of 40 bytes.
func Plain(table *schema.Table, k, rows int, timestamp int64) *row.Partition {
	p := &row.Partition{Table: table, Header: row.Header{Key: Key(k)}}
	stamp := row.Written(timestamp, 0, 0)
	for b := range rows {
		p.Add(&row.Row{
			Clustering: Clustering(0, b), Marker: stamp,
			Cells: []row.Cell{{Stamp: stamp, Column: Note, Value: make([]byte, 40)}},
		})
	}
	return p
}

// Generator draws data whose clustering values lie below Width, so that versions often collide.
type Generator struct {
	*rand.Rand
	Table *schema.Table
	Width int
}

// New makes a seeded generator.
func New(seed uint64, width int) Generator {
	return Generator{Rand: rand.New(rand.NewPCG(seed, 0)), Table: Table(), Width: width}
}

// Deletion is a tombstone's stamp.
func (g Generator) Deletion() row.Stamp { return row.Deleted(g.Int64N(6), 100+g.Int64N(2)) }

func (g Generator) written() row.Stamp { return row.Written(g.Int64N(8), g.Int32N(3), 100+g.Int64N(2)) }

// Slice is a slice that is not empty, with bounds of any length.
func (g Generator) Slice() row.Slice {
	position := func() row.Position {
		values := []int{g.IntN(g.Width), g.IntN(g.Width)}
		return row.Position{Prefix: Clustering(values[:g.IntN(3)]...), Side: row.Side(2*g.IntN(2) - 1)}
	}
	for {
		if s := (row.Slice{Start: position(), End: position()}); !s.IsEmpty(g.Table) {
			return s
		}
	}
}

// Row is a row with any mix of marker, deletion, cells and cell tombstones.
func (g Generator) Row() *row.Row {
	r := &row.Row{Clustering: Clustering(g.IntN(g.Width), g.IntN(g.Width))}
	if g.IntN(2) == 0 {
		r.Marker = g.written()
	}
	if g.IntN(8) == 0 {
		r.Deletion = g.Deletion()
	}
	for range 1 + g.IntN(3) {
		cell := row.Cell{Stamp: g.written(), Column: Note, Value: make([]byte, g.IntN(3)*70)}
		if g.IntN(2) == 0 {
			cell.Column, cell.Path, cell.Value = Tags, types.IntValue(g.Int32N(3)), []byte{}
		}
		if g.IntN(4) == 0 {
			cell.Stamp, cell.Value = g.Deletion(), nil
			if g.IntN(2) == 0 {
				cell.Path = nil
			}
		}
		r.Cells = append(r.Cells, cell)
	}
	r.Cells = row.SortCells(g.Table, r.Cells)
	return r
}

// DeleteRange adds a range tombstone of a random time, unless the slice is empty.
func (g Generator) DeleteRange(p *row.Partition, s row.Slice) {
	if deletion := g.Deletion(); !s.IsEmpty(p.Table) {
		p.Ranges = row.MergeRanges(p.Table, p.Ranges, row.Ranges{{Slice: s, Deletion: deletion}})
	}
}

// Partition is partition k with up to that many rows, and perhaps deletions.
func (g Generator) Partition(k, rows int) *row.Partition {
	p := &row.Partition{Table: g.Table, Header: row.Header{Key: Key(k)}}
	if g.IntN(8) == 0 {
		p.Deletion = g.Deletion()
	}
	for range g.IntN(3) {
		g.DeleteRange(p, g.Slice())
	}
	for range 1 + g.IntN(rows) {
		p.Add(g.Row())
	}
	return p
}

// Scan streams partitions that are in key order.
func Scan(partitions ...*row.Partition) row.Scanner {
	return func() (next *row.Stream, _ error) {
		if len(partitions) > 0 {
			next, partitions = partitions[0].Stream(row.Everything), partitions[1:]
		}
		return next, nil
	}
}
