package lessons

import (
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"ringside/engine"
)

const (
	samplesPerQuery      = 10
	earlySamplesPerQuery = 4
	// The example rows are a few that each query finds, and a few from anywhere.
	exampleMatches = 5
	exampleOthers  = 4
)

// trial is the data on which a design is judged, and the sample values for each query.
type trial struct {
	records []record
	samples [][]sample
	// earlySamples are asked when only the first earlyRows have been written.
	earlySamples [][]sample
	earlyRows    int
}

// examples are values for trying a design in the console. They come from another seed than the trial's.
type examples struct {
	rows []map[string]string
	// asked holds a value for every marker of every query.
	asked map[string]string
}

func seeded(text string) *dice {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // A hash takes any bytes.
	return new(dice(hash.Sum64()))
}

func newTrial(c *Challenge) (*trial, error) {
	random := seeded(c.ID)
	records, err := c.data.generate(random, true)
	if err != nil {
		return nil, err
	}
	// An odd number of rows cannot be shared evenly between two, four or eight partitions.
	t := &trial{records: records, earlyRows: len(records)*3/8 | 1}
	t.samples = drawSamples(c, records, samplesPerQuery, random)
	t.earlySamples = drawSamples(c, records[:t.earlyRows], earlySamplesPerQuery, random)
	return t, nil
}

func drawSamples(c *Challenge, records []record, each int, random *dice) [][]sample {
	samples := make([][]sample, len(c.Queries))
	for i, q := range c.Queries {
		// A query without markers has only one way to be asked.
		for range min(each, 1+each*len(q.Given)) {
			samples[i] = append(samples[i], q.sample(c.data, records, random))
		}
	}
	return samples
}

func newExamples(c *Challenge) (*examples, error) {
	random := seeded("examples of " + c.ID)
	records, err := c.data.generate(random, false)
	if err != nil {
		return nil, err
	}
	e := &examples{asked: map[string]string{}}
	chosen := map[*value]bool{}
	choose := func(from []record, n int) {
		for range min(n, len(from)) {
			i := random.below(len(from))
			chosen[&from[i][0]] = true
			from = slices.Delete(slices.Clone(from), i, i+1)
		}
	}
	choose(records, exampleOthers)
	// Each query is asked about rows that the one before finds, so that a marker which they share has one value.
	pool := records
	for _, q := range c.Queries {
		s := q.sample(c.data, pool, random)
		choose(s.matches, exampleMatches)
		maps.Copy(e.asked, s.literals)
		if len(s.matches) > 0 {
			pool = s.matches
		}
	}
	for _, r := range records {
		if chosen[&r[0]] {
			row := map[string]string{}
			for i, column := range c.data.columns {
				row[column.Name] = column.literal(r[i])
			}
			e.rows = append(e.rows, row)
		}
	}
	return e, nil
}

// Fill puts example values in place of a design's markers, so that a script can run in the console.
// A write becomes one for each example row. The markers that the challenge does not offer are left, and listed.
func (t *Task) Fill(script string) (filled string, unknown []string) {
	if t.examples == nil {
		return script, nil
	}
	var commands []string
	changed, rest := false, script
	for _, command := range engine.Split(script) {
		// A comment above a SELECT is its title in the diagram.
		var comment string
		comment, rest, _ = strings.Cut(rest, command)
		if comment = strings.TrimSpace(comment); comment != "" && engine.Split(comment) == nil {
			commands = append(commands, comment)
		}
		statement, err := engine.Prepare(command)
		if err != nil || len(statement.Markers()) == 0 {
			commands = append(commands, command)
			continue
		}
		rows := t.examples.rows
		if !isWrite(command) {
			rows = []map[string]string{t.examples.asked}
		}
		missing := slices.DeleteFunc(statement.Markers(), func(name string) bool { return rows[0][name] != "" })
		if len(missing) > 0 {
			unknown = append(unknown, missing...)
			commands = append(commands, command)
			continue
		}
		for _, row := range rows {
			commands = append(commands, strings.TrimSuffix(statement.Fill(row), ";")+";")
			changed = true
		}
	}
	if !changed {
		return script, unknown
	}
	return strings.Join(commands, "\n"), unknown
}

func isWrite(command string) bool {
	return slices.Contains([]string{"insert", "update", "begin"}, verb(command))
}
