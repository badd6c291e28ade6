package host

import (
	"time"

	"ringside/engine"
	"ringside/wasm/internal/history"
)

const (
	// commandsPerStep is how many commands run between two looks at the clock.
	commandsPerStep = 64
	// cellsPerSlice keeps each reply small, because the engine packs it and the page unpacks it in one go.
	cellsPerSlice = 20_000
	// checkpointInterval is the work between two checkpoints of a catch-up, and so the most that an undo repeats.
	checkpointInterval = 20 * time.Millisecond
)

type runOptions struct {
	Quiet bool `json:"quiet"`
	// Record asks for the script's steps and their checkpoints, and Split for a step a command.
	Record bool `json:"record"`
	Split  bool `json:"split"`
}

func (h *Host) readFile(path string) ([]byte, error) { return h.files.Read(engine.BaseName(path)) }

func (h *Host) writeFile(path string, data []byte) error {
	return h.files.Write(engine.BaseName(path), data)
}

// run runs a new script, or replays a step with its results.
func (h *Host) run(t *task, s *session, script string, options runOptions) {
	recorder := history.NewRecorder(s.engine, options.Split && !options.Quiet)
	readFile := func(path string) ([]byte, error) {
		data, err := h.readFile(path)
		if err == nil {
			recorder.Opened(engine.BaseName(path))
		}
		return data, err
	}
	var job *engine.Job
	job = s.engine.Start(script, engine.Options{
		KeepGoing: true, Events: true, EventLimit: history.MaxSteps, Quiet: options.Quiet, WholeRaces: true,
		ReadFile: readFile, WriteFile: h.writeFile,
		Pause: func(done, total int) bool { return t.pause(progress(job, done, total)) },
	})
	defer job.Cancel()
	s.film = nil
	if !options.Quiet {
		s.film = s.engine.Film(job)
	}
	for !job.Done() {
		commands := commandsPerStep
		if recorder.Splitting() {
			commands = 1
		}
		for _, result := range job.Step(commands) {
			recorder.Add(&result)
			t.handOver(result)
		}
		if t.stopped || !job.Done() && !t.pause(progress(job, 0, 0)) {
			return
		}
	}
	if options.Record {
		t.out.Steps = recorder.Finish(h.checkpoints)
	}
}

// progress is that of a long command while one runs, then that of a read, and otherwise that of the script.
func progress(job *engine.Job, rowsRead, rows int) (done, total int) {
	if done, total = job.Work(); total > 0 {
		return done, total
	}
	if rows > 0 {
		return rowsRead, rows
	}
	return job.Progress()
}

// handOver adds a result to the slice. The rows of a large one continue in slices of their own.
func (t *task) handOver(result engine.Result) {
	rows, each := result.Rows, cellsPerSlice/max(1, len(result.Columns))+1
	sent := min(each, len(rows))
	result.Rows = rows[:sent]
	t.out.Results = append(t.out.Results, result)
	for ; sent < len(rows); sent += each {
		t.out.Progress = float64(sent) / float64(len(rows))
		t.endSlice()
		t.out.Rows = rows[sent:min(sent+each, len(rows))]
	}
}

// catchUp replays steps of which nothing will be shown. The input holds their scripts, which have these lengths, with
// one byte between them. Each slice gives the steps that ended in it, and only a few of those have a checkpoint.
func (h *Host) catchUp(t *task, s *session, input []byte, lengths []int) {
	scripts, at, since := string(input), 0, time.Now()
	job := s.engine.Start("", engine.Options{
		KeepGoing: true, Quiet: true, WholeRaces: true, ReadFile: h.readFile, WriteFile: h.writeFile,
		Pause: func(int, int) bool { return t.pause(at, len(scripts)) },
	})
	defer job.Cancel()
	s.film = nil
	for i, length := range lengths {
		var step history.Draft
		for job.Then(scripts[at : at+length]); !job.Done(); {
			for _, result := range job.Step(commandsPerStep) {
				step.Add(&result)
			}
			if done, _ := job.Progress(); t.stopped || !job.Done() && !t.pause(at+done, len(scripts)) {
				return
			}
		}
		at += length + 1
		work, ended := time.Since(since), step.End()
		isDue := work >= checkpointInterval || i == len(lengths)-1
		if isDue {
			ended.Checkpoint, since = h.checkpoints.Add(s.engine.Clone(), work), time.Now()
		}
		t.out.Steps = append(t.out.Steps, ended)
		if isDue && !t.pause(at-1, len(scripts)) {
			return
		}
	}
}
