package generate

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ringside/compare/driver"
)

// term is a value for a place of that type: a literal, a marker or a calculation.
func (g *generator) term(t *dataType) string {
	switch {
	case g.binds && g.chance(50) && !t.hasOddVector():
		return g.marker(t)
	case g.chance(4):
		return tamely(g, func() string { return g.calculation(t) })
	}
	return g.literal(t)
}

// cellTerm can also be null.
func (g *generator) cellTerm(t *dataType) string {
	if g.chance(8) {
		return "null"
	}
	return g.term(t)
}

func (g *generator) literal(t *dataType) string {
	if g.slip() {
		if g.tame {
			return g.literal(g.scalarType())
		}
		return pick(g, "null", "{}", "[]", "(1)", "{1: 1}", g.literal(g.anyType(1, true)), g.literal(g.scalarType()))
	}
	switch t.kind {
	case "list":
		return "[" + several(g.size(), ", ", func() string { return g.literal(t.element()) }) + "]"
	case "set":
		return "{" + each(g.distinct(t.element()), ", ", func(s string) string { return s }) + "}"
	case "map":
		return "{" + each(g.distinct(t.parts[0]), ", ", func(key string) string {
			return key + ": " + g.literal(t.element())
		}) + "}"
	case "vector":
		return "[" + several(g.about(t.size), ", ", func() string { return g.literal(t.element()) }) + "]"
	case "tuple":
		return "(" + each(g.tupleParts(t), ", ", g.fieldLiteral) + ")"
	case "udt":
		return "{" + each(g.someFields(t), ", ", func(i int) string {
			return t.fields[i] + ": " + g.fieldLiteral(t.parts[i])
		}) + "}"
	}
	return g.scalarLiteral(t)
}

func (g *generator) scalarLiteral(t *dataType) string {
	switch s := literals[t.kind]; {
	case g.slip():
		return pick(g, s.wrong...)
	case t.is("text", "ascii") && !g.tame && g.IntN(400) == 0:
		return "'" + strings.Repeat("x", pick(g, 1100, 6000, 40_000, 65_535, 65_536, 70_000)) + "'"
	case g.chance(12):
		return pick(g, s.edges...)
	default:
		return pick(g, s.usual...)
	}
}

func (g *generator) fieldLiteral(t *dataType) string {
	if g.chance(8) {
		return "null"
	}
	return g.literal(t)
}

func (g *generator) size() int { return pick(g, 0, 1, 1, 1, 2, 2, 3) }

// about gives n, or by mistake one more or one less.
func (g *generator) about(n int) int {
	if g.slip() {
		return max(n+pick(g, -1, 1), 0)
	}
	return n
}

// distinct gives literals that are different values. Those of a container could be two spellings of one value.
func (g *generator) distinct(t *dataType) (texts []string) {
	if len(t.parts) > 0 || g.chance(20) {
		return []string{g.literal(t)}[:min(g.size(), 1)]
	}
	return some(g, literals[t.kind].usual, 3)
}

func (g *generator) tupleParts(t *dataType) []*dataType {
	switch {
	case g.slip():
		return append(slices.Clone(t.parts), scalar("int"))
	case g.chance(10):
		return t.parts[:1+g.IntN(len(t.parts))]
	}
	return t.parts
}

func (g *generator) someFields(t *dataType) []int {
	if g.chance(70) {
		return g.Perm(len(t.fields))
	}
	return some(g, g.Perm(len(t.fields)), 2)
}

func (g *generator) calculation(t *dataType) string {
	switch n := g.IntN(10); {
	case n == 0:
		return "(" + t.String() + ") " + g.literal(t)
	case n == 1:
		return "from_json(" + quote(g.json(t)) + ")"
	case n == 2 && len(t.parts) == 0 && !t.is("blob"):
		return "blob_as_" + t.kind + "(0x" + hex.EncodeToString(g.bytes(t)) + ")"
	case n == 3 && (t.isNumber() || t.is("text", "ascii") || len(t.parts) == 0 && g.slip()):
		from := g.numberType()
		return fmt.Sprintf("CAST((%s) %s AS %s)", from, g.literal(from), t)
	case t.is("float", "double"): // The bits of a NaN that is worked out depend on the processor.
		usual := literals[t.kind].usual
		return pick(g, usual...) + pick(g, " + ", " - ", " * ", " / ", " % ") + pick(g, usual...)
	case t.is("tinyint", "smallint", "bigint") && n == 4: // For an int, inner-type would end the comparison.
		return fmt.Sprintf("%d %s %d %s %d", g.IntN(128), pick(g, "+", "*", "/"), g.IntN(128), pick(g, "-", "*"),
			g.IntN(128))
	case t.isNumber():
		return g.literal(t) + pick(g, " + ", " - ", " * ", " / ", " % ") + g.literal(pick(g, t, scalar("int")))
	case t.is("timestamp", "date"):
		return g.literal(t) + pick(g, " + ", " - ") + g.literal(scalar("duration"))
	case t.is("text", "ascii"):
		return g.literal(t) + " + " + g.literal(t)
	}
	return g.literal(t)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) // A string always has a JSON form.
	return string(quoted)
}

func (g *generator) json(t *dataType) string {
	if g.slip() {
		return pick(g, "null", "{}", "[]", "[null]", `""`, "1.5", "true", g.json(g.anyType(1, true)))
	}
	element := func() string { return g.json(t.element()) }
	switch t.kind {
	case "list", "set":
		return "[" + several(g.size(), ", ", element) + "]"
	case "vector":
		return "[" + several(g.about(t.size), ", ", element) + "]"
	case "tuple":
		return "[" + each(g.tupleParts(t), ", ", g.json) + "]"
	case "map":
		return "{" + several(min(g.size(), 1), "", func() string {
			key := g.json(t.parts[0])
			if !strings.HasPrefix(key, `"`) {
				key = quoteJSON(key)
			}
			return key + ": " + element()
		}) + "}"
	case "udt":
		return "{" + each(g.someFields(t), ", ", func(i int) string {
			return quoteJSON(t.fields[i]) + ": " + g.json(t.parts[i])
		}) + "}"
	}
	text := tamely(g, func() string { return g.scalarLiteral(t) })
	if strings.HasSuffix(text, ")") {
		text = timeUUID1
	}
	if json.Valid([]byte(text)) && (t.isNumber() || t.is("boolean") || g.slip()) && g.chance(80) {
		return text
	}
	return quoteJSON(strings.Trim(text, "'"))
}

func (g *generator) marker(t *dataType) string {
	value := driver.Value{Bytes: g.bytes(t)}
	if g.chance(1) || g.slip() {
		value = driver.Value{Unset: g.tame || g.chance(50)}
	} else if len(t.parts) == 0 && g.slip() {
		value.Bytes = pick(g, []byte{}, []byte{}, []byte{2, 1, 0xff}, g.bytes(g.scalarType()))
	}
	g.values = append(g.values, value)
	return "?"
}

// bytes is a value as a driver sends it. A set that may be inside another value has no order to get wrong.
func (g *generator) bytes(t *dataType) []byte {
	out := []byte{}
	appendPart := func(part *dataType) {
		value := g.bytes(part.inside())
		out = append(binary.BigEndian.AppendUint32(out, uint32(len(value))), value...)
	}
	switch t.kind {
	case "list", "set", "map":
		count := g.size()
		if t.is("map") || t.is("set") && t.frozen {
			count = min(count, 1)
		}
		out = binary.BigEndian.AppendUint32(out, uint32(count))
		for i := range count * len(t.parts) {
			appendPart(t.parts[i%len(t.parts)])
		}
	case "tuple", "udt":
		for _, part := range t.parts[:pick(g, 1, len(t.parts), len(t.parts))] {
			appendPart(part)
		}
	case "vector":
		for range t.size {
			out = append(out, g.bytes(t.element())...)
		}
	default:
		out, _ = hex.DecodeString(pick(g, literals[t.kind].bytes...)) // The table holds only hex.
	}
	return out
}
