// Package event records what the engine does during a command, for traces and for the page.
package event

// Kind says what happened, and so which fields of an Event are set.
type Kind string

// The steps of a request.
const (
	// Route: the coordinator (Node) turned Key into Token and chose Replicas, in ring order.
	Route Kind = "route"
	// Sweep: a scan asked Replicas for the tokens after From up to Token, on behalf of Node.
	Sweep Kind = "sweep"
	// Message: Verb, which Node sent at Sent, reached To. Lost is set if it never arrived.
	Message Kind = "message"
	// Append: Node added a write for Key to its commit log.
	Append Kind = "append"
	// Apply: Node put Rows of Key into its memtable.
	Apply Kind = "apply"
	// ReadMemtable: Node found Key, or part of a scan, in its memtable.
	ReadMemtable Kind = "read-memtable"
	// ReadSSTable: Node read data from SSTable, for Reason.
	ReadSSTable Kind = "read-sstable"
	// SkipSSTable: Node read no data from SSTable, for Reason.
	SkipSSTable Kind = "skip-sstable"
	// RowCache: Node answered from its row cache.
	RowCache Kind = "row-cache"
	// IndexSearch: an index on Node named Count rows.
	IndexSearch Kind = "index-search"
	// Merge: Node merged its sources and examined Count live rows, of which Kept passed the filter.
	// Examined names the first of them.
	Merge Kind = "merge"
	// Slice: the coordinator returned Count rows of Key; Rows holds the first and the last.
	// Reversed is set if they run against the stored order.
	Slice Kind = "slice"
	// Mismatch: the replicas' answers for Key differed.
	Mismatch Kind = "mismatch"
	// ShortRead: tombstones left the answer short, so the coordinator asked for more.
	ShortRead Kind = "short-read"
	// Timeout: Node gave up waiting.
	Timeout Kind = "timeout"
	// Answer: Node answered the client. Replicas are those that it did not wait for.
	Answer Kind = "answer"
	// Late: when the command ended, the message Verb from Node had not reached To. It is due at Due.
	Late Kind = "late"
	// Promise: in a race, the replica Node promised to accept no ballot below that of Client.
	Promise Kind = "promise"
	// Hold: a user stopped the message Verb on its way from Node to To.
	Hold Kind = "hold"
	// Done: the request's one-sentence summary.
	Done Kind = "done"
)

// What nodes do by themselves or on an operator's command.
const (
	// Flush: Node wrote its memtable out as SSTable.
	Flush Kind = "flush"
	// Compact: Node replaced Inputs by Outputs, for Reason. Cleanup is set if nodetool cleanup asked for it.
	Compact Kind = "compact"
	// HintStored: Node kept a write for To. HintSkipped: it did not, for Reason.
	HintStored  Kind = "hint-stored"
	HintSkipped Kind = "hint-skipped"
	// HintsDelivered and HintsExpired: what became of Count hints that Node held for To.
	HintsDelivered Kind = "hints-delivered"
	HintsExpired   Kind = "hints-expired"
	// Replay: Node replayed Count commit log entries.
	Replay Kind = "replay"
	// Compare: the Merkle trees of Node and To differ in Count leaves.
	Compare Kind = "compare"
	// Stream: Node sent Count partitions to To.
	Stream Kind = "stream"
	// Repaired: an incremental repair ended, and Node marked the SSTables Outputs.
	Repaired Kind = "repaired"
	// State: Node, or the network, changed state.
	State Kind = "state"
)

// Event is one step. Text always tells it in a sentence.
type Event struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	Node string `json:"node,omitempty"`
	To   string `json:"to,omitempty"`
	// At is the microseconds of the model since the command or its race began, and Sent and Due count likewise.
	At   int64 `json:"at_us,omitempty"`
	Sent int64 `json:"sent_us,omitempty"`
	Due  int64 `json:"due_us,omitempty"`
	// Client names the client of a race that caused the event.
	Client string `json:"client,omitempty"`
	// Verb names a message: write, ack, data, digest, scan, reply, repair, hint, batchlog,
	// prepare, promise, propose, accept, refuse, commit or increment.
	Verb string `json:"verb,omitempty"`
	Lost bool   `json:"lost,omitempty"`
	// Table is keyspace.table.
	Table string `json:"table,omitempty"`
	// Key is the serialised partition key in hex, and Label its values as CQL.
	Key   string `json:"key,omitempty"`
	Label string `json:"label,omitempty"`
	// Token and From are decimal, because JavaScript numbers cannot hold them.
	Token    string   `json:"token,omitempty"`
	From     string   `json:"from,omitempty"`
	Replicas []string `json:"replicas,omitempty"`
	// Rows are packed clustering keys in hex.
	Rows    []string `json:"rows,omitempty"`
	Count   int      `json:"count,omitempty"`
	SSTable int      `json:"sstable,omitempty"`
	Inputs  []int    `json:"inputs,omitempty"`
	Outputs []int    `json:"outputs,omitempty"`
	// Reason is a few words, short enough for a label.
	Reason   string     `json:"reason,omitempty"`
	Reversed bool       `json:"reversed,omitempty"`
	Cleanup  bool       `json:"cleanup,omitempty"`
	Kept     int        `json:"kept,omitempty"`
	Examined []Examined `json:"examined,omitempty"`
}

// Examined is a row that a replica looked at during a read.
type Examined struct {
	// Key and Row are in hex, as in an Event.
	Key string `json:"key"`
	Row string `json:"row"`
	// Fate is kept, filtered or dead.
	Fate string `json:"fate"`
}

// ChangesState reports whether a node holds something else after an event of this kind.
func (k Kind) ChangesState() bool {
	switch k {
	case Append, Apply, Flush, Compact, HintStored, HintsDelivered, HintsExpired, Replay, Stream, Repaired, State:
		return true
	default:
		return false
	}
}
