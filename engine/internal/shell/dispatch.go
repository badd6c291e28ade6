package shell

import (
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/describe"
	"ringside/engine/internal/cql/query"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/cql/system"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/event"
	"ringside/engine/internal/shell/csv"
)

// call is one command on its way through a session.
type call struct {
	*state
	*Connection
	Outcome
	values  []any
	options Options
	task    task
	imports csv.Imports
	context *query.Context
}

// run carries out a command on a connection, or only starts it if the outcome is unfinished.
func (s *Session) run(on *Connection, command *syntax.Command, values []any, options Options) Outcome {
	if handled, outcome := s.setStage(on, command.Statement); handled {
		return outcome
	}
	var log *event.Log
	traced := on.tracing && isTraceable(command.Statement)
	if options.Events || traced {
		log = &event.Log{Watcher: s.watcher}
	}
	if s.workspace == nil {
		s.workspace = &workspace{}
	}
	c := s.workspace.begin(&s.state, on, values, log)
	c.options, c.imports = options, s.imports
	if traced {
		c.TraceID = traceID(s.cluster)
	}
	err := c.dispatch(command)
	if err == nil && c.task != nil {
		s.workspace = nil // The task keeps it.
		return Outcome{unfinished: c}
	}
	c.end(err)
	return c.Outcome
}

func (c *call) end(err error) {
	if err != nil {
		c.Err, c.Rows = fault.From(err), nil
	}
	c.Request.End()
	c.Expanded, c.PageSize = c.expanded, c.pageSize
}

// traceID comes from the clock, because drawing a random number would change what follows.
func traceID(c *cluster.Cluster) []byte { return types.TimeUUIDValue(c.Now()*10, 1<<63) }

func isTraceable(statement syntax.Statement) bool {
	switch statement.(type) {
	case *syntax.Line, *syntax.Describe, *syntax.Copy, *syntax.Race:
		return false
	default:
		return true
	}
}

func (c *call) dispatch(command *syntax.Command) (err error) {
	c.Request.Budget().Pause = c.options.Pause
	switch s := command.Statement.(type) {
	case *syntax.Line:
		return c.line(s)
	case *syntax.Race:
		return c.startRace(s)
	}
	if c.Request.Coordinator() == nil {
		return noCoordinator()
	}
	if command.Differs != "" {
		c.Request.Differs(command.Differs)
	}
	switch s := command.Statement.(type) {
	case *syntax.Select, *syntax.Insert, *syntax.Update, *syntax.Delete, *syntax.Batch:
		return c.query(command)
	case *syntax.Truncate:
		return c.truncate(s)
	case *syntax.Use:
		return c.useKeyspace(s.Keyspace.Name, s.Keyspace.Offset())
	case *syntax.Describe:
		context := describe.Context{
			Catalog: system.Complete(c.cluster.Schema()), Keyspace: c.keyspace, Ring: c.cluster.Ring(),
		}
		if c.server != nil {
			c.Rows, err = context.Rows(s, c.cluster)
		} else {
			c.Text, err = context.Text(s)
		}
		return err
	case *syntax.Copy:
		return c.copy(s)
	case *syntax.Identity:
		return fault.NotSimulated.Errorf("Identities are not simulated").
			Hintf("They belong to client certificates. Use LOGIN with a password.")
	default:
		return c.administer(s)
	}
}

func noCoordinator() error {
	return fault.Unavailable.Errorf("Unable to complete the operation against any hosts").
		Hintf("Every node is down, so there is none to connect to. Bring one back, as with: sim start n1")
}

// administer carries out a statement about roles or the schema.
func (c *call) administer(statement syntax.Statement) (err error) {
	access := c.access()
	roles := auth.Context{
		Access: &access, Keyspace: c.keyspace, Datacenters: c.cluster.Ring().Datacenters(), Warn: c.Request.Warn,
		Lookup: func(name string) *schema.Keyspace { return system.Keyspace(c.cluster.Schema(), name) },
	}
	switch s := statement.(type) {
	case *syntax.CreateRole:
		err = roles.CreateRole(s)
	case *syntax.AlterRole:
		err = roles.AlterRole(s)
	case *syntax.DropRole:
		err = roles.DropRole(s)
	case *syntax.GrantRole:
		err = roles.GrantRole(s)
	case *syntax.Grant:
		err = roles.Grant(s)
	case *syntax.ListRoles:
		c.Rows, err = roles.ListRoles(s)
	case *syntax.ListPermissions:
		c.Rows, err = roles.ListPermissions(s)
	default:
		return c.changeSchema(s)
	}
	c.roles = access.Roles()
	// Beside an error in a script, the line would look like its cause.
	if c.user == auth.FirstUser && (c.server == nil && err == nil || c.server != nil && !c.server.AsksForLogin) {
		c.Request.Differs(difference.RolesOff)
	}
	return err
}

func (c *call) access() auth.Access { return c.roles.As(c.user) }

func (c *call) useKeyspace(name string, offset int) error {
	catalog := c.cluster.Schema()
	keyspace := system.Keyspace(catalog, name)
	if keyspace == nil {
		return fault.Invalid.Errorf("Keyspace '%s' does not exist", name).
			Hintf("%s", catalog.KeyspaceHint(name)).At(offset)
	}
	c.keyspace = keyspace.Name
	c.narrate("Table names now refer to the keyspace " + keyspace.Name + ".")
	return nil
}
