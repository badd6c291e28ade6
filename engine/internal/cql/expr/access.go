package expr

import (
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// accessType is the type of a column, or of a field, element or slice of something.
func (c *compiler) accessType(term syntax.Term) (*types.Type, error) {
	of := container(term)
	if of == nil {
		column, err := c.column(term)
		if err != nil {
			return nil, err
		}
		return column.Type, nil
	}
	t, err := c.knownType(of)
	if err != nil {
		return nil, err
	}
	if field, ok := term.(*syntax.Field); ok {
		return c.fieldType(field, t)
	}
	_, slice := term.(*syntax.Slice)
	var refusal *fault.Error
	switch {
	case t.Kind == types.KindList && slice:
		refusal = fault.Invalid.Errorf("Slice selection is only allowed on sets and maps, but %s is a list",
			c.label(of))
	case t.Kind == types.KindList:
		refusal = fault.Invalid.Errorf("Element selection is only allowed on sets and maps, but %s is a list",
			c.label(of))
	case !t.IsCollection() && slice:
		refusal = fault.Invalid.Errorf("Invalid slice selection: %s of type %s is not a collection", c.label(of), t)
	case !t.IsCollection():
		refusal = fault.Invalid.Errorf("Invalid element selection: %s is of type %s is not a collection",
			c.label(of), t)
	case slice:
		return t, nil
	default:
		return t.Params[len(t.Params)-1], nil
	}
	if call, isStamp := c.stampCall(of); isStamp {
		return nil, refusal.Hintf("Name the element inside the call, as in %s(m['key']).", call.Function.Name).
			At(term.Offset())
	}
	return nil, refusal.Hintf("Only sets and maps are stored by key. Select the whole of %s.",
		c.label(of)).At(term.Offset())
}

// container returns what a field, element or slice is taken from, and nil for any other term.
func container(term syntax.Term) syntax.Term {
	switch term := term.(type) {
	case *syntax.Field:
		return term.Of
	case *syntax.Element:
		return term.Of
	case *syntax.Slice:
		return term.Of
	}
	return nil
}

func (c *compiler) column(term syntax.Term) (*schema.Column, error) {
	named, ok := term.(*syntax.Column)
	if !ok || c.selection == nil {
		return nil, fault.Invalid.Errorf("Expected a column of the table, but got %s", term).
			Hintf("writetime, maxwritetime and ttl take one column, or an element or field of it.").At(term.Offset())
	}
	if column := c.selection.table.Column(named.Name); column != nil {
		return column, nil
	}
	return nil, UndefinedColumn(c.selection.table, named.Name, named.Offset())
}

func (c *compiler) fieldType(field *syntax.Field, t *types.Type) (*types.Type, error) {
	if t.Kind != types.KindUDT {
		hint := "Only a user type has named fields."
		if t.Kind == types.KindMap {
			key := t.Params[0].Example()
			if t.Params[0].IsText() {
				key = spelling.QuoteString(field.Field.Name)
			}
			hint = "To pick one entry of a map, write " + c.label(field.Of) + "[" + key + "]."
		}
		return nil, fault.Invalid.Errorf("Invalid field selection: %s of type %s is not a user type",
			c.label(field.Of), t).
			Hintf("%s", hint).At(field.Offset())
	}
	number := t.Field(field.Field.Name)
	if number < 0 {
		return nil, fault.Invalid.Errorf("%s of type %s has no field %s", c.label(field.Of), t, field.Field.Name).
			Hintf("%s", t.UnknownField(field.Field.Name).Hint).At(field.Field.Offset())
	}
	return t.Params[number].Freeze(), nil
}

func (c *compiler) buildAccess(term syntax.Term) (operand, error) {
	if _, err := c.accessType(term); err != nil {
		return operand{}, err
	}
	of := container(term)
	if of == nil {
		column, _ := c.column(term)
		table := c.selection.table
		c.selection.need(column)
		return operand{compute: func(e *Env) ([]byte, error) { return e.column(table, column) }}, nil
	}
	t, _ := c.knownType(of)
	whole, err := c.build(of, c.label(of), t)
	if err != nil {
		return operand{}, err
	}
	span, err := c.spanOf(term, t)
	if err != nil {
		return operand{}, err
	}
	c.notePick(term, t)
	pick := func(e *Env, values [][]byte) ([]byte, error) {
		if values[0] == nil {
			return nil, nil
		}
		if err := e.Budget.Make(len(values[0]), valueSteps(t, values[0])); err != nil {
			return nil, err
		}
		elements := t.Elements(values[0])
		if t.Kind == types.KindUDT {
			return elements[types.Int64(e.Value(span.from))], nil
		}
		var kept [][]byte
		for width := len(t.Params); len(elements) > 0; elements = elements[width:] {
			if span.holds(e, elements[0]) {
				kept = append(kept, elements[:width]...)
			}
		}
		switch {
		case len(kept) == 0 && (span.single || t.MultiCell()):
			return nil, nil
		case span.single:
			return kept[len(kept)-1], nil
		}
		return t.Pack(kept), nil
	}
	return operand{compute: apply(pick, []operand{whole})}, nil
}

// notePick finds a collection that is selected in several parts, of which one is a slice.
func (c *compiler) notePick(term syntax.Term, t *types.Type) {
	if !t.MultiCell() {
		return
	}
	of := c.label(container(term))
	_, isSlice := term.(*syntax.Slice)
	_, wasSlice := c.selection.picked[of].(*syntax.Slice)
	if earlier := c.selection.picked[of]; earlier != nil && earlier != term && (isSlice || wasSlice) {
		c.scope.Differs(difference.SharedStart)
	}
	if c.selection.picked == nil {
		c.selection.picked = map[string]syntax.Term{}
	}
	c.selection.picked[of] = term
}

// span is the cell paths that a field, element or slice selects. A null or unset end is open.
type span struct {
	pathType *types.Type
	from, to Ref
	single   bool
}

func (s span) holds(e *Env, path []byte) bool {
	from, to := e.Value(s.from), e.Value(s.to)
	return (IsAbsent(from) || s.pathType.Compare(path, from) >= 0) &&
		(IsAbsent(to) || s.pathType.Compare(path, to) <= 0)
}

// spanOf prepares what term selects from its container, which has type t.
func (c *compiler) spanOf(term syntax.Term, t *types.Type) (s span, err error) {
	s = span{pathType: t.PathType(), single: true}
	switch term := term.(type) {
	case *syntax.Field:
		s.from = c.scope.Known(types.SmallIntValue(int16(t.Field(term.Field.Name))))
		s.to = s.from
	case *syntax.Element:
		s.from, err = c.spanEnd(term.Key, "element", term.Of, t)
		s.to = s.from
	case *syntax.Slice:
		s.from, err = c.spanEnd(term.From, "slice", term.Of, t)
		if err == nil {
			s.to, err = c.spanEnd(term.To, "slice", term.Of, t)
		}
		s.single = false
	}
	return s, err
}

func (c *compiler) spanEnd(key syntax.Term, form string, of syntax.Term, t *types.Type) (Ref, error) {
	part, label := "value(", c.label(of)
	if t.Kind == types.KindMap {
		part = "key("
	}
	return c.scope.CheckedTerm(key, part+label+")", t.Params[0], func(value []byte) error {
		if !IsAbsent(value) || IsUnset(value) && form == "slice" {
			return nil
		}
		return fault.Invalid.Errorf("Invalid %s value for %s selection on %s", Absence(value), form, label).
			Hintf("Give a key, such as %s.", t.Params[0].Example()).At(key.Offset())
	})
}
