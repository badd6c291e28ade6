package syntax

import (
	"reflect"
	"strings"
	"testing"

	"ringside/engine/internal/base/fault"
)

// valid has one of each form of statement. It also seeds the fuzz test.
var valid = []string{
	`SELECT JSON DISTINCT a, b AS "B" FROM ks.t WHERE token(a, b) > token(1, 2) PER PARTITION LIMIT 1 LIMIT ? ` +
		`ALLOW FILTERING`,
	`select json, distinct, count (*), writetime(m['k']), cast(a AS text), (int) 1, (a + 1) * -b, ` +
		`u.f, m[1..], m[..2] from t`,
	`SELECT * FROM t WHERE (a, b) IN ((1, 2), ?) AND (c) > (1) AND ((d = 1)) AND m['k'] = 1 ` +
		`AND s CONTAINS KEY :k AND e IN ()`,
	`SELECT a FROM t GROUP BY a, floor(at, 1h) ORDER BY v ANN OF [1.0, -2e3], c DESC`,
	`INSERT INTO t (a, b, c) VALUES ({x: 1, "Y": {1: {}}}, (1, $$it's$$, null), [0xCAFE]) IF NOT EXISTS USING TTL 5 ` +
		`AND TIMESTAMP -1`,
	`INSERT INTO t JSON '{}' DEFAULT UNSET`,
	`UPDATE t USING TTL ? ` +
		`SET a = a -1, l = [1] + l, l[0] = 2, u.f = 3, s -= {1} WHERE k = 1 IF u.f != 2 AND l[0] IN (1, null)`,
	`DELETE a, m['k'], u.f FROM t USING TIMESTAMP 1 WHERE k IN ? IF EXISTS`,
	`BEGIN UNLOGGED BATCH USING TIMESTAMP 1 INSERT INTO t (a) VALUES (1) DELETE FROM t WHERE a = 1; APPLY BATCH`,
	`CREATE KEYSPACE IF NOT EXISTS k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1} ` +
		`AND durable_writes = false`,
	`CREATE COLUMNFAMILY t (key int, type frozen<map<text, tuple<int, ks.u>>> STATIC,
	   v vector<float, 3> MASKED WITH DEFAULT, p 'PointType', PRIMARY KEY ((key), type),)
	   WITH CLUSTERING ORDER BY (type DESC) AND COMPACT STORAGE AND read_repair = BLOCKING`,
	`ALTER TABLE IF EXISTS t ADD IF NOT EXISTS (a int, b set<int> STATIC)`,
	`ALTER TABLE t DROP (a, b) USING TIMESTAMP 1`, `ALTER TABLE t RENAME a TO b AND c TO d`,
	`ALTER TABLE t ALTER a TYPE int`,
	`ALTER TABLE t ALTER a MASKED WITH mask_inner(1, null)`,
	`ALTER TABLE t DROP COMPACT STORAGE`, `ALTER TABLE t WITH comment = ''`,
	`ALTER KEYSPACE k WITH durable_writes = true`, `CREATE TYPE u (a int, b text)`, `ALTER TYPE u ADD c int`,
	`CREATE CUSTOM INDEX IF NOT EXISTS i ON t (keys(m)) USING 'sai' WITH OPTIONS = {'a': 'b'}`,
	`CREATE INDEX ON t (keys)`,
	`CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL PRIMARY KEY (a)`,
	`ALTER MATERIALIZED VIEW v WITH comment = 'x'`,
	`CREATE OR REPLACE FUNCTION f(x int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS $$ return x; $$`,
	`CREATE AGGREGATE a(int) SFUNC f STYPE tuple<int, int> FINALFUNC g INITCOND (0, 0)`,
	`CREATE TRIGGER x ON t USING 'a.B'`,
	`DROP SCHEMA IF EXISTS k`, `DROP FUNCTION f(int)`, `DROP TRIGGER x ON t`,
	`DROP MATERIALIZED VIEW k.v`, `TRUNCATE TABLE t`, `USE "K"`,
	`CREATE ROLE r WITH PASSWORD = 'x' AND LOGIN = true AND ACCESS TO DATACENTERS {'a'}`,
	`CREATE USER u WITH PASSWORD 'x' NOSUPERUSER`,
	`ALTER ROLE 'r' WITH SUPERUSER = false`, `DROP USER IF EXISTS u`,
	`GRANT r TO s`, `GRANT SELECT, MODIFY ON k.t TO r`,
	`REVOKE ALL PERMISSIONS ON ALL TABLES IN KEYSPACE k FROM r`,
	`LIST ALL ON KEYSPACE k OF r NORECURSIVE`, `LIST ROLES OF r`,
	`ADD IDENTITY 'id' TO ROLE 'r'`, `DESC FULL SCHEMA WITH INTERNALS`, `DESCRIBE KEYSPACE`, `DESCRIBE k.t`,
	`COPY t (a, b) FROM 'a.csv', 'b.csv' WITH HEADER = TRUE AND NULL = '-'`, `COPY t TO STDOUT`,
	`SERIAL CONSISTENCY LOCAL_SERIAL`, `nodetool -h n2 repair --full ks`,
}

func mustParse(t *testing.T, text string) Statement {
	t.Helper()
	command, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return command.Statement
}

func TestEveryFormParses(t *testing.T) {
	for _, text := range valid {
		if statement := mustParse(t, text+";"); statement.Offset() != 0 {
			t.Errorf("%s: starts at %d", text, statement.Offset())
		}
	}
}

func TestConstants(t *testing.T) {
	for text, want := range map[string]Constant{
		"'it''s'": {Kind: String, Text: "it's"}, "$$a'b$$": {Kind: String, Text: "a'b"},
		"-12": {Kind: Integer, Text: "-12"},
		"1.":  {Kind: Float, Text: "1."}, "1e-3": {Kind: Float, Text: "1e-3"},
		"-infinity": {Kind: Float, Text: "-Infinity"},
		"TRUE":      {Kind: Boolean, Text: "TRUE"}, "0x": {Kind: Hex, Text: "0x"}, "null": {Kind: Null},
		"-1y2MO3µs": {Kind: Duration, Text: "-1y2MO3µs"}, "P1DT2H": {Kind: Duration, Text: "P1DT2H"},
		"P0001-03-00T02:10:00":                 {Kind: Duration, Text: "P0001-03-00T02:10:00"},
		"123e4567-e89b-12d3-a456-426614174000": {Kind: UUID, Text: "123e4567-e89b-12d3-a456-426614174000"},
	} {
		want.Pos = 26
		if got := mustParse(t, "INSERT INTO t (a) VALUES ("+text+")").(*Insert).Values[0].(*Constant); *got != want {
			t.Errorf("%s: got %#v, want %#v", text, *got, want)
		}
	}
}

func TestPrecedence(t *testing.T) {
	top := mustParse(t, "SELECT 1 - 2 - 3 * 4 FROM t").(*Select).Selectors[0].Term.(*Binary)
	if top.Left.String() != "1 - 2" || top.Right.String() != "3 * 4" {
		t.Errorf("split into %s and %s", top.Left, top.Right)
	}
}

func TestAssignments(t *testing.T) {
	var got []AssignOp
	update := mustParse(t, "UPDATE t SET a = 1 + 2, b = b + 1, c -= 1, d = [1] + d, e = e-1 WHERE k = 1")
	for _, a := range update.(*Update).Assignments {
		got = append(got, a.Op)
	}
	if want := []AssignOp{Assign, Add, Subtract, Prepend, Add}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMessagesAreCassandras(t *testing.T) {
	for _, c := range [][2]string{
		{"SELECT * FROM e.t WHERE v IS NULL ALLOW FILTERING",
			"line 1:29 mismatched input 'NULL' expecting K_NOT (...e.t WHERE v IS [NULL]...)"},
		{"SELECT * FROM e.t WHERE pk = 1 OR pk = 2",
			"line 1:31 no viable alternative at input 'OR' (...t WHERE pk = 1 [OR]...)"},
		{"SELECT * FROM e.t garbage",
			"line 1:18 mismatched input 'garbage' expecting EOF (SELECT * FROM e.t [garbage])"},
		{"SELEC * FROM e.t", "line 1:0 no viable alternative at input 'SELEC' ([SELEC]...)"},
		{"SELECT *, v FROM e.t", "line 1:8 mismatched input ',' expecting K_FROM (SELECT *[,]...)"},
		{"BEGIN BATCH SELECT * FROM e.t; APPLY BATCH",
			"line 1:12 mismatched input 'SELECT' expecting K_APPLY (BEGIN BATCH [SELECT]...)"},
		{"DELETE FROM e.t", "line 0:-1 mismatched input '<EOF>' expecting K_WHERE"},
		{"SELECT * FROM e.t WHERE txt = 'abc", "line 1:34 mismatched character '<EOF>' expecting '''"},
		{"SELECT * FROM e.tä", "line 1:17 no viable alternative at character 'ä'"},
		{"UPDATE e.c SET cnt = pk + 1 WHERE pk = 1", "Only expressions of the form X = X +<value> are supported."},
		{"UPDATE e.t SET v = 1, v = 2 WHERE pk = 1", "Multiple incompatible setting of column v"},
		{"CREATE TABLE e.x31 (from int PRIMARY KEY)",
			"line 1:20 no viable alternative at input 'from' (CREATE TABLE e.x31 ([from]...)"},
		{"\n\nSELECT *\n  FROM t WHERE a IN 1",
			"line 2:20 no viable alternative at input '1' (...FROM t WHERE a IN [1])"},
		{"ALTER TABLE t WITH comment = 'a' AND comment = 'b'", "Multiple definitions for property 'comment'"},
	} {
		text, want := c[0], c[1]
		if _, err := Parse(text); err == nil || err.Error() != want {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
}

// In these commands a ^ marks where the error must point.
func TestHints(t *testing.T) {
	for marked, want := range map[string]string{
		"SELECT * FROM a ^x INNER JOIN b y ON x.i = y.i":                  "no joins",
		"SELECT * FROM a^, b":                                             "no joins",
		"SELECT * FROM a ^x WHERE i = 1":                                  "aliases",
		"SELECT * FROM t WHERE a IN (^SELECT a FROM u)":                   "subqueries",
		"SELECT * FROM t WHERE a ^BETWEEN 1 AND 2":                        "both bounds",
		"SELECT * FROM t WHERE a ^NOT IN (1)":                             "does not match",
		"SELECT a FROM t GROUP BY a ^HAVING count(*) > 1":                 "HAVING",
		"SELECT * FROM t LIMIT 5 ^OFFSET 5":                               "OFFSET",
		"SELECT * FROM t LIMIT 5 ^WHERE a = 1":                            "in this order",
		"SELECT count(DISTINCT ^a) FROM t":                                "inside a function",
		"SELECT * ^FORM t":                                                "Did you mean FROM?",
		"SELECT * FROM t ^WEHRE a = 1":                                    "Did you mean WHERE?",
		"^SELCT * FROM t":                                                 "Did you mean SELECT?",
		"SELECT * FROM t\n^SELECT * FROM u":                               "semicolon",
		"SELECT * FROM t WHERE a = ^‘x’":                                  "curly quote",
		"SELECT * FROM t WHERE a = ^'x’;":                                 "a curly quote does not close it",
		`SELECT * FROM t WHERE a = ^"x"`:                                  "single quotes: 'x'",
		"SELECT * FROM t WHERE a = ^ana":                                  "single quotes: 'ana'",
		"SELECT * FROM t WHERE day = 2026^-01-15":                         "Dates",
		"SELECT * FROM t WHERE id = 123e4567-^e89b-12d3-a456-42661417":    "uuid",
		"INSERT INTO t (a) VALUES ('it'^s');":                             "apostrophe",
		"INSERT INTO t ^VALUES (1)":                                       "column names",
		"INSERT INTO t (a) VALUES (1)^, (2)":                              "one row",
		"UPDATE t SET a = 1^;":                                            "which rows",
		"UPDATE t SET a = 1 WHERE k = 1 ^USING TTL 1":                     "before SET",
		"BEGIN BATCH INSERT INTO t ^VALUES (1); APPLY BATCH":              "column names",
		"CREATE TABLE t (a varchar^(20) PRIMARY KEY)":                     "no length",
		"CREATE TABLE t (a int ^NOT NULL)":                                "NOT NULL",
		"CREATE TABLE t (a int ^AUTO_INCREMENT)":                          "uuid()",
		"CREATE TABLE t (a int, FOREIGN KEY ^(a) REFERENCES u (a))":       "foreign keys",
		"CREATE TABLE t (a int ^b int)":                                   "comma",
		"CREATE TABLE t (^order int PRIMARY KEY)":                         `"order"`,
		"CREATE TABLE t (a int, b int PRIMARY KEY ^(a, b))":               "comma before PRIMARY KEY",
		"CREATE ^DATABASE shop":                                           "KEYSPACE",
		"CREATE KEYSPACE my^-shop WITH replication = {}":                  "underscores",
		"CREATE KEYSPACE k WITH replication = {^class: 'SimpleStrategy'}": "'class'",
		"ALTER TABLE t ADD COLUMN a ^int":                                 "leaves out the word COLUMN",
		"GRANT ^INSERT ON t TO r":                                         "MODIFY",
	} {
		_, err := Parse(strings.Replace(marked, "^", "", 1))
		if err == nil {
			t.Errorf("%s: parsed", marked)
		} else if e := fault.From(err); e.Class != fault.Syntax || e.Offset != strings.Index(marked, "^") ||
			!strings.Contains(e.Hint, want) {
			t.Errorf("%s: %s at %d with hint %q, want %q", marked, e.Class, e.Offset, e.Hint, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, text := range []string{
		"SELECT " + strings.Repeat("(", 1e5),
		"SELECT 1" + strings.Repeat(" + 1", 1e4) + " FROM t",
		"SELECT a" + strings.Repeat(".a", 1e4) + " FROM t",
		"SELECT " + strings.Repeat("(int)", 1e4) + "1 FROM t",
		"SELECT a" + strings.Repeat(", a", MaxItems) + " FROM t",
		"SELECT * FROM t WHERE " + strings.Repeat("(", 1e5),
		"CREATE TYPE u (a " + strings.Repeat("list<", 1e5),
		"INSERT INTO t (a) VALUES ('" + strings.Repeat("x", MaxCommandBytes) + "')",
	} {
		if _, err := Parse(text); err == nil || fault.From(err).Class != fault.Limit {
			t.Errorf("%.40s: got %.80v, want a Limit", text, err)
		}
	}
}

func BenchmarkParseInsert(b *testing.B) {
	const statement = "INSERT INTO readings (sensor, at, temp, note) " +
		"VALUES ('sensor-17', 1756468800000, 24.7, 'steady');\n"
	script := strings.Repeat(statement, 1000)
	scanner := NewScanner(script)
	b.ReportAllocs()
	for b.Loop() {
		if _, found := scanner.Next(); !found {
			scanner = NewScanner(script)
		}
	}
}
