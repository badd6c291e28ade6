package expr

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// hasListOrTuple finds the literals whose type Cassandra guesses only in a SELECT list.
func hasListOrTuple(term syntax.Term) bool {
	switch term.(type) {
	case *syntax.ListLiteral, *syntax.TupleLiteral:
		return true
	case *syntax.SetLiteral, *syntax.MapLiteral:
		return slices.ContainsFunc(syntax.Parts(term), hasListOrTuple)
	}
	return false
}

// noteDescending finds the calls that Cassandra refuses, because it does not see through the type of a DESC column.
func (c *compiler) noteDescending(call syntax.Term) {
	name, args := callParts(call)
	cast, isCast := call.(*syntax.Cast)
	for _, arg := range args {
		if !c.startsAtDescending(arg) {
			continue
		}
		if column, _ := c.column(arg); column == nil || isCast && c.idleCast(cast) != nil ||
			factoryFor(name) != nil && !column.Type.IsScalar() {
			c.scope.Differs(difference.DescendingColumn)
		}
	}
}

// startsAtDescending reports whether a term is a DESC column, or a part of one.
func (c *compiler) startsAtDescending(term syntax.Term) bool {
	for container(term) != nil {
		term = container(term)
	}
	column, _ := c.column(term)
	return column != nil && column.Descending
}

// noteInternalTimeUUID finds the results to which Cassandra gives its older type for a timeuuid.
func (c *compiler) noteInternalTimeUUID(f *function, want *types.Type) {
	hasOlderType := factoryFor(f.name) != nil || strings.HasPrefix(f.name, "blob")
	if hasOlderType && (c.selection != nil || want != nil && !want.Equal(f.result)) &&
		f.result.Find(func(t *types.Type) bool { return t == types.TimeUUID }) != nil {
		c.scope.Differs(difference.TimeUUIDResult)
	}
}

// noteStampOfPart finds an argument such as ttl(m[1]), which has the type of ttl(m) in Cassandra.
func (c *compiler) noteStampOfPart(args []syntax.Term) {
	for _, arg := range args {
		call, isStamp := c.stampCall(c.unwrap(arg, nil))
		if !isStamp || call.Function.Name == "maxwritetime" {
			continue
		}
		column, _ := c.stampColumn(call)
		if t, _ := c.stampType(call); t != nil && t.IsScalar() && column.Type.MultiCell() {
			c.scope.Differs(difference.StampOfPart)
		}
	}
}
