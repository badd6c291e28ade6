package cluster

import "ringside/engine/internal/data/row"

// Written counts the clients' requests that have changed data, and the rows in them.
type Written struct{ Requests, Rows int }

// Written is the total since the cluster began.
func (c *Cluster) Written() Written { return c.written }

func (w *Written) add(updates ...*row.Partition) {
	w.Requests++
	for _, update := range updates {
		w.Rows += len(update.Rows)
	}
}
