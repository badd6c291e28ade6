package query

import (
	"errors"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/read"
)

// The steps of working out what one base row, and each of its cells, means for one view.
const viewRowSteps, viewCellSteps = 1000, 100

// readOneCopy stands for the read that each base replica makes of its own copy.
func (c *Context) readOneCopy(cmd *read.Command, visit read.Visit) error {
	return c.Request.ReadAt(cluster.One, cmd, visit)
}

// readAgain is readOneCopy at no cost to the command: a replica knows what it has just written.
func (c *Context) readAgain(cmd *read.Command, visit read.Visit) error {
	return c.Request.Aside(cluster.One).Read(cmd, visit)
}

// rowsBefore holds the rows of one partition that a write may change, as they were before it.
type rowsBefore struct {
	*write
	before *row.Partition
}

// withViews makes the writes, and then the changes that they mean for views. It compares the base
// rows before and after, so it is right whichever cells win, and even if the write timed out.
func (c *Context) withViews(writes []write, apply func() error) error {
	var all []rowsBefore
	written, views := 0, 0
	for i := range writes {
		w := &writes[i]
		if len(w.views) > 0 {
			if err := c.Request.Isolate("A write to a table with a materialized view"); err != nil {
				return err
			}
		}
		for j := 0; j < len(w.keys) && len(w.views) > 0 && !w.staticOnly; j++ {
			// A read that fails without a Limit found no replica. The write will then fail too, with its own error.
			before, err := c.readPartition(c.readOneCopy, w.table, w.keys[j], w.slices)
			if budget.IsRefusal(err) {
				return err
			}
			if err == nil {
				all = append(all, rowsBefore{w, before})
			}
		}
		views = max(views, len(w.views))
	}
	if len(all) == 0 {
		return apply()
	}
	for i := range writes {
		written += writes[i].bytes(&c.env)
	}
	return c.Request.AllOrNothing((written+c.Request.Budget().Held())*(1+views), func() error {
		failure := apply()
		if budget.IsRefusal(failure) {
			return failure
		}
		err := c.updateViews(all)
		if budget.IsRefusal(err) {
			return err
		}
		return errors.Join(failure, err)
	})
}

// bytes is about the size of all that the write stores on one replica.
func (w *write) bytes(env *expr.Env) (total int) {
	inRow, inPartition := 0, 0
	for i := range w.operations {
		o := &w.operations[i]
		value := env.Value(o.value)
		inRow += len(env.Value(o.key)) + len(value) + o.cells(value)*read.CellBytes
	}
	for i := range w.slices {
		inPartition += inRow + len(w.slices[i].Start.Prefix)
	}
	for _, key := range w.keys {
		total += inPartition + len(w.slices)*len(key.Bytes)
	}
	return total
}

func (c *Context) updateViews(all []rowsBefore) (failure error) {
	var updates []*row.Partition
	opened := map[*schema.Table]*boundView{}
	for _, t := range all {
		after, err := c.readPartition(c.readAgain, t.table, t.before.Key, t.slices)
		for i := 0; i < len(t.views) && err == nil; i++ {
			table := t.views[i].table
			if opened[table] == nil {
				opened[table], err = c.bindView(t.views[i])
				if err != nil {
					return err
				}
			}
			updates, err = c.appendViewChanges(updates, opened[table], t.before, after)
		}
		if budget.IsRefusal(err) {
			return err
		}
		failure = errors.Join(failure, err)
	}
	if len(updates) == 0 {
		return failure
	}
	if err := c.Request.Write(updates, cluster.View); err != nil {
		return errors.Join(err, failure)
	}
	return failure
}

func (c *Context) appendViewChanges(
	updates []*row.Partition, v *boundView, before, after *row.Partition,
) ([]*row.Partition, error) {
	var size read.Size
	size.AddPartition(before)
	size.AddPartition(after)
	if err := c.Request.Budget().Spend((1+size.Rows)*viewRowSteps + size.Cells*viewCellSteps); err != nil {
		return nil, err
	}
	changed := v.appendChanges(updates, before, after, c.Request.Now())
	return changed, c.holdUpdates(changed[len(updates):])
}

// holdUpdates charges for updates of a view, whose keys are new and whose values are those of the base table.
func (c *Context) holdUpdates(updates []*row.Partition) error {
	bytes := 0
	for _, update := range updates {
		r := update.Rows[0]
		bytes += updateBytes + 2*len(update.Key.Bytes) + read.RowBytes + len(r.Clustering) + len(r.Cells)*read.CellBytes
	}
	return c.Request.Budget().Hold(bytes)
}
