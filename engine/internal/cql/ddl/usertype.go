package ddl

import (
	"slices"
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

// The limits on one type. A user type can hold other user types, so a few short statements could make a huge one.
const (
	maxTypeParts = 5000
	maxTypeDepth = 64
)

func (c *Change) resolveType(keyspace *schema.Keyspace, written *syntax.TypeExpr) (*types.Type, error) {
	t, err := expr.ResolveType(written, keyspace.Name, keyspace.Types)
	if err != nil {
		return nil, err
	}
	if err := checkTypeSize(t); err != nil {
		return nil, err
	}
	if dse := t.DSEOnly(); dse != nil {
		c.warn(dse.Name + " belongs to DataStax Enterprise. It works here, but Apache Cassandra 5.0 refuses it.")
		c.Differences = append(c.Differences, difference.EnterpriseType)
	}
	return t, nil
}

func checkTypeSize(t *types.Type) error {
	parts := 0
	var fits func(t *types.Type, depth int) bool
	fits = func(t *types.Type, depth int) bool {
		parts++
		return parts <= maxTypeParts && depth <= maxTypeDepth &&
			!slices.ContainsFunc(t.Params, func(inner *types.Type) bool { return !fits(inner, depth+1) })
	}
	if fits(t, 1) {
		return nil
	}
	return fault.Limit.Errorf(
		"Type too large: the simulator allows %d parts in the type of a column or field, nested %d deep",
		maxTypeParts, maxTypeDepth).Hintf("Each use of a user type counts with all its fields.")
}

func (c *Change) createType(s *syntax.CreateType) error {
	keyspace, err := c.existing(s.Type, auth.Create, false)
	if err != nil {
		return err
	}
	switch exists := keyspace.Type(s.Type.Name) != nil; {
	case spelling.IsReservedTypeName(s.Type.Name):
		return expr.ReservedTypeName(s.Type.Name).
			Hintf("CQL keeps this name for a type of its own. Choose another.").At(s.Type.Offset())
	case exists && s.IfNotExists:
		return nil
	case exists:
		return invalid(s.Type.Offset(), "A user type with name '%s' already exists", s.Type.Name).
			Hintf("Write CREATE TYPE IF NOT EXISTS to keep it as it is, or add fields with ALTER TYPE.")
	case len(keyspace.Types) >= maxTypes:
		return tooMany(maxTypes, "user types in a keyspace")
	case len(s.Fields) > maxColumns:
		return tooMany(maxColumns, "fields in a type")
	}
	if i := repeatedColumn(s.Fields); i >= 0 {
		return invalid(s.Fields[i].Name.Offset(), "Duplicate field name '%s' in type '%s'",
			s.Fields[i].Name.Name, s.Type.Name).Hintf("Declare each field once.")
	}
	for _, field := range s.Fields {
		if err := checkFieldForm(keyspace, field); err != nil {
			return err
		}
	}
	t := types.UserType(keyspace.Name, strings.Clone(s.Type.Name), nil, nil)
	for _, field := range s.Fields {
		if err := c.addField(keyspace, t, field); err != nil {
			return err
		}
	}
	return c.putType(keyspace, t)
}

// checkFieldForm makes the checks that Cassandra makes before it looks any type up.
func checkFieldForm(keyspace *schema.Keyspace, field syntax.ColumnDef) error {
	switch at := field.Type.Offset(); {
	case expr.IsUserType(field.Type):
		return invalid(at, "A user type cannot contain non-frozen UDTs").
			Hintf("%s", expr.FreezeHint(field.Type, keyspace.Types, "A field is one cell."))
	case field.Type.Kind == syntax.TypeNamed && types.Native(field.Type.Name) == types.Counter,
		field.Type.Kind == syntax.TypeCustom && types.Custom(field.Type.Name) == types.Counter:
		return invalid(at, "A user type cannot contain counters").
			Hintf("%s For a plain number, use bigint.", counterHint)
	}
	return nil
}

// addField appends a field to a type that is not yet shared.
func (c *Change) addField(keyspace *schema.Keyspace, t *types.Type, field syntax.ColumnDef) error {
	fieldType, err := c.resolveType(keyspace, field.Type)
	if err != nil {
		return err
	}
	if fieldType.ReferencesUserType(t.Name) {
		refusal := invalid(field.Type.Offset(),
			"Cannot add new field %s of type %s to user type %s as it would create a circular reference",
			field.Name.Name, fieldType.Qualified(!fieldType.MultiCell()), typeName(t)).
			Hintf("A type cannot contain itself. Store the key of the other value instead.")
		if hasInVector(fieldType, t.Name) {
			return refusal.Unlike(difference.VectorType)
		}
		return refusal
	}
	t.Fields = append(t.Fields, strings.Clone(field.Name.Name))
	t.Params = append(t.Params, fieldType)
	return nil
}

func typeName(t *types.Type) string { return spelling.QuoteQualified(t.Keyspace, t.Name) }

func (c *Change) alterType(s *syntax.AlterType) error {
	keyspace, _, err := c.locate(s.Type, auth.Alter, false)
	if err != nil {
		return err
	}
	old := keyspace.Type(s.Type.Name)
	if old == nil {
		return c.missing(s.IfExists, keyspace, s.Type, "Type %s.%s doesn't exist", keyspace.TypeHint(s.Type.Name))
	}
	t := types.UserType(old.Keyspace, old.Name, slices.Clone(old.Fields), slices.Clone(old.Params))
	switch s.Action {
	case syntax.AlterAdd:
		err = each(s.Columns, func(field syntax.ColumnDef) error {
			return c.extendType(keyspace, t, field, s.IfColumn)
		})
	case syntax.AlterRename:
		err = renameFields(t, s.Renames, s.IfColumn)
	default:
		err = invalid(s.Columns[0].Name.Offset(), "Altering field types is no longer supported").
			Hintf("Stored values would keep their old bytes. Add a field with a new name.")
	}
	if err != nil {
		return err
	}
	if isInVector(keyspace, t.Name) {
		c.Differences = append(c.Differences, difference.VectorType)
	}
	return c.putType(keyspace, t)
}

// isInVector reports whether a column or a field has the user type inside a vector, where Cassandra does not look.
func isInVector(keyspace *schema.Keyspace, name string) bool {
	hides := func(t *types.Type) bool { return hasInVector(t, name) }
	hasSuchColumn := func(t *schema.Table) bool {
		return slices.ContainsFunc(t.Columns, func(c *schema.Column) bool { return hides(c.Type) })
	}
	return slices.ContainsFunc(keyspace.Types, hides) || slices.ContainsFunc(keyspace.Tables, hasSuchColumn)
}

func hasInVector(t *types.Type, name string) bool {
	return t.Find(func(t *types.Type) bool { return t.Kind == types.KindVector && t.ReferencesUserType(name) }) != nil
}

// refuseUsedType gives a refusal its line, if Cassandra may not see the use that is its reason.
func refuseUsedType(keyspace *schema.Keyspace, name string, refusal *fault.Error) error {
	if isInVector(keyspace, name) {
		return refusal.Unlike(difference.VectorType)
	}
	return refusal
}

func (c *Change) extendType(keyspace *schema.Keyspace, t *types.Type, field syntax.ColumnDef, ifNotExists bool) error {
	name, at := field.Name.Name, field.Name.Offset()
	if err := checkFieldForm(keyspace, field); err != nil {
		return err
	}
	if t.Field(name) >= 0 {
		if ifNotExists {
			return nil
		}
		return invalid(at, "Cannot add field %s to type %s: a field with name %[1]s already exists", name, typeName(t)).
			Hintf("ADD IF NOT EXISTS would leave it as it is.")
	}
	if err := c.addField(keyspace, t, field); err != nil {
		return err
	}
	keyed := tablesUsing(keyspace, t.Name, func(table *schema.Table) []*schema.Column { return table.PartitionKey })
	for i, name := range keyed {
		keyed[i] = keyspace.Table(name).QuotedName()
	}
	if keyed != nil {
		return refuseUsedType(keyspace, t.Name, invalid(at,
			"Cannot add new field %s of type %s to user type %s as the type is being used in partition key "+
				"by the following tables: %s", name,
			t.Params[len(t.Params)-1].Qualified(field.Type.Kind == syntax.TypeFrozen),
			typeName(t),
			strings.Join(keyed, ", ")).
			Hintf("A further field would change the bytes of each key, and so its token. Create a new type."))
	}
	return nil
}

// tablesUsing names the tables in which one of the chosen columns holds a user type.
func tablesUsing(keyspace *schema.Keyspace, name string, columns func(*schema.Table) []*schema.Column) []string {
	var names []string
	for _, table := range keyspace.Tables {
		if slices.ContainsFunc(columns(table), func(c *schema.Column) bool { return c.Type.ReferencesUserType(name) }) {
			names = append(names, table.Name)
		}
	}
	return names
}

func renameFields(t *types.Type, renames []syntax.Rename, ifExists bool) error {
	before := slices.Clone(t.Fields)
	err := each(renames, func(r syntax.Rename) error {
		if i := slices.Index(before, r.From.Name); i >= 0 {
			t.Fields[i] = strings.Clone(r.To.Name)
		} else if !ifExists {
			//nolint:misspell // Cassandra's own spelling.
			return invalid(r.From.Offset(), "Unkown field %s in user type %s", r.From.Name, typeName(t)).
				Hintf("Its fields are %s.", strings.Join(before, ", "))
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, r := range renames {
		if first := t.Field(r.To.Name); first >= 0 && slices.Contains(t.Fields[first+1:], r.To.Name) {
			return invalid(r.To.Offset(), "Duplicate field name %s in type %s", r.To.Name, t.Keyspace).
				Hintf("Choose a name that is free.")
		}
	}
	return nil
}

// putType adds a user type, or redefines it in every type and column that holds it.
func (c *Change) putType(keyspace *schema.Keyspace, t *types.Type) error {
	next := keyspace.WithType(t)
	for i, other := range next.Types {
		next.Types[i] = other.WithUserType(t)
		if err := checkTypeSize(next.Types[i]); err != nil {
			return err
		}
	}
	for _, name := range tablesUsing(keyspace, t.Name, allColumns) {
		table := keyspace.Table(name).Copy()
		for _, column := range table.Columns {
			column.Type = column.Type.WithUserType(t)
			if err := checkTypeSize(column.Type); err != nil {
				return err
			}
		}
		next = next.WithTable(table)
	}
	c.Catalog = c.Catalog.With(next)
	return nil
}

func allColumns(table *schema.Table) []*schema.Column { return table.Columns }
