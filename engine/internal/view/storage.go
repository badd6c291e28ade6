package view

import (
	"slices"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/commitlog"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
)

const (
	// boxWindow is about how many lines a box shows, partition keys included.
	boxWindow    = 16
	mostOpen     = 6
	mostInGroup  = 100
	logRowsShown = 2
)

// Storage is one node's copy of the table.
type Storage struct {
	Node string `json:"node"`
	// KeyAt is the chosen partition's place among all tokens, from 0 to 1.
	KeyAt      float64     `json:"keyAt"`
	Strategy   Strategy    `json:"strategy"`
	CommitLog  Box         `json:"commitLog"`
	Memtable   Box         `json:"memtable"`
	Groups     []Group     `json:"groups"`
	Compaction *Compaction `json:"compaction,omitempty"`
}

// Strategy is the table's compaction strategy.
type Strategy struct {
	Name string `json:"name"`
	// Rule is a clause on what starts the next compaction.
	Rule string `json:"rule"`
	// ByTime is set if it groups SSTables by the time of their writes.
	ByTime bool `json:"byTime"`
	// LevelPrefix is set if it groups them in levels, and comes before a level's number in its name.
	LevelPrefix string `json:"levelPrefix,omitempty"`
	// Off is set if no compaction starts by itself.
	Off bool `json:"off"`
}

// Group is a tier, level or window of SSTables, newest first. More counts those left out.
type Group struct {
	Label string `json:"label"`
	Level int    `json:"level"`
	// Repaired is set if an incremental repair has marked them. Such groups come last.
	Repaired bool  `json:"repaired"`
	SSTables []Box `json:"sstables"`
	More     int   `json:"more"`
}

// Box is a commit log, memtable or SSTable.
type Box struct {
	ID    int `json:"id"`
	Bytes int `json:"bytes"`
	// Count is of writes in the commit log, and of partitions elsewhere.
	Count    int  `json:"count"`
	Rows     int  `json:"rows"`
	HoldsKey bool `json:"holdsKey"`
	// Span is set only for an SSTable.
	Span Span `json:"span"`
	// Repaired is set if an incremental repair has marked this SSTable.
	Repaired bool `json:"repaired,omitempty"`
	// MergedFrom are the SSTables that a recent compaction made this one from.
	MergedFrom []int `json:"mergedFrom,omitempty"`
	// Runs is nil for an SSTable that is left closed because there are many.
	Runs    []Run `json:"runs,omitzero"`
	Earlier bool  `json:"earlier"`
	Later   bool  `json:"later"`
}

// Span is the range of keys and the range of times that an SSTable covers.
type Span struct {
	// First and Last are the places of its keys among all tokens, from 0 to 1.
	First float64 `json:"first"`
	Last  float64 `json:"last"`
	// Oldest and Newest are the timestamps of its writes, in milliseconds.
	Oldest int64 `json:"oldest"`
	Newest int64 `json:"newest"`
}

// Run is the lines of one partition in a box, or one write in the commit log, whose position is its ID.
type Run struct {
	ID      int      `json:"id"`
	Key     string   `json:"key"`
	Label   string   `json:"label"`
	Short   string   `json:"short"`
	Values  []string `json:"values"`
	Entries []Entry  `json:"entries"`
	// MoreRanges counts the range tombstones that are left out, and MoreRows the rows of a write.
	MoreRanges int `json:"moreRanges,omitempty"`
	MoreRows   int `json:"moreRows,omitempty"`
}

// Compaction is the node's latest compaction of the table.
type Compaction struct {
	Inputs  []int    `json:"inputs"`
	Outputs []int    `json:"outputs"`
	Reason  string   `json:"reason"`
	Fates   []string `json:"fates"`
}

func (v *viewer) drawStorage() Storage {
	drawn := Storage{Node: v.node.Name, Groups: []Group{}}
	if v.table == nil {
		return drawn
	}
	s, places := v.node.Store(v.table), v.places(v.node)
	layout := s.Layout(v.cluster.Env(v.node, nil))
	drawn.Strategy = Strategy{
		Name: s.Strategy.Name(), Rule: layout.Status, ByTime: layout.ByTime, LevelPrefix: layout.LevelPrefix,
		Off: s.Paused,
	}
	if v.key != nil {
		drawn.KeyAt = v.amongTokens(*v.key)
	}
	drawn.CommitLog = v.drawCommitLog()
	drawn.Memtable = Box{
		Bytes: s.Memtable.Bytes, Count: s.Memtable.Partitions(), Rows: s.Memtable.Rows, HoldsKey: v.holdsKey(places[0]),
	}
	v.fill(&drawn.Memtable, places[0], places)

	for _, group := range layout.Groups {
		shown := Group{Label: group.Label, Level: group.Level, Repaired: group.SSTables[0].Repaired, SSTables: []Box{}}
		for _, t := range slices.Backward(s.SSTables()) {
			if !slices.Contains(group.SSTables, t) {
				continue
			}
			box := v.closedBox(t, s.History)
			// SSTables that hold the chosen key have a higher limit, so that they are shown even among many others.
			if n := len(shown.SSTables); n >= 2*mostInGroup || n >= mostInGroup && !box.HoldsKey {
				shown.More++
				continue
			}
			if len(s.SSTables()) <= mostOpen {
				v.fill(&box, v.sstablePlace(t), places)
			}
			shown.SSTables = append(shown.SSTables, box)
		}
		drawn.Groups = append(drawn.Groups, shown)
	}
	if len(s.History) > 0 {
		report := s.History[len(s.History)-1]
		drawn.Compaction = &Compaction{
			Inputs: report.Inputs, Outputs: append([]int{}, report.Outputs...),
			Reason: report.Reason, Fates: report.Fates(),
		}
	}
	return drawn
}

func (v *viewer) holdsKey(p place) bool {
	return v.key != nil && v.open(p, *v.key, row.Selection{}) != nil
}

func (v *viewer) closedBox(t *sstable.SSTable, history []compaction.Report) Box {
	box := Box{
		ID: t.ID, Bytes: t.Bytes(), Count: t.Partitions, Rows: t.Rows, HoldsKey: v.holdsKey(v.sstablePlace(t)),
		Repaired: t.Repaired,
		Span: Span{
			First: v.amongTokens(t.First), Last: v.amongTokens(t.Last),
			Oldest: t.MinTimestamp / units.Millisecond, Newest: t.MaxTimestamp / units.Millisecond,
		},
	}
	i := slices.IndexFunc(history, func(r compaction.Report) bool { return slices.Contains(r.Outputs, t.ID) })
	if i >= 0 {
		box.MergedFrom = history[i].Inputs[:min(len(history[i].Inputs), mostInGroup)]
	}
	return box
}

// amongTokens is a key's place from 0 to 1, in the order in which SSTables store keys. With the sha256-mod
// partitioner, that differs from its place on the ring.
func (v *viewer) amongTokens(key row.Key) float64 {
	if v.cluster.Ring().Partitioner == ring.SHA256Mod {
		return float64(key.Token) / (1 << 32)
	}
	return turn(key.Token)
}

// fill shows a place from its start or, if that would not reach it, from the chosen partition.
// What is shadowed is judged against all the node's places.
func (v *viewer) fill(box *Box, p place, places []place) {
	v.fillFrom(box, p, places, read.WholeRing())
	if box.HoldsKey && box.Later && box.Runs[0].Key != v.key.Hex() {
		keys := read.WholeRing()
		keys.From = &read.KeyBound{Key: *v.key, Inclusive: true}
		v.fillFrom(box, p, places, keys)
		box.Earlier = true
	}
}

func (v *viewer) fillFrom(box *Box, p place, places []place, keys *read.KeyRange) {
	box.Runs, box.Earlier, box.Later = []Run{}, false, false
	next := p.keys(keys)
	for room := boxWindow; !box.Later; {
		stream, err := next()
		v.check(err)
		if stream == nil {
			return
		}
		if room <= 1 {
			box.Later = true
			return
		}
		var around row.Clustering
		if v.key != nil && stream.Key.Compare(*v.key) == 0 {
			around = v.around
		}
		w := v.window([]place{p}, stream.Key, around, room-1)
		run := v.runIn(p, places, stream.Key, w.Slice)
		box.Runs = append(box.Runs, run)
		box.Earlier, box.Later = box.Earlier || w.earlier, w.later
		room -= 1 + len(run.Entries)
	}
}

// runIn draws a slice of a partition in one of a node's places, with the fates that a merge of them all gives.
func (v *viewer) runIn(p place, places []place, key row.Key, slice row.Slice) Run {
	versions := v.load([]place{p}, key, slice)
	for _, other := range places {
		if other.file != p.file {
			versions = append(versions, v.rivals(other, versions[0]))
		}
	}
	return v.drawRun(row.Explain(v.table, versions...), slice)
}

// drawRun draws the first of the versions that were merged.
func (v *viewer) drawRun(report *row.Report, slice row.Slice) Run {
	stored := report.Versions[0]
	parts, moreRanges := v.parts(stored.Ranges, slice, stored)
	run := Run{
		Key: stored.Key.Hex(), Label: shorten(stored.Key.Label(v.table)), Short: v.short(stored.Key),
		Values: v.keyTexts(stored.Key), Entries: []Entry{}, MoreRanges: moreRanges,
	}
	for _, at := range parts {
		own := slices.DeleteFunc(report.Items(at), func(it row.Item) bool { return it.Source != 0 })
		run.Entries = append(run.Entries, v.entry(at, own))
	}
	return run
}

// drawCommitLog shows the table's latest writes that a restart would replay.
func (v *viewer) drawCommitLog() Box {
	entries := slices.DeleteFunc(v.node.CommitLog.Unflushed(), func(e commitlog.Entry) bool {
		return e.Table != v.table.ID
	})
	box := Box{Count: len(entries), Runs: []Run{}, Earlier: len(entries) > boxWindow}
	for _, entry := range entries[max(0, len(entries)-boxWindow):] {
		write, err := codec.Partition(v.table, entry.Encoded)
		v.check(err)
		if err != nil {
			break
		}
		moreRows := max(0, len(write.Rows)-logRowsShown)
		write.Rows = write.Rows[:len(write.Rows)-moreRows]
		run := v.drawRun(row.Explain(v.table, write), row.AllRows)
		run.ID, run.MoreRows = entry.Position, moreRows
		box.Runs = append(box.Runs, run)
	}
	return box
}
