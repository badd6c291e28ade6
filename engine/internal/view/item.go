package view

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/data/row"
)

// mostPieces is how many pieces of a range tombstone are named.
const mostPieces = 3

// Version is one stored cell, row marker or tombstone, and what a merge makes of it.
type Version struct {
	Cell
	// Kind is cell, marker, or what a tombstone deletes: row, range or partition.
	Kind row.Kind `json:"kind" ts:"'partition' | 'range' | 'row' | 'marker' | 'cell'"`
	// Why is a few words on why it wins or loses.
	Why string `json:"why"`
}

// reasons puts into words the fates of what does not simply win.
var reasons = [...]string{
	row.Joined:            "merged with the other shards",
	row.Duplicate:         "a duplicate",
	row.NewerWrite:        "a newer write wins",
	row.NewerTombstone:    "a newer tombstone wins",
	row.NewerShards:       "a newer total includes it",
	row.CounterDeleted:    "a deleted counter stays deleted",
	row.TieToTombstone:    "same timestamp: a tombstone wins",
	row.TieToTTL:          "same timestamp: a TTL wins",
	row.TieToDeadline:     "same timestamp: the later expiry or deletion wins",
	row.TieToShorterTTL:   "same timestamp and expiry: the shorter TTL wins",
	row.TieToBytes:        "same timestamp: the greater bytes win",
	row.UnderPartition:    "under a partition tombstone",
	row.UnderRange:        "under a range tombstone",
	row.UnderRow:          "under a row tombstone",
	row.CollectionCleared: "its collection was cleared",
	row.ColumnDropped:     "its column was dropped",
	row.HiddenElsewhere:   "hidden by another SSTable",
	row.Disowned:          "this node no longer owns it",
	row.Purged:            "gc_grace is over",
	row.HeldByGrace:       "gc_grace is not over",
	row.HeldByOverlap:     "held back by ",
}

// sortItems puts each winner above the versions that it beats, and copies of one version side by side.
func (v *viewer) sortItems(items []row.Item) {
	slices.SortStableFunc(items, func(a, b row.Item) int { return a.Compare(v.table, &b) })
}

func (v *viewer) drawItem(it *row.Item, survives bool) Cell {
	if it.Kind == row.KindCell {
		return v.drawCell(v.table.Slots[it.Column], it.Cell, survives)
	}
	drawn := v.drawStamp(it.Stamp, survives)
	if it.Life == row.Expiring {
		// Unlike a cell, an expired marker waits out gc_grace from its expiry.
		drawn.Seconds = v.secondsLeft(it.Stamp)
	}
	return *drawn
}

// only names the pieces of a range tombstone, and is empty if they make up the whole of its line.
func (v *viewer) only(at row.Part, pieces ...row.Item) string {
	if at.Kind != row.KindRange {
		return ""
	}
	var tombstones []row.RangeTombstone
	for _, piece := range pieces {
		tombstones = append(tombstones, row.RangeTombstone{Slice: piece.Covers, Deletion: piece.Stamp})
	}
	ranges := row.Normalize(v.table, tombstones)
	if ranges[0].Compare(v.table, at.Slice) == 0 {
		return ""
	}
	var labels []string
	for _, t := range ranges[:min(len(ranges), mostPieces)] {
		labels = append(labels, v.rangeLabel(t.Slice))
	}
	if len(ranges) > mostPieces {
		labels = append(labels, strconv.Itoa(len(ranges)-mostPieces)+" more")
	}
	return strings.Join(labels, "; ")
}
