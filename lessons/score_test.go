package lessons

import (
	"slices"
	"testing"
)

func openSource(t *testing.T, body string) *Task {
	t.Helper()
	lesson, err := Parse(file(body))
	if err != nil {
		t.Fatal(err)
	}
	task, err := Open(lesson, "a")
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func TestEachConditionEarnsItsPoints(t *testing.T) {
	task := openSource(t, `## A
~~~challenge a
Stop two nodes.
~~~
~~~condition One is down
=> nodes down: >= 1
=> points: 3
~~~
~~~condition Two are down
=> hidden: yes
=> nodes down: 2
~~~
~~~condition None has left
=> cluster size: 4
~~~
~~~forbid No waiting
sim wait
=> points: 2
~~~
~~~solution
sim stop n1,n2
~~~`)
	if got := task.challenge.Worths; !slices.Equal(got, []Worth{{3, false}, {1, true}, {1, false}, {2, false}}) {
		t.Errorf("the worths are %v", got)
	}
	for script, want := range map[string]int{
		"": 0, "junk": 0, "nodetool status": 0, "sim stop n1": 6, "sim stop n1\nsim wait 1s": 4, "sim stop n1,n2": 7,
	} {
		if v := task.Judge([]string{script}); v.Earned != want || v.Points != 7 {
			t.Errorf("%q earns %d of %d, and should earn %d of 7", script, v.Earned, v.Points, want)
		}
	}
}

func TestABudgetEarnsPointsOnlyWithUsefulRows(t *testing.T) {
	task := openSource(t, `## A
~~~setup
CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE k;
~~~
~~~challenge a
Store them.
~~~
~~~data
rows: 60
p int: <1..3>
n int: <shuffled>
~~~
~~~query top
ask: The top three
given: p
returns: n
order: n desc
limit: 3
points: 2
~~~
~~~condition One partition
=> partitions: 1
~~~
~~~solution
HELP
~~~`)
	const rest = "INSERT INTO t (p, n) VALUES (:p, :n); SELECT n FROM t WHERE p = :p LIMIT 3;"
	for key, want := range map[string]int{
		"(p))": 0, "(p, n))": 1, "(p, n)) WITH CLUSTERING ORDER BY (n DESC)": 3,
	} {
		if v := task.Judge([]string{"CREATE TABLE t (p int, n int, PRIMARY KEY " + key + ";", rest}); v.Earned != want {
			t.Errorf("the key %s earns %d, and should earn %d:%s", key, v.Earned, want, v.report())
		}
	}
}
