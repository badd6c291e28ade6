package cluster

// The write path, from top to bottom:
//
//  1. The coordinator finds the replicas, and refuses if too few of them are alive.
//  2. It sends the write to every replica, and keeps a hint for each that it cannot reach.
//  3. A replica appends the write to its commit log, puts it in its memtable, and acknowledges it.
//  4. The coordinator answers as soon as it has enough acknowledgements. The other writes land later.

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/store"
)

// WriteKind is the path that a write takes.
type WriteKind uint8

// The kinds. A Counter write's live cells carry an eight-byte delta. Nobody waits for a View write.
const (
	Simple WriteKind = iota
	LoggedBatch
	UnloggedBatch
	Counter
	View
)

// mutation is a write to one partition, as it travels to a replica.
type mutation struct {
	*row.Partition
	table   *placed
	encoded []byte
}

// partitionWrite is a mutation with its replicas, and what the coordinator knows of them so far.
type partitionWrite struct {
	mutation
	// others are the writes to the same key in the keyspace's other tables. They travel in the same message.
	others       []mutation
	plan         plan
	acknowledged []*Node
	hinted       bool
	// leader is the replica that leads an increment, and hidden says that it found a counter's tombstone.
	leader *Node
	hidden bool

	acknowledgedRoom [3]*Node
}

// mutations yields all that the write holds.
func (w *partitionWrite) mutations(yield func(*mutation) bool) {
	for i, more := 0, yield(&w.mutation); more && i < len(w.others); i++ {
		more = yield(&w.others[i])
	}
}

// Write sends each partition's update to all its replicas, and waits for the consistency level.
func (r *Request) Write(updates []*row.Partition, kind WriteKind) error {
	level := r.caller.Level
	if kind == View {
		level = Any
	}
	if len(updates) > 0 {
		if err := level.CheckWrite(kind, updates[0].Table); err != nil {
			return err
		}
	}
	// A counter batch comes joined already. It keeps the increments that its range deletions hide, for the cache.
	if kind != Counter {
		updates = byPartition(updates)
	}
	writes := r.newWrites(updates, kind)
	if kind == LoggedBatch && len(writes) == 1 {
		kind = Simple
	}
	if kind == LoggedBatch && r.coordinator != nil && len(r.batchKeepers()) == 0 {
		return r.noKeepers()
	}
	refusal := r.planWrites(level, writes)
	if refusal != nil && (kind == LoggedBatch || kind == View || len(writes) == 1) {
		return refusal
	}
	if refusal != nil {
		writes, refusal = r.beforeRefusal(level, writes)
	}
	err := r.admitWrites(writes)
	if err == nil && kind != View && (refusal == nil || len(writes) > 0) {
		r.c.written.add(updates...)
	}
	switch {
	case err != nil:
	case refusal != nil:
		r.sendInRounds(writes, kind, r.c.settings.WriteTimeout, func([]partitionWrite, int64) {})
		err = refusal
	case kind == LoggedBatch:
		err = r.writeLogged(writes)
	default:
		err = r.replicate(writes, kind)
	}
	if err == nil && kind != View {
		r.summariseWrite(writes)
	}
	return err
}

// planWrites finds the replicas of each write, and stops at the first that has too few.
func (r *Request) planWrites(level Consistency, writes []partitionWrite) error {
	for i := range writes {
		if err := r.route(&writes[i].plan, level, writes[i].Table, writes[i].Key); err != nil {
			return err
		}
	}
	return nil
}

// writesInRound bounds the messages in flight for a statement that names thousands of partitions.
const writesInRound = 256

// replicate sends the writes and waits for them. It sends all of them, even after one has timed out.
func (r *Request) replicate(writes []partitionWrite, kind WriteKind) (failure error) {
	timeout := r.c.settings.WriteTimeout
	if kind == Counter {
		timeout = r.c.settings.CounterWriteTimeout
	}
	r.sendInRounds(writes, kind, timeout, func(round []partitionWrite, deadline int64) {
		if kind != View && failure == nil {
			failure = r.awaitAcknowledgements(round, deadline, timeout, writeTypeOf(kind, len(writes)))
		}
	})
	if failure != nil && kind != LoggedBatch && r.caller.Level == Any && r.forgives(failure) {
		return nil
	}
	return failure
}

func (r *Request) sendInRounds(
	writes []partitionWrite, kind WriteKind, timeout int64, await func(round []partitionWrite, deadline int64),
) {
	for len(writes) > 0 {
		round := writes[:min(len(writes), writesInRound)]
		writes = writes[len(round):]
		deadline := r.beginRound(timeout)
		for i := range round {
			r.sendWrite(&round[i], kind, i)
		}
		await(round, deadline)
		if len(writes) > 0 && !r.c.net.paced {
			r.c.landAll()
		}
	}
}

// forgives reports whether a write at ANY succeeds in spite of a failure. Cassandra tries to store hints after a
// timeout, and reports success whether or not it could.
func (r *Request) forgives(failure error) bool {
	if fault.From(failure).Class != fault.WriteTimeout || r.disconnected() {
		return false
	}
	r.summarise("No replica acknowledged the write, and no hint was kept. At ANY it still counts as a success.")
	return true
}

func (r *Request) sendWrite(w *partitionWrite, kind WriteKind, part int) {
	if w.IsEmpty() {
		return
	}
	for m := range w.mutations {
		r.cost.name(m.Table.ID, m.Key)
	}
	r.logRoute(&w.plan, w.Key, w.plan.live)
	about := r.about(w.table, w.Key, part)
	if kind == Counter {
		r.sendIncrement(w, &about)
		return
	}
	r.sendToReplicas(w, verbWrite, w, &about)
}

// sendToReplicas sends a write to every replica, whatever the consistency level is.
func (r *Request) sendToReplicas(w *partitionWrite, verb Verb, what order, about *subject) {
	r.ready(w)
	about.hintable = w
	for _, replica := range w.plan.replicas {
		if r.coordinator.Reaches(replica) {
			r.ask(replica, verb, what, about)
		} else if !r.disconnected() {
			r.c.hint(r.coordinator, replica, w, r.Log)
		}
	}
}

// serve is the replica's part.
func (w *partitionWrite) serve(c *Cluster, m *message, log *event.Log) (Verb, int64) {
	bytes := 0
	for one := range w.mutations {
		if m.failure = c.apply(m.to, one, log); m.failure != nil {
			break
		}
		bytes += len(one.encoded)
	}
	return verbAck, writeTime(bytes)
}

// apply puts a write in the commit log, then in the memtable. It reads nothing, which is why a write is fast.
func (c *Cluster) apply(n *Node, m *mutation, log *event.Log) error {
	s := n.stores[m.table.slot]
	if m.table.durableWrites {
		n.CommitLog.Append(m.table.ID, m.encoded)
		logAppend(log, n, m)
	}
	s.Apply(m.Partition, len(m.encoded))
	logApply(log, n, m)

	isFirstWrite := s.Memtable.Bytes == len(m.encoded)
	if isFirstWrite && m.table.Options.MemtableFlushMillis > 0 {
		c.wake()
	}
	return c.flushIfFull(n, s, log)
}

func (c *Cluster) flushIfFull(n *Node, s *store.Store, log *event.Log) error {
	if s.IsFull(&c.settings.Tuning, c.net.scale()) {
		return c.flush(n, s, "the memtable was full", log)
	}
	if int64(n.CommitLog.Bytes())*c.settings.ByteScale <= c.settings.CommitLogBytes {
		return nil
	}
	for _, table := range n.CommitLog.Oldest() {
		if err := c.flush(n, n.stores[c.byID(table).slot], "the commit log was full", log); err != nil {
			return err
		}
	}
	return nil
}

// flush writes a memtable to an SSTable. The commit log then no longer needs those writes.
func (c *Cluster) flush(n *Node, s *store.Store, reason string, log *event.Log) error {
	if err := s.Flush(c.Env(n, log), reason); err != nil {
		return err
	}
	n.CommitLog.Release(s.Table.ID)
	c.wake()
	return nil
}

// awaitAcknowledgements returns as soon as every write has met its level.
func (r *Request) awaitAcknowledgements(writes []partitionWrite, deadline, timeout int64, writeType string) error {
	for i := range writes {
		w := &writes[i]
		for !w.isDone() {
			ack := r.nextAnswer(deadline)
			switch {
			case ack != nil && ack.failure != nil:
				return ack.failure
			case ack != nil:
				writes[ack.part].acknowledged = append(writes[ack.part].acknowledged, ack.from)
			case !w.isDone():
				return r.writeTimeout(w, timeout, writeType)
			}
		}
	}
	return nil
}

func (w *partitionWrite) isDone() bool {
	return met(w.plan.demands, w.acknowledged) || w.plan.level == Any && w.hinted || w.IsEmpty()
}

func (r *Request) writeTimeout(w *partitionWrite, timeout int64, writeType string) error {
	failure := r.timeout(fault.WriteTimeout, timeout, &w.plan, slices.Clone(w.acknowledged))
	failure.Shortfall.WriteType = writeType
	failure.Hint += " A timeout is not a rollback: replicas that took the write keep it, and may pass it on."
	if w.Table.HasCounters() {
		failure.Hint += " A client cannot tell whether the increment was applied, so a retry may count twice."
		if r.anotherMayLead(&w.plan) {
			failure.Differs = difference.CounterTimeout
		}
	}
	return failure
}
