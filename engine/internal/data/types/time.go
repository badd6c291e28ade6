package types

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// MillisPerDay is the length of a day in a timestamp's unit.
const MillisPerDay = 24 * 60 * 60 * 1000

const nanosPerDay = int64(24 * time.Hour)

// DateValue serialises the date that many days after 1970-01-01.
func DateValue(days int64) []byte { return IntValue(int32(days) ^ math.MinInt32) }

// Days reads a date as days after 1970-01-01.
func Days(v []byte) int64 { return int64(int32(Int64(v)) ^ math.MinInt32) }

// DateOfMillis serialises the date, in UTC, of a timestamp.
func DateOfMillis(millis int64) []byte {
	days := millis / MillisPerDay
	if millis%MillisPerDay < 0 {
		days--
	}
	return DateValue(days)
}

// printableYear is false outside the years 1 to 9999, where cqlsh prints a plain number.
func printableYear(millis int64) bool {
	year := time.UnixMilli(millis).UTC().Year()
	return year >= 1 && year <= 9999
}

func timestampText(millis int64, layout string) string {
	if !printableYear(millis) {
		return strconv.FormatInt(millis, 10)
	}
	return time.UnixMilli(millis).UTC().Format(layout)
}

// JavaTimestamp is how Cassandra writes a timestamp in JSON and in a cast. A year before 1 is counted backwards.
func JavaTimestamp(millis int64, beforeTime string) string {
	at, sign := time.UnixMilli(millis).UTC(), ""
	year := max(at.Year(), 1-at.Year())
	if year > 9999 {
		sign = "+"
	}
	return fmt.Sprintf("%s%04d%s", sign, year, at.Format("-01-02"+beforeTime+"15:04:05.000Z"))
}

// JavaDate is how Cassandra writes a date in JSON and in a cast.
func JavaDate(v []byte) string {
	text := dateText(v)
	if len(text) > len(time.DateOnly) && text[0] != '-' {
		return "+" + text
	}
	return text
}

func dateText(v []byte) string {
	return time.UnixMilli(Days(v) * MillisPerDay).UTC().Format(time.DateOnly)
}

func timeText(nanos int64) string { return time.Unix(0, nanos).UTC().Format("15:04:05.000000000") }

func parseTimestamp(s string) ([]byte, error) {
	if isInteger(s) {
		millis, err := strconv.ParseInt(s, 10, 64)
		if err != nil {
			return nil, fault.Invalid.Errorf("Unable to make long (for date) from: '%s'", s).
				Hintf("A timestamp given as a number counts milliseconds since 1970, in 64 bits.")
		}
		return BigIntValue(millis), nil
	}
	r := reader{rest: s}
	if strings.IndexByte(s, '-') > len("+9999") && !strings.Contains(s, ":") {
		r.skip('+') // Only a long year has this sign, and only without a time.
	}
	at, _ := r.date(false)
	if len(r.rest) > 1 && (r.rest[0] == 'T' || r.rest[0] == ' ' && r.rest[1] >= '0' && r.rest[1] <= '9') {
		r.rest = r.rest[1:]
		clock := r.clock(24, false)
		r.failed = r.failed || clock > 24*time.Hour
		at = at.Add(clock)
	}
	region, _, named := strings.Cut(strings.TrimSpace(r.rest), "/")
	if named && !r.failed && slices.Contains(regions[:], region) {
		return nil, fault.NotSimulated.Errorf("Named time zones are not simulated: '%s'", s).
			Hintf("Give the zone as an offset from UTC, as in '2026-08-29 14:30:00+0200'.")
	}
	at = at.Add(-r.zone(at))
	if !r.done() {
		refusal := fault.Invalid.Errorf("Unable to parse a date/time from '%s'", s).
			Hintf("Write the form '2026-08-29 14:30:00+0000': the year first, hyphens in the date, a 24-hour clock " +
				"and the zone as an offset. The time and the offset are optional.")
		if !r.failed && strings.HasSuffix(s, " "+r.rest) && r.rest[0] >= 'A' && r.rest[0] <= 'Z' &&
			r.rest != "AM" && r.rest != "PM" {
			refusal.Differs = difference.ZoneName
		}
		return nil, refusal
	}
	return BigIntValue(at.UnixMilli()), nil
}

func parseDate(s string) ([]byte, error) {
	if isInteger(s) {
		raw, err := strconv.ParseInt(s, 10, 33)
		if err != nil || raw < 0 {
			return nil, fault.Invalid.Errorf("Unable to make unsigned int (for date) from: '%s'", s).
				Hintf("Write a date in quotes, as in '2026-08-29'. " +
					"A number counts days, with 1970-01-01 at 2147483648.")
		}
		return IntValue(int32(raw)), nil
	}
	r := reader{rest: s}
	r.skip('+')
	midnight, exact := r.date(true)
	days := midnight.UnixMilli() / MillisPerDay
	if !r.done() || !exact || days != int64(int32(days)) {
		return nil, fault.Invalid.Errorf("Unable to coerce '%s' to a formatted date (long)", s).
			Hintf("Write a day that exists as 'yyyy-mm-dd', with no time, such as '2026-08-29'.")
	}
	return DateValue(days), nil
}

// Cassandra lets each part of a time have a sign, unless that makes it negative.
var withoutSigns = strings.NewReplacer("+", "", "-0", "0")

func parseTime(s string) ([]byte, error) {
	const hint = "Write a time as 'hh:mm:ss', with seconds and up to nine decimals, or as nanoseconds since midnight."
	if isInteger(s) {
		nanos, err := strconv.ParseInt(s, 10, 64)
		if err != nil || nanos < 0 || nanos >= nanosPerDay {
			return nil, fault.Invalid.Errorf("Unable to make long (for time) from: '%s'", s).Hintf(hint)
		}
		return BigIntValue(nanos), nil
	}
	r := reader{rest: strings.TrimSpace(s)}
	clock := r.clock(23, true)
	if !r.done() {
		refusal := fault.Invalid.Errorf("(TimeType) Unable to coerce '%s' to a formatted time (long)", s).Hintf(hint)
		unsigned := reader{rest: withoutSigns.Replace(strings.TrimSpace(s))}
		if unsigned.clock(23, true); unsigned.done() {
			refusal.Differs = difference.UncheckedValue
		}
		return nil, refusal
	}
	return BigIntValue(int64(clock)), nil
}
