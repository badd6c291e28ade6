package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"ringside/engine"
)

const boats = prelude + "CREATE TABLE boats (id int PRIMARY KEY, name text, seen timestamp);\n"

// start returns an engine that has run a script without a failure.
func start(t testing.TB, script string) *engine.Engine {
	t.Helper()
	e := engine.New()
	for _, result := range e.Run(script) {
		if !result.OK {
			t.Fatalf("%s: %v", result.Command, result.Error)
		}
	}
	return e
}

func wantRows(t *testing.T, result engine.Result, want string) {
	t.Helper()
	if got := toJSON(result.Rows); got != want {
		t.Errorf("%s: got %s (%v), want %s", result.Command, got, result.Error, want)
	}
}

func wantError(t *testing.T, result engine.Result, class, fragment string) {
	t.Helper()
	if e := result.Error; e == nil || e.Class != class || !strings.Contains(e.Message+" | "+e.Hint, fragment) {
		t.Errorf("%.80s: got %#v, want %s with %q", result.Command, e, class, fragment)
	}
}

func commands(results []engine.Result) (texts []string) {
	for _, result := range results {
		texts = append(texts, result.File+result.Command)
	}
	return texts
}

func TestResultsAsJSON(t *testing.T) {
	results := start(t, "sim reset nodes=1\n"+boats).
		Run("USE ks;\nSELECT name FROM boats WHERE id = 1;\nDROP TABLE boat;")
	for i, want := range []string{
		`{"ok":true,"command":"USE ks;"}`,
		`{"ok":true,"command":"SELECT name FROM boats WHERE id = 1;",` +
			`"columns":[{"name":"name","type":"text"}],"rows":[],"page_size":100,` +
			`"warnings":[],"stats":{"partitions":1,"nodes":["n1"],"sstables":0,"rows_scanned":0,"tombstones":0,` +
			`"latency_us":150}}`,
		`{"ok":false,"command":"DROP TABLE boat;",` +
			`"error":{"class":"Invalid","message":"Table 'ks.boat' doesn't exist",` +
			`"hint":"Did you mean boats? Among the tables in ks there is only boats.","line":3,"column":12}}`,
	} {
		if got := toJSON(results[i]); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestErrorsArePlacedInCharacters(t *testing.T) {
	var got []string
	for _, result := range engine.New().Run("\ufeff/* é */ USE a; USE b;\r\n\r\n/* 港 */ USE\n  c; HISTORY") {
		got = append(got, fmt.Sprint(result.Error.Line, ":", result.Error.Column))
	}
	if want := []string{"1:13", "1:20", "4:3", "4:6"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestJobRunsInSlices(t *testing.T) {
	const script = "EXPAND ON\nPAGING OFF\nUSE nowhere;\nTRACING ON\n"
	job := engine.New().Start(script, engine.Options{})
	if results := job.Step(2); len(results) != 2 || job.Done() {
		t.Fatalf("the first slice gave %q", commands(results))
	}
	if done, total := job.Progress(); done != len("EXPAND ON\nPAGING OFF") || total != len(script) {
		t.Errorf("progress is %d of %d", done, total)
	}
	if results := job.Step(9); len(results) != 1 || !job.Done() {
		t.Errorf("the job went past a failure: %q", commands(results))
	}
}

func TestQuietJobYieldsFailuresAndTheLastResult(t *testing.T) {
	const last = "INSERT INTO boats (id) VALUES (2);"
	job := start(t, boats).Start("INSERT INTO boats (id) VALUES (1); USE no; USE ks;"+last+" -- end",
		engine.Options{KeepGoing: true, Quiet: true, Events: true})
	results := job.Step(math.MaxInt)
	if got := commands(results); !slices.Equal(got, []string{"USE no;", last}) {
		t.Fatalf("got %q", got)
	}
	var events []struct{ Kind string }
	if err := json.Unmarshal(results[1].Events, &events); err != nil || len(events) == 0 || events[0].Kind != "route" {
		t.Errorf("the events are %s", results[1].Events)
	}
	if focus := results[1].Focus; focus.Table != "ks.boats" || focus.Key != "00000002" {
		t.Errorf("the focus is %+v", focus)
	}
}

func TestWatchingChangesNothing(t *testing.T) {
	const script = boats +
		"INSERT INTO boats (id, name) VALUES (1, cast(uuid() AS text)); SELECT name, writetime(name), now() FROM boats;"
	plain := engine.New().Run("TRACING OFF\n" + script)
	watched := engine.New().Start("TRACING ON\n"+script, engine.Options{Events: true}).Step(math.MaxInt)
	last := watched[len(watched)-1]
	wantRows(t, last, toJSON(plain[len(plain)-1].Rows))
	if len(last.Rows) != 1 || last.Trace == nil || len(last.Trace.Steps) == 0 {
		t.Errorf("got %s", toJSON(last))
	}
}

func TestCloneGoesItsOwnWay(t *testing.T) {
	original := start(t, boats+"INSERT INTO boats (id) VALUES (1); CREATE USER ines WITH PASSWORD 'kelp';")
	clone := original.Clone()
	original.Run("INSERT INTO boats (id) VALUES (2); ALTER TABLE boats DROP name; GRANT SELECT ON boats TO ines; " +
		"USE system; CONSISTENCY ALL")
	wantRows(t, clone.Exec("SELECT id, name FROM boats"), `[["1",null]]`)
	if text := clone.Exec("CONSISTENCY").Text; text != "Current consistency level is ONE.\n" {
		t.Errorf("got %q", text)
	}
	clone.Exec("LOGIN ines 'kelp'")
	wantError(t, clone.Exec("SELECT * FROM boats"), "Unauthorized", "GRANT SELECT ON ks.boats TO ines")
	wantRows(t, original.Exec("SELECT id FROM ks.boats"), `[["1"],["2"]]`)
}

func TestResetStartsOver(t *testing.T) {
	const probe = "CONSISTENCY\nPAGING\nLIST ROLES; DESCRIBE KEYSPACES;" + boats +
		"INSERT INTO boats (id, seen) VALUES (1, toTimestamp(now())); SELECT * FROM boats;"
	used := start(t, boats+"CREATE USER ines WITH PASSWORD 'kelp';\nLOGIN ines 'kelp'\nCONSISTENCY ALL\n"+
		"PAGING OFF\nTRACING ON\nsim wait 1d\nsim reset")
	if got, want := toJSON(used.Run(probe)), toJSON(engine.New().Run(probe)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBindMarkers(t *testing.T) {
	e := start(t, boats)
	insert, err := engine.Prepare("INSERT INTO boats (id, name, seen) VALUES (:id, :name, :seen)")
	if err != nil || !slices.Equal(insert.Markers(), []string{"id", "name", "seen"}) {
		t.Fatal(insert, err)
	}
	e.ExecPrepared(insert, 1, "it's", time.Unix(60, 0))
	e.ExecPrepared(insert, engine.Named{"seen": nil, "name": engine.Unset, "id": 1, "spare": 0})
	wantRows(t, e.Exec("SELECT name, seen FROM boats WHERE id IN ?", []int{1, 2}), `[["it's",null]]`)
	wantError(t, e.ExecPrepared(insert, 1), "Invalid", "3 markers, and was given 1 value")
	wantError(t, e.ExecPrepared(insert, engine.Named{"id": 1}), "Invalid", "'name'")
	wantError(t, e.Exec("USE ks", 1), "Invalid", "Invalid amount of bind variables")
	wantError(t, e.Run("SELECT * FROM boats WHERE id = ?")[0], "Invalid", "Invalid amount of bind variables")
	wantError(t, e.Exec("USE ks; USE ks;"), "Syntax", "Only one command")
	//nolint:errorlint // Prepare promises the type.
	if _, err := engine.Prepare("SELECT\n*"); err == nil || err.(*engine.Error).Line != 2 {
		t.Errorf("got %#v", err)
	}
}

func TestSource(t *testing.T) {
	files := fstest.MapFS{
		"outer": {Data: []byte("SOURCE 'inner'\n\nUSE no;")},
		"inner": {Data: []byte("EXPAND ON\nEXIT\nEXPAND OFF")},
		"loop":  {Data: []byte("SOURCE 'loop'\nSOURCE 'loop'\nSOURCE 'loop'")},
	}
	run := func(script string) []engine.Result {
		return engine.New().Start(script, engine.Options{KeepGoing: true, ReadFile: files.ReadFile}).Step(math.MaxInt)
	}
	results := run("SOURCE 'outer';\nSOURCE 'absent'\nEXIT\nCLEAR")
	want := []string{
		"SOURCE 'outer';", "outerSOURCE 'inner'", "innerEXPAND ON",
		"innerEXIT", "outerUSE no;", "SOURCE 'absent'", "EXIT",
	}
	if got := commands(results); !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if results[3].Action != "" || results[4].Error.Line != 3 || results[6].Action != engine.ActionExit {
		t.Errorf("got %s", toJSON(results))
	}
	wantError(t, results[5], "Usage", "Could not open 'absent'")
	results = run("SOURCE 'loop'")
	wantError(t, results[len(results)-1], "Limit", "SOURCE itself")
	wantError(t, engine.New().Run("SOURCE 'outer'")[0], "Usage", "no files")
}

func TestScriptsInOtherEncodingsRunNothing(t *testing.T) {
	for script, fragment := range map[string]string{
		"\xff\xfeU\x00S\x00E\x00": "UTF-16",
		"U\x00S\x00E\x00":         "UTF-16",
		"USE system;\n-- caf\xe9": "byte 0xe9",
	} {
		e := engine.New()
		results := e.Run(script)
		wantError(t, results[0], "Usage", fragment)
		if len(results) != 1 || e.Keyspace() != "" {
			t.Errorf("%q ran", script)
		}
	}
}

func TestShellCommands(t *testing.T) {
	e := start(t, boats)
	for _, c := range [][2]string{
		{"consistency local_quorum;", "Consistency level set to LOCAL_QUORUM.\n"},
		{"SERIAL CONSISTENCY", "Current serial consistency level is SERIAL.\n"},
		{"SERIAL CONSISTENCY LOCAL_SERIAL", "Serial consistency level set to LOCAL_SERIAL.\n"},
		{"TRACING", "TRACING is OFF\n"},
		{"EXPAND off", "EXPAND is already OFF\n"},
		{"PAGING 7", "Page size: 7\n"},
		{"PAGING OFF", "PAGING set to OFF\n"},
		{"PAGING ON", "PAGING set to ON\nPage size: 100\n"},
		{"SHOW HOST", "Connected to Test Cluster at n1:9042\n"},
		{"HELP USE", "\nUSE k;\n\nSelects the keyspace for names without a keyspace.\n\n"},
	} {
		if result := e.Exec(c[0]); result.Text != c[1] {
			t.Errorf("%s: got %q (%v), want %q", c[0], result.Text, result.Error, c[1])
		}
	}
	wantError(t, e.Exec("CONSISTENCY QUOROM"), "Usage", "Did you mean QUORUM?")
	wantError(t, e.Exec("SERIAL CONSISTENCY ONE"), "Usage", "SERIAL, LOCAL_SERIAL")
	wantError(t, e.Exec("SHOW TABLES;"), "Usage", "DESCRIBE TABLES")
	wantError(t, e.Exec("show databases"), "Usage", "DESCRIBE KEYSPACES")
	wantError(t, e.Exec("SHOW CREATE TABLE boats"), "Usage", "DESCRIBE TABLE and")
	wantError(t, e.Exec("PAGING -1"), "Usage", "PAGING [ON")
	wantError(t, e.Exec("LOGIN cassandra"), "Usage", "'password'")
	wantError(t, e.Exec("CAPTURE 'out'"), "NotSimulated", "CAPTURE")
}

func TestShowReplicasAgreesWithAWrite(t *testing.T) {
	e := start(t, boats)
	written := e.Exec("INSERT INTO boats (id) VALUES (1)").Stats.Nodes
	token := *e.Exec("SELECT token(id) FROM boats").Rows[0][0]
	shown := strings.Split(strings.Trim(e.Exec("SHOW REPLICAS "+token).Text, "[']\n"), "', '")
	slices.Sort(shown)
	if !slices.Equal(shown, written) {
		t.Errorf("got %v, want %v", shown, written)
	}
}

func TestSchemaWarnings(t *testing.T) {
	e := start(t, prelude)
	for _, c := range [][2]string{
		{"ALTER KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 5}",
			"higher than the number of nodes 4 for datacenter datacenter1 | When increasing replication factor"},
		{"CREATE TABLE sites (id int PRIMARY KEY, at 'PointType')", "PointType belongs to DataStax Enterprise"},
		{"CREATE TABLE old (id int PRIMARY KEY) WITH COMPACT STORAGE", "ks.old is an ordinary table"},
		{"REVOKE SELECT ON ALL KEYSPACES FROM cassandra", "Role 'cassandra' was not granted SELECT on <all keyspaces>"},
	} {
		if got := strings.Join(e.Exec(c[0]).Warnings, " | "); !strings.Contains(got, c[1]) {
			t.Errorf("%s: got %q", c[0], got)
		}
	}
}

func TestTypesThatDoubleAreRefused(t *testing.T) {
	e := start(t, prelude+"CREATE TYPE t0 (a int);")
	var result engine.Result
	for i := 1; i < 30 && result.Error == nil; i++ {
		result = e.Exec(fmt.Sprintf("CREATE TYPE t%d (a frozen<t%d>, b frozen<t%[2]d>)", i, i-1))
	}
	wantError(t, result, "Limit", "parts")
}

func TestNothingAnswersWhenEveryNodeIsDown(t *testing.T) {
	e := start(t, "sim reset nodes=1\n"+boats+"sim stop n1")
	for _, command := range []string{"SELECT * FROM boats", "DROP TABLE boats", "LIST ROLES", "SHOW HOST"} {
		wantError(t, e.Exec(command), "Unavailable", "sim start")
	}
}

// explosive panics when the engine asks for its text.
type explosive struct{}

func (explosive) String() string { panic(errors.New("boom")) }

func TestAPanicIsUndone(t *testing.T) {
	const probe = "INSERT INTO boats (id, name) VALUES (3, cast(uuid() AS text)); " +
		"SELECT id, name, writetime(name) FROM boats;"
	const before = boats + "INSERT INTO boats (id, name) VALUES (1, cast(uuid() AS text));"
	e := start(t, before)
	result := e.Exec("BEGIN BATCH INSERT INTO boats (id, name) VALUES (2, cast(uuid() AS text)); "+
		"INSERT INTO boats (id, name) VALUES (2, ?); APPLY BATCH", explosive{})
	wantError(t, result, "Internal", "boom")
	wantRows(t, e.Run(probe)[1], toJSON(start(t, before).Run(probe)[1].Rows))
}

func ExampleEngine_Exec() {
	e := engine.New()
	e.Run(`CREATE KEYSPACE port WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
		CREATE TABLE port.boats (id int PRIMARY KEY, name text);`)
	e.Exec("INSERT INTO port.boats (id, name) VALUES (?, ?)", 7, "Tern")
	result := e.Exec("SELECT name FROM port.boats WHERE id = :id", engine.Named{"id": 7})
	fmt.Println(*result.Rows[0][0], result.Stats.Partitions)
	// Output: Tern 1
}
