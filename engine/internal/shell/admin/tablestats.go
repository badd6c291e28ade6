package admin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/store"
)

func (c *call) size(bytes int) string {
	if c.has("-H") {
		return units.Size(bytes)
	}
	return strconv.Itoa(bytes)
}

// statsTables reads the arguments of tablestats, which unlike other commands may name several keyspaces.
func (c *call) statsTables() ([]*schema.Table, error) {
	tables, err := c.tables(c.args)
	if err == nil {
		return tables, nil
	}
	for _, word := range c.args {
		more, otherErr := c.tables([]syntax.Word{word})
		if otherErr != nil {
			return nil, err
		}
		tables = append(tables, more...)
	}
	return tables, nil
}

func (c *call) tableStats() error {
	n, err := c.localHost()
	if err != nil {
		return err
	}
	tables, err := c.statsTables()
	if err != nil {
		return err
	}
	c.println(fmt.Sprintf("Total number of tables: %d\n----------------", len(tables)))
	for len(tables) > 0 {
		keyspace, reads, writes, count := tables[0].Keyspace, 0, 0, 0
		for ; count < len(tables) && tables[count].Keyspace == keyspace; count++ {
			metrics := &n.Store(tables[count]).Metrics
			reads += metrics.Reads
			writes += metrics.Writes
		}
		c.println(fmt.Sprintf("Keyspace: %s\n\tRead Count: %d\n\tWrite Count: %d", keyspace, reads, writes))
		for _, table := range tables[:count] {
			if err := c.printStats(n, n.Store(table)); err != nil {
				return err
			}
		}
		c.println("----------------")
		tables = tables[count:]
	}
	return nil
}

func (c *call) stat(label string, value any) { c.println(fmt.Sprintf("\t\t%s: %v", label, value)) }

func (c *call) printStats(n *cluster.Node, s *store.Store) error {
	env, m := c.cluster.Env(n, nil), &s.Metrics
	amplification, err := s.Amplification(env)
	if err != nil {
		return err
	}
	partitionBytes, _, err := s.PartitionSizes()
	if err != nil {
		return err
	}
	partitions, err := s.Partitions()
	if err != nil {
		return err
	}
	c.stat("Table", s.Table.Name)
	bloomBytes, droppable := c.printSSTableStats(s, env.Now-s.Table.Options.GCGraceSeconds)
	c.stat("Number of partitions (estimate)", partitions)
	c.stat("Memtable cell count", s.Memtable.Cells)
	c.stat("Memtable data size", c.size(s.Memtable.Bytes))
	c.stat("Memtable switch count", m.Flushes)
	c.stat("Local read count", m.Reads)
	c.stat("Local write count", m.Writes)
	c.stat("Local read/write ratio", fmt.Sprintf("%.5f", store.Ratio(m.Reads, m.Writes)))
	c.printRepaired(s)
	c.stat("Bloom filter false positives", m.BloomFalsePositives)
	c.stat("Bloom filter false ratio",
		fmt.Sprintf("%.5f", store.Ratio(m.BloomFalsePositives, m.BloomFalsePositives+m.BloomNegatives+m.SSTablesRead)))
	c.stat("Bloom filter space used", c.size(bloomBytes))
	sizes := newSample(partitionBytes)
	c.stat("Compacted partition minimum bytes", sizes.percentile(0))
	c.stat("Compacted partition maximum bytes", sizes.percentile(100))
	c.stat("Compacted partition mean bytes", int(sizes.mean()))
	live := readSample(s, func(r store.ReadSample) int { return r.LiveRows })
	dead := readSample(s, func(r store.ReadSample) int { return r.Tombstones })
	c.stat("Average live cells per slice (last five minutes)", fmt.Sprintf("%.1f", live.mean()))
	c.stat("Maximum live cells per slice (last five minutes)", live.percentile(100))
	c.stat("Average tombstones per slice (last five minutes)", fmt.Sprintf("%.1f", dead.mean()))
	c.stat("Maximum tombstones per slice (last five minutes)", dead.percentile(100))
	c.stat("Droppable tombstone ratio", fmt.Sprintf("%.5f", droppable))
	c.stat("Write amplification", fmt.Sprintf("%.2f", amplification.Write))
	c.stat("Read amplification", fmt.Sprintf("%.2f", amplification.Read))
	c.stat("Space amplification", fmt.Sprintf("%.2f", amplification.Space))
	c.println("")
	return nil
}

func (c *call) printSSTableStats(s *store.Store, gcBefore int64) (bloomBytes int, droppableRatio float64) {
	files, largest := s.SSTables(), 0
	var levels [9]int
	for _, t := range files {
		largest = max(largest, t.Bytes())
		levels[t.Level]++
		droppableRatio += t.DroppableRatio(gcBefore) * float64(t.Bytes()) / float64(s.DiskBytes())
		if filter := t.Filter(); filter != nil {
			bloomBytes += int(filter.Cap()+7) / 8
		}
	}
	c.stat("SSTable count", len(files))
	c.stat("Max SSTable size", units.Size(largest))
	if s.Strategy.Name() == "leveled" {
		c.stat("SSTables in each level", strings.ReplaceAll(fmt.Sprint(levels), " ", ", "))
	}
	c.stat("Space used (live)", c.size(s.DiskBytes()))
	c.stat("Space used (total)", c.size(s.DiskBytes()))
	return bloomBytes, droppableRatio
}

func (c *call) printRepaired(s *store.Store) {
	unrepaired, repaired := s.ByRepair()
	percent := 100.0
	if s.DiskBytes() > 0 {
		percent = 100 * store.Ratio(repaired.DiskBytes(), s.DiskBytes())
	}
	c.stat("Percent repaired", strings.TrimSuffix(fmt.Sprintf("%.2f", percent), "0"))
	c.stat("Bytes repaired", units.Size(repaired.DiskBytes()))
	c.stat("Bytes unrepaired", units.Size(unrepaired.DiskBytes()))
}

// sample is sorted measurements. All its figures are 0 if there are none.
type sample []int

func newSample(values []int) sample {
	slices.Sort(values)
	return values
}

func readSample(s *store.Store, measure func(store.ReadSample) int) sample {
	var values []int
	for _, r := range s.Metrics.RecentReads() {
		values = append(values, measure(r))
	}
	return newSample(values)
}

func (s sample) percentile(p int) int {
	if len(s) == 0 {
		return 0
	}
	return s[max(0, (p*len(s)+99)/100-1)]
}

func (s sample) mean() float64 {
	sum := 0
	for _, value := range s {
		sum += value
	}
	return store.Ratio(sum, len(s))
}

func (c *call) tableHistograms() error {
	n, err := c.localHost()
	if err != nil {
		return err
	}
	tables, err := c.tables(c.args)
	if err != nil {
		return err
	}
	for _, table := range tables {
		s := n.Store(table)
		bytes, cells, err := s.PartitionSizes()
		if err != nil {
			return err
		}
		samples := []sample{
			readSample(s, func(r store.ReadSample) int { return r.SSTables }), newSample(bytes), newSample(cells),
		}
		rows := [][]string{{"Percentile", "SSTables", "Partition Size", "Cell Count"}, {"", "", "(bytes)", ""}}
		for i, label := range []string{"50%", "75%", "95%", "98%", "99%", "Min", "Max"} {
			p := []int{50, 75, 95, 98, 99, 0, 100}[i]
			rows = append(rows, []string{label, fmt.Sprintf("%d.00", samples[0].percentile(p)),
				strconv.Itoa(samples[1].percentile(p)), strconv.Itoa(samples[2].percentile(p))})
		}
		c.println(table.Keyspace + "/" + table.Name + " histograms")
		c.table(rows)
		c.println("")
	}
	return nil
}
