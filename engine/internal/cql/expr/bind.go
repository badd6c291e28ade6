package expr

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// Unset is the Go value that leaves a bind marker without one, so that nothing is written.
type Unset struct{}

// unset stands for Unset among values, and is told from them by its address.
var unset = []byte{0}

const unsetHint = "Only a whole column can be left unset. Bind a value here."

// IsUnset reports whether v came from a marker that was left unset.
func IsUnset(v []byte) bool { return len(v) == 1 && &v[0] == &unset[0] }

// IsAbsent reports whether v is null or unset.
func IsAbsent(v []byte) bool { return v == nil || IsUnset(v) }

// Absence is the word for a value that IsAbsent.
func Absence(v []byte) string {
	if v == nil {
		return "null"
	}
	return "unset"
}

func (s *Scope) marker(marker *syntax.Marker, receiver string, t *types.Type) (Ref, error) {
	if marker.Index >= len(s.Markers) {
		return NullRef, fault.Invalid.Errorf("Invalid amount of bind variables").
			Hintf("A ? or :name stands for a value that a program sends with a prepared statement. " +
				"In a script, write the value itself.").At(marker.Offset())
	}
	// A term may be prepared twice, and its first receiver is the one that the statement names.
	if described := &s.Markers[marker.Index]; described.Type == nil {
		*described = Marker{Name: cmp.Or(marker.Name, receiver), Type: t, Table: s.Table, Receiver: receiver}
	}
	nestsSorted := t.Find(func(part *types.Type) bool {
		return part != t && (part.Kind == types.KindSet || part.Kind == types.KindMap)
	}) != nil
	return s.late(func(e *Env) ([]byte, error) {
		value, err := FromGo(e.Values[marker.Index], receiver, t)
		if err != nil {
			return nil, at(err, marker)
		}
		if given, isBytes := e.Values[marker.Index].([]byte); isBytes && nestsSorted && !bytes.Equal(given, value) {
			e.Differs = difference.NestedOrder
		}
		e.noteEmptyElement(t, value)
		return value, nil
	}), nil
}

// FromGo converts a Go value to a value of type t. Nil is null; a []byte is taken as serialised; a
// string is a scalar's plain text or any other type's CQL literal, and a fmt.Stringer such as *big.Int
// stands for its text. Slices make lists, sets, tuples and vectors; maps make maps and user types.
func FromGo(value any, receiver string, t *types.Type) ([]byte, error) {
	switch value := value.(type) {
	case nil:
		return nil, nil
	case Unset:
		return unset, nil
	case string:
		return fromText(value, receiver, t)
	case []byte:
		if value == nil {
			return nil, nil
		}
		// The caller may reuse its buffer.
		return t.Validate(append([]byte{}, value...))
	case time.Time:
		return fromTime(value, receiver, t)
	case time.Duration:
		switch t {
		case types.Duration:
			return types.Period{Nanos: int64(value)}.Value(), nil
		case types.Time:
			return fromInteger(int64(value), t)
		}
		return nil, cannotBind(value, receiver, t)
	}
	return fromReflected(reflect.ValueOf(value), receiver, t)
}

func fromReflected(value reflect.Value, receiver string, t *types.Type) ([]byte, error) {
	kind := value.Kind()
	switch {
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && value.IsNil():
		return nil, nil
	case value.CanInt() && takesConstant(t, syntax.Integer):
		return fromInteger(value.Int(), t)
	case value.CanUint() && takesConstant(t, syntax.Integer):
		return t.Parse(strconv.FormatUint(value.Uint(), 10))
	case value.CanFloat() && t == types.Double:
		return types.DoubleValue(value.Float()), nil
	case value.CanFloat() && t == types.Float:
		return types.FloatValue(float32(value.Float())), nil
	case value.CanFloat() && t == types.Decimal:
		return t.Parse(strconv.FormatFloat(value.Float(), 'f', -1, value.Type().Bits()))
	case kind == reflect.Bool && t == types.Boolean:
		return types.BoolValue(value.Bool()), nil
	case kind == reflect.String:
		return fromText(value.String(), receiver, t)
	case kind == reflect.Array && value.Type().Elem().Kind() == reflect.Uint8 && t.IsScalar():
		bytes := make([]byte, value.Len())
		for i := range bytes {
			bytes[i] = byte(value.Index(i).Uint())
		}
		return t.Validate(bytes)
	case (kind == reflect.Slice || kind == reflect.Array) && !t.IsScalar() && t.Kind != types.KindMap:
		return fromSlice(value, receiver, t)
	case kind == reflect.Map && (t.Kind == types.KindMap || t.Kind == types.KindUDT):
		return fromMap(value, receiver, t)
	}
	if kind == reflect.Pointer &&
		(value.Elem().Kind() != reflect.Struct || value.Elem().Type() == reflect.TypeFor[time.Time]()) {
		return FromGo(value.Elem().Interface(), receiver, t)
	}
	if text, ok := value.Interface().(fmt.Stringer); ok && t.IsScalar() {
		return t.Parse(text.String())
	}
	return nil, cannotBind(value.Interface(), receiver, t)
}

func fromText(text, receiver string, t *types.Type) ([]byte, error) {
	if t.IsScalar() {
		return t.Parse(text)
	}
	term, err := syntax.ParseTerm(text)
	if err != nil || !isLiteral(term) {
		return nil, fault.Invalid.Errorf("Expected a literal of type %s, but got %s", t, text).
			Hintf("It should look like %s.", t.Example())
	}
	v, err := valueAlone(term, receiver, t)
	if err != nil {
		// The offset is within the text, which is no part of the script.
		fault.From(err).Offset = fault.NoOffset
	}
	return v, err
}

// isLiteral keeps bound text from being more than data: it may call no function and hold no marker.
func isLiteral(term syntax.Term) bool {
	_, isConstant := term.(*syntax.Constant)
	return isConstant || isLiteralWithParts(term) &&
		!slices.ContainsFunc(syntax.Parts(term), func(part syntax.Term) bool { return !isLiteral(part) })
}

func fromInteger(n int64, t *types.Type) ([]byte, error) {
	if t.IsInteger() || t == types.Timestamp {
		if v := t.IntegerValue(n); types.Int64(v) == n {
			return v, nil
		}
	}
	return t.Parse(strconv.FormatInt(n, 10))
}

func fromTime(at time.Time, receiver string, t *types.Type) ([]byte, error) {
	switch t {
	case types.Timestamp:
		return types.BigIntValue(at.UnixMilli()), nil
	case types.Date:
		return t.Parse(at.Format(time.DateOnly))
	}
	return nil, cannotBind(at, receiver, t)
}

func fromSlice(slice reflect.Value, receiver string, t *types.Type) ([]byte, error) {
	elements := make([][]byte, slice.Len())
	if t.Kind == types.KindVector && len(elements) != t.Dimension ||
		!t.IsCollection() && len(elements) > max(t.Dimension, len(t.Params)) {
		return nil, fault.Invalid.Errorf("Cannot bind %d elements to \"%s\" of type %s", len(elements), receiver, t)
	}
	for i := range elements {
		element, err := FromGo(slice.Index(i).Interface(), receiver, t.ElementType(i))
		if err != nil {
			return nil, err
		}
		elements[i] = element
	}
	return pack(t, elements, false)
}

func fromMap(entries reflect.Value, receiver string, t *types.Type) ([]byte, error) {
	var elements [][]byte
	if t.Kind == types.KindUDT {
		elements = make([][]byte, len(t.Fields))
	}
	for _, e := range sortedEntries(entries) {
		var err error
		switch name := e.name; {
		case t.Kind == types.KindMap:
			var pair [2][]byte
			pair[0], err = FromGo(e.key, receiver, t.Params[0])
			if err == nil {
				pair[1], err = FromGo(e.value, receiver, t.Params[1])
			}
			elements = append(elements, pair[:]...)
		case t.Field(name) < 0:
			err = t.UnknownField(name)
		default:
			elements[t.Field(name)], err = FromGo(e.value, receiver, t.Params[t.Field(name)])
		}
		if err != nil {
			return nil, err
		}
	}
	return pack(t, elements, false)
}

type mapEntry struct {
	name       string
	key, value any
}

// sortedEntries fixes the order in which a Go map is read, so that the outcome never depends on it.
func sortedEntries(m reflect.Value) (entries []*mapEntry) {
	for each := m.MapRange(); each.Next(); {
		key := each.Key().Interface()
		entries = append(entries, &mapEntry{fmt.Sprint(key), key, each.Value().Interface()})
	}
	slices.SortFunc(entries, func(a, b *mapEntry) int { return strings.Compare(a.name, b.name) })
	return entries
}

func cannotBind(value any, receiver string, t *types.Type) error {
	return fault.Invalid.Errorf("Cannot bind a Go %T to \"%s\" of type %s", value, receiver, t).
		Hintf("A value of this type looks like %s.", t.Example())
}
