package shell

import (
	"slices"

	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/event"
)

// The limits on what one job reads.
const (
	MaxScriptBytes = 128 << 20
	maxSourceDepth = 16
	maxSourceFiles = 1000
)

const hugeScriptBytes = 1 << 20

// Options say how a Job runs. They are those of the engine package, which documents them.
type Options struct {
	KeepGoing, Events, Quiet bool
	EventLimit               int
	WholeRaces               bool
	ReadFile                 func(name string) ([]byte, error)
	WriteFile                func(name string, data []byte) error
	Pause                    func(done, total int) bool
}

// Report is an Outcome with its place in a script.
type Report struct {
	Outcome
	Command, File string
	// Line and Column place Err.
	Line, Column int
}

// Job runs a script a few commands at a time.
type Job struct {
	// Watcher, if it is set, follows the commands that record events.
	Watcher event.Watcher

	session *Session
	options Options
	// scripts holds the job's own script and those that SOURCE has opened, innermost last. Each
	// has a command waiting.
	scripts []*script
	root    *script
	sourced int
	begun   int
	paused  *paused
	// connections are those of the cqlsh -e and -f lines that are running, innermost last.
	connections []visit
	// reportsAll gives a report for a cqlsh -e line too, and not only for the commands inside it.
	reportsAll bool
}

// visit is one run of cqlsh -e or -f.
type visit struct {
	// outer is the connection to go back to, once the job has no more than this many scripts open.
	outer   *Connection
	scripts int
}

// paused is a long command that has started and not yet ended.
type paused struct {
	call    *call
	from    *script
	command syntax.Command
}

// Start begins a job. Nothing runs before its first Step.
func (s *Session) Start(text string, options Options) *Job {
	j := &Job{session: s, options: options, root: openScript("", text, 0)}
	j.push(j.root)
	return j
}

// Then gives a job that is done another script. Its statements share their shapes with the earlier ones.
func (j *Job) Then(text string) {
	next := openScript("", text, 0)
	next.scanner.Inherit(j.root.scanner)
	j.root, j.sourced, j.begun = next, 0, 0
	j.push(next)
}

func (j *Job) push(s *script) {
	if s.waiting {
		j.scripts = append(j.scripts, s)
	}
}

// Done reports whether nothing is left to run.
func (j *Job) Done() bool { return len(j.scripts) == 0 && j.paused == nil }

// Cancel ends the job. What it has done remains.
func (j *Job) Cancel() {
	if j.paused != nil && j.session.running == j.paused.call {
		j.session.interrupt()
	}
	j.scripts, j.paused = nil, nil
	j.leaveEnded()
}

// OnLastCommand reports whether no command waits behind the one that is running.
func (j *Job) OnLastCommand() bool { return len(j.scripts) == 0 }

// Progress is how many bytes of the job's own script have run, and how many it has. The bytes of a long command
// count in proportion to its work.
func (j *Job) Progress() (done, total int) {
	total = len(j.root.text)
	if j.Done() {
		return total, total
	}
	done = j.root.done
	if p := j.paused; p != nil && p.from == j.root {
		worked, work := j.Work()
		done -= int(int64(p.command.End-p.command.Start) * int64(work-worked) / int64(work))
	}
	return done, total
}

// Work is the progress of the long command that the job is inside. Between commands its total is 0.
func (j *Job) Work() (done, total int) {
	if j.paused == nil {
		return 0, 0
	}
	return j.paused.call.task.Progress()
}

// Step runs at most this many commands, or rows of a long one, and reports on the commands that the
// options ask for.
func (j *Job) Step(budget int, report func(*Report)) {
	j.session.watcher = j.Watcher
	for budget > 0 && !j.Done() {
		if p := j.paused; p != nil {
			var outcome *Outcome
			outcome, budget = j.session.resume(p.call, budget)
			if outcome != nil {
				j.paused = nil
				j.conclude(p.from, &p.command, outcome, report)
			}
			continue
		}
		budget--
		from := j.scripts[len(j.scripts)-1]
		command := from.take()
		if !from.waiting {
			j.scripts = j.scripts[:len(j.scripts)-1]
		}
		options := j.options
		j.begun++
		watched := !options.Quiet && (options.EventLimit == 0 || j.begun <= options.EventLimit)
		options.Events = options.Events && (watched || j.Done())
		outcome := j.session.execute(&j.session.present, from.text, &command, nil, options)
		if outcome.unfinished != nil {
			j.paused = &paused{outcome.unfinished, from, command}
		} else {
			j.conclude(from, &command, &outcome, report)
		}
	}
}

func (j *Job) conclude(from *script, command *syntax.Command, outcome *Outcome, report func(*Report)) {
	wanted := !j.options.Quiet || j.Done()
	if outcome.source != nil {
		entered := j.enter(from, outcome)
		// A cqlsh -e line has no report of its own, because the commands inside it have theirs.
		wanted = wanted && (j.reportsAll || !entered || !outcome.source.inline)
	} else if outcome.Request != nil {
		for _, warning := range from.warnings {
			outcome.Request.Warn(warning)
		}
		from.warnings = nil
	}
	switch {
	case outcome.Failed() && !j.options.KeepGoing:
		j.scripts = nil
	case outcome.Action == Exit:
		j.exit(from, outcome)
	}
	j.leaveEnded()
	if wanted || outcome.Failed() || j.Done() {
		report(from.report(command, *outcome))
	}
	if !from.waiting && len(from.text) > hugeScriptBytes {
		j.session.release()
	}
}

// enter opens the script that a command has named, and reports whether it has commands to run.
func (j *Job) enter(from *script, outcome *Outcome) bool {
	if outer := outcome.source.afterwards; outer != nil {
		j.connections = append(j.connections, visit{outer, len(j.scripts)})
	}
	s, refusal := j.open(outcome.source, from)
	outcome.Err = refusal
	if refusal != nil {
		return false
	}
	if outcome.source.inline {
		s.warnings = slices.Clone(outcome.Request.Warnings())
	}
	j.push(s)
	return s.waiting
}

// leaveEnded closes the connections whose scripts have ended.
func (j *Job) leaveEnded() {
	for last := len(j.connections) - 1; last >= 0 && len(j.scripts) <= j.connections[last].scripts; last-- {
		j.session.leave(j.connections[last].outer)
		j.connections = j.connections[:last]
	}
}

// exit ends a script. In a sourced file EXIT ends only that file, as in cqlsh.
func (j *Job) exit(from *script, outcome *Outcome) {
	if from.waiting {
		j.scripts = j.scripts[:len(j.scripts)-1]
	}
	if from != j.root {
		outcome.Action = ""
	}
}
