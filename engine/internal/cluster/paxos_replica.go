package cluster

import (
	"github.com/google/btree"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
)

const (
	// Replicas remember a write for gc_grace, but for at least minPaxosLife.
	minPaxosLife     = 3 * units.Hour
	paxosRecordBytes = 200
)

// ballot ranks the attempts to write to one partition. It is a time, and gives the write its timestamp.
type ballot int64

// ballotsPerMicro lets a coordinator make another attempt within one microsecond, as a timeuuid does.
const ballotsPerMicro = 10

func ballotAt(micros int64) ballot { return ballot(micros * ballotsPerMicro) }

func (b ballot) timestamp() int64 { return int64(b / ballotsPerMicro) }

// proposal is a write under a ballot. It has no bytes if its coordinator had nothing to write.
type proposal struct {
	ballot ballot
	storedWrite
}

// paxosRecord is what one replica remembers of one partition. A change makes a new record.
type paxosRecord struct {
	table schema.TableID
	key   string
	// promised is the lowest ballot that the replica will still accept.
	promised            ballot
	accepted, committed proposal
}

func (p *paxosRecord) bytes() int {
	return paxosRecordBytes + len(p.key) + len(p.accepted.encoded) + len(p.committed.encoded)
}

// paxosTable is a node's system.paxos. It is on disk, so it survives a crash.
type paxosTable struct {
	records *btree.BTreeG[*paxosRecord]
	bytes   int
}

func (t *paxosTable) clone() paxosTable {
	if t.records == nil {
		return *t
	}
	return paxosTable{records: t.records.Clone(), bytes: t.bytes}
}

// recordFor is a copy of the record of a message's partition.
func (t *paxosTable) recordFor(m *message) *paxosRecord {
	record := &paxosRecord{table: m.table.ID, key: string(m.key.Bytes)}
	if t.records == nil {
		t.records = btree.NewG(8, func(a, b *paxosRecord) bool {
			return a.table < b.table || a.table == b.table && a.key < b.key
		})
	}
	if stored, found := t.records.Get(record); found {
		*record = *stored
	}
	return record
}

func (t *paxosTable) save(record *paxosRecord) {
	t.bytes += record.bytes()
	if old, replaced := t.records.ReplaceOrInsert(record); replaced {
		t.bytes -= old.bytes()
	}
}

// forget removes a table's records. As in Cassandra, TRUNCATE leaves a proposal that is accepted and not committed, so
// the partition's next Paxos round still commits it.
func (t *paxosTable) forget(table schema.TableID, keepAccepted bool) {
	if t.records == nil {
		return
	}
	first, end := &paxosRecord{table: table}, &paxosRecord{table: table + 1}
	t.records.Clone().AscendRange(first, end, func(p *paxosRecord) bool {
		t.records.Delete(p)
		t.bytes -= p.bytes()
		if keepAccepted && p.accepted.ballot > p.committed.ballot {
			t.save(&paxosRecord{table: table, key: p.key, promised: p.promised, accepted: p.accepted})
		}
		return true
	})
}

// prepare asks a replica to promise that it will accept nothing under a lower ballot.
type prepare struct{ ballot ballot }

func (p prepare) serve(c *Cluster, m *message, log *event.Log) (Verb, int64) {
	m.paxos = m.to.paxos.recordFor(m)
	if p.ballot <= m.paxos.promised {
		return verbRefuse, paxosMicros
	}
	m.paxos.promised = p.ballot
	m.to.paxos.save(m.paxos)
	if c.net.race != nil && log.On() {
		text := m.to.Name + " promised " + m.client + " to accept no lower ballot."
		log.Add(event.Event{Kind: event.Promise, Node: m.to.Name, Client: m.client, Text: text})
	}
	return verbPromise, paxosMicros
}

// serve accepts a proposal, unless the replica has since promised a higher ballot.
func (p *proposal) serve(_ *Cluster, m *message, _ *event.Log) (Verb, int64) {
	m.paxos = m.to.paxos.recordFor(m)
	if p.ballot < m.paxos.promised {
		return verbRefuse, paxosMicros
	}
	m.paxos.promised, m.paxos.accepted = p.ballot, *p
	m.to.paxos.save(m.paxos)
	return verbAccept, paxosMicros
}

// commit tells a replica that a quorum has accepted a proposal, so that it is now an ordinary write.
type commit struct {
	proposal *proposal
	write    *partitionWrite
}

func (o commit) serve(c *Cluster, m *message, log *event.Log) (Verb, int64) {
	if record := m.to.paxos.recordFor(m); o.proposal.ballot > record.committed.ballot {
		record.committed = *o.proposal
		record.promised = max(record.promised, o.proposal.ballot)
		if record.accepted.ballot <= o.proposal.ballot {
			record.accepted = proposal{}
		}
		m.to.paxos.save(record)
	}
	verb, micros := o.write.serve(c, m, log)
	return verb, micros + paxosMicros
}

// isPending reports whether a proposal holds a write that is still safe to apply.
func (c *Cluster) isPending(p *proposal) bool {
	return p.encoded != nil && (c.now-p.CreatedAt < minPaxosLife || !c.outlivedGrace(p.storedWrite))
}
