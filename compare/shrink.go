package compare

import (
	"cmp"
	"slices"
	"strings"

	"ringside/compare/driver"
)

// Shrink removes the requests that the difference does not need.
func (d *Difference) Shrink(cassandra, ringside Server) (smallest *Difference, failure error) {
	smallest = d
	try := func(requests []driver.Request) (shrunk bool) {
		recording, err := Record(cassandra, Work{d.Work, requests})
		var tally Tally
		if err == nil {
			tally, err = recording.Check(ringside)
		}
		failure = cmp.Or(failure, err)
		n := len(tally.Differences)
		if n == 0 || tally.Differences[n-1].At < len(requests)-1 {
			return false
		}
		smallest = &tally.Differences[n-1]
		return true
	}
	// Reads change nothing, and a refusal needs only the schema.
	for _, isNeedless := range []func(driver.Request) bool{isReadOrWrite, isRead} {
		if try(append(slices.DeleteFunc(slices.Clone(d.Requests[:d.At]), isNeedless), d.Requests[d.At])) {
			break
		}
	}
	for size := max(smallest.At/2, 1); size > 0 && failure == nil; size /= 2 {
		// Later requests go first, because earlier ones make the schema.
		for end := smallest.At; end > 0; end -= size {
			try(slices.Delete(slices.Clone(smallest.Requests), max(end-size, 0), end))
		}
	}
	return smallest, failure
}

func startsWith(r driver.Request, verbs ...string) bool {
	text := strings.ToUpper(r.Text)
	return slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(text, verb) })
}

func isRead(r driver.Request) bool { return startsWith(r, "SELECT", "DESC", "LIST") }

func isReadOrWrite(r driver.Request) bool {
	return isRead(r) || startsWith(r, "INSERT", "UPDATE", "DELETE", "BEGIN")
}
