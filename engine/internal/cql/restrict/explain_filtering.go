package restrict

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

// needsFiltering is the refusal that asks for ALLOW FILTERING. Its hint says what would be read, and what to do
// instead.
func (w *Where) needsFiltering() error {
	err := fault.Invalid.Errorf(
		"Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. " +
			"If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING")
	unanswered := w.unanswered()
	err = w.Mark(err, "filtered", columnsOf(unanswered)...)
	if w.scans && !w.usesIndex {
		for i, column := range w.table.PartitionKey {
			if r := w.on(column); r == nil {
				err.Key[i].Problem = "missing"
			} else if !r.names() {
				err.Key[i].Problem = "needs = or IN"
			}
		}
	}
	if len(unanswered) > 0 {
		err = err.At(unanswered[0].relation.Offset())
	}
	return err.Hintf("%s",
		strings.Join(append([]string{w.whatIsRead(unanswered)}, w.remedies(unanswered)...), " ")).At(w.Offset)
}

// unanswered lists the restrictions that rows would have to be read and tested for.
func (w *Where) unanswered() []restriction {
	if !w.usesIndex {
		return slices.Concat(w.clustering[w.sliceLength():], w.others)
	}
	filters := w.filters()
	if rest := slices.DeleteFunc(slices.Clone(filters), w.isIndexed); len(rest) > 0 {
		return rest
	}
	return filters[min(1, len(filters)-1):]
}

func (w *Where) whatIsRead(unanswered []restriction) string {
	const wholeTable = " So every partition on every node would be read."
	key := w.table.PartitionKey
	switch missing := w.unrestricted(key); {
	case w.usesIndex && w.isIndexed(unanswered[0]):
		return "A legacy index answers only one relation, and cannot be combined with another index. " +
			"So every row that one index finds would be read and tested on " + List(columnsOf(unanswered)) + "."
	case w.usesIndex:
		return "An index finds some rows, but each of them would be read and tested on " +
			List(columnsOf(unanswered)) + "."
	case len(missing) == len(key):
		return "Rows of " + w.table.Name + " are found by the partition key, " + Group(key) +
			", which this query does not give." + wholeTable
	case len(missing) > 0:
		return "The partition key " + Group(key) + " is hashed as a whole, and without " + List(missing) +
			" there is no token to look up." + wholeTable
	case w.scans:
		return "Partitions lie in the order of their tokens, not of their values, so only = or IN on " + Group(key) +
			" can find them." + wholeTable
	default:
		return "The key finds the partition, but its rows are not sorted by " + List(columnsOf(unanswered)) +
			", so each one would be read and tested."
	}
}

func (w *Where) remedies(unanswered []restriction) []string {
	var remedies []string
	missing := w.unrestricted(w.table.PartitionKey)
	if len(missing) > 0 && len(unanswered) == 0 && !slices.ContainsFunc(w.partition, isRange) {
		remedies = append(remedies, "Add "+Equations(missing)+".")
	}
	if slices.ContainsFunc(w.partition, isRange) {
		remedies = append(remedies, "To page through all partitions, continue after the last key seen: WHERE token("+
			Joined(w.table.PartitionKey)+") > token(…).")
	}
	if schema.IsSystem(w.table.Keyspace) {
		return append(remedies, "This table is small, so ALLOW FILTERING does no harm.")
	}
	if key := w.KeyFor(nil); key != "" {
		remedies = append(remedies, "A table with "+key+" would answer this query from one place. "+
			"If its partitions would keep growing, add a bucket such as a day to that partition key.")
	} else if i := slices.IndexFunc(w.all, isRange); i >= 0 && w.scans && w.all[i].column().Kind != schema.Clustering {
		remedies = append(remedies, "A range is one slice only when "+w.all[i].column().Name+
			" is a clustering column, inside a partition such as a day or a category.")
	}
	if statements := w.missingIndexes(); len(statements) > 0 {
		cost := ""
		if w.scans {
			cost = ", but it asks many nodes"
		}
		remedies = append(remedies,
			"With a storage-attached index (SAI) the query runs as it is"+cost+": "+strings.Join(statements, " "))
	}
	return remedies
}

// missingIndexes writes the statements after which SAI indexes would answer the whole clause, if any would.
func (w *Where) missingIndexes() (statements []string) {
	if w.table.View != nil || w.table.HasCounters() || w.HasPartitionIn() {
		return nil
	}
	filters := w.others
	if w.scans {
		filters = w.all
	} else if w.filtersClustering {
		filters = slices.Concat(w.clustering, w.others)
	}
	for i := range filters {
		r, column := &filters[i], filters[i].column()
		if !w.couldBeIndexed(r) {
			return nil
		}
		function := [...]string{schema.Keys: "KEYS", schema.Entries: "ENTRIES"}[r.target()]
		if r.target() == schema.Whole && column.Type.IsCollection() {
			function = "FULL"
		}
		statement := w.createIndex(column, function)
		if w.indexFor(r, column, true) == nil && !slices.Contains(statements, statement) {
			statements = append(statements, statement)
		}
	}
	return statements
}

func (w *Where) couldBeIndexed(r *restriction) bool {
	column := r.column()
	isWholeKey := column.Kind == schema.PartitionKey && len(w.table.PartitionKey) == 1
	if isWholeKey || column.Type.ReferencesDuration() || r.relation.Subject != syntax.OnColumn ||
		r.onElements() && !column.Type.MultiCell() {
		return false
	}
	return answers(&schema.Index{Column: column.ID, Target: r.target(), SAI: true}, r, column)
}
