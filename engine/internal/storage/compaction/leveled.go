package compaction

import (
	"fmt"
	"math"
	"slices"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/storage/sstable"
)

const (
	maxLevel = 8
	// crowdedL0 is the number of files above which level 0 is size-tiered to catch up.
	crowdedL0 = 32
)

// leveled keeps each level above 0 as one run of SSTables that do not overlap.
type leveled struct {
	tiers        *sizeTiered
	sstableBytes int64
	fanout       int
	uplevel      bool
}

func newLeveled(r *optionReader, common Common) Strategy {
	l := &leveled{
		tiers:        readSizeTiered(r, common),
		sstableBytes: r.integer("sstable_size_in_mb", 160, 1) * units.MiB,
		fanout:       int(r.integer("fanout_size", 10, 1)),
		uplevel:      r.boolean("single_sstable_uplevel", true),
	}
	// Cassandra wants the bytes of the ninth level to fit in 63 bits. It counts 1 MiB if no size is given.
	unit := float64(units.MiB)
	if r.options["sstable_size_in_mb"] != "" {
		unit = float64(l.sstableBytes)
	}
	r.isLoose = r.isLoose || unit*math.Pow(float64(l.fanout), 8) > math.MaxInt64
	return l
}

func (l *leveled) Name() string { return "leveled" }

func (l *leveled) Common() *Common { return &l.tiers.common }

func inLevel(ctx *Context, level int) []*sstable.SSTable {
	return sorted(where(ctx.SSTables, func(t *sstable.SSTable) bool { return t.Level == level }), byFirstToken)
}

func (l *leveled) capacity(ctx *Context, level int) int {
	bytes := ctx.scaled(l.sstableBytes)
	if level == 0 {
		return 4 * bytes
	}
	for range level {
		bytes = min(bytes, math.MaxInt32) * l.fanout
	}
	return bytes
}

func (l *leveled) Next(ctx *Context) *Task {
	for level := maxLevel - 1; level > 0; level-- {
		if tables := inLevel(ctx, level); float64(TotalBytes(tables)) > 1.001*float64(l.capacity(ctx, level)) {
			if task := l.catchUp(ctx); task != nil {
				return task
			}
			return l.push(ctx, level, tables)
		}
	}
	if task := l.drainL0(ctx); task != nil {
		return task
	}
	return l.Common().tombstoneTask(ctx)
}

func (l *leveled) catchUp(ctx *Context) *Task {
	if tables := inLevel(ctx, 0); len(tables) > crowdedL0 {
		if inputs := l.tiers.pick(ctx, tables); inputs != nil {
			return &Task{
				Inputs: inputs,
				Reason: fmt.Sprintf("L0 has fallen behind with %d SSTables, so it is size-tiered", len(tables)),
			}
		}
	}
	return nil
}

// push merges one SSTable of a full level into the next level. Each call takes the next SSTable in key order.
func (l *leveled) push(ctx *Context, level int, tables []*sstable.SSTable) *Task {
	last := ctx.LastCompacted[level]
	isAfterLast := func(t *sstable.SSTable) bool { return last == nil || t.First.Compare(*last) > 0 }
	next := max(0, slices.IndexFunc(tables, isAfterLast))
	chosen := []*sstable.SSTable{tables[next]}
	above := overlapping(inLevel(ctx, level+1), chosen)
	return &Task{
		Inputs:   append(chosen, above...),
		Level:    level + 1,
		MaxBytes: ctx.scaled(l.sstableBytes),
		Promote:  l.uplevel && len(above) == 0,
		Reason: fmt.Sprintf("L%d holds %s, over its %s, so SSTable %d joins the %d that it overlaps in L%d",
			level, units.Size(TotalBytes(tables)), units.Size(l.capacity(ctx, level)), tables[next].ID,
			len(above), level+1),
	}
}

func (l *leveled) drainL0(ctx *Context) *Task {
	inputs := atMost(sorted(inLevel(ctx, 0), byAge), l.Common().maxThreshold)
	task := &Task{Inputs: inputs, Reason: fmt.Sprintf("L0 has %d SSTables, too small together for L1", len(inputs))}
	if size := ctx.scaled(l.sstableBytes); TotalBytes(inputs) > size {
		above := overlapping(inLevel(ctx, 1), inputs)
		task = &Task{
			Inputs:   append(inputs, above...),
			Level:    1,
			MaxBytes: size,
			Reason: fmt.Sprintf("L0 holds more than %s, so it joins the %d that it overlaps in L1",
				units.Size(size), len(above)),
		}
	}
	if len(task.Inputs) < 2 {
		return nil
	}
	return task
}

func (l *leveled) Major(ctx *Context) *Task {
	level := 1
	for level < maxLevel && l.capacity(ctx, level) < TotalBytes(ctx.SSTables) {
		level++
	}
	return &Task{Inputs: ctx.SSTables, Reason: ctx.majorReason(), Level: level, MaxBytes: ctx.scaled(l.sstableBytes)}
}

func (l *leveled) Pending(ctx *Context) int {
	pending := 0
	for level := range maxLevel {
		pending += ceilDiv(max(0, TotalBytes(inLevel(ctx, level))-l.capacity(ctx, level)), ctx.scaled(l.sstableBytes))
	}
	if l.drainL0(ctx) != nil {
		return max(pending, 1)
	}
	return pending
}

func (l *leveled) Layout(ctx *Context) Layout {
	status := fmt.Sprintf("flushes merge in L0 until they pass %s, then move up into levels that do not overlap",
		units.Size(ctx.scaled(l.sstableBytes)))
	layout := Layout{Status: status, LevelPrefix: "L"}
	for level := range maxLevel + 1 {
		if tables := inLevel(ctx, level); len(tables) > 0 {
			label := fmt.Sprintf("L%d, %s", level, units.Size(TotalBytes(tables)))
			if level > 0 {
				label += " of " + units.Size(l.capacity(ctx, level))
			}
			layout.Groups = append(layout.Groups, Group{Label: label, Level: level, SSTables: tables})
		}
	}
	return layout
}
