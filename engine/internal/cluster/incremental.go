package cluster

// An incremental repair, which is what nodetool repair does without --full:
//
//  1. Each replica flushes, and splits its unrepaired SSTables at the edges of the repair's ranges (anticompaction).
//  2. The replicas compare and stream only the unrepaired SSTables inside those ranges.
//  3. If every replica took part, they mark those SSTables as repaired, and no incremental repair reads them again.

import (
	"fmt"
	"slices"

	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/sstable"
	"ringside/engine/internal/storage/store"
)

// participant is one replica in a repair of one table.
type participant struct {
	*Node
	store *store.Store
	ring  *ring.Ring
	// ranges says for each virtual node whether the repair covers this replica's copy of its range.
	ranges []bool
	// outside are the SSTables that stay unrepaired.
	outside []*sstable.SSTable
}

func (c *Cluster) participants(table *schema.Table, sessions []session) (all []*participant) {
	for _, n := range c.nodes {
		p := &participant{Node: n, store: n.Store(table), ring: c.ring, ranges: make([]bool, len(c.ring.VNodes))}
		for _, s := range sessions {
			p.ranges[s.vnode] = p.ranges[s.vnode] || slices.Contains(s.replicas, n)
		}
		if slices.Contains(p.ranges, true) {
			all = append(all, p)
		}
	}
	return all
}

func (p *participant) covers(key row.Key) bool { return p.ranges[p.ring.Owner(key.Token)] }

// overlap reports whether the repair covers some of the tokens from first to last, and whether it covers all of them.
func (p *participant) overlap(first, last int64) (some, all bool) {
	all = true
	for _, segment := range p.ring.Segments() {
		if segment.First <= last && first <= segment.Last {
			some, all = some || p.ranges[segment.VNode], all && p.ranges[segment.VNode]
		}
	}
	return some, all
}

func (p *participant) isPending(t *sstable.SSTable) bool {
	return !t.Repaired && !slices.Contains(p.outside, t)
}

// prepareRepair returns the data that a replica brings to a repair.
func (c *Cluster) prepareRepair(p *participant, full bool, report *RepairReport, log *event.Log) (*store.Store, error) {
	if err := c.flush(p.Node, p.store, "a repair flushes first", log); err != nil || full {
		return p.store.Clone(), err
	}
	if err := c.rewriteAll(p.Node, p.store, p.store.Anticompactions(p.covers, p.overlap), log); err != nil {
		return nil, err
	}
	for _, t := range p.store.SSTables() {
		if some, _ := p.overlap(t.First.Token, t.Last.Token); some && t.Repaired {
			report.Skipped++
		} else if !p.covers(t.First) {
			p.outside = append(p.outside, t)
		}
	}
	return p.store.Part(p.isPending), nil
}

func (c *Cluster) reachedEveryReplica(table *schema.Table, sessions []session) bool {
	placement := c.byID(table.ID).replicas
	return !slices.ContainsFunc(sessions, func(s session) bool { return len(s.replicas) < len(placement[s.vnode]) })
}

// markRepaired marks what was compared, and what was streamed in.
func (c *Cluster) markRepaired(participants []*participant, log *event.Log) (marked int) {
	for _, p := range participants {
		ids := p.store.MarkRepaired(p.isPending)
		marked += len(ids)
		if len(ids) > 0 && log.On() {
			log.Add(event.Event{
				Kind: event.Repaired, Node: p.Name, Table: p.store.Table.FullName(), Outputs: ids,
				Text: fmt.Sprintf("%s marked %s of %s as repaired.",
					p.Name, event.Count(len(ids), "SSTable"), p.store.Table.Name),
			})
		}
	}
	c.wake()
	return marked
}
