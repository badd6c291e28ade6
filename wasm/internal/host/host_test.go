package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ringside/internal/checkpoint"
)

const table = `CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE k.t (id int PRIMARY KEY);
`

type shelf map[string][]byte

func (s shelf) Read(name string) ([]byte, error) {
	if s[name] == nil {
		return nil, errors.New("no such file")
	}
	return s[name], nil
}

func (s shelf) Write(name string, data []byte) error {
	s[name] = data
	return nil
}

func newHost() *Host {
	return New(shelf{
		"rows.cql": []byte("INSERT INTO k.t (id) VALUES (7); SELEC; SELECT * FROM k.t;"),
		"rows.csv": []byte("8\n9\n"),
	})
}

// finish runs a script in the smallest slices, and returns them as one, with each one's progress.
func finish(t rapid.TB, h *Host, start, script string) (all slice, progress []float64) {
	t.Helper()
	h.Call([]byte(start), []byte(script))
	for !all.Done {
		var got struct {
			Value slice
			Error string
		}
		reply := h.Call([]byte(`{"op":"step","session":"a"}`), nil)
		if err := json.Unmarshal(reply, &got); err != nil || got.Error != "" {
			t.Fatal(err, got.Error)
		}
		if rows := got.Value.Rows; rows != nil {
			last := &all.Results[len(all.Results)-1]
			last.Rows = append(last.Rows, rows...)
		}
		got.Value.Steps = append(all.Steps, got.Value.Steps...)
		got.Value.Results = append(all.Results, got.Value.Results...)
		all, progress = got.Value, append(progress, got.Value.Progress)
	}
	return all, progress
}

const (
	split = `{"op":"start","session":"a","record":true,"split":true}`
	quiet = `{"op":"start","session":"a","record":true,"quiet":true}`
)

func TestLongScriptsRunInSlicesAndAreOneStep(t *testing.T) {
	script := table + "SELEC;" + strings.Repeat("INSERT INTO k.t (id) VALUES (1);\n", 200)
	all, progress := finish(t, newHost(), split, script)
	if len(progress) < 10 || !slices.IsSorted(progress) {
		t.Errorf("progress went %v", progress)
	}
	results := all.Results
	if len(results) != 203 || results[3].Events == nil || results[201].Events != nil || results[202].Events == nil {
		t.Errorf("got %d results; only the first hundred and the last should have events", len(results))
	}
	replay, _ := finish(t, newHost(), quiet, script)
	if len(all.Steps) != 1 || all.Steps[0].Script != "" || !all.Steps[0].Failed ||
		all.Steps[0].Answer != replay.Steps[0].Answer {
		t.Errorf("got steps %+v, and on a quiet replay %+v", all.Steps, replay.Steps)
	}
}

func TestQuietKeepsFailuresAndTheLastResult(t *testing.T) {
	all, _ := finish(t, newHost(), quiet, table+"SELEC 1;\nINSERT INTO k.t (id) VALUES (1);\nSELECT * FROM k.t;")
	if results := all.Results; len(results) != 2 || results[0].OK || len(results[1].Rows) != 1 {
		t.Errorf("got %+v", results)
	}
}

func TestASourcedFileIsFoundByBaseNameAndIsOneStep(t *testing.T) {
	all, _ := finish(t, newHost(), split, table+`SOURCE 'C:\data/rows.cql'`+"\nSOURCE 'absent.cql'")
	if len(all.Steps) != 4 {
		t.Fatalf("got %+v", all.Steps)
	}
	found, absent := all.Steps[2], all.Steps[3]
	if found.Results != 4 || !slices.Equal(found.Files, []string{"rows.cql"}) || absent.Files != nil {
		t.Errorf("got %+v and %+v", found, absent)
	}
}

// Saved work is a list of steps, so they must lead where the script did, from any checkpoint.
func TestStepsReplayToTheSameAnswersAndState(t *testing.T) {
	commands := rapid.SampledFrom([]string{
		"INSERT INTO k.t (id) VALUES (1);", "INSERT INTO k.t (id) VALUES (2) USING TTL 5; -- brief",
		"DELETE FROM k.t WHERE id = 1;", "SELECT id, now() FROM k.t;", "SELECT * FROM k.t", "SELEC 'x;",
		"/* aside */", "nodetool flush", "sim wait 1m;", "sim crash n2", "sim start n2", "SOURCE 'rows.cql'",
		"CONSISTENCY ALL", "BEGIN BATCH INSERT INTO k.t (id) VALUES (3); APPLY BATCH;", "EXIT",
		"COPY k.t FROM 'rows.csv';", "COPY k.t TO 'out.csv'", "COPY k.t FROM STDIN;\n4\n5\n\\.", "DESCRIBE TABLES",
	})
	view := func(h *Host) string { return string(h.Call([]byte(`{"op":"view","session":"a"}`), nil)) }
	rapid.Check(t, func(t *rapid.T) {
		h := newHost()
		script := table + strings.Join(rapid.SliceOfN(commands, 0, 12).Draw(t, "commands"), "\n")
		all, _ := finish(t, h, split, script)
		want, kept := view(h), rapid.IntRange(0, len(all.Steps)).Draw(t, "kept")
		line := make([]checkpoint.ID, len(all.Steps))
		for i := range kept {
			line[i] = all.Steps[i].Checkpoint
		}
		rewind, _ := json.Marshal(request{Op: "rewind", Session: "a", Checkpoints: line})
		if got := string(h.Call(rewind, nil)); got != fmt.Sprintf(`{"value":%d}`, kept) {
			t.Fatalf("rewinding to step %d gave %s", kept, got)
		}
		for _, step := range all.Steps[kept:] {
			if again, _ := finish(t, h, quiet, cmp.Or(step.Script, script)); again.Steps[0].Answer != step.Answer {
				t.Fatalf("%s answered differently", step.Script)
			}
		}
		if got := view(h); got != want {
			t.Fatalf("the replay ended in\n%s\nnot\n%s", got, want)
		}
	})
}

func TestSessionsAreSeparate(t *testing.T) {
	h := newHost()
	finish(t, h, `{"op":"start","session":"a"}`, table)
	hasTable := func(session string) bool {
		return strings.Contains(string(h.Call([]byte(`{"op":"view","session":"`+session+`"}`), nil)), `"k.t"`)
	}
	if !hasTable("a") || hasTable("b") {
		t.Error("the table should be in session a alone")
	}
	if h.Call([]byte(`{"op":"discard","session":"a"}`), nil); hasTable("a") {
		t.Error("the table outlived its session")
	}
}

func TestMistakesAndPanicsBecomeErrors(t *testing.T) {
	h := newHost()
	h.sessions["broken"] = &session{}
	for _, request := range []string{`{`, `{"op":"dance"}`, `{"op":"step"}`, `{"op":"view","session":"broken"}`} {
		if got := string(h.Call([]byte(request), nil)); !strings.HasPrefix(got, `{"error":`) {
			t.Errorf("%s gave %s", request, got)
		}
	}
}
