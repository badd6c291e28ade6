package shell

import (
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/query"
	"ringside/engine/internal/cql/syntax"
)

// Prepared is a statement that a driver has prepared. Any connection can run it, and the schema may change meanwhile.
type Prepared struct {
	Text    string
	Command syntax.Command
	// keyspace was in use when the statement was prepared. Its table names keep referring to that one.
	keyspace string
}

// Prepare parses a driver's statement. Describe or ExecutePrepared then checks it against the schema.
func Prepare(on *Connection, text string) (*Prepared, *fault.Error) {
	command, err := syntax.Parse(text)
	if err == nil {
		err = syntax.CheckEdges(text, &command)
	}
	if err != nil {
		return nil, fault.From(err)
	}
	return &Prepared{Text: text, Command: command, keyspace: on.keyspace}, nil
}

// Describe checks a read or write against the present schema, and gives its metadata. Any other statement has none.
// It changes nothing and takes no time on the clock.
func (s *Session) Describe(p *Prepared) (query.Metadata, *fault.Error) {
	if p.Command.Shape == nil {
		return query.Metadata{}, nil
	}
	prepared, err := query.Prepare(s.cluster, &call{state: &s.state}, p.keyspace, &p.Command)
	if err != nil {
		return query.Metadata{}, fault.From(err)
	}
	return prepared.Metadata(), nil
}

// Binding is what a driver sends with one run of a statement.
type Binding struct {
	// Values has a Go value for each marker. A []byte is a serialised value, and must not be changed afterwards.
	// Null is nil, and unset is expr.Unset{}.
	Values []any
	// Timestamp, if it is set, is for the writes that have no USING TIMESTAMP. Counters and conditions ignore it.
	Timestamp *int64
	// PageSize is 0 for the whole result. PagingState is the one that the page before gave.
	PageSize    int
	PagingState []byte
	// Events fills in Outcome.Log.
	Events bool
}

// ExecutePrepared runs a statement on a connection. The paging state is nil unless another page may follow.
func (s *Session) ExecutePrepared(on *Connection, p *Prepared, b Binding) (outcome Outcome, pagingState []byte) {
	if p.Command.Shape != nil {
		// A read or write changes nothing on its connection, so it runs on a copy with the settings of this request.
		on = on.bound(b)
		on.keyspace = p.keyspace
	}
	outcome = s.executeWhole(on, p.Text, &p.Command, b.Values, Options{Events: b.Events})
	if page, paged := on.pager.(*query.Page); paged && outcome.Err == nil {
		return outcome, page.Next
	}
	return outcome, nil
}

func (c *Connection) bound(b Binding) *Connection {
	on := *c
	on.pageSize, on.pager, on.timestamp = max(b.PageSize, 0), &query.Page{State: b.PagingState}, b.Timestamp
	return &on
}

// ValueBytes is the size of the serialised values among these.
func ValueBytes(values []any) (size int) {
	for _, value := range values {
		serialised, _ := value.([]byte)
		size += len(serialised)
	}
	return size
}
