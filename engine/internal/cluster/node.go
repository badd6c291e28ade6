package cluster

import (
	"slices"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/commitlog"
	"ringside/engine/internal/storage/store"
)

// State is whether a node is running and, if not, how it came to stop.
type State string

// The states.
const (
	Up      State = "up"
	Stopped State = "stopped"
	Drained State = "drained"
	Crashed State = "crashed"
)

// Node is one machine. Its exported fields are for looking at.
type Node struct {
	// ID counts from 1 in order of joining.
	ID             uint32
	Name, DC, Rack string
	State          State
	// Since is when the state last changed.
	Since int64
	// Side is 0 unless the node has been cut off. Nodes hear only those on their own side.
	Side int
	// Skew is added to the node's clock, in microseconds.
	Skew int64
	// Drops is how many of the next requests to the node will be lost. If DropVerb is set, only
	// requests of that kind count.
	Drops    int
	DropVerb string
	// Slowness is added to each of the node's answers, in microseconds.
	Slowness int64
	// Shed counts the requests that it dropped because they would have waited in its queue past their timeout.
	// ShedReads is how many of them were reads.
	Shed, ShedReads int
	// Latencies are those of the requests that it has coordinated since it started.
	Latencies [RequestKinds]Histogram
	// Handoff is whether the node stores hints.
	Handoff   bool
	CommitLog commitlog.Log
	// Hints are the writes that this node keeps for others.
	Hints []HintQueue
	// CompactionThroughput starts as the setting, and nodetool can change it.
	CompactionThroughput int64
	// Compacting is the background compaction under way, or nil.
	Compacting *Compaction

	stores    []*store.Store
	batches   []storedWrite
	counterID uint32
	// formerCounterIDs named its shards before it was wiped.
	formerCounterIDs []uint32
	sideSince        int64
	paxos            paxosTable
	// busyUntil is when it will have served every request that has arrived.
	busyUntil int64
	// workTaken is the time that all of those requests take.
	workTaken int64
	// stops counts the times that it has gone down.
	stops int
	// compactorFreeAt is when the last compaction's bytes were paid for.
	compactorFreeAt int64
}

func (c *Cluster) newNode(member ring.Member) *Node {
	c.lastID++
	return &Node{
		ID: c.lastID, counterID: c.lastID, Name: member.Name, DC: member.DC, Rack: member.Rack,
		State: Up, Since: c.now, Handoff: true, CompactionThroughput: c.settings.CompactionThroughput,
	}
}

func (n *Node) clone() *Node {
	clone := *n
	clone.CommitLog = n.CommitLog.Clone()
	clone.paxos = n.paxos.clone()
	for kind := range clone.Latencies {
		clone.Latencies[kind] = n.Latencies[kind].Clone()
	}
	clone.batches = slices.Clip(n.batches)
	clone.Hints = slices.Clone(n.Hints)
	for i := range clone.Hints {
		clone.Hints[i].Hints = slices.Clip(clone.Hints[i].Hints)
	}
	clone.stores = make([]*store.Store, len(n.stores))
	for i, s := range n.stores {
		clone.stores[i] = s.Clone()
	}
	return &clone
}

// IsUp reports whether the node is running.
func (n *Node) IsUp() bool { return n.State == Up }

// Reaches reports whether the two nodes see each other as alive.
func (n *Node) Reaches(other *Node) bool { return n.IsUp() && other.IsUp() && n.Side == other.Side }

// Address is the node's inet value in the system tables.
func (n *Node) Address() []byte { return []byte{127, 0, byte(n.ID >> 8), byte(n.ID)} }

// HostID is the node's uuid value.
func (n *Node) HostID() []byte {
	high := ring.Murmur3Token(append(n.Address(), n.Name...))
	return types.RandomUUIDValue(uint64(high), uint64(ring.Murmur3Token(types.BigIntValue(high))))
}

// Stores lists the node's tables, by keyspace and then by name.
func (n *Node) Stores() []*store.Store { return n.stores }

// Store is the node's part of a table.
func (n *Node) Store(table *schema.Table) *store.Store {
	return n.stores[slices.IndexFunc(n.stores, func(s *store.Store) bool { return s.Table.ID == table.ID })]
}

// Load is the size of all the node's SSTables.
func (n *Node) Load() int {
	load := 0
	for _, s := range n.stores {
		load += s.DiskBytes()
	}
	return load
}

// Env is what a node's stores need for an operation, by that node's clock. The log may be nil.
func (c *Cluster) Env(n *Node, log *event.Log) store.Env {
	env := store.Env{
		Tuning: &c.settings.Tuning, Node: n.Name, Now: (c.now + n.Skew) / units.Second, Log: log, TokenBits: 64,
	}
	if c.ring.Partitioner == ring.SHA256Mod {
		env.TokenBits = 32
	}
	return env
}

// losesNext reports whether sim drop takes this request, and counts it if so.
func (n *Node) losesNext(verb Verb) bool {
	lost := n.Drops > 0 && (n.DropVerb == "" || n.DropVerb == string(verb))
	if lost {
		n.Drops--
	}
	return lost
}

// Names lists the names of nodes.
func Names(nodes []*Node) []string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	return names
}

func list(nodes []*Node) string { return event.List(Names(nodes)) }
