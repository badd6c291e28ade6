package simulation

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// dice makes the random choices of one set-up or one operation.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0x52696e67))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// setup is the cluster, the table and the temper of one history.
type setup struct {
	nodes       int
	partitioner string
	// factors is the replication factor of each datacenter.
	factors []int
	// A partition has groups × groupRows rows, numbered by the clustering columns c1 and c2.
	partitions, groups, groupRows int
	descending                    [2]bool
	// padding lengthens values, so that a partition spans several blocks of the row index.
	padding           int
	grace, defaultTTL int64

	hasMap, indexed, readRepair, hints, ownTimestamps bool
	// faults are stops, crashes, splits and drops. The others are wipes, skew and changes of the ring.
	faults, wipes, skew, moves bool

	script []string
}

const timeoutSeconds = 2

func newSetup(d dice) *setup {
	s := &setup{
		partitions: pick(d, 1, 2, 4, 8), groups: 3, groupRows: 2, descending: [2]bool{d.oneIn(3), d.oneIn(3)},
		grace: pick[int64](d, 0, 600, 3600, 86400, 864000), defaultTTL: pick[int64](d, 0, 0, 0, 0, 300),
		hasMap: !d.oneIn(3), readRepair: !d.oneIn(5), hints: d.oneIn(2), ownTimestamps: !d.oneIn(3),
		faults: !d.oneIn(5), wipes: d.oneIn(5), skew: d.oneIn(5), moves: d.oneIn(3),
	}
	if d.oneIn(4) {
		s.partitions, s.groups, s.groupRows, s.padding = 2, 5, 4, 300
	}
	s.factors = pick(d, []int{1}, []int{2}, []int{3}, []int{3}, []int{3}, []int{3, 2})
	s.nodes = len(s.factors) * (s.factors[0] + d.IntN(2))
	s.partitioner = pick(d, "murmur3", "murmur3", "ordered", "sha256-mod")
	s.describeCluster(d)
	s.describeTables(d)
	return s
}

func (s *setup) replicas() (total int) {
	for _, factor := range s.factors {
		total += factor
	}
	return total
}

func (s *setup) rows() int { return s.groups * s.groupRows }

func (s *setup) add(format string, args ...any) {
	s.script = append(s.script, fmt.Sprintf(format, args...))
}

func (s *setup) describeCluster(d dice) {
	s.add("sim reset nodes=%d dcs=%d racks=%d vnodes=%d partitioner=%s seed=%d", s.nodes, len(s.factors),
		1+d.IntN(s.factors[0]), pick(d, 1, 2, 4), s.partitioner, 1+d.IntN(1000))
	s.add("sim set write_request_timeout=%ds counter_write_request_timeout=%[1]ds read_request_timeout=%[1]ds "+
		"range_request_timeout=%[1]ds",
		timeoutSeconds)
	s.add("sim set hinted_handoff_enabled=%v%s", s.hints,
		pick(d, "", " memtable_flush_size=1KiB", " memtable_flush_size=256KiB", " memtable_flush_size=2MiB")+
			pick(d, "", " byte_scale=8192")+
			pick(d, "", " row_cache_size=1MiB", " row_cache_size=100MiB")+
			pick(d, "", "", "", " compaction_throughput=8KiB/s")+
			pick(d, "", "", "", " commitlog_total_space=2MiB")+
			pick(d, "", "", "", " key_cache_size=0MiB"))
}

func (s *setup) describeTables(d dice) {
	replication := fmt.Sprintf("'SimpleStrategy', 'replication_factor': %d", s.factors[0])
	if len(s.factors) > 1 || d.oneIn(2) {
		replication = "'NetworkTopologyStrategy'"
		for i, factor := range s.factors {
			replication += fmt.Sprintf(", '%s': %d", datacenter(i), factor)
		}
	}
	s.add("CREATE KEYSPACE everywhere WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 20};")
	s.add("CREATE TABLE everywhere.keys (p int PRIMARY KEY, v int);")
	s.add("CREATE KEYSPACE ks WITH replication = {'class': %s};", replication)
	s.add("USE ks;")
	s.add("CREATE TABLE counters (p int PRIMARY KEY, n counter);")
	s.add("CREATE TABLE register (p int PRIMARY KEY, v int) WITH gc_grace_seconds = 300000000;")
	options := []string{
		fmt.Sprintf("CLUSTERING ORDER BY (c1 %s, c2 %s)", direction(s.descending[0]), direction(s.descending[1])),
		fmt.Sprintf("gc_grace_seconds = %d AND default_time_to_live = %d", s.grace, s.defaultTTL),
		"compaction = " + strategy(d),
		"bloom_filter_fp_chance = " + pick(d, "0.01", "0.01", "0.5", "1.0"),
		fmt.Sprintf("caching = {'keys': 'ALL', 'rows_per_partition': '%s'}", pick(d, "NONE", "2", "ALL")),
		"speculative_retry = " + pick(d, "'99p'", "'NONE'"),
	}
	if !s.readRepair {
		options = append(options, "read_repair = 'NONE'")
	}
	columns, indexable := "s int STATIC, a int, b text", []string{"a", "s", "c2"}
	if s.hasMap {
		columns += ", m map<int, int>"
		indexable = append(indexable, "KEYS(m)", "ENTRIES(m)")
	}
	s.add("CREATE TABLE t (p int, c1 int, c2 int, %s, PRIMARY KEY (p, c1, c2)) WITH %s;",
		columns, strings.Join(options, " AND "))
	using := ""
	if s.partitioner == "murmur3" && !d.oneIn(3) {
		using = " USING 'sai'"
	}
	for _, target := range indexable {
		if d.oneIn(3) {
			s.add("CREATE INDEX ON t (%s)%s;", target, using)
			s.indexed = true
		}
	}
}

func datacenter(i int) string { return fmt.Sprint("datacenter", i+1) }

func direction(descending bool) string {
	if descending {
		return "DESC"
	}
	return "ASC"
}

// strategy has thresholds low enough for a few kilobytes to fill tiers, levels and windows.
func strategy(d dice) string {
	return "{'class': " + pick(d,
		"'SizeTieredCompactionStrategy'",
		"'SizeTieredCompactionStrategy', 'min_sstable_size': 0, 'min_threshold': 2, 'max_threshold': 3",
		"'LeveledCompactionStrategy', 'sstable_size_in_mb': 1, 'fanout_size': 2",
		"'LeveledCompactionStrategy', 'sstable_size_in_mb': 1, 'fanout_size': 2, 'single_sstable_uplevel': false",
		"'TimeWindowCompactionStrategy', 'compaction_window_unit': 'MINUTES'",
		"'TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS', 'min_threshold': 2",
		"'UnifiedCompactionStrategy', 'scaling_parameters': 'T3', 'min_sstable_size': '100KiB', "+
			"'target_sstable_size': '1MiB'",
		"'UnifiedCompactionStrategy', 'scaling_parameters': 'T4, L4'",
	) + pick(d, "", "", ", 'unchecked_tombstone_compaction': true, 'tombstone_compaction_interval': 600") +
		pick(d, "", "", "", ", 'only_purge_repaired_tombstones': true",
			", 'provide_overlapping_tombstones': 'CELL'") + "}"
}
