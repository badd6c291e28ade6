package engine

import (
	"slices"

	"ringside/engine/internal/cql/syntax"
)

// SelectsConstant reports whether a command is a SELECT whose list of columns has a value that is written out, as in
// (int)37 or age * 0 + 37. The 1 of count(1) and the key of tags['a'] only choose stored data, so they do not count.
func SelectsConstant(command string) bool {
	parsed, _ := syntax.Parse(command) // A command that does not parse selects nothing.
	query, ok := parsed.Statement.(*syntax.Select)
	return ok && slices.ContainsFunc(query.Selectors, func(s syntax.Selector) bool { return hasConstant(s.Term) })
}

func hasConstant(term syntax.Term) bool {
	var parts []syntax.Term
	switch t := term.(type) {
	case *syntax.Column:
	case *syntax.Call:
		if t.Function.Name != "count" {
			parts = t.Args
		}
	case *syntax.Binary:
		parts = []syntax.Term{t.Left, t.Right}
	case *syntax.Negation:
		parts = []syntax.Term{t.Operand}
	case *syntax.TypeHint:
		parts = []syntax.Term{t.Operand}
	case *syntax.Cast:
		parts = []syntax.Term{t.Operand}
	case *syntax.Field:
		parts = []syntax.Term{t.Of}
	case *syntax.Element:
		parts = []syntax.Term{t.Of}
	case *syntax.Slice:
		parts = []syntax.Term{t.Of}
	case *syntax.TupleLiteral:
		parts = t.Elements
	case *syntax.ListLiteral:
		parts = t.Elements
	case *syntax.SetLiteral:
		parts = t.Elements
	case *syntax.MapLiteral:
		parts = t.Values
	case *syntax.UserLiteral:
		parts = t.Values
	default:
		return true
	}
	return slices.ContainsFunc(parts, hasConstant)
}
