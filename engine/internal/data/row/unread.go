package row

import "ringside/engine/internal/data/schema"

// RangeSource finds a partition's range tombstones on demand, so that a read pays only for those that it reaches.
type RangeSource interface {
	// DeletionAt is the deletion that spans a row, or the zero Stamp.
	DeletionAt(Clustering) Stamp
	// Meeting lists at least the tombstones that overlap any of the slices.
	Meeting([]Slice) Ranges
}

// RangesMeeting lists at least the stream's range tombstones that overlap any of the slices, read or unread.
func (s *Stream) RangesMeeting(table *schema.Table, slices []Slice) Ranges {
	if s.Unread == nil {
		return s.Ranges
	}
	return MergeRanges(table, s.Ranges, s.Unread.Meeting(slices))
}

// mergedRanges is the unread range tombstones of a merge's sources.
type mergedRanges struct {
	table     *schema.Table
	sources   []RangeSource
	partition Stamp
}

// mergeUnread is nil if the sources have nothing unread. The partition's deletion hides the tombstones that are older.
func mergeUnread(table *schema.Table, streams []*Stream, partition Stamp) RangeSource {
	var sources []RangeSource
	for _, stream := range streams {
		if stream.Unread != nil {
			sources = append(sources, stream.Unread)
		}
	}
	if sources == nil {
		return nil
	}
	return &mergedRanges{table, sources, partition}
}

func (m *mergedRanges) DeletionAt(c Clustering) (newest Stamp) {
	for _, source := range m.sources {
		newest = Newer(newest, source.DeletionAt(c))
	}
	return newest
}

func (m *mergedRanges) Meeting(slices []Slice) Ranges {
	return m.byHalves(m.sources, slices).newerThan(m.partition)
}

func (m *mergedRanges) byHalves(sources []RangeSource, slices []Slice) Ranges {
	if len(sources) == 1 {
		return sources[0].Meeting(slices)
	}
	half := len(sources) / 2
	return MergeRanges(m.table, m.byHalves(sources[:half], slices), m.byHalves(sources[half:], slices))
}
