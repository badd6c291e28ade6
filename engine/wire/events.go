package wire

import (
	"maps"
	"reflect"
	"slices"

	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/wire/frame"
)

// The events that a client can register for.
const (
	topologyChange = "TOPOLOGY_CHANGE"
	statusChange   = "STATUS_CHANGE"
	schemaChanged  = "SCHEMA_CHANGE"
)

const (
	eventStream                                 = -1
	created, updated, dropped                   = "CREATED", "UPDATED", "DROPPED"
	keyspaceTarget, tableTarget, userTypeTarget = "KEYSPACE", "TABLE", "TYPE"
)

// schemaChange is about one keyspace, or about a table or type in it.
type schemaChange struct{ change, target, keyspace, name string }

func (c schemaChange) appendTo(out *frame.Builder) {
	out.Text(c.change, c.target, c.keyspace)
	if c.target != keyspaceTarget {
		out.Text(c.name)
	}
}

// differences visits what is new, replaced or gone in a list.
func differences[T any](before, after []*T, name func(*T) string, visit func(change, name string, was, is *T)) {
	old := map[string]*T{}
	for _, item := range before {
		old[name(item)] = item
	}
	for _, item := range after {
		if was := old[name(item)]; was == nil {
			visit(created, name(item), new(T), item)
		} else if was != item && !reflect.DeepEqual(was, item) {
			visit(updated, name(item), was, item)
		}
		delete(old, name(item))
	}
	for _, gone := range slices.Sorted(maps.Keys(old)) {
		visit(dropped, gone, old[gone], new(T))
	}
}

func schemaChanges(before, after *schema.Catalog) (changes []schemaChange) {
	keyspaces := func(c *schema.Catalog) []*schema.Keyspace { return slices.Concat(c.Keyspaces, c.SystemKeyspaces()) }
	differences(keyspaces(before), keyspaces(after), func(k *schema.Keyspace) string { return k.Name },
		func(change, keyspace string, was, is *schema.Keyspace) {
			if change != updated || was.DurableWrites != is.DurableWrites ||
				!maps.Equal(was.ReplicationOptions(), is.ReplicationOptions()) {
				changes = append(changes, schemaChange{change, keyspaceTarget, keyspace, ""})
			}
			if change == dropped {
				return
			}
			differences(was.Types, is.Types, func(t *types.Type) string { return t.Name },
				func(change, name string, _, _ *types.Type) {
					changes = append(changes, schemaChange{change, userTypeTarget, keyspace, name})
				})
			differences(was.Tables, is.Tables, func(t *schema.Table) string { return t.Name },
				func(change, name string, _, _ *schema.Table) {
					changes = append(changes, schemaChange{change, tableTarget, keyspace, name})
				})
		})
	return changes
}

// ownChange picks the change that a statement asked for, among those that followed from it.
func ownChange(statement syntax.Statement, changes []schemaChange) schemaChange {
	own := slices.IndexFunc(changes, func(c schemaChange) bool {
		switch s := statement.(type) {
		case *syntax.AlterType:
			return c.target == userTypeTarget && c.name == s.Type.Name
		case *syntax.AlterTable:
			return c.name == s.Table.Name
		default:
			return c.change != updated
		}
	})
	return changes[max(own, 0)]
}

// announce sends the events that the client has registered for. It never waits for the client.
func (c *connection) announce(changes []schemaChange, before, after *view) {
	wanted := c.events.Load()
	if wanted == nil {
		return
	}
	var out frame.Builder
	add := func(kind string, body func()) {
		if slices.Contains(*wanted, kind) {
			start := out.Begin(frame.Header{Version: c.version, Stream: eventStream, Opcode: opEvent})
			out.Text(kind)
			body()
			out.End(start)
		}
	}
	addNode := func(kind, change string, n placedNode) {
		if at, known := c.endpoint(n); known {
			add(kind, func() {
				out.Text(change)
				out.Address(at.Address)
				out.Int(at.Port)
			})
		}
	}
	for _, n := range after.nodes {
		was, existed := before.node(n.ID)
		if !existed || was.port != n.port {
			addNode(topologyChange, "NEW_NODE", n)
		}
		if n.Up && !was.Up {
			addNode(statusChange, "UP", n)
		} else if !n.Up && was.Up {
			addNode(statusChange, "DOWN", n)
		}
	}
	for _, n := range before.nodes {
		if _, exists := after.node(n.ID); !exists {
			addNode(topologyChange, "REMOVED_NODE", n)
		}
	}
	for _, change := range changes {
		add(schemaChanged, func() { change.appendTo(&out) })
	}
	if len(out) > 0 {
		c.outbox.push(out)
	}
}
