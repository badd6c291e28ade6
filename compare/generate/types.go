package generate

import (
	"fmt"
	"slices"
)

// dataType has the name of a scalar, or is a list, set, map, tuple, vector or udt.
type dataType struct {
	kind   string
	parts  []*dataType
	frozen bool
	// name and fields are a user type's, and size is a vector's.
	name   string
	fields []string
	size   int
}

var scalarNames = slices.DeleteFunc(sortedKeys(literals), func(s string) bool { return s == "counter" })

func scalar(name string) *dataType { return &dataType{kind: name} }

func (t *dataType) is(kinds ...string) bool { return slices.Contains(kinds, t.kind) }

func (t *dataType) isCollection() bool { return t.is("list", "set", "map") }

func (t *dataType) isNumber() bool {
	return t.is("tinyint", "smallint", "int", "bigint", "varint", "float", "double", "decimal", "counter")
}

func (t *dataType) hasCells() bool { return !t.frozen && (t.isCollection() || t.is("udt")) }

func (t *dataType) hasDuration() bool {
	return t.is("duration") || slices.ContainsFunc(t.parts, (*dataType).hasDuration)
}

// hasSpellings reports whether equal values can have different bytes, as 0 and 0.00 do.
func (t *dataType) hasSpellings() bool {
	return t.is("decimal", "varint", "boolean", "tuple", "udt") ||
		slices.ContainsFunc(t.parts, (*dataType).hasSpellings)
}

// hasOddVector reports a vector of anything but floats. The generator does not know its bytes.
func (t *dataType) hasOddVector() bool {
	return t.is("vector") && !t.element().is("float") || slices.ContainsFunc(t.parts, (*dataType).hasOddVector)
}

func (t *dataType) inside() *dataType {
	frozen := *t
	frozen.frozen = true
	return &frozen
}

// element is what a collection contains.
func (t *dataType) element() *dataType { return t.parts[len(t.parts)-1] }

func (t *dataType) String() string {
	text := t.kind
	switch {
	case t.is("udt"):
		text = t.name
	case t.is("vector"):
		text = fmt.Sprintf("vector<%s, %d>", t.parts[0], t.size)
	case len(t.parts) > 0:
		text += "<" + each(t.parts, ", ", (*dataType).String) + ">"
	}
	if t.frozen {
		return "frozen<" + text + ">"
	}
	return text
}

func (g *generator) scalarType() *dataType {
	if g.chance(35) {
		return scalar(pick(g, "int", "text"))
	}
	return scalar(pick(g, scalarNames...))
}

// anyType nests up to depth levels. A type that is inside another, or in a key, must be frozen.
func (g *generator) anyType(depth int, frozen bool) *dataType {
	if depth == 0 || g.chance(50) {
		return g.scalarType()
	}
	inner := func() *dataType { return g.anyType(depth-1, !g.slip()) }
	t := &dataType{kind: pick(g, "list", "list", "set", "set", "map", "map", "udt", "udt", "tuple", "vector")}
	t.frozen = frozen || g.chance(25)
	switch {
	case t.is("list"):
		t.parts = []*dataType{inner()}
	case t.is("set"):
		t.parts = []*dataType{g.keyType(depth - 1)}
	case t.is("map"):
		t.parts = []*dataType{g.keyType(depth - 1), inner()}
	case t.is("udt") && len(g.userTypes) > 0:
		u := pick(g, g.userTypes...)
		t.name, t.fields, t.parts = u.name, u.fields, u.parts
	case t.is("vector"):
		t.parts, t.size, t.frozen = []*dataType{pick(g, scalar("float"), scalar("float"), inner())}, 1+g.IntN(3), false
	default:
		t.kind, t.frozen = "tuple", g.chance(30)
		for range 1 + g.IntN(3) {
			t.parts = append(t.parts, inner())
		}
	}
	return t
}

// keyType has an order.
func (g *generator) keyType(depth int) *dataType {
	for {
		if t := g.anyType(depth*g.IntN(2), !g.slip()); !t.hasDuration() || g.slip() {
			return t
		}
	}
}
