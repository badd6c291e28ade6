package engine_test

import (
	"slices"
	"testing"
)

func TestTombstonesWarnOnlyAboveTheThreshold(t *testing.T) {
	e := start(t, prelude+`CREATE TABLE t (k int, c int, PRIMARY KEY (k, c));
		sim set tombstone_warn_threshold=2
		INSERT INTO t (k, c) VALUES (1, 9); DELETE FROM t WHERE k = 1 AND c IN (1, 2, 3);`)
	for query, want := range map[string][]string{
		"SELECT c FROM t WHERE k = 1 AND c > 1": nil,
		"SELECT c FROM t WHERE k = 1 LIMIT 5": {"Read 1 live rows and 3 tombstone cells for query " +
			"SELECT * FROM ks.t WHERE k = 1 LIMIT 5 ALLOW FILTERING; token -4069959284402364209 " +
			"(see tombstone_warn_threshold)"},
	} {
		if got := e.Exec(query); !got.OK || !slices.Equal(got.Warnings, want) {
			t.Errorf("%s: got %q (%v), want %q", query, got.Warnings, got.Error, want)
		}
	}
}
