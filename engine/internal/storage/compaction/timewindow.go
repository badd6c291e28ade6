package compaction

import (
	"fmt"
	"slices"
	"time"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/storage/sstable"
)

// timeWindow never merges across windows of time, so that old data can expire a file at a time.
type timeWindow struct {
	tiers *sizeTiered
	// windowSeconds is the width of a window, and ticksPerSecond the resolution of timestamps.
	windowSeconds, ticksPerSecond int64
	rewritesTombstones            bool
}

var (
	windowUnits = []string{"DAYS", "HOURS", "MINUTES"}
	resolutions = []string{"MICROSECONDS", "MILLISECONDS", "SECONDS", "NANOSECONDS"}
)

func newTimeWindow(r *optionReader, common Common) Strategy {
	unit := []int64{86400, 3600, 60}[r.choice("compaction_window_unit", windowUnits...)]
	resolution := r.choice("timestamp_resolution", resolutions...)
	r.integer(expiryChecks, 600, 0)
	r.boolean("unsafe_aggressive_sstable_expiration", false)
	return &timeWindow{
		tiers:          readSizeTiered(r, common),
		windowSeconds:  unit * r.integer("compaction_window_size", 1, 1),
		ticksPerSecond: []int64{1e6, 1e3, 1, 1e9}[resolution],
		rewritesTombstones: common.uncheckedTombstones ||
			r.options["tombstone_threshold"] != "" || r.options["tombstone_compaction_interval"] != "",
	}
}

func (w *timeWindow) Name() string { return "time-window" }

func (w *timeWindow) Common() *Common { return &w.tiers.common }

type window struct {
	start  int64
	tables []*sstable.SSTable
}

func (w *timeWindow) startOf(timestamp int64) int64 {
	seconds := timestamp / w.ticksPerSecond
	return seconds - seconds%w.windowSeconds
}

// windows puts each SSTable in the window of its newest write, and lists the newest window first.
func (w *timeWindow) windows(ctx *Context) []window {
	var windows []window
	for _, t := range slices.Backward(sorted(ctx.SSTables, byAge)) {
		if start := w.startOf(t.MaxTimestamp); len(windows) == 0 || windows[len(windows)-1].start != start {
			windows = append(windows, window{start: start})
		}
		last := &windows[len(windows)-1]
		last.tables = append(last.tables, t)
	}
	return windows
}

func (win window) label() string { return time.Unix(win.start, 0).UTC().Format("2006-01-02 15:04") }

func (w *timeWindow) taskIn(ctx *Context, win window) *Task {
	if win.start >= w.startOf(ctx.NewestTimestamp) {
		if inputs := w.tiers.pick(ctx, win.tables); inputs != nil {
			return &Task{Inputs: inputs, Reason: "in the newest window, " + w.tiers.reason(inputs)}
		}
	} else if len(win.tables) > 1 {
		return &Task{
			Inputs: atMost(sorted(win.tables, bySize), w.Common().maxThreshold),
			Reason: fmt.Sprintf("the window from %s has closed with %d SSTables", win.label(), len(win.tables)),
		}
	}
	return nil
}

func (w *timeWindow) Next(ctx *Context) *Task {
	var task *Task
	for _, win := range w.windows(ctx) {
		task = w.taskIn(ctx, win)
		if task != nil {
			break
		}
	}
	task = w.Common().withExpired(ctx, task)
	if task == nil && w.rewritesTombstones {
		return w.Common().tombstoneTask(ctx)
	}
	return task
}

func (w *timeWindow) Major(ctx *Context) *Task { return w.tiers.Major(ctx) }

func (w *timeWindow) Pending(ctx *Context) int {
	pending := 0
	for _, win := range w.windows(ctx) {
		if w.taskIn(ctx, win) != nil {
			pending++
		}
	}
	return pending
}

func (w *timeWindow) Layout(ctx *Context) Layout {
	status := fmt.Sprintf("the newest %s window is size-tiered, and each older one merges into one SSTable",
		units.Time(w.windowSeconds*units.Second))
	layout := Layout{Status: status, ByTime: true}
	for _, win := range w.windows(ctx) {
		layout.Groups = append(layout.Groups, Group{Label: "window from " + win.label(), SSTables: win.tables})
	}
	return layout
}
