package lessons

import (
	"strings"
	"testing"
)

func TestALiteralFailsWithoutAReplay(t *testing.T) {
	const (
		fixed   = "has a fixed value in its list of columns"
		written = "only because of data that you wrote"
		right   = "SELECT age FROM people WHERE name = 'ada';"
	)
	selecting := func(list string) []string { return []string{strings.Replace(right, "age", list, 1)} }
	judgeAll(t, openExample(t, "one-member"), []attemptCase{
		{"a number", selecting("(int)37"), fixed},
		{"a text", selecting("(text)'37' AS age"), fixed},
		{"arithmetic", selecting("age * 0 + 37"), fixed},
		{"a total", selecting("count(*) + 36"), fixed},
		{"a function", selecting("blobAsInt(0x00000025)"), fixed},
		{"a row of one's own", []string{"INSERT INTO people (name, age) VALUES ('x', 37);",
			"SELECT age FROM people WHERE name = 'x';"}, written},
		{"a table of one's own", []string{"CREATE TABLE x (name int PRIMARY KEY); INSERT INTO x (name) VALUES (37);",
			"SELECT name FROM x WHERE name = 37;"}, written},
		{"a function of the column", selecting("max(CAST(age AS bigint))"), ""},
		{"after an experiment", []string{"INSERT INTO people (name, age) VALUES ('x', 1);", right}, ""},
		{"before a literal", append([]string{right}, selecting("(int)37")...), ""},
	})
}

func queryLesson(conditions, solution string) string {
	return "---\nformat: 2\nid: a\ntitle: A\nminutes: 5\n---\n## One\n```setup\n" +
		"CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE k;\n" +
		"CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t (id, n) VALUES (1, 5);\n```\n" +
		"```challenge c\nAsk.\n```\n```condition First\n" + conditions + "\n```\n```solution\n" + solution + "\n```\n"
}

func TestCheckAsksForAReplay(t *testing.T) {
	const (
		five    = `=> rows: [["5"]]`
		replay  = "\nUPDATE t SET n = 6 WHERE id = 1;\n=> replay: It changed.\n" + `=> rows: [["6"]]`
		second  = "\n```\n```condition Second\n=> hidden: yes\n"
		query   = "SELECT n FROM t WHERE id = 1;"
		literal = "line 15: a student can meet this condition by typing the expected values"
	)
	for _, c := range []struct{ name, conditions, solution, want string }{
		{"no replay", five, query, literal},
		{"a value", "=> value: 5", query, literal},
		{"a replay that changes nothing", five + strings.ReplaceAll(replay, "6", "5"), query, literal},
		{"a replay", five + replay, query, ""},
		{"a hidden replay", five + second + five + replay, query, ""},
		{"a cost alone", five + replay + second + "=> partitions: 1", query, "line 21: a query with the wrong rows"},
		{"a cost with the rows", five + replay + second + five + "\n=> partitions: 1", query, ""},
		{"the student's own table", five,
			"CREATE TABLE u (n int PRIMARY KEY); INSERT INTO u (n) VALUES (5); SELECT n FROM u;", ""},
		{"a calculation", five, "SELECT (int)2 + 3 FROM system.local;", ""},
	} {
		err := CheckFile(queryLesson(c.conditions, c.solution))
		if (err == nil) != (c.want == "") || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestWhatTheSolutionDoesIsNotALiteral(t *testing.T) {
	for _, solution := range []string{
		"SELECT n * 2 FROM t;",
		"UPDATE t SET n = 10 WHERE id = 1; SELECT n FROM t;",
	} {
		err := CheckFile(strings.Replace(queryLesson("=> value: 10", solution), "format: 2", "format: 1", 1))
		if err != nil {
			t.Errorf("%s: %v", solution, err)
		}
	}
}
