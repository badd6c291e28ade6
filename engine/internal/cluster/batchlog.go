package cluster

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/codec"
)

// storedWrite is an encoded write that waits on disk: in a batch log, as a hint or for Paxos.
type storedWrite struct {
	table   schema.TableID
	encoded []byte
	// CreatedAt is in microseconds.
	CreatedAt int64
}

func (c *Cluster) stored(m *mutation) storedWrite {
	return storedWrite{table: m.table.ID, encoded: slices.Clone(m.encoded), CreatedAt: c.now}
}

func (c *Cluster) decode(w storedWrite) (mutation, error) {
	table := c.byID(w.table)
	partition, err := codec.Partition(table.Table, w.encoded)
	return mutation{Partition: partition, table: table, encoded: w.encoded}, err
}

// writeLogged first copies a batch to other nodes, which finish it if the coordinator does not.
func (r *Request) writeLogged(writes []partitionWrite) error {
	batch := &batchCopy{}
	err := r.copyBatch(batch, r.batchKeepers(), &writes[0])
	if err == nil {
		err = r.replicate(writes, LoggedBatch)
	}
	if err == nil {
		return nil
	}
	for i := range writes {
		for m := range writes[i].mutations {
			unsent := mutation{table: m.table, encoded: codec.AppendPartition(nil, m.Partition)}
			batch.unfinished = append(batch.unfinished, r.c.stored(&unsent))
		}
	}
	for _, holder := range batch.holders {
		r.c.keepBatch(holder, batch, r.Log)
	}
	batch.holders = nil
	return err
}

func (c *Cluster) keepBatch(holder *Node, batch *batchCopy, log *event.Log) {
	holder.batches = append(holder.batches, batch.unfinished...)
	logState(log, holder, "The batch stays in %s's batch log, which will replay all of it.", holder.Name)
	c.wake()
}

func (r *Request) noKeepers() error {
	refusal := fault.Unavailable.Errorf(
		"Cannot achieve consistency level TWO for batchlog in local DC, required:2, available:0")
	refusal.Shortfall = &fault.Shortfall{Level: Two.String(), Required: 2}
	if r.caller.Level == Any {
		// Cassandra falls back on the coordinator alone, but still asks for two copies.
		refusal.Message, refusal.Shortfall.Received = "Cannot achieve consistency level TWO", 1
	}
	if slices.Contains(r.differences, difference.UnnoticedFailure) {
		refusal = refusal.Unlike(difference.UnnoticedFailure)
	}
	return refusal.Hintf(
		"A logged batch is first copied to other nodes in %s, and %s can reach none. Nothing was sent.",
		r.coordinator.DC, r.coordinator.Name)
}

// batchCopy asks a node to keep a batch. The batch is put in its log only if the coordinator then fails to finish
// it, since the copy of a finished batch is deleted at once.
type batchCopy struct {
	// holders have the copy, even if their acknowledgement is lost.
	holders []*Node
	// unfinished is set once the coordinator has failed. After that nothing changes, so checkpoints can share the copy.
	unfinished []storedWrite
}

func (b *batchCopy) serve(c *Cluster, m *message, log *event.Log) (Verb, int64) {
	if b.unfinished == nil {
		b.holders = append(b.holders, m.to)
	} else {
		c.keepBatch(m.to, b, log)
	}
	return verbAck, writeMicros
}

// copyBatch fails unless every keeper acknowledges the copy.
func (r *Request) copyBatch(batch *batchCopy, keepers []*Node, first *partitionWrite) error {
	var acknowledged []*Node
	deadline := r.beginRound(r.c.settings.WriteTimeout)
	about := r.about(first.table, first.Key, 0)
	for _, keeper := range keepers {
		r.c.send(r.coordinator, keeper, verbBatchLog, batch, &about)
	}
	for len(acknowledged) < len(keepers) {
		ack := r.nextAnswer(deadline)
		if ack == nil {
			asked := &plan{level: One + Consistency(len(keepers)-1), demands: []demand{{count: len(keepers)}}}
			failure := r.timeout(fault.WriteTimeout, r.c.settings.WriteTimeout, asked, acknowledged)
			failure.Shortfall.WriteType = "BATCH_LOG"
			return failure
		}
		acknowledged = append(acknowledged, ack.from)
	}
	return nil
}

// batchKeepers is up to two other live nodes of the coordinator's datacenter, other racks first. In a datacenter of
// one or two nodes it is all of them, even one that is down.
func (r *Request) batchKeepers() []*Node {
	self := r.coordinator
	others := slices.DeleteFunc(slices.Clone(r.c.nodes), func(n *Node) bool { return n.DC != self.DC })
	if len(others) <= 2 {
		return others
	}
	r.noteUnnoticed(others)
	others = slices.DeleteFunc(others, func(n *Node) bool { return n == self || !self.Reaches(n) })
	elsewhere := slices.DeleteFunc(slices.Clone(others), func(n *Node) bool { return n.Rack == self.Rack })
	if len(elsewhere) >= 2 {
		others = elsewhere
	}
	return others[:min(2, len(others))]
}

// replayBatches delivers what a node's batch log holds, leaving hints for replicas that it cannot reach.
func (c *Cluster) replayBatches(n *Node, log *event.Log) error {
	batches := n.batches
	n.batches = nil
	for _, w := range batches {
		m, err := c.decode(w)
		if err != nil {
			return err
		}
		if c.outlivedGrace(w) {
			continue
		}
		for _, replica := range c.Replicas(m.Table, m.Key.Token) {
			arrived := n.Reaches(replica)
			if arrived {
				arrived = c.carry(n, replica, verbWrite, log)
			}
			if !arrived {
				n.addHint(replica, Hint{storedWrite: w, graceSeconds: m.Table.Options.GCGraceSeconds})
			} else if err := c.apply(replica, &m, log); err != nil {
				return err
			}
		}
	}
	if len(batches) > 0 {
		logState(log, n, "%s replayed %s from its batch log.", n.Name, event.Count(len(batches), "write"))
	}
	return nil
}
