package types

import (
	"slices"
	"strings"
	"time"
)

// namedZones need no time zone database. As in Java, a name stands for a place, so EST in July means summer time.
var namedZones = [...]struct {
	names  []string
	hours  time.Duration
	summer func(year int) (from, until time.Time)
}{
	{[]string{"EST", "EDT", "Eastern Standard Time"}, -5, americanSummer},
	{[]string{"CST", "CDT", "Central Standard Time"}, -6, americanSummer},
	{[]string{"MST", "MDT", "Mountain Standard Time"}, -7, americanSummer},
	{[]string{"PST", "PDT", "Pacific Standard Time"}, -8, americanSummer},
	{[]string{"CET", "CEST"}, 1, europeanSummer},
	{[]string{"JST"}, 9, nil},
}

func americanSummer(year int) (from, until time.Time) {
	switch {
	case year >= 2007:
		return sunday(year, time.March, 8, 3), sunday(year, time.November, 1, 2)
	case year >= 1987:
		return sunday(year, time.April, 1, 3), sunday(year, time.October, 25, 2)
	}
	return sunday(year, time.April, 24, 3), sunday(year, time.October, 25, 2)
}

func europeanSummer(year int) (from, until time.Time) {
	if year >= 1996 {
		return sunday(year, time.March, 25, 3), sunday(year, time.October, 25, 3)
	}
	return sunday(year, time.March, 25, 3), sunday(year, time.September, 24, 3)
}

// HasOldZone reports whether a timestamp has the name of a zone, and is from before the years that its rules cover.
func HasOldZone(timestamp string) bool {
	const firstYear = 1981
	if timestamp == "" || timestamp[len(timestamp)-1] <= '9' {
		return false
	}
	for _, zone := range namedZones {
		if slices.ContainsFunc(zone.names, func(name string) bool { return strings.HasSuffix(timestamp, name) }) {
			midnight, _ := (&reader{rest: timestamp}).date(false)
			return midnight.Year() < firstYear
		}
	}
	return false
}

// sunday is an hour of the first Sunday on or after a day.
func sunday(year int, month time.Month, day, hour int) time.Time {
	at := time.Date(year, month, day, hour, 0, 0, 0, time.UTC)
	return at.AddDate(0, 0, (7-int(at.Weekday()))%7)
}

// regions start the names in the time zone database, which is too large to download.
var regions = [...]string{
	"Africa", "America", "Asia", "Atlantic", "Australia", "Etc", "Europe", "Indian", "Pacific", "US",
}

// zone reads the optional zone of a local time, such as Z, +02, +0200, +02:00, " PST" or " GMT+02:00".
func (r *reader) zone(local time.Time) time.Duration {
	isApart := r.skip(' ')
	r.failed = r.failed || isApart && r.rest == ""
	if r.rest == "Z" {
		r.rest = ""
	}
	if !isApart || r.rest == "" || r.rest[0] < 'A' {
		return r.offset()
	}
	for _, zone := range namedZones {
		if slices.Contains(zone.names, r.rest) {
			r.rest = ""
			if zone.summer != nil {
				if from, until := zone.summer(local.Year()); !local.Before(from) && local.Before(until) {
					zone.hours++
				}
			}
			return zone.hours * time.Hour
		}
	}
	for _, name := range [...]string{"UTC", "GMT", "UT"} {
		if rest, found := strings.CutPrefix(r.rest, name); found {
			r.rest = rest
			break
		}
	}
	return r.offset()
}

func (r *reader) offset() time.Duration {
	sign := r.skipAny("+-")
	if sign == 0 {
		return 0
	}
	offset := time.Duration(r.number(2, 2, 18)) * time.Hour
	if colon := r.skip(':'); colon || r.atDigit() {
		offset += time.Duration(r.number(2, 2, 59)) * time.Minute
	}
	if sign == '-' {
		return -offset
	}
	return offset
}
