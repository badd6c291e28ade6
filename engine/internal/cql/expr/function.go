package expr

import (
	"math"
	"slices"
	"strings"
	"sync"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// body is what a scalar function does with its arguments.
type body func(e *Env, args [][]byte) ([]byte, error)

// function is one overload of a built-in function or operator.
type function struct {
	name   string
	params []*types.Type
	result *types.Type
	// Either run or aggregate is set.
	run       body
	aggregate func() accumulator
	// seesNulls passes null and empty arguments to run; otherwise they make the result null.
	seesNulls bool
	// hasRivals marks the choice for one call, if Cassandra can as well choose another overload.
	hasRivals bool
}

func (f *function) call(e *Env, args [][]byte) ([]byte, error) {
	for i, arg := range args {
		if !f.seesNulls && isNull(arg, f.params[i]) {
			return nil, nil
		}
	}
	v, err := f.run(e, args)
	if err != nil {
		return nil, f.blame(err)
	}
	return v, nil
}

// serverName differs from the name for an operator.
func (f *function) serverName() string {
	if len(f.name) == 1 {
		return syntax.OperatorName(f.name[0])
	}
	return f.name
}

// blame names the function in its failure. It makes a copy, because some failures are shared.
func (f *function) blame(err error) error {
	failure := *fault.From(err)
	failure.Subject = []string{f.serverName()}
	for _, t := range f.params {
		failure.Subject = append(failure.Subject, t.String())
	}
	return &failure
}

// isNull counts an empty value as null, except in the types where it has a meaning.
func isNull(v []byte, t *types.Type) bool {
	return v == nil || len(v) == 0 && !t.IsText() && t != types.Blob
}

func identity(_ *Env, args [][]byte) ([]byte, error) { return args[0], nil }

// library holds the functions with fixed signatures, by name.
type library map[string][]*function

var builtins = sync.OnceValue(func() library {
	l := library{}
	l.addOperators()
	l.addMath()
	l.addCasts()
	l.addBlobConversions()
	l.addTime()
	l.addAggregates()
	return l
})

func (l library) add(name string, run body, result *types.Type, params ...*types.Type) *function {
	f := &function{name: name, params: params, result: result, run: run}
	l[name] = append(l[name], f)
	return f
}

// alias also offers a function under its name from before 5.0, such as toTimestamp.
func (l library) alias(f *function) {
	old := *f
	old.name = strings.ReplaceAll(f.name, "_", "")
	l[old.name] = append(l[old.name], &old)
}

// factoryNames lists the functions whose signature follows from their arguments.
var factoryNames = [...]string{
	"token", "min", "max", "to_json", "tojson", "from_json", "fromjson", "map_keys", "map_values",
	"collection_count", "collection_min", "collection_max", "collection_sum", "collection_avg",
	"similarity_cosine", "similarity_euclidean", "similarity_dot_product",
	"mask_null", "mask_default", "mask_replace", "mask_inner", "mask_outer", "mask_hash",
}

func factoryFor(name string) func(*callSite) (*function, error) {
	if !slices.Contains(factoryNames[:], name) {
		return nil
	}
	switch family, _, _ := strings.Cut(name, "_"); family {
	case "token":
		return tokenFunction
	case "min", "max":
		return extremeFunction
	case "to", "tojson":
		return toJSONFunction
	case "from", "fromjson":
		return fromJSONFunction
	case "map":
		return mapFunction
	case "collection":
		return collectionFunction
	case "similarity":
		return similarityFunction
	default:
		return maskFunction
	}
}

// FunctionNames lists the built-in functions in order, in both spellings.
func FunctionNames() []string {
	names := append(factoryNames[:len(factoryNames):len(factoryNames)], stampFunctions[:]...)
	for name := range builtins() {
		if name[0] >= 'a' && !strings.HasPrefix(name, "cast_as_") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// callSite is a call as a factory sees it.
type callSite struct {
	*compiler
	name string
	args []syntax.Term
	want *types.Type
	// form is the name with its parameters, once arity has seen them.
	form string
}

// arity checks the number of arguments against the parameters, of which those in brackets are optional.
func (s *callSite) arity(params ...string) error {
	required := slices.IndexFunc(params, func(param string) bool { return param[0] == '[' && param != anyText })
	if required < 0 {
		required = len(params)
	}
	s.form = s.name + "(" + strings.Join(params, ", ") + ")"
	if len(s.args) >= required && len(s.args) <= len(params) {
		return nil
	}
	return fault.Invalid.Errorf("Invalid number of arguments for function system.%s", s.form).
		Hintf("Call it as %s.", s.form)
}

// firstType checks the number of arguments, and infers the type of the first.
func (s *callSite) firstType(params ...string) (*types.Type, error) {
	if err := s.arity(params...); err != nil {
		return nil, err
	}
	t, err := s.typeOf(s.args[0], true)
	if t == nil && err == nil && slices.Contains([]string{"min", "max", "mask_replace"}, s.name) {
		t = s.want
	}
	if t == nil && err == nil {
		err = s.cannotInfer()
	}
	return t, err
}

func (s *callSite) cannotInfer() error {
	return fault.Invalid.Errorf("Cannot infer type of argument %s in call to function system.%s: "+
		"use type casts to disambiguate", s.label(s.args[0]), s.form).
		Hintf(hintHint)
}

func (s *callSite) wrongArgument(i int, t *types.Type, needed string) error {
	return fault.Invalid.Errorf("Function system.%s requires a %s argument, but found argument %s of type %s",
		s.name, needed, s.label(s.args[i]), t).
		Hintf("Give %s a column or literal that is a %s.", s.name, needed).At(s.args[i].Offset())
}

// checkFixedTypes checks the arguments whose parameter in the form is the name of a type.
func (s *callSite) checkFixedTypes(form ...string) error {
	for i, arg := range s.args {
		want := types.Native(strings.Trim(form[i], "[]"))
		if want == nil {
			continue
		}
		if t, _ := s.typeOf(arg, true); t != nil && t != want && (want != types.Text || !t.IsText()) {
			return s.wrongType(i, t, want.Name).Hintf("Call it as %s.", s.form)
		}
	}
	return nil
}

func (s *callSite) wrongType(i int, t *types.Type, needed string) *fault.Error {
	return fault.Invalid.Errorf("Function system.%s requires an argument of type %s, but found argument %s of type %s",
		s.name, needed, s.label(s.args[i]), t)
}

func tokenFunction(s *callSite) (*function, error) {
	table := s.scope.Table
	params := make([]*types.Type, len(table.PartitionKey))
	for i, column := range table.PartitionKey {
		params[i] = column.Type
	}
	return &function{params: params, result: types.BigInt, seesNulls: true,
		run: func(e *Env, args [][]byte) ([]byte, error) {
			for _, arg := range args {
				if arg == nil {
					return nil, nil
				}
			}
			if len(args) == 1 && len(args[0]) == 0 {
				return types.BigIntValue(math.MinInt64), nil // An empty key stands for the start of the ring.
			}
			return types.BigIntValue(e.Cluster.Key(table, args).Token), nil
		}}, nil
}

// missingFunctions pairs names that people try with what to do instead.
var missingFunctions = [...][2]string{
	{"dateof", "Cassandra 5.0 removed dateOf. Use to_timestamp."},
	{"unixtimestampof", "Cassandra 5.0 removed unixTimestampOf. Use to_unix_timestamp."},
	{"getdate sysdate curdate", "Use current_timestamp() or current_date()."},
	{"newid gen_random_uuid timeuuid", "Use uuid() for a random id, or now() for one that sorts by time."},
	{"concat", "Join text with +."},
	{"average mean", "Use avg."},
	{"size cardinality", "Use collection_count."},
	{"upper lower length len substr substring trim replace",
		"CQL has no text functions. Store the form that you need in a column of its own."},
	{"year month day hour date_trunc extract", "Use to_date, or floor(timestamp, duration) to round a time down."},
}

func (c *compiler) unknownFunction(call syntax.Term) error {
	name, _ := callParts(call)
	if cast, ok := call.(*syntax.Cast); ok {
		refusal := fault.Invalid.Errorf("Unknown function system.%s called", name)
		if c.selection != nil {
			// Cassandra names the first column of the whole SELECT list.
			columns, _ := c.columnsIn(slices.Clone(c.selection.Needs), cast)
			subject := append(schema.Names(columns), c.label(cast.Operand))[0]
			refusal = fault.Invalid.Errorf("%s cannot be cast to %s", subject, cast.Type)
		}
		return refusal.Hintf("%s cannot become a %s. CAST gives numbers, text, timestamps and dates. "+
			"For bytes there are functions such as int_as_blob.", cast.Operand, cast.Type)
	}
	refusal := fault.Invalid.Errorf("Unknown function '%s'", name)
	if c.selection == nil {
		refusal = fault.Invalid.Errorf("Unknown function %s called", name)
	}
	for _, missing := range missingFunctions {
		if slices.Contains(strings.Fields(missing[0]), strings.ToLower(name)) {
			return refusal.Hintf("%s", missing[1])
		}
	}
	return refusal.Hintf("%sOnly the built-in functions exist: user-defined ones are off, as on a stock server.",
		suggest.Phrase(name, FunctionNames()))
}
