package read

import (
	"bytes"
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// Operator is how a Condition tests its column.
type Operator uint8

// The operators. Entry is m[Key] = Value; NotNull is for an ANN search, which ranks every vector.
// Marked passes only the rows that an INSERT has made, whatever its column is.
const (
	Equal Operator = iota
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	In
	Contains
	ContainsKey
	Entry
	NotNull
	Marked
)

// Condition is one test of a row. A null never passes.
type Condition struct {
	Column   *schema.Column
	Operator Operator
	Value    []byte
	// Values are the choices of In, sorted. No index serves it.
	Values [][]byte
	Key    []byte
	// Index, if set, finds the candidate rows. Replicas intersect those of all such conditions.
	Index *schema.Index
	// Attached says that the query uses a storage-attached index, which then does this test by its own rules.
	Attached bool
	// MetOtherForm is set when a legacy index's test meets an equal value with other bytes. All copies share it.
	MetOtherForm *bool
}

// Holds tests a whole value of the column.
func (c *Condition) Holds(value []byte) bool {
	t := c.Column.Type
	switch {
	case value == nil:
		return false
	case c.Operator == NotNull:
		return true
	case c.Operator == In:
		_, found := slices.BinarySearchFunc(c.Values, value, t.Compare)
		return found
	case c.Operator >= Contains: // SAI does not look inside a frozen value.
		return (t.MultiCell() || !c.Attached) && c.holdsForElement(t.Elements(value))
	}
	order := c.compare(t, value, c.Value)
	switch c.Operator {
	case Less:
		return order < 0
	case LessOrEqual:
		return order <= 0
	case Greater:
		return order > 0
	case GreaterOrEqual:
		return order >= 0
	default:
		return order == 0
	}
}

func (c *Condition) holdsForElement(elements [][]byte) bool {
	params := c.Column.Type.Params
	if c.Column.Type.Kind != types.KindMap {
		return slices.ContainsFunc(elements, func(e []byte) bool { return c.compare(params[0], e, c.Value) == 0 })
	}
	for i := 0; i < len(elements); i += 2 {
		key, value := elements[i], elements[i+1]
		if c.Operator == ContainsKey {
			if c.compare(params[0], key, c.Value) == 0 {
				return true
			}
		} else if c.compare(params[1], value, c.Value) == 0 &&
			(c.Operator == Contains || params[0].Compare(key, c.Key) == 0) {
			return true
		}
	}
	return false
}

func (c *Condition) compare(t *types.Type, a, b []byte) int {
	if c.Index != nil {
		a, b = c.Index.Analyze(a), c.Index.Analyze(b)
	}
	isLegacy, isRange := c.Index != nil && !c.Index.SAI, c.Operator >= Less && c.Operator <= GreaterOrEqual
	inFrozen := c.Operator == Contains && !c.Column.Type.MultiCell()
	if isLegacy || !t.IsScalar() && (inFrozen || c.Attached && !isRange) || inFrozen && t == types.Decimal {
		order := bytes.Compare(a, b) // So a search for the decimal 1.0 misses 1.00.
		if order != 0 && c.MetOtherForm != nil && t.Compare(a, b) == 0 {
			*c.MetOtherForm = true
		}
		return order
	}
	return t.Compare(a, b)
}

// admitsPartition tests the conditions on the partition key and on the Live static row.
func (cmd *Command) admitsPartition(key row.Key, static *row.Row) bool {
	for i := range cmd.Filter {
		c := &cmd.Filter[i]
		if isPerPartition(c.Column) && !c.Holds(row.ValueOf(cmd.Table, c.Column, key, static, nil)) {
			return false
		}
	}
	return true
}

// admitsRow tests the other conditions on a Live row, which is nil for a static-only partition.
func (cmd *Command) admitsRow(r *row.Row) bool {
	for i := range cmd.Filter {
		c := &cmd.Filter[i]
		if c.Operator == Marked {
			return r == nil || r.Marker.Exists()
		}
		if !isPerPartition(c.Column) && !c.Holds(row.ValueOf(cmd.Table, c.Column, row.Key{}, nil, r)) {
			return false
		}
	}
	return true
}

// PassesOnlyMerged reports whether a row of a merged partition passes the filter although none of its versions does.
// Cassandra misses such a row, unless a storage-attached index serves the query.
func (cmd *Command) PassesOnlyMerged(merged *row.Partition, versions []*row.Partition, now int64) bool {
	if len(cmd.Filter) < 2 || slices.ContainsFunc(cmd.Filter, func(c Condition) bool { return c.Attached }) {
		return false
	}
	return slices.ContainsFunc(merged.Rows, func(r *row.Row) bool {
		passes := func(p *row.Partition) bool {
			return cmd.admitsPartition(p.Key, p.Static.Live(cmd.Table, now)) &&
				cmd.admitsRow(p.Find(r.Clustering).Live(cmd.Table, now))
		}
		return r.IsLive(now) && passes(merged) && !slices.ContainsFunc(versions, passes)
	})
}

// CountKept counts the rows that are live at the second now, and pass the conditions on rows.
func (cmd *Command) CountKept(rows []*row.Row, now int64) (kept int) {
	for _, r := range rows {
		if live := r.Live(cmd.Table, now); live != nil && cmd.admitsRow(live) {
			kept++
		}
	}
	return kept
}

func (cmd *Command) filtersOnStatic() bool {
	return slices.ContainsFunc(cmd.Filter, func(c Condition) bool { return c.Column.IsStatic() })
}

func isPerPartition(column *schema.Column) bool {
	return column.Kind == schema.PartitionKey || column.IsStatic()
}

// LooseFilter is the part of the filter that each replica can safely apply to its own copy: the conditions on the key,
// and only one other. The newest versions of two cells may be on different replicas, so that no copy passes both tests.
func (cmd *Command) LooseFilter() []Condition {
	var loose []Condition
	var onCell *Condition
	for i := range cmd.Filter {
		switch c := &cmd.Filter[i]; {
		case c.Column.IsKey():
			loose = append(loose, *c)
		case onCell == nil || onCell.Index == nil && c.Index != nil:
			onCell = c
		}
	}
	if onCell != nil {
		loose = append(loose, *onCell)
	}
	return loose
}
