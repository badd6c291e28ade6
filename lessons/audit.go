package lessons

import (
	"errors"
	"slices"
)

const (
	// AuditedStudents is how many variants of a lesson an Audit tries.
	AuditedStudents = 50
	// fullyAudited is how many of those are also tried with the alternative and wrong answers.
	fullyAudited = 5
	// neighbours is how many other students' solutions each variant is tried with.
	neighbours = 2
)

// Audit is the whole check of a lesson file, one variant at a time. Each variant must pass Check, and the solutions
// of other variants must mostly fail on it.
type Audit struct {
	variants []*Lesson
	done     int
	problems Problems
	// borrowed counts, for each step, the solutions of other variants that passed.
	borrowed []int
}

// NewAudit parses each variant. A lesson without variant blocks has one. The error is a Problems.
func NewAudit(source string) (*Audit, error) {
	a := &Audit{}
	for n := 0; n == 0 || n < AuditedStudents && a.variants[0].Variant != ""; n++ {
		lesson, err := ParseFor(source, sampleStudent(n))
		if err != nil {
			return nil, forStudent(n, n > 0, err)
		}
		if n > 0 && !slices.EqualFunc(lesson.Steps, a.variants[0].Steps, hasSameChallenge) {
			return nil, Problems{{Line: 1, Message: "each variant must have the same steps and challenges"}}
		}
		a.variants = append(a.variants, lesson)
	}
	if a.variants[0].IsStudentCopy() {
		return nil, Problems{{Line: 1, Message: "a student copy has no solutions to check, so check the author's file"}}
	}
	a.borrowed = make([]int, len(a.variants[0].Steps))
	return a, nil
}

func hasSameChallenge(a, b Step) bool {
	if a.Challenge == nil || b.Challenge == nil {
		return a.Challenge == b.Challenge
	}
	return a.Challenge.ID == b.Challenge.ID && slices.Equal(a.Challenge.Worths, b.Challenge.Worths)
}

func forStudent(n int, varied bool, err error) Problems {
	problems, _ := errors.AsType[Problems](err)
	for i := range problems {
		if varied {
			problems[i].Message = "for the student id " + sampleStudent(n) + ", " + problems[i].Message
		}
	}
	return problems
}

// Progress counts the variants that have been checked.
func (a *Audit) Progress() (done, total int) { return a.done, len(a.variants) }

// Step checks the next variant, and reports whether there is more to do. It stops at the first variant with a mistake.
func (a *Audit) Step() (more bool) {
	lesson := a.variants[a.done]
	for _, step := range lesson.Steps {
		if c := step.Challenge; c != nil && a.done >= fullyAudited {
			c.answers = slices.DeleteFunc(c.answers, func(one answer) bool { return one.kind != "solution" })
		}
	}
	if a.problems = forStudent(a.done, len(a.variants) > 1, Check(lesson)); a.problems != nil {
		return false
	}
	a.borrow(lesson)
	a.done++
	if a.done < len(a.variants) {
		return true
	}
	for i, passed := range a.borrowed {
		if tries := neighbours * len(a.variants); 2*passed >= tries {
			a.problems.add(lesson.Steps[i].Challenge.line, "the solution for one student also passed for another in "+
				"%d of %d tries: let the variants change the right answer, and not only the data", passed, tries)
		}
	}
	return false
}

// borrow tries the solutions of the next students on each challenge that varies.
func (a *Audit) borrow(lesson *Lesson) {
	for i, step := range lesson.Steps {
		c := step.Challenge
		differs := func(other *Lesson) bool { return other.Steps[i].Challenge.Edition != c.Edition }
		if c == nil || !slices.ContainsFunc(a.variants, differs) {
			continue
		}
		task, _ := Open(lesson, c.ID) // Check has opened it.
		for n := range neighbours {
			other := a.variants[(a.done+n+1)%len(a.variants)].Steps[i].Challenge
			if task.Judge([]string{other.Solution}).Passed {
				a.borrowed[i]++
			}
		}
	}
}

// Err gives the mistakes that have been found, as a Problems.
func (a *Audit) Err() error {
	if a.problems == nil {
		return nil
	}
	return a.problems
}

// CheckFile runs a whole Audit.
func CheckFile(source string) error {
	a, err := NewAudit(source)
	if err != nil {
		return err
	}
	for more := true; more; {
		more = a.Step()
	}
	return a.Err()
}
