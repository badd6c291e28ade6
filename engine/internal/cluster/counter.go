package cluster

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/store"
)

// increment asks one replica to lead: it reads its own shard, adds the delta, and sends the new shard to the others.
// Sending that shard twice is harmless, but leading the increment twice is not.
type increment struct{ deltas *partitionWrite }

func (r *Request) sendIncrement(w *partitionWrite, about *subject) {
	r.cost.wrote = true
	r.noteUnnoticed(w.plan.replicas)
	w.leader = w.plan.nearest(r.coordinator)[0]
	r.ask(w.leader, verbIncrement, increment{w}, about)
}

func (i increment) serve(c *Cluster, m *message, log *event.Log) (Verb, int64) {
	leader := m.to
	update, unlike, err := c.addToShards(leader, i.deltas)
	if err != nil {
		m.failure = err
		return verbAck, readMicros
	}
	if m.awaited() && (unlike == difference.WipedLeader || unlike != "" && len(i.deltas.plan.live) > 1) {
		m.request.Differs(unlike)
	}
	logState(log, leader, "%s leads the increment: it read its own shard of the counter and added to it.", leader.Name)
	w := &partitionWrite{mutation: mutation{Partition: update, table: m.table}}
	w.encode()
	log.Sending(update)
	m.failure = c.apply(leader, &w.mutation, log)
	about := m.subject
	about.hintable = w
	for _, replica := range c.Replicas(update.Table, update.Key.Token) {
		if !leader.Reaches(replica) {
			c.hint(leader, replica, w, log)
		} else if replica != leader {
			c.send(leader, replica, verbWrite, w, &about)
			if m.awaited() {
				m.request.cost.of(replica)
			}
		}
	}
	return verbAck, readMicros + writeTime(len(w.encoded))
}

// addToShards turns the deltas of a write into the leader's new shards. It names a difference if the cache gave a
// count that has been deleted, or if the leader has lost its earlier count.
func (c *Cluster) addToShards(
	leader *Node, w *partitionWrite,
) (update *row.Partition, unlike difference.ID, err error) {
	selection := row.Selection{}
	for _, written := range w.Rows {
		selection.Slices = append(selection.Slices, row.PrefixSlice(written.Clustering))
	}
	s := leader.stores[w.table.slot]
	stream, err := s.Peek(w.Key, selection)
	if err != nil {
		return nil, "", err
	}
	current, err := stream.Collect(w.Table)
	if err != nil {
		return nil, "", err
	}
	withShards := func(deltas, held *row.Row) *row.Row {
		if deltas == nil {
			return nil
		}
		return deltas.Rewrite(deltas.Marker, deltas.Deletion, func(cell *row.Cell) row.Verdict {
			if cell.Life == row.Tombstone {
				return row.Keep
			}
			counter := store.Counter{Key: w.Key, Clustering: deltas.Clustering, Column: cell.Column}
			shard, cached := s.CachedShard(counter)
			stored := held.Version(w.Table, cell)
			w.hidden = w.hidden || stored != nil && stored.Life == row.Tombstone
			if !cached {
				shard = ownShard(leader, stored)
				if shard.Clock == 0 && leader.formerCounterIDs != nil && c.lostShard(leader, w.table, counter, stored) {
					unlike = difference.WipedLeader
				}
			} else if stored == nil {
				unlike = difference.CounterLeader
			}
			shard.Clock, shard.Count = max(c.now+leader.Skew, shard.Clock+1), shard.Count+types.Int64(cell.Value)
			s.CacheShard(counter, shard)
			cell.Value = shard.AppendTo(nil)
			return row.Replace
		})
	}
	update = &row.Partition{Table: w.Table, Header: w.Header}
	update.Static = withShards(w.Static, current.Static)
	for _, written := range w.Rows {
		update.Rows = append(update.Rows, withShards(written, current.Find(written.Clustering)))
	}
	return update, unlike, nil
}

func ownShard(n *Node, held *row.Cell) row.Shard {
	if held != nil {
		for _, shard := range row.Shards(held.Value) {
			if shard.Node == n.counterID {
				return shard
			}
		}
	}
	return row.Shard{Node: n.counterID}
}

// summariseIncrements names the leader, because the coordinator writes to no other replica.
func (r *Request) summariseIncrements(writes []partitionWrite) {
	first := &writes[0]
	text := first.leader.Name + " led the counter update"
	if len(writes) > 1 {
		text = "One replica led the counter update in each of " + event.Count(len(writes), "partition")
	}
	if len(first.plan.replicas) > 1 {
		text += ", and sent the result to the other replicas"
	}
	if slices.ContainsFunc(writes, func(w partitionWrite) bool { return w.hidden }) {
		r.summarise("%s. A counter that it changes was deleted, so a tombstone hides that increment.", text)
		return
	}
	r.summarise("%s. It waited for %s (level %s).", text, event.Count(total(first.plan.demands), "answer"),
		first.plan.level)
}
