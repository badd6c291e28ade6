package memtable

import (
	"github.com/google/btree"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

const (
	firstBatch = 4
	maxBatch   = 256
)

// cursor returns a partition's rows one at a time. The B-tree can only call a function for each row, so the cursor
// copies a batch of rows, and later continues after the last of them.
type cursor struct {
	table    *schema.Table
	rows     *btree.BTreeG[item]
	unread   row.Slice
	reversed bool
	batch    []item
	next     int
}

func (c *cursor) Next() (*row.Row, error) {
	if c.next == cap(c.batch) {
		c.refill()
	}
	if c.next == len(c.batch) {
		return nil, nil
	}
	c.next++
	return c.batch[c.next-1].whole(), nil
}

func (c *cursor) refill() {
	if c.next > 0 {
		last := c.batch[c.next-1].Clustering
		if c.reversed {
			c.unread.End = row.Position{Prefix: last, Side: row.Before}
		} else {
			c.unread.Start = row.Position{Prefix: last, Side: row.After}
		}
	}
	if cap(c.batch) < maxBatch {
		c.batch = make([]item, 0, max(firstBatch, 4*cap(c.batch)))
	}
	c.batch, c.next = c.batch[:0], 0
	take := func(i item) bool {
		if !c.unread.Contains(c.table, i.Clustering) {
			return false
		}
		c.batch = append(c.batch, i)
		return len(c.batch) < cap(c.batch)
	}
	if c.reversed {
		c.rows.DescendLessOrEqual(c.pivot(c.unread.End), take)
	} else {
		c.rows.AscendGreaterOrEqual(c.pivot(c.unread.Start), take)
	}
}

func (c *cursor) pivot(p row.Position) item {
	return newItem(c.table, &row.Row{Clustering: p.Prefix}, p.Side)
}
