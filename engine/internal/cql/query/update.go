package query

import (
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
)

func (p *preparer) prepareUpdate(w *writePlan, s *syntax.Update) error {
	w.operations = make([]operation, len(s.Assignments))
	for i := range s.Assignments {
		assignment := &s.Assignments[i]
		column, err := p.column(assignment.Column)
		if err != nil {
			return err
		}
		if column.IsKey() {
			return w.markKey(invalid(assignment.Column.Offset(), "PRIMARY KEY part %s found in SET part", column.Name),
				"cannot change", column).
				Hintf("%s says where the row is stored, so it cannot change. "+
					"DELETE the row, and INSERT it with the new key.", column.Name)
		}
		w.operations[i] = operation{column: column, offset: assignment.Column.Offset()}
		if err := p.prepareAssignment(&w.operations[i], assignment, s.Conditional()); err != nil {
			return err
		}
	}
	return p.restrictWrite(w, restrict.Update)
}

func (p *preparer) prepareDelete(w *writePlan, s *syntax.Delete) error {
	w.operations = make([]operation, len(s.Targets))
	for i := range s.Targets {
		target := &s.Targets[i]
		column, err := p.column(target.Column)
		if err != nil {
			return err
		}
		if column.IsKey() {
			return w.markKey(invalid(target.Column.Offset(),
				"Invalid identifier %s for deletion (should not be a PRIMARY KEY part)", column.Name),
				"cannot change", column).
				Hintf("A row cannot be without its key. To delete the whole row, name no columns: DELETE FROM %s "+
					"WHERE ….", spelling.QuoteName(w.table.Name))
		}
		w.operations[i] = operation{column: column, offset: target.Column.Offset()}
		if err := p.prepareDeletion(&w.operations[i], target); err != nil {
			return err
		}
	}
	if len(s.Targets) == 0 {
		w.effect = deleteRow
	}
	if err := p.restrictWrite(w, restrict.Delete); err != nil {
		return err
	}
	if !w.where.NamesRows() && !w.staticOnly {
		w.effect = deleteRange
	}
	if len(s.Targets) == 0 && !w.where.HasClustering() {
		w.effect = deletePartition
	}
	return nil
}

// checkConditionalDeletion refuses a condition on a DELETE of many rows, unless all of it is about static columns.
func (w *writePlan) checkConditionalDeletion() error {
	const needsKey = "DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to "
	const reason = "A condition is about one row."
	switch {
	case !w.source.Conditional() || w.where == nil || w.where.NamesRows() || w.staticOnly:
		return nil
	case len(w.operations) == 0 || w.operates(schema.Regular):
		return w.needsWholeKey(needsKey+"delete non static columns", reason)
	}
	return w.needsWholeKey(needsKey+"use IF condition on non static columns", reason)
}

func (w *writePlan) needsWholeKey(message, reason string) error {
	missing := slices.DeleteFunc(slices.Clone(w.table.Clustering), w.where.Fixes)
	return w.where.Mark(invalid(w.where.Offset, "%s", message), "needs =", missing...).
		Hintf("%s Give %s.", reason, restrict.Equations(missing))
}

func (w *writePlan) markKey(err *fault.Error, problem string, column *schema.Column) *fault.Error {
	return restrict.DrawKey(err, w.table, func(*schema.Column) string { return "" }, problem, column)
}

func (p *preparer) restrictWrite(w *writePlan, purpose restrict.Purpose) (err error) {
	w.staticOnly = w.touchesOnlyStatics()
	w.where, err = restrict.New(p.scope, w.source.Where,
		restrict.Statement{Purpose: purpose, OnlyStatics: w.staticOnly})
	return err
}

// operates reports whether the write changes a column of this kind.
func (w *writePlan) operates(kind schema.ColumnKind) bool {
	for i := range w.operations {
		if w.operations[i].column.Kind == kind {
			return true
		}
	}
	return false
}

// tests reports whether the write has a condition on a column of this kind.
func (w *writePlan) tests(kind schema.ColumnKind) bool {
	return slices.ContainsFunc(w.conditions, func(c condition) bool { return c.column.Kind == kind })
}

func (w *writePlan) touchesOnlyStatics() bool {
	return w.operates(schema.Static) && !w.operates(schema.Regular) && !w.tests(schema.Regular)
}
