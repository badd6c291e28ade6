// Package query carries out SELECT, INSERT, UPDATE, DELETE and BATCH. Every statement takes the same three steps:
//
//  1. Prepare checks it against its table as Cassandra does. The result never changes, and later runs use it again.
//  2. Bind works out the values of its literals, bind markers and function calls.
//  3. Run turns it into read commands and partition updates for the cluster.
package query

import (
	"cmp"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
)

// Host is what a statement needs from the session around it.
type Host interface {
	// Authorize refuses a user who lacks the permission.
	Authorize(permission auth.Permissions, table *schema.Table) error
	// SystemTable and SystemRows supply the tables that the cluster does not store.
	SystemTable(keyspace, name string) (*schema.Table, error)
	SystemRows(table *schema.Table) []*row.Partition
}

// Settings are what the caller chooses for one command.
type Settings struct {
	Request *cluster.Request
	Host    Host
	// Keyspace is the one in use, if any.
	Keyspace string
	// PageSize is 0 when paging is off. Without a Pager the result is still returned whole, as cqlsh shows it.
	PageSize int
	Pager    Pager
	// Timestamp, if it is set, is the client's own for writes that have no USING TIMESTAMP.
	Timestamp *int64
}

// Context holds all that changes while a statement runs. It serves one statement after another, so clients that run
// at the same time each need their own.
type Context struct {
	Settings

	env expr.Env
	// appended and prepended count list elements, so that those of one command keep their order.
	appended, prepended uint64
	// single is the memory for a write that is not in a batch.
	single [1]write
	blocks
}

// Execute runs a command that has a Shape, with a value for each bind marker. A write without a condition has no
// result.
func Execute(c *Context, command *syntax.Command, values []any) (*expr.Result, error) {
	p, err := Prepare(c.Request.Cluster(), c.Host, c.Keyspace, command)
	if err != nil || c.bind(p, command, values) != nil {
		return nil, c.refuse(command, values)
	}
	result, err := c.run(p)
	if c.env.Differs != "" {
		c.Request.Differs(c.env.Differs)
	}
	if err = cmp.Or(c.env.Failure(), err); err != nil {
		refusal := fault.From(err).At(command.Statement.Offset())
		refusal.Offset = command.Literals.Locate(refusal.Offset)
		return nil, refusal
	}
	return result, nil
}

func (c *Context) run(p *Prepared) (*expr.Result, error) {
	switch {
	case p.selectPlan != nil:
		return c.selectRows(p.selectPlan)
	case p.batch != nil:
		return c.runBatch(p.batch, p.writes)
	default:
		return c.modify(&p.writes[0])
	}
}

func (c *Context) bind(p *Prepared, command *syntax.Command, values []any) error {
	c.pointAt(p.focus)
	env, request := &c.env, c.Request
	env.Cluster, env.Now, env.Budget = request.Cluster(), request.Timestamp(), request.Budget()
	env.Values, env.Literals = values, command.Literals
	c.appended, c.prepended = 0, 0
	for _, id := range p.terms.Differences {
		request.Differs(id)
	}
	return env.Bind(p.terms)
}

// refuse gives the error of a command that cannot be prepared or bound. Messages quote the statement, so it is checked
// again with its own syntax tree. A bad value is reported first if it comes before the other fault.
func (c *Context) refuse(command *syntax.Command, values []any) error {
	own := command.Unshared()
	partial, err := newPreparer(c.Request.Cluster(), c.Host, c.Keyspace, &own).prepare(own.Statement)
	if err != nil {
		partial.terms.DropLate()
	}
	return fault.From(cmp.Or(c.bind(partial, &own, values), err)).At(own.Statement.Offset())
}

// Table finds the table or view that a command names.
func (c *Context) Table(name syntax.Name) (*schema.Table, error) {
	p := newPreparer(c.Request.Cluster(), c.Host, c.Keyspace, &syntax.Command{})
	table, err := p.useTable(name)
	c.pointAt(p.focus)
	return table, err
}

// pointAt tells whoever is watching which table the command is about. The table may be nil.
func (c *Context) pointAt(table *schema.Table) {
	if log := c.Request.Log; log != nil && table != nil {
		log.Point(event.Focus{Table: table.FullName()})
	}
}

func invalid(offset int, format string, args ...any) *fault.Error {
	return fault.Invalid.Errorf(format, args...).At(offset)
}
