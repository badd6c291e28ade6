package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/codec"
)

// writeTypeOf is Cassandra's name for a kind of write, which a timeout reports.
func writeTypeOf(kind WriteKind, writes int) string {
	switch {
	case kind == LoggedBatch:
		return "BATCH"
	case kind == Counter:
		return "COUNTER"
	case writes > 1:
		return "UNLOGGED_BATCH"
	default:
		return "SIMPLE"
	}
}

// CheckWrite refuses a level that a write of this kind cannot have.
func (level Consistency) CheckWrite(kind WriteKind, table *schema.Table) error {
	const fix = "Choose another level first, such as CONSISTENCY QUORUM."
	switch {
	case kind == Counter && level == Any:
		return fault.Invalid.Errorf("Consistency level ANY is not yet supported for counter table %s", table.Name).
			Hintf(fix)
	case kind == Counter && level.IsSerial():
		return fault.Invalid.Errorf("Counter operations are inherently non-serializable").Hintf(fix)
	case level.IsSerial():
		return fault.Invalid.Errorf("You must use conditional updates for serializable writes").Hintf(fix)
	default:
		return nil
	}
}

// byPartition joins the updates of each partition, which a replica then applies as one.
func byPartition(updates []*row.Partition) []*row.Partition {
	if len(updates) < 2 {
		return updates
	}
	groups := row.ByPartition(updates)
	joined := make([]*row.Partition, len(groups))
	for i, group := range groups {
		joined[i] = mergeByHalves(group)
	}
	return joined
}

// mergeByHalves keeps a batch of thousands of rows from taking quadratic time.
func mergeByHalves(group []*row.Partition) *row.Partition {
	if len(group) == 1 {
		return group[0]
	}
	half := len(group) / 2
	return row.JoinWrites(mergeByHalves(group[:half]), mergeByHalves(group[half:]))
}

// newWrites makes one write of the updates of one key in one keyspace, as Cassandra makes one mutation of them.
func (r *Request) newWrites(updates []*row.Partition, kind WriteKind) []partitionWrite {
	// The usual single write uses the same memory each time, which is safe only if no message refers to that memory,
	// now or after the command.
	if len(updates) == 1 && !r.c.net.paced && !r.c.net.hasDue(never) {
		w := &r.oneWrite[0]
		w.Partition, w.table, w.encoded = updates[0], r.c.byID(updates[0].Table.ID), w.encoded[:0]
		w.acknowledged, w.hinted, w.leader, w.hidden = nil, false, nil, false
		return r.oneWrite[:]
	}
	writes := make([]partitionWrite, 0, len(updates))
	type address struct{ keyspace, key string }
	places := map[address]int{}
	for _, update := range updates {
		m := mutation{Partition: update, table: r.c.byID(update.Table.ID)}
		to := address{update.Table.Keyspace, string(update.Key.Bytes)}
		i, seen := places[to]
		switch {
		case !seen || kind == Counter || kind == View || writes[i].Key.Token != update.Key.Token:
			places[to], writes = len(writes), append(writes, partitionWrite{mutation: m})
		case writes[i].IsEmpty():
			writes[i].mutation = m
		case !update.IsEmpty():
			writes[i].others = append(writes[i].others, m)
		}
	}
	return writes
}

// admitWrites charges for all the writes before any is sent, so that a Limit leaves nothing half written.
func (r *Request) admitWrites(writes []partitionWrite) error {
	var taken load
	for i := range writes {
		for m := range writes[i].mutations {
			taken.add(m.Partition, len(writes[i].plan.replicas))
		}
	}
	return r.c.admit(&taken)
}

// beforeRefusal returns the writes that go out although one of the others has too few replicas, and that one's
// refusal. Without a batch log, Cassandra sends each write as soon as it has checked it.
func (r *Request) beforeRefusal(level Consistency, writes []partitionWrite) (sent []partitionWrite, refusal error) {
	sortAsJavaMap(writes)
	for i := range writes {
		w := &writes[i]
		if refusal = r.fillPlan(&w.plan, level, w.table, r.c.ring.Owner(w.Key.Token)); refusal != nil {
			sent = writes[:i]
			break
		}
	}
	if len(sent) > 0 {
		fault.From(refusal).Hint += fmt.Sprintf(
			" But the statement is not atomic. It has %d writes, and had already sent %d to other partitions.",
			len(writes), len(sent))
		if sent[0].Table.HasCounters() {
			fault.From(refusal).Hint += " A retry would count those increments twice."
		}
	}
	return sent, refusal
}

// sortAsJavaMap puts writes in the order in which Cassandra meets them, which is that of a Java HashMap of their keys.
func sortAsJavaMap(writes []partitionWrite) {
	buckets := uint32(4)
	for int(buckets/4*3) < len(writes) {
		buckets *= 2
	}
	bucket := func(w partitionWrite) uint32 {
		hash := uint32(1)
		for _, b := range slices.Backward(w.Key.Bytes) {
			hash = 31*hash + uint32(int8(b))
		}
		return (hash ^ hash>>16) % buckets
	}
	slices.SortStableFunc(writes, func(a, b partitionWrite) int { return cmp.Compare(bucket(a), bucket(b)) })
}

// ready encodes a write that is about to be sent.
func (r *Request) ready(w *partitionWrite) {
	r.cost.wrote = true
	for m := range w.mutations {
		r.Log.Sending(m.Partition)
	}
	w.encode()
}

func (w *partitionWrite) encode() {
	for m := range w.mutations {
		m.encoded = codec.AppendPartition(m.encoded[:0], m.Partition)
	}
	w.acknowledged = w.acknowledgedRoom[:0]
}
