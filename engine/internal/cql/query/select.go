package query

import (
	"slices"

	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// selectPlan is a prepared SELECT.
type selectPlan struct {
	statement *syntax.Select
	// guarded is the table whose permissions count. For a view, that is its base table.
	table, guarded *schema.Table
	selection      *expr.Selection
	where          *restrict.Where
	// grouping is nil unless rows are aggregated.
	grouping *grouping
	reversed bool
	// sortBy is set when ORDER BY must merge several partitions, and ranking for ANN OF.
	sortBy  []sortColumn
	ranking *ranking
	// The limits are unset if the statement leaves them out.
	limitTerm, perPartitionLimitTerm expr.Ref
}

// selectPreparer builds a selectPlan.
type selectPreparer struct {
	*preparer
	*selectPlan
	onlyStatics bool
}

func (p *preparer) prepareSelect(statement *syntax.Select) (*selectPlan, error) {
	table, err := p.useTable(statement.Table)
	if err != nil {
		return nil, err
	}
	s := selectPreparer{preparer: p, selectPlan: &selectPlan{statement: statement, table: table, guarded: table}}
	if table.View != nil {
		s.guarded = p.scope.Keyspace.Table(table.View.Base)
	}
	s.onlyStatics, err = expr.OnlyStatics(p.scope, statement.Selectors)
	if err != nil {
		return nil, err
	}
	// The steps are in Cassandra's order, which decides the refusal of a query with several faults.
	for _, step := range [...]func() error{
		s.findOrderColumns, s.prepareRanking, s.restrict, s.prepareSelection, s.checkDistinct, s.prepareGrouping,
		s.prepareOrder,
		s.checkFiltering, s.prepareLimits,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s.selectPlan, nil
}

func (s selectPreparer) findOrderColumns() error {
	_, err := s.sortColumns()
	return err
}

func (s selectPreparer) restrict() (err error) {
	facts := restrict.Statement{
		Offset:         s.statement.Table.Offset(),
		OnlyStatics:    s.onlyStatics,
		AllowFiltering: s.statement.AllowFiltering,
		Ordered:        s.ordered,
	}
	if s.ranking != nil {
		facts.Ranked = s.ranking.column
	}
	s.where, err = restrict.New(s.scope, s.statement.Where, facts)
	return err
}

func (s selectPreparer) prepareSelection() (err error) {
	s.selection, err = expr.NewSelection(s.scope, s.statement.Selectors, s.statement.JSON)
	if err == nil {
		s.where.Selected = s.selection.Needs
	}
	return err
}

func isOfRow(column *schema.Column) bool {
	return column.Kind == schema.Clustering || column.Kind == schema.Regular
}

func (s *selectPlan) checkDistinct() error {
	if !s.statement.Distinct {
		return nil
	}
	const meaning = "DISTINCT does not remove duplicates: it returns one row for each partition."
	at, key := s.statement.Offset(), s.table.PartitionKey
	if limit := s.statement.PerPartitionLimit; limit != nil {
		return invalid(limit.Offset(), "PER PARTITION LIMIT is not allowed with SELECT DISTINCT queries").
			Hintf("%s Leave the limit out.", meaning)
	}
	if s.where.HasRows() {
		return invalid(s.where.Offset,
			"SELECT DISTINCT with WHERE clause only supports restriction by partition key and/or static columns.").
			Hintf("%s To test rows, leave out DISTINCT and add PER PARTITION LIMIT 1.", meaning)
	}
	if i := slices.IndexFunc(s.selection.Needs, isOfRow); i >= 0 {
		column := s.selection.Needs[i]
		err := invalid(at, "SELECT DISTINCT queries must only request partition key columns and/or "+
			"static columns (not %s)", column.Name)
		return s.where.Mark(err, "not per partition", column).
			Hintf("%s Here that is each %s. To list the values of %s, keep a table partitioned by it.",
				meaning, restrict.Group(key), column.Name)
	}
	for _, column := range key {
		if s.where.Scans() && !slices.Contains(s.selection.Needs, column) {
			err := invalid(at, "SELECT DISTINCT queries must request all the partition key columns (missing %s)",
				column.Name)
			return s.where.Mark(err, "not selected", column).Hintf("%s Select all of %s.", meaning, restrict.List(key))
		}
	}
	return nil
}

func (s *selectPlan) checkFiltering() error { return s.where.CheckFiltering() }

func (s selectPreparer) prepareLimits() (err error) {
	s.limitTerm, err = s.prepareLimit(s.statement.Limit, "[limit]")
	if err != nil {
		return err
	}
	s.perPartitionLimitTerm, err = s.prepareLimit(s.statement.PerPartitionLimit, "[per_partition_limit]")
	return err
}

func (p *preparer) prepareLimit(term syntax.Term, receiver string) (expr.Ref, error) {
	const hint = "Give a limit of 1 or more, or leave it out for all rows."
	return p.scope.CheckedTerm(term, receiver, types.Int, func(value []byte) error {
		switch {
		case value == nil:
			return invalid(term.Offset(), "Invalid null value of limit").Hintf(hint)
		case !expr.IsUnset(value) && types.Int64(value) <= 0:
			return invalid(term.Offset(), "LIMIT must be strictly positive").Hintf(hint)
		default:
			return nil
		}
	})
}
