package view

import (
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
	"ringside/engine/internal/storage/store"
)

const (
	mergeWindow = 30
	// The inputs of a step share mostInStep versions, but each has room for a tombstone, a marker and a cell.
	mostInStep   = 40
	leastOfInput = 3
)

// Merge is a part of a node's last compaction, which is run again with the clock that it had then.
type Merge struct {
	// Inputs leaves out Unread, which had fully expired.
	Inputs  []int `json:"inputs"`
	Unread  []int `json:"unread"`
	Outputs []int `json:"outputs"`
	// Steps are those from Offset, out of Total.
	Steps  []Step `json:"steps"`
	Offset int    `json:"offset"`
	Total  int    `json:"total"`
}

// Step is one line of one partition. More counts the versions that are left out, and so does the
// last version shown of each input.
type Step struct {
	Key       string         `json:"key"`
	Label     string         `json:"label"`
	Short     string         `json:"short"`
	KeyValues []string       `json:"keyValues"`
	Kind      row.Kind       `json:"kind" ts:"'partition' | 'static' | 'range' | 'row'"`
	ID        string         `json:"id"`
	Values    []string       `json:"values"`
	Versions  []InputVersion `json:"versions"`
	More      int            `json:"more"`
	// Shares are the line as each input has it.
	Shares []Share `json:"shares"`
	// Written is the line as the SSTable Output really has it.
	Written *Entry `json:"written,omitempty"`
	Output  int    `json:"output,omitempty"`
}

// Share is one input's part of a Step.
type Share struct {
	Input int `json:"input"`
	// Stored is how it looks before the merge. In Judged, whatever is not copied is shadowed.
	Stored Entry `json:"stored"`
	Judged Entry `json:"judged"`
	// Copied says that some of it is written out. Purged and Held say what becomes of tombstones in it.
	Copied bool `json:"copied"`
	Purged bool `json:"purged"`
	Held   bool `json:"held"`
}

// Fate is what a compaction did with a Version.
type Fate string

// The fates. FateGrace and FateOverlap say what keeps a tombstone from being purged.
const (
	FateKept     Fate = "kept"
	FateShadowed Fate = "shadowed"
	FateDisowned Fate = "disowned"
	FatePurged   Fate = "purged"
	FateGrace    Fate = "grace"
	FateOverlap  Fate = "overlap"
)

// InputVersion is a Version in the SSTable Input, with what the compaction did to it.
type InputVersion struct {
	Version
	Input int  `json:"input"`
	Fate  Fate `json:"fate"`
}

// replay is one partition of a compaction.
type replay struct {
	*compaction.Replay
	// ids are those of the inputs that hold it.
	ids     []int
	written *row.Partition
	output  int
}

// drawMerge returns nil if the store did not keep the compaction's inputs, which it does only when they are small.
func (v *viewer) drawMerge(offset *int) *Merge {
	s := v.node.Store(v.table)
	last := s.LastMerge
	if last == nil {
		return nil
	}
	v.table, v.now = last.Context.Table, last.Context.Now
	drawn := &Merge{
		Inputs: []int{}, Unread: append([]int{}, s.History[len(s.History)-1].DroppedWhole...), Steps: []Step{},
	}
	drawn.Outputs = compaction.IDs(last.Outputs)
	if offset != nil {
		drawn.Offset = max(0, *offset)
	}
	var scanners []row.Scanner
	for _, t := range last.Task.Inputs {
		if !slices.Contains(drawn.Unread, t.ID) {
			drawn.Inputs = append(drawn.Inputs, t.ID)
			scanners = append(scanners, t.Scan(v.table, read.WholeRing(), row.Everything))
		}
	}
	for next := row.Align(scanners...); ; {
		streams, from, err := next()
		v.check(err)
		if len(streams) == 0 {
			return drawn
		}
		var ids []int
		var inputs []*row.Partition
		var ranges row.Ranges
		for i, stream := range streams {
			ids = append(ids, drawn.Inputs[from[i]])
			inputs = append(inputs, v.collect(stream))
			ranges = row.MergeRanges(v.table, ranges, stream.Ranges)
		}
		parts := v.partsWith(ranges, inputs)
		shown := parts[min(len(parts), max(0, drawn.Offset-drawn.Total)):]
		shown = shown[:min(len(shown), mergeWindow-len(drawn.Steps))]
		drawn.Total += len(parts)
		if len(shown) == 0 {
			continue
		}
		r := v.rerun(last, ids, inputs)
		if v.err != nil {
			return nil
		}
		for _, at := range shown {
			drawn.Steps = append(drawn.Steps, v.drawStep(at, r))
		}
	}
}

func (v *viewer) rerun(last *store.Merge, ids []int, inputs []*row.Partition) *replay {
	key := inputs[0].Key
	again, err := compaction.NewReplay(last.Context, last.Common, last.Task, row.Explain(v.table, inputs...))
	v.check(err)
	r := &replay{Replay: again, ids: ids, written: &row.Partition{Table: v.table, Header: row.Header{Key: key}}}
	holdsKey := func(t *sstable.SSTable) bool { return v.open(v.sstablePlace(t), key, row.Selection{}) != nil }
	if i := slices.IndexFunc(last.Outputs, holdsKey); i >= 0 {
		r.output = last.Outputs[i].ID
		r.written = v.load([]place{v.sstablePlace(last.Outputs[i])}, key, row.AllRows)[0]
	}
	return r
}

func (v *viewer) drawStep(at row.Part, r *replay) Step {
	key := r.written.Key
	step := Step{
		Key: key.Hex(), Label: shorten(key.Label(v.table)), Short: v.short(key),
		KeyValues: v.keyTexts(key), Kind: at.Kind, ID: partID(at), Values: v.labels(at),
	}
	var byInput [][]row.Item
	for _, it := range r.Items(at) {
		if len(byInput) == 0 || byInput[len(byInput)-1][0].Source != it.Source {
			byInput = append(byInput, nil)
		}
		byInput[len(byInput)-1] = append(byInput[len(byInput)-1], it)
	}
	for _, items := range byInput {
		shown := min(len(items), max(leastOfInput, mostInStep/len(byInput)))
		for i := range shown {
			step.Versions = append(step.Versions, v.drawInputVersion(at, &items[i], r))
		}
		step.Versions[len(step.Versions)-1].More = len(items) - shown
		step.More += len(items) - shown
		step.Shares = append(step.Shares, v.drawShare(at, items, r.ids[items[0].Source]))
	}
	if written := r.written.Items(at); len(written) > 0 {
		step.Written, step.Output = new(v.entry(at, written)), r.output
	}
	return step
}

func (v *viewer) drawShare(at row.Part, items []row.Item, input int) Share {
	share := Share{Input: input}
	stored, judged := slices.Clone(items), slices.Clone(items)
	for i, it := range items {
		held := it.Fate == row.HeldByGrace || it.Fate == row.HeldByOverlap
		stored[i].Fate, judged[i].Fate = row.Wins, row.Purged
		if held || it.Fate == row.Wins || it.Fate == row.Joined {
			share.Copied, judged[i].Fate = true, row.Wins
		}
		share.Held, share.Purged = share.Held || held, share.Purged || it.Fate == row.Purged
	}
	share.Stored, share.Judged = v.entry(at, stored), v.entry(at, judged)
	return share
}

func (v *viewer) drawInputVersion(at row.Part, it *row.Item, r *replay) InputVersion {
	f := InputVersion{Version: Version{v.drawItem(it, true), it.Kind, reasons[it.Fate]}, Input: r.ids[it.Source]}
	f.Only = v.only(at, *it)
	switch it.Fate {
	case row.Wins:
		f.Fate, f.Why = FateKept, "live"
	case row.Joined:
		f.Fate = FateKept
	case row.Disowned:
		f.Fate = FateDisowned
	case row.Purged:
		f.Fate = FatePurged
	case row.HeldByGrace:
		f.Fate = FateGrace
	case row.HeldByOverlap:
		f.Fate, f.Why = FateOverlap, f.Why+r.Holder(it)
	default:
		f.Fate = FateShadowed
	}
	if it.Fate >= row.Purged && it.Kind == row.KindCell && it.Life == row.Expiring {
		f.Why = "expired, " + f.Why
	}
	return f
}
