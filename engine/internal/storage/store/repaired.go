package store

import (
	"math"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/memtable"
	"ringside/engine/internal/storage/sstable"
)

// Part is a view of the SSTables that pass a test, to be read and not changed.
func (s *Store) Part(test func(*sstable.SSTable) bool) *Store {
	part := &Store{Table: s.Table, Strategy: s.Strategy, Memtable: memtable.New(s.Table)}
	part.files = slices.DeleteFunc(slices.Clone(s.files), func(f file) bool { return !test(f.SSTable) })
	return part
}

// ByRepair divides the data into a view of the unrepaired, with the memtable, and a view of the repaired.
func (s *Store) ByRepair() (unrepaired, repaired *Store) {
	unrepaired = s.Part(func(t *sstable.SSTable) bool { return !t.Repaired })
	unrepaired.Memtable = s.Memtable
	return unrepaired, s.Part(func(t *sstable.SSTable) bool { return t.Repaired })
}

// Anticompactions lists the rewrites after which each unrepaired SSTable is either wholly inside the ranges of a
// repair or wholly outside them. The function overlap says how those ranges lie to the tokens of an SSTable.
func (s *Store) Anticompactions(
	inRepair func(row.Key) bool, overlap func(first, last int64) (some, all bool),
) (tasks []*compaction.Task) {
	straddling := slices.DeleteFunc(s.SSTables(), func(t *sstable.SSTable) bool {
		some, all := overlap(t.First.Token, t.Last.Token)
		return t.Repaired || !some || all
	})
	slices.SortStableFunc(straddling, func(a, b *sstable.SSTable) int { return a.First.Compare(b.First) })
	// Cassandra takes them two at a time, so that a repair does not double the number of files.
	for pair := range slices.Chunk(straddling, 2) {
		tasks = append(tasks, &compaction.Task{
			Inputs: pair, InRepair: inRepair,
			Reason: "a repair first separates the ranges that it compares from all others (an anticompaction)",
		})
	}
	return tasks
}

// MarkRepaired moves the unrepaired SSTables that pass a test to the repaired set, and returns their IDs.
func (s *Store) MarkRepaired(test func(*sstable.SSTable) bool) (ids []int) {
	s.unshare()
	for i, f := range s.files {
		if f.Repaired || !test(f.SSTable) {
			continue
		}
		marked := atLevel(f.SSTable, f.Level)
		collides := func(other file) bool { return other.Repaired && other.Level == f.Level && other.Overlaps(marked) }
		if slices.ContainsFunc(s.files, collides) {
			marked.Level = 0
		}
		marked.Repaired = true
		s.files[i].SSTable, ids = marked, append(ids, f.ID)
	}
	return ids
}

// meetUnrepaired takes the oldest deadline of a source that the read uses. With only_purge_repaired_tombstones, a read
// sends every tombstone that is not older than the unrepaired ones that it meets, even after gc_grace.
func (r *reader) meetUnrepaired(minDeadline int64) {
	if r.Strategy.Common().OnlyPurgeRepaired {
		r.collector.KeepTombstonesFrom(minDeadline)
	}
}

func (r *reader) meet(f *file) {
	if !f.Repaired {
		r.meetUnrepaired(f.MinDeadline)
	}
}

// meetPartition is meetUnrepaired for the memtable's part of a partition that it holds.
func (r *reader) meetPartition(key row.Key, selection row.Selection) {
	switch {
	case !r.Strategy.Common().OnlyPurgeRepaired:
	case r.canSettle(selection):
		r.meetByName(r.Memtable.MinDeadlineOf(key))
	default:
		r.meetUnrepaired(r.Memtable.MinDeadline)
	}
}

// meetByName is meetUnrepaired for a read of named rows. There, Cassandra takes a source without a deadline for one
// whose tombstones are very old.
func (r *reader) meetByName(minDeadline int64) {
	if minDeadline == math.MaxInt64 {
		minDeadline = 0
	}
	r.meetUnrepaired(minDeadline)
}

// meetNamedRows is meet for a read of named rows, where an SSTable counts only if it has something of them. It returns
// a stream in place of the one that it has read.
func (r *reader) meetNamedRows(f *file, stream *row.Stream, selection row.Selection) (*row.Stream, error) {
	if f.Repaired || !r.Strategy.Common().OnlyPurgeRepaired {
		return stream, nil
	}
	p, err := collectStored(r.Table, stream, selection)
	p.Ranges = p.Ranges.Within(r.Table, selection.Slices...)
	if !p.IsEmpty() {
		r.meetByName(f.MinDeadline)
	}
	return p.Stream(row.Selection{Slices: row.Everything.Slices, Reversed: selection.Reversed}), err
}
