package simulation

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"ringside/engine"
)

const (
	millisecond = 1000
	second      = 1000 * millisecond
)

// run drives one engine by script text, and keeps the model in step with it. What it knows of the
// clock and the nodes comes from its own commands, not from the engine.
type run struct {
	*setup
	*transcript
	model model

	clock       int64 // microseconds
	nodes       []*node
	joined      int
	coordinator *node
	level       string
	// troubleSince is when the first fault since the last mending struck, or 0.
	troubleSince int64
	damaged      bool
	// marked is set once an incremental repair has run. A wipe then loses data that only a full repair brings back.
	marked, needsFullRepair bool

	ringOrder  []int
	timestamps []int64
	increments []*increment
	register   register
}

func newRun(s *setup, t *transcript) *run {
	r := &run{
		setup: s, transcript: t, level: "ONE", joined: s.nodes,
		model:    model{cells: map[address][]*version{}, replicas: s.replicas(), grace: s.grace},
		register: register{possible: []string{null}, ever: []string{null}},
	}
	for i := range s.nodes {
		r.nodes = append(r.nodes, &node{name: fmt.Sprint("n", i+1), dc: i * len(s.factors) / s.nodes})
	}
	return r
}

// begin creates the tables, and learns the time and the order of the partitions on the ring.
func (r *run) begin() {
	for _, command := range r.script {
		r.must("%s", command)
	}
	keys := make([]int, r.partitions)
	for p := range keys {
		keys[p] = p
	}
	r.must("UPDATE everywhere.keys SET v = 0 WHERE p IN (%s);", list(keys))
	tokens := make([]*big.Int, r.partitions)
	for p, row := range r.must("SELECT token(p), writetime(v) FROM everywhere.keys WHERE p IN (%s);", list(keys)).Rows {
		tokens[p], _ = new(big.Int).SetString(*row[0], 0)
		r.clock = int64(number(*row[1])) + 2*millisecond
	}
	slices.SortFunc(keys, func(a, b int) int { return tokens[a].Cmp(tokens[b]) })
	r.ringOrder, r.timestamps = keys, []int64{r.clock}
}

// try runs one command, which may fail only with one of the classes given.
func (r *run) try(command string, classes ...string) engine.Result {
	result := r.exec(command)
	r.clock += millisecond
	if timedOut(result) {
		r.clock += timeoutSeconds * second
	}
	// The answer to a write at ANY does not say whether it waited for its timeout, so only the clock can.
	if r.level == "ANY" && result.OK && result.Stats != nil && result.Stats.Latency >= timeoutSeconds*second {
		now := r.engine.Clone().Run("CONSISTENCY ONE\nSELECT toUnixTimestamp(now()) FROM system.local")[1].Rows[0][0]
		if int64(number(*now))*millisecond >= r.timestamp()+second {
			r.clock += timeoutSeconds * second
		}
	}
	if !result.OK && !slices.Contains(classes, result.Error.Class) &&
		!(r.damaged && result.Error.Class == "ReadFailure") {
		r.failf("this must not fail with %v\n%s", result.Error, result.Error.Hint)
	}
	return result
}

func (r *run) must(format string, args ...any) engine.Result {
	return r.try(fmt.Sprintf(format, args...))
}

func timedOut(result engine.Result) bool {
	return !result.OK && strings.HasSuffix(result.Error.Class, "Timeout")
}

// timestamp is the coordinator's clock for the next command, and now the same in seconds.
func (r *run) timestamp() int64 { return r.clock + r.coordinator.skew }

func (r *run) now() int64 { return r.clock / second }

const null = "null"

func text(value *string) string { return *cmp.Or(value, new(null)) }

func number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		panic(err)
	}
	return n
}

func list(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}

func table(rows [][]*string) string {
	var lines []string
	for _, row := range rows {
		values := make([]string, len(row))
		for i, value := range row {
			values[i] = strings.TrimRight(text(value), ".")
		}
		lines = append(lines, "  "+strings.Join(values, " | "))
	}
	return cmp.Or(strings.Join(lines, "\n"), "  no rows")
}
