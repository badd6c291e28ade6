package simulation

import (
	"fmt"
	"slices"
	"strconv"
)

// register is one row that only conditional writes change, so its history must be linearizable.
type register struct {
	// possible is the present value, and those that writes which timed out may yet give it.
	possible, ever []string
	// shaken is set from a wipe or a change of the ring, which lose Paxos state, until a write applies.
	shaken bool
}

func (g *register) shake() { g.possible, g.shaken = slices.Clone(g.ever), true }

func (r *run) compareAndSet(d dice) {
	g := &r.register
	if d.oneIn(3) {
		if result := r.send(r.connectAt(d, "SERIAL"), "SELECT p, v FROM register WHERE p = 0;"); result.OK {
			r.observe(lastValue(result.Rows))
		}
		return
	}
	if d.oneIn(8) && !r.damaged && r.beginTrouble() {
		phase := pick(d, "propose", "commit")
		for _, i := range d.Perm(len(r.nodes))[1:] {
			r.drop(r.nodes[i], phase)
		}
	}
	q := r.connect(d, "ANY")
	q.copies = max(q.copies, r.reachOf("SERIAL").copies)
	guess, next := pick(d, pick(d, g.possible...), pick(d, g.ever...)), strconv.Itoa(d.IntN(1e9))
	command := fmt.Sprintf("UPDATE register SET v = %s WHERE p = 0 IF v = %s;", next, guess)
	if d.oneIn(3) {
		command = fmt.Sprintf("INSERT INTO register (p, v) VALUES (0, %s) IF NOT EXISTS;", next)
		if guess != null {
			command, next = fmt.Sprintf("DELETE FROM register WHERE p = 0 IF v = %s;", guess), null
		}
	}
	switch result := r.send(q, command); {
	// A write that is Unavailable at its commit level has been accepted.
	case !result.OK && slices.Contains(g.possible, guess):
		g.possible = append(g.possible, next)
		g.ever = append(g.ever, next)
	case !result.OK:
	case *result.Rows[0][0] == "True":
		r.observe(guess)
		g.possible = []string{next}
		g.ever = append(g.ever, next)
		g.shaken = false
		r.tally["conditional writes applied"]++
	case lastValue(result.Rows) == guess:
		r.failf("the condition holds, but the write was not applied")
	default:
		r.observe(lastValue(result.Rows))
	}
}

// lastValue is v, which follows p or [applied] if the row exists.
func lastValue(rows [][]*string) string {
	if len(rows) == 0 || len(rows[0]) == 1 {
		return null
	}
	return text(rows[0][len(rows[0])-1])
}

func (r *run) observe(value string) {
	if g := &r.register; !slices.Contains(g.possible, value) {
		r.failf("the register held %s, but can hold only %v", value, g.possible)
	} else if !g.shaken {
		g.possible = []string{value}
	}
}
