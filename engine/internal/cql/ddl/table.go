package ddl

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

const (
	maxTableName = 222
	counterHint  = "Counters are merged by adding, not by timestamp, so they need a table of their own: " +
		"every column outside its primary key is a counter."
)

func (c *Change) createTable(s *syntax.CreateTable) error {
	if err := checkDeclarations(s); err != nil {
		return err
	}
	if len(s.Keys) == 0 && cmp.Or(s.Table.Keyspace, c.Keyspace) != "" {
		//nolint:misspell // Cassandra's own spelling.
		return invalid(s.Table.Offset(), "No PRIMARY KEY specifed for table '%s' (exactly one required)", s.Table).
			Hintf("The primary key decides which nodes store a row. "+
				"Add one that your queries know, such as PRIMARY KEY (%s).", s.Columns[0].Name)
	}
	keyspace, err := c.existing(s.Table, auth.Create, false)
	if err != nil {
		c.noteUnusedOptions(s.Properties)
		return err
	}
	if keyspace.Table(s.Table.Name) != nil {
		c.noteUnusedOptions(s.Properties)
		return tableExists(s.IfNotExists, keyspace, s.Table)
	}
	table, err := c.BuildTable(keyspace, s)
	if err != nil {
		return err
	}
	if err := c.addTable(table, s.Table.Offset()); err != nil {
		return err
	}
	c.Access.Created(auth.OnTable(table.Keyspace, table.Name))
	return nil
}

// checkDeclarations makes the checks that Cassandra makes while it parses the statement, so in the order of the text.
func checkDeclarations(s *syntax.CreateTable) error {
	if len(s.Columns) > maxColumns {
		return tooMany(maxColumns, "columns in a table")
	}
	if i := repeatedColumn(s.Columns); i >= 0 && (len(s.Keys) < 2 || s.Columns[i].Name.Offset() <= s.Keys[1].Offset()) {
		return invalid(s.Columns[i].Name.Offset(), "Duplicate column '%s' declaration for table '%s'",
			s.Columns[i].Name.Name, s.Table).
			Hintf("Declare each column once. Names differ by case only if they are in double quotes.")
	}
	if len(s.Keys) > 1 {
		return invalid(s.Keys[1].Offset(), "Multiple PRIMARY KEY specified for table '%s' (exactly one required)",
			s.Table).Hintf("A table has one primary key, which may have several columns: " +
			"PRIMARY KEY ((partition columns), clustering columns).")
	}
	return checkOrderNames(s.Table, s.ClusteringOrder)
}

// repeatedColumn is the index of the first declaration whose name was taken, or -1.
func repeatedColumn(columns []syntax.ColumnDef) int {
	for i, column := range columns {
		hasSameName := func(earlier syntax.ColumnDef) bool { return earlier.Name.Name == column.Name.Name }
		if slices.ContainsFunc(columns[:i], hasSameName) {
			return i
		}
	}
	return -1
}

func tableExists(ifNotExists bool, keyspace *schema.Keyspace, name syntax.Name) error {
	if ifNotExists {
		return nil
	}
	return fault.AlreadyExists.Errorf(`Cannot add already existing table "%s" to keyspace "%s"`,
		name.Name, keyspace.Name).About(keyspace.Name, name.Name).
		Hintf("Add IF NOT EXISTS to keep it as it is, or DROP it first. The primary key of a table can never change.").
		At(name.Offset())
}

// BuildTable makes the table that a statement with one primary key declares, without an ID.
func (c *Change) BuildTable(keyspace *schema.Keyspace, s *syntax.CreateTable) (*schema.Table, error) {
	table := &schema.Table{Keyspace: keyspace.Name, Name: strings.Clone(s.Table.Name)}
	c.noteOptions(s.Properties)
	if err := setFirstOptions(table, s.Properties); err != nil {
		return nil, err
	}
	if err := c.addColumns(keyspace, table, s.Columns); err != nil {
		return nil, err
	}
	if err := setKey(table, &s.Keys[0], "table"); err != nil {
		return nil, err
	}
	if err := setClusteringOrder(table, s.ClusteringOrder); err != nil {
		return nil, err
	}
	for i, column := range table.Slots {
		at := s.Columns[i].Name.Offset()
		if err := checkStatic(table, column, at); err != nil {
			return nil, err
		}
		if !column.IsKey() && column.Type != types.Counter && table.HasCounters() {
			return nil, invalid(at, "Cannot mix counter and non counter columns in the same table").
				Hintf("%s Move %s into the key or into another table.", counterHint, column.Name)
		}
		c.noteColumnName(column)
	}
	if s.CompactStorage {
		c.warn("COMPACT STORAGE, a layout from before Cassandra 3.0, is not simulated: " + table.FullName() +
			" is an ordinary table.")
		c.Differences = append(c.Differences, difference.CompactStorage)
	}
	return table, checkCounterTTL(table, s.Properties)
}

func (c *Change) noteColumnName(column *schema.Column) {
	if column.Type.MultiCell() && column.StartsOutsideASCII() {
		c.Differences = append(c.Differences, difference.CollectionName)
	}
}

func (c *Change) addColumns(keyspace *schema.Keyspace, table *schema.Table, columns []syntax.ColumnDef) error {
	var refusal error
	for _, declared := range columns {
		column, err := c.newColumn(keyspace, declared)
		if err == nil {
			err = checkFields(column.Type, "", declared.Type.Offset())
		}
		switch {
		case err == nil:
			table.AddColumn(column)
		case refusal == nil:
			refusal = err
		case fault.From(err).Message != fault.From(refusal).Message:
			// Cassandra checks the columns in the order of a hash table.
			return fault.From(refusal).Unlike(difference.ConflictWording)
		}
	}
	return refusal
}

// newColumn makes a regular or static column.
func (c *Change) newColumn(keyspace *schema.Keyspace, declared syntax.ColumnDef) (schema.Column, error) {
	column := schema.Column{Name: strings.Clone(declared.Name.Name), Kind: schema.Regular}
	if declared.Static {
		column.Kind = schema.Static
	}
	if declared.Masked {
		return column, maskingDisabled(declared.Name.Offset())
	}
	var err error
	column.Type, err = c.resolveType(keyspace, declared.Type)
	return column, err
}

// checkFields ends its message with the suffix, because Cassandra names the column only in ALTER TABLE.
func checkFields(t *types.Type, suffix string, at int) error {
	if t.Kind == types.KindUDT && t.MultiCell() && slices.ContainsFunc(t.Params, (*types.Type).MultiCell) {
		return invalid(at, "Non-frozen UDTs with nested non-frozen collections are not supported%s", suffix).
			Hintf("Each field is one cell, so it cannot have a cell for each element. Declare the column as %s.",
				t.Freeze())
	}
	return nil
}

func checkStatic(table *schema.Table, column *schema.Column, offset int) error {
	if !column.IsStatic() || len(table.Clustering) > 0 {
		return nil
	}
	return invalid(offset,
		"Static columns are only useful (and thus allowed) if the table has at least one clustering column").
		Hintf("A static column is shared by the rows of a partition, and here each partition has one row. " +
			"Leave out STATIC.")
}

// addTable gives a new table or view its identity and puts it in the catalog.
func (c *Change) addTable(table *schema.Table, offset int) error {
	tables := c.Catalog.Tables()
	switch name := table.Name; {
	case !isPlainName(name):
		return misconfigured(offset,
			`%s: Table name must not be empty or not contain non-alphanumeric-underscore characters (got "%s")`,
			table.FullName(), name).Hintf(plainNameHint)
	case len(name) > maxTableName:
		return misconfigured(offset,
			`%s: Table name must not be more than %d characters long (got %d characters for "%s")`,
			table.FullName(), maxTableName, len(name), name).Hintf("Choose a shorter name.")
	case len(tables) >= maxTables:
		return tooMany(maxTables, "tables")
	}
	for _, other := range tables {
		if bytes.Equal(other.UUID, table.UUID) {
			return fault.AlreadyExists.Errorf("ID %s used in CREATE TABLE statement is already used by table %s",
				types.UUID.Format(table.UUID), other.FullName()).About(table.Keyspace, table.Name).
				Hintf("Leave out WITH ID.").At(offset)
		}
	}
	next := *c.Catalog
	next.LastTableID++
	table.ID, c.Catalog = next.LastTableID, &next
	if table.UUID == nil {
		const variant = 1 << 63
		table.UUID = types.TimeUUIDValue(c.Timestamp*10, variant|uint64(table.ID))
	}
	c.putTable(table)
	return nil
}
