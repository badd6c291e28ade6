package read

import (
	"slices"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
)

// pageCells is the most cells in one answer. Past it the answer ends early, so that wide rows do not make it huge.
const pageCells = 100_000

// What examining each kind of thing costs, in the steps of work that package budget counts.
const partitionSteps, rangeSteps, rowSteps, cellSteps, conditionSteps = 200, 300, 60, 15, 30

// Fragment is what a replica returns of one partition: rows in stored order, tombstones included.
type Fragment struct {
	row.Partition
	// StoppedAt is the row at which a limit ended the reading, or nil if the selection was finished.
	StoppedAt *row.Row
}

// Answer is a replica's reply to a command.
type Answer struct {
	Fragments []*Fragment
	// Full is set if the limit was reached, so that later partitions may exist.
	Full bool
	// Partitions and LiveRows count what was examined, before filtering.
	Partitions, LiveRows int
	// StaticRows counts the live static rows that were examined beside LiveRows.
	StaticRows int
	// Tombstones are counted as Cassandra does for its thresholds.
	Tombstones int
	// LastToken is that of the last partition examined.
	LastToken int64
	// Kept counts the live rows that passed the filter.
	Kept int
	// Examined names the first rows that were looked at, if the Collector was asked to.
	Examined []event.Examined
}

// TracedRows is the live rows as Cassandra's traces and warnings count them.
func (a *Answer) TracedRows() int { return a.LiveRows + a.StaticRows }

// Collector builds a replica's Answer from its merged data.
type Collector struct {
	Answer
	cmd           *Command
	purger        row.Purger
	maxTombstones int
	budget        *budget.Budget
	// cells counts those in the answer.
	cells int
	// Naming is how many rows to name in Examined.
	Naming int
}

// NewCollector starts an answer. A tombstone that the purger drops still hides data in the merge, but it is not
// counted and not sent.
func NewCollector(cmd *Command, purger row.Purger, maxTombstones int, b *budget.Budget) *Collector {
	return &Collector{cmd: cmd, purger: purger, maxTombstones: maxTombstones, budget: b}
}

// KeepTombstonesFrom keeps those that were made at a second or later from being purged.
func (c *Collector) KeepTombstonesFrom(second int64) {
	c.purger.GCBefore = min(c.purger.GCBefore, second)
}

// Drain adds a scanner's partitions until the answer is full.
func (c *Collector) Drain(scan row.Scanner) error {
	for !c.Full {
		stream, err := scan()
		if stream == nil {
			return err
		}
		if err := c.Add(stream); err != nil {
			return err
		}
	}
	return nil
}

// Add reads one merged partition as far as the limits allow.
func (c *Collector) Add(stream *row.Stream) error {
	cmd, table := c.cmd, c.cmd.Table
	c.Partitions++
	c.LastToken = stream.Key.Token
	if err := c.budget.Examine(partitionSteps + c.steps(stream.Static)); err != nil {
		return err
	}
	fragment := &Fragment{Partition: row.Partition{Table: table, Header: stream.Header}}
	fragment.Ranges = nil // They are added once it is known where the read stops.
	c.purger.Header(&fragment.Header)
	static := fragment.Static.Live(table, c.purger.Now)
	if fragment.Static != nil && cmd.NeedsStatics() {
		c.countTombstones(fragment.Static)
	}
	admitted := cmd.admitsPartition(fragment.Key, static)
	live, err := c.addRows(fragment, stream.Rows, admitted)
	if err != nil {
		return err
	}
	if len(stream.Ranges) > 0 || stream.Unread != nil {
		if err := c.addRanges(fragment, stream); err != nil {
			return err
		}
	}
	if live == 0 && static != nil && cmd.StaticRow && admitted && cmd.admitsRow(nil) {
		live++
		c.LiveRows++
		c.Kept++
	} else if static != nil && cmd.NeedsStatics() {
		c.StaticRows++
	}
	// A static cell that passes the filter may admit rows that only another replica has.
	if live > 0 || len(cmd.Filter) == 0 && !fragment.IsEmpty() || admitted && cmd.filtersOnStatic() {
		c.Fragments = append(c.Fragments, fragment)
		if fragment.Static != nil {
			c.cells += len(fragment.Static.Cells)
		}
	}
	c.Full = room(cmd.Limit, c.Kept) == 0 || c.cells > pageCells
	return c.checkTombstones()
}

// addRanges adds the range tombstones that the read has passed.
func (c *Collector) addRanges(fragment *Fragment, stream *row.Stream) error {
	table, covered, stop := c.cmd.Table, c.cmd.Selection, fragment.StoppedAt
	if stop != nil {
		covered, _ = covered.Split(table, stop.Clustering)
	}
	met := stream.RangesMeeting(table, covered.Slices)
	fragment.Ranges = c.purger.Ranges(met).Within(table, covered.Slices...)
	c.Tombstones += fragment.Ranges.Markers(table)
	if stop != nil && fragment.Ranges.At(table, stop.Clustering).Exists() {
		c.Tombstones-- // The read stopped before the end of that range.
	}
	return c.budget.Examine(len(met) * rangeSteps)
}

// steps is the work of examining a row, which may be nil. A condition on elements goes through a whole collection.
func (c *Collector) steps(r *row.Row) int {
	steps := len(c.cmd.Filter) * conditionSteps
	if r == nil {
		return steps
	}
	for i := range c.cmd.Filter {
		if column := c.cmd.Filter[i].Column; !column.Type.IsScalar() {
			var size Size
			size.AddCells(r.CellsOf(column))
			steps += 4*size.Cells*conditionSteps + 4*size.Encoded
		}
	}
	return steps + rowSteps + len(r.Cells)*cellSteps
}

// addRows adds a partition's rows to a fragment, and returns how many of them are live. Deleted rows are added too,
// so that they can hide stale copies from another replica. With a filter they are not, because they cannot pass it.
func (c *Collector) addRows(fragment *Fragment, rows row.Iterator, admitted bool) (live int, err error) {
	cmd := c.cmd
	if cmd.Scan == nil {
		fragment.Rows = make([]*row.Row, 0, min(cmd.Limit, 8))
	}
	for fragment.StoppedAt == nil {
		r, err := rows.Next()
		if err != nil {
			return 0, err
		}
		if r == nil {
			break
		}
		if err := c.budget.Examine(c.steps(r)); err != nil {
			return 0, err
		}
		r = c.purger.Row(r)
		if r == nil {
			continue
		}
		c.countTombstones(r)
		if err := c.checkTombstones(); err != nil {
			return 0, err
		}
		isLive, filtered := r.IsLive(c.purger.Now), len(cmd.Filter) > 0
		if isLive {
			c.LiveRows++
		}
		passes := isLive && (!filtered || admitted && cmd.admitsRow(r.Live(cmd.Table, c.purger.Now)))
		if len(c.Examined) < c.Naming && len(fragment.Key.Bytes)+len(r.Clustering) <= mostNamedBytes {
			c.name(fragment.Key, r, isLive, passes)
		}
		if filtered && !passes {
			continue
		}
		fragment.Rows = append(fragment.Rows, r)
		c.cells += len(r.Cells)
		if passes {
			live++
			c.Kept++
			if live == cmd.PerPartitionLimit || c.Kept == cmd.Limit || c.cells > pageCells {
				fragment.StoppedAt = r
			}
		}
	}
	if cmd.Reversed {
		slices.Reverse(fragment.Rows)
	}
	return live, nil
}

// mostNamedBytes keeps huge keys from making huge events.
const mostNamedBytes = 256

func (c *Collector) name(key row.Key, r *row.Row, isLive, passes bool) {
	fate := "dead"
	if passes {
		fate = "kept"
	} else if isLive {
		fate = "filtered"
	}
	c.Examined = append(c.Examined, event.Examined{Key: key.Hex(), Row: r.Clustering.Hex(), Fate: fate})
}

// countTombstones counts a row's deleted and expired cells. A dead row that has no such cell counts as one tombstone.
func (c *Collector) countTombstones(r *row.Row) {
	if r == nil {
		return
	}
	dead, deleted := 0, r.Deletion.Exists()
	for i := range r.Cells {
		if cell := &r.Cells[i]; cell.ClearsCollection(c.cmd.Table) {
			deleted = true
		} else if !cell.IsLive(c.purger.Now) {
			dead++
		}
	}
	if dead == 0 && !r.IsLive(c.purger.Now) && (deleted || r.Marker.Exists()) {
		dead = 1
	}
	c.Tombstones += dead
}

func (c *Collector) checkTombstones() error {
	if c.Tombstones <= c.maxTombstones {
		return nil
	}
	return fault.ReadFailure.Errorf(TooManyTombstones).Hintf(
		"The read stepped over more than %d tombstones (tombstone_failure_threshold), so the replica gave up. "+
			"Start the slice past the deleted rows, or move to a new partition as data is deleted.", c.maxTombstones)
}

// TooManyTombstones is Cassandra's name for the failure of a read that passes tombstone_failure_threshold.
const TooManyTombstones = "READ_TOO_MANY_TOMBSTONES"
