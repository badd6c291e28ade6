package restrict

import (
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// The checks run in Cassandra's order, because a clause often breaks several rules at once.

func (w *Where) checkRead() error {
	indexed := w.Ranked != nil && w.VectorIndex() != nil || slices.ContainsFunc(w.all, w.isIndexed)
	lenient := indexed || w.AllowFiltering || w.Purpose == View
	w.scans = !w.areNamed(w.table.PartitionKey)
	if w.scans {
		if w.filtersPartition() && !lenient {
			return w.needsFiltering()
		}
		w.usesIndex = indexed &&
			(len(w.tokens) == 0 || w.filtersPartition() || slices.ContainsFunc(w.clustering, w.isIndexed))
	}
	if w.OnlyStatics && w.HasClustering() {
		return w.Mark(fault.Invalid.Errorf("Cannot restrict clustering columns when selecting only static columns"),
			"not needed", columnsOf(w.clustering)...).
			Hintf("A static column belongs to the partition, not to a row. "+
				"Leave %s out of WHERE, or select a column of the row too.", List(columnsOf(w.clustering))).
			At(w.clustering[0].relation.Offset())
	}
	isSlice := w.sliceLength() == len(w.clustering)
	if !isSlice && !lenient {
		return w.refuseClustering()
	}
	w.usesIndex = w.usesIndex || !isSlice && indexed
	w.filtersClustering = w.usesIndex || !isSlice
	if err := w.checkVectors(); err != nil {
		return err.At(w.Offset)
	}
	if len(w.others) > 0 || w.Ranked != nil {
		if !lenient {
			return w.needsFiltering()
		}
		w.usesIndex = w.usesIndex || indexed
	}
	if w.usesIndex && w.HasPartitionIn() {
		return fault.Invalid.Errorf(
			"Select on indexed columns and with IN clause for the PRIMARY KEY are not supported").
			Hintf("An index is searched in one partition or in all. Run one query for each value of %s.",
				List(w.table.PartitionKey)).At(w.Offset)
	}
	return nil
}

// filtersPartition reports whether the partition key is restricted in a way that names no partitions.
func (w *Where) filtersPartition() bool { return w.scans && len(w.partition) > 0 }

// sliceLength is how many of the clustering restrictions select neighbouring rows: = or IN on each
// column from the first, and then at most one range.
func (w *Where) sliceLength() int {
	position := 0
	for i := range w.clustering {
		r := &w.clustering[i]
		if r.onElements() || r.column().Position != position {
			return i
		}
		if r.names() {
			position += len(r.columns)
		}
	}
	return len(w.clustering)
}

// refuseClustering refuses clustering restrictions that are not a slice.
func (w *Where) refuseClustering() error {
	for _, r := range w.clustering {
		if r.onElements() {
			err := fault.Invalid.Errorf(
				"Clustering columns can only be restricted with CONTAINS with a secondary index or filtering")
			return w.Mark(err, "not a slice", r.column()).At(r.relation.Offset()).
				Hintf("Rows are sorted by the whole of %s, not by its elements. "+
					"Compare all of it with =, or add ALLOW FILTERING.", r.column().Name)
		}
	}
	for i, column := range columnsOf(w.clustering) {
		if skipped := w.table.Clustering[i]; skipped != column {
			err := fault.Invalid.Errorf(
				`PRIMARY KEY column "%s" cannot be restricted as preceding column "%s" is not restricted`,
				column.Name, skipped.Name)
			return w.Mark(err, "skipped", skipped).At(w.on(column).relation.Offset()).
				Hintf("%s Without %s, the rows with a given %s are not next to each other. Add %s = …%s",
					SortOrder(w.table), skipped.Name, column.Name, skipped.Name, w.alternatives())
		}
	}
	length := w.sliceLength()
	r := &w.clustering[length]
	return w.afterRange(&misplaced{"Clustering", r.column(), w.clustering[length-1].column(), r.relation.Offset()})
}

func (w *Where) checkVectors() *fault.Error {
	if w.Ranked == nil {
		// Cassandra looks only at the first vector column.
		var first *restriction
		for i := range w.others {
			r := &w.others[i]
			if r.column().Type.Kind == types.KindVector && (first == nil || inOrderOfTesting(*r, *first) < 0) {
				first = r
			}
		}
		if first != nil && w.anyIndex(first.column()) != nil {
			return fault.Invalid.Errorf("Vector indexes only support ANN queries").
				Hintf("Ask for the nearest vectors: ORDER BY %s ANN OF […] LIMIT 5.", first.column().Name)
		}
		return nil
	}
	if t := w.Ranked.Type; !t.IsFloatVector() {
		return fault.Invalid.Errorf("ANN ordering is only supported on float vector indexes").
			Hintf("%s is of type %s. ANN OF needs a column such as vector<float, 3>.", w.Ranked.Name, t)
	}
	if w.VectorIndex() == nil {
		return fault.Invalid.Errorf("ANN ordering by vector requires the column to be indexed").
			Hintf("Create the index first: %s", w.createIndex(w.Ranked, ""))
	}
	for _, column := range columnsOf(w.all) {
		if column.Kind == schema.PartitionKey && w.scans ||
			column.Kind != schema.PartitionKey && w.anyIndex(column) == nil {
			return w.Mark(fault.Invalid.Errorf(
				"ANN ordering by vector requires all restricted column(s) to be indexed"), "not indexed", column).
				Hintf("Beside ANN OF, WHERE may give the whole partition key and columns that have an SAI index. "+
					"%s is neither.", column.Name)
		}
	}
	return nil
}

// CheckFiltering refuses a SELECT whose scan or index would read rows only to discard them.
func (w *Where) CheckFiltering() error {
	if w.AllowFiltering || !w.scans && !w.usesIndex {
		return nil
	}
	filters := w.filters()
	if len(filters) == 0 && w.HasClustering() && w.Ranked == nil || len(filters) > 0 && !w.indexesAnswer(filters) {
		return w.needsFiltering()
	}
	return nil
}

// filters lists the restrictions that must be tested row by row, because they choose neither partitions nor a slice.
func (w *Where) filters() []restriction {
	var filters []restriction
	if w.scans {
		filters = append(filters, w.partition...)
	}
	if w.filtersClustering {
		filters = append(filters, w.clustering...)
	}
	return append(filters, w.others...)
}

func (w *Where) checkWrite() error {
	if len(w.tokens) > 0 && !w.areNamed(w.table.PartitionKey) {
		return fault.Invalid.Errorf("The token function cannot be used in WHERE clauses for %s statements", w.Purpose).
			Hintf("%s", w.writeHint()).At(w.Offset)
	}
	if missing := w.unrestricted(w.table.PartitionKey); missing != nil {
		return w.Mark(MissingKey(missing), "missing", missing...).
			Hintf("%s Add %s.", w.writeHint(), Equations(missing)).At(w.Offset)
	}
	if i := slices.IndexFunc(w.partition, isRange); i >= 0 {
		err := fault.Invalid.Errorf("Only EQ and IN relation are supported on the partition key "+
			"(unless you use the token() function) for %s statements", w.Purpose)
		return w.Mark(err, "needs = or IN", w.partition[i].column()).
			Hintf("%s", w.writeHint()).At(w.partition[i].relation.Offset())
	}
	if err := w.checkWrittenRows(); err != nil {
		return err
	}
	if len(w.others) > 0 {
		columns := columnsOf(slices.SortedStableFunc(slices.Values(w.others), inOrderOfTesting))
		return w.Mark(fault.Invalid.Errorf("Non PRIMARY KEY columns found in where clause: %s ", Joined(columns)),
			"not in the key", columns...).
			Hintf("%s To write only when %s has some value, move the test to an IF clause.",
				w.writeHint(), columns[0].Name).At(w.others[0].relation.Offset())
	}
	return nil
}

func (w *Where) checkWrittenRows() error {
	if w.OnlyStatics && w.HasClustering() {
		columns := columnsOf(w.clustering)
		err := fault.Invalid.Errorf(
			"Invalid restrictions on clustering columns since the %s statement modifies only static columns", w.Purpose)
		return w.Mark(err, "not needed", columns...).At(w.clustering[0].relation.Offset()).
			Hintf("A static column belongs to the partition, not to a row. Leave %s out of WHERE.", List(columns))
	}
	if w.Purpose == Delete {
		if w.sliceLength() < len(w.clustering) {
			return w.refuseClustering()
		}
		return nil
	}
	if i := slices.IndexFunc(w.clustering, isRange); i >= 0 {
		err := fault.Invalid.Errorf(
			"Slice restrictions are not supported on the clustering columns in UPDATE statements")
		return w.Mark(err, "needs = or IN", w.clustering[i].column()).
			Hintf("%s", w.writeHint()).At(w.clustering[i].relation.Offset())
	}
	if missing := w.unrestricted(w.table.Clustering); missing != nil && !w.OnlyStatics {
		return w.Mark(MissingKey(missing), "missing", missing...).
			Hintf("%s Add %s.", w.writeHint(), Equations(missing)).At(w.Offset)
	}
	return nil
}

// MissingKey refuses a write that leaves out some partition key columns, or some clustering columns.
func MissingKey(missing []*schema.Column) *fault.Error {
	if missing[0].Kind == schema.PartitionKey {
		return fault.Invalid.Errorf("Some partition key parts are missing: %s", Joined(missing))
	}
	return fault.Invalid.Errorf("Some clustering keys are missing: %s", Joined(missing))
}
