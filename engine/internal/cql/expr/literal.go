package expr

import (
	"fmt"
	"slices"
	"strconv"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// literalElements lays a literal's terms out as t.Elements would, if it has t's shape. A user
// type's omitted fields are nil.
func literalElements(term syntax.Term, receiver string, t *types.Type) ([]syntax.Term, *fault.Error) {
	shape := "user type"
	switch term := term.(type) {
	case *syntax.ListLiteral:
		switch {
		case t.Kind == types.KindVector && len(term.Elements) != t.Dimension:
			return nil, fault.Invalid.Errorf("Invalid vector literal for %s of type %s; "+
				"expected %d elements, but given %d", receiver, t, t.Dimension, len(term.Elements)).
				Hintf("Every value of a vector has the same length. For one that varies, use a list.")
		case !takesList(t):
			return nil, fault.Invalid.Errorf("Unexpected receiver type '%s'; only list and vector are expected", t)
		}
		return term.Elements, nil
	case *syntax.SetLiteral:
		shape = "set"
		if t.Kind == types.KindSet || t.Kind == types.KindMap && len(term.Elements) == 0 {
			return term.Elements, nil
		}
	case *syntax.MapLiteral:
		shape = "map"
		if t.Kind == types.KindMap {
			return alternate(term.Keys, term.Values), nil
		}
		if fields := fieldNames(term.Keys); fields != nil && t.Kind == types.KindUDT {
			return fieldElements(fields, term.Values, t)
		}
	case *syntax.TupleLiteral:
		shape = "tuple type"
		if t.Kind != types.KindTuple && t.Kind != types.KindUDT {
			break
		}
		if len(term.Elements) > len(t.Params) {
			return term.Elements[:len(t.Params)],
				fault.Invalid.Errorf("Invalid tuple literal for %s: too many elements. "+
					"Type %s expects %d but got %d", receiver, t, len(t.Params), len(term.Elements))
		}
		return term.Elements, nil
	case *syntax.UserLiteral:
		if t.Kind == types.KindUDT {
			return fieldElements(term.Fields, term.Values, t)
		}
	}
	return nil, fault.Invalid.Errorf("Invalid %s literal for %s of type %s", shape, receiver, t)
}

func takesList(t *types.Type) bool { return t.Kind == types.KindVector || t.Kind == types.KindList }

func alternate(keys, values []syntax.Term) []syntax.Term {
	elements := make([]syntax.Term, 0, 2*len(keys))
	for i, key := range keys {
		elements = append(elements, key, values[i])
	}
	return elements
}

// fieldNames reads the keys in a selector's braces as field names, or returns nil if they are not.
func fieldNames(keys []syntax.Term) []syntax.Ident {
	names := make([]syntax.Ident, len(keys))
	for i, key := range keys {
		column, ok := key.(*syntax.Column)
		if !ok {
			return nil
		}
		names[i] = syntax.Ident{Pos: column.Pos, Name: column.Name}
	}
	return names
}

// fieldElements gives the known fields even if it refuses another, because Cassandra checks those first.
func fieldElements(
	fields []syntax.Ident, values []syntax.Term, t *types.Type,
) (elements []syntax.Term, unknown *fault.Error) {
	elements = make([]syntax.Term, len(t.Fields))
	for i, field := range fields {
		if number := t.Field(field.Name); number >= 0 {
			elements[number] = values[i]
		} else if unknown == nil {
			unknown = t.UnknownField(field.Name).At(field.Offset())
		} else {
			unknown = unknown.Unlike(difference.NestedWording) // Cassandra names the first in the order of a hash.
		}
	}
	return elements, unknown
}

func (c *compiler) buildLiteral(term syntax.Term, receiver string, t *types.Type) (operand, error) {
	elements, refusal := literalElements(term, receiver, t)
	if list, isList := term.(*syntax.ListLiteral); isList && refusal != nil && c.selection != nil && takesList(t) {
		refusal.Message = fmt.Sprintf("Unable to create a vector selector of type %s from %d elements",
			t, len(list.Elements))
	}
	if c.selection != nil {
		c.noteSelectedLiteral(term, t)
	} else if _, isTuple := term.(*syntax.TupleLiteral); isTuple && t.Kind == types.KindUDT {
		c.scope.Differs(difference.TupleForType)
	}
	for i, element := range elements {
		if element != nil && t.Kind != types.KindVector && !c.suits(element, t.ElementType(i)) {
			return operand{}, c.elementMismatch(term, element, i, receiver, t)
		}
	}
	if refusal != nil && refusal.Hint == "" {
		refusal.Hint = mismatchHint(term, t)
	}
	if _, hasFields := term.(*syntax.UserLiteral); refusal != nil && (!hasFields || elements == nil) {
		return operand{}, refusal.At(term.Offset())
	}
	if err := c.scope.memory.Hold(len(elements) * elementBytes); err != nil {
		return operand{}, at(err, term)
	}
	parts := make([]operand, len(elements))
	for i, element := range elements {
		if element == nil {
			continue
		}
		if t.Kind == types.KindVector && !c.suits(element, t.Params[0]) {
			return operand{}, c.elementMismatch(term, element, i, receiver, t)
		}
		part, err := c.build(element, elementReceiver(element, i, receiver, t), t.ElementType(i))
		if err != nil {
			return operand{}, err
		}
		if t.IsCollection() && c.selection == nil && len(c.scope.Markers) > 0 && hasMarker(element) {
			c.scope.Differs(difference.InnerMarker)
		}
		parts[i] = part
	}
	if refusal != nil {
		return operand{}, refusal
	}
	selecting, null, isLate := c.selection != nil, c.firstNull(elements, t), slices.ContainsFunc(parts, c.isLate)
	if null >= 0 && !selecting && !isLate {
		if refusal := refuseNull(t); refusal != nil {
			return operand{}, refusal.At(elements[null].Offset())
		}
	}
	join := func(e *Env, values [][]byte) ([]byte, error) {
		size := 0
		for _, value := range values {
			size += 4 + len(value)
		}
		if err := e.Budget.Make(size, size+len(values)*callSteps); err != nil {
			return nil, at(err, term)
		}
		v, err := pack(t, values, selecting)
		if err != nil {
			return nil, at(err, term)
		}
		if t.Kind == types.KindMap && !IsAbsent(v) && 2*types.Int64(v[:4]) < int64(len(parts)) {
			e.Differs = difference.RepeatedKey
		}
		return v, nil
	}
	if selecting && t.Kind == types.KindVector && (null >= 0 || isLate) {
		// Cassandra makes a selected vector for each row, so a null in it is no fault while there are no rows.
		return operand{compute: apply(join, parts)}, nil
	}
	return c.combine(parts, join), nil
}

func hasMarker(term syntax.Term) bool {
	_, isMarker := term.(*syntax.Marker)
	return isMarker || slices.ContainsFunc(syntax.Parts(term), hasMarker)
}

// suits is fit with a quick answer for constants, which is what most elements are.
func (c *compiler) suits(term syntax.Term, t *types.Type) bool {
	if constant, ok := term.(*syntax.Constant); ok {
		return c.scope.takes(t, constant)
	}
	return c.fit(term, t) != noFit
}

// maxReceiverBytes keeps the name of a long selector from being copied for each of its elements.
const maxReceiverBytes = 200

// elementReceiver names an element in messages. A constant that suits its type needs no name.
func elementReceiver(element syntax.Term, i int, receiver string, t *types.Type) string {
	switch _, constant := element.(*syntax.Constant); {
	case constant || len(receiver) > maxReceiverBytes:
		return receiver
	case t.Kind == types.KindUDT:
		return receiver + "." + t.Fields[i]
	case t.Kind == types.KindTuple:
		return receiver + "[" + strconv.Itoa(i) + "]"
	case t.Kind == types.KindMap && i%2 == 0:
		return "key(" + receiver + ")"
	}
	return "value(" + receiver + ")"
}

func (c *compiler) elementMismatch(whole, element syntax.Term, i int, receiver string, t *types.Type) error {
	shape, part := "list", "value "+c.label(element)
	switch t.Kind {
	case types.KindSet:
		shape = "set"
	case types.KindVector:
		shape = "vector"
	case types.KindMap:
		shape = "map"
		if i%2 == 0 {
			part = "key " + c.label(element)
		}
	case types.KindUDT:
		shape, part = "user type", "field "+t.Fields[i]
	default:
	}
	if _, isTuple := whole.(*syntax.TupleLiteral); isTuple {
		shape, part = "tuple", "component "+strconv.Itoa(i)
	}
	refusal := fault.Invalid.Errorf("Invalid %s literal for %s: %s is not of type %s",
		shape, receiver, part, t.ElementType(i))
	if c.selection != nil {
		refusal = refusal.Unlike(difference.MixedElements)
	}
	// Building the element finds the innermost fault, which makes the most useful hint.
	trial := compiler{scope: c.scope.Trial(), selection: c.selection}
	_, err := trial.build(element, receiver, t.ElementType(i))
	if err != nil {
		cause := fault.From(err)
		return refusal.Hintf("%s", cause.Hint).At(cause.Offset)
	}
	return refusal.Hintf("%s", mismatchHint(element, t.ElementType(i))).At(element.Offset())
}

// firstNull finds a literal that the type takes as null, or gives -1. In a vector that includes an empty value.
func (c *compiler) firstNull(elements []syntax.Term, t *types.Type) int {
	for i, term := range elements {
		term = c.unwrap(term, t.ElementType(i))
		if hint, isHint := term.(*syntax.TypeHint); isHint {
			term = hint.Operand
		}
		if constant, isConstant := term.(*syntax.Constant); isConstant && (constant.Kind == syntax.Null ||
			t.Kind == types.KindVector && isNull([]byte(c.scope.literals.Text(constant)), t.Params[0])) {
			return i
		}
	}
	return -1
}

// refuseNull is nil for a type whose parts may be null.
func refuseNull(t *types.Type) *fault.Error {
	switch {
	case t.Kind == types.KindVector:
		return fault.Invalid.Errorf("null is not supported inside vectors").
			Hintf("Give every element a value, or make the whole vector null.")
	case t.IsCollection():
		return fault.Invalid.Errorf("null is not supported inside collections").
			Hintf("Leave the element out: a collection stores only what is there.")
	}
	return nil
}

// pack joins evaluated elements into a value, under Cassandra's rules for null and unset ones.
// Only a collection made in a SELECT list may hold nulls.
func pack(t *types.Type, elements [][]byte, selecting bool) ([]byte, error) {
	for i, element := range elements {
		switch {
		case t.Kind == types.KindVector && (isNull(element, t.Params[0]) || IsUnset(element) && !selecting),
			element == nil && t.IsCollection() && !selecting:
			return nil, refuseNull(t)
		case !IsUnset(element):
		case t.Kind == types.KindTuple:
			return nil, fault.Invalid.Errorf("Invalid unset value for tuple field number %d", i).Hintf(unsetHint)
		case t.Kind == types.KindUDT && t.Frozen:
			return nil, fault.Invalid.Errorf("Invalid unset value for field '%s' of user defined type %s",
				t.Fields[i], t.Name).Hintf(unsetHint)
		case t.Kind == types.KindUDT:
			elements[i] = []byte{} // Cassandra stores an empty value for such a field.
		case t.Kind == types.KindMap && i%2 == 0:
			return nil, fault.Invalid.Errorf("unset value is not supported for map keys").Hintf(unsetHint)
		case t.Frozen || t.Kind == types.KindVector:
			return nil, fault.Invalid.Errorf("unset is not supported inside frozen collections and vectors").
				Hintf(unsetHint)
		default:
			return unset, nil
		}
	}
	return t.Pack(t.Sort(elements)), nil
}
