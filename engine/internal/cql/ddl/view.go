package ddl

import (
	"cmp"
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

func (c *Change) createView(s *syntax.CreateView) error {
	if s.CompactStorage {
		return fault.Syntax.Errorf("COMPACT STORAGE tables are not allowed starting with version 4.0").
			Hintf("Leave it out.").At(s.Offset())
	}
	baseName := s.Base
	baseName.Keyspace = cmp.Or(s.View.Keyspace, c.Keyspace)
	if s.Base.Keyspace != "" && baseName.Keyspace != "" && s.Base.Keyspace != baseName.Keyspace {
		return invalid(s.Base.Offset(), "Cannot create a materialized view on a table in a different keyspace").
			Hintf("Name the view %s.%s.", s.Base.Keyspace, s.View.Name)
	}
	keyspace, err := c.existing(baseName, auth.Alter, true)
	if err != nil {
		return err
	}
	if !c.ViewsEnabled {
		return invalid(s.Offset(), "Materialized views are disabled. Enable in cassandra.yaml to use.").
			Hintf("They are experimental, and off on a stock server. " +
				"To turn them on here: sim set materialized_views_enabled=true")
	}
	base, taken := keyspace.Table(s.Base.Name), keyspace.Table(s.View.Name)
	switch at := s.Base.Offset(); {
	case base == nil:
		return invalid(at, "Base table '%s' doesn't exist", s.Base.Name).Hintf("%s", keyspace.TableHint(s.Base.Name))
	case base.View != nil:
		return invalid(at, "Base table '%s' doesn't exist", s.Base.Name).
			Hintf("%s is a view, and a view cannot be made from another. Select from %s.", base.Name, base.View.Base)
	case taken != nil && taken.View == nil:
		return invalid(s.View.Offset(),
			"Cannot create materialized view '%s' - a table with the same name already exists", s.View.Name).
			Hintf("Tables and views share their names. Choose another.")
	case taken != nil:
		return tableExists(s.IfNotExists, keyspace, s.View)
	case base.HasCounters():
		return invalid(at, "Materialized views are not supported on counter tables").
			Hintf("Keep a second counter table with the other key, and update both.")
	case base.Options.GCGraceSeconds == 0:
		return noGrace(at, "Cannot create materialized view '"+s.View.Name+"' for base table '"+base.Name+
			"' with gc_grace_seconds of 0")
	}
	view, err := buildView(base, s)
	if err != nil {
		return err
	}
	c.warn("Materialized views are experimental and are not recommended for production use.")
	return c.addTable(view, s.View.Offset())
}

func buildView(base *schema.Table, s *syntax.CreateView) (*schema.Table, error) {
	view := &schema.Table{Keyspace: base.Keyspace, Name: strings.Clone(s.View.Name)}
	view.View = &schema.View{Base: base.Name, Where: syntax.Where(s.Where), AllColumns: len(s.Selectors) == 0}
	if err := selectColumns(view, base, s); err != nil {
		return nil, err
	}
	if err := setKey(view, &s.Key, "materialized view"); err != nil {
		return nil, err
	}
	if err := orderView(view, base, s.ClusteringOrder); err != nil {
		return nil, err
	}
	if err := checkViewKey(view, base, s.Key.Offset()); err != nil {
		return nil, err
	}
	if err := checkViewWhere(view, base, s); err != nil {
		// Cassandra first checks the conditions as those of a SELECT, which can have mistakes of their own.
		if slices.ContainsFunc(s.Where, func(r syntax.Relation) bool { return r.Op != syntax.IsNotNull }) {
			err = fault.From(err).Unlike(difference.ViewWording)
		}
		return nil, err
	}
	if err := setFirstOptions(view, s.Properties); err != nil {
		return nil, err
	}
	return view, checkViewTTL(view, s.Properties, "Cannot set default_time_to_live for a materialized view", "")
}

func selectColumns(view, base *schema.Table, s *syntax.CreateView) error {
	const hint = "A view copies columns as they are. List their names, or write *."
	var names []string
	for _, selector := range s.Selectors {
		column, plain := selector.Term.(*syntax.Column)
		switch at := selector.Term.Offset(); {
		case selector.Alias.Name != "":
			return invalid(at, "Cannot use aliases when defining a materialized view (got %s AS %s)",
				selector.Term, selector.Alias).Hintf(hint).Unlike(difference.ViewWording)
		case !plain:
			return invalid(at, "Can only select columns by name when defining a materialized view (got %s)",
				selector.Term).Hintf(hint).Unlike(difference.ViewWording)
		case base.Column(column.Name) == nil:
			return expr.UndefinedColumn(base, column.Name, at)
		}
		names = append(names, column.Name)
	}
	for _, column := range base.Columns {
		if names != nil && !slices.Contains(names, column.Name) {
			continue
		}
		if column.IsStatic() {
			return invalid(s.View.Offset(), "Cannot include static column '%s' in materialized view '%s'",
				column.Name, view.Name).
				Hintf("A static column belongs to a partition of the base table, and the view has other partitions. " +
					"List the columns without it.")
		}
		view.AddColumn(schema.Column{Name: column.Name, Type: column.Type, Kind: schema.Regular})
	}
	return nil
}

func orderView(view, base *schema.Table, order []syntax.Ordering) error {
	if len(order) == 0 {
		for _, column := range view.Clustering {
			column.Descending = base.Column(column.Name).Descending
		}
		return nil
	}
	names := func(o syntax.Ordering, c *schema.Column) bool { return o.Column.Name == c.Name }
	if !slices.EqualFunc(order, view.Clustering, names) {
		return invalid(order[0].Column.Offset(),
			"Clustering key columns must exactly match columns in CLUSTERING ORDER BY directive").
			Hintf("%s", orderHint(view))
	}
	return setClusteringOrder(view, order)
}

func checkViewKey(view, base *schema.Table, at int) error {
	var missing, added []string
	for _, column := range base.Columns {
		copied := view.Column(column.Name)
		switch inKey := copied != nil && copied.IsKey(); {
		case column.IsKey() && !inKey:
			missing = append(missing, column.Name)
		case !column.IsKey() && inKey:
			added = append(added, column.Name)
		}
	}
	switch {
	case missing != nil:
		return invalid(at, "Cannot create materialized view '%s' without primary key columns %s from base table '%s'",
			view.Name, strings.Join(missing, ", "), base.Name).
			Hintf("Each base row must have a view row of its own. Add them to the end of the view's key.")
	case len(added) > 1:
		return invalid(at,
			"Cannot include more than one non-primary key column in materialized view primary key (got %s)",
			strings.Join(added, ", ")).Hintf("For such a key, keep a second table and write to both.")
	}
	return nil
}

func checkViewWhere(view, base *schema.Table, s *syntax.CreateView) error {
	var restricted []string
	for _, relation := range s.Where {
		names := relation.Columns
		switch relation.Subject {
		case syntax.OnColumn:
			names = []syntax.Ident{relation.Column}
		case syntax.OnToken:
			return invalid(relation.Offset(), "Cannot use token relation when defining a materialized view").
				Hintf("Restrict the columns themselves.")
		case syntax.OnCustomIndex:
			return invalid(relation.Offset(),
				"WHERE clause for materialized view '%s' cannot contain custom index expressions", view.Name).
				Hintf("Restrict the columns themselves.")
		}
		for _, name := range names {
			switch column := base.Column(name.Name); {
			case column == nil:
				return expr.UndefinedColumn(base, name.Name, name.Offset())
			case !column.IsKey() && relation.Op != syntax.IsNotNull:
				return invalid(name.Offset(),
					"Non-primary key columns can only be restricted with 'IS NOT NULL' (got: %s restricted illegally)",
					name.Name).Hintf("Write %s IS NOT NULL here, and give the value when you query the view.", name)
			}
			restricted = append(restricted, name.Name)
		}
	}
	free := slices.DeleteFunc(schema.Names(view.PrimaryKey()), func(name string) bool {
		return slices.Contains(restricted, name)
	})
	if len(free) > 0 {
		refusal := invalid(s.Key.Offset(), "Primary key columns %s must be restricted with 'IS NOT NULL' or otherwise",
			strings.Join(free, ", ")).
			Hintf("A key holds no null, so such rows are left out of the view, and WHERE must say so: %s IS NOT NULL.",
				strings.Join(free, " IS NOT NULL AND "))
		if len(free) > 1 {
			refusal.Differs = difference.ViewWording
		}
		return refusal
	}
	return nil
}

func checkViewTTL(view *schema.Table, properties []syntax.Property, refusal, ending string) error {
	if view.Options.DefaultTTL == 0 {
		return nil
	}
	return invalid(propertyOffset(properties, "default_time_to_live"),
		"%s. Data in a materialized view always expire at the same time than the corresponding data "+
			"in the parent table.%s", refusal, ending).
		Hintf("Set it on %s.", view.View.Base)
}

func noGrace(offset int, refusal string) *fault.Error {
	return invalid(offset,
		"%s, since this value is used to TTL undelivered updates. Setting gc_grace_seconds too low might cause "+
			"undelivered updates to expire before being replayed.", refusal).
		Hintf("Keep gc_grace_seconds above 0 on a view and on its base table.")
}

// findView finds a view and checks that the user has ALTER on its base table. If the view is missing and the
// statement has IF EXISTS, both results are nil.
func (c *Change) findView(name syntax.Name, ifExists bool) (*schema.Table, error) {
	name, err := c.qualify(name)
	if err != nil {
		return nil, err
	}
	keyspace := cmp.Or(c.Catalog.Keyspace(name.Keyspace), &schema.Keyspace{Name: name.Keyspace})
	view, hint := keyspace.Table(name.Name), keyspace.TableHint(name.Name)
	if view != nil && view.View == nil {
		view, hint = nil, "It is a table: write TABLE for MATERIALIZED VIEW."
	}
	if view == nil {
		return nil, c.missing(ifExists, keyspace, name, "Materialized view '%s.%s' doesn't exist", hint)
	}
	return view, c.Access.Check(auth.Alter, auth.OnTable(view.Keyspace, view.View.Base))
}

func (c *Change) alterView(s *syntax.AlterView) error {
	view, err := c.findView(s.View, s.IfExists)
	if view == nil || err != nil {
		return err
	}
	view = view.Copy()
	if err := alterOptions(view, s.Properties); err != nil {
		return err
	}
	if view.Options.GCGraceSeconds == 0 {
		return noGrace(propertyOffset(s.Properties, "gc_grace_seconds"),
			"Cannot alter gc_grace_seconds of a materialized view to 0")
	}
	c.putTable(view)
	return checkViewTTL(view, s.Properties, "Forbidden default_time_to_live detected for a materialized view",
		" default_time_to_live must be set to zero, see CASSANDRA-12868 for more information")
}
