package cluster

import (
	"fmt"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
)

// plan is the replicas of one range as the coordinator sees them, and what a level asks of them.
type plan struct {
	level   Consistency
	table   *placed
	demands []demand
	// replicas are in ring order, and live is those that the coordinator believes alive.
	replicas, live []*Node

	// Room for the usual case, so that a plan is one allocation.
	demandRoom            [1]demand
	replicaRoom, liveRoom [3]*Node
}

// route fills in the plan for a partition.
func (r *Request) route(p *plan, level Consistency, table *schema.Table, key row.Key) error {
	err := r.fillPlan(p, level, r.c.byID(table.ID), r.c.ring.Owner(key.Token))
	if err != nil && r.coordinator != nil {
		r.logRoute(p, key, p.live)
	}
	return err
}

func (r *Request) planRange(level Consistency, table *placed, vnode int) (*plan, error) {
	p := &plan{}
	err := r.fillPlan(p, level, table, vnode)
	if err == nil && len(p.live) < len(p.replicas) {
		if contacts, _ := p.contacts(r.coordinator); len(contacts) > 1 || contacts[0] != r.coordinator {
			r.noteUnnoticed(p.replicas)
		}
	}
	return p, err
}

// fillPlan fails with Unavailable, before anything is sent, if too few replicas are believed alive.
func (r *Request) fillPlan(p *plan, level Consistency, table *placed, vnode int) error {
	if r.coordinator == nil {
		return errAllDown()
	}
	p.level, p.table = level, table
	p.demands = level.demands(p.demandRoom[:0], table.replication, r.coordinator.DC)
	p.replicas, p.live = r.c.appendReplicas(p.replicaRoom[:0], table, vnode), p.liveRoom[:0]
	for _, n := range p.replicas {
		if r.coordinator.Reaches(n) {
			p.live = append(p.live, n)
		}
	}
	if short, have, found := unmet(p.demands, p.live); found && level != Any {
		if level.IsSerial() {
			short = p.serialShortfall(short, have)
		}
		return r.unlessUnnoticed(p.unavailable(r.coordinator, short, have), p.demands, p.replicas)
	}
	return nil
}

// serialShortfall is the demand that a serial request fails at. Cassandra's Paxos needs a majority of the replicas
// that exist. If it has those, it is the read at a quorum of the configured factor that fails.
func (p *plan) serialShortfall(short demand, have int) demand {
	_, existing, _ := unmet([]demand{{dc: short.dc, count: len(p.replicas) + 1}}, p.replicas)
	switch {
	case have <= existing/2:
		short.count = existing/2 + 1
	case p.level == LocalSerial:
		p.level = LocalQuorum
	default:
		p.level = Quorum
	}
	return short
}

func errAllDown() error {
	return fault.Unavailable.Errorf("NoHostAvailable: Unable to complete the operation against any hosts").
		Hintf("Every node is down, so none can coordinate. Start one with sim start and its name.")
}

func (p *plan) unavailable(coordinator *Node, short demand, have int) error {
	message, where := "Cannot achieve consistency level "+p.level.String(), ""
	if short.dc != "" {
		where = " in " + short.dc
	}
	if p.level == EachQuorum && short.dc != "" {
		message += " in DC " + short.dc
	}
	missing := slices.DeleteFunc(slices.Clone(p.replicas), func(n *Node) bool {
		return !short.accepts(n) || coordinator.Reaches(n)
	})
	cause := fmt.Sprintf("the keyspace has only %s%s. Lower the level, or change the replication factor or the cluster",
		event.Count(have, "replica"), where)
	if len(missing) > 0 {
		cause = fmt.Sprintf("%s can reach %d. It cannot reach %s. End the failure with sim start or sim heal",
			coordinator.Name, have, list(missing))
		if have > 0 {
			cause += ", or lower the level"
		}
		if rule := p.table.replication; len(p.replicas) == 1 {
			cause += fmt.Sprintf(". The replication factor of %s is %d, so no other node has a copy",
				p.table.Keyspace, rule.In(p.replicas[0].DC))
		}
	}
	refusal := fault.Unavailable.Errorf("%s", message)
	refusal.Shortfall = &fault.Shortfall{Level: p.level.String(), Required: short.count, Received: have}
	if p.level == EachQuorum && short.dc != "" {
		refusal.Shortfall.Received = 0 // Cassandra tells a driver this, however many are alive.
	}
	return refusal.Hintf("%s needs %s%s, but %s. "+
		"The coordinator checks this first, so it did not send the request to the live replicas either.",
		p.level, event.Count(short.count, "replica"), where, cause)
}

// nearest orders the live replicas for a read: the coordinator, its datacenter, then ring order.
func (p *plan) nearest(coordinator *Node) []*Node {
	if len(p.live) == 1 {
		return p.live
	}
	distance := func(n *Node) int {
		switch {
		case n == coordinator:
			return 0
		case n.DC == coordinator.DC:
			return 1
		default:
			return 2
		}
	}
	nodes := slices.Clone(p.live)
	slices.SortStableFunc(nodes, func(a, b *Node) int { return distance(a) - distance(b) })
	return nodes
}

// contacts is the fewest replicas that meet the demands, and the others that could stand in.
func (p *plan) contacts(coordinator *Node) (chosen, spare []*Node) {
	nodes := p.nearest(coordinator)
	taken := 0
	for _, d := range p.demands {
		for i, need := taken, d.count; i < len(nodes) && need > 0; i++ {
			if n := nodes[i]; d.accepts(n) {
				copy(nodes[taken+1:], nodes[taken:i])
				nodes[taken] = n
				taken, need = taken+1, need-1
			}
		}
	}
	return nodes[:taken:taken], nodes[taken:]
}
