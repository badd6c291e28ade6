package marking

import (
	"fmt"

	"ringside/lessons"
)

// Examiner runs jobs. It keeps the last challenge open, because the next job is often about the same one.
type Examiner struct {
	source, student, challenge string
	task                       *lessons.Task
}

// Open gives one student's variant of a challenge, ready to judge.
func (e *Examiner) Open(source, student, challenge string) (*lessons.Task, error) {
	if e.task != nil && e.source == source && e.student == student && e.challenge == challenge {
		return e.task, nil
	}
	lesson, err := lessons.ParseFor(source, student)
	if err != nil {
		return nil, err
	}
	*e = Examiner{source: source, student: student, challenge: challenge}
	e.task, err = lessons.Open(lesson, challenge)
	return e.task, err
}

// Judge runs a job on the lesson that it names.
func (e *Examiner) Judge(source string, job Job) (outcome Outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			*e, outcome = Examiner{}, Outcome{Problem: fmt.Sprintf("The check met a fault in Ringside: %v", cause)}
		}
	}()
	task, err := e.Open(source, job.Student, job.Challenge)
	if err != nil {
		return Outcome{Problem: "The lesson has a mistake in this student's variant: " + err.Error()}
	}
	return Outcome{Verdict: new(task.Judge(job.Scripts))}
}
