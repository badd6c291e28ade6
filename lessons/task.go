package lessons

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/engine"
)

const (
	// maxCommands is the most that one attempt may hold.
	maxCommands = 5000
	// recentCommands is how far back a condition looks for a command that meets it.
	recentCommands = 100

	fallsShort = "Your latest try falls short. "
)

// Task is a challenge, ready to judge attempts at it.
type Task struct {
	challenge *Challenge
	start     *cluster
	// trial and examples are set for a design: the data that judges it, and the data that the student sees.
	trial    *trial
	examples *examples
	// loaded is the last design that took the data. Its cluster is only ever copied.
	loaded *design
	// untouched are the findings for an empty attempt.
	untouched []Finding
}

// Verdict says how far an attempt has come.
type Verdict struct {
	Passed   bool      `json:"passed"`
	Findings []Finding `json:"findings"`
	// Earned is the attempt's score, out of Points.
	Earned int `json:"earned"`
	Points int `json:"points"`
	// Writes are the statements that were taken as a design's way to store a row.
	Writes []string `json:"writes,omitempty"`
}

// Finding is the state of one condition.
type Finding struct {
	Name string `json:"name"`
	Met  bool   `json:"met"`
	// Earned is all of the condition's Points, or 0.
	Earned int `json:"earned"`
	Points int `json:"points"`
	// Hidden is set on a condition that the author keeps from students.
	Hidden bool `json:"hidden,omitempty"`
	// Why explains a condition that is not met.
	Why string `json:"why,omitempty"`
	// Statement is the SELECT that was taken as the answer to a query.
	Statement string `json:"statement,omitempty"`
}

// Open runs a lesson up to the challenge with this id.
func Open(lesson *Lesson, id string) (*Task, error) {
	c := lesson.newCluster()
	for _, step := range lesson.Steps {
		for _, block := range step.Blocks {
			if block.isScript() {
				c.run(block.Text)
			} else if block.Kind == Goal && step.Challenge.ID == id {
				return newTask(step.Challenge, c)
			}
		}
	}
	return nil, fmt.Errorf("lesson %s has no challenge %s", lesson.ID, id)
}

func newTask(challenge *Challenge, start *cluster) (t *Task, err error) {
	t = &Task{challenge: challenge, start: start.clone()}
	if challenge.data == nil {
		return t, nil
	}
	if t.trial, err = newTrial(challenge); err == nil {
		t.examples, err = newExamples(challenge)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// attempt is what a student's commands did.
type attempt struct {
	end *cluster
	// recent are the latest commands' outcomes, newest first.
	recent []*outcome
	// done are the commands that took effect, as they were typed.
	done []typedCommand
	// race is the latest one that ran, and beforeRace is the cluster on which it began.
	race       *outcome
	beforeRace *cluster
	// selectRefused is set if the latest command was a SELECT that failed.
	selectRefused bool
}

type typedCommand struct {
	text, keyspace, table string
}

// Judge replays what a student typed, script by script, and tests each condition.
func (t *Task) Judge(scripts []string) Verdict {
	verdict := t.findings(scripts)
	t.score(&verdict)
	return verdict
}

func (t *Task) findings(scripts []string) Verdict {
	var verdict Verdict
	a, refusal := t.replay(scripts)
	switch {
	case refusal != "":
		for _, name := range t.challenge.Conditions {
			verdict.find(name, refusal)
		}
	case t.trial != nil:
		verdict = t.judgeDesign(a)
	default:
		var commands []string
		for _, command := range a.done {
			commands = append(commands, command.text)
		}
		for _, p := range t.challenge.probes {
			verdict.find(p.name, t.probeState(p, a))
		}
		t.applyRules(&verdict, commands, "Undo it, or start over.")
	}
	return verdict
}

func (v *Verdict) find(name, why string) {
	v.Findings = append(v.Findings, Finding{Name: name, Met: why == "", Why: why})
}

func (t *Task) applyRules(verdict *Verdict, commands []string, advice string) {
	for _, r := range t.challenge.rules {
		why := r.breach(commands)
		if why != "" {
			why = "You used: " + clip(why) + "\n" + advice
		}
		verdict.find(r.name, why)
	}
}

func (t *Task) replay(scripts []string) (a *attempt, refusal string) {
	var commands []string
	for _, script := range scripts {
		commands = append(commands, engine.Split(script)...)
	}
	if len(commands) > maxCommands {
		return nil, fmt.Sprintf("An attempt may have %d commands at most. Start over.", maxCommands)
	}
	a = &attempt{end: t.start.clone()}
	for i, command := range commands {
		filled, _ := t.Fill(command)
		keyspace := a.end.engine.Keyspace()
		var before *cluster
		if mentions(command, "sim race") {
			before = a.end.clone()
		}
		last, _ := a.end.play(filled, nil)
		if last.OK && last.Race != nil {
			a.race, a.beforeRace = last, before
		}
		if verb(last.Command) != verb(filled) && mentions(command, "cqlsh") {
			return nil, "A challenge cannot judge commands inside a cqlsh line. " +
				"Undo it, and type the commands themselves."
		}
		if last.OK && verb(command) == "sim" && mentions(command, "sim reset") {
			return nil, "sim reset threw the challenge's cluster away. Undo it, or start over."
		}
		a.selectRefused = !last.OK && verb(command) == "select"
		// A write that timed out may have reached some replicas.
		if last.OK || last.Error != nil && strings.HasSuffix(last.Error.Class, "Timeout") {
			table := cmp.Or(last.Focus, &engine.Focus{}).Table
			a.done = append(a.done, typedCommand{text: command, keyspace: keyspace, table: table})
		}
		if t.trial == nil && len(commands)-i <= recentCommands {
			last.cluster = a.end.clone()
			a.recent = slices.Insert(a.recent, 0, last)
		}
	}
	return a, ""
}

// probeState tests a condition on a copy of the student's cluster, and says why it does not hold.
func (t *Task) probeState(p probe, a *attempt) string {
	if p.seeds > 0 {
		return t.probeRace(p, a)
	}
	return t.probeStages(p.stages, a)
}

func (t *Task) probeStages(stages []stage, a *attempt) string {
	c := a.end.clone()
	c.focus = t.start.focus
	c.use(t.start.engine.Keyspace())
	for _, s := range stages {
		last, failures := c.play(s.script, s.claims)
		if failures != nil {
			return "The check met an error. " + failures[0].Error()
		}
		claims := s.claims
		if s.script == "" {
			aboutResult := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !c.isAboutResult() })
			if why := a.findCommand(aboutResult); why != "" {
				return why
			}
			claims = slices.DeleteFunc(slices.Clone(claims), claim.isAboutResult)
		}
		if why := shortfall(claims, last); why != "" {
			return why
		}
	}
	return ""
}

// findCommand looks for one command of the student's that meets all the claims.
func (a *attempt) findCommand(claims []claim) (why string) {
	if len(claims) == 0 {
		return ""
	}
	for _, o := range a.recent {
		if o.Error != nil && !expectsError(claims) {
			continue
		}
		missing := shortfall(claims, o)
		if missing == "" {
			return ""
		}
		// A read or write says more about what is missing than a setting does.
		if why == "" && (o.Stats != nil || o.Error != nil || o.Race != nil) {
			why = fallsShort + missing
		}
	}
	return cmp.Or(why, "No command of yours has done this yet.")
}
