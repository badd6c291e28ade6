package types

import (
	"math"
	"strconv"
	"strings"
	"time"

	"ringside/engine/internal/base/fault"
)

// Period is a duration. Its parts are kept apart, because months and days vary in length, and all
// have the same sign.
type Period struct{ Months, Days, Nanos int64 }

// durationUnits lists the units from largest to smallest, each as a multiple of one of the parts.
var durationUnits = [...]struct {
	symbol, name string
	part         int
	size         int64
}{
	{"y", "years", 0, 12},
	{"mo", "months", 0, 1},
	{"w", "weeks", 1, 7},
	{"d", "days", 1, 1},
	{"h", "hours", 2, int64(time.Hour)},
	{"m", "minutes", 2, int64(time.Minute)},
	{"s", "seconds", 2, int64(time.Second)},
	{"ms", "milliseconds", 2, int64(time.Millisecond)},
	{"us", "microseconds", 2, int64(time.Microsecond)},
	{"ns", "nanoseconds", 2, 1},
}

// Value serialises the duration as three zigzag vints.
func (p Period) Value() []byte {
	var v []byte
	for _, n := range [...]int64{p.Months, p.Days, p.Nanos} {
		v = appendVint(v, uint64(n<<1^n>>63))
	}
	return v
}

// PeriodOf reads a duration.
func PeriodOf(v []byte) Period {
	p, _ := readPeriod(v)
	return p
}

func readPeriod(v []byte) (p Period, ok bool) {
	for _, part := range [...]*int64{&p.Months, &p.Days, &p.Nanos} {
		var n uint64
		n, v, ok = readVint(v)
		if !ok {
			return p, false
		}
		*part = int64(n>>1) ^ -int64(n&1)
	}
	return p, len(v) == 0
}

// Negated returns the duration with the other sign.
func (p Period) Negated() Period { return Period{-p.Months, -p.Days, -p.Nanos} }

// Negative reports whether the duration runs backwards.
func (p Period) Negative() bool { return p.Months < 0 || p.Days < 0 || p.Nanos < 0 }

func (p Period) String() string {
	if p == (Period{}) {
		return "0s"
	}
	var text []byte
	if p.Negative() {
		text, p = append(text, '-'), p.Negated()
	}
	parts := [...]uint64{uint64(p.Months), uint64(p.Days), uint64(p.Nanos)}
	for _, unit := range durationUnits {
		if n := parts[unit.part] / uint64(unit.size); n > 0 && unit.symbol != "w" {
			text = append(strconv.AppendUint(text, n, 10), unit.symbol...)
			parts[unit.part] %= uint64(unit.size)
		}
	}
	return string(text)
}

func parseDuration(s string) ([]byte, error) {
	text, negative := strings.CutPrefix(s, "-")
	text = strings.ReplaceAll(strings.ToLower(text), "µ", "u")
	if iso, ok := strings.CutPrefix(text, "p"); ok {
		text = isoToUnits(iso)
	}
	p, problem := sumUnits(text)
	switch problem {
	case "":
	case malformed:
		return nil, fault.Invalid.Errorf("Unable to convert '%s' to a duration", strings.TrimPrefix(s, "-")).
			Hintf("Write whole numbers with the units y, mo, w, d, h, m, s, ms, us or ns, such as 1h30m.")
	default:
		return nil, fault.Invalid.Errorf("Invalid duration. %s", problem).
			Hintf("Give each unit once, largest first, such as 1d12h30m.")
	}
	if negative {
		p = p.Negated()
	}
	return p.Value(), nil
}

const malformed = "malformed"

// sumUnits adds up text such as 1h30m, or says what is wrong with it.
func sumUnits(text string) (p Period, problem string) {
	var parts [3]int64
	for previous := -1; text != "" || previous < 0; {
		rest := strings.TrimLeft(text, digits)
		next := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz")
		number, index := text[:len(text)-len(rest)], unitIndex(rest[:len(rest)-len(next)])
		switch {
		case number == "" || index < 0:
			return p, malformed
		case index == previous:
			return p, "The " + durationUnits[index].name + " are specified multiple times"
		case index < previous:
			return p, "The " + durationUnits[previous].name + " should be after " + durationUnits[index].name
		}
		unit := durationUnits[index]
		limit := [...]int64{math.MaxInt32, math.MaxInt32, math.MaxInt64}[unit.part]
		n, err := strconv.ParseInt(number, 10, 64)
		if err != nil || n > (limit-parts[unit.part])/unit.size {
			return p, "The total number of " + [...]string{"months", "days", "nanoseconds"}[unit.part] +
				" must be less or equal to " + strconv.FormatInt(limit, 10)
		}
		parts[unit.part] += n * unit.size
		text, previous = next, index
	}
	return Period{parts[0], parts[1], parts[2]}, ""
}

func unitIndex(symbol string) int {
	for i := range durationUnits {
		if durationUnits[i].symbol == symbol {
			return i
		}
	}
	return -1
}

// isoToUnits rewrites what follows the P of an ISO 8601 duration in CQL's own units.
func isoToUnits(s string) string {
	if len(s) == len("0000-00-00t00:00:00") && s[4] == '-' && s[7] == '-' && s[10] == 't' &&
		s[13] == ':' && s[16] == ':' {
		return s[:4] + "y" + s[5:7] + "mo" + s[8:10] + "d" + s[11:13] + "h" + s[14:16] + "m" + s[17:] + "s"
	}
	date, clock, _ := strings.Cut(s, "t")
	weeks := strings.TrimLeft(s, digits) == "w"
	if !weeks && (strings.Trim(date, digits+"ymd") != "" || strings.Trim(clock, digits+"hms") != "") {
		return ""
	}
	if date != strings.TrimRight(date, digits) {
		return "" // A last number without a unit would run into the first number of the clock.
	}
	if date+clock == "" {
		return "0s"
	}
	return strings.ReplaceAll(date, "m", "mo") + clock
}

const digits = "0123456789"
