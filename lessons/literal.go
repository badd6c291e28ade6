package lessons

import (
	"slices"
	"strings"

	"ringside/engine"
)

// literalGuard refuses the ways to type the expected values into an answer, where a condition has no replay that would
// find them. Each way is refused only if the solution does not use it.
type literalGuard struct {
	// constants refuses values in the list of a SELECT, and ownRows refuses rows that the student wrote.
	constants, ownRows bool
}

func (t *Task) newLiteralGuard() literalGuard {
	solution := t.challenge.Solution
	needsGuard := func(p probe) bool { return trustsValues(p.stages) }
	if solution == "" || !slices.ContainsFunc(t.challenge.probes, needsGuard) {
		return literalGuard{}
	}
	a, refusal := t.replay([]string{solution})
	return literalGuard{
		constants: !slices.ContainsFunc(engine.Split(solution), engine.SelectsConstant),
		ownRows:   refusal == "" && len(a.writes) == 0,
	}
}

// refusal explains why a SELECT with the expected values does not count, and is empty if it does.
func (g literalGuard) refusal(stages []stage, o *outcome) string {
	values := slices.DeleteFunc(commandClaims(stages), func(c claim) bool { return !c.namesValues() })
	switch {
	case !trustsValues(stages):
	case g.constants && engine.SelectsConstant(o.Command):
		return "Your SELECT has a fixed value in its list of columns. It should take its values from the table."
	case o.unwritten != nil && shortfall(values, o.unwritten) != "":
		return "Your SELECT gives this result only because of data that you wrote. " +
			"It should find the answer in the data that the challenge starts with."
	}
	return ""
}

func (c claim) namesValues() bool {
	return slices.Contains([]string{"rows", "rows in any order", "value"}, c.name)
}

// trustsValues reports whether a condition asks for a command's values, and never replays it to get other rows.
func trustsValues(stages []stage) bool {
	first := commandClaims(stages)
	expectsOtherRows := func(c claim) bool {
		isSame := func(old claim) bool { return old.name == c.name && old.value == c.value }
		return (c.namesValues() || c.name == "row count") && !slices.ContainsFunc(first, isSame)
	}
	return slices.ContainsFunc(first, claim.namesValues) && !slices.ContainsFunc(stages, func(s stage) bool {
		return s.replay != "" && slices.ContainsFunc(s.claims, expectsOtherRows)
	})
}

// queryConditions tells the author where a wrong query could earn the points of the solution's SELECT.
func (c *checker) queryConditions(t *Task) {
	a, refusal := t.replay([]string{t.challenge.Solution})
	if refusal != "" {
		return
	}
	answered := map[*outcome][]probe{}
	for _, p := range t.challenge.probes {
		if o, why := t.findAnswer(p.stages, a); o != nil && why == "" && t.readsGivenTable(o) {
			answered[o] = append(answered[o], p)
		}
	}
	asksValues := func(p probe) bool { return slices.ContainsFunc(commandClaims(p.stages), claim.namesValues) }
	isReplayed := func(p probe) bool { return asksValues(p) && !trustsValues(p.stages) }
	for _, o := range a.recent {
		probes := answered[o]
		first := slices.IndexFunc(probes, asksValues)
		if first < 0 {
			continue
		}
		if !slices.ContainsFunc(probes, isReplayed) {
			c.problems.add(probes[first].stages[0].line-1, "a student can meet this condition by typing the "+
				"expected values into a query. At its end, add a command that changes the right answer, such as "+
				"an INSERT. Under that, write `=> replay: The checker added a row.` and `=> rows:` with the new answer")
		}
		for _, p := range slices.DeleteFunc(slices.Clone(probes), asksValues) {
			c.problems.add(p.stages[0].line-1, "a query with the wrong rows can meet this condition, because each "+
				"condition looks for a command of its own. Add the same `=> rows:` line as in the condition %s",
				quote(probes[first].name))
		}
	}
}

// readsGivenTable reports whether a command read one of the lesson's own tables, which a replay could change.
func (t *Task) readsGivenTable(o *outcome) bool {
	if verb(o.Command) != "select" || o.Focus == nil || o.Focus.Table == "" {
		return false
	}
	_, err := t.start.look(Target{Table: o.Focus.Table})
	return err == nil && !strings.HasPrefix(o.Focus.Table, "system")
}
