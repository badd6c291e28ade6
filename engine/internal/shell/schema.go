package shell

import (
	"errors"

	"ringside/engine/internal/cql/ddl"
	"ringside/engine/internal/cql/query"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
)

func (c *call) warnAll(warnings []string) {
	for _, warning := range warnings {
		c.Request.Warn(warning)
	}
}

func (c *call) changeSchema(statement syntax.Statement) error {
	before := c.cluster.Schema()
	change := ddl.Change{
		Catalog: before, Access: c.access(), Keyspace: c.keyspace, Ring: c.cluster.Ring(),
		ViewsEnabled: c.cluster.Settings().MaterializedViewsEnabled, Timestamp: c.Request.Timestamp(),
	}
	err := change.Apply(statement)
	for _, id := range change.Differences {
		c.Request.Differs(id)
	}
	if err != nil || change.Catalog == before {
		c.warnAll(change.Warnings)
		return err
	}
	if _, isView := statement.(*syntax.CreateView); isView {
		err = c.createView(change.Catalog, change.Table)
	} else {
		err = c.cluster.SetSchema(change.Catalog)
	}
	if err != nil {
		return err
	}
	c.roles = change.Access.Roles()
	c.warnAll(change.Warnings)
	_, changesType := statement.(*syntax.AlterType)
	c.noteChangedTables(before, changesType)
	c.Request.NoteAbsentNodes()
	if change.Table == nil {
		c.narrate("Every node has the new schema.")
		return nil
	}
	c.Log.Point(event.Focus{Table: change.Table.FullName()})
	c.narrate("Every node has the new definition of " + change.Table.FullName() + ".")
	return nil
}

// narrate sums up a command that made no request of the cluster.
func (c *call) narrate(sentence string) { c.Log.Add(event.Event{Kind: event.Done, Text: sentence}) }

// createView installs a catalog with a new view and fills the view, or leaves the schema as it was.
func (c *call) createView(catalog *schema.Catalog, view *schema.Table) error {
	before, context := c.cluster.Schema(), c.queryContext()
	if err := query.CheckView(context, view); err != nil {
		return err
	}
	if err := c.cluster.SetSchema(catalog); err != nil {
		return err
	}
	err := query.BuildView(context, view)
	if err != nil {
		undone := *before
		undone.LastTableID = catalog.LastTableID
		return errors.Join(err, c.cluster.SetSchema(&undone))
	}
	return nil
}
