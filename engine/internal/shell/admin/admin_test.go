package admin_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"ringside/engine"
	"ringside/engine/internal/shell/admin"
)

const schema = `
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
USE ks;
CREATE TABLE t (a text, b int, c int, v text, s int STATIC, m map<text, int>, PRIMARY KEY ((a, b), c));
`

// run returns what the script's last command printed, with runs of white space as single spaces.
func run(t *testing.T, e *engine.Engine, script string) string {
	t.Helper()
	var text string
	for _, result := range e.Run(script) {
		if !result.OK {
			t.Fatalf("%s: %v", result.Command, result.Error)
		}
		text = result.Text
	}
	return strings.Join(strings.Fields(text), " ")
}

func loaded(t *testing.T, reset string, partitions int) *engine.Engine {
	t.Helper()
	e := engine.New()
	run(t, e, reset+schema)
	for b := range partitions {
		run(t, e, fmt.Sprintf("INSERT INTO t (a, b, c, v) VALUES ('x:y', %d, 1, 'hello');", b))
	}
	return e
}

func TestWhatCommandsPrint(t *testing.T) {
	base := loaded(t, "", 2)
	run(t, base, "nodetool flush\nSELECT * FROM t WHERE a = 'x:y' AND b = 1;")
	for _, c := range [][2]string{
		{`nodetool getendpoints ks t x\:y:1`, "n4 n1 n2"},
		{`nodetool -h 127.0.0.4 getsstables ks.t x\:y:1`, "n4/data/ks/t/nb-1-big-Data.db"},
		{"nodetool describering ks",
			"TokenRange(start_token:9209098451895804179, end_token:-8084724117206900446, endpoints:[n2, " +
				"n1, n3], rpc_endpoints:[n2, n1, n3], endpoint_details:[EndpointDetails(host:n2, " +
				"datacenter:datacenter1, rack:rack1), EndpointDetails(host:n1,"},
		{"nodetool -h n2 disablehandoff\nnodetool -h n2 statushandoff", "Hinted handoff is not running"},
		{"nodetool -h n2 disablehandoff\nnodetool statushandoff", "Hinted handoff is running"},
		{"nodetool disableautocompaction\nnodetool statusautocompaction ks t", "not running"},
		{"CREATE TABLE u (k int PRIMARY KEY) WITH compaction = {'class': 'LeveledCompactionStrategy', " +
			"'enabled': false};\nnodetool statusautocompaction",
			"partially running"},
		{"sim split n4\nnodetool status", "DN n4"},
		{"sim split n4\nnodetool -h n4 status ks", "DN n1"},
		{"nodetool status", "4 75.0%"},
		{"nodetool ring", "75.00% -8084724117206900446"},
		{"nodetool info -T", "Token : -6931802612600053471"},
		{"sim stop n2\nnodetool describecluster", "Live: 3"},
		{"nodetool cfstats ks.t", "Local read count: 1"},
		{"nodetool compact ks t\nnodetool tablestats -- ks", "Write amplification: 2.00"},
		{"nodetool compact ks t\nsim amplification t",
			"Write amplification: 2.00 Read amplification: 1.00 Space amplification: 1.00"},
		{"nodetool tablehistograms ks t", "Max 1.00"},
		{"nodetool toppartitions -k 1 ks t 1000", `reads by partition: Table Partition Count +/- ks.t x\:y:1 1 0`},
		{"nodetool compact\nnodetool compactionhistory", "[1] -> [2]"},
		{"nodetool setcompactionthroughput 16\nnodetool compactionstats", "(MiB/s) 16"},
		{"sim wipe n4\nnodetool repair -full ks", "Repair completed successfully"},
		{"sim set max_hint_window = 90m\nsim set", "max_hint_window 1h30m 3h"},
		{"sim wait 1 d", "the clock reads 2026-08-30 12:00:00"},
		{"sim reset dcs=2 racks=2 nodes=8\nnodetool -h n8 info", "Data Center : datacenter2 Rack : rack2"},
		{"sim stop n1 n2\nsim start n1, n2", "n2 is up"},
	} {
		script, want := c[0], c[1]
		if got := run(t, base.Clone(), script); !strings.Contains(got, want) {
			t.Errorf("%s\nprinted %s\nwithout %s", script, got, want)
		}
	}
}

func TestRefusalsExplainAndChangeNothing(t *testing.T) {
	base := loaded(t, "", 20)
	run(t, base, "sim crash n3")
	const state = "nodetool flush\nsim set\nnodetool ring"
	texts := func(e *engine.Engine) (all []string) {
		for _, result := range e.Run(state) {
			all = append(all, result.Text)
		}
		return all
	}
	want := texts(base.Clone())
	for command, class := range map[string]string{
		"sim stop": "Usage", "sim stop n1 n3": "Usage", "sim stop n9": "Usage",
		"sim stoop n1": "Usage", "sim start n1": "Usage",
		"sim wait": "Usage", "sim wait -5s": "Usage", "sim wait 5": "Usage",
		"sim slow": "Usage", "sim slow n1": "Usage", "sim slow n1 50": "Usage", "sim slow n1 -5ms": "Usage",
		"sim slow n9 5ms": "Usage", "sim slow n1 2m": "Limit", "sim link datacenter1 5ms": "Usage",
		"sim link datacenter1 datacenter1 5ms": "Usage", "sim link datacenter1 datacenter2 5ms": "Usage",
		"sim wait 99999999999999d": "Limit", "sim skew n1 999d": "Limit",
		"sim add n1": "Usage", "sim add <b>": "Usage", "sim add n5 shelf=2": "Usage", "sim add n5": "Unavailable",
		"sim split n1,n2,n3,n4": "Usage", "sim coordinator n3": "Usage", "sim corrupt n1 ks.t": "Usage",
		"sim set byte_scale=2 nope=1": "Usage", "sim set byte_scale=0": "Usage",
		"sim set row_cache_size=9999GiB": "Limit", "sim set x": "Usage",
		"sim reset nodes=0": "Usage", "sim reset nodes=65": "Limit", "sim reset vnodes=99999999999999999999": "Limit",
		"sim reset racks=5": "Usage", "sim reset partitioner=md5": "Usage", "sim reset node=3": "Usage",
		"nodetool compact -s ks": "NotSimulated", "nodetool repair --in-dc=dc1": "NotSimulated",
		"nodetool describering": "Usage",
		"nodetool -h":           "Usage", "nodetool -h n3 flush": "Unavailable",
		"nodetool flush t": "Usage", "nodetool flush ks nope": "Usage",
		"nodetool flush --fast": "Usage", "nodetool snapshot": "NotSimulated",
		"nodetool repair": "Unavailable", "nodetool decommission": "Usage",
		"nodetool -h n1 decommission": "Unavailable", "nodetool removenode n1": "Usage",
		"nodetool getendpoints ks t x":   "Usage",
		"nodetool getendpoints ks t x:y": "Invalid", "nodetool info now": "Usage",
		"sstabledump n1": "Usage", "sstabledump n1 ks.t 7": "Usage",
	} {
		e := base.Clone()
		result := e.Run(command)[0]
		if result.OK || result.Error.Class != class || result.Error.Hint == "" {
			t.Errorf("%s: got %+v, want %s with a hint", command, result.Error, class)
		}
		if !reflect.DeepEqual(texts(e), want) {
			t.Errorf("%s changed the cluster", command)
		}
	}
}

func TestNoCommandFailsInternallyWhateverItsArguments(t *testing.T) {
	base := loaded(t, "", 3)
	words := []string{"", "n1", "ks", "t", "ks.t", "1", "-1", "''", "a=b", "=", ",", "--"}
	for _, tool := range []string{"sim", "nodetool"} {
		for _, name := range admin.Subcommands(tool) {
			for i := range len(words) * len(words) {
				command := strings.Join([]string{tool, name, words[i/len(words)], words[i%len(words)]}, " ")
				if result := base.Clone().Run(command)[0]; !result.OK && result.Error.Class == "Internal" {
					t.Fatalf("%s: %v", command, result.Error)
				}
			}
		}
	}
}

func TestAJoinMovesAFifthOfTheDataWithVNodesAndMostOfItByModulo(t *testing.T) {
	for partitioner, want := range map[string][2]float64{"murmur3": {17, 23}, "sha256-mod": {75, 85}} {
		e := loaded(t, "sim reset partitioner="+partitioner, 0)
		run(t, e, "ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};")
		for b := range 2000 {
			e.Exec("INSERT INTO t (a, b, c) VALUES ('x', ?, 1)", b)
		}
		var ring, data float64
		text := run(t, e, "sim add n5")
		_, err := fmt.Sscanf(text, "n5 joined: %f%% of the ring changed owner, and %f%%", &ring, &data)
		if err != nil || data < want[0] || data > want[1] {
			t.Errorf("%s: %s (%v)", partitioner, text, err)
		}
		run(t, e, "nodetool cleanup")
		if count := e.Exec("SELECT count(*) FROM t"); *count.Rows[0][0] != "2000" {
			t.Errorf("%s: %s rows are left", partitioner, *count.Rows[0][0])
		}
	}
}

func TestSSTableDump(t *testing.T) {
	e := loaded(t, "sim reset nodes=1", 0)
	got := run(t, e, `
		INSERT INTO t (a, b, c, v, s, m) VALUES ('x"', 1, 1, 'hi', 4, {'k': 1}) USING TTL 60 AND TIMESTAMP 1000000;
		DELETE FROM t USING TIMESTAMP 2000 WHERE a = 'x"' AND b = 1 AND c > 5 AND c < 8;
		DELETE FROM t USING TIMESTAMP 3000 WHERE a = 'x"' AND b = 1 AND c >= 8;
		DELETE v FROM t USING TIMESTAMP 4001 WHERE a = 'x"' AND b = 1 AND c = 2;
		nodetool flush
		sim wait 61s
		sstabledump n1 ks.t`)
	if !json.Valid([]byte(got)) {
		t.Fatalf("not JSON: %s", got)
	}
	for _, want := range []string{
		`"key" : [ "x\"", "1" ]`,
		`"type" : "static_block"`,
		`"liveness_info" : { "tstamp" : "1970-01-01T00:00:01Z", "ttl" : 60, "expires_at" : ` +
			`"2026-08-29T12:01:00Z", "expired" : true }`,
		`{ "name" : "v", "value" : "hi" }, { "name" : "m", "deletion_info" : { "marked_deleted" : ` +
			`"1970-01-01T00:00:00.999999Z"`,
		`{ "name" : "m", "path" : [ "k" ], "value" : 1 }`,
		`{ "name" : "v", "deletion_info" : { "local_delete_time" : "2026-08-29T12:00:00Z" }, ` +
			`"tstamp" : "1970-01-01T00:00:00.004001Z" }`,
		`"type" : "range_tombstone_bound", "start" : { "type" : "exclusive", "clustering" : [ 5 ]`,
		`"type" : "range_tombstone_boundary", "start" : { "type" : "inclusive", "clustering" : [ 8 ]`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the dump lacks %s:\n%s", want, got)
		}
	}
}

func TestRunningShortOfMemoryIsARefusalThatLosesNothing(t *testing.T) {
	for _, setUp := range []string{"", "sim stop n2\nsim stop n3", "sim set byte_scale=1"} {
		e := loaded(t, "sim reset nodes=3", 0)
		run(t, e, "sim set memory_limit=1MiB\n"+setUp)
		const insert = "INSERT INTO t (a, b, c, v) VALUES ('x', ?, 1, ?)"
		written, value := 0, strings.Repeat("v", 1000)
		for written < 1000 && e.Exec(insert, written, value).OK {
			written++
		}
		refusal := e.Exec(insert, written, value).Error
		if written < 100 || refusal == nil || refusal.Class != "Limit" {
			t.Fatalf("%q: after %d rows got %v", setUp, written, refusal)
		}
		if count := e.Exec("SELECT count(*) FROM t"); *count.Rows[0][0] != fmt.Sprint(written) {
			t.Errorf("%q: %s of %d rows are left", setUp, *count.Rows[0][0], written)
		}
		run(t, e, "DROP TABLE t; CREATE TABLE u (k int PRIMARY KEY); INSERT INTO u (k) VALUES (1);")
	}
}
