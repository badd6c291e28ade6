package types

import (
	"strconv"
	"strings"
)

// Qualified is the type as some of Cassandra's messages write it: a user type has its keyspace, and a tuple is never
// called frozen.
func (t *Type) Qualified(frozen bool) string {
	params := make([]string, len(t.Params))
	for i, param := range t.Params {
		params[i] = param.Qualified(true)
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(t.String(), "frozen<"), "<")
	switch {
	case t.IsScalar():
		return name
	case t.Kind == KindVector:
		return "vector<" + params[0] + ", " + strconv.Itoa(t.Dimension) + ">"
	case t.Kind == KindUDT:
		name = t.Keyspace + "." + t.Name
	default:
		name += "<" + strings.Join(params, ", ") + ">"
	}
	if frozen && t.Kind != KindTuple {
		return "frozen<" + name + ">"
	}
	return name
}
