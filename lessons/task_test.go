package lessons

import (
	"slices"
	"strings"
	"testing"
)

func openExample(t *testing.T, id string) *Task {
	t.Helper()
	task, err := Open(parseFile(t, "testdata/example-v1.md"), id)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

type attemptCase struct {
	name    string
	scripts []string
	// want is part of the verdict's report, or empty if the attempt passes.
	want string
}

func judgeAll(t *testing.T, task *Task, cases []attemptCase) {
	t.Helper()
	for _, c := range cases {
		if v := task.Judge(c.scripts); v.Passed != (c.want == "") || !strings.Contains(v.report(), c.want) {
			t.Errorf("%s: want %q in%s", c.name, c.want, v.report())
		}
	}
}

func TestStateChallenges(t *testing.T) {
	judgeAll(t, openExample(t, "one-file"), []attemptCase{
		{"typos do not count",
			[]string{"nodetol flush", "INSERT INTO nowhere (a) VALUES (1);", "nodetool flush\nnodetool compact"}, ""},
		{"a probe ignores USE", []string{"USE system;", "nodetool flush\nnodetool compact"}, ""},
		{"half done", []string{"nodetool flush"}, "club.people has 2 SSTables, but it should have 1 SSTable."},
		{"one node only", []string{"nodetool flush", "nodetool -h n1 compact"}, "has 2 SSTables"},
		{"a rule", []string{"BEGIN BATCH UPDATE people SET age = 37 WHERE name = 'ada' APPLY BATCH;"},
			"Your command “BEGIN BATCH"},
		{"a reset", []string{"SIM RESET"}, "removed the cluster of this challenge"},
		{"inside cqlsh", []string{"cqlsh -e 'TRUNCATE club.people'"}, "type the commands themselves"},
		{"too long", []string{strings.Repeat("HELP\n", maxCommands+1)}, "5000 commands at most"},
	})
	judgeAll(t, openExample(t, "one-member"), []attemptCase{
		{"an earlier command counts", []string{"select AGE from people where NAME='ada'", "nodetool status"}, ""},
		{"claims must meet in one command", []string{
			"SELECT age FROM people;", "SELECT name FROM people WHERE name = 'ada';",
		}, "Your SELECT returned (ada), but it should return (37)."},
		{"words in a comment", []string{"SELECT age /* WHERE name */ FROM people --WHERE name\n;"},
			"in this order: WHERE, name."},
	})
}

func TestDesignChallenges(t *testing.T) {
	const (
		table = `CREATE TABLE r (s text, d date, at timestamp, t double, h int, PRIMARY KEY ((s, d), at)) ` +
			`WITH CLUSTERING ORDER BY (at DESC);`
		write = `INSERT INTO r (s, d, at, t, h) VALUES (:station, :day, :at, :temp, :humidity);`
		three = `SELECT at, t, h FROM r WHERE s = :station AND d = :day LIMIT 3;`
		since = `SELECT count(*) FROM r WHERE s = :station AND d = :day AND at >= :since;`
	)
	edit := strings.ReplaceAll
	judgeAll(t, openExample(t, "newest-readings"), []attemptCase{
		{"plain", []string{table, write, three, since}, ""},
		{"typos, false starts and browsing", []string{
			"CREAT TABLE", edit(table, "((s, d), at)", "(s, at, d)"), write, "DROP TABLE r;", table,
			"CREATE TABLE junk (s text PRIMARY KEY);",
			"INSERT INTO junk (s) VALUES (:station);", edit(write, ":temp", "0"), write,
			"INSERT INTO r (s, d, at) VALUES ('s1', '2026-08-02', '2030-01-01');",
			edit(three, "LIMIT 3", "ALLOW FILTERING"), three, since,
			"SELECT * FROM r;", "SELECT * FROM r WHERE s = :station AND d = :day;", "sim stop n1", "USE system;",
		}, ""},
		{"the same tables, written otherwise", []string{table, edit(write, ":temp", "0"), three, since},
			"not met: A station's"},
		{"no write", []string{table, three, since}, "uses the markers"},
		{"no second SELECT", []string{table, write, three}, "a given time. You have not yet run a successful SELECT"},
		{"a refused SELECT", []string{table, write, edit(three, "d = :day", "h = 1")},
			"Your latest SELECT was refused"},
		{"the wrong way round", []string{edit(table, "DESC", "ASC"), write, three, since},
			"Check the order of the rows."},
		{"no limit", []string{table, write, edit(three, "LIMIT 3", ""), since}, "but it should return 3 rows."},
		{"other columns", []string{table, write, edit(three, "at, t, h", "*"), since},
			"Select exactly these, in this order: at, temp, humidity."},
		{"a bound that is off by one", []string{table, write, three, edit(since, ">=", ">")}, "not met: How many"},
		{"a constant for a marker", []string{table, write, edit(three, ":station", "'s1'"), since},
			"not met: A station's"},
		{"rows that overwrite each other", []string{
			"CREATE TABLE r (s text, d date, at timestamp, t double, h int, PRIMARY KEY ((s, d)));", write, three,
		}, "whether two rows got the same primary key."},
		{"a forbidden clause", []string{table, write, edit(three, ";", " ALLOW FILTERING;"), since},
			"not met: No filtering"},
	})
}

func TestFillGivesStatementsThatFindEachOther(t *testing.T) {
	task := openExample(t, "newest-readings")
	filled, unknown := task.Fill(task.challenge.Solution)
	results := task.start.clone().run(filled)
	if last := len(results) - 1; unknown != nil || len(results[last-1].Rows) != 3 || *results[last].Rows[0][0] == "0" {
		t.Errorf("the examples find nothing:\n%s", filled)
	}
	if filled, _ := task.Fill("-- Q1. Title\nSELECT * FROM t WHERE a = :day"); !strings.HasPrefix(filled, "-- Q1.") {
		t.Errorf("the title is lost:\n%s", filled)
	}
	const plain = "-- :station\nSELECT * FROM t WHERE a = ':day';"
	if filled, _ := task.Fill(plain); filled != plain {
		t.Errorf("got %s", filled)
	}
	_, unknown = task.Fill("SELECT * FROM t WHERE a = :temp AND b = :day AND c = ?")
	if !slices.Equal(unknown, []string{"temp", ""}) {
		t.Errorf("got %q", unknown)
	}
}

func TestCheckHoldsAChallengeToItsAnswers(t *testing.T) {
	lesson, err := Parse(file(`## A
~~~challenge a
Stop a node.
~~~
~~~condition One is down
=> nodes down: <= 1
~~~
~~~solution
sim stop n1
sim stop n2
~~~
~~~wrong
sim stop n1
~~~
~~~wrong
sim stopp n1
~~~
~~~view
node: n9
~~~`))
	if err != nil {
		t.Fatal(err)
	}
	got := Check(lesson).Error()
	for _, want := range []string{
		"line 8: this challenge passes before",
		"line 14: this solution does not pass:\n  not met: One is down. The cluster has 2 stopped nodes,",
		"line 18: this wrong answer should fail", "line 21: this answer has a typo", "line 25: no node n9",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestMeasuresOfTheCluster(t *testing.T) {
	lesson, err := Parse(file(`## A
~~~cql
sim reset nodes=3
CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
CREATE TABLE k.t (p int, c int, PRIMARY KEY (p, c));
INSERT INTO k.t (p, c) VALUES (1, 1);
INSERT INTO k.t (p, c) VALUES (2, 1);
nodetool flush
sim stop n3
CONSISTENCY QUORUM
INSERT INTO k.t (p, c) VALUES (1, 2);
~~~
~~~expect
consistency: QUORUM
events of hint-stored: 1
events of apply on n2: 1
hints: 1
hints on n2: 0
nodes down: 1
cluster size: 3
replicas agree: no
differing replicas: n3
partition count: 2
largest partition of k.t: 2
memtable partitions on n3: 0
commit log writes on n1: 1
sstable count: 1
~~~
~~~cql
sim start n3
sim wait 10s
nodetool flush
nodetool compact
nodetool tablestats k.t
~~~
~~~expect
hints: 0
replicas agree: yes
differing replicas:
groups on n2: 1
fates: kept
number of SSTable count: 1
~~~
~~~cql
CONSISTENCY ONE
SELECT count(*) AS n FROM k.t;
~~~
~~~expect
value of n: > 2
value: not 4
warnings: 1
warning: without partition key
rows discarded: 2
alerts: not backlog
backlog: 0
fanout: 2
~~~`))
	if err == nil {
		err = Check(lesson)
	}
	if err != nil {
		t.Error(err)
	}
}
