package rekey

import (
	"cmp"
	"slices"
	"strings"

	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/shell"
)

// Cost is what the query does on one table.
type Cost struct {
	Partitions int `json:"partitions"`
	Nodes      int `json:"nodes"`
	// Filtering is set if Cassandra runs the query only with ALLOW FILTERING. The counts are then with it.
	Filtering bool `json:"filtering,omitempty"`
	// Failure is Cassandra's message, if the query fails even so.
	Failure string `json:"failure,omitempty"`
}

// lastQuery is the latest SELECT of either table, or else one of every row.
func lastQuery(scripts []string, original, shown *schema.Table) (last *syntax.Select) {
	for _, script := range slices.Backward(scripts) {
		scanner := syntax.NewScanner(script)
		for command, more := scanner.Next(); more; command, more = scanner.Next() {
			s, isSelect := command.Statement.(*syntax.Select)
			if !isSelect || command.Err != nil || len(command.Markers) > 0 {
				continue
			}
			isNamed := s.Table.Name == original.Name || s.Table.Name == shown.Name
			if isNamed && cmp.Or(s.Table.Keyspace, shown.Keyspace) == shown.Keyspace {
				// The scanner may use a statement's tree again for a later command.
				own, _ := syntax.Parse(script[command.Start:command.End])
				last, _ = own.Statement.(*syntax.Select)
			}
		}
		if last != nil {
			return last
		}
	}
	return &syntax.Select{}
}

// costOf tries the query on a table, and gives its text, which has ALLOW FILTERING only if it needs that.
func costOf(session *shell.Session, query *syntax.Select, table *schema.Table) (Cost, string) {
	plain := format(query, table)
	var failure string
	for i, text := range []string{plain + ";", plain + " ALLOW FILTERING;"} {
		outcome := run(session.Clone(), text)
		if outcome.Err == nil {
			stats := outcome.Request.Stats()
			return Cost{Partitions: stats.Partitions, Nodes: len(stats.Nodes), Filtering: i > 0}, text
		}
		failure = outcome.Err.Message
	}
	return Cost{Failure: failure}, plain + ";"
}

// format writes a SELECT for another table, up to where ALLOW FILTERING would stand.
func format(s *syntax.Select, table *schema.Table) string {
	var selectors, groups, order []string
	for _, selector := range s.Selectors {
		text := selector.Term.String()
		if selector.Alias.Name != "" {
			text += " AS " + selector.Alias.String()
		}
		selectors = append(selectors, text)
	}
	for _, term := range s.GroupBy {
		groups = append(groups, term.String())
	}
	for _, by := range s.OrderBy {
		how := direction(by.Descending)
		if by.ANN != nil {
			how = " ANN OF " + by.ANN.String()
		}
		order = append(order, by.Column.String()+how)
	}
	text := "SELECT"
	if s.JSON {
		text += " JSON"
	}
	if s.Distinct {
		text += " DISTINCT"
	}
	for _, clause := range [][2]string{
		{" ", cmp.Or(strings.Join(selectors, ", "), "*")},
		{" FROM ", table.QuotedName()},
		{" WHERE ", syntax.Where(s.Where).String()},
		{" GROUP BY ", strings.Join(groups, ", ")},
		{" ORDER BY ", strings.Join(order, ", ")},
		{" PER PARTITION LIMIT ", optional(s.PerPartitionLimit)},
		{" LIMIT ", optional(s.Limit)},
	} {
		if clause[1] != "" {
			text += clause[0] + clause[1]
		}
	}
	return text
}

func optional(term syntax.Term) string {
	if term == nil {
		return ""
	}
	return term.String()
}
