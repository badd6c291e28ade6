package chebotko

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/shell"
)

const mostQueries = 6

// Query is one way in which an application reads a table.
type Query struct {
	// Number is the 1 of Q1.
	Number int `json:"number"`
	// Title is the author's description, from a comment.
	Title string `json:"title,omitempty"`
	// Where is a SELECT's restrictions without their values, as in "day = ?". Order is its ORDER BY.
	Where []string `json:"where,omitempty"`
	Order string   `json:"order,omitempty"`
	// Keyless is set if the SELECT does not give the whole partition key.
	Keyless bool `json:"keyless,omitempty"`
}

// queriesOf joins the queries that a table's comment lists with its SELECTs. If the comment lists any, it is taken to
// describe the SELECTs that give the key and have no title of their own.
func queriesOf(table *schema.Table, selects []Query) []Query {
	listed := labelsIn(table.Options.Comment)
	described := len(listed) > 0
	for _, q := range selects {
		i := slices.IndexFunc(listed[:min(len(listed), mostQueries)], func(other Query) bool {
			return q.Number > 0 && other.Number == q.Number
		})
		if i >= 0 {
			q.Title = cmp.Or(q.Title, listed[i].Title)
			listed[i] = q
		} else if !described || q.Keyless || q.Number > 0 {
			listed = append(listed, q)
		}
	}
	return listed
}

// labelsIn reads a text such as "Q1. Find a hotel. Q2: Find its rooms", as Cassandra's manual writes in comments.
func labelsIn(text string) []Query {
	queries, titles := []Query{}, [][]string{}
	for word := range strings.FieldsSeq(text) {
		digits, isLabel := strings.CutPrefix(strings.TrimRight(word, ".:,"), "Q")
		number, _ := strconv.Atoi(digits)
		// Without a mark after it, Q3 in the middle of a title may be a quarter of the year.
		if isLabel && number > 0 && (len(queries) == 0 || len(word) > len(digits)+1) {
			queries, titles = append(queries, Query{Number: number}), append(titles, nil)
		} else if last := len(titles) - 1; last >= 0 {
			titles[last] = append(titles[last], word)
		} else {
			break
		}
	}
	for i := range queries {
		queries[i].Title = strings.TrimRight(strings.Join(titles[i], " "), ";,")
	}
	return queries
}

// findSelects gives each table's different SELECTs, of those that the table would accept now.
func findSelects(session *shell.Session, keyspace *schema.Keyspace, scripts []string) map[*schema.Table][]Query {
	found, seen := map[*schema.Table][]Query{}, map[string]bool{}
	// The scripts may start after the USE.
	inUse := keyspace.Name
	for _, script := range scripts {
		scanner, end := syntax.NewScanner(script), 0
		for command, more := scanner.Next(); more; command, more = scanner.Next() {
			before := script[end:command.Start]
			end = command.End
			if use, isUse := command.Statement.(*syntax.Use); isUse {
				inUse = use.Keyspace.Name
			} else if syntax.SimCommand(command.Statement) == "reset" {
				clear(found)
				clear(seen)
			}
			s, isSelect := command.Statement.(*syntax.Select)
			if !isSelect || cmp.Or(s.Table.Keyspace, inUse) != keyspace.Name || keyspace.Table(s.Table.Name) == nil {
				continue
			}
			table := keyspace.Table(s.Table.Name)
			q := describe(s, table, before)
			id := strings.Join(append(slices.Sorted(slices.Values(q.Where)), table.Name, q.Order, q.Title), "\x00")
			// A SELECT of everything is usually only a look at the data.
			if seen[id] || len(q.Where) == 0 && q.Number == 0 || !accepts(session, table, script[command.Start:end]) {
				continue
			}
			seen[id], found[table] = true, append(found[table], q)
		}
	}
	return found
}

func accepts(session *shell.Session, table *schema.Table, text string) bool {
	command, _ := syntax.Parse(text) // The scanner has parsed the same text.
	if s, isSelect := command.Statement.(*syntax.Select); isSelect {
		s.Table.Keyspace = table.Keyspace
	}
	_, refusal := session.Describe(&shell.Prepared{Text: text, Command: command})
	return refusal == nil
}

// describe takes a SELECT's title from the last line before it, if that is a comment such as "-- Q1. Find a hotel".
func describe(s *syntax.Select, table *schema.Table, before string) (q Query) {
	before = strings.TrimSpace(before)
	if labels := labelsIn(strings.Trim(before[strings.LastIndex(before, "\n")+1:], "-/* \t")); len(labels) > 0 {
		q = labels[0]
	}
	given := map[string]bool{}
	for _, relation := range s.Where {
		subject := relation.Column.String()
		if len(relation.Columns) > 0 {
			subject = "(" + joined(relation.Columns, syntax.Ident.String) + ")"
		}
		if relation.Subject == syntax.OnToken {
			subject = "token" + subject
		}
		if relation.Subject == syntax.OnColumn && (relation.Op == syntax.Eq || relation.Op == syntax.In) {
			given[relation.Column.Name] = true
		}
		q.Where = append(q.Where, subject+" "+relation.Op.String()+" ?")
	}
	q.Order = joined(s.OrderBy, func(by syntax.Ordering) string {
		if by.Descending {
			return by.Column.String() + " DESC"
		}
		return by.Column.String()
	})
	q.Keyless = slices.ContainsFunc(table.PartitionKey, func(column *schema.Column) bool { return !given[column.Name] })
	return q
}

func joined[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

// numberQueries gives each query without a number the lowest one that is free, and sorts the tables by their queries.
func numberQueries(tables []Table) {
	taken := map[int]bool{0: true}
	for _, table := range tables {
		for _, q := range table.Queries {
			taken[q.Number] = true
		}
	}
	free := 0
	for _, table := range tables {
		for i := range table.Queries {
			if table.Queries[i].Number > 0 {
				continue
			}
			for taken[free] {
				free++
			}
			table.Queries[i].Number, taken[free] = free, true
		}
		slices.SortStableFunc(table.Queries, func(a, b Query) int { return cmp.Compare(a.Number, b.Number) })
	}
	slices.SortStableFunc(tables, func(a, b Table) int {
		if len(a.Queries) == 0 || len(b.Queries) == 0 {
			return len(b.Queries) - len(a.Queries)
		}
		return cmp.Compare(a.Queries[0].Number, b.Queries[0].Number)
	})
}
