package expr

import (
	"sort"
	"time"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/types"
)

const (
	nanosPerMilli = int64(time.Millisecond)
	microsPerDay  = types.MillisPerDay * 1000
	// The last eight bytes of the least and the greatest timeuuid of an instant, as they sort signed.
	leastClockAndNode    = 0x8080808080808080
	greatestClockAndNode = 0x7f7f7f7f7f7f7f7f
)

// timeUUID returns a new timeuuid, later than all that this Env has given.
func (e *Env) timeUUID() []byte {
	ticks := e.Now*(types.TicksPerMilli/1000) + e.timeUUIDs
	e.timeUUIDs++
	return types.TimeUUIDValue(ticks, e.Cluster.Random()>>2|1<<63)
}

// firstTick starts the millisecond of a timestamp, or else the nearest one that a timeuuid can hold.
func (e *Env) firstTick(timestamp []byte) int64 {
	millis := types.Int64(timestamp)
	nearest := min(max(millis, types.FirstUUIDMillis), types.LastUUIDMillis)
	if nearest != millis {
		e.Differs = difference.TimeUUIDRange
	}
	return nearest * types.TicksPerMilli
}

func (l library) addTime() {
	clock := func(name string, t *types.Type, read func(e *Env) []byte) *function {
		return l.add(name, func(e *Env, _ [][]byte) ([]byte, error) { return read(e), nil }, t)
	}
	clock("uuid", types.UUID, func(e *Env) []byte {
		return types.RandomUUIDValue(e.Cluster.Random(), e.Cluster.Random())
	})
	clock("now", types.TimeUUID, (*Env).timeUUID)
	l.alias(clock("current_timeuuid", types.TimeUUID, (*Env).timeUUID))
	l.alias(clock("current_timestamp", types.Timestamp, func(e *Env) []byte { return types.BigIntValue(e.Now / 1000) }))
	l.alias(clock("current_date", types.Date, func(e *Env) []byte { return types.DateOfMillis(e.Now / 1000) }))
	l.alias(clock("current_time", types.Time, func(e *Env) []byte {
		return types.BigIntValue(e.Now % microsPerDay * 1000)
	}))

	l.alias(l.add("min_timeuuid", func(e *Env, args [][]byte) ([]byte, error) {
		return types.TimeUUIDValue(e.firstTick(args[0]), leastClockAndNode), nil
	}, types.TimeUUID, types.Timestamp))
	l.alias(l.add("max_timeuuid", func(e *Env, args [][]byte) ([]byte, error) {
		return types.TimeUUIDValue(e.firstTick(args[0])+types.TicksPerMilli-1, greatestClockAndNode), nil
	}, types.TimeUUID, types.Timestamp))

	for _, from := range []*types.Type{types.TimeUUID, types.Timestamp, types.Date} {
		convert := func(to *types.Type) body {
			return func(_ *Env, args [][]byte) ([]byte, error) { return fromMillis(to, toMillis(from, args[0])), nil }
		}
		l.alias(l.add("to_unix_timestamp", convert(types.BigInt), types.BigInt, from))
		for _, to := range []*types.Type{types.Timestamp, types.Date} {
			if from != to {
				l.alias(l.add("to_"+to.Name, convert(to), to, from))
				l.add("cast_as_"+to.Name, convert(to), to, from)
			}
		}
		l.addFloor(from)
	}
	l.add("floor", floorTime, types.Time, types.Time, types.Duration)
}

func toMillis(t *types.Type, v []byte) int64 {
	switch t {
	case types.TimeUUID:
		return types.UUIDMillis(v)
	case types.Date:
		return types.Days(v) * types.MillisPerDay
	default:
		return types.Int64(v)
	}
}

func fromMillis(t *types.Type, millis int64) []byte {
	if t == types.Date {
		// Before 1970, Cassandra rounds down to a second, and then up to a day.
		return types.DateValue(time.UnixMilli(millis).Unix() / (types.MillisPerDay / 1000))
	}
	return types.BigIntValue(millis)
}

// tooFine reports whether a duration has parts smaller than a timestamp or date can hold.
func tooFine(t *types.Type, p types.Period) bool {
	return p.Nanos%nanosPerMilli != 0 || t == types.Date && p.Nanos != 0
}

const precisionHint = "A timestamp moves by whole milliseconds, and a date by days, weeks, " +
	"months or years: write 1d, not 24h."

// shift moves a timestamp or date by a duration, forwards if sign is 1 and backwards if it is -1.
func (e *Env) shift(t *types.Type, v []byte, p types.Period, sign int64) ([]byte, error) {
	if tooFine(t, p) {
		unit := "millisecond"
		if t == types.Date {
			unit = "day"
		}
		return nil, fault.FunctionFailure.Errorf("The duration must have a %s precision. Was: %s", unit, p).
			Hintf(precisionHint)
	}
	start := toMillis(t, v)
	end := addPeriods(start, p, sign)
	e.noteCalendar(min(start, end), p)
	return fromMillis(t, end), nil
}

func (e *Env) noteCalendar(millis int64, p types.Period) {
	if p.Months != 0 && time.UnixMilli(millis).UTC().Year() < 1583 {
		e.Differs = difference.OldCalendar
	}
}

// addPeriods adds a duration count times. Adding months stops at the end of a shorter month.
func addPeriods(millis int64, p types.Period, count int64) int64 {
	if p.Months != 0 {
		start := time.UnixMilli(millis).UTC()
		end := start.AddDate(0, int(p.Months*count), 0)
		if end.Day() != start.Day() {
			end = end.AddDate(0, 0, -end.Day())
		}
		millis = end.UnixMilli()
	}
	return millis + (p.Days*types.MillisPerDay+p.Nanos/nanosPerMilli)*count
}

func (l library) addFloor(from *types.Type) {
	to := types.Timestamp
	if from == types.Date {
		to = types.Date
	}
	run := func(e *Env, args [][]byte) ([]byte, error) {
		var start int64
		if len(args) == 3 {
			start = toMillis(to, args[2])
		}
		millis, step := toMillis(from, args[0]), types.PeriodOf(args[1])
		switch {
		case to == types.Date && tooFine(to, step):
			return nil, fault.Invalid.Errorf(
				"The floor on date values cannot be computed for the %s duration as precision is below 1 day", step).
				Hintf(precisionHint)
		case tooFine(to, step):
			return nil, fault.Invalid.Errorf(
				"The floor cannot be computed for the %s duration as precision is below 1 millisecond", step).
				Hintf(precisionHint)
		case start > millis:
			return nil, fault.Invalid.Errorf("The floor function starting time is greater than the provided time").
				Hintf("Steps are counted from the third argument, or from 1970. " +
					"Give one that is earlier than every value.")
		case step.Negative():
			return nil, negativeStep()
		}
		e.noteCalendar(start, step)
		return fromMillis(to, floorMillis(millis, step, start)), nil
	}
	l.add("floor", run, to, from, types.Duration)
	l.add("floor", run, to, from, types.Duration, to)
}

func negativeStep() error {
	return fault.Invalid.Errorf("Negative durations are not supported by the floor function").
		Hintf("Drop the minus sign.")
}

// floorMillis returns the last time up to millis that is a whole number of steps from start.
func floorMillis(millis int64, step types.Period, start int64) int64 {
	// A step is at least this long, whichever months it spans.
	shortest := (28*step.Months+step.Days)*types.MillisPerDay + step.Nanos/nanosPerMilli
	if shortest == 0 {
		return millis
	}
	if step.Days == 0 && step.Nanos == 0 {
		// Cassandra counts calendar months, so the result can be later in its month than the value is.
		from, to := time.UnixMilli(start).UTC(), time.UnixMilli(millis).UTC()
		return addPeriods(start, step, int64((to.Year()-from.Year())*12+int(to.Month()-from.Month()))/step.Months)
	}
	steps := (millis - start) / shortest
	if step.Months != 0 {
		steps = int64(sort.Search(int(steps), func(n int) bool { return addPeriods(start, step, int64(n)+1) > millis }))
	}
	return addPeriods(start, step, steps)
}

func floorTime(_ *Env, args [][]byte) ([]byte, error) {
	nanos, step := types.Int64(args[0]), types.PeriodOf(args[1])
	switch {
	case step.Negative():
		return nil, negativeStep()
	case step.Months != 0 || step.Days != 0 || step.Nanos > microsPerDay*1000:
		return nil, fault.Invalid.Errorf(
			"For time values, the floor can only be computed for durations smaller that a day").
			Hintf("A time has no date. Use a step such as 1h or 15m.")
	case step.Nanos == 0:
		return args[0], nil
	}
	return types.BigIntValue(nanos - nanos%step.Nanos), nil
}
