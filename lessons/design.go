package lessons

import (
	"cmp"
	"slices"
	"strings"

	"ringside/engine"
)

// design is what is picked out of an attempt at a design challenge, and the fresh cluster that holds it.
type design struct {
	// cluster has all the data, and early has its first part.
	cluster, early *cluster
	// schema is the commands that made the cluster's schema and settings.
	schema []typedCommand
	writes []statement
	// selects answer the challenge's queries in turn.
	selects []answerTo
}

type statement struct {
	typedCommand
	*engine.Statement
}

func (s statement) exec(c *cluster, values engine.Named) engine.Result {
	c.use(s.keyspace)
	return c.engine.ExecPrepared(s.Statement, values)
}

func (s statement) usesOtherThan(markers []string) bool {
	return slices.ContainsFunc(s.Markers(), func(name string) bool { return !slices.Contains(markers, name) })
}

func (t *Task) judgeDesign(a *attempt) Verdict {
	var verdict Verdict
	d, selects := t.pick(a)
	unready := t.loadOnce(d)
	var used []deed
	for _, w := range d.writes {
		verdict.Writes = append(verdict.Writes, w.text)
	}
	d.selects = slices.Repeat([]answerTo{{why: unready}}, len(t.challenge.Queries))
	if unready == "" {
		t.chooseSelects(d, selects)
	}
	for i, chosen := range d.selects {
		why := chosen.why
		if chosen.text == "" && a.selectRefused && unready == "" {
			why = "Your latest SELECT was refused, so it does not count."
		}
		finding := Finding{Name: t.challenge.Queries[i].Ask, Met: why == "", Why: why, Statement: chosen.text}
		verdict.Findings = append(verdict.Findings, finding)
		if chosen.text != "" {
			used = append(used, deed{text: chosen.text})
			for _, text := range engine.Split(d.cluster.engine.Clone().Exec("DESCRIBE " + quoted(chosen.table)).Text) {
				used = append(used, deed{text: text})
			}
		}
	}
	for _, p := range t.challenge.probes {
		verdict.find(p.name, t.probeDesign(p, d))
	}
	for _, w := range d.writes {
		used = append(used, deed{text: w.text, wrote: true})
	}
	t.applyRules(&verdict, used, "Find a design that does not need it.")
	return verdict
}

func quoted(table string) string { return `"` + strings.Replace(table, ".", `"."`, 1) + `"` }

// pick builds the student's schema on a fresh cluster. It takes the latest write with markers for
// each table, and returns the SELECTs too, newest first. Whatever no longer runs on that schema is dropped.
func (t *Task) pick(a *attempt) (d *design, selects []statement) {
	d = &design{cluster: t.start.clone()}
	for _, command := range a.done {
		shapes := slices.Contains([]string{"create", "alter", "drop", "consistency", "paging"}, verb(command.text))
		if shapes || mentions(command.text, "sim set materialized_views_enabled") {
			d.cluster.use(command.keyspace)
			d.cluster.run(command.text)
			d.schema = append(d.schema, command)
		}
	}
	for _, command := range slices.Backward(a.done) {
		prepared, err := engine.Prepare(command.text)
		if err != nil {
			continue
		}
		s := statement{command, prepared}
		replaced := slices.ContainsFunc(d.writes, func(w statement) bool { return w.table == s.table })
		if verb(s.text) == "select" && t.stillRuns(s, d) {
			selects = append(selects, s)
		} else if isWrite(s.text) && len(s.Markers()) > 0 && !replaced && t.stillRuns(s, d) {
			d.writes = slices.Insert(d.writes, 0, s)
		}
	}
	return d, selects
}

func (t *Task) stillRuns(s statement, d *design) bool {
	c := d.cluster.clone()
	c.use(s.keyspace)
	filled, _ := t.Fill(s.text)
	_, failures := c.play(filled, nil)
	return failures == nil
}

// loadOnce is like load, but reuses the last loaded cluster if only the SELECTs have changed since then.
func (t *Task) loadOnce(d *design) string {
	sameWrite := func(a, b statement) bool { return a.typedCommand == b.typedCommand }
	last := t.loaded
	if last != nil && slices.Equal(last.schema, d.schema) && slices.EqualFunc(last.writes, d.writes, sameWrite) {
		d.cluster, d.early = last.cluster, last.early
		return ""
	}
	why := t.load(d)
	if why == "" {
		t.loaded = d
	}
	return why
}

// load writes the trial's rows through the design, and says why it could not.
func (t *Task) load(d *design) string {
	if len(d.writes) == 0 {
		if slices.ContainsFunc(d.schema, func(command typedCommand) bool {
			return mentions(command.text, "CREATE TABLE")
		}) {
			return "Now run an INSERT or UPDATE that uses the markers."
		}
		return "Create a table, then run an INSERT or UPDATE that uses the markers."
	}
	for _, w := range d.writes {
		d.cluster.engine.Exec("TRUNCATE " + quoted(w.table))
	}
	for i, r := range t.trial.records {
		for _, w := range d.writes {
			if result := w.exec(d.cluster, t.named(r)); result.Error != nil {
				return "For one of the checker's rows, your write failed with the error " +
					quote(result.Error.Error()) + "."
			}
		}
		if wait := t.challenge.data.wait; wait != "" {
			if result := d.cluster.engine.Exec("sim wait " + wait); result.Error != nil {
				return "The data's wait is wrong. " + result.Error.Error()
			}
		}
		if i+1 == t.trial.earlyRows {
			d.early = d.cluster.clone()
		}
	}
	return ""
}

func (t *Task) named(r record) engine.Named {
	values := make(engine.Named, len(r))
	for i, column := range t.challenge.data.columns {
		values[column.Name] = r[i].bound()
	}
	return values
}

// probeDesign tests a condition on a copy of the loaded design, and says why it does not hold.
func (t *Task) probeDesign(p probe, d *design) string {
	c, counts := d.cluster.clone(), slices.ContainsFunc(d.selects, func(s answerTo) bool { return s.near })
	for _, stage := range p.stages {
		c.use(t.start.engine.Keyspace())
		last, why := c.probe(stage.script, nil)
		if why != "" {
			return why
		}
		missing := len(d.writes) == 0
		for i, s := range d.selects {
			if stage.queries != nil && !slices.Contains(stage.queries, t.challenge.Queries[i].name) {
				continue
			}
			missing, counts = missing || s.text == "", counts && s.near
			if s.text != "" {
				why = cmp.Or(why, t.ask(c, d, s, stage.claims))
			}
		}
		if slices.Contains(stage.queries, writeQuery) {
			why = cmp.Or(why, t.writeAgain(c, d, stage.claims))
		}
		if why != "" && last.Command != "" {
			return "The checker ran " + quote(last.Command) + ". " + why
		}
		if missing {
			why = cmp.Or(why, "This is checked after you run a write, and a SELECT for each question.")
		}
		if why != "" {
			return why
		}
	}
	if !counts {
		return "This is checked when your design returns the right rows."
	}
	return ""
}

// writeAgain tests claims about a design's writes, with the last row of the data.
func (t *Task) writeAgain(c *cluster, d *design, claims []claim) (why string) {
	last := t.named(t.trial.records[len(t.trial.records)-1])
	for _, w := range d.writes {
		mark := c.engine.Mark()
		o := &outcome{Result: w.exec(c, last), cluster: c, actor: "Your write to " + w.table, tables: d.tablesRead()}
		o.effects = c.engine.EffectsSince(mark)
		why = cmp.Or(why, w.falls(o, claims))
	}
	return why
}
