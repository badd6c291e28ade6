package expr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// maxValueBytes bounds what a function may return, since nested calls can double a value each time.
const maxValueBytes = 16 << 20

// computation works out a value in one run of a statement.
type computation func(*Env) ([]byte, error)

// operand is a built term. It has a ref if its value is known once the statement is bound. Otherwise it has
// compute, which runs each time that the value is needed, such as for every row.
type operand struct {
	ref     Ref
	compute computation
}

func (o operand) get(e *Env) ([]byte, error) {
	if o.compute == nil {
		return e.bound[o.ref], e.failures[o.ref]
	}
	return o.compute(e)
}

func (o operand) isComputed() bool { return o.compute != nil }

func (c *compiler) isLate(o operand) bool { return o.isComputed() || c.scope.isLate[o.ref] }

// combine makes an operand from others. If they are all known once the statement is bound, then so is the result.
func (c *compiler) combine(parts []operand, join body) operand {
	compute := apply(join, parts)
	switch {
	case slices.ContainsFunc(parts, operand.isComputed):
		return operand{compute: compute}
	case slices.ContainsFunc(parts, c.isLate):
		return operand{ref: c.scope.late(compute)}
	}
	return operand{ref: c.scope.computed(compute)}
}

// apply returns the computation that calls join with the values of the parts.
func apply(join body, parts []operand) computation {
	return func(e *Env) ([]byte, error) {
		base := len(e.arguments)
		defer func() { e.arguments = e.arguments[:base] }()
		for _, part := range parts {
			value, err := part.get(e)
			if err != nil {
				return nil, err
			}
			e.arguments = append(e.arguments, value)
		}
		return join(e, e.arguments[base:])
	}
}

// build prepares a term for a receiver of type t.
func (c *compiler) build(term syntax.Term, receiver string, t *types.Type) (operand, error) {
	switch term := c.unwrap(term, t).(type) {
	case *syntax.Constant, *syntax.Marker:
		if _, isMarker := term.(*syntax.Marker); isMarker && c.selection != nil {
			receiver = "[selection]"
		}
		ref, err := c.scope.Term(term, receiver, t)
		return operand{ref: ref}, err
	case *syntax.TypeHint:
		return c.buildHint(term, receiver, t)
	case *syntax.Call, *syntax.Binary, *syntax.Negation, *syntax.Cast:
		if call, ok := c.stampCall(term); ok {
			return c.buildStamps(call)
		}
		return c.buildCall(term, receiver, t)
	case *syntax.Column, *syntax.Field, *syntax.Element, *syntax.Slice:
		return c.buildAccess(term)
	default:
		return c.buildLiteral(term, receiver, t)
	}
}

func (c *compiler) buildHint(hint *syntax.TypeHint, receiver string, t *types.Type) (operand, error) {
	hinted, err := c.hintedType(hint)
	if err != nil {
		return operand{}, err
	}
	const advice = "A type in brackets only says how to read a literal. To convert a value, use CAST(… AS type)."
	inner := c.fit(hint.Operand, hinted)
	if braces, hasBraces := hint.Operand.(*syntax.MapLiteral); hasBraces && c.selection != nil &&
		hinted.Kind == types.KindUDT && inner == noFit {
		if _, unknown := literalElements(hint.Operand, receiver, hinted); unknown != nil {
			if fieldNames(braces.Keys) == nil {
				unknown = unknown.Unlike(difference.SyntaxWording) // Cassandra prints the address of a Java object.
			}
			return operand{}, unknown.At(hint.Offset())
		}
	}
	if c.needsFreezing(hint.Operand, hinted, false) {
		inner = noFit // Among selectors, a hint names a frozen type.
	}
	switch {
	case inner == noFit && c.selection == nil:
		return operand{}, fault.Invalid.Errorf("Cannot cast value %s to type %s", c.label(hint.Operand),
			hinted.Qualified(hint.Type.Kind == syntax.TypeFrozen)).Hintf(advice).At(hint.Offset())
	case inner == noFit || typeFit(hinted, t) == noFit || c.selection == nil && freezesOtherwise(hinted, t):
		if inner == noFit {
			receiver, t = c.label(hint), hinted
		}
		return operand{}, fault.Invalid.Errorf("Cannot assign value %s to %s of type %s", c.label(hint), receiver, t).
			Hintf(advice).At(hint.Offset())
	}
	// Outside a SELECT list the hint only settles overloads, and the receiver's type is what is built.
	if c.selection == nil {
		hinted = t
	}
	return c.build(hint.Operand, receiver, hinted)
}

func (c *compiler) buildCall(term syntax.Term, receiver string, t *types.Type) (operand, error) {
	want := t
	if c.selection != nil {
		want = nil
	}
	f, err := c.resolve(term, want)
	if cast, isCast := term.(*syntax.Cast); isCast && c.selection != nil {
		// A fault of the operand comes first.
		if t, first := c.knownType(cast.Operand); first != nil {
			err = first
		} else if err != nil {
			trial := compiler{scope: c.scope.Trial(), selection: &Selection{table: c.selection.table}}
			_, first = trial.build(cast.Operand, receiver, t)
			err = cmp.Or(first, err)
		}
	}
	switch {
	case err != nil:
		return operand{}, err
	case f.aggregate != nil && c.selection == nil:
		refusal := fault.Invalid.Errorf("Aggregation function are not supported in the where clause").
			Hintf("%s() sums up the rows that a query returns, so it belongs after SELECT.", f.name).At(term.Offset())
		if strings.HasPrefix(f.name, "count") {
			refusal = refusal.Unlike(difference.SyntaxWording) // Outside a SELECT list, Cassandra counts only blobs.
		}
		return operand{}, refusal
	case typeFit(f.result, t) == noFit:
		what := "function system." + f.name
		if _, isOperation := term.(*syntax.Binary); isOperation {
			what = "operation " + f.name
		}
		return operand{}, fault.Invalid.Errorf("Type error: cannot assign result of %s (type %s) to %s (type %s)",
			what, f.result, receiver, t).
			Hintf("%s", conversionHint(term, f.result, t)).At(term.Offset())
	case f.aggregate != nil:
		return c.buildAggregate(term, f)
	case f.hasRivals:
		c.scope.Differs(difference.InnerType)
	}
	args, err := c.buildArguments(term, f)
	if err != nil {
		return operand{}, err
	}
	call := func(e *Env, values [][]byte) ([]byte, error) {
		if err := e.Budget.Spend(f.steps(values)); err != nil {
			return nil, at(err, term)
		}
		v, err := f.call(e, values)
		if err == nil {
			err = e.Budget.Make(len(v), valueSteps(f.result, v))
		}
		switch {
		case len(v) > maxValueBytes:
			err = fault.Limit.Errorf("The result of %s is larger than %d MiB", f.name, maxValueBytes>>20).
				Hintf("Nest fewer calls, or pass a smaller value.")
		case err == nil && !t.Equal(f.result):
			// A bigint may stand for a time, but not every bigint is one.
			v, err = t.Validate(v)
		}
		if err != nil {
			return nil, at(err, term)
		}
		if c.selection == nil {
			e.noteEmptyElement(t, v)
		}
		return v, nil
	}
	if c.selection != nil && len(args) > 0 && !slices.ContainsFunc(args, operand.isComputed) {
		// Cassandra calls a function of constants and markers once, before it reads any row.
		return operand{ref: c.scope.late(apply(call, args))}, nil
	}
	return operand{compute: apply(call, args)}, nil
}

func (c *compiler) buildArguments(call syntax.Term, f *function) ([]operand, error) {
	_, terms := callParts(call)
	args := make([]operand, len(f.params))
	for i, param := range f.params {
		arg, err := c.build(terms[i], "arg"+strconv.Itoa(i)+"(system."+f.serverName()+")", param)
		if err != nil {
			return nil, err
		}
		args[i] = arg
		if !c.scope.isLate[arg.ref] {
			continue
		}
		args[i].ref = c.scope.checked(arg.ref, func(value []byte) error {
			if !IsUnset(value) {
				return nil
			}
			return fault.Invalid.Errorf("Invalid unset value for argument in call to function %s", f.serverName()).
				Hintf(unsetHint).At(terms[i].Offset())
		})
	}
	return args, nil
}

// conversionHint says how a term of one type could be made to suit another.
func conversionHint(term syntax.Term, from, to *types.Type) string {
	switch {
	case from == types.UUID && to == types.TimeUUID:
		return "uuid() is random and holds no time. Use now() for a timeuuid."
	case to == types.Timestamp && (from == types.TimeUUID || from == types.Date):
		return "That gives a " + from.String() + ". Convert it: to_timestamp(" + term.String() + ")."
	case to == types.Date && (from == types.TimeUUID || from == types.Timestamp):
		return "That gives a " + from.String() + ". Convert it: to_date(" + term.String() + ")."
	}
	for _, f := range builtins()["cast_as_"+to.Name] {
		if f.params[0] == from {
			return "That gives a value of type " + from.String() + ". Convert it: CAST(" + term.String() +
				" AS " + to.Name + ")."
		}
	}
	return mismatchHint(term, to)
}
