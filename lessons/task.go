package lessons

import (
	"fmt"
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
	guard     literalGuard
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
		t.guard = t.newLiteralGuard()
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
		verdict = t.judgeState(a)
	}
	return verdict
}

func (v *Verdict) find(name, why string) {
	v.Findings = append(v.Findings, Finding{Name: name, Met: why == "", Why: why})
}

func (t *Task) applyRules(verdict *Verdict, deeds []deed, advice string) {
	for _, r := range t.challenge.rules {
		why := r.breach(deeds)
		if why != "" {
			why += " " + advice
		}
		verdict.find(r.name, why)
	}
}
