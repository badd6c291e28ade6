package engine

import (
	"encoding/json"

	"ringside/engine/internal/event"
)

// Result is the outcome of one command. Its JSON form is what `ringside run --json` prints.
type Result struct {
	OK bool `json:"ok"`
	// Command is the command's own text.
	Command string `json:"command"`
	// File names the file that held the command, if SOURCE read it.
	File string `json:"file,omitempty"`
	// Tool names the program that a line for a terminal ran: nodetool, sstabledump, sim or cqlsh.
	Tool string `json:"tool,omitempty"`

	// Columns and Rows are nil unless the command returns rows. A value is printed as cqlsh
	// prints it, and is nil for null.
	Columns []Column    `json:"columns,omitzero"`
	Rows    [][]*string `json:"rows,omitzero"`
	// Expanded and PageSize say how to lay the rows out, as EXPAND and PAGING have set it.
	// PageSize is 0 when paging is off.
	Expanded bool `json:"expanded,omitempty"`
	PageSize int  `json:"page_size,omitempty"`

	// Text is what DESCRIBE, nodetool and the like print.
	Text string `json:"text,omitempty"`
	// Action asks the host to do something: ActionClear or ActionExit.
	Action   string   `json:"action,omitempty"`
	Warnings []string `json:"warnings,omitzero"`
	// Differences says where a real server could have answered in another way.
	Differences []Difference `json:"differences,omitempty"`
	// Reset is set by sim reset.
	Reset bool `json:"reset,omitempty"`
	// Stats is the cost of a read or write, and nil for other commands.
	Stats *Stats `json:"stats,omitempty"`
	// Trace is set after TRACING ON.
	Trace *Trace `json:"trace,omitempty"`
	// Error is nil exactly when OK is set.
	Error *Error `json:"error,omitempty"`

	// Race holds the results of a race's commands in the order written, if the race was run by Exec or with
	// Options.WholeRaces. The race itself is OK unless it was refused, even if some of those commands failed.
	Race []Result `json:"race,omitempty"`
	// Turn is set on each command of a race.
	Turn *Turn `json:"turn,omitempty"`

	// Events and Focus are set if Options.Events asked for them. Events is a JSON array of what
	// happened inside the cluster, in order; the kinds of event may change between releases.
	Events json.RawMessage `json:"events,omitempty" ts:"event.Event[]"`
	Focus  *Focus          `json:"focus,omitempty"`
}

// Difference is an entry of docs/differences.md that a command has met.
type Difference struct {
	ID   string `json:"id"`
	Line string `json:"line"`
}

// Turn says who ran a command of a race, and when.
type Turn struct {
	// Client is empty for sim race, sim end and a command with at=.
	Client string `json:"client,omitempty"`
	// Started and Ended are microseconds since the race began.
	Started int64 `json:"started_us"`
	Ended   int64 `json:"ended_us"`
}

// Event is one step inside the cluster. Its fields may change between releases.
type Event = event.Event

// EventList decodes Events.
func (r *Result) EventList() (events []Event) {
	_ = json.Unmarshal(r.Events, &events) // It fails only if there are none.
	return events
}

// The values of Result.Action.
const (
	ActionClear = "clear"
	ActionExit  = "exit"
)

// Column describes one column of a result.
type Column struct {
	Name string `json:"name"`
	// Type is as CQL declares it.
	Type string `json:"type"`
}

// Stats is what a read or write cost.
type Stats struct {
	// Partitions counts the distinct partitions written, asked for or met by a scan.
	Partitions int `json:"partitions"`
	// Nodes are the replicas that were sent the request, sorted by name.
	Nodes []string `json:"nodes"`
	// SSTables counts those whose data was read, summed over the replicas.
	SSTables int `json:"sstables"`
	// RowsScanned counts the live rows examined before filtering.
	RowsScanned int `json:"rows_scanned"`
	// Tombstones is the most that any one replica read.
	Tombstones int `json:"tombstones"`
	// Latency is how long the coordinator took to answer, in microseconds of the simulator's model.
	Latency int64 `json:"latency_us"`
}

// Trace is what cqlsh prints after a statement when tracing is on.
type Trace struct {
	Session string      `json:"session"`
	Steps   []TraceStep `json:"steps"`
}

// TraceStep is one line of a Trace.
type TraceStep struct {
	Activity string `json:"activity"`
	// Source is the node that did it.
	Source string `json:"source"`
	// Elapsed is the microseconds of the model since the request began. SourceElapsed counts from the first step of
	// Source, as it does in cqlsh.
	Elapsed       int64 `json:"elapsed_us"`
	SourceElapsed int64 `json:"source_elapsed"`
}

// Focus is what a command touched, so that a view can follow it. A part that does not apply is empty.
type Focus struct {
	// Table is keyspace.table.
	Table string `json:"table,omitempty"`
	// Key is the serialised partition key in hex.
	Key  string `json:"key,omitempty"`
	Node string `json:"node,omitempty"`
}

// Error says why a command failed.
type Error struct {
	// Class is Cassandra's (Syntax, Invalid, Configuration, AlreadyExists, Unauthorized,
	// FunctionFailure, Unavailable, ReadTimeout, WriteTimeout, ReadFailure) or the simulator's
	// (NotSimulated, Usage, Limit, Internal).
	Class string `json:"class"`
	// Message is in Cassandra's wording.
	Message string `json:"message"`
	// Hint gives the reason in plain words, and a fix.
	Hint string `json:"hint"`
	// Line and Column place the fault in the script. Both count from 1, and Column counts characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// MessageLine is set if Message names a place itself, as Cassandra's parser does. It counts from the statement.
	MessageLine int `json:"message_line,omitempty"`
	// Key is the table's primary key, if the refusal is about it.
	Key []KeyPart `json:"key,omitempty"`
}

func (e *Error) Error() string { return e.Class + ": " + e.Message }

// KeyPart is one column in the drawing of a primary key.
type KeyPart struct {
	Name string `json:"name"`
	// Role is "partition", "clustering", or "other" for an offending column outside the key.
	Role string `json:"role"`
	// Given is how the statement restricts the column, such as "=" or "range"; empty if it does not.
	Given string `json:"given,omitempty"`
	// Problem is a few words on an offending column, such as "missing" or "skipped".
	Problem string `json:"problem,omitempty"`
}
