package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

// labEngine is an engine with a selected keyspace of RF 3.
type labEngine struct {
	*Engine
	t testing.TB
}

func newLab(t testing.TB, script string) labEngine {
	l := labEngine{New(), t}
	l.must("CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}; USE k;\n" +
		script)
	return l
}

// must runs a script that has to succeed, and returns its last result.
func (l labEngine) must(script string) (last Result) {
	l.t.Helper()
	for _, last = range l.Run(script) {
		if last.Error != nil {
			l.t.Fatalf("%s: %v", last.Command, last.Error)
		}
	}
	return last
}

// tally counts the rows of a query by their values, joined with spaces.
func (l labEngine) tally(query string) map[string]int {
	l.t.Helper()
	counts := map[string]int{}
	for _, row := range l.must(query).Rows {
		var texts []string
		for _, value := range row {
			texts = append(texts, "null")
			if value != nil {
				texts[len(texts)-1] = *value
			}
		}
		counts[strings.Join(texts, " ")]++
	}
	return counts
}

func (l labEngine) count(from string) int {
	l.t.Helper()
	n, _ := strconv.Atoi(*l.must("SELECT count(*) FROM " + from + ";").Rows[0][0])
	return n
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance*want {
		t.Errorf("%s is %v, want %v within %v%%", what, got, want, tolerance*100)
	}
}

// Saved work and lessons replay these commands, so their rows may never change.
func TestGeneratorIsPinned(t *testing.T) {
	for preset, want := range map[string]string{
		"atlasmart": "e6c90d2d88cfbd35", "carts": "c05f44104b914299",
		"queue": "f00533d5aeeb1ebd", "cycling": "f481df6afb7eb9e2",
	} {
		rows, _ := json.Marshal(newLab(t, "sim generate t rows=600 preset="+preset).must("SELECT * FROM t;").Rows)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(rows)); got != want {
			t.Errorf("%s hashes to %s, want %s", preset, got, want)
		}
	}
}

// The hashes are those of the first release.
func TestTrafficAndDefaultRulesArePinned(t *testing.T) {
	for options, want := range map[string]string{
		"late=30% lateness=1d repeats=10% absent=20%": "3348732bbbd5b17c",
		"deletes=10% delete=partition from=50":        "9a2100b49f4bfc9c",
		"deletes=30% reads=20% ttl=30m":               "c9a3325b37f52a43",
	} {
		l := newLab(t, "CREATE TABLE t (room text, day date, at timestamp, v int, PRIMARY KEY ((room, day), at));\n"+
			"sim generate t rows=301 "+options)
		rows, _ := json.Marshal(l.must("SELECT room, day, at, v, writetime(v) FROM t;").Rows)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(rows)); got != want {
			t.Errorf("%s hashes to %s, want %s", options, got, want)
		}
	}
}

func TestPartsAndGroupsGiveTheRowsOfOneCommand(t *testing.T) {
	const send = "\nsim generate a,b rows=205 over=1h late=50% distinct-times=1s repeats=10% room?=5 room=3 " +
		"id?=unique deletes=4% delete=partition delete-by=room "
	const tables = "CREATE TABLE a (room int, id int, at int, PRIMARY KEY (room, id));" +
		"CREATE TABLE b (room int, id int PRIMARY KEY, at int);"
	const query = "SELECT room, id, at FROM "
	whole := newLab(t, tables+send+"at=time")
	parts := newLab(t, tables+send+"at=time send-part=1/3"+send+"at=time send-part=2/3"+send+"at=time send-part=3/3")
	want := whole.tally(query + "a;")
	if len(want) == 0 || len(want) > 150 || len(whole.tally("SELECT room FROM a;")) > 3 {
		t.Fatalf("%d rows are left", len(want))
	}
	others := []map[string]int{whole.tally(query + "b;"), parts.tally(query + "a;"), parts.tally(query + "b;")}
	for _, got := range others {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestEveryDesignGetsTheSameRows(t *testing.T) {
	const query = "SELECT event_id, tenant_id, device_id, event_time, humidity FROM t;"
	want := newLab(t, "sim generate t preset=atlasmart rows=400").tally(query)
	other := newLab(t,
		`CREATE TABLE t (event_id text PRIMARY KEY, tenant_id text, device_id text, event_time timestamp, humidity int);
		CREATE INDEX ON t (device_id);
		sim generate t preset=atlasmart rows=100 over=18h
		sim generate t preset=atlasmart rows=300 over=54h from=100`)
	if got := other.tally(query); len(want) != 400 || !reflect.DeepEqual(got, want) {
		t.Errorf("the designs hold %d and %d rows, which differ", len(got), len(want))
	}
	if reflect.DeepEqual(newLab(t, "sim generate t preset=atlasmart rows=400 seed=2").tally(query), want) {
		t.Error("another seed gave the same rows")
	}
}

func TestRulesShapeTheValues(t *testing.T) {
	l := newLab(t, `CREATE TABLE t (id int PRIMARY KEY, even int, z int, hot text, turn int, run int, owner int,
		gone int, nulled int, fake int, at timestamp);
		sim generate t rows=4000 over=4000s late=10% even=4 z=3,zipf hot=5,hot:60% turn=8,cycle `+
		`run=unique,each:100 owner=2,groups:turn gone=1,absent:25% `+
		`nulled=1,since:turn:3,as:null fake=1,absent:50%,as:-999`)
	for _, c := range []struct {
		column, value string
		want          float64
	}{
		{"even", "3", 1000}, {"z", "1", 4000 * 6 / 11.0}, {"z", "3", 4000 * 2 / 11.0},
		{"hot", "h1", 2400}, {"hot", "h5", 400}, {"turn", "8", 500},
		{"run", "39", 100}, {"turn, owner", "4 1", 500}, {"turn, owner", "5 2", 500},
		{"gone", "null", 1000}, {"nulled", "null", 1000}, {"fake", "-999", 2000},
	} {
		near(t, c.column+" = "+c.value, float64(l.tally("SELECT " + c.column + " FROM t;")[c.value]), c.want, 0.1)
	}
	omitted, nulled := l.must("SELECT gone FROM t WHERE id = 2;"), l.must("SELECT * FROM t WHERE id = 0;")
	if omitted.Stats.Tombstones != 0 || nulled.Stats.Tombstones != 1 {
		t.Errorf("tombstones: %d without a null and %d with one", omitted.Stats.Tombstones, nulled.Stats.Tombstones)
	}
	late, stamps := 0, map[string]bool{}
	for _, row := range l.must("SELECT writetime(even), toUnixTimestamp(at) FROM t;").Rows {
		written, _ := strconv.Atoi(*row[0])
		happened, _ := strconv.Atoi(*row[1])
		stamps[*row[0]] = true
		if written/1000-happened > 1000 {
			late++
		}
	}
	near(t, "late events", float64(late), 400, 0.15)
	near(t, "distinct timestamps", float64(len(stamps)), 4000, 0)
}

func TestTrafficOptions(t *testing.T) {
	l := newLab(t,
		"CREATE TABLE a (k int, c int, v int, PRIMARY KEY (k, c)); CREATE TABLE b (c int PRIMARY KEY, v int);")
	got := l.must("sim generate a,b rows=200 over=1m k=1 repeats=10% reads=150% read=row read='SELECT v FROM a " +
		"WHERE k = 1 AND c = :c'").Text
	want := "Sent 200 rows, 20 repeats and 300 reads to k.a and k.b over 1 minute."
	if got != want || l.count("a") != 200 || l.count("b") != 200 {
		t.Errorf("got %q, with %d and %d rows", got, l.count("a"), l.count("b"))
	}
	l.must("TRUNCATE a; sim generate a rows=200 over=1m k=1 deletes=75% delete=oldest ttl=1h")
	if first := *l.must("SELECT c FROM a LIMIT 1;").Rows[0][0]; first != "150" || l.count("a") != 50 {
		t.Errorf("the queue starts at %s and has %d rows", first, l.count("a"))
	}
	l.must("sim wait 1h")
	if l.count("a") != 0 {
		t.Error("rows outlived their TTL")
	}
	l.must("sim generate a rows=50 k=1 deletes=100% delete=partition")
	if l.count("a") != 0 {
		t.Error("rows outlived their partition")
	}
	warnings := l.must("sim stop n2,n3,n4\nCONSISTENCY QUORUM\nsim generate b rows=10").Warnings
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "10 requests failed, the first with Unavailable") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestAnyTableCanBeGenerated(t *testing.T) {
	l := newLab(t, "CREATE TYPE spot (x int, name text); CREATE TABLE n (k text PRIMARY KEY, hits counter); "+
		"sim generate n rows=30 k=1")
	if got := l.tally("SELECT * FROM n;"); got["k1 30"] != 1 {
		t.Errorf("counters: %v", got)
	}
	for i, kind := range strings.Fields(`ascii bigint blob boolean date decimal double duration float inet int smallint
		text time timestamp timeuuid tinyint uuid varint list<int> set<boolean> map<text,double> tuple<int,text>
		vector<float,3> spot map<int,frozen<set<date>>> 'PointType' 'DateRangeType'`) {
		table := "t" + strconv.Itoa(i)
		l.must(fmt.Sprintf(`CREATE TABLE %s (k int PRIMARY KEY, "V" %s, rows %[2]s, w %[2]s); `+
			`sim generate %[1]s rows=5 "rows"=time:1h w=-5..5`, table, kind))
		if got := l.tally(`SELECT "V" FROM ` + table + ";"); got["null"] > 0 || l.count(table) != 5 {
			t.Errorf("%s: %v", kind, got)
		}
	}
}

func TestBadWorkloadsChangeNothing(t *testing.T) {
	l := newLab(t, "CREATE TABLE t (k int PRIMARY KEY, v int, s text);")
	for arguments, class := range map[string]string{
		"": "Usage", "rows=5": "Usage", "none": "Invalid", "t rowz=5": "Usage",
		"t rows": "Usage", "t rows=0": "Usage", "t preset=x": "Usage",
		"t late=10": "Usage", "t late=NaN%": "Usage", "t over=soon": "Usage",
		"t missing=x": "Usage", "t read=x": "Usage", "t v=9..1": "Usage",
		"t v=3,per:v": "Usage", "t v=3,per:": "Usage", "t v=unique,zipf": "Usage",
		"t v=3,zipf:1.2": "Usage", "t v=3,groups:k": "Usage", "t v=values:a": "Invalid",
		"t v=3,as:x": "Invalid", "t read='SELECT * FROM t WHERE k = ?'": "Usage",
		"t reads=10% read='SELECT * FROM t WHERE v = :v'": "Invalid",
		"t send-part=3/2": "Limit", "t send-part=1": "Usage", "t rows=2 send-part=1/3": "Usage",
		"t never-missing=x": "Usage", "t v=3,of:k": "Usage", "t v=3,hash:v": "Usage",
		"t v=time,of:x": "Usage", "t deletes=1% delete=partition delete-by=x": "Usage",
		"t rows=2000001": "Limit", "t rows=99999999999999999999": "Limit",
		"t over=9999d": "Limit", "t v=2000000,zipf": "Limit",
		"t rows=1000 s=1,size:1000000": "Limit", "t,t rows=2000000": "Limit", "fresh preset=queue oops=1": "Usage",
	} {
		if got := l.Run("sim generate " + arguments)[0].Error; got == nil || got.Class != class || got.Hint == "" {
			t.Errorf("%s: got %v, want %s with a hint", arguments, got, class)
		}
	}
	if l.count("t") != 0 || l.Run("SELECT * FROM fresh;")[0].OK {
		t.Error("a refused workload left something behind")
	}
}

func TestAWorkloadThatCannotFitIsRefusedBeforeItsFirstRow(t *testing.T) {
	const generate = "sim generate t rows=2000 s=1,size:100000"
	l := newLab(t, "CREATE TABLE t (k int PRIMARY KEY, s text);")
	if results := l.Start(generate, Options{}).Step(5); len(results) != 1 || results[0].Error.Class != "Limit" {
		t.Errorf("got %+v", results)
	}
	if results := l.Start(generate+" k=10", Options{}).Step(5); len(results) != 0 {
		t.Errorf("rows that replace each other gave %+v", results)
	}
}

func TestWorkloadsRunInSlices(t *testing.T) {
	l := newLab(t, "")
	job := l.Start("sim generate t preset=queue rows=100 deletes=0", Options{})
	results := job.Step(40)
	if done, total := job.Progress(); len(results) > 0 || job.Done() || done == 0 || done >= total {
		t.Fatalf("after 40 rows: %d results, progress %d of %d", len(results), done, total)
	}
	results = job.Step(100)
	if len(results) != 1 || l.count("t") != 100 {
		t.Errorf("results: %v", results)
	}
}

func BenchmarkGenerate(b *testing.B) {
	b.ReportAllocs()
	newLab(b, "sim generate t preset=atlasmart rows="+strconv.Itoa(b.N))
}
