package engine

import "ringside/engine/internal/shell"

// MaxScriptBytes is the size past which a script is refused.
const MaxScriptBytes = shell.MaxScriptBytes

// ScriptText returns the script that a file holds. As in cqlsh, a file with CRLF or CR line ends stores
// text of several lines with LF.
func ScriptText(file []byte) string { return shell.FileText(string(file)) }

// Options say how a script runs.
type Options struct {
	// KeepGoing runs the rest of the script after a command has failed.
	KeepGoing bool
	// Events fills in Result.Events and Result.Focus.
	Events bool
	// Quiet yields only the failures and the last result, which alone has events. It is faster,
	// because nothing else is formatted.
	Quiet bool
	// EventLimit, unless it is 0, leaves events out of all but this many first commands and the last.
	// Events cost more than most commands do.
	EventLimit int
	// WholeRaces yields one result for a race, with its commands in Result.Race. Otherwise each of those
	// commands has a result of its own, sim race and sim end included, when the race has ended.
	WholeRaces bool
	// ReadFile supplies the files that SOURCE and COPY FROM name. If it is nil, there are none.
	ReadFile func(name string) ([]byte, error)
	// WriteFile takes the file that COPY TO makes, and may keep the data. If it is nil, there is only STDOUT.
	WriteFile func(name string, data []byte) error
	// Pause is called now and then inside a command that reads many rows, with an estimate of its progress. It must
	// not run anything on the engine. If it returns false, the command fails, and may have done part of its work.
	Pause func(done, total int) (goOn bool)
}

// Job is a script that runs a few commands at a time. To cancel it, stop calling Step, and call Cancel if it may
// be inside a race.
type Job struct {
	job     *shell.Job
	options Options
	film    *Film
}

// Start prepares to run a script. Nothing runs before the first Step.
func (e *Engine) Start(script string, options Options) *Job {
	return &Job{job: e.session.Start(script, shell.Options(options)), options: options}
}

// Then gives a job that is done another script, with the same options. For many short scripts it is faster than Start.
func (j *Job) Then(script string) { j.job.Then(script) }

// Step runs at most this many further commands, and returns the results of those that ended. Each row
// of a long command, such as COPY, counts as one, as does each message of a race. Any other command on the engine
// interrupts it.
func (j *Job) Step(commands int) []Result {
	results := []Result{}
	collect := func(report *shell.Report) { results = appendResults(results, report, &j.options) }
	if j.film == nil {
		j.job.Step(commands, collect)
	} else {
		j.film.step(commands, collect)
	}
	return results
}

// Cancel ends the job, and frees the goroutines of a race. What the job has done remains.
func (j *Job) Cancel() { j.job.Cancel() }

// Done reports whether the script has ended, at its end, at EXIT or at a failure.
func (j *Job) Done() bool { return j.job.Done() }

// Progress is how many bytes of the script have run, and how many it has.
func (j *Job) Progress() (done, total int) { return j.job.Progress() }

// Work is how far the job is through a long command, in that command's own unit. Between commands,
// total is 0.
func (j *Job) Work() (done, total int) { return j.job.Work() }
