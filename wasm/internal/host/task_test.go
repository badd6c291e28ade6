package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const manyRows = 30_000

func withManyRows(t *testing.T) *Host {
	h := newHost()
	keys := make([]string, manyRows)
	for i := range keys {
		keys[i] = strconv.Itoa(i)
	}
	finish(t, h, quiet, table+"CREATE TABLE k.wide (p int, c int, v int, PRIMARY KEY (p, c));"+
		"UPDATE k.wide SET v = 1 WHERE p = 0 AND c IN ("+strings.Join(keys, ",")+");")
	return h
}

func TestOneLongReadRunsInSlices(t *testing.T) {
	h := withManyRows(t)
	for _, script := range []string{
		"SELECT count(*) FROM k.wide;", "SELECT c FROM k.wide WHERE v = 2 ALLOW FILTERING;", "sim signals k.wide",
	} {
		all, progress := finish(t, h, quiet, script)
		middle := progress[len(progress)/2]
		if !all.Results[0].OK || len(progress) < 20 || !slices.IsSorted(progress) || middle < 0.4 || middle > 0.6 {
			t.Errorf("%s gave %+v, and its progress went %v", script, all.Results, progress)
		}
	}
	all, _ := finish(t, h, quiet, "SELEC; SELECT c, v FROM k.wide; SELEC;")
	if len(all.Results) != 2 {
		t.Fatalf("a quiet script gave %d results", len(all.Results))
	}
	all, _ = finish(t, h, split, "SELECT c, v FROM k.wide; SELECT * FROM k.t;")
	if len(all.Results) != 2 || len(all.Results[0].Rows) != manyRows || len(all.Results[1].Rows) != 0 {
		t.Fatalf("the rows went to the wrong results")
	}
	for i, row := range all.Results[0].Rows {
		if *row[0] != strconv.Itoa(i) {
			t.Fatalf("row %d holds %s", i, *row[0])
		}
	}
}

func TestAMeasurementInSlicesIgnoresLaterCommands(t *testing.T) {
	const query = `{"table":"k.wide","of":"signals"}`
	h := withManyRows(t)
	want, _ := h.sessions["a"].engine.Measure([]byte(query))
	h.Call([]byte(`{"op":"start","session":"a","task":1,"purpose":"measure"}`), []byte(query))
	if first := h.Call([]byte(`{"op":"step","task":1}`), nil); !bytes.Contains(first, []byte(`"done":false`)) {
		t.Fatalf("the first slice gave %s", first)
	}
	finish(t, h, quiet, "DROP TABLE k.wide;")
	if last := h.Call([]byte(`{"op":"step","task":1,"sliceMs":1000000}`), nil); !bytes.Contains(last, want) {
		t.Errorf("got %s, want %s", last, want)
	}
}

func TestAStoppedTaskLeavesNoGoroutineAndNoCheckpoint(t *testing.T) {
	h := withManyRows(t)
	goroutines := runtime.NumGoroutine()
	for _, script := range []string{
		"SELECT * FROM k.wide;",
		"sim race\nsim client a\nSELECT * FROM k.wide;\nsim client b\nSELECT * FROM k.wide;\nsim end",
	} {
		h.Call([]byte(split), []byte(script))
		for range 3 {
			if reply := h.Call([]byte(`{"op":"step"}`), nil); !bytes.Contains(reply, []byte(`"done":false`)) {
				t.Fatalf("%s ended early: %.300s", script, reply)
			}
		}
		h.Call([]byte(`{"op":"stop"}`), nil)
		if runtime.NumGoroutine() > goroutines || len(h.tasks) > 0 || h.checkpoints.Find(2) != nil {
			t.Errorf("%s left something behind", script)
		}
	}
}

func TestACatchUpGivesTheAnswersAndStateOfItsSteps(t *testing.T) {
	scripts := []string{table, "-- nothing", "SELEC 'é'", "/* open", "nodetool status", "EXIT\nSELEC;", "USE k"}
	for i := range 20 {
		scripts = append(scripts, fmt.Sprintf("%sINSERT INTO t (id) VALUES (%d);", strings.Repeat(" ", i), i),
			fmt.Sprintf("SELECT id FROM t WHERE id = %d;", i*i),
			fmt.Sprintf("INSERT INTO t (id) VALUES (%d0);", 1<<(2*i)))
	}
	var lengths []int
	for _, script := range scripts {
		lengths = append(lengths, len(script))
	}
	start, _ := json.Marshal(request{Op: "start", Session: "a", Purpose: "catch-up", Lengths: lengths})
	together, apart := newHost(), newHost()
	all, _ := finish(t, together, string(start), strings.Join(scripts, "\n"))
	for i, script := range scripts {
		one, _ := finish(t, apart, quiet, script)
		if got := all.Steps[i]; len(one.Steps) > 0 &&
			(got.Answer != one.Steps[0].Answer || got.Failed != one.Steps[0].Failed) {
			t.Errorf("%s gave %+v, and alone %+v", script, got, one.Steps)
		}
	}
	view := []byte(`{"op":"view","session":"a"}`)
	together.Call(fmt.Appendf(nil, `{"op":"rewind","session":"a","checkpoints":[%d]}`,
		all.Steps[len(scripts)-1].Checkpoint), nil)
	if !bytes.Equal(together.Call(view, nil), apart.Call(view, nil)) {
		t.Error("the last checkpoint differs from the state after the steps")
	}
}
