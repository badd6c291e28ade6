package sstable

import (
	"math"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// deadlineRounding groups deadlines by the minute, as Cassandra's histogram of them does.
const deadlineRounding = 60

// Stats are what can be known of an SSTable without reading it.
type Stats struct {
	First, Last                row.Key
	MinTimestamp, MaxTimestamp int64
	// MaxDeadline is the last second of expiry or deletion; math.MaxInt64 if something lives for ever.
	MaxDeadline int64
	// MinDeadline is the first such second; math.MaxInt64 if there is none.
	MinDeadline int64
	// Covered spans the rows and range tombstones of all partitions together.
	Covered row.Slice

	Partitions, Rows int
	// Cells includes cell tombstones, which CellTombstones counts again.
	Cells, CellTombstones                            int
	RowDeletions, RangeDeletions, PartitionDeletions int
	HasStatic                                        bool

	// deadlines counts, for each minute, what expires or was deleted in it. stamps counts everything with a timestamp.
	deadlines map[int64]int
	stamps    int
}

func newStats() Stats {
	return Stats{
		MinTimestamp: math.MaxInt64,
		MaxTimestamp: math.MinInt64,
		MinDeadline:  math.MaxInt64,
		Covered:      row.Slice{Start: row.AllRows.End, End: row.AllRows.Start},
		deadlines:    map[int64]int{},
	}
}

// Tombstones counts deletions of every kind.
func (s *Stats) Tombstones() int {
	return s.CellTombstones + s.RowDeletions + s.RangeDeletions + s.PartitionDeletions
}

// HasDeadlines reports whether time alone can make anything here droppable.
func (s *Stats) HasDeadlines() bool { return len(s.deadlines) > 0 }

// DroppableRatio estimates the share of the content that was dead before the second gcBefore.
func (s *Stats) DroppableRatio(gcBefore int64) float64 {
	droppable := 0
	for minute, count := range s.deadlines {
		if minute*deadlineRounding < gcBefore {
			droppable += count
		}
	}
	return float64(droppable) / float64(s.stamps)
}

// note adds a stamp to the statistics. It returns 1 for a tombstone and 0 otherwise, for the caller to count.
func (s *Stats) note(stamp row.Stamp) int {
	if !stamp.Exists() {
		return 0
	}
	s.stamps++
	s.MinTimestamp = min(s.MinTimestamp, stamp.Timestamp)
	s.MaxTimestamp = max(s.MaxTimestamp, stamp.Timestamp)
	if stamp.Life == row.Plain {
		s.MaxDeadline = math.MaxInt64
		return 0
	}
	s.MinDeadline, s.MaxDeadline = min(s.MinDeadline, stamp.Deadline), max(s.MaxDeadline, stamp.Deadline)
	s.deadlines[(stamp.Deadline+deadlineRounding-1)/deadlineRounding]++
	if stamp.Life == row.Tombstone {
		return 1
	}
	return 0
}

func (s *Stats) noteHeader(table *schema.Table, h *row.Header) {
	if s.Partitions == 0 {
		s.First = h.Key
	}
	s.Last = h.Key
	s.Partitions++
	s.PartitionDeletions += s.note(h.Deletion)
	for _, tombstone := range h.Ranges {
		s.RangeDeletions += s.note(tombstone.Deletion)
		s.cover(table, tombstone.Slice)
	}
	if h.Static != nil {
		s.HasStatic = true
		s.noteRow(h.Static)
	}
}

func (s *Stats) noteRow(r *row.Row) {
	s.Rows++
	s.note(r.Marker)
	s.RowDeletions += s.note(r.Deletion)
	s.Cells += len(r.Cells)
	for i := range r.Cells {
		s.CellTombstones += s.note(r.Cells[i].Stamp)
	}
}

func (s *Stats) cover(table *schema.Table, slice row.Slice) {
	if row.ComparePositions(table, slice.Start, s.Covered.Start) < 0 {
		s.Covered.Start = slice.Start
	}
	if row.ComparePositions(table, slice.End, s.Covered.End) > 0 {
		s.Covered.End = slice.End
	}
}

// detach copies the keys, which would otherwise keep a compaction's inputs in memory.
func (s *Stats) detach() {
	for _, b := range []*[]byte{
		&s.First.Bytes, &s.Last.Bytes, (*[]byte)(&s.Covered.Start.Prefix), (*[]byte)(&s.Covered.End.Prefix),
	} {
		*b = append([]byte{}, *b...)
	}
}
