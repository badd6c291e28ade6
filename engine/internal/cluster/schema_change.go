package cluster

import (
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/store"
)

// Schema is the current catalog.
func (c *Cluster) Schema() *schema.Catalog { return c.catalog }

// SetSchema takes every node to a new catalog at once, even those that are down. On failure nothing changes.
func (c *Cluster) SetSchema(next *schema.Catalog) error {
	c.landEarly()
	l, arriving := newLayout(c.ring, next, c.layout)
	if err := c.admitIndexes(arriving); err != nil {
		return err
	}
	stores := make([]*store.Store, 0, len(arriving)*len(c.nodes))
	for _, table := range arriving {
		for _, n := range c.nodes {
			s, err := c.storeFor(n, table.Table)
			if err != nil {
				return err
			}
			stores = append(stores, s)
		}
	}
	for _, table := range slices.Backward(c.replacedBy(l, len(arriving))) {
		if l.byID(table.ID) == nil {
			c.forgetWrites(table.ID, false)
		}
		for _, n := range c.nodes {
			n.stores = slices.Delete(n.stores, table.slot, table.slot+1)
		}
	}
	for _, table := range arriving {
		for _, n := range c.nodes {
			n.stores, stores = slices.Insert(n.stores, table.slot, stores[0]), stores[1:]
		}
	}
	c.layout = l
	c.wake()
	return nil
}

// admitIndexes charges for the indexes that the arriving tables add, before any node builds them.
func (c *Cluster) admitIndexes(arriving []placed) error {
	var size index.Size
	for _, table := range arriving {
		for _, definition := range table.Indexes {
			old := c.byID(table.ID)
			hasSameName := func(x *schema.Index) bool { return x.Name == definition.Name }
			if old == nil || slices.ContainsFunc(old.Indexes, hasSameName) {
				continue
			}
			for _, n := range c.nodes {
				if err := n.stores[old.slot].MeasureIndex(&size, definition); err != nil {
					return err
				}
			}
		}
	}
	if size.Postings == 0 {
		return nil
	}
	if err := c.reserve(size.Bytes); err != nil {
		return err
	}
	return c.budget.Spend(size.Steps())
}

func (c *Cluster) storeFor(n *Node, table *schema.Table) (*store.Store, error) {
	old := c.byID(table.ID)
	if old == nil {
		return store.New(table)
	}
	altered := n.stores[old.slot].Clone()
	return altered, altered.Alter(table)
}

// forgetWrites discards whatever could later bring back a write to a dropped or truncated table.
func (c *Cluster) forgetWrites(table schema.TableID, isTruncated bool) {
	for _, n := range c.nodes {
		n.CommitLog.Release(table)
		n.paxos.forget(table, isTruncated)
		n.discardHints(func(h *Hint) bool { return h.table == table })
		n.batches = slices.DeleteFunc(slices.Clone(n.batches), func(w storedWrite) bool { return w.table == table })
	}
	if i := c.findRequests(table); i >= 0 {
		c.requests = append(c.requests[:i], c.requests[i+1:]...)
	}
}

// Truncate empties a table on every node, all of which must be reachable.
func (r *Request) Truncate(table *schema.Table) error {
	if r.coordinator == nil {
		return errAllDown()
	}
	if away := slices.DeleteFunc(slices.Clone(r.c.nodes), r.coordinator.Reaches); len(away) > 0 {
		refusal := fault.Unavailable.Errorf("Cannot achieve consistency level ALL")
		refusal.Shortfall = &fault.Shortfall{
			Level: "ALL", Required: len(r.c.nodes), Received: len(r.c.nodes) - len(away), WriteType: fault.Truncation,
		}
		refusal = refusal.Hintf("TRUNCATE needs every node, and %s cannot reach %s. Nothing was deleted.",
			r.coordinator.Name, list(away))
		return r.unlessUnnoticed(refusal, []demand{{count: len(r.c.nodes)}}, r.c.nodes)
	}
	r.c.landEarly()
	for _, n := range r.c.nodes {
		r.cost.of(n)
		n.Store(table).Truncate()
	}
	r.c.forgetWrites(table.ID, true)
	r.c.written.add()
	r.Log.Point(event.Focus{Table: table.FullName()})
	r.summarise("Every node dropped its memtable and SSTables of %s, with no tombstones.", table.Name)
	return nil
}
