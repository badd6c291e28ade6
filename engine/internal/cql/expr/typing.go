package expr

import (
	"cmp"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// compiler types and builds the terms of one statement.
type compiler struct {
	scope *Scope
	// selection is nil outside a SELECT list.
	selection *Selection
	// resolved remembers each call's function for each wanted type, without which nested
	// arithmetic would take exponential time.
	resolved map[resolveKey]resolution
	// heading is set while a label is made for the header of a result.
	heading bool
	// choosing counts the calls whose function is being chosen.
	choosing int
	// receiver names what gets the whole term, outside a SELECT list.
	receiver string
	// earlyFault is a refusal that Cassandra raises while it only tests whether a literal suits a type.
	earlyFault error
}

// fitness is how well a term suits a type.
type fitness uint8

const (
	noFit fitness = iota
	weakFit
	exactFit
)

func typeFit(from, to *types.Type) fitness {
	switch {
	case to.Equal(from):
		return exactFit
	case to.Accepts(from) && to.Kind != types.KindVector:
		return weakFit
	}
	return noFit
}

// fit judges a term against a type. A term with a fault of its own fits weakly, so that building it reports that
// fault. Outside a SELECT list, so does a function whose result depends on the types of its arguments.
func (c *compiler) fit(term syntax.Term, t *types.Type) fitness {
	switch term := c.unwrap(term, t).(type) {
	case *syntax.Constant:
		switch {
		case !c.scope.takes(t, term) || term.Kind == syntax.Null && t == types.Counter:
			return noFit
		case t == c.preferred(term):
			return exactFit
		}
		return weakFit
	case *syntax.Marker:
		return weakFit
	case *syntax.TypeHint:
		if hinted, err := c.hintedType(term); err == nil && freezesOtherwise(hinted, t) {
			return noFit
		}
	case *syntax.ListLiteral, *syntax.SetLiteral, *syntax.MapLiteral, *syntax.TupleLiteral, *syntax.UserLiteral:
		return c.literalFit(term, t)
	case *syntax.Call, *syntax.Binary, *syntax.Negation, *syntax.Cast:
		if c.selection == nil {
			f, err := c.resolve(term, t)
			if err != nil || factoryFor(f.name) != nil {
				return weakFit
			}
			return typeFit(f.result, t)
		}
	}
	known, err := c.typeOf(term, false)
	switch {
	case known == nil && container(term) != nil:
		return noFit
	case err != nil || known == nil:
		return weakFit
	}
	return typeFit(known, t)
}

func (c *compiler) literalFit(term syntax.Term, t *types.Type) fitness {
	elements, err := literalElements(term, "", t)
	switch term.(type) {
	case *syntax.ListLiteral:
		if !takesList(t) && c.selection == nil && c.earlyFault == nil {
			c.earlyFault = err
		}
	case *syntax.MapLiteral:
		if c.selection != nil && t.Kind != types.KindUDT {
			for _, part := range syntax.Parts(term) {
				_, undefined := c.columnsIn(nil, part)
				c.earlyFault = cmp.Or(c.earlyFault, undefined)
			}
		}
	case *syntax.TupleLiteral, *syntax.UserLiteral:
		defer func(before error) { c.earlyFault = before }(c.earlyFault)
	}
	if list, isList := term.(*syntax.ListLiteral); isList && c.selection != nil && t.Kind == types.KindVector {
		elements, err = list.Elements, nil // The length of a selector is checked when it is built.
	}
	if _, hasFields := term.(*syntax.UserLiteral); err != nil && (!hasFields || elements == nil) {
		return noFit
	}
	if len(elements) == 0 {
		return weakFit
	}
	fit := exactFit
	for i, element := range elements {
		if element != nil {
			fit = min(fit, c.fit(element, t.ElementType(i)))
		}
		// Cassandra stops at the first element or entry that does not fit, so it meets no early fault in a later one.
		if isKey := t.Kind == types.KindMap && i%2 == 0; fit == noFit && !isKey {
			break
		}
	}
	return fit
}

// unwrap drops parentheses, which only the receiver's type t can tell from a tuple of one.
func (c *compiler) unwrap(term syntax.Term, t *types.Type) syntax.Term {
	for t == nil || t.Kind != types.KindTuple && (t.Kind != types.KindUDT || c.selection != nil) {
		tuple, ok := term.(*syntax.TupleLiteral)
		if !ok || len(tuple.Elements) != 1 {
			break
		}
		term = tuple.Elements[0]
	}
	return term
}

// typeOf returns the type that a term has by itself, or nil if it needs a receiver. With guess,
// constants count as having their preferred type.
func (c *compiler) typeOf(term syntax.Term, guess bool) (*types.Type, error) {
	switch term := c.unwrap(term, nil).(type) {
	case *syntax.Constant:
		if guess {
			return c.preferred(term), nil
		}
	case *syntax.TypeHint:
		return c.hintedType(term)
	case *syntax.Cast:
		c.noteDescending(term)
		return types.Native(term.Type.Name), nil
	case *syntax.Call, *syntax.Binary, *syntax.Negation:
		return c.callType(term)
	case *syntax.Column:
		return c.accessType(term)
	case *syntax.Field, *syntax.Element, *syntax.Slice:
		if c.startsAtDescending(term) {
			c.scope.Differs(difference.DescendingColumn)
		}
		t, _ := c.accessType(term) // Building it reports the fault.
		if t == nil {
			return c.listPartType(term), nil
		}
		return t, nil
	case *syntax.ListLiteral:
		return c.collectionType(types.KindList, guess, term.Elements)
	case *syntax.SetLiteral:
		return c.collectionType(types.KindSet, guess, term.Elements)
	case *syntax.MapLiteral:
		// Among selectors, braces with colons may also be a user type.
		if guess {
			if c.selection != nil {
				c.scope.Differs(difference.UntypedArgument)
			}
			return c.collectionType(types.KindMap, guess, term.Keys, term.Values)
		}
	case *syntax.TupleLiteral:
		components := make([]*types.Type, len(term.Elements))
		for i, element := range term.Elements {
			var err error
			components[i], err = c.typeOf(element, guess)
			if components[i] == nil {
				return nil, err
			}
		}
		return types.TupleOf(components...), nil
	}
	return nil, nil
}

// listPartType is the type that Cassandra gives an element or a slice of a list, before it refuses to select one.
func (c *compiler) listPartType(term syntax.Term) *types.Type {
	list, _ := c.typeOf(container(term), false)
	if _, isField := term.(*syntax.Field); isField || list == nil || list.Kind != types.KindList {
		return nil
	}
	if _, isSlice := term.(*syntax.Slice); isSlice {
		return list
	}
	return types.TimeUUID // That is the type of the paths of a list's cells.
}

func (c *compiler) callType(term syntax.Term) (*types.Type, error) {
	if call, ok := c.stampCall(term); ok {
		return c.stampType(call)
	}
	f, err := c.resolve(term, nil)
	if err != nil {
		return nil, err
	}
	return f.result, nil
}

// collectionType infers each parameter from the first of its terms that has a type of its own, or
// else guesses the narrowest type that suits them all.
func (c *compiler) collectionType(kind types.Kind, guess bool, groups ...[]syntax.Term) (*types.Type, error) {
	params := make([]*types.Type, len(groups))
	for i, terms := range groups {
		for _, term := range terms {
			t, err := c.typeOf(term, guess)
			isMixed := guess && t != nil && params[i] != nil && !t.Equal(params[i])
			if isMixed && c.selection == nil {
				c.scope.Differs(difference.UntypedArgument)
			}
			switch {
			case err != nil:
				return nil, err
			case isMixed && c.selection != nil:
				return nil, nil
			case t != nil &&
				(params[i] == nil || guess && c.fit(term, params[i]) == noFit || guess && widens(params[i], t)):
				params[i] = t
			}
		}
		if params[i] == nil {
			return nil, nil
		}
	}
	t := (&types.Type{Kind: kind, Params: params}).Freeze()
	if kind == types.KindSet && params[0] == types.Duration {
		return nil, fault.Invalid.Errorf("%s: %s", durationInSet, t).Hintf(durationInSetHint)
	}
	return t, nil
}

func widens(from, to *types.Type) bool {
	return from == types.Int && to == types.BigInt || from.IsScalar() && to.Accepts(from)
}

func (c *compiler) hintedType(hint *syntax.TypeHint) (*types.Type, error) {
	keyspace := cmp.Or(c.scope.Keyspace, &schema.Keyspace{})
	t, err := ResolveType(hint.Type, keyspace.Name, keyspace.Types)
	if err == nil && c.selection != nil {
		t = t.Freeze()
	}
	return t, err
}

// freezesOtherwise reports whether only one of two types of the same kind is frozen.
func freezesOtherwise(given, receiver *types.Type) bool {
	return given.Kind == receiver.Kind && given.MultiCell() != receiver.MultiCell()
}

// needsFreezing reports whether a selector gives a value that is not frozen to a part of t that is. If t was inferred
// from the selector, only the direct parts of a tuple count as frozen.
func (c *compiler) needsFreezing(term syntax.Term, t *types.Type, isInferred bool) bool {
	var inPart func(term syntax.Term, t *types.Type, counts bool) bool
	inPart = func(term syntax.Term, t *types.Type, counts bool) bool {
		term = c.unwrap(term, t)
		if isLiteralWithParts(term) {
			elements, err := literalElements(term, "", t)
			if err != nil {
				return false
			}
			for i, element := range elements {
				if element != nil && inPart(element, t.ElementType(i), !isInferred || t.Kind == types.KindTuple) {
					return true
				}
			}
			return false
		}
		known, _ := c.typeOf(term, false)
		return counts && known != nil && known.MultiCell() && freezesOtherwise(known, t)
	}
	return c.selection != nil && !t.IsScalar() && inPart(term, t, !isInferred)
}

// knownType is typeOf for a selector that has no receiver.
func (c *compiler) knownType(term syntax.Term) (*types.Type, error) {
	if container(term) != nil {
		return c.accessType(term)
	}
	t, err := c.typeOf(term, false)
	if t != nil || err != nil {
		return t, err
	}
	example := "(int)1"
	if guessed, _ := c.typeOf(term, true); guessed == types.ASCII {
		example = "(text)" + term.String()
	} else if guessed == types.TinyInt {
		example = "(blob)" + term.String()
	} else if guessed != nil {
		example = "(" + guessed.String() + ")" + term.String()
	}
	return nil, fault.Invalid.Errorf(
		"Cannot infer type for term %s in selection clause (try using a cast to force a type)", c.label(term)).
		Hintf("A literal takes its type from a column, and here there is none. Put the type before it, as in %s. "+
			"A column's name takes no single quotes.", example).
		At(term.Offset())
}
