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
	// beyond is the first row after an earlier slice. The slices that end before it need no search of the tree.
	beyond item

	// Room for a short read, so that it takes one allocation.
	first  [firstBatch]item
	sought row.Row
}

// seek moves on to a slice that is further in the reading order.
func (c *cursor) seek(slice row.Slice) row.Iterator {
	c.unread, c.batch, c.next = slice, nil, 0
	return c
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
	if c.batch == nil {
		c.batch = c.first[:]
	} else if cap(c.batch) < maxBatch {
		c.batch = make([]item, 0, 4*cap(c.batch))
	}
	c.batch, c.next = c.batch[:0], 0
	from, to := c.unread.Start, c.unread.End
	if c.reversed {
		from, to = to, from
	}
	endRank := to.Rank(c.table)
	isBeyond := func(i item) bool {
		isAfter := i.rank > endRank || i.rank == endRank && row.ComparePositions(c.table, i.position(), to) > 0
		return isAfter != c.reversed
	}
	if c.beyond.Row != nil && isBeyond(c.beyond) {
		return
	}
	take := func(i item) bool {
		if isBeyond(i) {
			c.beyond = i
			return false
		}
		c.batch = append(c.batch, i)
		return len(c.batch) < cap(c.batch)
	}
	if c.reversed {
		c.rows.DescendLessOrEqual(c.pivot(from), take)
	} else {
		c.rows.AscendGreaterOrEqual(c.pivot(from), take)
	}
}

func (c *cursor) pivot(p row.Position) item {
	c.sought.Clustering = p.Prefix
	return newItem(c.table, &c.sought, p.Side)
}
