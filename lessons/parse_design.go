package lessons

import (
	"slices"
	"strings"
)

const (
	defaultRows = 300
	maxRows     = 20_000
	maxColumns  = 32
)

func (p *parser) data(body []string, opening int) *dataset {
	d := &dataset{rows: defaultRows}
	p.fields(body, opening+1, func(line int, field, value string) {
		name, cqlType, typed := strings.Cut(field, " ")
		switch {
		case field == "rows":
			d.rows = p.number(line, field, value, maxRows)
		case field == "wait":
			d.wait = value
		case !typed || !isName(name):
			p.problems.add(line, "expected `rows: 500`, `wait: 1m` or a column, such as `device text: d<1..20>`")
		case d.find(name) >= 0 || len(d.columns) == maxColumns:
			p.problems.add(line, "data has at most %d columns, each with a name of its own", maxColumns)
		default:
			c, err := d.parseColumn(Marker{Name: name, Type: strings.TrimSpace(cqlType)}, value)
			if err != nil {
				p.problems.add(line, "%v", err)
			}
			d.columns = append(d.columns, c)
		}
	})
	if len(d.columns) == 0 {
		p.problems.add(opening, "data needs a column, such as `device text: d<1..20>`")
	}
	return d
}

func isName(text string) bool {
	return text != "" && text[0] >= 'a' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

func (p *parser) query(name string, d *dataset, body []string, opening int) Query {
	q := Query{name: name, Given: []string{}, Listed: []string{}, Returns: []string{}, worth: Worth{Points: 1}}
	p.fields(body, opening+1, func(line int, field, value string) {
		switch field {
		case "ask":
			q.Ask = value
		case "limit":
			q.limit = p.number(line, field, value, maxRows)
		case "given", "knows":
			for _, name := range list(value) {
				q.addFilter(filter{column: p.column(d, line, name), operator: "=", marker: name}, field == "given")
			}
		case "where":
			p.where(&q, d, line, value)
		case "returns":
			q.returns = p.returns(d, line, value)
			q.Returns = q.returns
		case "needs":
			q.returns, q.needs = p.returns(d, line, value), true
		case "order":
			for _, item := range list(value) {
				name, descending := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(item), " asc"), " desc")
				q.order = append(q.order, ordering{column: p.column(d, line, name), descending: descending})
			}
		case "one per":
			q.onePer = list(value)
			for _, name := range q.onePer {
				p.column(d, line, name)
			}
		default:
			if !p.worth(&q.worth, line, field, value) {
				p.problems.add(line, "unknown query field %q: the fields are "+
					"ask, given, knows, where, returns, needs, order, limit, one per, points and hidden", field)
			}
		}
	})
	if q.Ask == "" || len(q.returns) == 0 {
		p.problems.add(opening, "a query needs `ask` and `returns`")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(q.Given)))) < len(q.Given) {
		p.problems.add(opening, "this query uses a marker twice")
	}
	return q
}

func (p *parser) column(d *dataset, line int, name string) int {
	i := d.find(name)
	if i < 0 {
		p.problems.add(line, "the data has no column %q", name)
	}
	return i
}

func (p *parser) where(q *Query, d *dataset, line int, value string) {
	for _, item := range list(value) {
		parts := strings.SplitN(item, " ", 3)
		if len(parts) < 3 || !slices.Contains([]string{"=", "<", "<=", ">", ">="}, parts[1]) {
			p.problems.add(line, "expected comparisons such as `at >= :since, status = open`")
			continue
		}
		f := filter{column: p.column(d, line, parts[0]), operator: parts[1], constant: parts[2]}
		if marker, ok := strings.CutPrefix(parts[2], ":"); ok {
			f.marker = marker
		}
		q.addFilter(f, true)
	}
}

func (p *parser) returns(d *dataset, line int, value string) []string {
	items := list(value)
	for _, item := range items {
		function, name := splitCall(item)
		if first, _ := splitCall(items[0]); (first == "") != (function == "") {
			p.problems.add(line, "a query returns columns or totals, and not both")
		} else if item != "count(*)" && !slices.Contains([]string{"", "sum", "min", "max"}, function) {
			p.problems.add(line, "the totals are count(*), sum, min and max")
		} else if item != "count(*)" {
			p.column(d, line, name)
		}
	}
	return items
}

func (q *Query) addFilter(f filter, listed bool) {
	q.filters = append(q.filters, f)
	if f.marker != "" {
		q.Given = append(q.Given, f.marker)
	}
	if f.marker != "" && listed {
		q.Listed = append(q.Listed, f.marker)
	}
}

// splitCall takes "sum(x)" apart. A plain column has no function.
func splitCall(item string) (function, column string) {
	if function, rest, ok := strings.Cut(item, "("); ok && function != "" {
		return function, strings.TrimSuffix(rest, ")")
	}
	return "", item
}
