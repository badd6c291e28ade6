package engine_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"ringside/engine"
)

const roomy = `sim set materialized_views_enabled=true
CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}; USE k;
CREATE TABLE t (p int, c int, v text, s set<int>, PRIMARY KEY (p, c));
`

var longText = "'" + strings.Repeat("x", 60_000) + "'"

func numbers(count int) string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprint(i)
	}
	return strings.Join(texts, ", ")
}

func times(term string, count int) string { return strings.Repeat(term+", ", count-1) + term }

func fillPartition(rows int) string {
	return fmt.Sprintf("UPDATE t SET v = %s WHERE p = 1 AND c IN (%s);\n", longText, numbers(rows))
}

func viewNamed(name string) string {
	return "CREATE MATERIALIZED VIEW " + name +
		" AS SELECT * FROM t WHERE p IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, p);\n"
}

// holdings describes the schema, the ring and what every node stores.
func holdings(t *testing.T, e *engine.Engine) string {
	t.Helper()
	var text strings.Builder
	for _, result := range e.Clone().Run("DESCRIBE KEYSPACE k;\nnodetool status\nnodetool flush\nnodetool status") {
		if !result.OK {
			t.Fatalf("%s: %v", result.Command, result.Error)
		}
		text.WriteString(result.Text)
	}
	return text.String()
}

func allocatedBy(work func()) (mebibytes int) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc-before.TotalAlloc) >> 20
}

func TestAHugeCommandIsRefusedBeforeItTakesTheMemory(t *testing.T) {
	const (
		memory, work, stored = "256 MiB of memory", "more work", "memory_limit"

		small = "sim set memory_limit=24MiB\n"
		raise = "ALTER KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 4};\n"
	)
	hundred, longName := fillPartition(100), strings.Repeat("n", 50_000)
	toKeys := func(count int) string {
		return fmt.Sprintf("UPDATE t SET v = %s WHERE p IN (%s) AND c = 1;\n", longText, numbers(count))
	}
	longKeys := "CREATE TABLE u (a text, b int, PRIMARY KEY ((a, b)));"
	nested := "CREATE TYPE n (" + longName + " int, b int); CREATE TABLE u (k int PRIMARY KEY, l list<frozen<n>>);" +
		"INSERT INTO u (k, l) VALUES (1, [" + times("{b: 1}", 10_000) + "]);"
	for _, c := range []struct {
		name, setUp, command, reason string
		mostMiB                      int
	}{
		{"one column many times", hundred, "SELECT " + times("v", 1000) + " FROM t", memory, 8},
		{"sorted", hundred + "PAGING OFF", "SELECT " + times("v", 100) +
			" FROM t WHERE p IN (1, 2) ORDER BY c DESC", memory, 8},
		{"grouped", hundred, "SELECT " + times("max(v)", 100) + " FROM t GROUP BY p, c", memory, 8},
		{"as JSON", hundred, "SELECT JSON " + times("v", 4000) + " FROM t", memory, 8},
		{"in one tuple", hundred, "SELECT (" + times("("+times("v", 100)+")", 100) + ") FROM t", memory, 300},
		{"long field names", nested, "SELECT l FROM u", memory, 16},
		{"long field names in to_json", nested, "SELECT to_json(l) FROM u", memory, 16},
		{"long names in a dump", "CREATE TABLE u (k int PRIMARY KEY, " + longName + " set<int>); UPDATE u SET " +
			longName +
			" = {" + numbers(10_000) + "} WHERE k = 1;\n" + raise +
			"CONSISTENCY ALL\nSELECT k FROM u;\nnodetool flush", "sstabledump n1 u", memory, 16},
		{"slow functions", hundred, "SELECT " + times("count(log(0 * c + (decimal) 1."+strings.Repeat("0", 198)+"))",
			100) + " FROM t", work, 300},
		{"large exponents", hundred, "SELECT count(exp(0 * c + (decimal) 9999.5)) FROM t", work, 2000},
		{"65,000 keys", "", toKeys(65_000), stored, 128},
		{"5,000 keys", "", toKeys(5000), stored, 16},
		{"hints", small + "sim stop n2\nsim stop n3", toKeys(200), stored, 8},
		{"one huge partition", "", fillPartition(2000), memory, 8},
		{"long keys multiplied", longKeys, "SELECT * FROM u WHERE a = " + longText + " AND b IN (" +
			numbers(5000) + ")", memory, 8},
		{"a batch", small, "BEGIN BATCH " + fillPartition(100) + fillPartition(200) + " APPLY BATCH", stored, 8},
		{"a conditional write", "sim set memory_limit=128KiB", "INSERT INTO t (p, c, v) VALUES (1, 1, " +
			longText + ") IF NOT EXISTS", stored, 8},
		{"a new view", hundred + small, viewNamed("m"), stored, 8},
		{"a write to views", viewNamed("m") + viewNamed("m2") + viewNamed("m3") + small, fillPartition(40), stored, 64},
		{"a new index", "UPDATE t SET s = {" + numbers(30_000) +
			"} WHERE p = 1 AND c = 1;\nsim set memory_limit=8MiB", "CREATE INDEX ON t (s)", stored, 32},
		{"a write to an index", "CREATE INDEX ON t (s);\nsim set memory_limit=24MiB\nsim set memtable_flush_size=1MiB",
			"UPDATE t SET s = {" + numbers(1000) + "} WHERE p = 1 AND c IN (" + numbers(100) + ")", stored, 32},
		{"a repair", hundred + raise + "sim set memory_limit=20MiB", "nodetool repair", stored, 8},
		{"a read repair", hundred + raise + "sim set memory_limit=20MiB\nCONSISTENCY ALL",
			"SELECT count(v) FROM t", stored, 16},
		{"a new node", toKeys(100) + "sim set memory_limit=18MiB", "sim add n5", stored, 16},
		{"a workload", "sim set memory_limit=4MiB", "sim generate t rows=1000 p=unique v=unique,size:60000",
			stored, 64},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := start(t, roomy+c.setUp)
			before := holdings(t, e)
			var result engine.Result
			if took := allocatedBy(func() { result = e.Run(c.command)[0] }); took > c.mostMiB {
				t.Errorf("took %d MiB, want at most %d", took, c.mostMiB)
			}
			wantError(t, result, "Limit", c.reason)
			if after := holdings(t, e); after != before {
				t.Errorf("the cluster changed from\n%.2000s\nto\n%.2000s", before, after)
			}
			wantRows(t, e.Exec("SELECT count(*) FROM system.local"), `[["1"]]`)
		})
	}
}

func TestACompactionThatDoesNotFitIsRefusedAndOneNodeAtATimeWorks(t *testing.T) {
	e := start(t, roomy+fillPartition(800)+"sim set memory_limit=150MiB")
	before := holdings(t, e)
	wantError(t, e.Run("nodetool compact")[0], "Limit", "one node at a time")
	if holdings(t, e) != before {
		t.Error("the cluster changed")
	}
	if result := e.Run("nodetool -h n1 compact k t")[0]; !result.OK {
		t.Error(result.Error)
	}
}

func TestALimitBoundsTheMemoryOfASortedResult(t *testing.T) {
	e := start(t,
		roomy+fillPartition(2)+"UPDATE t SET v = "+longText+" WHERE p IN ("+numbers(50)+") AND c = 5; PAGING OFF")
	// All 52 rows together would be past the budget.
	result := e.Exec("SELECT c, " + times("v", 100) + " FROM t WHERE p IN (" + numbers(50) + ") ORDER BY c LIMIT 1")
	if !result.OK || len(result.Rows) != 1 || *result.Rows[0][0] != "0" {
		t.Errorf("got %d rows and %v", len(result.Rows), result.Error)
	}
}

func TestWideRowsAreReadWholeInSmallerPages(t *testing.T) {
	e := start(t, "sim reset nodes=3\n"+roomy+"sim stop n3\nnodetool disablehandoff\n"+
		"UPDATE t SET s = {"+numbers(20_000)+"} WHERE p = 1 AND c IN ("+numbers(7)+");\n"+
		"sim start n3\nDELETE FROM t WHERE p = 1 AND c = 2; INSERT INTO t (p, c) VALUES (2, 9); "+
		"INSERT INTO t (p, c) VALUES (3, 9);\nCONSISTENCY ALL")
	wantRows(t, e.Clone().Exec("SELECT count(*), sum(c) FROM t"), `[["8","37"]]`)
	wantRows(t, e.Exec("SELECT c FROM t WHERE p = 1 ORDER BY c DESC"), `[["6"],["5"],["4"],["3"],["1"],["0"]]`)
}

func TestEventsDoNotRepeatLongKeysWithoutEnd(t *testing.T) {
	e := start(t, roomy+"CREATE TABLE u (a text, b int, v int, PRIMARY KEY ((a, b))); TRACING ON")
	script := "UPDATE u SET v = 1 WHERE a = " + longText + " AND b IN (" + numbers(100) + ")"
	result := e.Start(script, engine.Options{Events: true}).Step(1)[0]
	if steps := result.Trace.Steps; !result.OK || len(result.Events) > 4<<20 ||
		steps[len(steps)-1].Activity != "Further steps were left out." {
		t.Errorf("got %d bytes of events, %d steps and %v", len(result.Events), len(steps), result.Error)
	}
	wantRows(t, e.Exec("SELECT count(*) FROM u"), `[["100"]]`)
}
