package lessons

import (
	"cmp"
	"slices"
	"strings"

	"ringside/engine"
)

// candidateSelects is how many of the latest SELECTs are tried as the answer to a query.
const candidateSelects = 8

// design is what is picked out of an attempt at a design challenge, and the fresh cluster that holds it.
type design struct {
	cluster *cluster
	// schema is the commands that made the cluster's schema and settings.
	schema []typedCommand
	writes []statement
	// selects answer the challenge's queries in turn. One that is missing has no text.
	selects []statement
	// near says which of them return mostly the right rows. Only those can meet a budget.
	near []bool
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
	var used []string
	for _, w := range d.writes {
		verdict.Writes = append(verdict.Writes, w.text)
	}
	for i, q := range t.challenge.Queries {
		chosen, why := statement{}, unready
		if why == "" {
			chosen, why = t.chooseSelect(d, i, selects)
			if chosen.text == "" && a.selectRefused {
				why = "Your latest SELECT was refused, so it does not count. " + why
			}
		}
		d.selects = append(d.selects, chosen)
		d.near = append(d.near, why == "" || chosen.text != "" && t.isNear(d, i, chosen))
		finding := Finding{Name: q.Ask, Met: why == "", Why: why, Statement: chosen.text}
		verdict.Findings = append(verdict.Findings, finding)
		if chosen.text != "" {
			used = append(used, chosen.text)
			used = append(used, engine.Split(d.cluster.engine.Clone().Exec("DESCRIBE "+quoted(chosen.table)).Text)...)
		}
	}
	for _, p := range t.challenge.probes {
		verdict.find(p.name, t.probeDesign(p, d))
	}
	t.applyRules(&verdict, append(used, verdict.Writes...), "Find a design without it.")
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
		d.cluster = last.cluster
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
	for _, r := range t.trial.records {
		for _, w := range d.writes {
			if result := w.exec(d.cluster, t.named(r)); result.Error != nil {
				return "Your write failed on one of the checker's rows. " + result.Error.Error()
			}
		}
		if wait := t.challenge.data.wait; wait != "" {
			if result := d.cluster.engine.Exec("sim wait " + wait); result.Error != nil {
				return "The data's wait is wrong. " + result.Error.Error()
			}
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

// chooseSelect takes the latest SELECT that answers a query rightly or, failing that, the one that fits it best.
func (t *Task) chooseSelect(d *design, query int, selects []statement) (chosen statement, why string) {
	q := &t.challenge.Queries[query]
	fit := func(s statement) int {
		return len(slices.DeleteFunc(slices.Clone(q.Given), func(name string) bool {
			return !slices.Contains(s.Markers(), name)
		}))
	}
	selects = slices.DeleteFunc(slices.Clone(selects), func(s statement) bool {
		return fit(s) == 0 && len(q.Given) > 0 || s.usesOtherThan(q.Given)
	})
	why = "Run a SELECT that answers this."
	if len(q.Given) > 0 {
		why = "Run a SELECT that answers this, with no markers but :" + strings.Join(q.Given, ", :") + "."
	}
	for _, s := range selects[:min(len(selects), candidateSelects)] {
		mistake := t.ask(d.cluster.clone(), query, s, []claim{rightAnswer})
		if mistake == "" {
			return s, ""
		}
		// A SELECT with just the markers of another query was meant for that one.
		forAnother := fit(s) < len(q.Given) && slices.ContainsFunc(t.challenge.Queries, func(other Query) bool {
			return len(other.Given) == fit(s) && !s.usesOtherThan(other.Given)
		})
		if !forAnother && (chosen.text == "" || fit(s) > fit(chosen)) {
			chosen, why = s, mistake
		}
	}
	return chosen, why
}

// isNear reports whether a SELECT finds at least half of the rows that a query asks for, in any order.
func (t *Task) isNear(d *design, query int, s statement) bool {
	c, found, wanted := d.cluster.clone(), 0, 0
	for _, sample := range t.trial.samples[query] {
		found += min(sample.limit, sample.among(s.exec(c, sample.values).Rows))
		wanted += sample.limit
	}
	return 2*found >= wanted
}

var rightAnswer = claim{written: "answer", name: "answer", value: "right"}

// ask runs a SELECT with each of a query's samples. It explains the first claim that does not hold, if any.
func (t *Task) ask(c *cluster, query int, s statement, claims []claim) string {
	for i, sample := range t.trial.samples[query] {
		o := &outcome{Result: s.exec(c, sample.values), cluster: c}
		o.mistake = sample.mistake(&t.challenge.Queries[query], o.Rows)
		if why := s.falls(o, claims); why != "" {
			return why
		}
		if i == 0 {
			// The state of the table is the same for every sample.
			claims = slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !c.isAboutResult() })
		}
	}
	return ""
}

func (s statement) falls(o *outcome, claims []claim) string {
	if o.Error != nil && !expectsError(claims) {
		return "It failed. " + o.Error.Error()
	}
	wantsRightAnswer := func(c claim) bool { return c.name == "answer" && c.value == "right" }
	if o.mistake != "" && slices.ContainsFunc(claims, wantsRightAnswer) {
		return o.mistake
	}
	o.cluster.focus = engine.ViewQuery{Table: s.table}
	return shortfall(claims, o)
}

// probeDesign tests a condition on a copy of the loaded design, and says why it does not hold.
func (t *Task) probeDesign(p probe, d *design) (why string) {
	c, early := d.cluster.clone(), ""
	for _, stage := range p.stages {
		c.use(t.start.engine.Keyspace())
		if _, failures := c.play(stage.script, nil); failures != nil {
			return "The check met an error. " + failures[0].Error()
		}
		for i, q := range t.challenge.Queries {
			wanted := stage.queries == nil || slices.Contains(stage.queries, q.name)
			if d.selects[i].text == "" && (wanted || len(d.writes) == 0) {
				return "This is checked once you have a write, and a SELECT for each question."
			}
			if wanted && !d.near[i] {
				early = "This counts once your SELECT returns the right rows."
			}
			if wanted {
				why = cmp.Or(why, t.ask(c, i, d.selects[i], stage.claims))
			}
		}
		if slices.Contains(stage.queries, writeQuery) {
			last := t.named(t.trial.records[len(t.trial.records)-1])
			for _, w := range d.writes {
				why = cmp.Or(why, w.falls(&outcome{Result: w.exec(c, last), cluster: c}, stage.claims))
			}
		}
		if why != "" {
			return why
		}
	}
	if !slices.Contains(d.near, true) {
		return "This counts once your SELECT returns the right rows."
	}
	return early
}
