package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

const (
	legacyClass = "legacy_local_table"
	saiClass    = "org.apache.cassandra.index.sai.StorageAttachedIndex"
	sasiClass   = "org.apache.cassandra.index.sasi.SASIIndex"
	// maxAttachedName is the longest name of a column for which Cassandra makes a storage-attached index.
	maxAttachedName = 48
)

func (c *Change) createIndex(s *syntax.CreateIndex) error {
	name := s.Table
	keyspace, err := c.existing(name, auth.Alter, true)
	if err != nil {
		return err
	}
	index, err := declaredIndex(s)
	if err != nil {
		return err
	}
	table := keyspace.Table(name.Name)
	if table == nil {
		return invalid(name.Offset(), "Table '%s' doesn't exist", name.Name).Hintf("%s", keyspace.TableHint(name.Name))
	}
	if owner, _ := keyspace.Index(index.Name); owner != nil {
		return unless(s.IfNotExists, invalid(s.Index.Offset(), "Index '%s' already exists", index.Name).
			Hintf("It is on %s. Index names are shared by the whole keyspace.", owner.Name))
	}
	if index.SAI && slices.ContainsFunc(s.Targets, func(target syntax.IndexTarget) bool {
		name := target.Column.Name
		return table.Column(name) != nil && (!isPlainName(name) || len(name) > maxAttachedName)
	}) {
		c.Differences = append(c.Differences, difference.AttachedName)
	}
	if err := aimIndex(index, table, s); err != nil {
		return err
	}
	if index.Name == "" {
		index.Name = freeIndexName(keyspace, table.Name+"_"+table.Slots[index.Column].Name+"_idx")
	}
	for _, other := range table.Indexes {
		if other.Column == index.Column && other.Target == index.Target && other.Class == index.Class &&
			maps.Equal(other.Options, index.Options) {
			return unless(s.IfNotExists, invalid(s.Targets[0].Column.Offset(),
				"Index %s is a duplicate of existing index %s", index.Name, other.Name).
				Hintf("The column is indexed already. CREATE INDEX IF NOT EXISTS would do nothing."))
		}
	}
	return c.addIndex(table.Copy(), index, s)
}

// unless returns the refusal, or nil if the statement had IF EXISTS or IF NOT EXISTS.
func unless(excused bool, refusal error) error {
	if excused {
		return nil
	}
	return refusal
}

func (c *Change) addIndex(table *schema.Table, index *schema.Index, s *syntax.CreateIndex) error {
	switch {
	case !isPlainName(index.Name):
		return misconfigured(s.Index.Offset(), "Illegal index name %s", index.Name).Hintf(plainNameHint)
	case len(table.Indexes) >= maxIndexes:
		return tooMany(maxIndexes, "indexes on a table")
	}
	c.recheckIndexes(table)
	if index.SAI {
		if err := checkClass(index.Class, s); err != nil {
			return err
		}
		if refusal := c.configureSAI(table, index); refusal != nil {
			if len(c.Warnings) > 0 {
				refusal = refusal.Unlike(difference.WarningWording)
			}
			return refusal.At(max(propertyOffset(s.Properties, "options"), s.Targets[0].Column.Offset()))
		}
	}
	table.Indexes = append(table.Indexes, index)
	slices.SortFunc(table.Indexes, func(a, b *schema.Index) int { return strings.Compare(a.Name, b.Name) })
	c.putTable(table)
	return nil
}

// declaredIndex reads an index's name, class and options.
func declaredIndex(s *syntax.CreateIndex) (*schema.Index, error) {
	if err := checkKnown(s.Properties, "options"); err != nil {
		return nil, err
	}
	index := &schema.Index{Name: strings.Clone(s.Index.Name)}
	class, at := legacyClass, s.Offset()
	if s.Using != nil {
		class, at = strings.Clone(s.Using.Text), s.Using.Offset()
	}
	switch {
	case strings.EqualFold(class, legacyClass) && !s.Custom:
		if len(s.Properties) > 0 {
			return nil, invalid(s.Properties[0].Name.Offset(), "Cannot specify options for a non-CUSTOM index").
				Hintf("Options belong to storage-attached indexes. Put USING 'sai' before WITH.")
		}
		return index, nil
	case class == sasiClass:
		return nil, invalid(at, "SASI indexes are disabled. Enable in cassandra.yaml to use.").
			Hintf("Storage-attached indexes replace SASI in Cassandra 5.0: write USING 'sai'. They do not answer LIKE.")
	}
	index.SAI, index.Class = true, class
	var err error
	if len(s.Properties) > 0 {
		index.Options, err = property{&s.Properties[0]}.entries("{'case_sensitive': 'false'}")
	}
	for _, reserved := range []string{"class_name", "target"} {
		if _, given := index.Options[reserved]; given {
			return nil, invalid(s.Properties[0].Name.Offset(), "Cannot specify %s as a CUSTOM option", reserved).
				Hintf("The statement already gives the class after USING, and the column in parentheses.")
		}
	}
	return index, err
}

// checkClass is for an index that is not a legacy one. Cassandra looks for its class last.
func checkClass(class string, s *syntax.CreateIndex) error {
	if class == saiClass || strings.EqualFold(class, "sai") || strings.EqualFold(class, "StorageAttachedIndex") {
		return nil
	}
	at := s.Offset()
	if s.Using != nil {
		at = s.Using.Offset()
	}
	return misconfigured(at, "Unable to find custom indexer class '%s'", class).
		Hintf("Write USING 'sai' for a storage-attached index, or leave out both CUSTOM and USING for a legacy one.")
}

// aimIndex sets the column of an index, and the part of it that is covered.
func aimIndex(index *schema.Index, table *schema.Table, s *syntax.CreateIndex) error {
	const oneColumnHint = "An index covers one column. Make one USING 'sai' on each, and a query can combine them."
	switch at := s.Table.Offset(); {
	case table.HasCounters():
		return invalid(at, "Secondary indexes on counter tables aren't supported").
			Hintf("No replica knows a counter's value when it is incremented. " +
				"Keep a second table keyed for that query.")
	case table.View != nil:
		return invalid(at, "Secondary indexes on materialized views aren't supported").
			Hintf("Index the base table, %s.", table.View.Base)
	case len(s.Targets) == 0 && index.SAI:
		return cmp.Or[error](checkClass(index.Class, s),
			invalid(at, "Failed to retrieve target column for: ").Hintf("Name a column inside the parentheses."))
	case len(s.Targets) == 0:
		return invalid(at, "Only CUSTOM indexes can be created without specifying a target column").
			Hintf("Name a column inside the parentheses.")
	}
	for _, target := range s.Targets {
		if table.Column(target.Column.Name) == nil {
			return expr.UndefinedColumn(table, target.Column.Name, target.Column.Offset())
		}
	}
	if len(s.Targets) > 1 && !index.SAI {
		return invalid(s.Targets[1].Column.Offset(), "Only CUSTOM indexes support multiple columns").
			Hintf(oneColumnHint)
	}
	var names []string
	for _, target := range s.Targets {
		if slices.Contains(names, target.Column.Name) {
			return invalid(target.Column.Offset(), "Duplicate column '%s' in index target list", target.Column).
				Hintf(oneColumnHint)
		}
		names = append(names, target.Column.Name)
		if refusal := setTarget(index, table, target); refusal != nil {
			return refusal.At(target.Column.Offset())
		}
	}
	if len(names) > 1 {
		return cmp.Or[error](checkClass(index.Class, s), invalid(s.Targets[1].Column.Offset(),
			"A storage-attached index cannot be created over multiple columns: %s", strings.Join(names, ", ")).
			Hintf(oneColumnHint))
	}
	return nil
}

func setTarget(index *schema.Index, table *schema.Table, target syntax.IndexTarget) *fault.Error {
	kind, column := target.Kind, table.Column(target.Column.Name)
	if kind == syntax.IndexSimple && column.Type.IsCollection() {
		kind = syntax.IndexValues
	}
	index.Column = column.ID
	index.Target = [...]schema.IndexTarget{
		syntax.IndexValues: schema.Values, syntax.IndexKeys: schema.Keys,
		syntax.IndexEntries: schema.Entries, syntax.IndexFull: schema.Whole,
	}[kind]
	return checkTarget(table, column, kind)
}

func checkTarget(table *schema.Table, column *schema.Column, kind syntax.IndexTargetKind) *fault.Error {
	t, name := column.Type, column.Name
	function := [...]string{
		syntax.IndexValues: "values", syntax.IndexKeys: "keys",
		syntax.IndexEntries: "entries", syntax.IndexFull: "full",
	}[kind]
	frozen := t.IsCollection() && !t.MultiCell()
	const bareHint = "Write the column's name alone: (%s)."
	switch {
	case t.ReferencesDuration():
		return fault.Invalid.Errorf("Secondary indexes are not supported on %s",
			restrict.Durations(t, "duration columns")).
			Hintf("An index is sorted, and durations have no order: 1mo may be more or less than 30d.")
	case column.Kind == schema.PartitionKey && len(table.PartitionKey) == 1:
		return fault.Invalid.Errorf("Cannot create secondary index on the only partition key column %s", name).
			Hintf("WHERE %s = … already goes straight to its partition, which no index can beat.", name)
	case frozen && kind != syntax.IndexFull:
		return fault.Invalid.Errorf(
			"Cannot create %s() index on frozen column %s. Frozen collections are immutable and must be fully "+
				"indexed by using the 'full(%s)' modifier", function, name, spelling.QuoteName(name)).
			Hintf("A frozen collection is one value. Write (FULL(%s)).", spelling.QuoteName(name))
	case !frozen && kind == syntax.IndexFull:
		return fault.Invalid.Errorf("full() indexes can only be created on frozen collections").Hintf(bareHint, name)
	case !t.IsCollection() && kind != syntax.IndexSimple:
		return fault.Invalid.Errorf(
			"Cannot create %s() index on %s. Non-collection columns only support simple indexes", function, name).
			Hintf(bareHint, name)
	case t.Kind != types.KindMap && (kind == syntax.IndexKeys || kind == syntax.IndexEntries):
		return fault.Invalid.Errorf("Cannot create index on %s of column %s with non-map type", function, name).
			Hintf(bareHint, name)
	case t.Kind == types.KindUDT && t.MultiCell():
		return fault.Invalid.Errorf("Cannot create index on non-frozen UDT column %s", name).
			Hintf("Only a whole frozen value can be indexed. To search by one field, give it a column of its own.")
	}
	return nil
}

func freeIndexName(keyspace *schema.Keyspace, wanted string) string {
	base := strings.Join(strings.FieldsFunc(wanted, isNotWordCharacter), "")
	name := base
	for n := 1; ; n++ {
		if owner, _ := keyspace.Index(name); owner == nil {
			return name
		}
		name = base + "_" + strconv.Itoa(n)
	}
}

// recheckIndexes repeats a warning, because Cassandra checks every index when a table gets a column or an index.
func (c *Change) recheckIndexes(table *schema.Table) {
	for _, x := range table.Indexes {
		if x.SAI && termType(table.Slots[x.Column].Type, x.Target).Kind == types.KindVector {
			c.Warnings = append(c.Warnings, vectorWarning)
		}
	}
}
