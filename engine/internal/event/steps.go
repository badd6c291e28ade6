package event

import (
	"cmp"
	"slices"
)

// Step is one line of a trace. Its times are in microseconds, from the start of the request and from the first step
// of its source.
type Step struct {
	Activity, Source       string
	Elapsed, SourceElapsed int64
}

// Steps lists a request's events in the order in which their sources did them.
func (l *Log) Steps() (steps []Step) {
	joinedAt := map[string]int64{}
	for _, e := range l.Events {
		// A message is recorded when it arrives, but its source sent it earlier.
		at := e.At
		if (e.Kind == Message || e.Kind == Late) && e.Sent >= 0 {
			at = e.Sent
		}
		if _, joined := joinedAt[e.Node]; !joined {
			joinedAt[e.Node] = at
		}
		if e.Kind == Done && len(steps) > 0 {
			e.Text = "Summary: " + e.Text // Otherwise it reads like one more step.
		}
		steps = append(steps, Step{
			Activity: e.Text, Source: e.Node, Elapsed: at, SourceElapsed: max(at-joinedAt[e.Node], 0),
		})
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.Elapsed, b.Elapsed) })
	if l.Truncated {
		last := steps[len(steps)-1]
		steps = append(steps, Step{Activity: "Further steps were left out.", Elapsed: last.Elapsed})
	}
	return steps
}
