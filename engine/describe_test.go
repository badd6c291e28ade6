package engine_test

import (
	"strings"
	"testing"
)

const harbour = "sim set materialized_views_enabled=true\n" + prelude + `
CREATE KEYSPACE "Other" WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 2}
	AND durable_writes = false;
CREATE TYPE zone (name text, "Tags" set<text>);
CREATE TYPE berth (zone frozen<zone>, size tuple<int, int>);
CREATE TABLE "Calls" ("select" text, port text, day date, "at ""noon""" int, master text STATIC,
	cargo map<text, int>, berth berth, kit frozen<list<int>>, spot 'PointType', note text, v vector<float, 2>,
	gone int, back int, PRIMARY KEY (("select", port), day, "at ""noon"""))
	WITH CLUSTERING ORDER BY (day DESC) AND comment = 'it''s; here' AND bloom_filter_fp_chance = 0.0001
	AND default_time_to_live = 9 AND caching = {'keys': 'NONE', 'rows_per_partition': 'ALL'}
	AND compression = {'enabled': false} AND speculative_retry = 'MAX(9ms,90p)'
	AND compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS'};
ALTER TABLE "Calls" DROP (gone, back);
ALTER TABLE "Calls" ADD back int;
CREATE INDEX ON "Calls" (ENTRIES(cargo));
CREATE INDEX "Kit" ON "Calls" (FULL(kit));
CREATE INDEX ON "Calls" (note) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
CREATE TABLE boats (id int PRIMARY KEY, name text, flags set<text>, tons int);
CREATE MATERIALIZED VIEW by_name AS SELECT id, name FROM boats WHERE name IS NOT NULL AND id > 0
	PRIMARY KEY (name, id) WITH CLUSTERING ORDER BY (id DESC);
CREATE TABLE leveled (id int PRIMARY KEY) WITH compaction = {'class': 'LeveledCompactionStrategy'};
CREATE TABLE unified (id int PRIMARY KEY) WITH compaction = {'class': 'UnifiedCompactionStrategy'};
`

func TestDescribeRunsAgain(t *testing.T) {
	for _, command := range []string{"DESCRIBE SCHEMA", "DESCRIBE SCHEMA WITH INTERNALS"} {
		first := start(t, harbour).Exec(command).Text
		again := start(t, "sim set materialized_views_enabled=true\n"+first).Exec(command).Text
		if again != first || strings.Count(first, "CREATE ") != 12 {
			t.Errorf("%s gave\n%s\nand then\n%s", command, first, again)
		}
	}
}

func TestDescribe(t *testing.T) {
	e := start(t, harbour)
	for command, want := range map[string]string{
		"DESC KEYSPACES": "\nks       system       system_distributed  system_traces  system_virtual_schema\n" +
			"\"Other\"  system_auth  system_schema       system_views \n\n",
		"DESC TABLES":    "\nboats  \"Calls\"  leveled  unified\n\n",
		"DESC TYPE zone": "\nCREATE TYPE ks.zone (\n    name text,\n    \"Tags\" set<text>\n);\n",
		`DESC "Kit"`:     "\nCREATE INDEX \"Kit\" ON ks.\"Calls\" (full(kit));\n",
		"DESC ONLY KEYSPACE": "\nCREATE KEYSPACE ks " +
			"WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '3'}  AND durable_writes = true;\n",
	} {
		if got := e.Exec(command); got.Text != want {
			t.Errorf("%s: got %q (%v), want %q", command, got.Text, got.Error, want)
		}
	}
	wantError(t, e.Exec("DESCRIBE TABLE calls"), "Invalid",
		`Table 'calls' not found in keyspace 'ks' | Did you mean "Calls"?`)
	wantError(t, e.Exec("DESCRIBE other.boats"), "Invalid", "'other' not found in keyspaces")
}

func TestDescribeTableDefaults(t *testing.T) {
	const want = `
CREATE TABLE ks.boats (
    id int PRIMARY KEY,
    name text,
    flags set<text>
) WITH additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', ` +
		`'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';
`
	e := start(t, prelude+"CREATE TABLE boats (flags set<text>, name varchar, id int, PRIMARY KEY (id));")
	got := e.Exec("DESC boats").Text
	if got != want {
		t.Errorf("got %s", got)
	}
}
