package compaction

import (
	"math"
	"slices"
	"strconv"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/sstable"
)

// Guard is the overlap check: a tombstone must stay while something outside the compaction may
// hold data that it hides.
type Guard struct {
	// Key is the partition being compacted.
	Key     row.Key
	ctx     *Context
	outside []*sstable.SSTable
	// oldestInput is the lowest timestamp in the inputs.
	oldestInput int64
	holders     []string
	// keeper is what keeps every tombstone, if anything does.
	keeper string

	checked *row.Key
	oldest  int64
	holder  string
}

const (
	onlyPurgeRepaired = "only_purge_repaired_tombstones"
	upgrading         = "nodetool upgradesstables"
)

// NewGuard guards a compaction.
func NewGuard(ctx *Context, common *Common, task *Task) *Guard {
	g := &Guard{ctx: ctx, outside: without(ctx.All, task.Inputs), oldestInput: math.MaxInt64}
	for _, t := range task.Inputs {
		g.oldestInput = min(g.oldestInput, t.MinTimestamp)
	}
	if task.NoPurge {
		g.keeper = upgrading
	} else if !common.MayPurge(task.Inputs[0]) {
		g.keeper = onlyPurgeRepaired
	}
	return g
}

// Purger purges what the guard allows.
func (g *Guard) Purger() *row.Purger {
	return &row.Purger{Now: g.ctx.Now, GCBefore: g.ctx.gcBefore(), Blocked: func(timestamp int64) bool {
		holder := g.Holder(timestamp)
		if holder != "" && !slices.Contains(g.holders, holder) {
			g.holders = append(g.holders, holder)
		}
		return holder != ""
	}}
}

// Holder names what keeps a tombstone of Key's partition from being purged, or is empty if nothing does. It looks only
// at each file's oldest timestamp and bloom filter, so it may keep a tombstone that is no longer needed.
func (g *Guard) Holder(timestamp int64) string {
	if g.keeper != "" {
		return g.keeper
	}
	if key := g.Key; g.checked == nil || g.checked.Compare(key) != 0 {
		g.checked, g.oldest, g.holder = &key, math.MaxInt64, ""
		if g.ctx.Memtable.Has(key) {
			g.oldest, g.holder = g.ctx.Memtable.MinTimestamp, "the memtable"
		}
		for _, t := range g.outside {
			if t.MinTimestamp <= g.oldest && t.Spans(key) && t.MayHold(key) {
				g.oldest, g.holder = t.MinTimestamp, "SSTable "+strconv.Itoa(t.ID)
			}
		}
	}
	if timestamp < g.oldest {
		return ""
	}
	return g.holder
}
