package row

import "ringside/engine/internal/data/schema"

// MergeRows joins two versions of a row, cell by cell. Either may be nil. It does not drop what
// deletions hide: see Shadow.
func MergeRows(table *schema.Table, a, b *Row) *Row {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	return &Row{
		Clustering: a.Clustering,
		Marker:     Newer(a.Marker, b.Marker),
		Deletion:   Newer(a.Deletion, b.Deletion),
		Cells:      mergeCells(table, a.Cells, b.Cells),
	}
}

func mergeCells(table *schema.Table, left, right []Cell) []Cell {
	if len(right) == 0 {
		return left
	}
	cells := make([]Cell, 0, max(len(left), len(right)))
	for len(left) > 0 && len(right) > 0 {
		switch order := CompareCells(table, &left[0], &right[0]); {
		case order < 0:
			cells, left = append(cells, left[0]), left[1:]
		case order > 0:
			cells, right = append(cells, right[0]), right[1:]
		default:
			cells = append(cells, Reconcile(table, left[0], right[0]))
			left = left[1:]
			right = right[1:]
		}
	}
	return append(append(cells, left...), right...)
}

// Shadow is the row without what is hidden by the deletion above it, by its own deletions or by a
// dropped column. It is nil if nothing is left.
func (r *Row) Shadow(table *schema.Table, above Stamp) *Row {
	return r.shadow(table, above, false, nil)
}

// ShadowMerged is Shadow for a row that comes out of a merge. Only there does Cassandra drop a collection's tombstone
// that has the same timestamp and the same second as a wider deletion.
func (r *Row) ShadowMerged(table *schema.Table, above Stamp) *Row {
	return r.shadow(table, above, true, nil)
}

// shadow writes its decisions into ruled, unless that is nil.
func (r *Row) shadow(table *schema.Table, above Stamp, merged bool, ruled *ruling) *Row {
	if r == nil || !above.Exists() && !table.HasDropped && !r.hasTombstones() {
		return r
	}
	marker, deletion, active, covered := r.Marker, r.Deletion, r.Deletion, UnderRow
	if above.Compare(deletion) >= 0 {
		deletion, active = Stamp{}, above
		if ruled != nil {
			ruled.deletion, covered = ruled.above, ruled.above
		}
	}
	if active.Covers(marker.Timestamp) {
		marker = Stamp{}
		if ruled != nil {
			ruled.marker = covered
		}
	}
	var cleared Cell
	return r.Rewrite(marker, deletion, func(cell *Cell) Verdict {
		fate := Wins
		switch column := table.Slots[cell.Column]; {
		case active.Covers(cell.Timestamp) && !cell.outlasts(table, active, merged):
			fate = covered
		case column.DroppedAt != 0 && cell.Timestamp <= column.DroppedAt:
			fate = ColumnDropped
		case cleared.Column == cell.Column && cleared.Covers(cell.Timestamp):
			fate = CollectionCleared
		case cell.ClearsCollection(table):
			cleared = *cell
		}
		if ruled != nil {
			ruled.cells = append(ruled.cells, fate)
		}
		if fate != Wins {
			return Drop
		}
		return Keep
	})
}

// outlasts reports whether the cell is a collection's tombstone that stays beside a deletion with its timestamp.
func (c *Cell) outlasts(table *schema.Table, wider Stamp, merged bool) bool {
	return c.ClearsCollection(table) && (c.Compare(wider) > 0 || c.Stamp == wider && !merged)
}

func (r *Row) hasTombstones() bool {
	for i := range r.Cells {
		if r.Cells[i].Life == Tombstone {
			return true
		}
	}
	return r.Deletion.Exists()
}

// Merge joins versions of one partition. It keeps the newest version of each cell, and leaves out what tombstones
// hide. Reads, flushes, compactions, repairs and the coordinator all use it.
func Merge(table *schema.Table, reversed bool, sources ...*Stream) *Stream {
	return (&merger{several: len(sources) > 1}).start(table, reversed, sources)
}

func (m *merger) start(table *schema.Table, reversed bool, sources []*Stream) *Stream {
	m.header = mergeHeaders(table, sources)
	m.rows.start(table, reversed, sources)
	header, report := &m.header, m.report
	var static *ruling
	if report != nil {
		report.Ranges, report.static = header.Ranges, ruling{joined: header.Static, above: UnderPartition}
		static = &report.static
	}
	header.Ranges = header.Ranges.newerThan(header.Deletion)
	header.Static = header.Static.shadow(table, header.Deletion, m.several, static)
	m.stream = Stream{Header: *header, Rows: m, Unread: mergeUnread(table, sources, header.Deletion)}
	return &m.stream
}

// mergeHeaders works by halves, so that thousands of SSTables do not take quadratic time.
func mergeHeaders(table *schema.Table, sources []*Stream) Header {
	switch len(sources) {
	case 0:
		return Header{}
	case 1:
		return sources[0].Header
	}
	a, b := mergeHeaders(table, sources[:len(sources)/2]), mergeHeaders(table, sources[len(sources)/2:])
	return Header{
		Key:      b.Key,
		Deletion: Newer(a.Deletion, b.Deletion),
		Ranges:   MergeRanges(table, a.Ranges, b.Ranges),
		Static:   MergeRows(table, a.Static, b.Static),
	}
}

// MergePartitions is Merge for partitions in memory.
func MergePartitions(table *schema.Table, partitions ...*Partition) *Partition {
	return (&merger{several: len(partitions) > 1}).collect(table, partitions)
}

// JoinWrites makes one write of two. It gives what a memtable would hold after both.
func JoinWrites(a, b *Partition) *Partition {
	return new(merger).collect(a.Table, []*Partition{a, b})
}

func (m *merger) collect(table *schema.Table, partitions []*Partition) *Partition {
	sources := make([]*Stream, len(partitions))
	for i, p := range partitions {
		sources[i] = p.Stream(Everything)
	}
	merged, _ := m.start(table, false, sources).Collect(table) // Reading from memory cannot fail.
	return merged
}

type merger struct {
	// The stream has its own copy of the header. If the caller purges tombstones from it, they still hide rows here.
	stream Stream
	header Header
	rows   interleaver
	// several is set if Cassandra would merge too. It reads a single source as it is: see ShadowMerged.
	several bool
	// report is nil unless someone asked for one.
	report *Report
}

func (m *merger) Next() (*Row, error) {
	table := m.rows.table
	for {
		r, err := m.rows.next()
		if r == nil {
			return nil, err
		}
		above := m.header.DeletionAt(table, r.Clustering)
		if m.stream.Unread != nil {
			above = Newer(above, m.stream.Unread.DeletionAt(r.Clustering))
		}
		merged := m.several && (above.Exists() || len(m.rows.spent) > 1)
		r = r.shadow(table, above, merged, m.beginRuling(r, above))
		if r != nil {
			return r, nil
		}
	}
}

// beginRuling adds a row to the report, if there is one.
func (m *merger) beginRuling(joined *Row, above Stamp) *ruling {
	if m.report == nil {
		return nil
	}
	ruled := ruling{joined: joined, above: UnderRange}
	if above == m.header.Deletion {
		ruled.above = UnderPartition
	}
	m.report.rows = append(m.report.rows, ruled)
	return &m.report.rows[len(m.report.rows)-1]
}

// MergeScanners merges the partitions of several scanners, key by key.
func MergeScanners(table *schema.Table, reversed bool, scanners ...Scanner) Scanner {
	next := Align(scanners...)
	return func() (*Stream, error) {
		versions, _, err := next()
		if len(versions) == 0 {
			return nil, err
		}
		return Merge(table, reversed, versions...), nil
	}
}
