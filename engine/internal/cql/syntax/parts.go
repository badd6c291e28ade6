package syntax

import (
	"slices"
	"strings"

	"ringside/engine/internal/data/spelling"
)

// Parts lists the terms that a term is built from. The keys of an element or a slice are not among them.
func Parts(term Term) []Term {
	switch t := term.(type) {
	case *ListLiteral:
		return t.Elements
	case *SetLiteral:
		return t.Elements
	case *TupleLiteral:
		return t.Elements
	case *MapLiteral:
		return slices.Concat(t.Keys, t.Values)
	case *UserLiteral:
		return t.Values
	case *Call:
		return t.Args
	case *Binary:
		return []Term{t.Left, t.Right}
	case *Negation:
		return []Term{t.Operand}
	case *TypeHint:
		return []Term{t.Operand}
	case *Cast:
		return []Term{t.Operand}
	case *Field:
		return []Term{t.Of}
	case *Element:
		return []Term{t.Of}
	case *Slice:
		return []Term{t.Of}
	}
	return nil
}

// OperatorName is the name of the function that Cassandra calls for one of + - * / %.
func OperatorName(op byte) string {
	//nolint:misspell // One name is misspelled in Cassandra.
	return [...]string{'+': "_add", '-': "_substract", '*': "_multiply", '/': "_divide", '%': "_modulo"}[op]
}

// Quoted is the term as Cassandra's messages quote it, with a function call for each operator and each cast.
func Quoted(term Term) string { return asCalls(term).String() }

// Quoted is a relation as Cassandra's messages quote it.
func (r *Relation) Quoted() string {
	quoted := *r
	quoted.Value, quoted.Values = asCalls(r.Value), Parts(asCalls(&TupleLiteral{Elements: r.Values}))
	return quoted.String()
}

func asCalls(term Term) Term {
	parts := slices.Clone(Parts(term))
	for i, part := range parts {
		parts[i] = asCalls(part)
	}
	call := func(name string) Term {
		return verbatim("system." + spelling.QuoteName(name) + "(" + joinTerms(parts) + ")")
	}
	switch t := term.(type) {
	case *Constant:
		if t.Kind == String {
			return verbatim("'" + t.Text + "'")
		}
	case *ListLiteral:
		return &ListLiteral{Elements: parts}
	case *SetLiteral:
		return &SetLiteral{Elements: parts}
	case *TupleLiteral:
		return &TupleLiteral{Elements: parts}
	case *MapLiteral:
		return &MapLiteral{Keys: parts[:len(t.Keys)], Values: parts[len(t.Keys):]}
	case *UserLiteral:
		return inServerOrder(t.Fields, parts)
	case *TypeHint:
		return &TypeHint{Type: withPlainTuples(t.Type), Operand: parts[0]}
	case *Call:
		return &Call{Function: t.Function, Args: parts}
	case *Binary:
		return call(OperatorName(t.Op))
	case *Negation:
		return call("_negate")
	case *Cast:
		return call("cast_as_" + t.Type.Name)
	}
	return term
}

// withPlainTuples leaves out the word frozen round a tuple, as Cassandra does.
func withPlainTuples(t *TypeExpr) *TypeExpr {
	if t.Kind == TypeFrozen && t.Params[0].Kind == TypeTuple {
		t = t.Params[0]
	}
	plain := *t
	plain.Params = make([]*TypeExpr, len(t.Params))
	for i, param := range t.Params {
		plain.Params[i] = withPlainTuples(param)
	}
	return &plain
}

// verbatim is a term that prints as the text.
func verbatim(text string) Term { return &Constant{Kind: Integer, Text: text} }

func inServerOrder(fields []Ident, values []Term) Term {
	var names, pairs []string
	lastValues := map[string]Term{}
	for i, field := range fields {
		if lastValues[field.Name] == nil {
			names = append(names, field.Name)
		}
		lastValues[field.Name] = values[i]
	}
	for _, name := range spelling.InHashOrder(names, spelling.BytesHash) {
		pairs = append(pairs, name+": "+lastValues[name].String())
	}
	return verbatim("{" + strings.Join(pairs, ", ") + "}")
}
