package simulation

import (
	"fmt"
	"slices"
)

const (
	historyLength = 250
	// The last damagedLength operations start with damage to an SSTable.
	damagedLength = 10
	// The views are checked after about one step in stepsPerLook.
	stepsPerLook = 80
)

type operation func(*run, dice)

func times(n int, op operation) []operation { return slices.Repeat([]operation{op}, n) }

var (
	// everyday operations also go on after an SSTable has been damaged.
	everyday = slices.Concat(times(68, (*run).write), times(56, (*run).read), times(8, (*run).count),
		times(8, (*run).compareAndSet),
		times(14, (*run).wait), times(14, (*run).flush), times(10, (*run).maintain))
	operations = slices.Concat(everyday, times(12, (*run).fault), times(3, (*run).mend), times(3, (*run).repair),
		times(3, (*run).repairPart), times(1, (*run).wipe), times(2, (*run).skewClock), times(1, (*run).move))
)

// step is an operation with the seed of its choices. It adapts to the state that it finds, so any
// part of a history is a history too, which is what makes shrinking simple.
type step struct {
	do   operation
	seed uint64
}

type history struct {
	setup *setup
	steps []step
	// replayed histories are also run again from a checkpoint, and with events on.
	replayed bool
}

func newHistory(seed uint64) history {
	d := newDice(seed)
	h := history{setup: newSetup(d), replayed: seed%4 == 0}
	add := func(n int, choices ...operation) {
		for range n {
			h.steps = append(h.steps, step{do: pick(d, choices...), seed: d.Uint64()})
		}
	}
	for len(h.steps) < historyLength-damagedLength {
		add(d.IntN(40), operations...)
		// One node misses a few writes, and reads follow while the replicas disagree.
		outage := d.Uint64()
		h.steps = append(h.steps, step{do: (*run).beginOutage, seed: outage})
		add(1+d.IntN(4), (*run).write)
		add(d.IntN(4)/3, (*run).repairPart)
		h.steps = append(h.steps, step{do: (*run).endOutage, seed: outage})
		add(d.IntN(4), (*run).read)
	}
	h.steps = h.steps[:historyLength-damagedLength]
	add(1, (*run).damage)
	add(damagedLength-1, everyday...)
	return h
}

func (h history) play(t *transcript) {
	r := newRun(h.setup, t)
	r.begin()
	for i, s := range h.steps {
		if h.replayed && i == len(h.steps)/2 {
			r.takeCheckpoint()
		}
		s.do(r, newDice(s.seed))
		if s.seed%stepsPerLook == 0 && !r.damaged {
			r.look(newDice(s.seed))
		}
		r.disturb(s.seed, r.results[len(r.script):])
	}
	var dumps []string
	for _, n := range r.where(isUp) {
		dumps = append(dumps, fmt.Sprintf("nodetool -h %s tablestats ks.t\nsstabledump %[1]s ks.t", n.name))
	}
	r.checkReplays(historySigns, dumps)
}

func (h history) shrink() *violation {
	unpadded := *h.setup
	unpadded.padding = 0
	if plain := (history{setup: h.setup, steps: h.steps}); fails(plain) {
		h = plain
	}
	if short := (history{setup: &unpadded, steps: h.steps, replayed: h.replayed}); fails(short) {
		h = short
	}
	return shrink(h.steps, func(steps []step) trial {
		return history{setup: h.setup, steps: steps, replayed: h.replayed}
	})
}
