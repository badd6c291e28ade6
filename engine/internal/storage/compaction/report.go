package compaction

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/event"
)

// Report says why a compaction ran, and what became of every cell and tombstone in its inputs.
type Report struct {
	// At is in seconds.
	At                int64
	Reason            string
	Inputs, Outputs   []int
	BytesIn, BytesOut int
	// DroppedWhole are the inputs that had fully expired, and were deleted unread.
	DroppedWhole []int

	// Kept cells are live. Shadowed ones lost to a newer write or a deletion.
	Kept, Shadowed int
	// Expired cells became tombstones, and are counted again as purged or held back.
	Expired                            int
	Purged, HeldByGrace, HeldByOverlap int
	// HeldBy names what the overlap check found.
	HeldBy []string
	// Disowned cells were removed by a cleanup.
	Disowned int
	// Cleanup is set if nodetool cleanup asked for the compaction.
	Cleanup bool

	// counters is set for a counter table, where Shadowed also counts the cells that became part of a sum.
	counters bool
}

// Fates lists what became of the cells, in a few words for each fate.
func (r *Report) Fates() []string {
	fates := []string{event.Count(r.Kept, "cell") + " kept"}
	add := func(n int, text string) {
		if n > 0 {
			fates = append(fates, text)
		}
	}
	shadowed := " shadowed and dropped"
	if r.counters {
		shadowed = " merged or dropped"
	}
	add(r.Shadowed, strconv.Itoa(r.Shadowed)+shadowed)
	add(r.Expired, strconv.Itoa(r.Expired)+" expired")
	add(r.Disowned, strconv.Itoa(r.Disowned)+" no longer owned")
	add(r.Purged, event.Count(r.Purged, "tombstone")+" purged")
	add(r.HeldByGrace, event.Count(r.HeldByGrace, "tombstone")+" held back by gc_grace")
	add(r.HeldByOverlap, event.Count(r.HeldByOverlap, "tombstone")+" held back by "+strings.Join(r.HeldBy, " and "))
	add(len(r.DroppedWhole), event.Count(len(r.DroppedWhole), "fully expired SSTable")+" deleted unread")
	return fates
}

// Outcome says in whole sentences what became of the cells.
func (r *Report) Outcome() string {
	done := []string{"kept " + event.Count(r.Kept, "cell")}
	add := func(n int, verb, noun string) {
		if n > 0 {
			done = append(done, verb+" "+event.Count(n, noun))
		}
	}
	if r.counters {
		add(r.Shadowed, "merged or removed", "old cell")
	} else {
		add(r.Shadowed, "removed", "old cell")
	}
	add(r.Expired, "found", "expired cell")
	add(r.Purged, "purged", "tombstone")
	add(len(r.DroppedWhole), "deleted", "fully expired SSTable")
	text := "It " + event.List(done) + "."
	if r.HeldByGrace > 0 {
		text += " It kept " + event.Count(r.HeldByGrace, "tombstone") + ", because the grace period is not over."
	}
	switch {
	case slices.Contains(r.HeldBy, onlyPurgeRepaired):
		text += " It kept " + event.Count(r.HeldByOverlap, "tombstone") + ", because " + onlyPurgeRepaired +
			" waits for an incremental repair (without --full)."
	case slices.Contains(r.HeldBy, upgrading):
		text += " It kept " + event.Count(r.HeldByOverlap, "tombstone") + ", because " + upgrading + " purges nothing."
	case r.HeldByOverlap > 0:
		text += " It could not purge " + event.Count(r.HeldByOverlap, "tombstone") + ", because older data may be in " +
			event.List(r.HeldBy) + ", outside this compaction."
	}
	return text
}

// NeedsReason is false if the command that the user typed already says why these SSTables were compacted.
func (r *Report) NeedsReason() bool { return !r.Cleanup && r.Reason != everySSTable }
