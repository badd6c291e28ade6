package simulation

import (
	"maps"
	"slices"
	"testing"
)

// signs are the states that trials must reach for the checks to mean anything, each with what gives it away in the
// events.
type signs map[string]string

var historySigns = signs{
	"a tombstone is purged":                 " purged",
	"grace holds a tombstone back":          "the grace period is not over",
	"an SSTable holds a tombstone back":     "older data may be in SSTable",
	"the memtable holds a tombstone back":   "older data may be in the memtable",
	"an expired SSTable is deleted unread":  "fully expired SSTable",
	"an SSTable is compacted alone":         "above tombstone_threshold",
	"a size tier fills":                     "share a size tier",
	"level 2 overflows":                     "L2 holds",
	"a time window closes":                  "has closed with",
	"a unified level above 0 fills":         "overlap on level 1",
	"a cleanup removes data":                "no longer owns their",
	"a bloom filter is wrong":               "a false positive",
	"newer data ends a read":                "newer data already answers",
	"clustering bounds skip an SSTable":     "bounds miss the slice",
	"a limit leaves an SSTable unopened":    "stopped before its first row",
	"a partition tombstone ends a read":     "older than the partition tombstone",
	"the row cache answers":                 `"row-cache"`,
	"an index is searched":                  `"index-search"`,
	"a commit log is replayed":              `"replay"`,
	"hints are delivered":                   `"hints-delivered"`,
	"hints expire":                          `"hints-expired"`,
	"a read repairs a replica":              `"verb":"repair"`,
	"a read comes up short":                 `"short-read"`,
	"replicas disagree on a filter":         "read again without it",
	"a read speculates":                     "speculative_retry tries",
	"a request times out":                   `"timeout"`,
	"Merkle trees differ":                   `"compare"`,
	"a batch log is replayed":               "from its batch log",
	"an SSTable is anticompacted":           "(an anticompaction)",
	"a repair skips repaired data":          "incremental, so it skipped",
	"repaired SSTables are compacted apart": "the repaired SSTables separately",
	"an unrepaired tombstone is held back":  "only_purge_repaired_tombstones waits",
	"a write at ANY is lost":                "still counts as a success",
	"an unfinished Paxos round is finished": "finishes that first",
}

var raceSigns = signs{
	"a rival has a higher ballot":           "had promised a higher ballot",
	"an unfinished Paxos round is finished": "finishes that first",
	"a missed commit is sent again":         "The latest commit has not reached",
	"a Paxos result is unknown":             "replaced this proposal",
	"Paxos gives up":                        "so it stopped trying",
	"a coordinator stops in a request":      "stopped before it could answer",
	"a request times out":                   `"timeout"`,
	"a message is held":                     `"hold"`,
	"a read speculates":                     "speculative_retry tries",
	"a read repairs a replica":              `"verb":"repair"`,
	"a read comes up short":                 `"short-read"`,
	"a commit log is replayed":              `"replay"`,
	"hints are delivered":                   `"hints-delivered"`,
	"a batch log is replayed":               "from its batch log",
	"Merkle trees differ":                   `"compare"`,
}

// checkReach demands that every sign was seen, and everything else that is named was counted.
func checkReach(t *testing.T, tally map[string]int, wanted signs, counted ...string) {
	for _, state := range append(slices.Sorted(maps.Keys(wanted)), counted...) {
		if tally[state] == 0 {
			t.Errorf("no trial reached this state: %s", state)
		}
	}
}
