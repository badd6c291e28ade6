package store

import (
	"cmp"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/sstable"
)

// partition merges one partition from the memtable and those SSTables that cannot be ruled out,
// which it tries newest first.
func (r *reader) partition(key row.Key, selection row.Selection) (*row.Stream, error) {
	found := partitionSources{
		table: r.Table, selection: selection, unsettled: selection, columns: r.cmd.Queried(), now: r.env.Now,
	}
	found.statics = r.cmd.NeedsStatics()
	found.sources = make([]*row.Stream, 0, 1+len(r.files))
	found.byName = len(r.files) > 0 && r.canSettle(selection)
	if stream := r.Memtable.Read(key, selection); stream != nil {
		r.touchMemtable()
		r.meetPartition(key, selection)
		if err := found.add(r.skipUnqueried(stream, true)); err != nil {
			return nil, err
		}
	}
	r.deferred = slices.Delete(r.deferred, 0, len(r.deferred))
	passedEmpty := false
	for _, f := range r.newestFirst() {
		reason, needsRows := found.rulesOut(f.SSTable, key)
		if reason != "" {
			r.skip(f, reason)
			continue
		}
		if !found.byName && needsRows {
			r.meet(f)
		}
		if found.canDefer(f.SSTable) {
			found.sources = append(found.sources, r.deferFile(f, key, selection))
			continue
		}
		hasKey, err := r.addFile(&found, f, key)
		if err != nil {
			return nil, err
		}
		passedEmpty = passedEmpty || !hasKey && needsRows
	}
	if len(found.sources) == 0 {
		return emptyStream(key), nil
	}
	if found.byName {
		// Cassandra merges named rows in memory, and then reads them as one more source.
		return r.skipUnqueried(found.sources[0], true), nil
	}
	if passedEmpty && len(found.sources) == 1 {
		// Cassandra also merges an SSTable that lacks the key, and that can drop a tombstone: see row.ShadowMerged.
		found.sources = append(found.sources, emptyStream(key))
	}
	return row.Merge(r.Table, selection.Reversed, found.sources...), nil
}

// addFile opens an SSTable and adds its version of the partition, if it has one.
func (r *reader) addFile(found *partitionSources, f *file, key row.Key) (hasKey bool, err error) {
	stream, err := r.open(f, key, found.unsettled)
	if err != nil || stream == nil {
		return false, err
	}
	if !found.byName {
		r.meet(f)
	} else if stream, err = r.meetNamedRows(f, stream, found.unsettled); err != nil || stream == nil {
		return true, err
	}
	if asked := found.unsettled.Slices; len(asked) < len(found.selection.Slices) {
		stream.Ranges, stream.Unread = stream.RangesMeeting(r.Table, asked).Within(r.Table, asked...), nil
	}
	r.keptHiddenCell = r.keptHiddenCell || found.passedExpiredMarker
	return true, found.add(stream)
}

// canSettle reports whether the read may stop once it has a new enough version of each cell. That needs a query that
// names its rows. It is never so for counters or collections, whose values are made of many writes of any age.
func (r *reader) canSettle(selection row.Selection) bool {
	return !r.Table.HasCounters() &&
		!slices.ContainsFunc(r.cmd.Queried(), func(c *schema.Column) bool { return c.Type.MultiCell() }) &&
		selection.NamesRows(r.Table)
}

// namesInBatch is how many named rows are merged in memory at once.
const namesInBatch = 5000

// inBatches is partition for more slices than that. It reads no batch that lies past the command's limit, because
// each page of a long IN list would otherwise read all of the rest.
func (r *reader) inBatches(key row.Key, selection row.Selection) (*row.Stream, error) {
	batch, rest := selection.Cut(namesInBatch)
	if !r.canSettle(batch) {
		return r.partition(key, selection)
	}
	var batches []*row.Stream
	for kept := 0; len(batch.Slices) > 0 && (r.cmd.Limit == 0 || kept < r.cmd.Limit); {
		stream, err := r.partition(key, batch)
		if err != nil {
			return nil, err
		}
		p, err := collectStored(r.Table, stream, batch)
		if err != nil {
			return nil, err
		}
		kept += r.cmd.CountKept(p.Rows, r.env.Now)
		batches = append(batches, p.Stream(row.Selection{Slices: row.Everything.Slices, Reversed: selection.Reversed}))
		batch, rest = rest.Cut(namesInBatch)
	}
	return row.Merge(r.Table, selection.Reversed, batches...), nil
}

// collectStored reads a stream of either direction into memory.
func collectStored(table *schema.Table, stream *row.Stream, selection row.Selection) (*row.Partition, error) {
	p, err := stream.Collect(table)
	p.Ranges = stream.RangesMeeting(table, selection.Slices)
	if selection.Reversed {
		slices.Reverse(p.Rows)
	}
	return p, err
}

func (s *Store) newestFirst() []*file {
	files := make([]*file, len(s.files))
	for i := range files {
		files[i] = &s.files[len(files)-1-i]
	}
	byAge := func(a, b *file) int { return cmp.Compare(b.MaxTimestamp, a.MaxTimestamp) }
	if !slices.IsSortedFunc(files, byAge) {
		slices.SortStableFunc(files, byAge)
	}
	return files
}

// open asks the bloom filter, the key cache and the index in turn. It returns nil if they say no.
func (r *reader) open(f *file, key row.Key, selection row.Selection) (*row.Stream, error) {
	if !f.MayHold(key) {
		r.Metrics.BloomNegatives++
		r.skip(f, "bloom filter says no")
		return nil, nil
	}
	entry, cached, err := r.cachedEntry(f.SSTable, key)
	reason := "bloom filter says maybe, key cache has its place"
	if !cached && err == nil {
		var found bool
		entry, found, err = f.Find(key)
		if !found && err == nil {
			r.Metrics.BloomFalsePositives++
			r.skip(f, "bloom filter said maybe, but the index has no such key (a false positive)")
			return nil, nil
		}
		reason = "bloom filter says maybe, index has the key"
	}
	if err != nil {
		return nil, err
	}
	r.cacheEntry(f.SSTable, &entry)
	r.touch(f, reason)
	stream, err := f.Open(r.Table, &entry, selection)
	return r.skipUnqueried(stream, false), err
}

// partitionSources collects the versions of one partition that a read has found so far, newest first. What they hold
// can prove that an older SSTable does not need to be read.
type partitionSources struct {
	table     *schema.Table
	selection row.Selection
	columns   []*schema.Column
	now       int64
	sources   []*row.Stream
	deletion  row.Stamp
	// statics is set when the query needs the static cells, which lie outside every slice.
	statics bool
	// byName is set when the query names its rows, which are then merged as they are found.
	byName bool
	named  *row.Partition
	// unsettled is the selection without the named rows that no older SSTable can change.
	unsettled row.Selection
	// passedExpiredMarker is set if Cassandra would have taken a row as settled, although its marker has expired.
	passedExpiredMarker bool
}

func (p *partitionSources) add(stream *row.Stream) error {
	p.deletion = row.Newer(p.deletion, stream.Deletion)
	p.sources = append(p.sources, stream)
	if p.byName {
		return p.mergeNamed()
	}
	return nil
}

// mergeNamed replaces the sources with their merge, in memory.
func (p *partitionSources) mergeNamed() (err error) {
	merged := row.Merge(p.table, p.selection.Reversed, p.sources...)
	if p.named, err = collectStored(p.table, merged, p.selection); err != nil {
		return err
	}
	all := row.Selection{Slices: row.Everything.Slices, Reversed: p.selection.Reversed}
	p.sources = append(p.sources[:0], p.named.Stream(all))
	return nil
}

// rulesOut gives the reason why an SSTable need not be opened. If there is none, it reports whether the read needs the
// SSTable's rows, and not only a partition tombstone.
func (p *partitionSources) rulesOut(t *sstable.SSTable, key row.Key) (reason string, needsRows bool) {
	switch {
	case !t.Spans(key):
		return "key is outside its key range", false
	case p.deletion.Exists() && t.MaxTimestamp < p.deletion.Timestamp:
		return "all of it is older than the partition tombstone", false
	case p.named != nil && p.settle(t.MaxTimestamp):
		return "newer data already answers the query", false
	case p.statics && t.HasStatic || p.unsettled.Meets(p.table, t.Covered):
		return "", true
	case t.PartitionDeletions == 0:
		return "its clustering bounds miss the slice", false
	default:
		return "", false
	}
}

// canDefer reports whether an SSTable can stay closed until the merge reaches its rows. It cannot if it may hold a
// partition tombstone, a range tombstone or a wanted static cell, because those are needed before the first row.
func (p *partitionSources) canDefer(t *sstable.SSTable) bool {
	return !p.byName && len(p.table.Clustering) > 0 && t.PartitionDeletions+t.RangeDeletions == 0 &&
		!(p.statics && t.HasStatic)
}

// settle stops asking for the named rows that nothing written at or before timestamp can change. It reports whether
// that leaves nothing to ask for.
func (p *partitionSources) settle(timestamp int64) bool {
	// The names and the rows are in the same order, so one pass pairs them.
	rows := p.named.Rows
	isSettled := func(slice row.Slice) bool {
		for name := slice.Start.Prefix; len(rows) > 0; rows = rows[1:] {
			if order := row.Compare(p.table, rows[0].Clustering, name); order == 0 {
				return p.isSettled(name, rows[0], timestamp)
			} else if order > 0 {
				break
			}
		}
		return p.isSettled(slice.Start.Prefix, nil, timestamp)
	}
	if asked := p.unsettled.Slices; !p.named.IsEmpty() {
		if first := slices.IndexFunc(asked, isSettled); first >= 0 {
			later := slices.DeleteFunc(slices.Clone(asked[first+1:]), isSettled)
			p.unsettled.Slices = slices.Insert(later, 0, asked[:first]...)
		}
	}
	return len(p.unsettled.Slices) == 0 && p.newerCells(p.named.Static, schema.Static, timestamp)
}

// isSettled needs a newer row marker in a row that is not deleted, so a row made only by UPDATE is never settled.
func (p *partitionSources) isSettled(clustering row.Clustering, r *row.Row, timestamp int64) bool {
	if p.named.DeletionAt(p.table, clustering).Covers(timestamp) || r != nil && r.Deletion.Covers(timestamp) {
		return true
	}
	if r == nil || !r.Marker.Exists() || r.Marker.Timestamp <= timestamp ||
		!p.newerCells(r, schema.Regular, timestamp) {
		return false
	}
	p.passedExpiredMarker = p.passedExpiredMarker || !r.Marker.IsLive(p.now)
	return r.Marker.IsLive(p.now)
}

func (p *partitionSources) newerCells(r *row.Row, kind schema.ColumnKind, timestamp int64) bool {
	for _, column := range p.columns {
		if cells := r.CellsOf(column); column.Kind == kind && (len(cells) == 0 || cells[0].Timestamp <= timestamp) {
			return false
		}
	}
	return true
}
