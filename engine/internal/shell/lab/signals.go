package lab

import (
	"fmt"
	"slices"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/storage/store"
)

// The points past which a signal raises an alert. They are this simulator's own choices, not Cassandra's.
const (
	largeRows         = 1000
	largeTimesMedian  = 5
	largePercent      = 25
	manyPartitions    = 10
	wideRows          = 1000
	hotPercent        = 20
	imbalancedPercent = 120
	// enoughSamples is the fewest rows or requests for an alert about skew. Fewer can be uneven by chance.
	enoughSamples = 100
)

const (
	hotKeysShown = 5
	noReads      = "No read yet."
	noRows       = "No rows yet."
)

// Signal is one thing to watch in production. Value is its worst case, and Place where that is.
type Signal struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Meaning string `json:"meaning"`
	Unit    string `json:"-"`
	Value   int    `json:"value"`
	Alert   bool   `json:"alert"`
	// Finding says in a sentence what was measured.
	Finding string `json:"finding"`
	Bars    []Bar  `json:"bars" ts:"nullable"`
	// Full is the value at which a bar should fill its chart, if there is one.
	Full int `json:"full,omitempty"`
	Place
}

// Signals measures all eight.
func (s Subject) Signals() ([]Signal, error) {
	found, err := s.census()
	if err != nil {
		return nil, err
	}
	all := []Signal{
		{
			Name: "size", Title: "Partition size", Unit: "rows",
			Meaning: "A partition is never split across nodes, so only its replicas do the work for a large one.",
		},
		{
			Name: "fanout", Title: "Partitions per request", Unit: "partitions",
			Meaning: "A read of one partition asks only its replicas. A read of many partitions asks many nodes.",
		},
		{
			Name: "slice", Title: "Clustering-slice width", Unit: "rows",
			Meaning: "Every row that a read examines takes time, even if the read does not return it.",
		},
		{
			Name: "hot", Title: "Hot keys", Unit: "%",
			Meaning: "Requests for one key all go to the same replicas, even if you add more nodes.",
		},
		{
			Name: "imbalance", Title: "Replica imbalance", Unit: "% of the mean",
			Meaning: "A few large partitions cannot spread evenly, and the fullest node fills first.",
		},
		{
			Name: "backlog", Title: "Compaction backlog", Unit: "tasks",
			Meaning: "While compactions wait, the number of SSTables grows, and each read merges more of them.",
		},
		{
			Name: "tombstones", Title: "Tombstone scans", Unit: "tombstones",
			Meaning: "A read must examine every tombstone in its slice, and it fails if there are too many.",
		},
		{
			Name: "repair", Title: "Repair age", Unit: "s",
			Meaning: "If a replica is not repaired within gc_grace_seconds, deleted data can return.",
		},
	}
	s.size(&all[0], found.partitions)
	s.reads(&all[1], &all[2], &all[6])
	s.hot(&all[3])
	s.imbalance(&all[4], found.nodeRows)
	s.backlog(&all[5])
	s.repair(&all[7])
	return all, nil
}

func (s Subject) size(signal *Signal, partitions []*partition) {
	var sizes spread
	var largest partition
	total, mostBytes := 0, 0
	for i, p := range partitions {
		sizes.add(p.rows, p.key)
		total, mostBytes = total+p.rows, max(mostBytes, p.bytes)
		if i == 0 || p.rows > largest.rows {
			largest = *p
		}
	}
	median := s.histogram(signal, sizes)
	signal.Alert = largest.rows > GuideRows || mostBytes > GuideBytes ||
		largest.rows >= largeRows && (largest.rows >= largeTimesMedian*median || largest.rows*100 >= largePercent*total)
	signal.Finding = noRows
	if len(partitions) > 0 {
		signal.Finding = fmt.Sprintf("The largest of %s has %s in %s; the median has %s.",
			count(len(partitions), "partition"), count(largest.rows, "row"),
			units.Size(largest.bytes), units.Number(median))
	}
}

func (s Subject) reads(fanout, slice, tombstones *Signal) {
	var partitions, widths, dead spread
	reads := s.Cluster.Requests(s.Table).Reads()
	for _, r := range reads {
		partitions.add(r.Partitions, r.Key)
		widths.add((r.Rows+max(r.Partitions, 1)-1)/max(r.Partitions, 1), r.Key)
		dead.add(r.Tombstones, r.Key)
	}
	describe := func(signal *Signal, d spread, verb, noun string, limit int) {
		median := s.histogram(signal, d)
		signal.Alert = signal.Value > limit
		signal.Finding = noReads
		if len(reads) > 0 {
			signal.Finding = fmt.Sprintf("The worst of %s "+verb+". The median is %s.",
				count(len(reads), "read"), count(signal.Value, noun), units.Number(median))
		}
	}
	describe(fanout, partitions, "touched %s", "partition", manyPartitions)
	describe(slice, widths, "examined %s per partition", "row", wideRows)
	describe(tombstones, dead, "examined %s", "tombstone", int(s.Cluster.Settings().TombstoneWarnThreshold))
}

func (s Subject) hot(signal *Signal) {
	traffic := s.Cluster.Requests(s.Table)
	requests := append(slices.Clip(traffic.Reads()), traffic.Writes()...)
	counts := map[string]int{}
	for _, r := range requests {
		counts[string(r.Key)]++
	}
	// Of keys that are equally busy, the one that was asked for first wins.
	for range hotKeysShown {
		var busiest []byte
		most := 0
		for _, r := range requests {
			if asked := counts[string(r.Key)]; r.Key != nil && asked > most {
				busiest, most = r.Key, asked
			}
		}
		if busiest != nil {
			place := s.place(busiest)
			signal.Bars = append(signal.Bars, Bar{Label: place.Partition, Value: most, Place: place})
			counts[string(busiest)] = 0
		}
	}
	signal.Finding = "No request has named a partition yet."
	if total := signal.tallest(); total > 0 {
		signal.Finding = fmt.Sprintf("The busiest key took %s of the last %s.",
			units.Number(signal.Value), count(len(requests), "request"))
		signal.Value = percent(signal.Value, len(requests))
		signal.Alert = len(requests) >= enoughSamples && signal.Value >= hotPercent
	}
}

// count writes a number with its noun: "1 row", "1,200 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return units.Number(n) + " " + noun
}

func percent(part, whole int) int { return (200*part + whole) / (2 * whole) }

// byNode gives a signal a bar for each node, and returns their total.
func (s Subject) byNode(signal *Signal, measure func(int, *cluster.Node, *store.Store) (value int, note string)) int {
	for i, n := range s.Cluster.Nodes() {
		value, note := measure(i, n, n.Store(s.Table))
		signal.Bars = append(signal.Bars, Bar{Label: n.Name, Value: value, Note: note, Place: Place{Node: n.Name}})
	}
	return signal.tallest()
}

func (s Subject) imbalance(signal *Signal, nodeRows []int) {
	if s.Cluster.Ring().Partitioner == ring.Ordered {
		signal.Meaning = "Keys that are kept in order fall into a few ranges, even if their partitions are small, " +
			"and the fullest node fills first."
	}
	total := s.byNode(signal, func(i int, _ *cluster.Node, held *store.Store) (int, string) {
		m := &held.Metrics
		return nodeRows[i], count(m.Writes, "write") + ", " + count(m.Reads+m.Scans, "read")
	})
	signal.Finding = noRows
	if total == 0 {
		signal.Bars, signal.Place = nil, Place{}
		return
	}
	mean := (total + len(nodeRows)/2) / len(nodeRows)
	signal.Finding = fmt.Sprintf("%s holds %s; the mean is %s, and the emptiest node holds %s.",
		signal.Node, count(signal.Value, "row"), units.Number(mean), units.Number(slices.Min(nodeRows)))
	signal.Value = percent(signal.Value*len(nodeRows), total)
	signal.Alert = total >= enoughSamples*len(nodeRows) && signal.Value >= imbalancedPercent
}

func (s Subject) backlog(signal *Signal) {
	s.byNode(signal, func(_ int, n *cluster.Node, held *store.Store) (int, string) {
		note := count(len(held.SSTables()), "SSTable")
		if held.Paused {
			note += ", compaction off"
		}
		return held.Pending(s.Cluster.Env(n, nil)), note
	})
	signal.Finding, signal.Alert = "No compaction is waiting.", signal.Value > 0
	for _, bar := range signal.Bars {
		if signal.Alert && bar.Node == signal.Node {
			signal.Finding = fmt.Sprintf("%s has %s waiting, with %s.",
				bar.Node, count(bar.Value, "compaction"), bar.Note)
		}
	}
}

// repair measures the time since each node's last repair. If there was none, it counts from the table's first write.
func (s Subject) repair(signal *Signal) {
	firstWrite, grace := s.Cluster.Requests(s.Table).FirstWriteAt/units.Second, s.Table.Options.GCGraceSeconds
	signal.Finding = noRows
	if firstWrite == 0 {
		return
	}
	s.byNode(signal, func(_ int, n *cluster.Node, held *store.Store) (int, string) {
		if held.RepairedAt == 0 {
			return int(s.now() - firstWrite), "never repaired"
		}
		return int(max(0, s.Cluster.Env(n, nil).Now-held.RepairedAt)), ""
	})
	signal.Full = int(grace)
	// With one copy there is no other replica to fall behind.
	signal.Alert = int64(signal.Value) > grace && len(s.Cluster.Replicas(s.Table, 0)) > 1
	signal.Finding = fmt.Sprintf("%s has gone %s without a repair; gc_grace_seconds is %s.",
		signal.Node, units.Time(int64(signal.Value)*units.Second), units.Time(grace*units.Second))
}
