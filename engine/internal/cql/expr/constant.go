package expr

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

func (s *Scope) constant(c *syntax.Constant, receiver string, t *types.Type) (Ref, error) {
	if c.Kind == syntax.Null && t == types.Counter {
		return NullRef, fault.Invalid.Errorf("Invalid null value for counter increment/decrement").
			Hintf("A counter takes only a whole number. To remove a counter, use DELETE.").At(c.Offset())
	}
	if c.Kind == syntax.Null {
		return NullRef, nil
	}
	if !s.takes(t, c) {
		return NullRef, fault.Invalid.Errorf("Invalid %s constant (%s) for \"%s\" of type %s",
			c.Kind, c.Text, receiver, t).Hintf("%s", mismatchHint(c, t)).At(c.Offset())
	}
	if c.Slot > 0 || meansNow(c.Text, t) {
		ref := s.Known(nil)
		s.steps = append(s.steps, func(e *Env) error { return e.bindLiteral(ref, c, t) })
		return ref, nil
	}
	value, err := parseConstant(c.Kind, c.Text, t)
	if err != nil {
		return NullRef, at(err, c)
	}
	if id := leniency(c.Kind, c.Text, t); id != "" {
		s.Differs(id)
	}
	return s.Known(value), nil
}

func parseConstant(kind syntax.ConstantKind, text string, t *types.Type) ([]byte, error) {
	if t.Kind == types.KindTuple && text == "" {
		return nil, fault.Invalid.Errorf("A tuple cannot be an empty text").Hintf("For no value, write null.").
			Unlike(difference.ConstantTuple)
	}
	if kind != syntax.Hex {
		return t.Parse(text)
	}
	value, err := types.Blob.Parse(text)
	if err == nil && t == types.TinyInt && len(value) != 1 {
		return nil, fault.Invalid.Errorf("Expected 1 byte for a tinyint (%d)", len(value)).
			Hintf("Write a number from -128 to 127.").Unlike(difference.UncheckedValue)
	}
	return value, err
}

func meansNow(text string, t *types.Type) bool {
	return t == types.Timestamp && strings.EqualFold(text, "now")
}

type parsedLiteral struct {
	text    string
	typ     *types.Type
	value   []byte
	differs difference.ID
}

func (e *Env) bindLiteral(ref Ref, c *syntax.Constant, t *types.Type) error {
	// Statements with different numbers of terms use different parts of the list.
	text, latest := e.Literals.Text(c), &e.parsed[(8*len(e.bound)+c.Slot)%len(e.parsed)]
	if latest.typ != t || latest.text != text {
		if meansNow(text, t) {
			e.bound[ref] = types.BigIntValue(e.Now / 1000)
			return nil
		}
		value, err := parseConstant(c.Kind, text, t)
		if err != nil {
			return at(err, c)
		}
		*latest = parsedLiteral{text, t, value, leniency(c.Kind, text, t)}
	}
	e.bound[ref] = latest.value
	if latest.differs != "" {
		e.Differs = latest.differs
	}
	return nil
}

func (s *Scope) takes(t *types.Type, c *syntax.Constant) bool {
	if t.Kind == types.KindTuple && c.Kind != syntax.Null {
		s.Differs(difference.ConstantTuple)
	}
	return takesConstant(t, c.Kind)
}

// takesConstant reports whether a type has literals of this form. Cassandra converts no others.
func takesConstant(t *types.Type, kind syntax.ConstantKind) bool {
	if t.Kind == types.KindTuple {
		return kind != syntax.Hex
	}
	switch kind {
	case syntax.String:
		return t.Quoted()
	case syntax.Integer:
		return t.IsNumber() || t == types.Timestamp || t == types.Date || t == types.Time || t == types.Duration
	case syntax.Float:
		return t == types.Double || t == types.Float || t == types.Decimal
	case syntax.UUID:
		return t == types.UUID || t == types.TimeUUID
	case syntax.Hex:
		return t == types.Blob || t == types.TinyInt
	case syntax.Null:
		return true
	default:
		return t == plainTypes[kind]
	}
}

var plainTypes = [...]*types.Type{
	syntax.Boolean: types.Boolean, syntax.Duration: types.Duration,
}

func preferredType(kind syntax.ConstantKind, text string) *types.Type {
	switch kind {
	case syntax.String:
		if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return types.Text
		}
		return types.ASCII
	case syntax.Integer:
		switch n, err := strconv.ParseInt(text, 10, 64); {
		case err != nil:
			return types.VarInt
		case n != int64(int32(n)):
			return types.BigInt
		}
		return types.Int
	case syntax.Float:
		if fitsDouble(text) {
			return types.Double
		}
		return types.Decimal
	case syntax.UUID:
		if text[len("00000000-0000-")] == '1' {
			return types.TimeUUID
		}
		return types.UUID
	case syntax.Hex:
		return types.TinyInt // Cassandra means a blob, but names the type of one byte.
	default:
		return plainTypes[kind]
	}
}

// fitsDouble reports whether a double keeps all the digits of a number.
func fitsDouble(number string) bool {
	exact, err := types.Decimal.Parse(number)
	if err != nil {
		return true
	}
	double, _ := types.Double.Parse(number)
	rounded, err := types.Decimal.Parse(types.Double.Plain(double))
	return err == nil && types.Decimal.Compare(exact, rounded) == 0
}

// mismatchHint says how to mend a term that is of the wrong form for a type.
func mismatchHint(term syntax.Term, t *types.Type) string {
	general := "A value of type " + t.String() + " looks like " + t.Example() + "."
	c, ok := term.(*syntax.Constant)
	if !ok {
		return general
	}
	_, err := t.Parse(c.Text)
	switch {
	case t.IsCollection() && t.Kind != types.KindMap && takesConstant(t.Params[0], c.Kind):
		example := t.Example()
		return "Even one element needs its brackets: " + example[:1] + c.String() + example[len(example)-1:] + "."
	case c.Kind == syntax.String && t == types.Blob:
		return general + " To store text as bytes, use text_as_blob(" + c.String() + ")."
	case c.Kind == syntax.String && !t.IsScalar():
		return general + " It takes no quotes around the whole."
	case c.Kind == syntax.String && c.Text == "":
		return general + " For no value, write null or leave the column out."
	case c.Kind == syntax.String && err == nil:
		return "Drop the quotes: write " + c.Text + ". CQL never turns text into another type."
	case c.Kind != syntax.String && t.Quoted() && err == nil:
		return "Put it in single quotes: " + spelling.QuoteString(c.Text) + ". CQL never turns another type into text."
	case c.Kind == syntax.Float && t.IsInteger():
		return "The type " + t.String() + " holds whole numbers. For fractions, make the column a decimal or a double."
	case t == types.UUID:
		return general + " It takes no quotes, and uuid() makes a new one."
	case t == types.TimeUUID:
		return general +
			" It takes no quotes; now() makes a new one, and min_timeuuid('2026-08-29') a bound for a range."
	}
	return general
}
