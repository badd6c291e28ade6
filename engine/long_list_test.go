package engine_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ringside/engine"
)

// A replica reads the rows of a long IN list in batches, and must not lose any between two batches or two pages.
func TestALongListOfRowsIsReadWholeInBothDirections(t *testing.T) {
	const rows = 12_000
	var names, deleted, want []string
	for c := range rows {
		names = append(names, strconv.Itoa(c))
		if c%3 == 0 {
			deleted = append(deleted, names[c])
		} else if c < 6000 || c > 6010 {
			want = append(want, names[c])
		}
	}
	e, where := engine.New(), " WHERE p = 0 AND c IN ("+strings.Join(names, ",")+")"
	for _, result := range e.Run(fmt.Sprintf(`
		CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
		CREATE TABLE k.t (p int, c int, v int, PRIMARY KEY (p, c));
		UPDATE k.t SET v = 1 %s;
		nodetool flush
		DELETE FROM k.t WHERE p = 0 AND c IN (%s);
		DELETE FROM k.t WHERE p = 0 AND c >= 6000 AND c <= 6010;`, where, strings.Join(deleted, ","))) {
		if !result.OK {
			t.Fatal(result.Error)
		}
	}
	for _, ending := range []string{"", " ORDER BY c DESC", " AND v = 1 ALLOW FILTERING"} {
		var got []string
		for _, row := range e.Exec("SELECT c FROM k.t" + where + ending).Rows {
			got = append(got, *row[0])
		}
		if strings.HasSuffix(ending, "DESC") {
			slices.Reverse(got)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %d rows, and not the %d that are live", ending, len(got), len(want))
		}
	}
}
