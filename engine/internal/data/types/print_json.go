package types

import "strings"

func (t *Type) appendJSONScalar(out, v []byte) []byte {
	switch {
	case len(v) == 0:
	case (t == Float || t == Double) && !finite(Float64(v)):
		return append(out, "null"...)
	case t.IsNumber() || t == Boolean:
		return append(out, t.Plain(v)...)
	case t == Timestamp:
		return AppendJSONString(out, JavaTimestamp(Int64(v), " "))
	case t == Date:
		return AppendJSONString(out, JavaDate(v))
	case t == Duration && PeriodOf(v) == Period{}:
		return append(out, `""`...)
	case t == Inet:
		return AppendJSONString(out, JavaInet(v))
	}
	return AppendJSONString(out, t.Plain(v))
}

// AppendJSONName appends a column or field name as a JSON key. A name with capitals carries its own
// quotes, so that it keeps its case when read back.
func AppendJSONName(out []byte, name string) []byte {
	if name != strings.ToLower(name) {
		name = `"` + name + `"`
	}
	return AppendJSONString(out, name)
}

// AppendJSONString appends s as a JSON string, with only the escapes that Cassandra makes.
func AppendJSONString(out []byte, s string) []byte {
	out = append(out, '"')
	for i := range len(s) {
		switch short := strings.IndexByte("\"\\\b\f\n\r\t", s[i]); {
		case short >= 0:
			out = append(out, '\\', `"\bfnrt`[short])
		case s[i] < ' ':
			out = append(out, `\u00`+strings.ToUpper(hexDigits([]byte{s[i]}))...)
		default:
			out = append(out, s[i])
		}
	}
	return append(out, '"')
}
