package store

import (
	"bytes"
	"cmp"

	"github.com/google/btree"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

const counterCacheBytes, cachedShardBytes = 4 << 20, 160

// counterCache holds the node's own shard of each counter whose increment it has led. As in Cassandra, a deletion
// does not remove an entry, so the next increment of a deleted counter starts from its old count.
type counterCache struct {
	shards *btree.BTreeG[*cachedShard]
	bytes  int
}

// Counter names one counter cell.
type Counter struct {
	Key        row.Key
	Clustering row.Clustering
	Column     schema.ColumnID
}

type cachedShard struct {
	Counter
	shard row.Shard
}

func (c *cachedShard) bytes() int { return cachedShardBytes + len(c.Key.Bytes) + len(c.Clustering) }

func (c *cachedShard) precedes(other *cachedShard) bool {
	order := cmp.Or(c.Key.Compare(other.Key), bytes.Compare(c.Clustering, other.Clustering))
	return order < 0 || order == 0 && c.Column < other.Column
}

// CachedShard is the shard that CacheShard was last given for a counter.
func (s *Store) CachedShard(counter Counter) (shard row.Shard, found bool) {
	if s.counters.shards == nil {
		return shard, false
	}
	cached, found := s.counters.shards.Get(&cachedShard{Counter: counter})
	if found {
		shard = cached.shard
	}
	return shard, found
}

// CacheShard remembers a shard. A full cache forgets the counters with the lowest tokens.
func (s *Store) CacheShard(counter Counter, shard row.Shard) {
	c, entry := &s.counters, &cachedShard{counter, shard}
	if c.shards == nil {
		c.shards = btree.NewG(8, (*cachedShard).precedes)
	}
	if _, replaced := c.shards.ReplaceOrInsert(entry); !replaced {
		c.bytes += entry.bytes()
	}
	for c.bytes > counterCacheBytes {
		lowest, _ := c.shards.DeleteMin()
		c.bytes -= lowest.bytes()
	}
}

func (c counterCache) clone() counterCache {
	if c.shards != nil {
		c.shards = c.shards.Clone()
	}
	return c
}

func (c *counterCache) evict(unwanted func(row.Key) bool) {
	if c.shards == nil {
		return
	}
	c.shards.Clone().Ascend(func(entry *cachedShard) bool {
		if unwanted(entry.Key) {
			c.shards.Delete(entry)
			c.bytes -= entry.bytes()
		}
		return true
	})
}
