package engine_test

import (
	"strings"
	"testing"
)

func TestATombstoneCompactionWaitsForItsInterval(t *testing.T) {
	for interval, compacts := range map[string]bool{"1": true, "9223372036854775807": false} {
		e := start(t, "sim reset nodes=1\n"+prelude+`CREATE TABLE t (k int PRIMARY KEY) WITH gc_grace_seconds = 0 AND
			compaction = {'class': 'SizeTieredCompactionStrategy', 'tombstone_compaction_interval': `+interval+`};
			INSERT INTO t (k) VALUES (1); DELETE FROM t WHERE k IN (2, 3, 4);
			nodetool flush
			sim wait 1h`)
		history := e.Run("nodetool compactionhistory")[0].Text
		if strings.Contains(history, "There is no compaction history") == compacts {
			t.Errorf("an interval of %s gave %s", interval, history)
		}
	}
}
