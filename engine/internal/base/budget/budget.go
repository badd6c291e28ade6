// Package budget bounds the memory and the work of one command. Go cannot recover from running out of memory, so
// code that multiplies data (by keys, columns, replicas or calls) charges the budget first, and stops at a refusal.
package budget

import "ringside/engine/internal/base/fault"

const (
	// MaxBytes is how much memory a command may hold, besides the data that the nodes store.
	MaxBytes = 256 << 20
	// MaxSteps is a few seconds of work. A step is roughly a nanosecond, but steps are counted and never timed, so
	// every machine refuses the same commands.
	MaxSteps = 3_000_000_000
)

// Budget is what a command has used so far. A nil Budget refuses nothing.
type Budget struct {
	Bytes, Steps int
	// Pause, if it is set, is called now and then while rows are examined. Reading is what examines them.
	Pause   Pause
	Reading interface{ ExpectedRows() int }
	rows    int
}

// Pause lets the caller of a long command do other work, and show how far the command has come. If it returns false,
// the command fails at once.
type Pause func(done, total int) (goOn bool)

// RowsBetweenPauses is about a millisecond of work.
const RowsBetweenPauses = 512

// Examine is Spend for one row or partition.
func (b *Budget) Examine(steps int) error {
	if b == nil {
		return nil
	}
	b.rows++
	if b.rows%RowsBetweenPauses == 0 && b.Pause != nil && !b.Pause(b.rows, max(b.rows, b.Reading.ExpectedRows())) {
		return fault.Limit.Errorf("The command was cancelled")
	}
	return b.Spend(steps)
}

// Hold charges for memory that is about to be taken.
func (b *Budget) Hold(bytes int) error {
	if b == nil {
		return nil
	}
	b.Bytes += bytes
	if b.Bytes > MaxBytes {
		return tooLarge()
	}
	return nil
}

// Release gives back memory that the command no longer holds.
func (b *Budget) Release(bytes int) {
	if b != nil {
		b.Bytes -= bytes
	}
}

// Held is the memory charged and not yet released.
func (b *Budget) Held() int {
	if b == nil {
		return 0
	}
	return b.Bytes
}

// Spend charges for work.
func (b *Budget) Spend(steps int) error {
	if b == nil {
		return nil
	}
	b.Steps += steps
	if b.Steps > MaxSteps {
		return tooLong()
	}
	return nil
}

// Make charges for both the memory and the work of something new.
func (b *Budget) Make(bytes, steps int) error {
	if err := b.Hold(bytes); err != nil {
		return err
	}
	return b.Spend(steps)
}

const askForLess = "Every node runs in this one process. Read or write less at once: fewer rows, keys or columns, " +
	"or smaller values. For a SELECT, add a LIMIT or restrict the key further."

func tooLarge() error {
	return fault.Limit.Errorf("The command needs more than %d MiB of memory", MaxBytes>>20).Hintf(askForLess)
}

func tooLong() error {
	return fault.Limit.Errorf("The command needs more work than the simulator does for one command").Hintf(askForLess)
}

// IsRefusal reports whether err is a Limit.
func IsRefusal(err error) bool { return err != nil && fault.From(err).Class == fault.Limit }
