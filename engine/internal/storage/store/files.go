package store

import (
	"fmt"
	"slices"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/memtable"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
)

// IsFull reports whether the memtable has reached the size at which it is flushed, divided by scale.
func (s *Store) IsFull(tuning *Tuning, scale int64) bool {
	return int64(s.Memtable.Bytes)*tuning.ByteScale >= tuning.MemtableBytes/scale
}

// Flush writes the memtable out as an SSTable, if it holds anything. The reason is a clause.
func (s *Store) Flush(env Env, reason string) error {
	if s.Memtable.Partitions() == 0 {
		return nil
	}
	sorted := row.MergeScanners(s.Table, false, s.Memtable.Scan(read.WholeRing(), row.Everything))
	t, err := s.write(env, sorted, s.Memtable.Bytes)
	if err != nil {
		return err
	}
	flushed := s.Memtable
	s.resetMemtable()
	if t == nil {
		return nil
	}
	s.Metrics.Flushes++
	s.Metrics.BytesFlushed += t.Bytes()
	if s.memory.FlushBytes == 0 {
		s.memory.FlushBytes = t.Bytes()
	}
	s.memory.FlushBytes += (t.Bytes() - s.memory.FlushBytes) / 8
	if env.Log.On() {
		env.Log.Add(event.Event{
			Kind: event.Flush, Node: env.Node, Table: s.Table.FullName(), SSTable: t.ID, Count: t.Rows, Reason: reason,
			Text: fmt.Sprintf("%s flushed %s of %s to SSTable %d (%s), because %s.",
				env.Node, flushedRows(flushed, t), s.Table.Name, t.ID, units.Size(t.Bytes()), reason),
		})
	}
	return nil
}

// flushedRows describes the rows of a flush. Static rows are counted separately, because SELECT count(*) omits them.
func flushedRows(from *memtable.Memtable, t *sstable.SSTable) string {
	if !t.HasStatic {
		return event.Count(t.Rows, "row")
	}
	statics := 0
	// Reading a memtable cannot fail.
	_ = from.Scan(read.WholeRing(), row.Everything).Each(func(p *row.Stream) error {
		if p.Static != nil {
			statics++
		}
		return nil
	})
	return event.Count(t.Rows-statics, "row") + " and " + event.Count(statics, "static row")
}

// Receive writes streamed partitions straight to a new SSTable, which is nil if there were none.
func (s *Store) Receive(env Env, partitions row.Scanner, expectedBytes int, repaired bool) (*sstable.SSTable, error) {
	t, err := s.write(env, partitions, expectedBytes)
	if t != nil {
		t.Repaired, s.rows = repaired, rowCache{}
		s.counters.evict(t.Spans)
		s.Metrics.BytesStreamedIn += t.Bytes()
	}
	return t, err
}

func (s *Store) write(env Env, partitions row.Scanner, expectedBytes int) (*sstable.SSTable, error) {
	t, err := sstable.Write(s.Table, partitions, expectedBytes)
	if t == nil {
		return nil, err
	}
	return t, s.install(env, t)
}

// install numbers a new SSTable and makes it live.
func (s *Store) install(env Env, t *sstable.SSTable) error {
	s.lastID++
	t.ID, t.CreatedAt = s.lastID, env.Now
	s.memory.NewestTimestamp = max(s.memory.NewestTimestamp, t.MaxTimestamp)
	s.awaitsTime = s.awaitsTime || t.HasDeadlines()
	indexes, err := s.buildIndexes(t, nil)
	s.files = append(s.files, file{SSTable: t, indexes: indexes})
	return err
}

func (s *Store) newSegments() []*index.Segment {
	var segments []*index.Segment
	for _, definition := range s.Table.Indexes {
		segments = append(segments, index.NewSegment(s.Table, definition))
	}
	return segments
}

// buildIndexes makes an SSTable's segment of each index. It reuses a segment from built if the index has not changed.
func (s *Store) buildIndexes(t *sstable.SSTable, built []*index.Segment) ([]*index.Segment, error) {
	segments := s.newSegments()
	for i, segment := range segments {
		if same := slices.IndexFunc(built, segment.FilesAlike); same >= 0 {
			segments[i] = built[same]
		} else if err := t.Scan(s.Table, read.WholeRing(), row.Everything).Each(segment.Add); err != nil {
			return nil, err
		}
	}
	return segments, nil
}

// Everything merges all that the node holds of the table in a range, tombstones included. It
// touches no cache and no counter.
func (s *Store) Everything(keys *read.KeyRange) row.Scanner {
	scanners := []row.Scanner{s.Memtable.Scan(keys, row.Everything)}
	for _, f := range s.files {
		scanners = append(scanners, f.Scan(s.Table, keys, row.Everything))
	}
	return row.MergeScanners(s.Table, false, scanners...)
}

// Peek merges all that the node holds of some rows of a partition, and leaves the range tombstones unread. It touches
// no cache and no counter.
func (s *Store) Peek(key row.Key, selection row.Selection) (*row.Stream, error) {
	selection.LazyRanges = true
	sources := []*row.Stream{emptyStream(key)}
	if stream := s.Memtable.Read(key, selection); stream != nil {
		sources = append(sources, stream)
	}
	for _, f := range s.files {
		if !f.Spans(key) {
			continue
		}
		stream, err := f.Read(s.Table, key, selection)
		if err != nil {
			return nil, err
		}
		if stream != nil {
			sources = append(sources, stream)
		}
	}
	return row.Merge(s.Table, selection.Reversed, sources...), nil
}

func emptyStream(key row.Key) *row.Stream {
	return (&row.Partition{Header: row.Header{Key: key}}).Stream(row.Selection{})
}
