// Package host answers the page's requests. It knows nothing of JavaScript, so it is tested natively.
package host

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"ringside/engine"
	"ringside/internal/checkpoint"
)

const checkpointBudgetBytes = 128 << 20

// emptyEngine is made once, because choosing its tokens takes time. The build does so before it stores the memory.
var emptyEngine = sync.OnceValue(engine.New)

// Host holds named sessions, each a cluster of its own, and the checkpoints of them all.
type Host struct {
	sessions    map[string]*session
	tasks       map[int]*task
	checkpoints *checkpoint.Set
	files       Files
}

// Files are those of the running script, by base name.
type Files interface {
	Read(name string) ([]byte, error)
	Write(name string, data []byte) error
}

type session struct {
	engine *engine.Engine
	export *engine.Export
	// film is that of the last script, unless it was quiet.
	film *engine.Film
}

type request struct {
	Op      string `json:"op"`
	Session string `json:"session"`
	// Task is the number that the worker has given to a task.
	Task int `json:"task"`
	runOptions
	SliceMs int              `json:"sliceMs"`
	Query   engine.ViewQuery `json:"query"`
	CSV     engine.CSVQuery  `json:"csv"`
	// Checkpoints holds one for each step of a line of history, or 0 where there is none.
	Checkpoints []checkpoint.ID `json:"checkpoints"`
	// Purpose is that of a task other than a script: "catch-up", "measure", "trim" or "export".
	Purpose string `json:"purpose"`
	// Lengths are those of the scripts of a catch-up, in bytes.
	Lengths []int `json:"lengths"`
	// Scripts and Known are the arguments of engine.HidePasswords.
	Scripts []string `json:"scripts"`
	Known   string   `json:"known"`
	// Still is an index into the moments of the session's film.
	Still int `json:"still"`
}

type reply struct {
	Value any    `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
}

// New makes a host with no sessions. Each is made when a request first names it.
func New(files Files) *Host {
	return &Host{
		sessions: map[string]*session{}, tasks: map[int]*task{},
		checkpoints: checkpoint.NewSet(checkpointBudgetBytes), files: files,
	}
}

// Call answers one JSON request with JSON that holds a value or an error, even after a panic.
func (h *Host) Call(requestJSON, script []byte) []byte {
	encoded, err := h.answer(requestJSON, script)
	if err != nil {
		encoded, _ = json.Marshal(reply{Error: err.Error()}) // A string cannot fail.
	}
	return encoded
}

func (h *Host) answer(requestJSON, script []byte) (encoded []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	var r request
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	var value any
	switch r.Op {
	case "start":
		h.start(&r, script)
	case "step":
		value, err = h.step(r.Task, time.Duration(r.SliceMs)*time.Millisecond)
	case "stop":
		h.stop(r.Task)
	case "rewind":
		restored, steps := h.checkpoints.Restore(r.Checkpoints)
		h.sessions[r.Session], value = &session{engine: restored}, steps
	case "view":
		value, err = h.session(r.Session).engine.View(r.Query)
	case "inspect":
		value, err = h.session(r.Session).engine.Inspect(script)
	case "film":
		value = h.session(r.Session).film
	case "view-still":
		if film := h.session(r.Session).film; film != nil && film.Still(r.Still) != nil {
			value, err = film.Still(r.Still).View(r.Query)
		}
	case "inspect-still":
		if film := h.session(r.Session).film; film != nil && film.Still(r.Still) != nil {
			value, err = film.Still(r.Still).Inspect(script)
		}
	case "csv":
		value, err = h.session(r.Session).engine.PreviewCSV(script, r.CSV)
	case "hide-passwords":
		value = engine.HidePasswords(r.Scripts, r.Known)
	case "export":
		value, err = h.session(r.Session).currentExport().Finish()
	case "discard":
		delete(h.sessions, r.Session)
	default:
		err = fmt.Errorf("unknown request %q", r.Op)
	}
	if err != nil {
		return nil, err
	}
	// Marshal would read a whole view through again.
	if raw, ok := value.(json.RawMessage); ok {
		return slices.Concat([]byte(`{"value":`), raw, []byte(`}`)), nil
	}
	return json.Marshal(reply{Value: value})
}

func (h *Host) session(name string) *session {
	if h.sessions[name] == nil {
		h.sessions[name] = &session{engine: emptyEngine().Clone()}
	}
	return h.sessions[name]
}
