package expr

import (
	"cmp"
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// stampFunctions look at how cells were written, not at their values.
var stampFunctions = [...]string{"writetime", "maxwritetime", "ttl"}

func (c *compiler) stampCall(term syntax.Term) (*syntax.Call, bool) {
	call, ok := term.(*syntax.Call)
	return call, ok && c.selection != nil && call.Function.Keyspace == "" &&
		slices.Contains(stampFunctions[:], call.Function.Name)
}

// stampColumn finds the column under a stamp function's argument.
func (c *compiler) stampColumn(call *syntax.Call) (column *schema.Column, err error) {
	root := syntax.Term(call)
	if len(call.Args) == 1 {
		root = call.Args[0]
	}
	for container(root) != nil {
		root = container(root)
	}
	if c.selection.table.View != nil {
		c.scope.Differs(difference.ViewTime)
	}
	column, err = c.column(root)
	if err == nil && column.IsKey() {
		err = fault.Invalid.Errorf("Cannot use selection function %s on PRIMARY KEY part %s",
			call.Function.Name, column.Name).
			Hintf("Key columns are not stored as cells, so they have no write time or TTL. Ask about another column.").
			At(root.Offset())
	}
	return column, err
}

// stampType is a list, with an entry for each cell, where the argument spans several.
func (c *compiler) stampType(call *syntax.Call) (*types.Type, error) {
	column, refusal := c.stampColumn(call) // A key column has a type here, and is refused when the call is built.
	if column == nil {
		return nil, refusal
	}
	selected, err := c.accessType(call.Args[0])
	if err != nil {
		return nil, cmp.Or(refusal, err)
	}
	t := types.BigInt
	if call.Function.Name == "ttl" {
		t = types.Int
	}
	if column.Type.MultiCell() && selected.MultiCell() && call.Function.Name != "maxwritetime" {
		return types.ListOf(t), nil
	}
	return t, nil
}

func (c *compiler) buildStamps(call *syntax.Call) (operand, error) {
	t, err := c.stampType(call)
	if err != nil {
		return operand{}, err
	}
	column, err := c.stampColumn(call)
	if err != nil {
		return operand{}, err
	}
	selected, err := c.buildAccess(call.Args[0])
	if err != nil {
		return operand{}, err
	}
	spans := c.cellSpans(call.Args[0], column)
	_, slice := call.Args[0].(*syntax.Slice)
	name := call.Function.Name
	return operand{compute: func(e *Env) ([]byte, error) {
		// A slice of a frozen collection that holds nothing is a count of zero.
		if v, err := selected.get(e); v == nil || slice && types.Int64(v[:4]) == 0 {
			return nil, err
		}
		var stamps [][]byte
		for _, cell := range e.row.cells(column) {
			if slices.ContainsFunc(spans, func(s span) bool { return !s.holds(e, cell.Path) }) {
				continue
			}
			// A user type has an entry for every field, written or not.
			if column.Type.Kind == types.KindUDT && t.Kind == types.KindList {
				stamps = append(stamps, make([][]byte, int(types.Int64(cell.Path))-len(stamps))...)
			}
			stamps = append(stamps, stampValue(name, cell.Stamp, e.Now/1e6))
		}
		if t.Kind != types.KindList {
			return slices.MaxFunc(stamps, t.Compare), nil
		}
		if missing := len(column.Type.Fields) - len(stamps); missing > 0 {
			stamps = append(stamps, make([][]byte, missing)...)
		}
		return t.Pack(stamps), nil
	}}, nil
}

// cellSpans lists the selections within a term, already built, that choose among the column's cells
// and not within one.
func (c *compiler) cellSpans(term syntax.Term, column *schema.Column) (spans []span) {
	for of := container(term); of != nil && column.Type.MultiCell(); term, of = of, container(of) {
		if t, _ := c.accessType(of); t.MultiCell() {
			s, _ := c.spanOf(term, t)
			spans = append(spans, s)
		}
	}
	return spans
}

func stampValue(function string, stamp row.Stamp, nowSeconds int64) []byte {
	switch {
	case function != "ttl":
		return types.BigIntValue(stamp.Timestamp)
	case stamp.Life != row.Expiring:
		return nil
	}
	return types.IntValue(int32(stamp.Deadline - nowSeconds))
}
