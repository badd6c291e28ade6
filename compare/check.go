package compare

import (
	"fmt"
	"slices"
	"strings"

	"ringside/compare/driver"
	"ringside/docs"
)

// Tally counts the requests of a comparison.
type Tally struct {
	Compared, Alike int
	// Crashes counts the requests on which Cassandra failed inside itself. They have no answer to compare with.
	Crashes int
	// Unstable counts those to which it gave another answer when a seed with a difference ran again.
	Unstable int
	// Declared counts the answers that differ as an entry of the list of differences says, by its id.
	Declared    map[string]int
	Differences []Difference
}

// Add counts another part of the comparison too.
func (t *Tally) Add(other Tally) {
	t.Compared, t.Alike, t.Crashes = t.Compared+other.Compared, t.Alike+other.Alike, t.Crashes+other.Crashes
	t.Unstable += other.Unstable
	if t.Declared == nil {
		t.Declared = map[string]int{}
	}
	for id, count := range other.Declared {
		t.Declared[id] += count
	}
	t.Differences = append(t.Differences, other.Differences...)
}

func (t Tally) String() string {
	return fmt.Sprintf("%d answers: %d alike, %d undeclared differences, and these declared ones: %v. "+
		"Cassandra failed inside itself on %d more requests, and changed its answer to %d.",
		t.Compared, t.Alike, len(t.Differences), t.Declared, t.Crashes, t.Unstable)
}

// Difference is an undeclared one, at the last of its requests.
type Difference struct {
	Work                string
	At                  int
	Requests            []driver.Request
	Cassandra, Ringside *driver.Answer
}

// String shows the last few requests, which are all of them after Shrink.
func (d *Difference) String() string {
	const mostRequests = 12
	text := fmt.Sprintf("%s, request %d:\n", d.Work, d.At)
	for _, r := range d.Requests[max(len(d.Requests)-mostRequests, 0):] {
		text += fmt.Sprintf("  %.600s\n", r)
	}
	return text + fmt.Sprintf("Cassandra:\n%.1500sRingside:\n%.1500s", d.Cassandra, d.Ringside)
}

// Check has Ringside answer the recorded work. It stops where the servers' data may have come to differ.
func (r *Recording) Check(ringside Server) (Tally, error) {
	tally := Tally{Declared: map[string]int{}}
	var requests []driver.Request
	var places []int
	for i, answer := range r.Answers {
		if answer != nil && isCrash(answer.Error) {
			tally.Crashes++
			continue
		}
		requests, places = append(requests, r.Requests[i]), append(places, i)
	}
	answers, err := ringside.Answer(requests)
	for n, own := range answers {
		i := places[n]
		recorded, ids := r.Answers[i], withoutLines(own)
		if recorded == nil {
			continue
		}
		steady(recorded) // It may have been recorded under an earlier rule.
		tally.Compared++
		if own.String() == recorded.String() {
			tally.Alike++
		} else if id := excuse(recorded, own, ids); id != "" {
			tally.Declared[id]++
		} else {
			tally.Differences = append(tally.Differences, Difference{r.Name, i, r.Requests[:i+1], recorded, own})
		}
		mayDiverge := wrote(own) != wrote(recorded) || wrote(own) && slices.ContainsFunc(ids, changesData)
		if mayDiverge && !isRead(r.Requests[i]) {
			break
		}
	}
	return tally, err
}

// isCrash takes a timeout for a crash, because one node that is up has no other reason to give no answer.
func isCrash(e *driver.Error) bool {
	return e != nil && (slices.Contains([]string{"ServerError", "Protocol", "WriteTimeout", "ReadTimeout"},
		e.Class()) ||
		strings.Contains(e.Message, "UNKNOWN from") || isBuilding(e) ||
		e.Class() == "Invalid" && len(e.Details) > 0) // The message was too long for its frame.
}

// wrote reports whether a request that is not a read may have changed something.
func wrote(a *driver.Answer) bool {
	return a.Error == nil && (len(a.Rows) == 0 || a.Columns[0].Name != "[applied]" || a.Rows[0][0][0] == 1)
}

// changesData finds the differences with which a change can succeed on both sides, and store something else.
func changesData(id string) bool {
	return slices.Contains([]string{
		"old-calendar", "vector-type", "nan-bytes", "empty-element", "lone-surrogate", "collection-name-later",
		"inner-type", "old-zone",
	}, id)
}

// ownPrefix starts an error or a warning that only Ringside sends.
const ownPrefix = "Ringside: "

// withoutLines takes the lines of declared differences out of an answer, and gives their ids.
func withoutLines(answer *driver.Answer) (ids []string) {
	for id, line := range docs.Differences() {
		if slices.Contains(answer.Warnings, ownPrefix+line) {
			ids = append(ids, id)
		}
	}
	answer.Warnings = slices.DeleteFunc(answer.Warnings, func(w string) bool { return strings.HasPrefix(w, ownPrefix) })
	return ids
}

// excuse is the id under which Ringside has declared that its answer may differ in this way, or else empty.
func excuse(cassandra, ringside *driver.Answer, ids []string) string {
	if e := ringside.Error; e != nil && strings.HasPrefix(e.Message, ownPrefix) && e.Class() != "ServerError" {
		return "not simulated, or past a limit"
	}
	sameClass := cassandra.Error != nil && ringside.Error != nil && cassandra.Error.Code == ringside.Error.Code
	for _, id := range ids {
		switch {
		case strings.HasSuffix(id, "-later"):
		case id == "tombstone-wording" && unquoted(*ringside) == unquoted(*cassandra):
			return id
		case strings.HasSuffix(id, "-wording") && !sameClass:
		case strings.HasSuffix(id, "-first") && (cassandra.Error == nil || ringside.Error == nil):
		case strings.HasSuffix(id, "-pages") && unpaged(*ringside) != unpaged(*cassandra):
		default:
			return id
		}
	}
	return ""
}

// unquoted is an answer with one short warning for all those about tombstones.
func unquoted(answer driver.Answer) string {
	answer.Warnings = slices.Clone(answer.Warnings)
	for i, warning := range answer.Warnings {
		if strings.Contains(warning, "tombstone cells for query") {
			answer.Warnings[i] = "tombstones"
		}
	}
	answer.Warnings = slices.Compact(answer.Warnings)
	return answer.String()
}

// unpaged is an answer without its pages, each of which repeats the warnings.
func unpaged(answer driver.Answer) string {
	answer.Pages, answer.Warnings = []int{0}, slices.Compact(slices.Clone(answer.Warnings))
	return answer.String()
}
