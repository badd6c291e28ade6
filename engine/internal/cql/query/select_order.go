package query

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
)

// sortColumn is one column of ORDER BY.
type sortColumn struct {
	*schema.Column
	reverses bool
	offset   int
}

const onlyDirection = "ORDER BY does not sort: it reads a partition's rows forwards or backwards."

// prepareOrder decides the direction of the read.
func (s selectPreparer) prepareOrder() error {
	if len(s.statement.OrderBy) == 0 || s.ranking != nil {
		return nil
	}
	order, err := s.sortColumns()
	if err != nil {
		return err
	}
	if err := s.checkOrderedRead(order); err != nil {
		return err
	}
	next := 0
	for _, column := range order {
		if err := s.checkSortColumn(column, next, order); err != nil {
			return err.At(column.offset)
		}
		next = column.Position + 1
	}
	s.reversed = order[0].reverses
	if i := slices.IndexFunc(order, func(c sortColumn) bool { return c.reverses != s.reversed }); i >= 0 {
		return s.where.Mark(invalid(order[i].offset, "Unsupported order by relation"), "other direction",
			order[i].Column).
			Hintf("%s That gives either %s or %s. Any other mix needs a table with that CLUSTERING ORDER.",
				onlyDirection, directions(order, false), directions(order, true))
	}
	if s.where.HasPartitionIn() {
		s.sortBy = order
		if s.statement.JSON && len(s.statement.Selectors) == 0 && s.grouping == nil {
			s.scope.Differs(difference.JSONOrder)
		}
	}
	return nil
}

// sortColumns resolves ORDER BY. A column that is named again keeps its place and takes the later direction.
func (s selectPreparer) sortColumns() (order []sortColumn, err error) {
	for _, ordering := range s.statement.OrderBy {
		column, err := s.column(ordering.Column)
		if err != nil {
			return nil, err
		}
		sorted := sortColumn{column, ordering.Descending != column.Descending, ordering.Column.Offset()}
		if i := slices.IndexFunc(order, func(c sortColumn) bool { return c.Column == column }); i >= 0 {
			order[i] = sorted
		} else {
			order = append(order, sorted)
		}
	}
	return order, nil
}

func (s *selectPlan) checkOrderedRead(order []sortColumn) error {
	switch key := s.table.PartitionKey; {
	case s.where.UsesIndex():
		return invalid(order[0].offset, "ORDER BY with 2ndary indexes is not supported, except for ANN queries.").
			Hintf("An index returns rows in the order of their tokens. %s", s.sortedTable(order))
	case s.where.Scans():
		err := invalid(order[0].offset,
			"ORDER BY is only supported when the partition key is restricted by an EQ or an IN.")
		missing := slices.DeleteFunc(slices.Clone(key), s.where.Fixes)
		fix := "Add " + restrict.Equations(missing) + "."
		if order[0].Kind != schema.Clustering {
			fix = s.sortedTable(order)
		}
		return s.where.Mark(err, "needs =", missing...).
			Hintf("Rows are sorted only inside a partition; the partitions of %s lie in the order of their tokens. %s",
				s.table.Name, fix)
	default:
		return nil
	}
}

// checkSortColumn refuses a column that is not the next in the clustering key, apart from any that are fixed.
func (s *selectPlan) checkSortColumn(column sortColumn, next int, order []sortColumn) *fault.Error {
	const outOfOrder = "Order by currently only supports the ordering of columns following their " +
		"declared order in the PRIMARY KEY"
	var err *fault.Error
	switch {
	case column.Kind != schema.Clustering:
		err = fault.Invalid.Errorf(
			"Order by is currently only supported on the clustered columns of the PRIMARY KEY, got %s", column.Name)
		err = s.where.Mark(err, "not clustering", column.Column)
	case column.Position < next:
		err = s.where.Mark(fault.Invalid.Errorf(outOfOrder), "out of order", column.Column)
	default:
		skipped := slices.DeleteFunc(slices.Clone(s.table.Clustering[next:column.Position]), s.where.Fixes)
		if len(skipped) == 0 {
			return nil
		}
		err = s.where.Mark(fault.Invalid.Errorf(outOfOrder), "skipped", skipped...)
	}
	return err.Hintf("%s %s %s", onlyDirection, restrict.SortOrder(s.table), s.sortedTable(order))
}

// sortedTable suggests a key that would give the order.
func (s *selectPlan) sortedTable(order []sortColumn) string {
	columns := make([]*schema.Column, len(order))
	for i, column := range order {
		columns[i] = column.Column
	}
	if key := s.where.KeyFor(columns); key != "" {
		return "A table with " + key + " would keep its rows in this order."
	}
	return "Sort in the application, or keep a table whose partitions, such as days or categories, are clustered by " +
		restrict.List(columns) + "."
}

func directions(order []sortColumn, reversed bool) string {
	words := make([]string, len(order))
	for i, column := range order {
		words[i] = column.Name + " ASC"
		if column.Descending != reversed {
			words[i] = column.Name + " DESC"
		}
	}
	return "(" + strings.Join(words, ", ") + ")"
}

func (s *selecting) checkPaging() error {
	if s.sortBy == nil || s.PageSize == 0 || s.grouping == nil && s.skipsRead() {
		return nil
	}
	return invalid(s.sortBy[0].offset,
		"Cannot page queries with both ORDER BY and a IN restriction on the partition key; "+
			"you must either remove the ORDER BY or the IN and sort client side, or disable paging for this query").
		Hintf("To sort across partitions the coordinator needs all their rows at once. "+
			"Run PAGING OFF first, or read one %s at a time.",
			spelling.QuoteName(s.table.PartitionKey[0].Name))
}

// skipsRead reports whether Cassandra sees at once that the query has no rows.
func (s *selecting) skipsRead() bool {
	return len(s.command.Keys) == 0 || len(s.command.Slices) == 0 && s.where.DropsEmptyRead()
}

// compareClustering orders rows of different partitions. A partition with only static cells has no row.
func (s *selectPlan) compareClustering(a, b sortable) int {
	for _, column := range s.sortBy {
		var x, y []byte
		if a.source != nil {
			x = a.source.Clustering.Value(column.Position)
		}
		if b.source != nil {
			y = b.source.Clustering.Value(column.Position)
		}
		// A partition without rows comes first in stored order, whichever way the column is sorted.
		if (column.Descending && x != nil && y != nil) != column.reverses {
			x, y = y, x
		}
		if order := column.Type.Compare(x, y); order != 0 {
			return order
		}
	}
	return 0
}
