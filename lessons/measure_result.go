package lessons

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine"
)

// outcome is a command's result and the cluster after it.
type outcome struct {
	engine.Result
	cluster *cluster
	// mistake is what is wrong with the rows of a design's SELECT.
	mistake string
	// tables is how many tables a design's SELECTs read.
	tables  int
	effects engine.Effects
	// actor names the command as the subject of a sentence, such as "Your SELECT".
	actor string
	// unwritten is the same command's outcome without the student's writes, if a literalGuard needs it.
	unwritten *outcome
}

// resultMeasures are about one command.
var resultMeasures = []measure{
	{"rows", (*outcome).rows, sameRows(false)},
	{"rows in any order", (*outcome).rows, sameRows(true)},
	{"row count", func(o *outcome, _ claim) string { return strconv.Itoa(len(o.Rows)) }, equal},
	{"value", (*outcome).value, equal},
	{"answer", (*outcome).answer, equal},
	{"text", func(o *outcome, _ claim) string { return o.Text }, contains},
	{"number", (*outcome).number, equal},
	{"error", (*outcome).failure, sameFailure},
	{"warning", func(o *outcome, _ claim) string { return strings.Join(o.Warnings, "\n") }, contains},
	{"warnings", func(o *outcome, _ claim) string { return strconv.Itoa(len(o.Warnings)) }, equal},
	{"command", func(o *outcome, _ claim) string { return o.Command }, mentions},
	{"consistency", func(o *outcome, _ claim) string { return o.cluster.engine.Consistency() }, equal},
	{"event", func(o *outcome, c claim) string { return strings.Join(o.events(c), "\n") }, contains},
	{"events", func(o *outcome, c claim) string { return strconv.Itoa(len(o.events(c))) }, equal},
	{"nodes", func(o *outcome, _ claim) string { return strings.Join(o.stats().Nodes, ", ") }, equal},
	{"node count", func(o *outcome, _ claim) string { return strconv.Itoa(len(o.stats().Nodes)) }, equal},
	{"partitions", func(o *outcome, _ claim) string { return strconv.Itoa(o.stats().Partitions) }, equal},
	{"sstables", func(o *outcome, _ claim) string { return strconv.Itoa(o.stats().SSTables) }, equal},
	{"rows scanned", func(o *outcome, _ claim) string { return strconv.Itoa(o.stats().RowsScanned) }, equal},
	{"rows discarded", func(o *outcome, _ claim) string {
		return strconv.Itoa(max(0, o.stats().RowsScanned-len(o.Rows)))
	}, equal},
	{"tombstones", func(o *outcome, _ claim) string { return strconv.Itoa(o.stats().Tombstones) }, equal},
	{"writes", func(o *outcome, _ claim) string { return strconv.Itoa(o.effects.Writes) }, equal},
	{"rows written", func(o *outcome, _ claim) string { return strconv.Itoa(o.effects.Rows) }, equal},
	{"tables", func(o *outcome, _ claim) string { return strconv.Itoa(o.tables) }, equal},
	{"latency", (*outcome).latency, sameMilliseconds},
}

func (o *outcome) latency(claim) string {
	if o.Stats == nil {
		return "no request"
	}
	return strconv.FormatFloat(float64(o.Stats.Latency)/1000, 'f', -1, 64) + " ms"
}

func sameMilliseconds(got, want string) bool {
	return equal(strings.TrimSuffix(got, " ms"), strings.TrimSpace(strings.TrimSuffix(want, "ms")))
}

func (o *outcome) stats() engine.Stats {
	if o.Stats == nil {
		return engine.Stats{}
	}
	return *o.Stats
}

func (o *outcome) rows(claim) string {
	if o.Rows == nil {
		return "no result"
	}
	return asJSON(o.Rows)
}

// value is the first row's value in the column named, or in its first.
func (o *outcome) value(c claim) string {
	i := slices.IndexFunc(o.Columns, func(column engine.Column) bool { return c.of == "" || column.Name == c.of })
	if i < 0 || len(o.Rows) == 0 {
		return "no such value"
	}
	return show(o.Rows[0][i])
}

func (o *outcome) answer(claim) string {
	if o.mistake != "" {
		return "wrong"
	}
	return "right"
}

// number is the first number that the text prints after a label. The lesson gives the label, so it can be any output.
func (o *outcome) number(c claim) string {
	_, label, _ := strings.Cut(c.written, " of ")
	_, after, _ := strings.Cut(o.Text, label)
	for word := range strings.FieldsSeq(after) {
		word = strings.ReplaceAll(strings.Trim(word, ":=()%×.;"), ",", "")
		if _, err := strconv.ParseFloat(word, 64); err == nil {
			return word
		}
	}
	return "no such number"
}

func (o *outcome) failure(claim) string {
	if failures := failuresOf(o.Result); failures != nil {
		return failures[0].Error()
	}
	return "no error"
}

// events are the sentences of the command's events, of the claim's kind and node if it names them.
func (o *outcome) events(c claim) []string {
	var texts []string
	for _, e := range o.EventList() {
		kind := string(e.Kind)
		if (c.of == "" || c.of == kind || c.of == e.Verb+" "+kind) && (c.on == "" || c.on == e.Node) {
			texts = append(texts, e.Text)
		}
	}
	return texts
}
