package store

import (
	"maps"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
)

const keyCacheSlots = 1024

// keyCache remembers where index entries are. A new entry evicts whichever one has its slot.
type keyCache []keySlot

type keySlot struct {
	token           int64
	sstable, offset int32
}

func (c keyCache) slot(t *sstable.SSTable, key row.Key) *keySlot {
	return &c[(uint64(key.Token)+uint64(t.ID))*0x9e3779b97f4a7c15>>32%keyCacheSlots]
}

func (r *reader) cachesKeys() bool { return r.env.KeyCacheBytes > 0 && r.Table.Options.CacheKeys }

func (r *reader) cachedEntry(t *sstable.SSTable, key row.Key) (entry sstable.Entry, hit bool, err error) {
	if !r.cachesKeys() {
		return entry, false, nil
	}
	if r.keys == nil {
		r.keys = make(keyCache, keyCacheSlots)
	}
	if slot := r.keys.slot(t, key); slot.token == key.Token && int(slot.sstable) == t.ID {
		entry, err = t.EntryAt(int(slot.offset))
		hit = err == nil && entry.Key.Compare(key) == 0
	}
	r.Metrics.KeyCache.note(hit)
	return entry, hit, err
}

func (r *reader) cacheEntry(t *sstable.SSTable, entry *sstable.Entry) {
	if r.cachesKeys() {
		*r.keys.slot(t, entry.Key) = keySlot{token: entry.Key.Token, sstable: int32(t.ID), offset: int32(entry.Offset)}
	}
}

// rowCache holds the merged first rows of partitions, and evicts the earliest cached.
type rowCache struct {
	heads map[string]*cachedHead
	order []string
	bytes int
}

type cachedHead struct {
	row.Partition
	// whole is set if the partition has no further rows.
	whole bool
	bytes int
}

func (c *rowCache) clone() rowCache {
	return rowCache{heads: maps.Clone(c.heads), order: slices.Clone(c.order), bytes: c.bytes}
}

func (c *rowCache) invalidate(key row.Key) {
	if head := c.heads[string(key.Bytes)]; head != nil {
		c.bytes -= head.bytes
		delete(c.heads, string(key.Bytes))
		c.order = slices.DeleteFunc(c.order, func(cached string) bool { return cached == string(key.Bytes) })
	}
}

func (c *rowCache) put(head *cachedHead, capacity int) {
	if c.heads == nil {
		c.heads = map[string]*cachedHead{}
	}
	name := string(head.Key.Bytes)
	c.heads[name] = head
	c.order = append(c.order, name)
	c.bytes += head.bytes
	for c.bytes > capacity {
		c.bytes -= c.heads[c.order[0]].bytes
		delete(c.heads, c.order[0])
		c.order = c.order[1:]
	}
}

func (s *Store) cachesRows(env Env) bool {
	return env.RowCacheBytes > 0 && s.Table.Options.CachedRows > 0
}

// throughRowCache answers from the cached head of the partition if the query ends within it.
func (r *reader) throughRowCache(key row.Key) (err error) {
	head, hit := r.rows.heads[string(key.Bytes)]
	if !hit {
		if head, err = r.readHead(key); err != nil {
			return err
		}
		r.rows.put(head, int(r.env.RowCacheBytes/r.env.ByteScale))
	}
	trial := new(*r.collector)
	err = trial.Add(head.Stream(r.cmd.Selection))
	stoppedEarly := !r.cmd.Reversed && len(trial.Fragments) > 0 && trial.Fragments[0].StoppedAt != nil
	enough := head.whole || stoppedEarly
	if !enough {
		_, beyond := row.Selection{Slices: r.cmd.Slices}.Split(r.Table, head.Rows[len(head.Rows)-1].Clustering)
		enough = len(beyond.Slices) == 0
	}
	r.Metrics.RowCache.note(hit && enough)
	if !enough {
		return r.collect(key, r.cmd.Selection)
	}
	if hit && r.env.Log.On() {
		r.log(event.Event{
			Kind: event.RowCache,
			Text: r.env.Node + " found the rows in its row cache, and read no memtable or SSTable.",
		})
	}
	r.collector = trial
	return err
}

func (r *reader) readHead(key row.Key) (*cachedHead, error) {
	// The cache serves later queries too, so it needs every column.
	query := r.cmd
	r.cmd = &read.Command{Table: r.Table, Keys: query.Keys}
	defer func() { r.cmd = query }()
	stream, err := r.partition(key, row.Everything)
	if err != nil {
		return nil, err
	}
	defer r.skipUnreached()
	head := &cachedHead{Partition: row.Partition{Table: r.Table, Header: stream.Header}}
	for {
		next, err := stream.Rows.Next()
		if err != nil {
			return nil, err
		}
		head.whole = next == nil
		if head.whole || len(head.Rows) == r.Table.Options.CachedRows {
			break
		}
		head.Rows = append(head.Rows, next)
	}
	head.bytes = len(codec.AppendPartition(nil, &head.Partition))
	return head, nil
}
