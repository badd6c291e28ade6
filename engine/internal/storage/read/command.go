// Package read is the read command: what a coordinator asks of a replica, how the replica builds its
// answer from merged data, and how reconciled rows reach the caller.
package read

import (
	"slices"

	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// Command is one SELECT, reduced to keys, slices and conditions.
type Command struct {
	Table *schema.Table
	// Keys are the partitions to read, in the order in which to return them, unless Scan is set.
	Keys []row.Key
	// Scan reads the partitions of a range in ring order.
	Scan *KeyRange
	// ResumesScan says that the one key is not from the query. It is where a scan's page before ended.
	ResumesScan bool
	// Selection applies to every partition. With no slices, only static cells are read.
	row.Selection
	// Filter must hold for a row to be returned or counted against a limit.
	Filter []Condition
	// Columns are those that the query selects or tests; nil means all. Others may be returned too.
	Columns []*schema.Column
	// Limit and PerPartitionLimit count live rows; 0 means no limit.
	Limit, PerPartitionLimit int
	// StaticRow makes a partition with live static cells and no live row yield one nil row.
	StaticRow bool
}

// Queries reports whether the query selects or tests a column.
func (cmd *Command) Queries(id schema.ColumnID) bool {
	hasID := func(column *schema.Column) bool { return column.ID == id }
	return cmd.Columns == nil || slices.ContainsFunc(cmd.Columns, hasID)
}

// Queried lists the columns that the query selects or tests.
func (cmd *Command) Queried() []*schema.Column {
	if cmd.Columns == nil {
		return cmd.Table.Columns
	}
	return cmd.Columns
}

// NeedsStatics reports whether Cassandra would read the static row.
func (cmd *Command) NeedsStatics() bool {
	return cmd.StaticRow || slices.ContainsFunc(cmd.Queried(), (*schema.Column).IsStatic)
}

// Visit receives each row of a result with its partition's static cells, both as row.Live gives
// them. It returns false to stop the read.
type Visit func(key row.Key, static, r *row.Row) (more bool)

// KeyRange is the partitions in a span of tokens, narrowed by whole keys where tokens are not exact
// enough: when a scan resumes, and under the ordered partitioner.
type KeyRange struct {
	ring.Span
	From, To *KeyBound
}

// KeyBound is one end of a KeyRange.
type KeyBound struct {
	Key       row.Key
	Inclusive bool
}

// WholeRing is the range of every partition.
func WholeRing() *KeyRange { return &KeyRange{Span: ring.Everything} }

// Start is a key at or before the first in the range.
func (r *KeyRange) Start() row.Key {
	if r.From != nil && r.From.Key.Token >= r.First {
		return r.From.Key
	}
	return row.Key{Token: r.First}
}

// EndsBefore reports whether key and all later keys are outside the range.
func (r *KeyRange) EndsBefore(key row.Key) bool {
	return key.Token > r.Last || r.To != nil && r.To.excludes(key.Compare(r.To.Key))
}

// Holds reports whether key is in the range.
func (r *KeyRange) Holds(key row.Key) bool {
	return r.Contains(key.Token) && !r.EndsBefore(key) && (r.From == nil || !r.From.excludes(r.From.Key.Compare(key)))
}

func (b *KeyBound) excludes(beyond int) bool { return beyond > 0 || beyond == 0 && !b.Inclusive }

// Within narrows the range to a span, and reports whether any token is left.
func (r *KeyRange) Within(span ring.Span) (KeyRange, bool) {
	span.First = max(span.First, r.Start().Token)
	span.Last = min(span.Last, r.Last)
	if r.To != nil {
		span.Last = min(span.Last, r.To.Key.Token)
	}
	return KeyRange{Span: span, From: r.From, To: r.To}, span.First <= span.Last
}
