package lessons

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ringside/engine"
)

// mutant is a solution with one small change.
type mutant struct {
	// change names it, as "old → new". Equal changes in different places have the same name.
	change, script string
}

// mutation rewrites each match of a pattern, in every way that it gives.
type mutation struct {
	pattern *regexp.Regexp
	into    func(match string) []string
}

var swaps = map[string][]string{
	"<": {"<=", ">"}, "<=": {"<", ">="}, ">": {">=", "<"}, ">=": {">", "<="}, "=": {">=", "<="}, "+": {"-"},
	"DESC": {"ASC"}, "ASC": {"DESC"}, "max": {"min"}, "true": {"false"}, "STATIC": {""},
	"QUORUM": {"ONE", "ALL"}, "LOCAL_QUORUM": {"LOCAL_ONE", "QUORUM"}, "EACH_QUORUM": {"QUORUM", "ALL"},
	"ALL": {"QUORUM"},
}

var mutations = []mutation{
	{regexp.MustCompile(`\s(<=|>=|[<>=+])\s`), func(operator string) (others []string) {
		for _, other := range swaps[strings.TrimSpace(operator)] {
			others = append(others, " "+other+" ")
		}
		return others
	}},
	{regexp.MustCompile(`\b[A-Za-z_]+\b`), func(word string) []string { return swaps[word] }},
	{regexp.MustCompile(`\d+`), func(digits string) []string {
		n, _ := strconv.Atoi(digits)
		return []string{fmt.Sprintf("%0*d", len(digits), n+1), fmt.Sprintf("%0*d", len(digits), n-1)}
	}},
	{regexp.MustCompile(`'\w[^']*'`), func(text string) []string { return []string{text[:len(text)-1] + "x'"} }},
	{regexp.MustCompile(`\sAND \w+ [<>=]+ ('[^']*'|[:\w]+)|\sLIMIT \d+|\sIF \w+ = '\w+'`), func(string) []string {
		return []string{""}
	}},
	{regexp.MustCompile(`PRIMARY KEY \(\s*(\([^)]*\))?[^)]*\)`), otherKeys},
}

var keyName = regexp.MustCompile(`[a-z_]+`)

// otherKeys moves the end of the partition key, exchanges two neighbours, or leaves a column out.
func otherKeys(key string) (others []string) {
	names, split := keyName.FindAllString(key, -1), 1
	if strings.Count(key, "(") == 2 {
		partition, _, _ := strings.Cut(key, ")")
		split = len(keyName.FindAllString(partition, -1))
	}
	add := func(names []string, split int) {
		if split >= 1 && split <= len(names) {
			parts := append([]string{"(" + strings.Join(names[:split], ", ") + ")"}, names[split:]...)
			others = append(others, "PRIMARY KEY ("+strings.Join(parts, ", ")+")")
		}
	}
	add(names, split-1)
	add(names, split+1)
	for i := range names {
		add(slices.Delete(slices.Clone(names), i, i+1), split-min(1, max(0, split-i)))
		if i > 0 {
			exchanged := slices.Clone(names)
			exchanged[i-1], exchanged[i] = names[i], names[i-1]
			add(exchanged, split)
		}
	}
	return others
}

var selectList = regexp.MustCompile(`(?s)^SELECT\s.*?\sFROM`)

func (t *Task) mutants() (all []mutant) {
	solution := t.challenge.Solution
	literalForMarker := mutation{regexp.MustCompile(`:[a-z]\w*`), func(marker string) []string {
		if t.examples == nil {
			return nil
		}
		literal, asked := t.examples.asked[marker[1:]]
		if !asked {
			literal = t.examples.rows[0][marker[1:]]
		}
		return []string{literal}
	}}
	for _, m := range append(slices.Clone(mutations), literalForMarker) {
		for _, at := range m.pattern.FindAllStringIndex(solution, -1) {
			old := solution[at[0]:at[1]]
			for _, other := range m.into(old) {
				change := strings.Join(strings.Fields(old+" → "+other), " ")
				all = append(all, mutant{change, solution[:at[0]] + other + solution[at[1]:]})
			}
		}
	}
	commands, c := engine.Split(solution), t.start.clone()
	for i, command := range commands {
		with := func(other string) string {
			return strings.Join(slices.Concat(commands[:i], []string{other}, commands[i+1:]), "\n")
		}
		all = append(all, mutant{"no " + strings.Join(words(command)[:min(3, len(words(command)))], " "), with("")})
		filled, _ := t.Fill(command)
		if last, _ := c.play(filled, nil); len(last.Rows) > 0 && selectList.MatchString(command) {
			all = append(all, mutant{"a literal", with(selectList.ReplaceAllLiteralString(command, literalsOf(last)))})
		}
	}
	return all
}

func literalsOf(o *outcome) string {
	var literals []string
	for i, v := range o.Rows[0] {
		of := column{Marker: Marker{Type: o.Columns[i].Type}}
		literals = append(literals, "("+of.Type+") "+of.literal(value{text: brief(show(v))}))
	}
	return "SELECT " + strings.Join(literals, ", ") + " FROM"
}

// rightMutants reads the list of changes that leave an answer right.
func rightMutants(t *testing.T) map[string][]string {
	t.Helper()
	text, err := os.ReadFile("testdata/right-mutants.tsv")
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(line, "\t")
		listed[fields[0]] = append(listed[fields[0]], strings.Split(fields[1], "; ")...)
	}
	return listed
}

// A changed design may pass only if its rows are also right for other data. Any other changed solution may pass only
// if testdata/right-mutants.tsv says why it is still right.
func TestMutantsFail(t *testing.T) {
	listed := rightMutants(t)
	for _, path := range lessonPaths(t) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			lesson := parseFile(t, path)
			for _, step := range lesson.Steps {
				if step.Challenge == nil {
					continue
				}
				task, err := Open(lesson, step.Challenge.ID)
				if err != nil {
					t.Fatal(err)
				}
				judgeMutants(t, task, listed[step.Challenge.ID])
			}
		})
	}
}

func judgeMutants(t *testing.T, task *Task, listed []string) {
	t.Helper()
	id, unused := task.challenge.ID, slices.Clone(listed)
	reseeded := *task.challenge
	reseeded.ID, reseeded.probes = "other data for "+id, nil
	other, err := newTask(&reseeded, task.start)
	if err != nil {
		t.Fatal(err)
	}
	if task.trial != nil {
		other.trial.samples = drawSamples(&reseeded, other.trial.records, 60, seeded(id))
	}
	mutants, passed := task.mutants(), 0
	for _, m := range mutants {
		if !task.Judge([]string{m.script}).Passed {
			continue
		}
		passed++
		unused = slices.DeleteFunc(unused, func(change string) bool { return change == m.change })
		if !slices.Contains(listed, m.change) && (task.trial == nil || !other.Judge([]string{m.script}).Passed) {
			t.Errorf("%s passes with the change %q:\n%s", id, m.change, m.script)
		}
	}
	if len(unused) > 0 {
		t.Errorf("%s no longer passes with %q, so take that off the list", id, unused)
	}
	t.Logf("%s: %d mutants, of which %d pass", id, len(mutants), passed)
}
