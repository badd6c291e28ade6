package engine_test

import (
	"strings"
	"testing"

	"ringside/engine"
)

// Each script ends with a command that meets the difference, and then with a similar one that does not.
func TestADifferenceIsShownOnlyWhereItIsMet(t *testing.T) {
	const (
		table    = "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c));\n"
		counters = "CREATE TABLE t (k int PRIMARY KEY, n counter);\n"
		write    = "INSERT INTO t (k, c, v) VALUES (1, 1, 1);\n"
		batch    = "BEGIN BATCH DELETE FROM t WHERE k IN (1, 2); APPLY BATCH;\n"
		read     = "SELECT * FROM t WHERE k = 1;\n"
		index    = "CREATE INDEX ON t (v);\n"
		maps     = prelude + "CREATE TABLE t (k int PRIMARY KEY, m map<int, int>);"
		unified  = "ALTER TABLE t WITH compaction = {'class': 'UnifiedCompactionStrategy', "
		ratio    = "ALTER TABLE t WITH compression = {'class': 'LZ4Compressor', 'min_compress_ratio': "
		windows  = "ALTER TABLE t WITH compaction = {'class': 'TimeWindowCompactionStrategy', " +
			"'compaction_window_unit': "
		add    = "UPDATE t SET n = n + 1 WHERE k = 1;\n"
		filter = "SELECT * FROM t WHERE a = 1 AND b = 1 ALLOW FILTERING;"
		three  = "sim reset nodes=3\n" + prelude
		spread = "sim reset nodes=4 dcs=2\nCREATE KEYSPACE ks WITH replication = " +
			"{'class': 'NetworkTopologyStrategy', 'replication_factor': 2};\nUSE ks;\n" + table
		queue = "sim reset nodes=2\nCREATE KEYSPACE ks WITH replication = " +
			"{'class': 'SimpleStrategy', 'replication_factor': 1};\nUSE ks;\n" + table +
			"DELETE FROM t WHERE k = 1 AND c IN (1, 2);\n"
		point  = "SELECT * FROM t WHERE k = 1 AND c = 1;"
		far    = spread + "sim link datacenter1 datacenter2 400ms\n"
		unsafe = "compaction = {'class': 'TimeWindowCompactionStrategy', 'unsafe_aggressive_sstable_expiration': true};"
	)
	for _, c := range []struct{ id, before, meets, avoids string }{
		{"unnoticed-failure", three + table + "sim crash n2\nCONSISTENCY ALL", write, "sim wait 20s\n" + write},
		{"unnoticed-failure", three + table + "sim split n2\nCONSISTENCY ALL", read, "sim stop n3\n" + read},
		{"unnoticed-failure", three + table + "sim crash n2\nCONSISTENCY TWO", "SELECT * FROM t;", read},
		{"unnoticed-failure", three + table + "sim crash n2", batch, write + "SELECT * FROM t;"},
		{"unnoticed-failure", three + table + "sim crash n2", "TRUNCATE t;", "sim stop n3\nTRUNCATE t;"},
		{"unnoticed-failure", three + counters + "sim crash n2", add, "sim start n2\nsim stop n2\n" + add},
		{"wiped-leader", three + counters + add + "sim wipe n1", add, add},
		{"wiped-leader", three + counters + add + "sim wipe n1", add, "sim wipe n1\nnodetool repair --full\n" + add},
		{
			"counter-timeout", three + counters + "CONSISTENCY ALL\nsim drop n3", add,
			"sim reset nodes=2 dcs=2\n" + prelude + counters + "CONSISTENCY TWO\nsim drop n2\n" + add,
		},
		{
			"merged-match", three + "CREATE TABLE t (k int PRIMARY KEY, a int, b int);\nsim drop n1\n" +
				"UPDATE t SET a = 1 WHERE k = 1;\nsim drop n2,n3\nUPDATE t SET b = 1 WHERE k = 1;\nCONSISTENCY ALL",
			filter, "sim drop n2\nUPDATE t SET b = 1 WHERE k = 1;\n" + filter,
		},
		{"forwarded-write", spread + "sim drop n3", write, "sim drop n2\n" + write},
		{"early-arrival", far + write, "TRUNCATE t;", write + "sim wait 1s\nTRUNCATE t;"},
		{"whole-timeout", far, "DELETE FROM t WHERE k = 1 AND c = 1 IF v = null;", "CONSISTENCY ALL\n" + write},
		{
			"damaged-read", three + table + write + "nodetool flush\nsim corrupt n1 ks.t",
			read, "CONSISTENCY ALL\n" + read,
		},
		{
			"unfiltered-read", three + table + "CREATE INDEX ON t (v);\nsim set tombstone_failure_threshold=2\n" +
				"sim drop n2\n" + write + "DELETE FROM t WHERE k = 1 AND c IN (2, 3, 4);\nCONSISTENCY ALL",
			"SELECT * FROM t WHERE k = 1 AND v = 1;", read,
		},
		{
			"repair-on-every-node",
			prelude + table + "UPDATE t SET v = 1 WHERE c = 1 AND k IN (1, 2, 3, 4, 5, 6, 7, 8);\nsim wipe n2",
			"nodetool repair --full", "sim wipe n1\nnodetool repair --full",
		},
		{"joined-minus", prelude + "CREATE TABLE t (id int PRIMARY KEY);", "SELECT -id FROM t;", "SELECT - id FROM t;"},
		{"index-build-later", prelude + table + write, index, "TRUNCATE t;\nCREATE INDEX ON t (c);"},
		{
			"index-gaps-later", prelude + "CREATE TYPE u (a int);\nCREATE TABLE t (k int PRIMARY KEY, v frozen<u>);\n" +
				"CREATE INDEX by_v ON t (v);",
			"ALTER TYPE u ADD b int;", "DROP INDEX by_v;\nALTER TYPE u ADD c int;",
		},
		{
			"schema-flush-later", prelude + counters + add,
			"ALTER TABLE t ADD m counter;", "TRUNCATE t;\nALTER TABLE t DROP m;",
		},
		{
			"stale-entry", prelude + "CREATE TABLE t (k int PRIMARY KEY, v list<int>, s set<int>);\n" + index +
				"CREATE INDEX ON t (s);",
			"SELECT * FROM t WHERE v CONTAINS 1;", "SELECT * FROM t WHERE s CONTAINS 1;",
		},
		{
			"other-form", prelude + "CREATE TABLE t (k int PRIMARY KEY, v decimal);\n" + index +
				"INSERT INTO t (k, v) VALUES (1, 1.00);",
			"SELECT * FROM t WHERE v = 1.0;", "SELECT * FROM t WHERE v = 1.00; SELECT * FROM t WHERE v = 2;",
		},
		{
			"index-choice", prelude + "CREATE TABLE t (k int PRIMARY KEY, v decimal, a int, b int);\n" + index +
				"CREATE INDEX ON t (a); CREATE INDEX ON t (b);",
			"SELECT * FROM t WHERE v = 1.0 AND a = 1 ALLOW FILTERING;", filter,
		},
		{"schema-word", prelude, "DROP SCHEMA IF EXISTS old;", "DROP KEYSPACE IF EXISTS old;"},
		{
			"repeated-key", maps,
			"UPDATE t SET m = {1: 1, 1: 2} WHERE k = 1;", "UPDATE t SET m = {1: 1, 2: 1} WHERE k = 1;",
		},
		{"shared-start", maps, "SELECT m[1], m[1..3] FROM t;", "SELECT m[1..3] FROM t;\nSELECT m[1], m[3] FROM t;"},
		{
			"zone-name", prelude + "CREATE TABLE t (k timestamp PRIMARY KEY);",
			"DELETE FROM t WHERE k = '2026-01-02 12:00 MSK';", "DELETE FROM t WHERE k = '2026-01-02 12:00 PST';",
		},
		{"small-unit", prelude + table, windows + "'days'};", windows + "'DAYS'};"},
		{"bare-option", prelude + table, "ALTER TABLE t WITH comment = new;", "ALTER TABLE t WITH comment = 'new';"},
		{
			"loose-date", prelude + "CREATE TABLE t (k timestamp PRIMARY KEY);",
			"DELETE FROM t WHERE k = '2026-1-5';",
			"DELETE FROM t WHERE k = '2026-1-5 0:0';\nDELETE FROM t WHERE k = '-1';",
		},
		{
			"loose-date", prelude + "CREATE TABLE t (k date PRIMARY KEY);",
			"DELETE FROM t WHERE k = '20266-01-05';", "DELETE FROM t WHERE k IN ('+20266-01-05', '-0001-01-05');",
		},
		{"invisible-space", prelude + table, "SELECT\u00a0k FROM t;", "\ufeffSELECT k /* é */ FROM t; -- \u00a0"},
		{"invisible-space", prelude + table, read + "\u200b" + read, "SELECT (text)'\u00a0' FROM t;\u00a0"},
		{"hash-comment", prelude + table, "# All rows\n" + read, "# Save them\nnodetool flush\n-- #1\n" + read},
		{"hash-comment", prelude + table, "SELECT *\n# or k\nFROM t;", "SELECT (text)'\n#' FROM t;"},
		{"pasted-prompt", prelude + table, "ana@cqlsh:k> " + read, "-- cqlsh>\n" + read},
		{"pasted-prompt", prelude + table, "SELECT *\n   ... FROM t;", "SELECT (text)'\n...' FROM t;"},
		{
			"attached-name", prelude + `CREATE TABLE n (k int PRIMARY KEY, "Aa" int, "é" int);`,
			`CREATE INDEX ON n ("é") USING 'sai';`, `CREATE INDEX ON n ("é"); CREATE INDEX ON n ("Aa") USING 'sai';`,
		},
		{
			"collection-name-later", prelude, `CREATE TABLE n (k int PRIMARY KEY, "é" set<int>);`,
			`CREATE TABLE m (k int PRIMARY KEY, "é" frozen<set<int>>, "aé" set<int>);`,
		},
		{"collection-name-later", prelude + table, `ALTER TABLE t ADD "ж" list<int>;`, `ALTER TABLE t ADD "я" int;`},
		{"bare-parentheses", prelude + table, "SELECT (k * 2) FROM t;", "SELECT (k + 1) * 2, -(k), (k, k) FROM t;"},
		{"bare-parentheses", prelude + table, "SELECT 1 + max((k)) FROM t;", "SELECT (list<int>)[(k)] FROM t;"},
		{
			"roles-off", "", "CREATE ROLE a WITH LOGIN = true AND PASSWORD = 'a';",
			"LIST ROLES OF b;\nLOGIN a 'a';\nLIST ROLES;",
		},
		{"absent-node-later", prelude + "sim stop n2", table, "sim start n2\nDROP TABLE t;"},
		{"absent-node-later", prelude + table + "sim split n2", "DROP TABLE t;", "DROP TABLE IF EXISTS t;"},
		{
			"pending-repair", three + table + write + "nodetool disableautocompaction",
			"nodetool repair", "nodetool repair",
		},
		{"huge-number", prelude + table, "SELECT (decimal)1e400 FROM t;", "SELECT (decimal)1e308 FROM t;"},
		{
			"huge-number", prelude + table + "SELECT count(1e3) FROM t;",
			"SELECT count(1e400) FROM t;", "SELECT count(1e4) FROM t;",
		},
		{"joined-number", prelude + table, "SELECT k FROM t LIMIT 1ALLOW FILTERING;", "SELECT k FROM t LIMIT 1;"},
		{"quoted-type", prelude + table, `ALTER TABLE t ADD a "int";`, `ALTER TABLE t ADD "int" int;`},
		{
			"readded-type", maps + "ALTER TABLE t DROP m;",
			"ALTER TABLE t ADD m map<int, blob>;", "ALTER TABLE t DROP m;\nALTER TABLE t ADD m map<int, blob>;",
		},
		{
			"vector-type", prelude + "CREATE TYPE u (a int); CREATE TYPE w (a vector<frozen<u>, 2>);",
			"DROP TYPE u;", "DROP TYPE w;\nDROP TYPE u;",
		},
		{
			"nan-bytes", prelude + "CREATE TABLE t (k int PRIMARY KEY, f float); INSERT INTO t (k, f) VALUES (1, NaN);",
			"SELECT float_as_blob(f) FROM t;", "SELECT f, int_as_blob(k) FROM t;",
		},
		{
			"index-gaps-later", prelude + `CREATE TABLE t (k int, c int, v int, s int STATIC, PRIMARY KEY (k, c));
				CREATE INDEX ON t (v) USING 'sai'; INSERT INTO t (k, c, s) VALUES (1, 1, 1); ALTER TABLE t DROP s;`,
			"CREATE INDEX ON t (c) USING 'sai';", "SELECT * FROM t;",
		},
		{
			"conflict-wording", prelude + "CREATE TABLE t (k int, c int, d int, PRIMARY KEY (k, c, d));",
			"SELECT * FROM t WHERE k = 1 AND c = 1 AND d = 1 AND (c, d) < (1, 1);",
			"SELECT * FROM t WHERE k = 1 AND c = 1 AND (c, d) < (1, 1);",
		},
		{
			"empty-element", prelude + "CREATE TABLE t (k int PRIMARY KEY, l frozen<list<int>>, s list<text>);",
			`UPDATE t SET l = from_json('[1, ""]') WHERE k = 1;`,
			`UPDATE t SET l = from_json('[1]'), s = from_json('[""]') WHERE k = 1;`,
		},
		{
			"lone-surrogate", prelude + "CREATE TABLE t (k text PRIMARY KEY);",
			`INSERT INTO t JSON '{"k": "a\ud83d"}';`, `INSERT INTO t JSON '{"k": "\ud83d\ude00 \\ud83d"}';`,
		},
		{
			"unused-option", prelude + table, "CREATE TABLE IF NOT EXISTS t (k int PRIMARY KEY) WITH caching = 'ALL';",
			"CREATE TABLE IF NOT EXISTS t (k int PRIMARY KEY) WITH comment = '';",
		},
		{
			"nested-wording", maps, "INSERT INTO t (k) VALUES (collection_max(map_keys({1})));",
			"INSERT INTO t (k) VALUES (abs('a'));",
		},
		{
			"repeated-key", maps + "INSERT INTO t (k) VALUES (1);",
			"SELECT (map<int, int>){k: 1, k: 2} FROM t;", "SELECT (map<int, int>){k: 1} FROM t;",
		},
		{"mixed-elements", maps, "SELECT (list<blob>)[k, 0x01] FROM t;", "SELECT (list<int>)[k, 1] FROM t;"},
		{"stamp-of-part", maps, "SELECT ttl(m[1]) / 60 FROM t;", "SELECT ttl(m[1]), maxwritetime(m[1]) / 60 FROM t;"},
		{
			"bare-calculation", maps, "INSERT INTO t (k) VALUES (CAST((bigint)1 + (bigint)2 AS int));",
			"INSERT INTO t (k) VALUES (CAST(((bigint)1 + (bigint)2) AS int));",
		},
		{
			"another-mistake-first", maps, "ALTER TABLE t WITH cdc = 'x' AND gc_grace_seconds = -1;",
			"ALTER TABLE t WITH cdc = true AND gc_grace_seconds = -1;",
		},
		{
			"chained-rename", prelude + table, "ALTER TABLE t RENAME k TO p AND c TO k;",
			"ALTER TABLE t RENAME p TO a AND k TO b;",
		},
		{
			"loose-option", maps, unified + "'target_sstable_size': '1MiB', 'min_sstable_size': '1MiB'};",
			unified + "'target_sstable_size': '2MiB', 'min_sstable_size': '1MiB'};",
		},
		{"strict-option", maps, unified + "'sstable_growth': 'NaN'};", unified + "'sstable_growth': 2};"},
		{
			"option-wording", maps, "ALTER TABLE t WITH speculative_retry = 'MIN(1ms,2ms)';",
			"ALTER TABLE t WITH speculative_retry = 'x';",
		},
		{
			"loose-date", prelude + "CREATE TABLE t (k int PRIMARY KEY, m map<text, timestamp>);",
			`INSERT INTO t JSON '{"k": 1, "m": {"a": "2026-1-5"}}';`,
			`INSERT INTO t JSON '{"k": 1, "m": {"2026-1-5": "2026-01-05"}}';`,
		},
		{
			"inner-type", maps, "INSERT INTO t (k) VALUES (60 * 60 * 24);",
			"INSERT INTO t (k) VALUES ((int)60 * 60 * 24);",
		},
		{
			"inner-type", prelude + "CREATE TABLE t (k text PRIMARY KEY);",
			"INSERT INTO t (k) VALUES ('é' + 'a' + 'b');", "INSERT INTO t (k) VALUES ('e' + 'a' + 'b');",
		},
		{
			"timeuuid-range", prelude + "CREATE TABLE t (k int, c timeuuid, PRIMARY KEY (k, c));",
			"SELECT * FROM t WHERE k = 1 AND c < max_timeuuid('9999-12-31');",
			"SELECT * FROM t WHERE k = 1 AND c < max_timeuuid('5235-12-31');",
		},
		{
			"unchecked-value", prelude + "CREATE TABLE t (k time PRIMARY KEY);",
			"INSERT INTO t (k) VALUES ('+8:05:00');", "INSERT INTO t (k) VALUES ('08:05:00+0100');",
		},
		{
			"loose-option", maps, "ALTER TABLE t WITH speculative_retry = 'MAX( 99p, 1ms)';",
			"ALTER TABLE t WITH speculative_retry = 'MAX(99p , 1ms)';",
		},
		{
			"old-zone", prelude + "CREATE TABLE t (k timestamp PRIMARY KEY);",
			"INSERT INTO t (k) VALUES ('1975-07-20 16:17 CET');",
			"INSERT INTO t (k) VALUES ('1981-07-20 16:17 CET'); INSERT INTO t (k) VALUES ('1975-07-20 16:17 UTC');",
		},
		{
			"tuple-for-type", prelude + "CREATE TYPE u (x int, y int); CREATE TABLE t (k frozen<u> PRIMARY KEY);",
			"INSERT INTO t (k) VALUES ((1, 2));", "INSERT INTO t (k) VALUES ({x: 1, y: 2});",
		},
		{"tombstone-wording", queue + "sim set tombstone_warn_threshold=1\nsim coordinator n2", read, point},
		{"remote-warning", queue + "sim set tombstone_warn_threshold=1\nsim coordinator n1", read, point},
		{"failure-wording", queue + "sim set tombstone_failure_threshold=1", read, point},
		{"strict-option", maps, ratio + "'NaN'};", ratio + "0.5};"},
		{"mixed-elements", maps, "SELECT [k, m] FROM t;", "SELECT [k, m[1]], (k, m) FROM t;"},
		{"untyped-argument", maps, "SELECT map_keys({1: 2}) FROM t;", "SELECT map_keys((map<int, int>){1: 2}) FROM t;"},
		{
			"untyped-argument", maps, "INSERT INTO t (k) VALUES (collection_max([1, 2]));",
			"INSERT INTO t (k) VALUES (collection_max((list<int>)[1, 2]));",
		},
		{"aggressive-expiry", prelude + table, "ALTER TABLE t WITH " + unsafe, "ALTER TABLE t WITH comment = '';"},
	} {
		e := start(t, c.before)
		met, avoided := noteIDs(e.Run(c.meets)...), noteIDs(e.Run(c.avoids)...)
		if c.id != "failure-wording" {
			avoided = strings.TrimSuffix(avoided, "failure-wording") // Every other ReadFailure has this line.
		}
		if met != c.id || avoided != "" {
			t.Errorf("%s: %q shows %q, and then %q shows %q", c.id, c.meets, met, c.avoids, avoided)
		}
	}
}

func noteIDs(results ...engine.Result) string {
	var ids []string
	for _, result := range results {
		for _, d := range result.Differences {
			ids = append(ids, d.ID)
		}
	}
	return strings.Join(ids, " ")
}
