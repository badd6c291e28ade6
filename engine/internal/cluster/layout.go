package cluster

import (
	"cmp"
	"slices"

	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
)

// layout is where every table lives, for one ring and one catalog. It never changes.
type layout struct {
	ring    *ring.Ring
	catalog *schema.Catalog
	// tables are in the order of every node's stores, which is that of their names.
	tables []placed
	// slotsByAge lists their places in the order of their IDs.
	slotsByAge []int
}

// placed is a table's home, and the place of its store in each node's list.
type placed struct {
	*home
	slot int
}

// home is a table with its replicas. Layouts share it, so that a change of one table costs little for each other one.
type home struct {
	*schema.Table
	replication   ring.Replication
	durableWrites bool
	retry         retryPolicy
	// replicas lists the indexes of the nodes for each virtual node's range, in ring order.
	replicas [][]int
}

// newLayout also lists the tables that the previous layout lacks, or has in another version.
func newLayout(r *ring.Ring, catalog *schema.Catalog, previous *layout) (l *layout, arriving []placed) {
	room := len(previous.tables) + 1
	l = &layout{ring: r, catalog: catalog, tables: make([]placed, 0, room), slotsByAge: make([]int, 0, room)}
	// moved has the new place of each earlier table, plus one. It is 0 for a table that is gone.
	moved, expected := make([]int, len(previous.tables)), 0
	var added []int
	for _, keyspace := range catalog.Keyspaces {
		old := previous.catalog.Keyspace(keyspace.Name)
		samePlaces := previous.ring == r && old != nil && old.DurableWrites == keyspace.DurableWrites &&
			old.Replication.Equal(keyspace.Replication)
		var replicas [][]int
		for _, table := range keyspace.Tables {
			before, slot := previous.lookUp(table.ID, expected), len(l.tables)
			if before == nil {
				added = append(added, slot)
			} else {
				moved[before.slot], expected = slot+1, before.slot+1
			}
			if samePlaces && before != nil && before.Table == table {
				l.tables = append(l.tables, placed{before.home, slot})
				continue
			}
			if replicas == nil {
				replicas = previous.placement(r, keyspace.Replication)
			}
			l.tables = append(l.tables, placed{&home{
				Table: table, replication: keyspace.Replication, durableWrites: keyspace.DurableWrites,
				retry: parseRetryPolicy(table.Options.SpeculativeRetry), replicas: replicas,
			}, slot})
			if before == nil || before.Table != table {
				arriving = append(arriving, l.tables[slot])
			}
		}
	}
	for _, slot := range previous.slotsByAge {
		if moved[slot] > 0 {
			l.slotsByAge = append(l.slotsByAge, moved[slot]-1)
		}
	}
	for _, slot := range added {
		at, _ := l.searchAge(l.tables[slot].ID)
		l.slotsByAge = slices.Insert(l.slotsByAge, at, slot)
	}
	return l, arriving
}

func (l *layout) searchAge(id schema.TableID) (int, bool) {
	return slices.BinarySearchFunc(l.slotsByAge, id, func(slot int, id schema.TableID) int {
		return cmp.Compare(l.tables[slot].ID, id)
	})
}

// byID finds a table, or returns nil.
func (l *layout) byID(id schema.TableID) *placed {
	if at, found := l.searchAge(id); found {
		return &l.tables[l.slotsByAge[at]]
	}
	return nil
}

// lookUp is byID for a caller that can guess the table's place.
func (l *layout) lookUp(id schema.TableID, guess int) *placed {
	if guess < len(l.tables) && l.tables[guess].ID == id {
		return &l.tables[guess]
	}
	return l.byID(id)
}

// replacedBy lists the tables that the next layout lacks, or has in another version. The number of arriving
// tables tells how many there are, so that a new table needs no search.
func (l *layout) replacedBy(next *layout, arriving int) (tables []placed) {
	expected, count := 0, len(l.tables)+arriving-len(next.tables)
	for i := 0; len(tables) < count; i++ {
		table := l.tables[i]
		twin := next.lookUp(table.ID, expected)
		if twin != nil {
			expected = twin.slot + 1
		}
		if twin == nil || twin.Table != table.Table {
			tables = append(tables, table)
		}
	}
	return tables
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

// Replicas lists the nodes that hold a token of a table, in ring order.
func (c *Cluster) Replicas(table *schema.Table, token int64) []*Node {
	return c.appendReplicas(nil, c.byID(table.ID), c.ring.Owner(token))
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
