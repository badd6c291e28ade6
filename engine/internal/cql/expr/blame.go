package expr

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
)

// blame chooses the fault to report for a whole term. As in Cassandra, an early fault comes before the one that
// followed from it.
func (c *compiler) blame(whole syntax.Term, err error) error {
	if err == nil {
		return nil
	}
	refusal := fault.From(err)
	if c.earlyFault != nil {
		refusal = fault.From(c.earlyFault).Hintf("%s", refusal.Hint).At(refusal.Offset)
	}
	if refusal.Class == fault.Invalid && refusal.Differs == "" &&
		(c.isCheckedInAnotherOrder(whole) || c.selection == nil && c.hasFailedInnerCall(whole)) {
		// Advice on the type of an argument would hide the real mistake.
		c.scope.Differences = slices.DeleteFunc(c.scope.Differences, func(id difference.ID) bool {
			return id == difference.UntypedArgument
		})
		return refusal.Unlike(difference.NestedWording)
	}
	return refusal
}

// isCheckedInAnotherOrder finds a function, an operator or a type hint around a collection. Outside a SELECT list, it
// also finds a function that takes its type from another call.
func (c *compiler) isCheckedInAnotherOrder(term syntax.Term) bool {
	name, _ := callParts(term)
	_, isHint := term.(*syntax.TypeHint)
	return slices.ContainsFunc(syntax.Parts(term), func(part syntax.Term) bool {
		inner, _ := callParts(part)
		return (name != "" || isHint) && isLiteralWithParts(c.unwrap(part, nil)) ||
			c.selection == nil && inner != "" && factoryFor(name) != nil || c.isCheckedInAnotherOrder(part)
	})
}

// hasFailedInnerCall is for a term outside a SELECT list, where Cassandra hides such a fault and blames an outer call.
func (c *compiler) hasFailedInnerCall(whole syntax.Term) bool {
	for key, found := range c.resolved {
		if found.err != nil && key.call != whole {
			return true
		}
	}
	return false
}

func isLiteralWithParts(term syntax.Term) bool {
	switch term.(type) {
	case *syntax.ListLiteral, *syntax.SetLiteral, *syntax.MapLiteral, *syntax.TupleLiteral, *syntax.UserLiteral:
		return true
	}
	return false
}
