// Package store is one table on one node: its memtable, SSTables, indexes and caches, and the read
// path, flushes and compactions that tie them together.
package store

import (
	"slices"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/memtable"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
)

// Tuning is the settings that a store obeys. Sizes are as in cassandra.yaml, before scaling.
type Tuning struct {
	// ByteScale divides the byte thresholds of flushing, compaction and the commit log.
	ByteScale                 int64
	MemtableBytes             int64
	KeyCacheBytes             int64
	RowCacheBytes             int64
	TombstoneFailureThreshold int64
}

// Env is what a store needs from its node for one operation.
type Env struct {
	*Tuning
	Node string
	// Now is the node's clock in seconds.
	Now int64
	Log *event.Log
	// TokenBits is the width of the partitioner's tokens.
	TokenBits int
	// Budget is charged for a read's work.
	Budget *budget.Budget
}

// Store is one table on one node. Other packages may read its exported fields.
type Store struct {
	Table    *schema.Table
	Strategy compaction.Strategy
	Memtable *memtable.Memtable
	Metrics  Metrics
	// History is the latest compactions, oldest first.
	History []compaction.Report
	// LastMerge holds the newest compaction's inputs so that it can be shown, unless they were large.
	LastMerge *Merge
	// Paused is set while no compaction starts by itself. It follows the table's option until nodetool changes it.
	Paused bool
	// RepairedAt is the second of the last repair, or 0.
	RepairedAt int64

	// files are in ascending order of ID.
	files           []file
	lastID          int
	memtableIndexes []*index.Segment
	memory          compaction.Memory
	keys            keyCache
	rows            rowCache
	counters        counterCache
	// awaitsTime is set if any of the files has a deadline.
	awaitsTime bool
	// shared is set while a clone may have the same files and keys. See unshare.
	shared bool
}

// file is an SSTable with what the node keeps beside it.
type file struct {
	*sstable.SSTable
	indexes []*index.Segment
	reads   int
}

// New makes an empty store.
func New(table *schema.Table) (*Store, error) {
	s := &Store{Memtable: memtable.New(table)}
	return s, s.Alter(table)
}

// Clone is a checkpoint. It shares the SSTables, and the memtable until either side writes.
func (s *Store) Clone() *Store {
	s.shared = true
	clone := *s
	clone.Memtable = s.Memtable.Clone()
	clone.Metrics = s.Metrics.clone()
	clone.History = slices.Clip(s.History)
	clone.files, clone.rows, clone.counters = slices.Clip(s.files), s.rows.clone(), s.counters.clone()
	clone.memtableIndexes = nil
	for _, segment := range s.memtableIndexes {
		clone.memtableIndexes = append(clone.memtableIndexes, segment.Clone())
	}
	return &clone
}

// unshare comes before any change to the key cache or to a file. Adding a file needs no copy, because no clone sees
// past the end of its own list.
func (s *Store) unshare() {
	if s.shared {
		s.files, s.keys, s.shared = slices.Clone(s.files), slices.Clone(s.keys), false
	}
}

// Alter switches to a new version of the table. No SSTable is rewritten.
func (s *Store) Alter(table *schema.Table) error {
	strategy, err := compaction.Parse(table.Options.Compaction)
	if err != nil {
		return err
	}
	s.unshare()
	if s.Strategy != nil && strategy.Name() != s.Strategy.Name() {
		// Another strategy would merge across levels and make their SSTables overlap, so all go back to level 0.
		for i, f := range s.files {
			s.files[i].SSTable = atLevel(f.SSTable, 0)
		}
	}
	if s.Strategy == nil || s.Paused != s.Strategy.Common().Enabled {
		s.Paused = !strategy.Common().Enabled
	}
	s.Table, s.Strategy = table, strategy
	for i := range s.files {
		if s.files[i].indexes, err = s.buildIndexes(s.files[i].SSTable, s.files[i].indexes); err != nil {
			return err
		}
	}
	return s.reloadMemtable()
}

// reloadMemtable sorts and indexes the memtable's rows under the current table.
func (s *Store) reloadMemtable() error {
	old, counters := s.Memtable, s.counters
	s.Forget()
	s.counters = counters
	s.Memtable.Bytes = old.Bytes
	return old.Scan(read.WholeRing(), row.Everything).Each(func(stream *row.Stream) error {
		partition, err := stream.Collect(s.Table)
		s.Replay(partition, 0)
		return err
	})
}

// Forget loses what is only in memory, as a crash does.
func (s *Store) Forget() {
	s.resetMemtable()
	s.keys, s.rows, s.counters = nil, rowCache{}, counterCache{}
}

func (s *Store) resetMemtable() {
	s.Memtable = memtable.New(s.Table)
	s.memtableIndexes = s.newSegments()
}

// Truncate loses all data.
func (s *Store) Truncate() {
	s.Forget()
	s.files, s.LastMerge, s.awaitsTime = nil, nil, false
}

// Apply takes in a write whose encoded size is bytes.
func (s *Store) Apply(update *row.Partition, bytes int) {
	s.Metrics.noteWrite(update.Key, bytes)
	s.Replay(update, bytes)
}

// Replay is Apply for a write that has been counted before.
func (s *Store) Replay(update *row.Partition, bytes int) {
	s.Memtable.Apply(update, bytes)
	s.rows.invalidate(update.Key)
	for _, segment := range s.memtableIndexes {
		_ = segment.Add(update.Stream(row.Everything)) // Reading from memory cannot fail.
	}
}

// SSTables lists the SSTables in ascending order of ID.
func (s *Store) SSTables() []*sstable.SSTable {
	tables := make([]*sstable.SSTable, len(s.files))
	for i, f := range s.files {
		tables[i] = f.SSTable
	}
	return tables
}

// DiskBytes is the size of all SSTables.
func (s *Store) DiskBytes() int { return compaction.TotalBytes(s.SSTables()) }

// Damage flips a bit in the SSTable with this ID, as a failing disk might.
func (s *Store) Damage(id, offset int) {
	s.unshare()
	for i, f := range s.files {
		if f.ID == id {
			s.files[i].SSTable = f.Damaged(offset)
		}
	}
}

func atLevel(t *sstable.SSTable, level int) *sstable.SSTable {
	moved := *t
	moved.Level = level
	return &moved
}
