package cluster

import (
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/event"
)

func (p *proposer) timedOut(answered []*Node) *fault.Error {
	failure := p.timeout(p.timeoutClass, p.c.settings.WriteTimeout, &p.plan, answered)
	failure.Shortfall.WriteType, failure.Shortfall.Contentions = "CAS", p.contentions
	return failure
}

// proposalTimedOut tells a driver of all the replicas that were asked, as Cassandra does, and not only of a quorum.
func (p *proposer) proposalTimedOut(accepts []*Node, silent int) error {
	failure, asked := p.timedOut(accepts), len(p.voters())
	failure.Shortfall.Required, failure.Shortfall.Received = asked, asked-silent
	return failure
}

// gaveUp is the failure of a coordinator that rivals have overtaken until cas_contention_timeout.
func (p *proposer) gaveUp() error {
	if p.disconnected() {
		return p.timedOut(nil)
	}
	failure := p.timeoutClass.Errorf(
		"CAS operation timed out: received 0 of %d required responses after %d contention retries",
		total(p.plan.demands), p.contentions)
	text := "Other clients had higher ballots than " + p.coordinator.Name + " for " +
		units.Time(p.c.settings.ContentionTimeout) + ", so it stopped trying."
	return p.fail(failure, 0, text)
}

// unknownResult is the failure of a proposal that some replicas accepted and the others refused.
func (p *proposer) unknownResult(own *proposal, accepts []*Node) error {
	failure := fault.CasWriteUnknown.Errorf(
		"CAS operation result is unknown - proposal accepted by %d but not a quorum.", len(accepts))
	advice := "That client may finish it. Read at SERIAL to learn the result."
	if own.encoded == nil {
		advice = "It held no write, so it is safe to run the statement again."
	}
	return p.fail(failure, len(accepts),
		"Another client replaced this proposal after "+list(accepts)+" had accepted it. "+advice)
}

func (p *proposer) fail(failure *fault.Error, received int, text string) error {
	failure.Shortfall = &fault.Shortfall{
		Level: p.plan.level.String(), Required: total(p.plan.demands), Received: received,
		WriteType: "CAS", Contentions: p.contentions,
	}
	p.Log.Add(event.Event{Kind: event.Timeout, Node: p.coordinator.Name, Text: text})
	return failure.Hintf("%s", text)
}

func serialCommitError(level Consistency) error {
	const message = `%s is not supported as conditional update commit consistency. Use ANY if you mean ` +
		`"make sure it is accepted but I don't care how many replicas commit it for non-SERIAL reads"`
	return fault.Invalid.Errorf(message, level).
		Hintf("Set CONSISTENCY to an ordinary level; SERIAL CONSISTENCY chooses the level of the Paxos rounds.")
}
