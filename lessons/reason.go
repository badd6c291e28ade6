package lessons

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ringside/engine"
)

// wording puts a measure into the sentence "SUBJECT DID GOT, but it should DO WANTED."
type wording struct {
	// subject is empty for the command that was measured. TABLE in it stands for the table.
	subject, did, do string
	// noun, if it is set, is what the number counts.
	noun string
}

var wordings = map[string]wording{
	"rows":                  {"", "returned", "return", ""},
	"rows in any order":     {"", "returned", "return", ""},
	"value":                 {"", "returned", "return", ""},
	"row count":             {"", "returned", "return", "row"},
	"warnings":              {"", "got", "get", "warning"},
	"consistency":           {"", "ran at the level", "run at", ""},
	"nodes":                 {"", "was sent to", "be sent to", ""},
	"node count":            {"", "was sent to", "be sent to", "node"},
	"partitions":            {"", "touched", "touch", "partition"},
	"sstables":              {"", "opened", "open", "SSTable"},
	"rows scanned":          {"", "read", "read", "row"},
	"rows discarded":        {"", "read", "read", "extra row"},
	"tombstones":            {"", "read", "read", "tombstone"},
	"latency":               {"", "took", "take", ""},
	"writes":                {"", "was sent as", "be sent as", "request"},
	"rows written":          {"", "wrote", "write", "different row"},
	"clients":               {"", "had", "have", "client"},
	"writes applied":        {"", "applied", "apply", "conditional write"},
	"writes not applied":    {"", "refused", "refuse", "conditional write"},
	"answers":               {"", "got the answers", "get", ""},
	"time":                  {"", "took", "take", "microsecond"},
	"tables":                {"Your design", "answers the questions from", "use", "table"},
	"partition count":       {"TABLE", "has", "have", "partition"},
	"largest partition":     {"The largest partition of TABLE", "has", "have", "row"},
	"sstable count":         {"TABLE", "has", "have", "SSTable"},
	"memtable partitions":   {"The memtable of TABLE", "holds", "hold", "partition"},
	"commit log writes":     {"The commit log for TABLE", "holds", "hold", "write"},
	"hints":                 {"The cluster", "holds", "hold", "hint"},
	"cluster size":          {"The cluster", "has", "have", "node"},
	"nodes down":            {"The cluster", "has", "have", "stopped node"},
	"nodes needing cleanup": {"The cluster", "keeps old copies of partitions on", "keep them on", "node"},
	"imbalance":             {"The fullest node of TABLE", "holds", "hold", "% of the average"},
}

// shortfall tells a student about the first claim that is false, and is empty if all are true.
func shortfall(claims []claim, o *outcome) string {
	for _, c := range claims {
		if got, holds := c.test(o); !holds {
			return cmp.Or(c.otherwise, c.explain(got, o))
		}
	}
	return ""
}

func (c claim) explain(got string, o *outcome) string {
	want, negated := strings.CutPrefix(c.value, "not ")
	should := "should"
	if negated {
		should = "should not"
	}
	if sentence := c.explainWithoutNumbers(got, want, should, o); sentence != "" {
		return sentence
	}
	w, known := wordings[c.name]
	switch {
	case c.name == "number":
		w = wording{"The number " + quote(strings.TrimPrefix(c.written, "number of ")), "is", "be", ""}
	case !known:
		w = wording{"After your commands, the measure " + quote(c.written), "is", "be", ""}
	case c.name == "rows" || c.name == "rows in any order":
		got, want = plainRows(got), plainRows(want)
	case c.name == "value" && (len(o.Rows) == 0 || o.Columns == nil):
		got = "no rows"
	case c.name == "sstable count" && c.on == "":
		w.subject = "On the node with the most SSTables, TABLE"
	}
	subject := cmp.Or(w.subject, o.actor)
	if w.subject != "" {
		subject = capital(strings.Replace(subject, "TABLE", c.table(o), 1))
	}
	return fmt.Sprintf("%s %s %s, but it %s %s %s.",
		subject, w.did, amount(got, w.noun), should, w.do, amount(want, w.noun))
}

func (c claim) explainWithoutNumbers(got, want, should string, o *outcome) string {
	switch c.name {
	case "command":
		if wanted := strings.Fields(want); len(wanted) > 1 {
			return fmt.Sprintf("%s %s contain these words, in this order: %s.",
				o.actor, should, strings.Join(wanted, ", "))
		}
		return fmt.Sprintf("%s %s contain %s.", o.actor, should, quote(want))
	case "text", "event", "warning":
		place := map[string]string{"text": "its output", "event": "its trace", "warning": "its warnings"}[c.name]
		return fmt.Sprintf("%s %s have %s in %s.", o.actor, should, quote(want), place)
	case "error":
		if failures := failuresOf(o.Result); failures != nil {
			return fmt.Sprintf("%s %s be refused with the error %s. Its error was %s.",
				o.actor, should, want, quote(got))
		}
		return fmt.Sprintf("%s succeeded, but it should be refused with the error %s.", o.actor, want)
	case "replicas agree":
		if got == "yes" {
			return "All replicas of " + c.table(o) + " hold the same data, but they should differ."
		}
		return "The replicas of " + c.table(o) + " do not all hold the same data."
	case "members":
		return fmt.Sprintf("The cluster has the nodes %s, but it %s have %s.", got, should, want)
	case "alerts":
		return fmt.Sprintf("The signals that alert for %s are: %s. The list %s have %s.",
			c.table(o), got, should, quote(want))
	}
	return ""
}

func (c claim) table(o *outcome) string {
	name := "the table " + cmp.Or(c.of, o.cluster.focus.Table)
	if c.on != "" {
		name += " on " + c.on
	}
	return strings.TrimSpace(name)
}

// failed tells of an error that nothing expected.
func (o *outcome) failed(err *engine.Error) string {
	return o.actor + " failed with the error " + quote(err.Error()) + "."
}

// yours names a student's command as the subject of a sentence.
func yours(o *outcome) string {
	switch first := verb(o.Command); {
	case o.Race != nil:
		return "Your race"
	case first == "begin":
		return "Your batch"
	case slices.Contains([]string{"select", "insert", "update", "delete", "copy"}, first):
		return "Your " + strings.ToUpper(first)
	}
	return "Your command " + quote(o.Command)
}

var boundsInWords = strings.NewReplacer("<=", "at most ", ">=", "at least ", "<", "less than ", ">", "more than ")

// amount puts a value or a bound into words, with the noun that it counts.
func amount(value, noun string) string {
	number := strings.TrimSpace(strings.TrimLeft(value, "<>="))
	bound := boundsInWords.Replace(strings.TrimSpace(strings.TrimSuffix(value, number)))
	switch {
	case noun == "":
		return bound + clip(brief(cmp.Or(number, "nothing")))
	case noun[0] == '%':
		return bound + number + noun
	case number == "0" && bound == "":
		return "no " + noun + "s"
	case number == "1":
		return bound + "1 " + noun
	}
	return bound + clip(number) + " " + noun + "s"
}

// plainRows puts a JSON array of rows as a student would write them: (300, 24.7), (200, null).
func plainRows(text string) string {
	var rows [][]*string
	if err := json.Unmarshal([]byte(text), &rows); err != nil || len(rows) == 0 {
		return "no rows"
	}
	tuples := make([]string, len(rows))
	for i, row := range rows {
		tuples[i] = showRow(row)
	}
	return strings.Join(tuples, ", ")
}

func showRow(row []*string) string {
	parts := make([]string, len(row))
	for i, v := range row {
		parts[i] = show(v)
	}
	return "(" + brief(strings.Join(parts, ", ")) + ")"
}

// quote puts a command or a message inside a sentence, on one line.
func quote(text string) string {
	return "“" + clip(strings.TrimRight(strings.Join(strings.Fields(text), " "), "; ")) + "”"
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// brief drops the zeros with which timestamps are printed, since explanations go in a narrow panel.
func brief(text string) string { return strings.ReplaceAll(text, ".000000+0000", "") }

func clip(text string) string {
	const most = 200
	if characters := []rune(text); len(characters) > most {
		return string(characters[:most]) + "…"
	}
	return text
}
