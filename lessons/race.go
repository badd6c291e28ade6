package lessons

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringside/engine"
)

// maxSeeds bounds how often one condition runs a race again.
const maxSeeds = 50

// raceMeasures are about the commands inside a race.
var raceMeasures = []measure{
	{"answers", (*outcome).answers, equal},
	{"time", (*outcome).time, equal},
	{"clients", (*outcome).clients, equal},
	{"writes applied", func(o *outcome, _ claim) string { return o.conditionalWrites("True") }, equal},
	{"writes not applied", func(o *outcome, _ claim) string { return o.conditionalWrites("False") }, equal},
}

// failuresOf lists the error of a command, or those of the commands of a race.
func failuresOf(result engine.Result) (failures []*engine.Error) {
	if result.Error != nil {
		return []*engine.Error{result.Error}
	}
	for _, inner := range result.Race {
		failures = append(failures, failuresOf(inner)...)
	}
	return failures
}

// requests are the reads and writes of a race, of one client or else of all.
func (o *outcome) requests(client string) []engine.Result {
	return slices.DeleteFunc(slices.Clone(o.Race), func(r engine.Result) bool {
		return r.Stats == nil || client != "" && r.Turn.Client != client
	})
}

func (o *outcome) answers(c claim) string {
	var answers []string
	for _, request := range o.requests(c.of) {
		switch {
		case request.Error != nil:
			answers = append(answers, request.Error.Class)
		case request.Rows == nil:
			answers = append(answers, "written")
		case len(request.Rows) == 0:
			answers = append(answers, "no rows")
		default:
			answers = append(answers, show(request.Rows[0][0]))
		}
	}
	return strings.Join(answers, ", ")
}

// time is the microseconds that the slowest request took.
func (o *outcome) time(c claim) string {
	var longest int64
	for _, request := range o.requests(c.of) {
		longest = max(longest, request.Turn.Ended-request.Turn.Started)
	}
	return strconv.FormatInt(longest, 10)
}

func (o *outcome) clients(claim) string {
	names := map[string]bool{}
	for _, request := range o.requests("") {
		names[request.Turn.Client] = true
	}
	return strconv.Itoa(len(names))
}

func (o *outcome) conditionalWrites(applied string) string {
	count := 0
	for _, request := range o.requests("") {
		if len(request.Rows) > 0 && request.Columns[0].Name == "[applied]" && show(request.Rows[0][0]) == applied {
			count++
		}
	}
	return strconv.Itoa(count)
}

func (p *parser) seeds(line int, value string) int {
	seeds, _ := strconv.Atoi(value)
	if seeds < 1 || seeds > maxSeeds {
		p.problems.add(line, "seeds is a whole number from 1 to %d", maxSeeds)
	}
	return seeds
}

// probeRace runs the student's latest race again with each seed, and tests the condition after each run.
func (t *Task) probeRace(p probe, a *attempt) (why string) {
	if a.race == nil {
		return "You have not run a race yet."
	}
	afterFirstLine := strings.TrimPrefix(a.race.Command, a.race.Race[0].Command)
	for seed := 1; seed <= p.seeds; seed++ {
		again := &attempt{end: a.beforeRace.clone()}
		last, _ := again.end.play(fmt.Sprintf("sim race seed=%d\n%s", seed, afterFirstLine), nil)
		last.actor = yours(last)
		again.recent = []*outcome{last}
		_, why = t.probeStages(p.stages, again)
		if why == "" && p.anySeed {
			return ""
		} else if why != "" && !p.anySeed {
			return fmt.Sprintf("The checker ran your race with seed=%d. %s", seed, why)
		}
	}
	if p.anySeed {
		return fmt.Sprintf("The checker ran your race with %s, and this never happened.", count(p.seeds, "seed"))
	}
	return ""
}
