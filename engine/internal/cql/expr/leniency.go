package expr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// leniency names the difference by which a valid literal means something else to Cassandra, if there is one.
func leniency(kind syntax.ConstantKind, text string, t *types.Type) difference.ID {
	switch {
	case kind != syntax.String || t != types.Timestamp && t != types.Date:
	case isLooseDate(text):
		return difference.LooseDate
	case types.HasOldZone(text):
		return difference.OldZone
	}
	return ""
}

// noteLooseDates is for decoded JSON that has made a value of the type t.
func (e *Env) noteLooseDates(t *types.Type, value any) {
	switch value := value.(type) {
	case string:
		e.Differs = cmp.Or(leniency(syntax.String, value, t), e.Differs)
	case []any:
		for i, item := range value {
			e.noteLooseDates(t.ElementType(i), item)
		}
	case types.JSONObject:
		for _, member := range value {
			if t.Kind == types.KindMap {
				e.noteLooseDates(t, []any{member.Key, member.Value})
			} else if field := t.Field(member.Name()); field >= 0 {
				e.noteLooseDates(t.Params[field], member.Value)
			}
		}
	}
}

// isLooseDate knows that Cassandra wants a date alone in the form of ISO 8601, and no sign on a date with a time.
func isLooseDate(text string) bool {
	signed := strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-")
	year, rest, isDate := strings.Cut(strings.TrimLeft(text, "+-"), "-")
	month, rest, _ := strings.Cut(rest, "-")
	switch after := rest[digits(rest):]; {
	case !isDate:
		return false
	case after != "" && (after[0] == ' ' || after[0] == 'T') && digits(after[1:]) > 0:
		return signed
	case len(year) < 4 || len(month) != 2 || digits(rest) != 2:
		return true
	case len(year) > 4:
		return !signed
	}
	return text[0] == '+' || signed && year == "0000"
}

// digits counts those at the start of a text.
func digits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

// noteSelectedLiteral finds the literals among selectors that Cassandra does not build as the type t.
func (c *compiler) noteSelectedLiteral(term syntax.Term, t *types.Type) {
	switch term := term.(type) {
	case *syntax.MapLiteral:
		fields, names := fieldNames(term.Keys), map[string]bool{}
		for _, field := range fields {
			names[field.Name] = true
		}
		if t.Kind == types.KindUDT && len(names) < len(fields) {
			c.scope.Differs(difference.RepeatedKey)
		}
	case *syntax.ListLiteral, *syntax.SetLiteral:
		own, _ := c.typeOf(term, false)
		if own != nil && !t.IsScalar() && (!own.Params[0].Equal(t.Params[0]) ||
			t.Kind == types.KindVector && t.Dimension != len(syntax.Parts(term))) {
			c.scope.Differs(difference.MixedElements)
		}
	}
}

// noteEmptyElement is for a list that comes whole from a function or a driver, which Cassandra decodes once more.
func (e *Env) noteEmptyElement(t *types.Type, value []byte) {
	if t.Kind == types.KindList && !IsAbsent(value) &&
		slices.ContainsFunc(t.Elements(value), func(element []byte) bool { return isNull(element, t.Params[0]) }) {
		e.Differs = difference.EmptyElement
	}
}

// hasLoneSurrogate finds in JSON an escape such as \ud83d that is not one of a pair.
func hasLoneSurrogate(json string) bool {
	code := func(escape string) rune {
		if len(escape) < 6 || escape[:2] != `\u` {
			return 0
		}
		n, _ := strconv.ParseUint(escape[2:6], 16, 16) // Bad digits give 0, and the decoder refuses them.
		return rune(n)
	}
	for i := 0; i < len(json); i++ {
		switch {
		case json[i] != '\\':
		case !utf16.IsSurrogate(code(json[i:])):
			i++
		case utf16.DecodeRune(code(json[i:]), code(json[i+6:])) == unicode.ReplacementChar:
			return true
		default:
			i += 11
		}
	}
	return false
}
