package types

import (
	"math"
	"strings"
	"time"
)

// reader takes the fields of a date or time off the front of a text, and remembers any mismatch.
type reader struct {
	rest   string
	failed bool
}

func (r *reader) done() bool { return !r.failed && r.rest == "" }

func (r *reader) skip(c byte) bool {
	if r.rest == "" || r.rest[0] != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *reader) expect(c byte) {
	if found := r.skip(c); !found {
		r.failed = true
	}
}

// skipAny takes the next byte if it is one of the choices, and returns it. Otherwise it returns 0.
func (r *reader) skipAny(choices string) byte {
	if r.rest == "" || strings.IndexByte(choices, r.rest[0]) < 0 {
		return 0
	}
	c := r.rest[0]
	r.rest = r.rest[1:]
	return c
}

func (r *reader) atDigit() bool { return r.rest != "" && r.rest[0] >= '0' && r.rest[0] <= '9' }

// number reads at least fewest digits, and at most most, that make a number up to limit.
func (r *reader) number(fewest, most, limit int) int {
	n, count := 0, 0
	for ; count < most && r.atDigit(); count++ {
		n, r.rest = n*10+int(r.rest[0]-'0'), r.rest[1:]
	}
	r.failed = r.failed || count < fewest || n > limit
	return n
}

// field reads a number up to limit, with or without leading zeros.
func (r *reader) field(limit int) int { return r.number(1, 18, limit) }

// clock reads hh:mm, the seconds and their fraction. Only a strict one needs seconds, and digits after a point.
func (r *reader) clock(lastHour int, isStrict bool) time.Duration {
	clock := time.Duration(r.field(lastHour)) * time.Hour
	r.expect(':')
	clock += time.Duration(r.field(59)) * time.Minute
	if r.skip(':') {
		return clock + time.Duration(r.field(59))*time.Second + time.Duration(r.fraction(isStrict))
	}
	r.failed = r.failed || isStrict
	return clock
}

// fraction reads up to nine digits after a point, as nanoseconds.
func (r *reader) fraction(needsDigit bool) int {
	if !r.skip('.') || !needsDigit && !r.atDigit() {
		return 0
	}
	before := len(r.rest)
	nanos := r.number(1, 9, math.MaxInt32)
	for range 9 - (before - len(r.rest)) {
		nanos *= 10
	}
	return nanos
}

// date reads year-month-day. If padded is true, it needs all the digits of yyyy-mm-dd. A day that the month does not
// have, such as 31 April, becomes the month's last day, and exact is then false.
func (r *reader) date(padded bool) (midnight time.Time, exact bool) {
	const lastYear = 9_999_999
	yearDigits, fewest, most := 1, 1, 18
	if padded {
		yearDigits, fewest, most = 4, 2, 2
	}
	negative := r.skip('-')
	year := r.number(yearDigits, 18, lastYear)
	if negative {
		year = -year
	}
	r.expect('-')
	month := r.number(fewest, most, 12)
	r.expect('-')
	day := r.number(fewest, most, 31)
	r.failed = r.failed || month == 0 || day == 0
	midnight = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if spilled := midnight.Day(); spilled != day {
		return midnight.AddDate(0, 0, -spilled), false
	}
	return midnight, true
}

func isInteger(s string) bool {
	r := reader{rest: s}
	r.skip('-')
	if !r.atDigit() {
		return false
	}
	for r.atDigit() {
		r.rest = r.rest[1:]
	}
	return r.done()
}
