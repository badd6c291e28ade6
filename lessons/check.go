package lessons

import (
	"slices"
	"strings"
)

// Check runs every script of a lesson in order on a new cluster. Each command must succeed unless an
// error is expected, and each claim must hold. Each challenge must fail untouched and with its wrong
// answers, and pass with its solution and alternatives. Each drawing must fit, and must differ from
// what the step starts with. A query must be replayed on other data, except in format 1, which had no
// replays. The error is a Problems.
func Check(lesson *Lesson) error {
	c := &checker{cluster: lesson.newCluster(), needsReplays: lesson.Format > 1}
	for _, step := range lesson.Steps {
		for _, block := range step.Blocks {
			switch block.Kind {
			case Setup, Command:
				c.script(block)
			case View:
				c.view(block)
			case Goal:
				c.challenge(step.Challenge)
				if step.Challenge.Drawn {
					c.drawing(step, block)
				}
			case Drawing:
				c.drawing(step, block)
			}
		}
	}
	c.checkFilesAreKept(lesson)
	if len(c.problems) > 0 {
		return c.problems
	}
	return nil
}

type checker struct {
	cluster      *cluster
	needsReplays bool
	problems     Problems
}

func (c *checker) script(block Block) {
	last, failures := c.cluster.play(block.Text, block.claims)
	for _, failure := range failures {
		c.problems.add(block.Line+failure.Line-1, "%v", failure)
	}
	for _, claim := range block.claims {
		if got, holds := claim.test(last); !holds {
			c.problems.add(claim.line, "expected %s: %s, but the engine gives: %s", claim.written, claim.value, got)
		}
	}
}

// view checks that a view's target exists. It does not move the focus, so that views never affect a student's mark.
func (c *checker) view(block Block) {
	if _, err := c.cluster.look(*block.Target); err != nil {
		c.problems.add(block.Line, "%v", err)
	}
	if _, err := c.cluster.look(Target{Table: block.Target.With}); block.Target.With != "" && err != nil {
		c.problems.add(block.Line, "%v", err)
	}
}

func (c *checker) drawing(step Step, block Block) {
	sketch, err := newSketch(step, c.cluster)
	if err != nil {
		c.problems.add(block.Line, "%v", err)
		return
	}
	onStage := []string{c.cluster.focus.Table}
	for _, other := range step.Blocks {
		if other.Kind == View {
			onStage = append(onStage, other.Target.Table, other.Target.With)
		}
	}
	if untouched, _ := sketch.Compare(nil, onStage); untouched.Met && block.Kind == Drawing {
		c.problems.add(block.Line, "this drawing is matched before the student has done anything")
	}
}

func (c *checker) challenge(challenge *Challenge) {
	task, err := newTask(challenge, c.cluster)
	if err != nil {
		c.problems.add(challenge.line, "%v", err)
		return
	}
	if task.Judge(nil).Passed {
		c.problems.add(challenge.line, "this challenge passes before the student has done anything")
	}
	if c.needsReplays && challenge.data == nil {
		c.queryConditions(task)
	}
	for _, a := range challenge.answers {
		verdict := task.Judge([]string{a.script})
		report := verdict.report() + task.failures(a.script)
		failsAsMeant := func(f Finding) bool { return !f.Met && strings.Contains(f.Name, a.fails) }
		switch {
		case a.kind != "wrong" && !verdict.Passed:
			c.problems.add(a.line, "this %s does not pass:%s", a.kind, report)
		case strings.Contains(report, "\n  failed: Syntax") || strings.Contains(report, "\n  failed: Usage"):
			c.problems.add(a.line, "this answer has a typo:%s", report)
		case a.kind == "wrong" && !slices.ContainsFunc(verdict.Findings, failsAsMeant):
			c.problems.add(a.line, "this wrong answer should fail a condition %s:%s",
				strings.TrimSpace(a.fails+" but does not"), report)
		}
	}
}

func (v Verdict) report() string {
	var text strings.Builder
	for _, f := range v.Findings {
		if f.Met {
			text.WriteString("\n  met: " + f.Name)
		} else {
			text.WriteString("\n  not met: " + f.Name + ". " + f.Why)
		}
	}
	return text.String()
}

// failures lists the errors that a script meets, which a verdict does not mention.
func (t *Task) failures(script string) (text string) {
	filled, _ := t.Fill(script)
	_, failures := t.start.clone().play(filled, nil)
	for _, failure := range failures {
		if line := "\n  failed: " + clip(failure.Error()); !strings.Contains(text, line) {
			text += line
		}
	}
	return text
}
