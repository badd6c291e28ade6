// Package restrict holds Cassandra's rules for a WHERE clause. It either reduces the clause to
// partition keys, clustering slices and a filter, or explains in the table's own terms why not.
package restrict

import (
	"slices"

	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

// Purpose is the kind of statement that a clause belongs to.
type Purpose uint8

// The purposes.
const (
	Select Purpose = iota
	Update
	Delete
	View
)

func (p Purpose) String() string { return [...]string{"SELECT", "UPDATE", "DELETE", "SELECT"}[p] }

func (p Purpose) writes() bool { return p == Update || p == Delete }

// Statement is what the rules need to know about the rest of the statement.
type Statement struct {
	Purpose Purpose
	// Offset is where to point when something is missing from the clause.
	Offset int
	// OnlyStatics says that no regular or clustering column is selected or written.
	OnlyStatics    bool
	AllowFiltering bool
	// Ordered says that tokens are the keys' own bytes.
	Ordered bool
	// Ranked is the column of an ORDER BY … ANN OF, or nil.
	Ranked *schema.Column
}

// Where is a WHERE clause that has passed the rules. No run changes it: each gives its values in an expr.Env.
type Where struct {
	Statement
	// Selected is set once the SELECT list has been prepared.
	Selected []*schema.Column

	table *schema.Table
	// all has the restrictions in the order of table.Columns. The other three are its parts, by kind of column.
	all, partition, clustering, others []restriction
	tokens                             []tokenBound
	misplaced                          *misplaced
	// scans says that the partitions are not named, and usesIndex that an index finds the rows.
	scans, usesIndex bool
	// filtersClustering says that the clustering restrictions count as filters, not just as a slice.
	filtersClustering bool
}

// restriction is one prepared relation.
type restriction struct {
	relation *syntax.Relation
	// columns is one column, or for a tuple neighbouring clustering columns.
	columns []*schema.Column
	// place is the first column's index in table.Columns.
	place int
	// op differs from the relation's in that IN with one choice is Eq.
	op syntax.Operator
	// values gives one value for each column. For IN it gives such a run of values for each choice.
	values Values
	// key is k in m[k] = v.
	key expr.Ref
}

func (r *restriction) column() *schema.Column { return r.columns[0] }

func (r *restriction) isEntry() bool { return r.relation.Key != nil }

// onElements reports whether the restriction looks inside a collection.
func (r *restriction) onElements() bool {
	return r.op == syntax.Contains || r.op == syntax.ContainsKey || r.isEntry()
}

// names reports whether the restriction gives whole values for its columns, with = or IN.
func (r *restriction) names() bool { return (r.op == syntax.Eq || r.op == syntax.In) && !r.isEntry() }

func isRange(r restriction) bool { return r.op.IsRange() }

func isOnTuple(r restriction) bool { return r.relation.Subject == syntax.OnTuple }

func isIn(r restriction) bool { return r.op == syntax.In }

func isLower(op syntax.Operator) bool { return op == syntax.Gt || op == syntax.Ge }

func isInclusive(op syntax.Operator) bool { return op != syntax.Gt && op != syntax.Lt }

// New checks the relations of a statement on the scope's table.
func New(scope *expr.Scope, relations []syntax.Relation, statement Statement) (*Where, error) {
	w := &Where{Statement: statement, table: scope.Table, all: make([]restriction, 0, len(relations))}
	if len(relations) > 0 {
		w.Offset = relations[0].Offset()
	}
	var err error
	for i := 0; i < len(relations) && err == nil; i++ {
		err = w.add(scope, &relations[i])
	}
	if w.misplaced != nil {
		return nil, w.afterRange(w.misplaced)
	}
	if err != nil {
		return nil, err
	}
	keyColumns := len(w.table.PartitionKey)
	w.partition, w.others = cut(w.all, keyColumns)
	w.clustering, w.others = cut(w.others, keyColumns+len(w.table.Clustering))
	check := w.checkRead
	if w.Purpose.writes() {
		check = w.checkWrite
	}
	if err := check(); err != nil {
		return nil, err
	}
	return w, nil
}

// cut splits restrictions before the first whose column is at place or later.
func cut(list []restriction, place int) (before, after []restriction) {
	n := 0
	for n < len(list) && list[n].place < place {
		n++
	}
	return list[:n], list[n:]
}

// on returns the first restriction of a column, or nil.
func (w *Where) on(column *schema.Column) *restriction {
	for i := range w.all {
		if slices.Contains(w.all[i].columns, column) {
			return &w.all[i]
		}
	}
	return nil
}

// unrestricted lists those of the columns that the clause does not mention.
func (w *Where) unrestricted(columns []*schema.Column) (missing []*schema.Column) {
	for _, column := range columns {
		if w.on(column) == nil {
			missing = append(missing, column)
		}
	}
	return missing
}

// areNamed reports whether every one of the columns is given by = or IN.
func (w *Where) areNamed(columns []*schema.Column) bool {
	for _, column := range columns {
		if r := w.on(column); r == nil || !r.names() {
			return false
		}
	}
	return true
}

// Scans reports whether the clause leaves the partitions to be found by a scan of the ring.
func (w *Where) Scans() bool { return w.scans }

// UsesIndex reports whether a secondary index finds the rows.
func (w *Where) UsesIndex() bool { return w.usesIndex }

// NamesClustering reports whether the whole clustering key is given by = or IN.
func (w *Where) NamesClustering() bool { return w.areNamed(w.table.Clustering) }

// NamesRows reports whether the whole primary key is given by = or IN.
func (w *Where) NamesRows() bool { return w.areNamed(w.table.PrimaryKey()) }

// Fixes reports whether the column is restricted to one value.
func (w *Where) Fixes(column *schema.Column) bool {
	r := w.on(column)
	return r != nil && r.names() && r.op == syntax.Eq
}

// HasPartition reports whether the clause mentions the partition key or its token.
func (w *Where) HasPartition() bool { return len(w.partition)+len(w.tokens) > 0 }

// HasPartitionIn reports whether a partition key column is restricted by IN. In a scan of tokens that does not count.
func (w *Where) HasPartitionIn() bool {
	return slices.ContainsFunc(w.partition, isIn) && (!w.scans || len(w.tokens) == 0)
}

// HasClustering reports whether the clause mentions a clustering column.
func (w *Where) HasClustering() bool { return len(w.clustering) > 0 }

// HasClusteringIn reports whether a clustering column is restricted by IN.
func (w *Where) HasClusteringIn() bool { return slices.ContainsFunc(w.clustering, isIn) }

// HasRows reports whether the clause tests something that only a row has.
func (w *Where) HasRows() bool {
	return w.HasClustering() || len(w.others) > 0 && w.others[len(w.others)-1].column().Kind == schema.Regular
}

// columnsOf lists the columns that restrictions mention, each once.
func columnsOf(list []restriction) (columns []*schema.Column) {
	for _, r := range list {
		for _, column := range r.columns {
			if !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}
