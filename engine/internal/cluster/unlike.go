package cluster

// This file finds the moments at which a real cluster could answer in another way. docs/differences.md lists them.

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/store"
)

// detectionTime is about how long a real node takes to notice that another one is silent.
const detectionTime = 20 * units.Second

// unnoticed reports whether a real coordinator would still believe that a node is up, although it cannot reach it.
// A node that stops cleanly tells the others.
func (r *Request) unnoticed(n *Node) bool {
	return !r.coordinator.Reaches(n) && (n.IsUp() || n.State == Crashed) &&
		r.c.now-r.c.lastHeard(r.coordinator, n) < detectionTime
}

// noteUnnoticed is for a request that a real coordinator could send to any of the nodes, and would not try elsewhere.
func (r *Request) noteUnnoticed(nodes []*Node) {
	if slices.ContainsFunc(nodes, r.unnoticed) {
		r.Differs(difference.UnnoticedFailure)
	}
}

// NoteAbsentNodes is for a change of the schema, which here also reaches the nodes that the coordinator cannot.
func (r *Request) NoteAbsentNodes() {
	if slices.ContainsFunc(r.c.nodes, func(n *Node) bool { return !r.coordinator.Reaches(n) }) {
		r.Differs(difference.AbsentNode)
	}
}

// unlessUnnoticed marks a refusal if a real coordinator would believe that enough of the nodes are up.
func (r *Request) unlessUnnoticed(refusal error, demands []demand, nodes []*Node) error {
	believed := slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool {
		return !r.coordinator.Reaches(n) && !r.unnoticed(n)
	})
	if met(demands, believed) {
		return fault.From(refusal).Unlike(difference.UnnoticedFailure)
	}
	return refusal
}

// differenceOfFailure says why a real coordinator might not fail on a replica's failure, or is empty.
func (rd *reader) differenceOfFailure(o *readOrder, m *message) difference.ID {
	tooManyTombstones := int64(m.reading.Tombstones) > rd.c.settings.TombstoneFailureThreshold
	switch {
	case tooManyTombstones && index.Used(rd.cmd) && !index.Used(&o.Command):
		return difference.UnfilteredRead
	case !tooManyTombstones && o.Scan == nil && rd.speculationTime(verbData) != never:
		return difference.DamagedRead
	default:
		return difference.FailureWording
	}
}

// noteForwarding is for a lost message. A real coordinator sends a write to only one replica of another datacenter.
func (c *Cluster) noteForwarding(m *message) {
	if m.request == nil || m.verb != verbWrite || m.from.DC == m.to.DC || !m.from.Reaches(m.to) {
		return
	}
	isNeighbour := func(n *Node) bool { return n != m.to && n.DC == m.to.DC && m.from.Reaches(n) }
	if slices.ContainsFunc(c.Replicas(m.table.Table, m.key.Token), isNeighbour) {
		m.request.Differs(difference.ForwardedWrite)
	}
}

// landEarly is landAll for the writes of earlier commands, which a real cluster would not wait for.
func (c *Cluster) landEarly() {
	c.net.hurried = c.net.hurried || len(c.net.held) > 0 || c.net.hasDue(never)
	c.landAll()
}

// noteTiming is for the end of a request that has waited for its answers for some time.
func (r *Request) noteTiming(spent int64) {
	if r.c.net.hurried {
		r.c.net.hurried = false
		r.Differs(difference.EarlyArrival)
	}
	// A real scan asks for its ranges together, so its rounds do not add up.
	if r.c.net.paced && r.waited == 0 && r.allowed > 0 && spent > r.allowed && !r.cost.swept {
		r.Differs(difference.WholeTimeout)
	}
}

// anotherMayLead reports whether a real coordinator could have another node lead an increment. It picks one of the
// live replicas in its own datacenter, if there are any.
func (r *Request) anotherMayLead(p *plan) bool {
	isNeighbour := func(n *Node) bool { return n != r.coordinator && n.DC == r.coordinator.DC }
	return !slices.Contains(p.live, r.coordinator) || slices.ContainsFunc(p.live, isNeighbour)
}

// lostShard reports whether another replica has a shard that a wiped leader once made, and no longer holds.
func (c *Cluster) lostShard(leader *Node, table *placed, counter store.Counter, held *row.Cell) bool {
	var known []row.Shard
	if held != nil {
		known = row.Shards(held.Value)
	}
	isLost := func(s row.Shard) bool {
		return slices.Contains(leader.formerCounterIDs, s.Node) && !slices.Contains(known, s)
	}
	selection := row.Selection{Slices: []row.Slice{row.PrefixSlice(counter.Clustering)}}
	return slices.ContainsFunc(c.Replicas(table.Table, counter.Key.Token), func(n *Node) bool {
		stream, err := n.stores[table.slot].Peek(counter.Key, selection)
		if err != nil {
			return false // The read that meets the damage reports it.
		}
		first, _ := stream.Rows.Next()
		column := table.Slots[counter.Column]
		cells := slices.Concat(stream.Static.CellsOf(column), first.CellsOf(column))
		return len(cells) > 0 && slices.ContainsFunc(row.Shards(cells[0].Value), isLost)
	})
}
