package view

import (
	"slices"

	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/store"
)

// fewRows is how many rows of a partition are read to size it.
const fewRows = 8

// size is how much one node stores of a partition, and in how many memtables and SSTables.
type size struct {
	key    row.Key
	rows   Amount
	places int
	// versions counts as a store's statistics do: a row once for each place that holds it, and a static row too.
	versions   int
	entries    []Entry
	moreRanges int
}

// sizeOf counts a partition's rows on one node. A few rows are counted exactly. For more, it adds up the rows of each
// place, and divides by the number of places that hold each of the first few rows.
func (v *viewer) sizeOf(node *cluster.Node, places []place, key row.Key) size {
	sized := size{key: key}
	first := make([]row.Clustering, 0, fewRows+1)
	// beyond is a row that has fewRows before it, so an SSTable that starts after it has none of the first rows.
	var beyond row.Clustering
	for _, p := range places {
		stream := v.open(p, key, row.Selection{Slices: row.Everything.Slices, Transient: true})
		if stream == nil {
			continue
		}
		sized.places++
		if stream.Static != nil {
			sized.versions++
		}
		if beyond != nil && p.file != nil &&
			row.ComparePositions(v.table, p.file.Covered.Start, beyond.Position()) > 0 {
			continue
		}
		known := len(first)
		if first = v.appendRows(first, stream, fewRows+1); beyond == nil && len(first) > known+fewRows {
			beyond = first[len(first)-1]
		}
	}
	order := func(a, b row.Clustering) int { return row.Compare(v.table, a, b) }
	slices.SortFunc(first, order)
	distinct := slices.CompactFunc(slices.Clone(first), func(a, b row.Clustering) bool { return order(a, b) == 0 })
	if len(distinct) <= fewRows {
		sized.rows.Count = len(distinct)
		sized.versions += len(first)
		return sized
	}
	stored := v.storedRows(node.Store(v.table), key)
	versionsOfFew, _ := slices.BinarySearchFunc(first, distinct[fewRows], order)
	sized.versions += stored.Count
	sized.rows = Amount{max(stored.Count*fewRows/versionsOfFew, len(distinct)), stored.About || sized.places > 1}
	return sized
}

// storedRows adds up the places. An SSTable's index has only a partition's bytes, so its rows are an estimate.
func (v *viewer) storedRows(s *store.Store, key row.Key) Amount {
	rows := Amount{Count: s.Memtable.RowsOf(key)}
	for _, t := range s.SSTables() {
		if !t.Spans(key) || !t.MayHold(key) {
			continue
		}
		entry, found, err := t.Find(key)
		v.check(err)
		if found {
			data, _ := t.Components()
			rows.Count += int((int64(entry.Bytes())*int64(t.Rows) + int64(len(data)/2)) / int64(len(data)))
			rows.About = rows.About || t.Partitions > 1 || t.HasStatic
		}
	}
	return rows
}

// estimate counts a store's partitions and rows from its own statistics. Those count each once for
// every place that holds it, and the sample says how many places that is on average.
func estimate(s *store.Store, sample []size) (partitions, rows Amount) {
	partitions.Count, rows.Count = s.Memtable.Partitions(), s.Memtable.Rows
	for _, t := range s.SSTables() {
		partitions.Count += t.Partitions
		rows.Count += t.Rows
	}
	var places, versions, sampledRows int64
	for _, sized := range sample {
		places += int64(sized.places)
		versions += int64(sized.versions)
		sampledRows += int64(sized.rows.Count)
	}
	partitions.Count = max(int(int64(partitions.Count)*int64(len(sample))/max(places, 1)), len(sample))
	partitions.About = len(s.SSTables())+min(s.Memtable.Partitions(), 1) > 1
	rows.About = partitions.About || len(s.Table.Static) > 0
	if rows.About && versions > 0 {
		rows.Count = int(int64(rows.Count) * sampledRows / versions)
	}
	return partitions, rows
}
