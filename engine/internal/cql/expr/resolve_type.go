package expr

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// ResolveType makes the type that a statement on the keyspace spells out, or refuses it as Cassandra
// does. userTypes are the keyspace's own.
func ResolveType(written *syntax.TypeExpr, keyspace string, userTypes []*types.Type) (*types.Type, error) {
	t, refusal := typeResolver{keyspace, userTypes}.resolve(written, false)
	if refusal != nil {
		return nil, refusal
	}
	if typeWeight(t, 0) > maxTypeWeight {
		return nil, fault.Limit.Errorf("Type too large: the simulator allows %d parts in a type, nested %d deep",
			maxTypeWeight, maxTypeDepth).
			Hintf("Use a shorter vector, or fewer levels of user types. The type of a column has lower limits.").
			At(written.Offset())
	}
	return t, nil
}

// User types can multiply each other's size far beyond what a statement spells out.
const (
	maxTypeWeight = 100_000
	maxTypeDepth  = 100
)

// typeWeight counts a type's scalars, each element of a vector too. It stops once past maxTypeWeight.
func typeWeight(t *types.Type, depth int) int {
	if depth > maxTypeDepth || t.Dimension > maxTypeWeight {
		return maxTypeWeight + 1
	}
	weight := 0
	for i := 0; i < len(t.Params) && weight <= maxTypeWeight; i++ {
		weight += typeWeight(t.Params[i], depth+1) * max(t.Dimension, 1)
	}
	return min(max(weight, 1), maxTypeWeight+1)
}

type typeResolver struct {
	keyspace  string
	userTypes []*types.Type
}

func (r typeResolver) resolve(written *syntax.TypeExpr, frozen bool) (*types.Type, *fault.Error) {
	if refusal := r.checkNesting(written, frozen); refusal != nil {
		return nil, refusal.At(written.Offset())
	}
	params := make([]*types.Type, len(written.Params))
	for i := range params {
		if written.Kind == syntax.TypeMap {
			i = 1 - i // Cassandra looks at the values first.
		}
		var refusal *fault.Error
		if params[i], refusal = r.resolve(written.Params[i], freezesParts(written, frozen)); refusal != nil {
			return nil, refusal
		}
		if written.Kind == syntax.TypeTuple && params[i] == types.Counter {
			return nil, fault.Invalid.Errorf("Counters are not allowed inside tuples").Hintf(counterHint).
				At(written.Offset())
		}
	}
	t, refusal := r.build(written, params)
	if refusal != nil {
		return nil, refusal.At(written.Offset())
	}
	if frozen {
		t = t.Freeze()
	}
	return t, nil
}

func (r typeResolver) build(written *syntax.TypeExpr, params []*types.Type) (*types.Type, *fault.Error) {
	switch written.Kind {
	case syntax.TypeList:
		return types.ListOf(params[0]), nil
	case syntax.TypeSet:
		return types.SetOf(params[0]), nil
	case syntax.TypeMap:
		return types.MapOf(params[0], params[1]), nil
	case syntax.TypeTuple:
		return types.TupleOf(params...), nil
	case syntax.TypeVector:
		if written.Dimension <= 0 {
			return nil, fault.Invalid.Errorf("vectors may only have positive dimensions; given %d", written.Dimension).
				Hintf("The number says how many elements each vector has, as in vector<float, 3>.")
		}
		return types.VectorOf(params[0], written.Dimension), nil
	case syntax.TypeFrozen:
		return params[0], nil
	case syntax.TypeCustom:
		return customType(written.Name)
	default:
		return r.named(written)
	}
}

var oldClasses = []string{"DateType", "EmptyType", "LegacyTimeUUIDType", "LexicalUUIDType"}

func customType(class string) (*types.Type, *fault.Error) {
	if t := types.Custom(class); t != nil {
		return t, nil
	}
	if strings.Contains(class, "(") {
		return nil, fault.NotSimulated.Errorf("Custom types with parameters are not simulated").
			Hintf("Declare the column with a CQL type, such as list<int> or tuple<int, text>.")
	}
	if slices.Contains(oldClasses, strings.TrimPrefix(class, types.ClassPackage)) {
		return nil, fault.NotSimulated.Errorf("The type '%s' is not simulated", class).
			Hintf("Cassandra keeps it only for old tables. " +
				"Declare the column with a CQL type, such as timestamp or uuid.")
	}
	hint := unknownTypeHint(strings.ToLower(class), nil)
	full := class
	if !strings.Contains(class, ".") {
		full = types.ClassPackage + class
	}
	return nil, fault.Syntax.Errorf("Error setting type %s: Unable to find abstract-type class '%s'", class, full).
		Hintf("%sA type in quotes names a Java class; CQL's own types take no quotes.", hint)
}

func (r typeResolver) named(written *syntax.TypeExpr) (*types.Type, *fault.Error) {
	if written.Keyspace != "" && written.Keyspace != r.keyspace {
		return nil, fault.Invalid.Errorf("Statement on keyspace %s cannot refer to a user type in keyspace %s; "+
			"user types can only be used in the keyspace they are defined in", r.keyspace, written.Keyspace).
			Hintf("Run the same CREATE TYPE in %s.", r.keyspace)
	}
	if t := native(written); t != nil {
		return t, nil
	}
	var names []string
	for _, t := range r.userTypes {
		if t.Name == written.Name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	refusal := fault.Invalid.Errorf("Unknown type %s.%s", r.keyspace, written.Name)
	if spelling.IsReservedTypeName(written.Name) || written.Name == "json" {
		refusal = ReservedTypeName(written.Name)
	}
	return nil, refusal.Hintf("%sA name that is not built in must first be made with CREATE TYPE.",
		unknownTypeHint(written.Name, names))
}

// ReservedTypeName refuses a name for a user type, because CQL keeps it for a type of its own.
func ReservedTypeName(name string) *fault.Error {
	return fault.Syntax.Errorf("Invalid (reserved) user type name %s", name).Unlike(difference.SyntaxWording)
}

// foreignTypes pairs type names from SQL and programming languages with CQL's.
var foreignTypes = [...][2]string{
	{"string", "text"}, {"char", "text"}, {"varchar2", "text"}, {"nvarchar", "text"}, {"json", "text"},
	{"integer", "int"}, {"long", "bigint"}, {"short", "smallint"}, {"byte", "tinyint"},
	{"number", "decimal"}, {"numeric", "decimal"}, {"money", "decimal"}, {"real", "float"},
	{"bool", "boolean"}, {"bit", "boolean"}, {"datetime", "timestamp"}, {"timestamptz", "timestamp"},
	{"interval", "duration"}, {"serial", "uuid"}, {"guid", "uuid"}, {"bytea", "blob"}, {"binary", "blob"},
}

// unknownTypeHint starts a hint with the type that an unknown lower-case name probably means.
func unknownTypeHint(name string, userTypes []string) string {
	for _, pair := range foreignTypes {
		if pair[0] == name {
			return "In CQL, use " + pair[1] + ". "
		}
	}
	for _, t := range types.Enterprise {
		if strings.EqualFold(t.Name, name) {
			return "DataStax Enterprise's type is written in quotes: " + t.String() + ". "
		}
	}
	return suggest.Phrase(name, append(userTypes, spelling.NativeTypes()...))
}
