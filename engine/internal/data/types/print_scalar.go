package types

import (
	"math"
	"strconv"
	"strings"
)

func (t *Type) cqlshScalar(v []byte) string {
	switch {
	case len(v) == 0:
	case t.IsText():
		return escapeControls(string(v))
	case t == Boolean && Bool(v):
		return "True"
	case t == Boolean:
		return "False"
	case t == Float || t == Double:
		return cqlshFloat(Float64(v))
	case t == Date && !printableYear(Days(v)*MillisPerDay):
		return strconv.FormatInt(Days(v), 10)
	case t == Timestamp:
		return timestampText(Int64(v), "2006-01-02 15:04:05.000000-0700")
	}
	return t.Plain(v)
}

func needsEscape(r rune) bool { return r < ' ' || r == '\\' || r >= 0x7f && r <= 0xa0 }

// escapeControls shows backslashes and control characters as Python does.
func escapeControls(s string) string {
	if !strings.ContainsFunc(s, needsEscape) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch short := strings.IndexRune("\\\n\r\t", r); {
		case short >= 0:
			out.WriteString(`\` + `\nrt`[short:short+1])
		case needsEscape(r):
			out.WriteString(`\x` + hexDigits([]byte{byte(r)}))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// cqlshFloat keeps about five decimals, and five significant digits in scientific notation.
func cqlshFloat(f float64) string {
	if !finite(f) {
		return javaFloat(f, 64)
	}
	precision := 5
	if size := math.Abs(f); size > 1e-5 && size < 1e5 {
		// cqlsh adds the base-10 logarithm, cut towards zero, plus one.
		precision++
		for _, power := range [...]float64{10, 100, 1e3, 1e4} {
			if size >= power {
				precision++
			} else if size <= 1/power {
				precision--
			}
		}
	}
	return strconv.FormatFloat(f, 'g', precision, 64)
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
