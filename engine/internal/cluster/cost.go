package cluster

import (
	"slices"
	"strconv"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/store"
)

// Stats is what a command cost.
type Stats struct {
	// Partitions counts the distinct partitions written, asked for or met by a scan.
	Partitions int `json:"partitions"`
	// Nodes are the replicas that were sent the request, sorted by name.
	Nodes []string `json:"nodes"`
	// SSTables counts those whose data was read, summed over the replicas.
	SSTables int `json:"sstables"`
	// RowsScanned counts live rows examined before filtering, on the replicas that returned data.
	RowsScanned int `json:"rows_scanned"`
	// Tombstones is the most that any one replica met.
	Tombstones int `json:"tombstones"`
	// Latency is how long the coordinator took to answer, in microseconds of the model.
	Latency int64 `json:"latency_us"`
}

// Stats is the cost so far.
func (r *Request) Stats() Stats {
	stats := Stats{
		Partitions:  r.cost.named + r.cost.scanned,
		Nodes:       make([]string, len(r.cost.replicas)),
		RowsScanned: r.cost.rows,
		Tombstones:  r.cost.tombstones(),
		Latency:     r.latency,
	}
	for i, replica := range r.cost.replicas {
		stats.Nodes[i] = replica.node.Name
		stats.SSTables += len(replica.sstables)
	}
	slices.Sort(stats.Nodes)
	return stats
}

type cost struct {
	replicas             []replicaCost
	named, scanned, rows int
	readFrom             schema.TableID
	// bulk marks a cost that runs on over many rows, and so is no sample of one request.
	bulk bool
	// earlierLatency is that of the rows before the present one.
	earlierLatency int64
	// These say which kind of request it was.
	wrote, swept, usedPaxos, conditional bool
	// The first partition is kept apart so that most requests need no map.
	firstTable schema.TableID
	firstKey   []byte
	others     map[string]bool
}

type replicaCost struct {
	node *Node
	// sstables is sorted, and holds the table's ID and then the SSTable's in each number.
	sstables []int64
	// A digest read that is repeated for data meets the same tombstones, which count once.
	dataTombstones, digestTombstones int
}

func (c *cost) of(n *Node) *replicaCost {
	for i := range c.replicas {
		if c.replicas[i].node == n {
			return &c.replicas[i]
		}
	}
	if c.replicas == nil {
		c.replicas = make([]replicaCost, 0, 3)
	}
	c.replicas = append(c.replicas, replicaCost{node: n})
	return &c.replicas[len(c.replicas)-1]
}

func (c *cost) name(table schema.TableID, key row.Key) {
	switch {
	case c.named == 0:
		c.firstTable, c.firstKey, c.named = table, key.Bytes, 1
	case table != c.firstTable || string(key.Bytes) != string(c.firstKey):
		if c.others == nil {
			c.others = map[string]bool{}
		}
		c.others[partitionID(table, key)] = true
		c.named = 1 + len(c.others)
	}
}

func partitionID(table schema.TableID, key row.Key) string {
	return strconv.Itoa(int(table)) + ":" + string(key.Bytes)
}

func (c *cost) addReading(replica *Node, table schema.TableID, reading *store.Reading, digestOnly bool) {
	own := c.of(replica)
	own.sstables = slices.Grow(own.sstables, len(reading.SSTables))
	for _, id := range reading.SSTables {
		ref := int64(table)<<32 | int64(id)
		if i, found := slices.BinarySearch(own.sstables, ref); !found {
			own.sstables = slices.Insert(own.sstables, i, ref)
		}
	}
	if digestOnly {
		own.digestTombstones += reading.Tombstones
		return
	}
	own.dataTombstones += reading.Tombstones
	c.rows += reading.LiveRows
}
