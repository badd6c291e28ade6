package compaction

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/storage/sstable"
)

const (
	maxUnifiedLevel = 31
	maxShards       = 1 << 16
)

// unified sorts SSTables into levels by density, and merges those of a level that overlap.
type unified struct {
	common Common
	// scaling holds Cassandra's parameter w for each level. The last value also applies to all higher levels. A level
	// works like size-tiered compaction if w is above 0, and like leveled compaction if it is below.
	scaling               []int
	targetBytes, minBytes int64
	baseShards            int
	growth                float64
	flushBytesOverride    int64
	maxInputs             int
}

func newUnified(r *optionReader, common Common) Strategy {
	u := &unified{
		common:             common,
		scaling:            readScaling(r),
		targetBytes:        r.size("target_sstable_size", units.GiB),
		minBytes:           r.size("min_sstable_size", 100*units.MiB),
		baseShards:         int(min(r.integer("base_shard_count", 4, 1), maxShards)),
		growth:             r.fraction("sstable_growth", 0.333),
		flushBytesOverride: r.size("flush_size_override", 0),
		maxInputs:          int(r.integer("max_sstables_to_compact", 0, math.MinInt32)),
	}
	r.integer(expiryChecks, 600, 1)
	r.boolean("unsafe_aggressive_sstable_expiration", false)
	r.choice("overlap_inclusion_method", "TRANSITIVE", "SINGLE", "NONE")
	if u.targetBytes < units.MiB {
		r.hint = "The default is '1GiB'."
		r.failf("target_sstable_size %s is not acceptable, size must be at least 1.000MiB",
			r.options["target_sstable_size"])
	}
	r.isLoose = r.isLoose || r.options["flush_size_override"] != "" && u.flushBytesOverride < units.MiB ||
		r.options["min_sstable_size"] != "" && float64(u.minBytes) >= float64(u.targetBytes)/math.Sqrt2
	if u.maxInputs < 2 {
		u.maxInputs = math.MaxInt
	}
	return u
}

func readScaling(r *optionReader) []int {
	text, given := r.text("scaling_parameters")
	if !given {
		text = "T4"
	}
	r.hint = "T4 is like size-tiered compaction with 4 SSTables, and L10 is like leveled compaction."
	var scaling []int
	for part := range strings.SplitSeq(strings.TrimRight(text, ","), ",") {
		part = strings.TrimSpace(part)
		n, err := strconv.ParseInt(strings.TrimLeft(part, "TL"), 10, 16)
		switch {
		case part == "N":
			n = 0
		case err != nil:
			r.failf("Scaling parameter %s must match N|L[0-9]+|T[0-9]+|[+-]?[0-9]+", part)
		case (part[0] == 'T' || part[0] == 'L') && n < 2:
			r.failf("Fan factor cannot be lower than 2 in %s", part)
		case part[0] == 'T':
			n -= 2
		case part[0] == 'L':
			n = 2 - n
		}
		scaling = append(scaling, int(n))
	}
	return scaling
}

func (u *unified) Name() string { return "unified" }

func (u *unified) Common() *Common { return &u.common }

// shape is how much denser the next level is, and how many overlapping SSTables start a compaction.
func (u *unified) shape(level int) (fanout, threshold int) {
	w := u.scaling[min(level, len(u.scaling)-1)]
	return 2 + max(w, -w), 2 + max(w, 0)
}

// density is the size that the SSTables would have if they spanned the whole ring.
func density(ctx *Context, tables ...*sstable.SSTable) float64 {
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for _, t := range tables {
		first = min(first, t.First.Token)
		last = max(last, t.Last.Token)
	}
	span := math.Ldexp(float64(uint64(last-first)), -ctx.TokenBits)
	// A single partition covers almost none of the ring. It counts as the whole ring, to avoid dividing by 0.
	if span < 0x1p-48 {
		span = 1
	}
	return float64(TotalBytes(tables)) / span
}

func (u *unified) levels(ctx *Context) [][]*sstable.SSTable {
	flushBytes := max(ctx.FlushBytes, ctx.scaled(units.MiB))
	if u.flushBytesOverride > 0 {
		flushBytes = ctx.scaled(u.flushBytesOverride)
	}
	firstFanout, _ := u.shape(0)
	var levels [][]*sstable.SSTable
	for _, t := range ctx.SSTables {
		level, ceiling := 0, float64(flushBytes)*(float64(firstFanout)-0.9)
		for d := density(ctx, t); d >= ceiling && level < maxUnifiedLevel; {
			level++
			fanout, _ := u.shape(level)
			ceiling *= float64(fanout)
		}
		for len(levels) <= level {
			levels = append(levels, nil)
		}
		levels[level] = append(levels[level], t)
	}
	return levels
}

// chain is a set of SSTables that are connected by overlaps. Its depth is the most of them that cover any one key.
type chain struct {
	tables []*sstable.SSTable
	depth  int
}

func chains(tables []*sstable.SSTable) []chain {
	var found []chain
	var open []*sstable.SSTable
	for _, t := range sorted(tables, byFirstToken) {
		open = where(open, t.Overlaps)
		if len(open) == 0 {
			found = append(found, chain{})
		}
		open = append(open, t)
		last := &found[len(found)-1]
		last.tables = append(last.tables, t)
		last.depth = max(last.depth, len(open))
	}
	return found
}

// due lists a task for each chain at its threshold, the deepest first and then the lowest level.
func (u *unified) due(ctx *Context) []*Task {
	var tasks []*Task
	deepest := 0
	for level, tables := range u.levels(ctx) {
		_, threshold := u.shape(level)
		for _, c := range chains(tables) {
			if c.depth < threshold {
				continue
			}
			reason := fmt.Sprintf("%d SSTables overlap on level %d, whose threshold is %d", c.depth, level, threshold)
			task, at := u.task(ctx, atMost(sorted(c.tables, byAge), u.maxInputs), reason), len(tasks)
			if c.depth > deepest {
				deepest, at = c.depth, 0
			}
			tasks = slices.Insert(tasks, at, task)
		}
	}
	return tasks
}

func (u *unified) task(ctx *Context, inputs []*sstable.SSTable, reason string) *Task {
	return &Task{Inputs: inputs, Reason: reason, Shards: u.shards(ctx, density(ctx, inputs...))}
}

func (u *unified) shards(ctx *Context, density float64) int {
	base := float64(u.baseShards)
	if files := density / float64(ctx.scaled(u.minBytes)); files < base {
		return min(1<<max(0, bits.Len(uint(files))-1), u.baseShards&-u.baseShards)
	}
	doublings := math.Round((1 - u.growth) * log2(max(1, density/float64(ctx.scaled(u.targetBytes))/base)))
	return min(u.baseShards<<int(min(doublings, 16)), maxShards)
}

// log2 computes a logarithm by repeated squaring, because math.Log2 may give different results on other processors.
func log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	x, result := 2*fraction, float64(exponent-1)
	for bit := 0.5; bit > 0x1p-20; bit /= 2 {
		x *= x
		if x >= 2 {
			x, result = x/2, result+bit
		}
	}
	return result
}

func (u *unified) Next(ctx *Context) *Task {
	var task *Task
	if due := u.due(ctx); len(due) > 0 {
		task = due[0]
	}
	return u.common.withExpired(ctx, task)
}

func (u *unified) Major(ctx *Context) *Task { return u.task(ctx, ctx.SSTables, ctx.majorReason()) }

func (u *unified) Pending(ctx *Context) int { return len(u.due(ctx)) }

func (u *unified) Layout(ctx *Context) Layout {
	_, threshold := u.shape(0)
	layout := Layout{Status: progress(0, threshold, "overlapping on level 0"), LevelPrefix: "level "}
	for level, tables := range u.levels(ctx) {
		if len(tables) == 0 {
			continue
		}
		if len(layout.Groups) == 0 {
			deepest := slices.MaxFunc(chains(tables), func(a, b chain) int { return a.depth - b.depth })
			_, threshold = u.shape(level)
			layout.Status = progress(deepest.depth, threshold, "overlapping on level "+strconv.Itoa(level))
		}
		layout.Groups = append(layout.Groups, Group{
			Label: layout.LevelPrefix + strconv.Itoa(level), Level: level, SSTables: sorted(tables, byFirstToken),
		})
	}
	return layout
}
