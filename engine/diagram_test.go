package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ringside/engine/internal/view"
	"ringside/engine/internal/view/chebotko"
)

const useK = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE k;"

// diagramOf runs scripts, and writes the diagram of the keyspace k with a line for each table and each query.
func diagramOf(t *testing.T, scripts ...string) string {
	t.Helper()
	e := New()
	for _, script := range scripts {
		for job := e.Start(script, Options{KeepGoing: true}); !job.Done(); {
			job.Step(100)
		}
	}
	question, _ := json.Marshal(view.Question{About: "diagram", Keyspace: "k", Scripts: scripts})
	answer, err := e.Inspect(question)
	var diagram chebotko.Diagram
	if err != nil || json.Unmarshal(answer, &diagram) != nil {
		t.Fatal(err, string(answer))
	}
	var lines []string
	for _, table := range diagram.Tables {
		line := strings.TrimSpace(table.Name+" "+table.ViewOf) + ":"
		for _, column := range table.Columns {
			line += fmt.Sprint(" ", column.Name, column.Marks)
		}
		lines = append(lines, strings.ReplaceAll(line, "[]", ""))
		for _, q := range table.Queries {
			lines = append(lines, fmt.Sprintf("  Q%d %q %q %q %v", q.Number, q.Title, q.Where, q.Order, q.Keyless))
		}
	}
	return strings.Join(lines, "\n")
}

func TestDiagram(t *testing.T) {
	for name, c := range map[string]struct {
		scripts []string
		want    string
	}{
		"marks": {[]string{useK + `
			CREATE TABLE rooms (price int, gone int, name text STATIC, at int, room int, day date, hotel text,
				PRIMARY KEY ((hotel, day), room, at)) WITH CLUSTERING ORDER BY (room ASC, at DESC);
			ALTER TABLE rooms DROP gone; CREATE INDEX ON rooms (price) USING 'sai';
			CREATE TABLE visits (hotel text PRIMARY KEY, n counter);`}, `
rooms: hotel[K] day[K] room[C↑] at[C↓] name[S] price[IDX]
visits: hotel[K] n[++]`},
		"equal, refused and whole-table SELECTs are left out": {[]string{
			useK + "CREATE TABLE t (a int, b int, c int, v int, PRIMARY KEY ((a, b), c));",
			"SELECT * FROM t; SELECT v FROM t WHERE v = 1; SELECT v FROM t WHERE a = 'text' AND b = 1;",
			"SELECT v FROM t WHERE a = 1 AND b = 1; SELECT c FROM k.t WHERE b = 2 AND a = 2;",
			"SELECT v FROM t WHERE a = 1 AND b IN (1) AND c > 1 ORDER BY c DESC;",
			"SELECT v FROM t WHERE a = 1 ALLOW FILTERING; SELECT v FROM t WHERE token(a, b) > 0;",
		}, `
t: a[K] b[K] c[C↑] v
  Q1 "" ["a = ?" "b = ?"] "" false
  Q2 "" ["a = ?" "b IN ?" "c > ?"] "c DESC" false
  Q3 "" ["a = ?"] "" true
  Q4 "" ["token(a, b) > ?"] "" true`},
		"comments name the queries": {[]string{useK + `
			CREATE TABLE notes (k int PRIMARY KEY) WITH comment = 'Made in Q2.';
			CREATE TABLE sales (k int PRIMARY KEY) WITH comment = 'Q4. Sales of Q3 by shop; Q2: One sale';
			CREATE TABLE shops (k int PRIMARY KEY);
			SELECT * FROM sales WHERE k = 1;
			-- Q1. Find a shop
			SELECT * FROM shops WHERE k = 1;
			// Q2
			SELECT * FROM sales WHERE k IN (1);`}, `
shops: k[K]
  Q1 "Find a shop" ["k = ?"] "" false
sales: k[K]
  Q2 "One sale" ["k IN ?"] "" false
  Q4 "Sales of Q3 by shop" [] "" false
notes: k[K]`},
		"another keyspace and an earlier cluster do not count": {[]string{
			useK + "CREATE TABLE t (k int PRIMARY KEY); SELECT * FROM t WHERE k = 1;", "sim reset",
			useK + "CREATE TABLE t (k int PRIMARY KEY);",
			"CREATE KEYSPACE o WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE o;",
			"CREATE TABLE t (k int PRIMARY KEY); SELECT * FROM t WHERE k IN (1);",
		}, `
t: k[K]`},
	} {
		if got := diagramOf(t, c.scripts...); got != c.want[1:] {
			t.Errorf("%s: got\n%s\nwant%s", name, got, c.want)
		}
	}
}
