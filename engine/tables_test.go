package engine_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ringside/engine"
)

// A node keeps its stores in the order of their names, so each change of the schema moves other tables' stores.
func TestEachTableKeepsItsOwnRowsThroughChangesOfOthers(t *testing.T) {
	random, e := rand.New(rand.NewPCG(1, 2)), engine.New()
	run := func(format string, args ...any) engine.Result {
		t.Helper()
		results := e.Run(fmt.Sprintf(format, args...))
		for _, result := range results {
			if !result.OK {
				t.Fatal(result.Command, result.Error)
			}
		}
		return results[len(results)-1]
	}
	const replication = "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};"
	marks := []map[int]int{{}, {}, {}}
	for step := range 300 {
		keyspace, table := random.IntN(len(marks)), random.IntN(12)
		run("CREATE KEYSPACE IF NOT EXISTS k%d %s USE k%[1]d;", keyspace, replication)
		switch _, exists := marks[keyspace][table]; {
		case step%50 == 49:
			run("DROP KEYSPACE k%d;", keyspace)
			clear(marks[keyspace])
		case !exists:
			run("CREATE TABLE t%d (k int PRIMARY KEY); INSERT INTO t%[1]d (k) VALUES (%d);", table, step)
			marks[keyspace][table] = step
		case random.IntN(2) == 0:
			run("ALTER TABLE t%d ADD c%d int;", table, step)
		default:
			run("DROP TABLE t%d;", table)
			delete(marks[keyspace], table)
		}
		for keyspace, tables := range marks {
			for table, mark := range tables {
				if rows := run("SELECT k FROM k%d.t%d;", keyspace, table).Rows; len(rows) != 1 ||
					*rows[0][0] != fmt.Sprint(mark) {
					t.Fatalf("after step %d, k%d.t%d does not hold only %d", step, keyspace, table, mark)
				}
			}
		}
	}
}
