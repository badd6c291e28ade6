// Package history is the engine's half of time travel: it cuts a running script into steps, each with a checkpoint.
package history

import (
	"strings"
	"time"

	"ringside/engine"
	"ringside/internal/checkpoint"
)

// MaxSteps is the most commands that a script may have and still get a step for each.
const MaxSteps = 100

// Step is a unit of undo: one command with whatever it SOURCEd, or a whole script.
type Step struct {
	// Script is empty if the step is the whole script.
	Script string `json:"script,omitempty"`
	// Results counts the results that are this step's, of those that the script gave.
	Results int  `json:"results"`
	Failed  bool `json:"failed,omitempty"`
	// Files names those that the step read, each time that it did.
	Files []string `json:"files,omitempty"`
	// Answer is a hash of the step's failures and the rows of its last result.
	Answer string `json:"answer"`
	// PrintsText is set if the last result has text, as nodetool's has.
	PrintsText bool          `json:"prints_text,omitempty"`
	Checkpoint checkpoint.ID `json:"checkpoint"`
}

// Draft is a step that may yet get more results.
type Draft struct {
	Step
	answer answer
	state  *engine.Engine
	work   time.Duration
}

// Add takes the step's next result.
func (d *Draft) Add(result *engine.Result) {
	d.Results++
	d.Failed = d.Failed || !result.OK
	d.PrintsText = result.Text != ""
	d.answer.add(result)
}

func (d *Draft) add(result *engine.Result, files []string, work time.Duration) {
	d.Add(result)
	d.work += work
	d.Files = append(d.Files, files...)
}

// End gives the step, without a checkpoint.
func (d *Draft) End() Step {
	d.Answer = d.answer.String()
	return d.Step
}

// Recorder watches one script run. Nothing reaches the checkpoints before Finish, so a script that
// is cancelled leaves no trace.
type Recorder struct {
	engine *engine.Engine
	whole  Draft
	parts  []Draft
	split  bool
	// files were read, and since is when work began, for the result that comes next.
	files []string
	since time.Time
}

// NewRecorder starts watching. Unless split is set, the script is one step however short it is.
func NewRecorder(e *engine.Engine, split bool) *Recorder {
	return &Recorder{engine: e, split: split, since: time.Now()}
}

// Splitting reports whether the recorder must see each result before the next command runs.
func (r *Recorder) Splitting() bool { return r.split }

// Opened notes that the running command read a file.
func (r *Recorder) Opened(name string) { r.files = append(r.files, name) }

// Add takes the script's next result.
func (r *Recorder) Add(result *engine.Result) {
	files, work := r.files, time.Duration(0)
	r.files = nil
	isUnreadable := result.Command == "" && result.File == ""
	if r.whole.Results == MaxSteps || isUnreadable || wasCutShort(&r.whole.answer.last) {
		r.split, r.parts = false, nil
	}
	if r.split {
		work, r.since = time.Since(r.since), time.Now()
		if result.File == "" {
			r.parts = append(r.parts, Draft{Step: Step{Script: result.Command}})
		}
		part := &r.parts[len(r.parts)-1]
		part.add(result, files, work)
		part.state = r.engine.Clone()
	}
	r.whole.add(result, files, work)
}

// wasCutShort tells a command that lacked its semicolon. Replayed alone, it might succeed.
func wasCutShort(result *engine.Result) bool {
	return result.File == "" && result.Error != nil && result.Error.Class == "Syntax" &&
		!strings.HasSuffix(result.Command, ";")
}

// Finish gives the steps of a script that has ended, each with its checkpoint.
func (r *Recorder) Finish(checkpoints *checkpoint.Set) []Step {
	if !r.split && r.whole.Results > 0 {
		r.whole.state = r.engine.Clone()
		r.whole.work += time.Since(r.since)
		r.parts = []Draft{r.whole}
	}
	steps := make([]Step, len(r.parts))
	for i, part := range r.parts {
		steps[i] = part.End()
		steps[i].Checkpoint = checkpoints.Add(part.state, part.work)
	}
	return steps
}
