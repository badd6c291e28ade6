package ddl

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

const keyIsFixedHint = "Every stored row is placed and sorted by its primary key. " +
	"For another key, create a new table and copy the rows."

// alteration is an ALTER TABLE at work on copies of a table and of its views.
type alteration struct {
	*Change
	*syntax.AlterTable
	keyspace *schema.Keyspace
	table    *schema.Table
	views    []*schema.Table
	// stored is the table as it stays if the statement fails, so hints describe this one.
	stored *schema.Table
}

func (c *Change) alterTable(s *syntax.AlterTable) error {
	keyspace, _, err := c.locate(s.Table, auth.Alter, true)
	if err != nil {
		return err
	}
	table := keyspace.Table(s.Table.Name)
	switch {
	case s.Action == syntax.AlterMask && s.Columns[0].Masked:
		return maskingDisabled(s.Columns[0].Name.Offset())
	case table == nil:
		c.noteUnusedOptions(s.Properties)
		return c.missing(s.IfExists, keyspace, s.Table, "Table '%s.%s' doesn't exist", keyspace.TableHint(s.Table.Name))
	case table.View != nil:
		return invalid(s.Table.Offset(),
			"Cannot use ALTER TABLE on a materialized view; use ALTER MATERIALIZED VIEW instead").
			Hintf("A view's columns follow those of its base table, %s.", table.View.Base)
	}
	a := alteration{Change: c, AlterTable: s, keyspace: keyspace, table: table.Copy(), stored: table}
	for _, view := range keyspace.Views(table) {
		a.views = append(a.views, view.Copy())
	}
	if err := a.apply(); err != nil {
		return err
	}
	if s.Action == syntax.AlterAdd {
		c.recheckIndexes(table)
	}
	for _, changed := range append(a.views, a.table) {
		changed.Arrange()
		c.putTable(changed)
	}
	return nil
}

func (a *alteration) apply() error {
	switch a.Action {
	case syntax.AlterAdd:
		return each(a.Columns, a.add)
	case syntax.AlterDrop:
		return each(a.Columns, a.dropColumn)
	case syntax.AlterRename:
		return a.renameAll()
	case syntax.AlterOptions:
		return a.setOptions()
	case syntax.AlterMask:
		return a.mask(a.Columns[0])
	case syntax.AlterColumnType:
		return invalid(a.Columns[0].Name.Offset(), "Altering column types is no longer supported").
			Hintf("SSTables are never edited, so the old values would keep their old bytes. " +
				"Add a column with a new name and fill it.")
	default:
		return invalid(a.Offset(), "DROP COMPACT STORAGE is disabled. Enable in cassandra.yaml to use.").
			Hintf("Every table here is an ordinary one already.")
	}
}

func (a *alteration) add(declared syntax.ColumnDef) error {
	table, at := a.table, declared.Name.Offset()
	column, err := a.newColumn(a.keyspace, declared)
	if err != nil {
		return err
	}
	if existing := table.Column(column.Name); existing != nil {
		if a.IfColumn {
			return nil
		}
		refusal := invalid(at, "Column with name '%s' already exists", column.Name)
		if a.stored.Column(column.Name) == nil {
			return refusal.Hintf("This statement adds it twice. Name it once.")
		}
		return refusal.Hintf("It has the type %s. ADD IF NOT EXISTS would leave it as it is.", existing.Type)
	}
	if err := checkStatic(table, &column, at); err != nil {
		return err
	}
	if err := checkFields(column.Type, " for column "+column.Name, declared.Type.Offset()); err != nil {
		return err
	}
	if err := a.checkReAdd(&column, at); err != nil {
		return err
	}
	switch isCounter := column.Type == types.Counter; {
	case isCounter && !table.HasCounters():
		return misconfigured(at, `%s: Cannot have a counter column ("%s") in a non counter table`,
			table.FullName(), column.Name).Hintf(counterHint)
	case !isCounter && table.HasCounters():
		return misconfigured(at, `%s: Cannot have a non counter column ("%s") in a counter table`,
			table.FullName(), column.Name).Hintf(counterHint)
	case len(table.Slots) >= maxColumns:
		return tooMany(maxColumns, "columns in a table, dropped ones included")
	}
	a.noteColumnName(&column)
	table.AddColumn(column)
	table.Arrange()
	for _, view := range a.views {
		if view.View.AllColumns && column.Kind == schema.Regular {
			view.AddColumn(column)
		}
	}
	return nil
}

func (a *alteration) checkReAdd(column *schema.Column, at int) error {
	const hint = "Cells of the dropped column stay in SSTables until compaction, and must still be readable. " +
		"Choose another name."
	dropped := a.table.DroppedColumn(column.Name)
	if dropped == nil {
		return nil
	}
	previous := dropped.Type.WithoutUserTypes()
	switch {
	case !column.Type.CanReplace(previous):
		return invalid(at,
			"Cannot add a column '%s' of type %s, incompatible with previously dropped column '%[1]s' of type %[3]s",
			column.Name, column.Type, previous).Hintf(hint)
	case column.Kind != dropped.Kind:
		return invalid(at,
			"Cannot re-add previously dropped column '%s' of kind %s, incompatible with previous kind %s",
			column.Name, strings.ToUpper(column.Kind.String()), strings.ToUpper(dropped.Kind.String())).Hintf(hint)
	case a.table.HasCounters():
		return invalid(at, "Cannot re-add previously dropped counter column %s", column.Name).
			Hintf("Old increments could be counted again. Choose another name.")
	case !column.Type.ReplacesStrictly(previous):
		a.Differences = append(a.Differences, difference.ReaddedType)
	}
	return nil
}

// mask can only drop a mask, and no column has one.
func (a *alteration) mask(declared syntax.ColumnDef) error {
	if name := declared.Name.Name; a.table.Column(name) == nil && !a.IfColumn {
		return invalid(declared.Name.Offset(), "Column with name '%s' doesn't exist on table '%s'", name, a.table.Name).
			Hintf("%s", a.table.ColumnHint(name))
	}
	return nil
}

func (a *alteration) dropColumn(declared syntax.ColumnDef) error {
	name, at := declared.Name.Name, declared.Name.Offset()
	column := a.table.Column(name)
	switch {
	case column == nil && (a.IfColumn || a.stored.Column(name) != nil): // It may be named twice.
		return nil
	case column == nil:
		return invalid(at, "Column %s was not found in table '%s'", name, a.table.QuotedName()).
			Hintf("%s", a.stored.ColumnHint(name))
	case column.IsKey():
		return invalid(at, "Cannot drop PRIMARY KEY column %s", name).Hintf(keyIsFixedHint)
	case column.Type.Kind == types.KindUDT && column.Type.MultiCell():
		return invalid(at, "Cannot drop non-frozen column %s of user type %s", name, column.Type).
			Hintf("Its stored cells could not be read once the type was gone. " +
				"Leave the column unused: absent cells take no space.")
	}
	if err := a.checkUnindexed(column, "Cannot drop", at); err != nil {
		return err
	}
	if len(a.views) > 0 {
		return invalid(at, "Cannot drop column %s on base table %s with materialized views", name, a.table.Name).
			Hintf("First DROP MATERIALIZED VIEW %s.", a.views[0].Name)
	}
	column.Dropped, column.DroppedAt, column.DroppedType = true, a.Change.Timestamp, column.Type
	if given := a.AlterTable.Timestamp; given != nil {
		var err error
		if column.DroppedAt, err = strconv.ParseInt(given.Text, 10, 64); err != nil {
			return invalid(given.Offset(), "Unable to make long from '%s'", given.Text).
				Hintf("A timestamp counts microseconds since 1970.")
		}
	}
	a.table.Arrange()
	return nil
}

func (a *alteration) checkUnindexed(column *schema.Column, refusal string, at int) error {
	var names []string
	for _, index := range a.table.Indexes {
		if index.Column == column.ID {
			names = append(names, index.Name)
		}
	}
	if names == nil {
		return nil
	}
	return invalid(at, "%s column %s because it has dependent secondary indexes (%s)",
		refusal, column.Name, strings.Join(names, ", ")).Hintf("First DROP INDEX %s.", spelling.QuoteName(names[0]))
}

func (a *alteration) renameAll() error {
	err := each(a.Renames, a.rename)
	if !sharesNames(a.Renames) {
		return err
	}
	if err != nil {
		return fault.From(err).Unlike(difference.ChainedRename) // A second mistake may only follow from the first.
	}
	a.Differences = append(a.Differences, difference.ChainedRename)
	return nil
}

func sharesNames(renames []syntax.Rename) bool {
	named := map[string]bool{}
	for _, r := range renames {
		if named[r.From.Name] || named[r.To.Name] {
			return true
		}
		named[r.From.Name], named[r.To.Name] = true, true
	}
	return false
}

func (a *alteration) rename(r syntax.Rename) error {
	from, to, at := r.From.Name, strings.Clone(r.To.Name), r.From.Offset()
	column := a.table.Column(from)
	switch {
	case column == nil: // Cassandra 5.0 ignores IF EXISTS here.
		return expr.UndefinedColumn(a.stored, from, at)
	case !column.IsKey():
		return invalid(at, "Cannot rename non PRIMARY KEY column %s", from).
			Hintf("SSTables store this column under its name, and are never edited. " +
				"Add a new column, or use AS in a SELECT.")
	case a.table.Column(to) != nil:
		return invalid(r.To.Offset(),
			"Cannot rename column %s to %s in table '%s'; another column with that name already exists",
			from, to, a.table.QuotedName()).
			Hintf("Choose a name that is free. To swap two names, first give one column a third name.")
	}
	if err := a.checkUnindexed(column, "Can't rename", at); err != nil {
		return err
	}
	column.Name = to
	for _, view := range a.views {
		view.Column(from).Name = to
		renamed := *view.View
		renamed.Where = renameIn(renamed.Where.(syntax.Where), from, to)
		view.View = &renamed
	}
	return nil
}

func renameIn(where syntax.Where, from, to string) syntax.Where {
	where = slices.Clone(where)
	for i := range where {
		relation := &where[i]
		if relation.Column.Name == from {
			relation.Column.Name = to
		}
		relation.Columns = slices.Clone(relation.Columns)
		for j := range relation.Columns {
			if relation.Columns[j].Name == from {
				relation.Columns[j].Name = to
			}
		}
	}
	return where
}

func (a *alteration) setOptions() error {
	a.noteOptions(a.Properties)
	if err := alterOptions(a.table, a.Properties); err != nil {
		return err
	}
	if len(a.views) > 0 && a.table.Options.GCGraceSeconds == 0 {
		return noGrace(propertyOffset(a.Properties, "gc_grace_seconds"),
			"Cannot alter gc_grace_seconds of the base table of a materialized view to 0")
	}
	return checkCounterTTL(a.table, a.Properties)
}
