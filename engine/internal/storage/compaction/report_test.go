package compaction

import "testing"

func TestOutcomeIsInWholeSentences(t *testing.T) {
	for want, report := range map[string]Report{
		"It kept 1 cell and removed 1 old cell. It kept 1 tombstone, because the grace period is not over.": {
			Kept: 1, Shadowed: 1, HeldByGrace: 1,
		},
		"It kept 0 cells, found 2 expired cells and purged 2 tombstones.": {Expired: 2, Purged: 2},
		"It kept 0 cells. It kept 1 tombstone, because nodetool upgradesstables purges nothing.": {
			HeldByOverlap: 1, HeldBy: []string{upgrading},
		},
		"It kept 3 cells. It could not purge 1 tombstone, because older data may be in SSTable 2 and the memtable, " +
			"outside this compaction.": {
			Kept: 3, HeldByOverlap: 1, HeldBy: []string{"SSTable 2", "the memtable"},
		},
	} {
		if got := report.Outcome(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
