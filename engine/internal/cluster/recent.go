package cluster

import (
	"slices"

	"ringside/engine/internal/data/schema"
)

// TrafficWindow is how many of a table's latest reads, and of its writes, are remembered.
const TrafficWindow = 1000

// Sample is what one request cost, as its coordinator saw it.
type Sample struct {
	// Key is the first partition that the request named. A scan has none.
	Key                          []byte
	Partitions, Rows, Tombstones int
	// Latency is in microseconds.
	Latency int64
}

// Requests are the latest requests to one table.
type Requests struct {
	table schema.TableID
	// FirstWriteAt is in microseconds, and 0 before any write.
	FirstWriteAt  int64
	reads, writes []Sample
	// readTimes are those of the reads that needed no speculative retry.
	readTimes Histogram
	seconds   []*Second
}

// Reads are the latest reads, oldest first.
func (t *Requests) Reads() []Sample { return latest(t.reads) }

// Writes are the latest writes, oldest first.
func (t *Requests) Writes() []Sample { return latest(t.writes) }

func latest(samples []Sample) []Sample { return samples[max(0, len(samples)-TrafficWindow):] }

// Requests is a table's recent traffic.
func (c *Cluster) Requests(table *schema.Table) *Requests {
	if i := c.findRequests(table.ID); i >= 0 {
		return &c.requests[i]
	}
	return &Requests{}
}

func (c *Cluster) findRequests(table schema.TableID) int {
	for i := range c.requests {
		if c.requests[i].table == table {
			return i
		}
	}
	return -1
}

func (c *Cluster) requestsTo(table schema.TableID) *Requests {
	i := c.findRequests(table)
	if i < 0 {
		i = len(c.requests)
		c.requests = append(c.requests, Requests{table: table})
	}
	return &c.requests[i]
}

// cloneRequests can share the samples, because they are only ever appended to.
func cloneRequests(all []Requests) []Requests {
	all = slices.Clone(all)
	for i := range all {
		all[i].reads, all[i].writes = slices.Clip(all[i].reads), slices.Clip(all[i].writes)
		all[i].readTimes = all[i].readTimes.Clone()
	}
	return all
}

// remember files a finished request under its table. One that both read and wrote is a write.
func (r *Request) remember(latency int64) {
	c, table := r.c, r.cost.readFrom
	if r.cost.named > 0 {
		table = r.cost.firstTable
	}
	if len(r.cost.replicas) == 0 || c.byID(table) == nil {
		return
	}
	if latency > 0 && !r.disconnected() {
		r.coordinator.Latencies[r.kind()].Add(latency)
	}
	t := c.requestsTo(table)
	samples := &t.reads
	if r.cost.wrote {
		samples = &t.writes
		if t.FirstWriteAt == 0 {
			t.FirstWriteAt = c.now
		}
	}
	if r.cost.bulk {
		return
	}
	if len(*samples) == cap(*samples) {
		recent := latest(*samples)
		*samples = append(make([]Sample, 0, 2*len(recent)+1), recent...)
	}
	*samples = append(*samples,
		Sample{r.cost.firstKey, r.cost.named + r.cost.scanned, r.cost.rows, r.cost.tombstones(), latency})
}

func (c *cost) tombstones() (most int) {
	for _, replica := range c.replicas {
		most = max(most, replica.dataTombstones, replica.digestTombstones)
	}
	return most
}
