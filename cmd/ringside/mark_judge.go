package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"ringside/marking"
)

// Go can neither stop a goroutine nor survive a lack of memory, so students' commands run in other processes.
const (
	// judgeCommand starts such a process. It is not for users.
	judgeCommand   = "judge-answers"
	mostJudges     = 4
	mostJudgeBytes = 1 << 30
)

// patience is how long one answer may take.
var patience = 10 * time.Second

// judge reads the lessons and then jobs, as JSON, and writes an outcome for each job. It ends when its input does.
func (c console) judge() int {
	go exitIfTooLarge()
	in, out := json.NewDecoder(c.in), json.NewEncoder(c.out)
	var sources []string
	var examiner marking.Examiner
	err := in.Decode(&sources)
	for err == nil {
		var job marking.Job
		if err = in.Decode(&job); err == nil {
			// It also ends by itself, in case the process that started it is gone.
			timer := time.AfterFunc(2*patience, func() { os.Exit(exitFailed) })
			err = out.Encode(examiner.Judge(sources[job.Lesson], job))
			timer.Stop()
		}
	}
	return exitOK
}

func exitIfTooLarge() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(50 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > mostJudgeBytes {
			os.Exit(exitFailed)
		}
	}
}

// judgeProcess is a running `ringside judge-answers`.
type judgeProcess struct {
	*exec.Cmd
	jobs     *json.Encoder
	outcomes *json.Decoder
}

func startJudge(sources []string) (*judgeProcess, error) {
	self, err := os.Executable()
	command := exec.Command(self, judgeCommand)
	var in io.Writer
	var out io.Reader
	if err == nil {
		in, err = command.StdinPipe()
	}
	if err == nil {
		out, err = command.StdoutPipe()
	}
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a process to check the answers: %w", err)
	}
	p := &judgeProcess{Cmd: command, jobs: json.NewEncoder(in), outcomes: json.NewDecoder(out)}
	return p, p.jobs.Encode(sources)
}

// run reports whether the process had to be stopped.
func (p *judgeProcess) run(job marking.Job) (outcome marking.Outcome, stopped bool) {
	timer := time.AfterFunc(patience, func() { _ = p.Process.Kill() }) // It may have ended already.
	err := p.jobs.Encode(job)
	if err == nil {
		err = p.outcomes.Decode(&outcome)
	}
	switch inTime := timer.Stop(); {
	case !inTime:
		return marking.Outcome{Problem: fmt.Sprintf("The check was stopped after %g seconds.",
			patience.Seconds())}, true
	case err != nil:
		return marking.Outcome{Problem: "The check was stopped, because it needed too much memory."}, true
	}
	return outcome, false
}

func (p *judgeProcess) end() {
	if p != nil {
		// It holds nothing, and may have ended already.
		_, _ = p.Process.Kill(), p.Wait()
	}
}

// jobQueue hands out the jobs of a plan that still need to run.
type jobQueue struct {
	sync.Mutex
	marking.Plan
	outcomes map[string]marking.Outcome
	stops    map[string]int
}

func (q *jobQueue) take() (job marking.Job, ok bool) {
	q.Lock()
	defer q.Unlock()
	for len(q.Jobs) > 0 {
		job, q.Jobs = q.Jobs[0], q.Jobs[1:]
		if _, taken := q.outcomes[job.Key]; !taken && q.stops[job.Source] < q.MostStops {
			q.outcomes[job.Key] = marking.Outcome{}
			return job, true
		}
	}
	return job, false
}

// work runs jobs until there are none, and starts a new process after each one that is stopped.
func (q *jobQueue) work() (err error) {
	var process *judgeProcess
	defer func() { process.end() }()
	for job, ok := q.take(); ok; job, ok = q.take() {
		if process == nil {
			if process, err = startJudge(q.Lessons); err != nil {
				return err
			}
		}
		outcome, stopped := process.run(job)
		q.Lock()
		q.outcomes[job.Key] = outcome
		if stopped {
			q.stops[job.Source]++
			process.end()
			process = nil
		}
		q.Unlock()
	}
	return nil
}

func judgeAll(plan marking.Plan) (map[string]marking.Outcome, error) {
	queue := &jobQueue{Plan: plan, outcomes: map[string]marking.Outcome{}, stops: map[string]int{}}
	errs := make([]error, min(runtime.GOMAXPROCS(0), mostJudges))
	var workers sync.WaitGroup
	for i := range errs {
		workers.Go(func() { errs[i] = queue.work() })
	}
	workers.Wait()
	return queue.outcomes, errors.Join(errs...)
}
