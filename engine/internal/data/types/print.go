package types

import (
	"strconv"

	"ringside/engine/internal/data/spelling"
)

// style is one of the three ways to print a value.
type style uint8

const (
	cqlshStyle style = iota
	literalStyle
	jsonStyle
)

// Format prints a value as cqlsh does.
func (t *Type) Format(v []byte) string {
	if v != nil && t.IsScalar() {
		return t.cqlshScalar(v)
	}
	return string(t.print(nil, v, cqlshStyle))
}

// Literal prints a value as CQL that reads back to the same value.
func (t *Type) Literal(v []byte) string { return string(t.print(nil, v, literalStyle)) }

// JSON prints a value as SELECT JSON does.
func (t *Type) JSON(v []byte) string { return string(t.AppendJSON(nil, v)) }

// AppendJSON appends the value's JSON to out.
func (t *Type) AppendJSON(out, v []byte) []byte { return t.print(out, v, jsonStyle) }

// Plain prints a scalar in full, without quotes or escapes, as Parse reads it. Other values print as
// their Literal.
func (t *Type) Plain(v []byte) string {
	switch {
	case v == nil || !t.IsScalar():
		return t.Literal(v)
	case t.Kind == KindBlob:
		return "0x" + hexDigits(v)
	case len(v) == 0 || t.IsText():
		return string(v)
	}
	switch t.Kind {
	case KindBoolean:
		return strconv.FormatBool(Bool(v))
	case KindVarInt:
		return BigInteger(v).String()
	case KindDecimal:
		return decimalText(v)
	case KindFloat, KindDouble:
		return javaFloat(Float64(v), 8*len(v))
	case KindUUID, KindTimeUUID:
		return uuidText(v)
	case KindInet:
		return inetText(v)
	case KindTimestamp:
		return timestampText(Int64(v), "2006-01-02T15:04:05.000Z")
	case KindDate:
		return dateText(v)
	case KindTime:
		return timeText(Int64(v))
	case KindDuration:
		return PeriodOf(v).String()
	case KindPoint, KindLineString, KindPolygon:
		return t.geometryText(v)
	case KindDateRange:
		return dateRangeText(v)
	default:
		return strconv.FormatInt(Int64(v), 10)
	}
}

func (t *Type) print(out, v []byte, how style) []byte {
	switch {
	case v == nil:
		return append(out, "null"...)
	case !t.IsScalar():
		return t.printElements(out, v, how)
	case how == literalStyle:
		return append(out, t.literalScalar(v)...)
	case how == jsonStyle:
		return t.appendJSONScalar(out, v)
	case t.Quoted() && t != Date && t != Time:
		return append(out, spelling.QuoteString(t.cqlshScalar(v))...)
	}
	return append(out, t.cqlshScalar(v)...)
}

func (t *Type) brackets(how style) string {
	switch {
	case t.Kind == KindMap || t.Kind == KindUDT || t.Kind == KindSet && how != jsonStyle:
		return "{}"
	case t.Kind == KindTuple && how != jsonStyle:
		return "()"
	}
	return "[]"
}

func (t *Type) printElements(out, v []byte, how style) []byte {
	brackets := t.brackets(how)
	out = append(out, brackets[0])
	for i, element := range t.Elements(v) {
		switch {
		case t.Kind == KindMap && i%2 == 1:
			out = append(out, ": "...)
		case i > 0:
			out = append(out, ", "...)
		}
		if t.Kind == KindUDT {
			out = append(appendFieldName(out, t.Fields[i], how), ": "...)
		}
		if element == nil && how == jsonStyle && t.IsCollection() && t.ElementType(i) == Decimal {
			element = []byte{} // Cassandra prints this null as "".
		}
		start := len(out)
		out = t.ElementType(i).print(out, element, how)
		if how == jsonStyle && t.Kind == KindMap && i%2 == 0 && out[start] != '"' {
			out = AppendJSONString(out[:start], string(out[start:]))
		}
	}
	return append(out, brackets[1])
}

func appendFieldName(out []byte, name string, how style) []byte {
	switch how {
	case literalStyle:
		return append(out, spelling.QuoteName(name)...)
	case jsonStyle:
		return AppendJSONName(out, name)
	default:
		return append(out, escapeControls(name)...)
	}
}

// Quoted reports whether the type's literals are strings.
func (t *Type) Quoted() bool {
	switch t.Kind {
	case KindASCII, KindText, KindInet, KindTimestamp, KindDate, KindTime,
		KindPoint, KindLineString, KindPolygon, KindDateRange:
		return true
	default:
		return false
	}
}

func (t *Type) literalScalar(v []byte) string {
	switch {
	case t.Quoted():
		return spelling.QuoteString(t.Plain(v))
	case len(v) == 0 && t != Blob:
		return "blob_as_" + t.Name + "(0x)"
	}
	return t.Plain(v)
}
