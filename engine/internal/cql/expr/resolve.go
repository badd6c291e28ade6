package expr

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

type resolveKey struct {
	call syntax.Term
	want *types.Type
}

type resolution struct {
	function *function
	err      error
}

// negation is the name of unary minus among the functions; a binary operator's is its symbol.
const negation = "_negate"

// callParts sees an operator or a cast as the function call that it is.
func callParts(term syntax.Term) (name string, args []syntax.Term) {
	switch term := term.(type) {
	case *syntax.Binary:
		return string(term.Op), []syntax.Term{term.Left, term.Right}
	case *syntax.Negation:
		return negation, []syntax.Term{term.Operand}
	case *syntax.Cast:
		return "cast_as_" + term.Type.Name, []syntax.Term{term.Operand}
	case *syntax.Call:
		if countsRows(term) {
			return "count_rows", nil
		}
		if keyspace := term.Function.Keyspace; keyspace != "" && keyspace != "system" {
			return term.Function.String(), term.Args
		}
		return term.Function.Name, term.Args
	}
	return "", nil
}

// countsRows recognises count(*), and count(1), which means the same.
func countsRows(call *syntax.Call) bool {
	if call.Function.Name != "count" || len(call.Args) != 1 {
		return call.Star
	}
	constant, ok := call.Args[0].(*syntax.Constant)
	return ok && constant.Kind != syntax.Null
}

// resolve chooses the function for a call whose result must suit want, which may be nil.
func (c *compiler) resolve(call syntax.Term, want *types.Type) (*function, error) {
	key := resolveKey{call, want}
	if known, ok := c.resolved[key]; ok {
		return known.function, known.err
	}
	c.choosing++
	f, err := c.choose(call, want)
	c.choosing--
	if err != nil {
		err = at(err, call)
	}
	if c.resolved == nil {
		c.resolved = map[resolveKey]resolution{}
	}
	c.resolved[key] = resolution{f, err}
	return f, err
}

func (c *compiler) choose(call syntax.Term, want *types.Type) (*function, error) {
	name, args := callParts(call)
	for _, arg := range args {
		if err := c.checkNames(arg); err != nil {
			return nil, err
		}
	}
	c.noteDescending(call)
	c.noteStampOfPart(args)
	if cast, ok := call.(*syntax.Cast); ok && c.selection != nil {
		if t := c.idleCast(cast); t != nil {
			return &function{name: name, params: []*types.Type{t}, result: t, seesNulls: true, run: identity}, nil
		}
	}
	overloads := builtins()[name]
	if factory := factoryFor(name); factory != nil {
		if c.selection == nil && name != "token" && slices.ContainsFunc(args, hasListOrTuple) {
			c.scope.Differs(difference.UntypedArgument)
		}
		f, err := factory(&callSite{compiler: c, name: name, args: args, want: want})
		if err != nil {
			return nil, err
		}
		f.name, overloads = name, []*function{f}
	}
	switch len(overloads) {
	case 0:
		return nil, c.unknownFunction(call)
	case 1:
		c.noteInternalTimeUUID(overloads[0], want)
		return overloads[0], c.checkArguments(overloads[0], args)
	}
	return c.bestOverload(call, overloads, want)
}

// checkNames reports an argument's unknown function, which says more than that no
// overload suits it.
func (c *compiler) checkNames(arg syntax.Term) error {
	if name, _ := callParts(arg); c.selection == nil && name != "" && builtins()[name] == nil &&
		factoryFor(name) == nil {
		return fault.From(c.unknownFunction(arg)).Unlike(difference.NestedWording).At(arg.Offset())
	}
	return nil
}

// idleCast returns the type of a cast whose operand has that type already, or nil.
func (c *compiler) idleCast(cast *syntax.Cast) *types.Type {
	if t, _ := c.typeOf(cast.Operand, false); t == types.Native(cast.Type.Name) {
		return t
	}
	return nil
}

func (c *compiler) checkArguments(f *function, args []syntax.Term) error {
	if len(args) != len(f.params) {
		form := f.name + "(" + typeList(f.params) + ")"
		if f.name == "count" {
			form = "count(*) or count(column)"
		}
		return fault.Invalid.Errorf("Invalid number of arguments in call to function system.%s: "+
			"%d required but %d provided", f.name, len(f.params), len(args)).
			Hintf("Call it as %s.", form)
	}
	for i, arg := range args {
		// Except in token, the first parameter of a function that takes a collection has the type of its argument.
		isInferred := i == 0 && f.name != "token"
		if c.fit(arg, f.params[i]) != noFit && !c.needsFreezing(arg, f.params[i], isInferred) {
			continue
		}
		hint := mismatchHint(arg, f.params[i])
		if from, _ := c.typeOf(arg, false); from != nil {
			hint = conversionHint(arg, from, f.params[i])
		}
		return fault.Invalid.Errorf("Type error: %s cannot be passed as argument %d of function system.%s of type %s",
			c.label(arg), i, f.name, f.params[i]).
			Hintf("%s", hint).At(arg.Offset())
	}
	return nil
}
