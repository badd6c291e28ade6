package cluster

import (
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/store"
)

// Movement is what a node's joining or leaving cost.
type Movement struct {
	// RingShare is the fraction of all tokens whose owner changed.
	RingShare float64
	// Copies counts each partition once for each replica that held it before.
	Copies int
	Traffic
}

// Add bootstraps a node: it picks tokens, and streams its ranges from the replicas that lose them.
// It joins the contact's side of a split. The contact is nil if every node is down.
func (c *Cluster) Add(member ring.Member, spacing ring.Spacing, contact *Node, log *event.Log) (Movement, error) {
	switch {
	case c.find(member.Name) != nil:
		return Movement{}, fault.Usage.Errorf("There is already a node %s", member.Name).Hintf("Choose a new name.")
	case len(c.nodes) >= MaxNodes:
		return Movement{}, fault.Limit.Errorf("A cluster can have at most %d nodes", MaxNodes).
			Hintf("Decommission one first.")
	case contact == nil:
		return Movement{}, errAllDown()
	}
	c.landEarly()
	joiner := c.newNode(member)
	joiner.Side = contact.Side
	for _, table := range c.tables {
		s, err := store.New(table.Table)
		if err != nil {
			return Movement{}, err
		}
		joiner.stores = append(joiner.stores, s)
	}
	return c.move(c.ring.With(member, c.config.VNodes, spacing), append(slices.Clone(c.nodes), joiner), nil, log)
}

// Decommission has a running node hand over its data and its hints, and leave. It refuses if too few nodes would
// be left for the replicas of a guarded keyspace.
func (c *Cluster) Decommission(n *Node, guarded []*schema.Keyspace, log *event.Log) (Movement, error) {
	heir := slices.IndexFunc(c.nodes, func(other *Node) bool { return other != n && n.Reaches(other) })
	if heir < 0 {
		return Movement{}, fault.Usage.Errorf("no other normal nodes in the ring; decommission would be pointless").
			Hintf("%s can reach no node that could take its data.", n.Name)
	}
	for _, keyspace := range guarded {
		peers := 0
		for _, other := range c.nodes {
			if other.DC == n.DC || keyspace.Replication.Strategy != ring.NetworkTopology {
				peers++
			}
		}
		if factor := keyspace.Replication.In(n.DC); peers <= factor {
			return Movement{}, fault.Usage.Errorf(
				"Not enough live nodes to maintain replication factor in keyspace %s (RF = %d, N = %d). "+
					"Perform a forceful decommission to ignore.", keyspace.Name, factor, peers).
				Hintf("Add a node first, or add --force.")
		}
	}
	c.landEarly()
	if err := c.replayBatches(n, log); err != nil {
		return Movement{}, err
	}
	for _, queue := range n.Hints {
		for _, hint := range queue.Hints {
			c.nodes[heir].addHint(c.find(queue.Target), hint)
		}
	}
	return c.remove(n, nil, log)
}

// RemoveDead takes a node that is down out of the ring. The survivors stream what it held.
func (c *Cluster) RemoveDead(n *Node, log *event.Log) (Movement, error) {
	if n.IsUp() {
		return Movement{}, fault.Usage.Errorf(
			"Node %s is alive and owns this ID. Use decommission command to remove it from the ring", n.Name).
			Hintf("Run nodetool -h %s decommission.", n.Name)
	}
	c.landEarly()
	return c.remove(n, n, log)
}

func (c *Cluster) remove(n, dead *Node, log *event.Log) (Movement, error) {
	stay := slices.DeleteFunc(slices.Clone(c.nodes), func(other *Node) bool { return other == n })
	for _, other := range stay {
		other.DropHints(n)
	}
	return c.move(c.ring.Without(n.Name), stay, dead, log)
}

// transfer is one node's sending a range to another.
type transfer struct{ from, to *Node }

// change compares the cluster before and after a move.
type change struct {
	before, after *Cluster
	dead          *Node
}

// move takes the cluster to another ring. Former replicas keep their data until a cleanup.
func (c *Cluster) move(next *ring.Ring, nodes []*Node, dead *Node, log *event.Log) (Movement, error) {
	l, _ := newLayout(next, c.catalog, c.layout)
	ch := change{before: c, after: &Cluster{nodes: nodes, layout: l}, dead: dead}
	pieces := ring.Pieces(c.ring, next)
	var movement Movement
	for _, piece := range pieces {
		if ch.before.owner(piece.Token) != ch.after.owner(piece.Token) {
			movement.RingShare += piece.Share
		}
	}
	for _, table := range c.tables {
		if err := ch.streamTable(&table, pieces, &movement, log); err != nil {
			return Movement{}, err
		}
	}
	c.nodes, c.layout = nodes, ch.after.layout
	c.wake()
	return movement, nil
}

func (c *Cluster) owner(token int64) *Node { return c.nodes[c.ring.VNodes[c.ring.Owner(token)].Member] }

func (ch change) streamTable(table *placed, pieces []ring.Piece, movement *Movement, log *event.Log) error {
	c := ch.before
	for _, n := range c.nodes {
		err := n.stores[table.slot].Everything(read.WholeRing()).Each(func(stream *row.Stream) error {
			if c.isReplica(n, table, stream.Key.Token) {
				movement.Copies++
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	var needed []transfer
	for _, piece := range pieces {
		for _, t := range ch.transfers(table, piece.Token) {
			if !slices.Contains(needed, t) {
				needed = append(needed, t)
			}
		}
	}
	for _, t := range needed {
		if !t.from.Reaches(t.to) {
			return fault.Unavailable.Errorf(
				"A node required to move the data consistently is down (%s cannot stream to %s)",
				t.from.Name, t.to.Name).
				Hintf("Bring every node back first (sim start, sim heal). The ring has not changed.")
		}
		wanted := func(key row.Key) bool { return slices.Contains(ch.transfers(table, key.Token), t) }
		if err := c.stream(t.from, t.to, t.from.stores[table.slot], wanted, &movement.Traffic, log); err != nil {
			return err
		}
	}
	return nil
}

// transfers gives each new replica of a token a source. That is the replica that it replaces in its
// datacenter if possible, so that any write that a quorum had, local or not, is still on a quorum.
func (ch change) transfers(table *placed, token int64) []transfer {
	old, current := ch.before.Replicas(table.Table, token), ch.after.Replicas(table.Table, token)
	losers := slices.DeleteFunc(slices.Clone(old), func(n *Node) bool {
		return slices.Contains(current, n) || n == ch.dead
	})
	survivors := slices.DeleteFunc(slices.Clone(old), func(n *Node) bool { return n == ch.dead })
	var transfers []transfer
	for _, gainer := range current {
		switch {
		case slices.Contains(old, gainer) || len(survivors) == 0:
		case len(losers) > 0:
			i := max(0, slices.IndexFunc(losers, func(n *Node) bool { return n.DC == gainer.DC }))
			transfers = append(transfers, transfer{from: losers[i], to: gainer})
			losers = slices.Delete(losers, i, i+1)
		default:
			transfers = append(transfers,
				transfer{from: survivors[max(0, slices.IndexFunc(survivors, gainer.Reaches))], to: gainer})
		}
	}
	return transfers
}
