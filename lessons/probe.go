package lessons

import (
	"cmp"
	"slices"
	"strings"
)

func (t *Task) judgeState(a *attempt) Verdict {
	var verdict Verdict
	deeds := a.deeds
	for _, p := range t.challenge.probes {
		var why string
		var answer *outcome
		if p.seeds > 0 {
			why = t.probeRace(p, a)
		} else {
			answer, why = t.probeStages(p.stages, a)
		}
		verdict.find(p.name, why)
		if answer != nil && answer.OK && verb(answer.Command) == "select" {
			deeds = append(slices.Clip(deeds), deed{text: answer.Command})
		}
	}
	t.applyRules(&verdict, deeds, "Undo it, or start over.")
	return verdict
}

// probeStages tests a condition on a copy of the student's cluster, and says why it does not hold.
// If the condition asks for a command, answer is the one that was judged.
func (t *Task) probeStages(stages []stage, a *attempt) (answer *outcome, why string) {
	c := t.forProbing(a.end)
	for _, s := range stages {
		if s.replay != "" {
			continue // It is part of finding the answer.
		}
		last, why := c.probe(s.script, s.claims)
		claims := s.claims
		switch {
		case why != "":
		case s.everyWrite:
			why, claims = a.everyWrite(claims), nil
		case s.script == "":
			answer, why = t.findAnswer(stages, a)
			claims = slices.DeleteFunc(slices.Clone(claims), claim.isAboutResult)
		}
		if why == "" {
			why = shortfall(claims, last)
		}
		if why != "" {
			return answer, why
		}
	}
	return answer, ""
}

func (t *Task) forProbing(from *cluster) *cluster {
	c := from.clone()
	c.focus = t.start.focus
	c.use(t.start.engine.Keyspace())
	return c
}

// probe runs a script of the checker's, and says which of its commands failed, if the claims do not expect that.
func (c *cluster) probe(script string, claims []claim) (last *outcome, why string) {
	last = &outcome{cluster: c}
	mark := c.engine.Mark()
	results := c.run(script)
	for i, result := range results {
		last.Result, last.actor = result, "The checker ran "+quote(result.Command)+". That command"
		if failures := failuresOf(result); failures != nil && (!expectsError(claims) || i < len(results)-1) {
			if strings.HasPrefix(result.Command, "sim ") {
				return last, "The checker cannot run " + quote(result.Command) +
					" on the cluster as you have left it. " +
					"The reason is " + quote(failures[0].Message) + "."
			}
			return last, last.failed(failures[0])
		}
	}
	last.effects = c.engine.EffectsSince(mark)
	return last, ""
}

func (a *attempt) everyWrite(claims []claim) string {
	if len(a.writes) == 0 {
		return "You have not written anything yet."
	}
	for _, o := range a.writes {
		if why := shortfall(claims, o); why != "" {
			return why + " If that was an earlier try, undo it or start over."
		}
	}
	return ""
}

// commandClaims are what a condition expects of one of the student's commands.
func commandClaims(stages []stage) []claim {
	if stages[0].script != "" || stages[0].everyWrite {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(stages[0].claims), func(c claim) bool { return !c.isAboutResult() })
}

// findAnswer looks for a command of the student's that meets a condition, or else explains the latest try.
func (t *Task) findAnswer(stages []stage, a *attempt) (answer *outcome, why string) {
	claims := commandClaims(stages)
	if len(claims) == 0 {
		return nil, ""
	}
	why = "You have not run a command that does this yet."
	for _, o := range a.recent {
		if o.Error != nil && !expectsError(claims) {
			continue
		}
		missing := shortfall(claims, o)
		if missing == "" {
			missing = cmp.Or(t.replayAnswer(stages, o), t.guard.refusal(stages, o))
		}
		if missing == "" {
			return o, ""
		}
		// A read or write says more about what is missing than a setting does.
		isTry := o.Stats != nil || o.Error != nil || o.Race != nil
		if answer == nil && isTry && !t.answersAnother(claims, o) {
			answer, why = o, missing
		}
	}
	return answer, why
}

// answersAnother reports whether a command was meant for another condition than the one with these claims.
func (t *Task) answersAnother(claims []claim, o *outcome) bool {
	return shortfall(claims[:1], o) != "" && slices.ContainsFunc(t.challenge.probes, func(p probe) bool {
		others := commandClaims(p.stages)
		return len(others) > 0 && p.seeds == 0 && shortfall(others[:1], o) == ""
	})
}

// replayAnswer runs a student's command again after each of the condition's changes to the data.
func (t *Task) replayAnswer(stages []stage, o *outcome) string {
	for _, s := range stages {
		if s.replay == "" {
			continue
		}
		c := t.forProbing(o.cluster)
		if _, why := c.probe(s.script, nil); why != "" {
			return why
		}
		c.use(o.cluster.engine.Keyspace())
		again, failures := c.play(o.Command, s.claims)
		again.actor = o.actor + " then"
		why := shortfall(s.claims, again)
		if failures != nil {
			why = again.failed(failures[0])
		}
		if why != "" {
			return s.replay + " " + why
		}
	}
	return ""
}
