package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/anishathalye/porcupine"
)

const (
	overlappingSwaps = "conditional writes applied while another was under way"
	unknownSeen      = "conditional writes that failed and were seen later"
)

// registerRow is a row that only conditional writes change. v is from 1 to 3, so that a blind guess is often right,
// and tag names the write. Both are 0 if there is no row.
type registerRow struct{ v, tag int }

type registerKind int

const (
	look registerKind = iota
	swapIfEqual
	deleteIfEqual
	insertIfAbsent
	retagIfPresent
)

// registerCall is a conditional write or a SERIAL read.
type registerCall struct {
	kind  registerKind
	guess int
	next  registerRow

	outcome
	applied bool
	// seen is the row that the answer showed, unless it was applied.
	seen registerRow
}

// after is the specification: what a call makes of a row, and whether its condition holds.
func (c *registerCall) after(row registerRow) (next registerRow, holds bool) {
	switch c.kind {
	case swapIfEqual, deleteIfEqual:
		return c.next, row.v == c.guess
	case insertIfAbsent:
		return c.next, row == registerRow{}
	case retagIfPresent:
		return registerRow{row.v, c.next.tag}, row != registerRow{}
	default:
		return row, false
	}
}

// registerModel lets a call that failed either happen or not.
var registerModel = (&porcupine.NondeterministicModel{
	Init: func() []any { return []any{registerRow{}} },
	Step: func(state, input, _ any) []any {
		row, call := state.(registerRow), input.(*registerCall)
		switch next, holds := call.after(row); {
		case !call.OK && holds:
			return []any{state, next}
		case !call.OK, !call.applied && !holds && call.seen == row:
			return []any{state}
		case call.applied && holds:
			return []any{next}
		default:
			return nil
		}
	},
	Equal: func(a, b any) bool { return a == b },
}).ToModel()

func (a *author) swap() {
	p := a.IntN(a.partitions)
	call := registerCall{
		kind:  pick(a.dice, swapIfEqual, swapIfEqual, swapIfEqual, deleteIfEqual, insertIfAbsent, retagIfPresent),
		guess: 1 + a.IntN(3), next: registerRow{1 + a.IntN(3), a.newID()},
	}
	// The condition on tag always holds. It is there so that a refusal shows the whole row.
	var statement string
	switch condition := fmt.Sprintf("WHERE p = %d IF v = %d AND tag != 0", p, call.guess); call.kind {
	case swapIfEqual:
		statement = fmt.Sprintf("UPDATE register SET v = %d, tag = %d %s", call.next.v, call.next.tag, condition)
	case deleteIfEqual:
		statement, call.next = "DELETE FROM register "+condition, registerRow{}
	case insertIfAbsent:
		statement = fmt.Sprintf("INSERT INTO register (p, v, tag) VALUES (%d, %d, %d) IF NOT EXISTS",
			p, call.next.v, call.next.tag)
	default:
		statement = fmt.Sprintf("UPDATE register SET tag = %d WHERE p = %d IF EXISTS", call.next.tag, p)
	}
	a.add(a.writeLevel(), func(l *ledger, o outcome) { l.noteRegister(p, call, o) }, "%s;", statement)
}

func (a *author) readSerial() {
	p, level := a.IntN(a.partitions), "SERIAL"
	if len(a.factors) == 1 && a.oneIn(4) {
		level = "LOCAL_SERIAL"
	}
	note := func(l *ledger, o outcome) { l.noteRegister(p, registerCall{kind: look}, o) }
	a.add(level, note, "%s", selectRegister(p))
}

func selectRegister(p int) string { return fmt.Sprintf("SELECT v, tag FROM register WHERE p = %d;", p) }

func (l *ledger) noteRegister(p int, call registerCall, o outcome) {
	// A write that is refused at any other level has got as far as its commit, so Paxos has accepted it.
	if o.refused() && strings.HasSuffix(o.Error.Message, "SERIAL") || !o.OK && call.kind == look {
		return
	}
	call.outcome = o
	for _, row := range o.Rows {
		for i, column := range o.Columns {
			switch column.Name {
			case "[applied]":
				call.applied = *row[i] == "True"
			case "v":
				call.seen.v = numberOrZero(row[i])
			case "tag":
				call.seen.tag = numberOrZero(row[i])
			}
		}
	}
	l.registers[p] = append(l.registers[p], call)
}

func numberOrZero(value *string) int {
	if value == nil {
		return 0
	}
	return number(*value)
}

// checkLastRegisters demands that every replica holds what the last SERIAL read gave.
func (l *ledger) checkLastRegisters(last outcome) {
	stored := map[int]registerRow{}
	for _, row := range last.Rows {
		stored[number(*row[0])] = registerRow{numberOrZero(row[1]), numberOrZero(row[2])}
	}
	for p := range l.partitions {
		if read := l.registers[p][len(l.registers[p])-1]; read.seen != stored[p] {
			l.failf("after a repair the replicas hold %v, but the last read was\n%v", stored[p], read.outcome)
		}
	}
}

func (l *ledger) checkRegisters() {
	for _, p := range slices.Sorted(maps.Keys(l.registers)) {
		calls := l.registers[p]
		slices.SortStableFunc(calls, func(a, b registerCall) int { return cmp.Compare(a.began, b.began) })
		history := make([]porcupine.Operation, len(calls))
		for i := range calls {
			// A call that begins in the microsecond in which another ends comes after it.
			history[i] = porcupine.Operation{
				Input: &calls[i], Call: 2*calls[i].began + 1, Return: 2 * settledAt(calls, i),
			}
		}
		if !porcupine.CheckOperations(registerModel, history) {
			var listing strings.Builder
			for _, call := range calls {
				fmt.Fprint(&listing, "\n", call.outcome)
			}
			l.failf("these calls are not linearizable: no order of them explains their answers%s", &listing)
		}
		l.tallyRegister(calls)
	}
}

// settledAt is the time by which a call has had its effect, if it has any. A write that failed may take effect after
// its client was told so. But it cannot once a later call has succeeded, for that call finishes it or rules it out.
func settledAt(calls []registerCall, i int) int64 {
	if calls[i].OK {
		return calls[i].ended
	}
	for _, later := range calls[i+1:] {
		if later.OK && later.began >= calls[i].ended {
			return later.ended
		}
	}
	return math.MaxInt64 / 2
}

func (l *ledger) tallyRegister(calls []registerCall) {
	failed := map[int]bool{}
	for i, call := range calls {
		if call.applied && i > 0 && calls[i-1].ended > call.began {
			l.tally[overlappingSwaps]++
		}
		if failed[call.seen.tag] {
			l.tally[unknownSeen]++
			delete(failed, call.seen.tag)
		}
		if !call.OK && call.next.tag != 0 {
			failed[call.next.tag] = true
		}
	}
}
