// Package classroom answers the page's requests about lessons. It knows nothing of JavaScript, so it is
// tested natively.
package classroom

import (
	"encoding/json"
	"errors"
	"fmt"

	"ringside/lessons"
	"ringside/marking"
)

// Classroom keeps the challenge last asked about, since a student's every command asks about it again.
type Classroom struct {
	examiner marking.Examiner
	// audit is the check that is under way.
	audit       *lessons.Audit
	auditSource string
	// sketch is likewise the drawing last asked about, which is that of one step of one file.
	sketch       *lessons.Sketch
	sketchSource string
	sketchStep   int
}

type request struct {
	Op        string   `json:"op"`
	Challenge string   `json:"challenge"`
	Scripts   []string `json:"scripts"`
	Script    string   `json:"script"`
	Step      int      `json:"step"`
	Tables    []string `json:"tables"`
	// Student is the id whose variant of the lesson is meant.
	Student string `json:"student"`
}

type reply struct {
	Value any    `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
}

type reading struct {
	Lesson   *lessons.Lesson  `json:"lesson,omitempty"`
	Homework bool             `json:"homework,omitempty"`
	Problems lessons.Problems `json:"problems"`
}

// checking says how far a check has come. It is over when Checked is Variants, or when there are problems.
type checking struct {
	Checked  int              `json:"checked"`
	Variants int              `json:"variants"`
	Problems lessons.Problems `json:"problems"`
}

type filling struct {
	Script  string   `json:"script"`
	Unknown []string `json:"unknown,omitempty"`
}

// Call answers one JSON request about a lesson file with JSON that holds a value or an error, even after a panic.
func (c *Classroom) Call(requestJSON, source []byte) []byte {
	value, err := c.answer(requestJSON, string(source))
	r := reply{Value: value}
	if err != nil {
		r = reply{Error: err.Error()}
	}
	encoded, _ := json.Marshal(r) // Plain data always marshals.
	return encoded
}

func (c *Classroom) answer(requestJSON []byte, source string) (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	var r request
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	switch r.Op {
	case "parse":
		lesson, err := lessons.ParseFor(source, r.Student)
		return reading{Lesson: lesson, Homework: err == nil && lesson.IsHomework(), Problems: problemsOf(err)}, nil
	case "check":
		return c.check(source), nil
	case "student-copy":
		return lessons.StudentCopy(source)
	case "compare":
		return c.compare(source, r)
	case "judge", "fill":
		task, err := c.examiner.Open(source, r.Student, r.Challenge)
		if err != nil {
			return nil, err
		}
		if r.Op == "judge" {
			return task.Judge(r.Scripts), nil
		}
		script, unknown := task.Fill(r.Script)
		return filling{Script: script, Unknown: unknown}, nil
	}
	return mark(r.Op, requestJSON, []byte(source))
}

func (c *Classroom) compare(source string, r request) (any, error) {
	if c.sketch == nil || c.sketchSource != source || c.sketchStep != r.Step {
		lesson, err := lessons.Parse(source)
		if err != nil {
			return nil, err
		}
		c.sketchSource, c.sketchStep = source, r.Step
		if c.sketch, err = lessons.OpenSketch(lesson, r.Step); err != nil {
			return nil, err
		}
	}
	return c.sketch.Compare(r.Scripts, r.Tables)
}

// check takes one variant for each request, so that the page can show progress and need not wait for the end.
func (c *Classroom) check(source string) checking {
	if c.audit == nil || c.auditSource != source {
		audit, err := lessons.NewAudit(source)
		if err != nil {
			return checking{Problems: problemsOf(err)}
		}
		c.audit, c.auditSource = audit, source
	}
	audit := c.audit
	if more := audit.Step(); !more {
		c.audit = nil
	}
	done, total := audit.Progress()
	return checking{Checked: done, Variants: total, Problems: problemsOf(audit.Err())}
}

func problemsOf(err error) lessons.Problems {
	problems, _ := errors.AsType[lessons.Problems](err)
	return append(lessons.Problems{}, problems...)
}
