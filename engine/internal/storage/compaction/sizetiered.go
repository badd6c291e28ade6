package compaction

import (
	"fmt"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/sstable"
)

// sizeTiered merges SSTables of about the same size. The leveled and time-window strategies use it
// within a level or a window.
type sizeTiered struct {
	common                Common
	bucketLow, bucketHigh float64
	minSSTableBytes       int64
}

func newSizeTiered(r *optionReader, common Common) Strategy { return readSizeTiered(r, common) }

func readSizeTiered(r *optionReader, common Common) *sizeTiered {
	s := &sizeTiered{
		common:          common,
		bucketLow:       r.fraction("bucket_low", 0.5),
		bucketHigh:      r.fraction("bucket_high", 1.5),
		minSSTableBytes: r.integer("min_sstable_size", 50*units.MiB, 0),
	}
	if s.bucketHigh <= s.bucketLow {
		r.hint = "The defaults are 0.5 for bucket_low and 1.5 for bucket_high."
		r.failf("bucket_high value (%s) is less than or equal to the bucket_low value (%s)",
			types.Double.Plain(types.DoubleValue(s.bucketHigh)), types.Double.Plain(types.DoubleValue(s.bucketLow)))
	}
	return s
}

func (s *sizeTiered) Name() string { return "size-tiered" }

func (s *sizeTiered) Common() *Common { return &s.common }

type bucket struct {
	tables  []*sstable.SSTable
	average int
}

// buckets groups SSTables of similar size, smallest first. All that are below min_sstable_size share one bucket.
func (s *sizeTiered) buckets(ctx *Context, tables []*sstable.SSTable) []bucket {
	small := int(s.minSSTableBytes / int64(ctx.Scale))
	var buckets []bucket
	for _, t := range sorted(tables, bySize) {
		size, i := t.Bytes(), 0
		for ; i < len(buckets); i++ {
			average := float64(buckets[i].average)
			if s.bucketLow*average < float64(size) && float64(size) < s.bucketHigh*average ||
				size < small && buckets[i].average < small {
				break
			}
		}
		if i == len(buckets) {
			buckets = append(buckets, bucket{})
		}
		b := &buckets[i]
		b.average = (b.average*len(b.tables) + size) / (len(b.tables) + 1)
		b.tables = append(b.tables, t)
	}
	return buckets
}

// pick chooses among the buckets that have min_threshold SSTables, and returns nil if there is none. The bucket with
// the most reads for each partition wins. On a tie, the one with the larger SSTables does.
func (s *sizeTiered) pick(ctx *Context, tables []*sstable.SSTable) []*sstable.SSTable {
	hotness := func(t *sstable.SSTable) int64 { return int64(ctx.Reads(t)) << 20 / int64(t.Partitions) }
	var best []*sstable.SSTable
	var bestHotness int64
	for _, b := range s.buckets(ctx, tables) {
		if len(b.tables) < s.common.minThreshold {
			continue
		}
		hottestFirst := sorted(b.tables, func(t *sstable.SSTable) int64 { return -hotness(t) })
		hottest := atMost(hottestFirst, s.common.maxThreshold)
		var sum int64
		for _, t := range hottest {
			sum += hotness(t)
		}
		if sum >= bestHotness {
			best, bestHotness = hottest, sum
		}
	}
	return best
}

func (s *sizeTiered) reason(inputs []*sstable.SSTable) string {
	return fmt.Sprintf("%d SSTables of about %s share a size tier, and min_threshold is %d",
		len(inputs), units.Size(TotalBytes(inputs)/len(inputs)), s.common.minThreshold)
}

func (s *sizeTiered) Next(ctx *Context) *Task {
	if inputs := s.pick(ctx, ctx.SSTables); inputs != nil {
		return &Task{Inputs: inputs, Reason: s.reason(inputs)}
	}
	return s.common.tombstoneTask(ctx)
}

func (s *sizeTiered) Major(ctx *Context) *Task {
	return &Task{Inputs: ctx.SSTables, Reason: ctx.majorReason()}
}

func (s *sizeTiered) Pending(ctx *Context) int { return s.pendingAmong(ctx, ctx.SSTables) }

func (s *sizeTiered) pendingAmong(ctx *Context, tables []*sstable.SSTable) int {
	pending := 0
	for _, b := range s.buckets(ctx, tables) {
		if len(b.tables) >= s.common.minThreshold {
			pending += ceilDiv(len(b.tables), s.common.maxThreshold)
		}
	}
	return pending
}

func (s *sizeTiered) Layout(ctx *Context) Layout {
	var layout Layout
	fullest := 0
	for _, b := range s.buckets(ctx, ctx.SSTables) {
		label := "tier of about " + units.Size(b.average)
		layout.Groups = append(layout.Groups, Group{Label: label, SSTables: b.tables})
		fullest = max(fullest, len(b.tables))
	}
	layout.Status = progress(fullest, s.common.minThreshold, "of similar size")
	return layout
}

func progress(have, need int, kind string) string {
	if have >= need {
		return fmt.Sprintf("%d SSTables %s are waiting for a compaction", have, kind)
	}
	return fmt.Sprintf("%d of the %d SSTables %s that start a compaction", have, need, kind)
}
