package cluster

import (
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/store"
)

// layout is where every table lives, for one ring and one catalog. It never changes.
type layout struct {
	ring    *ring.Ring
	catalog *schema.Catalog
	// tables are in the order of every node's stores.
	tables []*placed
	byID   map[schema.TableID]*placed
}

// placed is a table with its replicas.
type placed struct {
	*schema.Table
	replication   ring.Replication
	durableWrites bool
	slot          int
	retry         retryPolicy
	// replicas lists the indexes of the nodes for each virtual node's range, in ring order.
	replicas [][]int
}

// newLayout keeps the entries that have not changed, so that a change of one table costs little for each other one.
func newLayout(r *ring.Ring, catalog *schema.Catalog, previous *layout) *layout {
	l := &layout{ring: r, catalog: catalog, tables: make([]*placed, 0, len(previous.tables)+1)}
	for _, keyspace := range catalog.Keyspaces {
		old := previous.catalog.Keyspace(keyspace.Name)
		samePlaces := previous.ring == r && old != nil && old.DurableWrites == keyspace.DurableWrites &&
			old.Replication.Equal(keyspace.Replication)
		var replicas [][]int
		for _, table := range keyspace.Tables {
			slot := len(l.tables)
			if samePlaces && previous.hasAt(slot, table) {
				l.tables = append(l.tables, previous.tables[slot])
				continue
			}
			if replicas == nil {
				replicas = previous.placement(r, keyspace.Replication)
			}
			l.tables = append(l.tables, &placed{
				Table: table, replication: keyspace.Replication, durableWrites: keyspace.DurableWrites, slot: slot,
				retry: parseRetryPolicy(table.Options.SpeculativeRetry), replicas: replicas,
			})
		}
	}
	l.byID = make(map[schema.TableID]*placed, len(l.tables))
	for _, table := range l.tables {
		l.byID[table.ID] = table
	}
	return l
}

func (l *layout) hasAt(slot int, table *schema.Table) bool {
	return slot < len(l.tables) && l.tables[slot].Table == table
}

// placement walks the ring from every virtual node, unless this layout has done so already.
func (l *layout) placement(r *ring.Ring, replication ring.Replication) [][]int {
	for _, p := range l.tables {
		if l.ring == r && p.replication.Equal(replication) {
			return p.replicas
		}
	}
	placement := make([][]int, len(r.VNodes))
	for vnode := range placement {
		for _, replica := range r.Replicas(vnode, replication) {
			placement[vnode] = append(placement[vnode], replica.Member)
		}
	}
	return placement
}

// Schema is the current catalog.
func (c *Cluster) Schema() *schema.Catalog { return c.catalog }

// SetSchema takes every node to a new catalog at once, even those that are down. On failure nothing changes.
func (c *Cluster) SetSchema(next *schema.Catalog) error {
	c.landEarly()
	l := newLayout(c.ring, next, c.layout)
	if err := c.admitIndexes(l); err != nil {
		return err
	}
	stores := make([][]*store.Store, len(c.nodes))
	for i, n := range c.nodes {
		stores[i] = make([]*store.Store, len(l.tables))
		copy(stores[i], n.stores)
	}
	for slot, table := range l.tables {
		for i := 0; i < len(c.nodes) && !c.hasAt(slot, table.Table); i++ {
			var err error
			if stores[i][slot], err = c.storeFor(c.nodes[i], table.Table); err != nil {
				return err
			}
		}
	}
	for _, old := range c.tables {
		if l.byID[old.ID] == nil {
			c.forgetWrites(old.ID, false)
		}
	}
	for i, n := range c.nodes {
		n.stores = stores[i]
	}
	c.layout = l
	c.wake()
	return nil
}

// admitIndexes charges for the indexes that the next layout adds, before any node builds them.
func (c *Cluster) admitIndexes(next *layout) error {
	var size index.Size
	for _, table := range next.tables {
		for _, definition := range table.Indexes {
			old := c.byID[table.ID]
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
	old := c.byID[table.ID]
	if old == nil {
		return store.New(table)
	}
	if old.Table == table {
		return n.stores[old.slot], nil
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

// Replicas lists the nodes that hold a token of a table, in ring order.
func (c *Cluster) Replicas(table *schema.Table, token int64) []*Node {
	return c.appendReplicas(nil, c.byID[table.ID], c.ring.Owner(token))
}

func (c *Cluster) appendReplicas(nodes []*Node, table *placed, vnode int) []*Node {
	for _, member := range table.replicas[vnode] {
		nodes = append(nodes, c.nodes[member])
	}
	return nodes
}

func (c *Cluster) isReplica(n *Node, table *placed, token int64) bool {
	return slices.ContainsFunc(table.replicas[c.ring.Owner(token)], func(member int) bool {
		return c.nodes[member] == n
	})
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
