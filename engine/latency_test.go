package engine_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ringside/engine"
)

const latencyTable = prelude + "CREATE TABLE t (p int PRIMARY KEY, v int);\n"

// lastOf runs a script that must succeed, and returns the result of its last command.
func lastOf(t *testing.T, e *engine.Engine, script string) engine.Result {
	t.Helper()
	results := e.Run(script)
	for _, result := range results {
		if !result.OK {
			t.Fatalf("%s: %v", result.Command, result.Error)
		}
	}
	return results[len(results)-1]
}

func TestTheClockFollowsLatencyOnlyWhileADelayIsSet(t *testing.T) {
	e := engine.New()
	lastOf(t, e, "sim reset nodes=3\n"+latencyTable+"CONSISTENCY ALL")
	// microsTaken is the time from a write to the next one, with the commands of a script between them.
	microsTaken := func(script string) int {
		rows := lastOf(t, e, "INSERT INTO t (p, v) VALUES (1, 1);\n"+script+
			"INSERT INTO t (p, v) VALUES (2, 2);\nSELECT writetime(v) FROM t WHERE p IN (1, 2);").Rows
		first, _ := strconv.Atoi(*rows[0][0])
		second, _ := strconv.Atoi(*rows[1][0])
		return second - first
	}
	const slowerThanOneMillisecond = "UPDATE t SET v = 3 WHERE p = 3 IF v = null;\nSELECT * FROM t;\n"
	if got := microsTaken(slowerThanOneMillisecond); got != 3000 {
		t.Errorf("three commands took %d µs with no delay set", got)
	}
	lastOf(t, e, "sim slow n3 50ms")
	if got := microsTaken(""); got != 50_500 {
		t.Errorf("a write at ALL took %d µs with a slow replica", got)
	}
	lastOf(t, e, "CONSISTENCY ONE")
	if got := microsTaken(""); got != 1000 {
		t.Errorf("a write at ONE took %d µs with a slow replica", got)
	}
	lastOf(t, e, "sim slow n3 0ms\nCONSISTENCY ALL")
	if got := microsTaken(slowerThanOneMillisecond); got != 3000 {
		t.Errorf("three commands took %d µs after the delay had ended", got)
	}
}

func TestCheckpointsWithWritesInFlightGoTheirOwnWay(t *testing.T) {
	const readFar = "sim wait 1s\nsim heal\nsim coordinator n2\nSELECT v FROM t WHERE p = 1;"
	e := engine.New()
	lastOf(t, e, "sim reset nodes=2 dcs=2\n"+latencyTable+
		"sim link datacenter1 datacenter2 80ms\nINSERT INTO t (p, v) VALUES (1, 1);")
	early, split, landed := e.Clone(), e.Clone(), e.Clone()

	if rows := lastOf(t, split, "sim split n2\n"+readFar).Rows; len(rows) != 0 {
		t.Error("a write crossed a split")
	}
	for name, copied := range map[string]*engine.Engine{"the original": e, "a checkpoint": landed} {
		if rows := lastOf(t, copied, readFar).Rows; len(rows) != 1 {
			t.Errorf("the write did not land in %s", name)
		}
		if text := lastOf(t, copied, "nodetool -h n1 listpendinghints").Text; strings.Contains(text, "n2") {
			t.Errorf("%s has the hint of another checkpoint:\n%s", name, text)
		}
	}
	if rows := lastOf(t, early, "sim coordinator n2\nSELECT v FROM t WHERE p = 1;").Rows; len(rows) != 0 {
		t.Error("a write landed in a checkpoint whose clock had not moved")
	}
	lastOf(t, early, "sim link datacenter1 datacenter2 5ms")
	if got := lastOf(t, e, "CONSISTENCY TWO\nDELETE FROM t WHERE p = 1;").Stats.Latency; got != 160_100 {
		t.Errorf("the original's link took another checkpoint's delay: %d µs", got)
	}
}

func TestProxyHistograms(t *testing.T) {
	e := engine.New()
	text := lastOf(t, e, "sim reset nodes=3\n"+latencyTable+"CONSISTENCY ALL\n"+
		"sim generate t rows=98 over=1s\nsim slow n3 50ms\nsim generate t rows=2 over=1s\nsim slow n3 0ms\n"+
		"SELECT * FROM t WHERE p = 0;\nUPDATE t SET v = 1 WHERE p = 0 IF v = null;\nnodetool proxyhistograms").Text
	lines := strings.Split(text, "\n")
	for i, want := range map[int]string{
		3: "50% 642.00 535.00 0.00 0.00 1916.00 0.00",
		6: "98% 642.00 535.00 0.00 0.00 1916.00 0.00",
		7: "99% 642.00 51012.00 0.00 0.00 1916.00 0.00",
		8: "Min 536.00 447.00 0.00 0.00 1598.00 0.00",
	} {
		if got := strings.Join(strings.Fields(lines[i]), " "); got != want || len(lines[i]) != len(lines[1]) {
			t.Errorf("line %d is %q, not %q in columns", i, lines[i], want)
		}
	}
	if text := lastOf(t, e, "nodetool -h n2 proxyhistograms").Text; strings.Contains(text, "535") {
		t.Errorf("n2 coordinated nothing, but has:\n%s", text)
	}

	got, err := e.Measure(json.RawMessage(`{"table": "t", "of": "latency"}`))
	if want := `"writes":{"count":100,"p50":500,"p99":50500}`; err != nil || !strings.Contains(string(got), want) {
		t.Errorf("the lab has %s (%v), not %s", got, err, want)
	}
}

func TestATraceHasTimes(t *testing.T) {
	steps := lastOf(t, engine.New(), "sim reset nodes=3\n"+latencyTable+
		"sim slow n3 50ms\nCONSISTENCY QUORUM\nTRACING ON\nINSERT INTO t (p, v) VALUES (1, 1);").Trace.Steps
	for _, want := range []engine.TraceStep{
		{Activity: "n1 sent n2 the write.", Source: "n1"},
		{Activity: "n2 added the write to its memtable, in sorted order.", Source: "n2", Elapsed: 200},
		{Activity: "n2 sent n1 an acknowledgement.", Source: "n2", Elapsed: 300, SourceElapsed: 100},
		{
			Activity: "n1 answered the client after 0.5 ms, without waiting for n3.",
			Source:   "n1", Elapsed: 500, SourceElapsed: 500,
		},
		{
			Activity: "Summary: n1 sent the write to n1, n2 and n3. It waited for 2 answers (level QUORUM).",
			Source:   "n1", Elapsed: 500, SourceElapsed: 500,
		},
	} {
		if !slices.Contains(steps, want) {
			t.Errorf("the trace lacks %+v:\n%+v", want, steps)
		}
	}
}
