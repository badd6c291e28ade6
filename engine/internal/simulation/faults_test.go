package simulation

import (
	"fmt"
	"slices"
	"strings"
)

type node struct {
	name                  string
	dc                    int
	down, crashed, cutOff bool
	// drops is at least the number of requests that the node is still to lose.
	drops int
	// choosy is set if it may be losing only one kind of request.
	choosy bool
	skew   int64
}

const (
	maxSkewSeconds    = 5
	hintWindowSeconds = 3 * 3600
)

func isUp(n *node) bool { return !n.down }

func (r *run) where(keep func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(r.nodes), func(n *node) bool { return !keep(n) })
}

func (r *run) wait(d dice) {
	r.pass(pick(d, 1, 1, 10, 10, 60, 100, 400, 4000, 20000, r.grace/2+1, r.grace+2))
}

func (r *run) pass(seconds int64) {
	r.must("sim wait %ds", seconds)
	r.clock += seconds * second
}

// nodetool runs on one node or on all that are up.
func (r *run) nodetool(d dice, command string) {
	if d.oneIn(2) {
		command = "-h " + pick(d, r.where(isUp)...).name + " " + command
	}
	r.must("nodetool %s", command)
}

func (r *run) flush(d dice) { r.nodetool(d, "flush ks") }

func (r *run) maintain(d dice) {
	if d.oneIn(6) && !r.damaged {
		r.must("ALTER TABLE t WITH compaction = %s;", strategy(d))
		return
	}
	r.nodetool(d, pick(d, "compact ks", "compact ks", "garbagecollect ks", "garbagecollect -g CELL ks", "cleanup ks",
		"disableautocompaction ks", "enableautocompaction ks", "enableautocompaction ks"))
}

// beginTrouble reports whether this history has faults.
func (r *run) beginTrouble() bool {
	if r.faults && r.troubleSince == 0 {
		r.troubleSince = r.clock
	}
	return r.faults
}

// beginOutage and endOutage pick the same node when they are given the same seed.
func (r *run) beginOutage(d dice) {
	if n := pick(d, r.nodes...); !n.down && len(r.where(isUp)) > 1 && r.beginTrouble() {
		r.stop(d, n)
	}
}

func (r *run) endOutage(d dice) {
	if n := pick(d, r.nodes...); n.down {
		r.start(n)
	}
}

func (r *run) stop(d dice, n *node) {
	how := pick(d, "stop", "crash")
	r.must("sim %s %s", how, n.name)
	n.down, n.crashed = true, how == "crash"
}

func (r *run) fault(d dice) {
	if !r.beginTrouble() {
		return
	}
	switch n, kind := pick(d, r.nodes...), d.IntN(5); {
	case n.down:
		r.start(n)
	case kind < 2:
		r.stop(d, n)
		if len(r.where(isUp)) == 0 {
			r.start(n)
		}
	case kind < 4:
		r.drop(n, pick(d, "", "", "", "digest", "data", "batchlog", "batchlog", "repair", "hint"))
	case !r.heal():
		r.split(d)
	}
}

func (r *run) drop(n *node, only string) {
	n.drops, n.choosy = n.drops+1, only != ""
	if n.choosy {
		only = " only=" + only
	}
	r.must("sim drop %s%s", n.name, only)
}

func (r *run) start(n *node) {
	r.must("sim start %s", n.name)
	n.down, n.crashed = false, false
}

func (r *run) split(d dice) {
	var names []string
	for _, i := range d.Perm(len(r.nodes))[:d.IntN(len(r.nodes))] {
		r.nodes[i].cutOff, names = true, append(names, r.nodes[i].name)
	}
	if len(names) > 0 {
		r.must("sim split %s", strings.Join(names, ","))
	}
}

func (r *run) heal() (wasSplit bool) {
	for _, n := range r.nodes {
		wasSplit, n.cutOff = wasSplit || n.cutOff, false
	}
	if wasSplit {
		r.must("sim heal")
	}
	return wasSplit
}

func (r *run) skewClock(d dice) {
	if r.skew {
		r.setSkew(pick(d, r.nodes...), d.Int64N(2*maxSkewSeconds+1)-maxSkewSeconds)
		r.model.slack = maxSkewSeconds
	}
}

func (r *run) setSkew(n *node, seconds int64) {
	r.must("sim skew %s %ds", n.name, seconds)
	n.skew = seconds * second
}

func (r *run) wipe(d dice) {
	if r.wipes {
		r.must("sim wipe %s", pick(d, r.nodes...).name)
		r.respread(func(s spread) spread { return spread{copies: max(s.copies-1, 0), settled: s.settled} })
		r.register.shake()
		r.needsFullRepair = r.marked
	}
}

func (r *run) respread(change func(spread) spread) {
	r.model.respread(change, r.now())
	for _, inc := range r.increments {
		inc.spread = change(inc.spread)
	}
}

// mend ends every fault, and waits for hints and batch logs. Hints that were stored within their
// window, and have not outlived grace, must have brought every replica up to date.
func (r *run) mend(d dice) {
	drops := 0
	for _, n := range r.nodes {
		if n.down {
			r.start(n)
		}
		if n.skew != 0 {
			r.setSkew(n, 0)
		}
		if n.choosy {
			r.drop(n, "")
		}
		drops = max(drops, n.drops)
	}
	r.heal()
	// A write to every node uses up the drops that are left.
	for range drops {
		r.send(r.connectAt(d, "ONE"), "UPDATE everywhere.keys SET v = 0 WHERE p = 0;")
	}
	for _, n := range r.nodes {
		n.drops = 0
	}
	if r.troubleSince == 0 {
		return
	}
	r.pass(11)
	fresh := r.now()-r.troubleSince/second < min(r.grace, hintWindowSeconds)
	r.troubleSince = 0
	r.respread(func(s spread) spread {
		if s.hinted && fresh {
			s.copies = r.replicas()
		}
		s.hinted, s.settled = false, true
		return s
	})
}

func (r *run) repair(d dice) {
	r.mend(d)
	full := pick(d, "--full ", "", "")
	r.must("nodetool repair %s%sks", full, pick(d, "", "-pr "))
	if full == "" {
		r.marked = true
	} else {
		r.needsFullRepair = false
	}
	if r.needsFullRepair {
		return
	}
	r.respread(func(s spread) spread {
		if s.copies > 0 {
			s.copies = r.replicas()
		}
		return s
	})
	r.checkConvergence()
}

// repairPart is an incremental repair of some ranges or some replicas, also during a fault. It promises nothing, but
// must not mark data that a later incremental repair would then fail to spread.
func (r *run) repairPart(d dice) {
	options := pick(d, "--force", "--force", "--force -pr", "--force -local")
	r.must("nodetool -h %s repair %s ks", pick(d, r.where(isUp)...).name, options)
	r.marked = true
}

// checkConvergence has each node answer from its own copy, at the same instant.
func (r *run) checkConvergence() {
	diverging := make([]bool, r.partitions)
	for at := range r.model.cells {
		diverging[at.partition] = diverging[at.partition] || r.model.mayDiverge(at, r.now()+1)
	}
	keys := slices.DeleteFunc(slices.Clone(r.ringOrder), func(p int) bool { return diverging[p] })
	r.tally["partitions compared after a repair"] += len(keys)
	reads := fmt.Sprintf("CONSISTENCY ONE;\nSELECT * FROM t WHERE p IN (%s);\nSELECT * FROM counters;", list(keys))
	var first string
	for _, n := range r.nodes {
		script := "sim coordinator " + n.name + "\n" + reads
		results := r.engine.Clone().Run(script)
		answer := table(results[2].Rows) + "\n" + table(results[3].Rows)
		if first == "" {
			first = answer
		}
		if answer != first || !results[2].OK || !results[3].OK {
			panic(&violation{script: append(r.commands(), script),
				problem: fmt.Sprintf("after a repair, %s answers\n%s\nbut %s\n%s",
					n.name, answer, r.nodes[0].name, first)})
		}
	}
}

// move adds or removes a node. It cleans up first, as an operator must: a former replica that
// regains a range would bring back whatever has since been deleted there.
func (r *run) move(d dice) {
	if !r.moves {
		return
	}
	r.mend(d)
	r.must("nodetool cleanup ks")
	dc := d.IntN(len(r.factors))
	peers := r.where(func(n *node) bool { return n.dc == dc })
	if spare := len(peers) - r.factors[dc]; spare > d.IntN(2) {
		r.leave(pick(d, peers...))
	} else {
		r.joined++
		r.nodes = append(r.nodes, &node{name: fmt.Sprint("n", r.joined), dc: dc})
		r.must("sim add n%d dc=%s rack=rack%d", r.joined, datacenter(dc), 1+d.IntN(2))
	}
	r.register.shake()
	// A node that regains a range may restart its own counter shard from a stale copy.
	for _, inc := range r.increments {
		if inc.copies < r.replicas() {
			inc.spread = spread{}
		}
	}
}

func (r *run) leave(n *node) {
	r.must("nodetool -h %s decommission --force", n.name)
	n.down = true
	r.nodes = r.where(isUp)
}

// damage flips one bit in an SSTable, after which a command may fail but never answer wrongly.
func (r *run) damage(d dice) {
	n := pick(d, r.where(isUp)...)
	r.must("nodetool -h %s flush ks", n.name)
	r.damaged = r.try("sim corrupt "+n.name+" ks.t", "Usage").OK
}
