package expr

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// bestOverload takes an exact match, or else the only one that is possible.
func (c *compiler) bestOverload(call syntax.Term, overloads []*function, want *types.Type) (*function, error) {
	_, args := callParts(call)
	var exact, possible []*function
	for _, f := range overloads {
		if len(f.params) != len(args) || want != nil && typeFit(f.result, want) == noFit {
			continue
		}
		fit := exactFit
		for i := 0; i < len(args) && fit != noFit; i++ {
			fit = min(fit, c.fit(args[i], f.params[i]))
		}
		switch fit {
		case exactFit:
			exact = append(exact, f)
		case weakFit:
			possible = append(possible, f)
		}
	}
	switch {
	case len(exact) > 1:
		return c.settleTie(exact, args, want), nil
	case len(exact) == 1:
		return exact[0], nil
	case len(possible) == 1:
		return possible[0], nil
	}
	if binary, ok := call.(*syntax.Binary); ok {
		return c.settleOperation(binary, possible, want)
	}
	return nil, c.overloadRefusal(call, overloads, possible, want)
}

// settleTie chooses the type of an inner calculation that can have several, such as 60 * 60 in 60 * 60 * 24. Cassandra
// takes any, even tinyint. This prefers the receiver's type, and then the type that the calculation has by itself.
func (c *compiler) settleTie(exact []*function, args []syntax.Term, want *types.Type) *function {
	defer func(before error) { c.earlyFault = before }(c.earlyFault)
	own := make([]*types.Type, len(args))
	for i, arg := range args {
		own[i], _ = c.typeOf(arg, true)
	}
	merit := func(f *function) (sum int) {
		for i, param := range f.params {
			switch param {
			case want:
				sum += 2
			case own[i]:
				sum++
			}
		}
		return sum
	}
	best := *slices.MaxFunc(exact, func(a, b *function) int { return merit(a) - merit(b) })
	// ASCII text is the same in both types that it can have.
	best.hasRivals = slices.ContainsFunc(own, func(t *types.Type) bool { return t != types.ASCII })
	return &best
}

const hintHint = "Say which type is meant by putting it in brackets before the value, as in (int)? " +
	"or (timestamp)'2026-08-29'."

// settleOperation lets the receiver's type decide between operands that could have several.
func (c *compiler) settleOperation(op *syntax.Binary, possible []*function, want *types.Type) (*function, error) {
	_, leftMarker := op.Left.(*syntax.Marker)
	_, rightMarker := op.Right.(*syntax.Marker)
	for _, f := range possible {
		if f.params[0] == want && f.params[1] == want && !leftMarker && !rightMarker {
			if column := c.scope.Table.Column(c.receiver); column != nil && column.Descending {
				c.scope.Differs(difference.DescendingColumn)
			}
			return f, nil
		}
	}
	left, right := c.label(op.Left), c.label(op.Right)
	if len(possible) == 0 {
		if c.earlyFault != nil && c.selection == nil {
			// Cassandra's message names the operand of whichever overload it tries first.
			c.earlyFault = fault.From(c.earlyFault).Unlike(difference.SyntaxWording)
		}
		return nil, fault.Invalid.Errorf("the '%c' operation is not supported between %s and %s", op.Op, left, right).
			Hintf("%s", operationHint(want))
	}
	hint := hintHint
	if t, _ := c.typeOf(op.Left, false); t == types.Timestamp || want == types.Timestamp || want == types.Date {
		hint = "A time moves by a duration with its unit, such as 2h or 7d. " +
			"For the milliseconds between two times, subtract their to_unix_timestamp()."
	}
	return nil, fault.Invalid.Errorf("Ambiguous '%c' operation with args %s and %s: "+
		"use type hint to disambiguate, example '(int) ?'", op.Op, left, right).
		Hintf("%s", hint)
}

func operationHint(want *types.Type) string {
	hint := "Arithmetic works on numbers, + also joins text, and a timestamp or date takes + or - with a duration, " +
		"as in current_timestamp() - 2h."
	if want != nil {
		return hint + " The result here must be of type " + want.String() + "."
	}
	return hint
}

func (c *compiler) overloadRefusal(call syntax.Term, overloads, possible []*function, want *types.Type) error {
	name, _ := callParts(call)
	written := "system." + name
	if call, ok := call.(*syntax.Call); ok {
		written = call.Function.String()
	}
	switch {
	case len(possible) > 0 && name == negation:
		return fault.Invalid.Errorf("Ambiguous negation: use type casts to disambiguate").Hintf(hintHint)
	case len(possible) > 0:
		return fault.Invalid.Errorf("Ambiguous call to function %s (can be matched by following signatures: "+
			"%s): use type casts to disambiguate", written, signatures(possible)).
			Hintf(hintHint)
	}
	refusal := fault.Invalid.Errorf("Invalid call to function %s, "+
		"none of its type signatures match (known type signatures: %s)", written, signatures(overloads))
	defer func(before error) { c.earlyFault = before }(c.earlyFault) // The search for a hint must change no message.
	if want != nil {
		if f, err := c.resolve(call, nil); err == nil {
			return refusal.Hintf("%s", conversionHint(call, f.result, want))
		}
	}
	return refusal.Hintf("%s", c.overloadHint(call, overloads))
}

// overloadHint sets what a function takes beside what it was given.
func (c *compiler) overloadHint(call syntax.Term, overloads []*function) string {
	var forms []string
	for _, f := range overloads {
		form := "(" + typeList(f.params) + ")"
		if len(f.params) == 1 && f.params[0].IsNumber() {
			form = "one number"
		}
		if !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	hint := "It takes " + strings.Join(forms, " or ")
	_, args := callParts(call)
	given := make([]*types.Type, len(args))
	for i, arg := range args {
		given[i], _ = c.typeOf(arg, true)
		if given[i] == nil {
			return hint + "."
		}
	}
	hint += ", not (" + typeList(given) + ")."
	if slices.ContainsFunc(given, (*types.Type).IsText) {
		hint += " CQL never turns text into a number or a time."
	}
	if name, _ := callParts(call); factoryFor("collection_"+name) != nil && slices.ContainsFunc(given, isSetOrList) {
		hint += " For the elements of one row's collection, use collection_" + name + "."
	}
	return hint
}

func isSetOrList(t *types.Type) bool { return t.Kind == types.KindSet || t.Kind == types.KindList }

func signatures(overloads []*function) string {
	texts := make([]string, len(overloads))
	for i, f := range overloads {
		texts[i] = f.signature()
	}
	return strings.Join(texts, ", ")
}

func typeList(params []*types.Type) string {
	names := make([]string, len(params))
	for i, t := range params {
		names[i] = t.String()
	}
	return strings.Join(names, ", ")
}

func (f *function) signature() string { return signature(f.name, typeList(f.params), f.result) }

func signature(name, params string, result *types.Type) string {
	return "system." + spelling.QuoteName(name) + " : (" + params + ") -> " + result.String()
}
