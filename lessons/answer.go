package lessons

import (
	"cmp"
	"slices"
)

// candidateSelects is how many of the latest SELECTs are tried as the answer to a query.
const candidateSelects = 8

// answerTo is the SELECT that was taken for one of a design's queries. It has no text if there is none.
type answerTo struct {
	statement
	query int
	// columns are the places of the query's values in the SELECT's rows, or nil if they must be just those.
	columns []int
	// why says what is wrong with its rows.
	why string
	// near is set if it returns most of the right rows. Only then can it meet a budget.
	near bool
}

// chooseSelects takes for each query the latest SELECT that answers it rightly or, failing that, the best try.
func (t *Task) chooseSelects(d *design, selects []statement) {
	tries := make([][]answerTo, len(t.challenge.Queries))
	right := map[string]bool{}
	d.selects = make([]answerTo, len(tries))
	for i, q := range t.challenge.Queries {
		for _, s := range selects {
			if q.fit(s) == 0 && len(q.Given) > 0 || s.usesOtherThan(q.Given) || len(tries[i]) == candidateSelects {
				continue
			}
			try := t.try(d, i, s)
			if try.why == "" {
				d.selects[i], right[s.text] = try, true
				break
			}
			tries[i] = append(tries[i], try)
		}
	}
	spare := slices.DeleteFunc(slices.Clone(selects), func(s statement) bool { return right[s.text] })
	for i := range d.selects {
		if d.selects[i].text == "" {
			d.selects[i] = t.bestTry(d, i, tries, spare)
		}
	}
}

// fit counts the query's markers that a SELECT uses.
func (q *Query) fit(s statement) int {
	return len(slices.DeleteFunc(slices.Clone(q.Given), func(name string) bool {
		return !slices.Contains(s.Markers(), name)
	}))
}

// bestTry picks the wrong SELECT to tell the student about. Those that are not spare answer other queries.
func (t *Task) bestTry(d *design, query int, tries [][]answerTo, spare []statement) (best answerTo) {
	q := &t.challenge.Queries[query]
	for _, try := range tries[query] {
		isSame := func(s statement) bool { return s.text == try.text }
		if slices.ContainsFunc(spare, isSame) && (try.near || !t.isForAnother(d, try, tries)) &&
			(best.text == "" || q.fit(try.statement) > q.fit(best.statement)) {
			best = try
		}
	}
	if best.text != "" {
		return best
	}
	best.why = "You have not yet run a successful SELECT for this."
	if len(spare) == 0 || len(q.Given) == 0 {
		return best
	}
	latest := spare[0]
	known := slices.ContainsFunc(t.challenge.Queries, func(other Query) bool {
		return !latest.usesOtherThan(other.Given)
	})
	if len(latest.Markers()) == 0 {
		best.why += " Your latest SELECT has no markers, so the checker cannot ask it about other values."
	} else if !known {
		extra := slices.DeleteFunc(latest.Markers(), func(name string) bool { return slices.Contains(q.Given, name) })
		best.why += " Your latest SELECT uses :" + extra[0] + ", which the program does not know when it asks this."
	}
	return best
}

// isForAnother reports whether a SELECT was more likely meant for another query: it is nearly right for that one, or
// it has only the markers of one that needs fewer.
func (t *Task) isForAnother(d *design, try answerTo, tries [][]answerTo) bool {
	q := &t.challenge.Queries[try.query]
	for i, other := range t.challenge.Queries {
		nearly := slices.ContainsFunc(tries[i], func(a answerTo) bool { return a.near && a.text == try.text })
		fits := len(other.Given) < len(q.Given) && !try.usesOtherThan(other.Given)
		unanswered := d.selects[i].text == "" || d.selects[i].why != ""
		if nearly || fits && (unanswered || len(other.Given) == q.fit(try.statement)) {
			return true
		}
	}
	return false
}

// try asks a SELECT with each of a query's samples, on the whole of the data and on its first part.
func (t *Task) try(d *design, query int, s statement) answerTo {
	q, samples := &t.challenge.Queries[query], t.trial.samples[query]
	a := answerTo{statement: s, query: query}
	c := d.cluster.clone()
	results := make([][][]*string, len(samples))
	for i, sample := range samples {
		o := &outcome{Result: s.exec(c, sample.values), actor: "Your SELECT"}
		if o.Error != nil {
			a.why = o.failed(o.Error)
			return a
		}
		results[i] = o.Rows
	}
	if q.needs {
		a.columns = findColumns(len(q.returns), samples, results)
	}
	found, wanted := 0, 0
	for i, sample := range samples {
		a.why = cmp.Or(a.why, sample.mistake(q, results[i], a.columns))
		found += min(sample.limit, sample.among(pickColumns(results[i], a.columns)))
		wanted += sample.limit
	}
	a.near = 2*found >= wanted
	// A number that was written into the answer cannot be right for both amounts of data.
	c = d.early.clone()
	for _, sample := range t.trial.earlySamples[query] {
		if a.why != "" {
			break
		}
		if why := sample.mistake(q, s.exec(c, sample.values).Rows, a.columns); why != "" {
			a.why, a.near = "The checker also asked when only a part of the rows had been written. "+why, false
		}
	}
	return a
}

// findColumns says which column of a SELECT holds each wanted value: the one that agrees with it most often.
// A value that no column holds gets -1.
func findColumns(wanted int, samples []sample, results [][][]*string) []int {
	columns := slices.Repeat([]int{-1}, wanted)
	for j := range columns {
		var scores []int
		for i, s := range samples {
			values := map[string]bool{}
			for _, row := range s.want {
				values[show(row[j])] = true
			}
			for r, row := range results[i] {
				scores = append(scores, make([]int, len(row)-len(scores))...)
				for k, v := range row {
					if values[show(v)] {
						scores[k]++
					}
					if r < len(s.want) && show(v) == show(s.want[r][j]) {
						scores[k]++
					}
				}
			}
		}
		if len(scores) > 0 && slices.Max(scores) > 0 {
			columns[j] = slices.Index(scores, slices.Max(scores))
		}
	}
	return columns
}

func pickColumns(rows [][]*string, columns []int) [][]*string {
	if columns == nil {
		return rows
	}
	picked := make([][]*string, len(rows))
	for i, row := range rows {
		picked[i] = make([]*string, len(columns))
		for j, k := range columns {
			if k >= 0 {
				picked[i][j] = row[k]
			}
		}
	}
	return picked
}

// ask runs a design's SELECT with each of its query's samples. It explains the first claim that does not hold, if any.
func (t *Task) ask(c *cluster, d *design, a answerTo, claims []claim) string {
	actor := "Your SELECT"
	if len(d.selects) > 1 {
		actor = "Your query " + quote(a.text)
	}
	for i, sample := range t.trial.samples[a.query] {
		o := &outcome{Result: a.exec(c, sample.values), cluster: c, actor: actor, tables: d.tablesRead()}
		o.mistake = sample.mistake(&t.challenge.Queries[a.query], o.Rows, a.columns)
		if why := a.falls(o, claims); why != "" {
			return why
		}
		if i == 0 {
			// The state of the table is the same for every sample.
			claims = slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !c.isAboutResult() })
		}
	}
	return ""
}

func (d *design) tablesRead() int {
	tables := map[string]bool{}
	for _, s := range d.selects {
		tables[s.table] = true
	}
	delete(tables, "")
	return len(tables)
}

func (s statement) falls(o *outcome, claims []claim) string {
	if o.Error != nil && !expectsError(claims) {
		return o.failed(o.Error)
	}
	wantsRightAnswer := func(c claim) bool { return c.name == "answer" && c.value == "right" }
	if at := slices.IndexFunc(claims, wantsRightAnswer); at >= 0 && o.mistake != "" {
		return cmp.Or(claims[at].otherwise, o.mistake)
	}
	o.cluster.focus.Table, o.cluster.focus.Key = s.table, ""
	return shortfall(claims, o)
}
