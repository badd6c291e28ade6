package row

import (
	"slices"

	"ringside/engine/internal/data/schema"
)

// lineup is the numbers of the sources that have something left, sorted so that the next to be used is last.
type lineup []int32

// with adds a source. It tries the end first, because one source often gives many rows in turn.
func (l lineup) with(source int32, precedes func(a, b int32) bool) lineup {
	low, high := 0, len(l)
	for probe := high - 1; low < high; probe = (low + high) / 2 {
		if precedes(source, l[probe]) {
			low = probe + 1
		} else {
			high = probe
		}
	}
	l = append(l, source)
	if low < len(l)-1 {
		copy(l[low+1:], l[low:])
		l[low] = source
	}
	return l
}

// input is one source of rows.
type input struct {
	rows Iterator
	// head is its next row, and at is that row's place. A deferred source that has not been started has no head, and
	// is at its bound.
	head *Row
	at   Position
	// turn orders the versions of one row: first the sources that were not deferred, then the others as they started.
	turn int
}

// interleaver yields the rows of several sources in order, with the versions of each row joined.
type interleaver struct {
	table    *schema.Table
	reversed bool
	inputs   []input
	waiting  lineup
	// spent are the inputs whose head has been used. Their next rows are read only when they are needed, so a LIMIT
	// reads no further.
	spent []int32
	turns int
	// room saves an allocation where the sources are few.
	room [8]int32
}

func (v *interleaver) start(table *schema.Table, reversed bool, sources []*Stream) {
	count := len(sources)
	v.table, v.reversed, v.inputs, v.turns = table, reversed, make([]input, count), count
	v.waiting, v.spent = v.room[:0:4], v.room[4:4]
	for i, source := range sources {
		in := &v.inputs[i]
		in.rows, in.turn = source.Rows, i
		if source.Bound != nil {
			in.at = *source.Bound
			v.waiting = v.waiting.with(int32(i), v.precedes)
		} else {
			v.spent = append(v.spent, int32(i))
		}
	}
}

func (v *interleaver) precedes(a, b int32) bool {
	x, y := &v.inputs[a], &v.inputs[b]
	order := ComparePositions(v.table, x.at, y.at)
	if order == 0 {
		return x.turn < y.turn
	}
	return order < 0 != v.reversed
}

func (v *interleaver) next() (*Row, error) {
	for {
		if err := v.refill(); err != nil || len(v.waiting) == 0 {
			return nil, err
		}
		first := v.take()
		if first.head == nil {
			first.turn = v.turns
			v.turns++
			continue
		}
		for len(v.waiting) > 0 && ComparePositions(v.table, v.inputs[v.waiting[len(v.waiting)-1]].at, first.at) == 0 {
			v.take()
		}
		return v.join(v.spent), nil
	}
}

// refill reads the next row of each spent input.
func (v *interleaver) refill() (err error) {
	for _, i := range v.spent {
		in := &v.inputs[i]
		if in.head, err = in.rows.Next(); err != nil {
			return err
		}
		if in.head != nil {
			in.at = in.head.Clustering.Position()
			v.waiting = v.waiting.with(i, v.precedes)
		}
	}
	v.spent = v.spent[:0]
	return nil
}

func (v *interleaver) take() *input {
	i := v.waiting[len(v.waiting)-1]
	v.waiting, v.spent = v.waiting[:len(v.waiting)-1], append(v.spent, i)
	return &v.inputs[i]
}

// join merges the heads of some inputs. It works by halves, because a collection may have a cell in each of them.
func (v *interleaver) join(inputs []int32) *Row {
	if len(inputs) == 1 {
		return v.inputs[inputs[0]].head
	}
	return MergeRows(v.table, v.join(inputs[:len(inputs)/2]), v.join(inputs[len(inputs)/2:]))
}

// Align steps through scanners together. Each call yields the versions of the next key, and the index of the scanner
// that gave each. After the last key it yields none.
func Align(scanners ...Scanner) func() (versions []*Stream, from []int32, err error) {
	heads := make([]*Stream, len(scanners))
	precedes := func(a, b int32) bool {
		order := heads[a].Key.Compare(heads[b].Key)
		return order < 0 || order == 0 && a < b
	}
	var waiting lineup
	var versions []*Stream
	spent := make([]int32, len(scanners))
	for i := range spent {
		spent[i] = int32(i)
	}
	return func() (_ []*Stream, _ []int32, err error) {
		for _, i := range spent {
			if heads[i], err = scanners[i](); err != nil {
				return nil, nil, err
			}
			if heads[i] != nil {
				waiting = waiting.with(i, precedes)
			}
		}
		versions, spent = versions[:0], spent[:0]
		for _, i := range slices.Backward(waiting) {
			if len(versions) > 0 && heads[i].Key.Compare(versions[0].Key) != 0 {
				break
			}
			versions, spent = append(versions, heads[i]), append(spent, i)
		}
		waiting = waiting[:len(waiting)-len(spent)]
		return versions, spent, nil
	}
}
