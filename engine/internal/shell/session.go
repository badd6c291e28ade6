// Package shell is the client's side of the simulator: a cqlsh session that owns a cluster, hands
// each command to the package that carries it out, and runs scripts in slices.
package shell

import (
	"math"
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/event"
	"ringside/engine/internal/shell/csv"
)

// The commands that share one checkpoint are at most journalLength, with about journalBytes of a driver's requests.
const journalLength, journalBytes = 4096, 16 << 20

// state is everything that commands can change.
type state struct {
	cluster *cluster.Cluster
	roles   auth.Roles
	// present is the connection that a script's commands run on, and others are the rest of the named ones.
	// Checkpoints share that list, so a change replaces it.
	present Connection
	others  []Connection
	// next is what sim request has said about the next command, or nil.
	next *request
	// tally is set only in a Rehearsal, where COPY FROM counts its rows and writes none.
	tally *csv.Tally
}

func newState(config cluster.Config) state {
	return state{cluster: cluster.New(config), roles: auth.NewRoles(), present: firstConnection()}
}

func (s state) clone() state {
	s.cluster = s.cluster.Clone()
	return s
}

// Session is a cluster and the named connections to it.
type Session struct {
	state
	// checkpoint and the journal of commands since then rebuild the state after a panic. A
	// checkpoint before each command would cost more than most commands do.
	checkpoint state
	journal    []journalEntry
	journaled  int
	// running is the command whose task is under way. It is never journaled, since it may have read a file.
	running   *call
	workspace *workspace
	// imports is nil unless WatchImports was called.
	imports csv.Imports
	// watcher follows the events of the job that is running. It may be nil.
	watcher event.Watcher
}

// journalEntry keeps a command as text, because thousands of syntax trees would slow the garbage collector.
type journalEntry struct {
	text   string
	values []any
	// on is a copy of the connection as it was before the command, unless that was the present one.
	on *Connection
}

// New connects to a new cluster of the default shape.
func New() *Session { return &Session{state: newState(cluster.DefaultConfig())} }

// Clone returns an independent session with the same state.
func (s *Session) Clone() *Session { return &Session{state: s.clone()} }

// Cluster is the cluster as it is now. A command may replace it.
func (s *Session) Cluster() *cluster.Cluster { return s.cluster }

// Present is the connection that the next command of a script runs on.
func (s *Session) Present() *Connection { return &s.present }

// Keyspace is the one that the present connection has selected, if any.
func (s *Session) Keyspace() string { return s.present.keyspace }

// What a command can ask of the host.
const (
	Clear = "clear"
	Exit  = "exit"
)

// Outcome is what one command did, with nothing yet formatted.
type Outcome struct {
	Err *fault.Error
	// Rows is nil unless the command returns rows. Expanded and PageSize say how to show them.
	Rows         *expr.Result
	Expanded     bool
	PageSize     int
	Text, Action string
	// Request is nil if the command never reached the cluster. Costed marks a read or write.
	Request *cluster.Request
	Costed  bool
	// Log is set if events were asked for or the command was traced. TraceID says which.
	Log     *event.Log
	TraceID []byte
	// Tool is the program that the command ran, if it is a line for a terminal.
	Tool string
	// Reset is set if the command replaced the cluster with a new one.
	Reset bool
	// Turns are the commands of a race, in the order written.
	Turns []Turn
	// source is the script that SOURCE or cqlsh named, which the Job opens.
	source *source
	// unfinished is the call of a command that has started a task. No other field is set then.
	unfinished *call
}

// Differences lists the declared differences from Cassandra that the command has met.
func (o *Outcome) Differences() (ids []difference.ID) {
	if o.Request != nil {
		ids = slices.Clip(o.Request.Differences())
	}
	if o.Err != nil && o.Err.Differs != "" && !slices.Contains(ids, o.Err.Differs) {
		ids = append(ids, o.Err.Differs)
	}
	return ids
}

// Failed reports whether the command, or any command of a race, failed.
func (o *Outcome) Failed() bool {
	return o.Err != nil || slices.ContainsFunc(o.Turns, func(turn Turn) bool { return turn.Err != nil })
}

// execute runs one command of a script, with a value for each of its bind markers.
func (s *Session) execute(
	on *Connection, script string, command *syntax.Command, values []any, options Options,
) (outcome Outcome) {
	s.interrupt()
	if next := s.next; next != nil && on == &s.present && IsCQL(command.Statement) {
		on, values = next.sender.connection().bound(next.binding), next.binding.Values
	}
	if refusal := checkRunnable(command, values); refusal != nil {
		return Outcome{Err: refusal}
	}
	if len(s.journal)%journalLength == 0 || s.journaled > journalBytes {
		clear(s.journal)
		s.checkpoint, s.journal, s.journaled = s.clone(), s.journal[:0], 0
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.restore()
			outcome = Outcome{Err: internalError(cause)}
		}
	}()
	entry := journalEntry{text: script[command.Start:command.End], values: slices.Clone(values)}
	if on != &s.present {
		entry.on = new(*on)
		s.journaled += len(entry.text) + ValueBytes(values)
	}
	before := s.cluster
	outcome = s.run(on, command, values, options)
	s.running = outcome.unfinished
	if s.running != nil {
		return outcome
	}
	s.journal = append(s.journal, entry)
	if s.cluster != before {
		s.release()
	}
	return outcome
}

// checkRunnable refuses a command that did not parse, or that lacks a value for each of its bind markers.
func checkRunnable(command *syntax.Command, values []any) *fault.Error {
	switch {
	case command.Err != nil:
		return fault.From(command.Err)
	case len(values) != len(command.Markers):
		return wrongValueCount(command.Markers, len(values))
	default:
		return nil
	}
}

func internalError(cause any) *fault.Error {
	return fault.Internal.Errorf("Internal error: %v", cause).
		Hintf("This is a bug in Ringside, and the command was undone. Please report it with the script that led here.")
}

// Execute runs a command that was parsed from text on its own, with a value for each bind marker.
func (s *Session) Execute(text string, command *syntax.Command, values []any) Outcome {
	return s.executeWhole(&s.present, text, command, values, Options{})
}

// executeWhole is execute outside a job, where a long command runs to its end at once.
func (s *Session) executeWhole(
	on *Connection, text string, command *syntax.Command, values []any, options Options,
) Outcome {
	outcome := s.execute(on, text, command, values, options)
	if outcome.unfinished != nil {
		ended, _ := s.resume(outcome.unfinished, math.MaxInt)
		return *ended
	}
	if outcome.source != nil {
		s.leave(outcome.source.afterwards)
		outcome.Err = fault.Usage.Errorf("SOURCE works only in a script, as do cqlsh -e and -f").
			Hintf("Use Start, with Options.ReadFile.")
	}
	return outcome
}

// leave ends the connection of a cqlsh -e or -f, if there is one. Replaying the journal would not repeat this
// change, so the journal is dropped.
func (s *Session) leave(outer *Connection) {
	if outer != nil {
		s.reconnect(*outer)
		s.release()
	}
}

// restore rebuilds the state from before the command that is running.
func (s *Session) restore() {
	s.state, s.workspace = s.checkpoint.clone(), nil
	for _, entry := range s.journal {
		command, _ := syntax.NewScanner(entry.text).Next()
		on := &s.present
		if entry.on != nil {
			on = new(*entry.on)
		}
		s.run(on, &command, entry.values, Options{})
	}
}

// release drops the checkpoint and the journal, so that the next command starts new ones. This is needed after a
// change that the journal does not hold. It also frees the memory of a cluster that was reset, or of a huge script.
func (s *Session) release() { s.checkpoint, s.journal, s.running, s.workspace = state{}, nil, nil, nil }

func wrongValueCount(markers []*syntax.Marker, given int) *fault.Error {
	refusal := fault.Invalid.Errorf("Invalid amount of bind variables")
	if given > 0 {
		return refusal.Hintf("The statement has %s, and was given %s.",
			event.Count(len(markers), "marker"), event.Count(given, "value"))
	}
	return refusal.Hintf("? and :name stand for values that a program supplies. In a script, write " +
		"the values themselves; in a design challenge, use only the markers that it lists.").At(markers[0].Offset())
}
