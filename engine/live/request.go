package live

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/query"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/shell"
)

// Statement is one CQL statement of a driver. Any connection can run it, any number of times.
type Statement struct {
	*shell.Prepared
	Keyspace string
	// pattern is the text with ? for each constant. Statements are summed up by it.
	pattern string
	// aside is set if the statement only asks about the cluster. It then runs on a copy, and is not logged.
	aside bool
	// form is for the latest schema that the statement has met. The cluster's lock guards it.
	form *Form
}

// Form is a statement under one schema. Its exported fields do not change.
type Form struct {
	query.Metadata
	// Refusal is set if the statement does not fit the schema.
	Refusal *fault.Error

	text, keyspace string
	schema         *schema.Catalog
}

// Request is one run of a statement. The cluster fills in Sender.At, and an empty User is the first superuser.
type Request struct {
	Statement *Statement
	shell.Sender
	// Binding has only serialised values, nulls and unset values.
	shell.Binding
}

// Reply is what a driver is told.
type Reply struct {
	Err *fault.Error
	// Form describes the statement as it ran, and Rows is nil unless it returns rows.
	Form        *Form
	Rows        *expr.Result
	PagingState []byte
	Warnings    []string
	Differences []difference.ID
	// Delay is how long the driver must wait for the reply, because of a slow node, a slow link or a lost message.
	Delay time.Duration
	// Before and After differ if the statement has changed the schema.
	Before, After *schema.Catalog
	// TraceID and Events are set for a traced request. It began at the cluster's time At, and took Latency.
	TraceID     []byte
	Events      *event.Log
	At, Latency int64
}

// Parse reads a driver's statement. It refuses whatever is not CQL, so no driver can reach a file or a sim command.
func (c *Cluster) Parse(keyspace, text string) (*Statement, *fault.Error) {
	if !utf8.ValidString(text) {
		return nil, fault.Syntax.Errorf("The statement is not UTF-8")
	}
	p, refusal := shell.PrepareIn(keyspace, text)
	if refusal != nil || p.Command.Shape == nil {
		text = c.passwords.hide(text)
		p, refusal = shell.PrepareIn(keyspace, text)
	}
	if refusal == nil && !shell.IsCQL(p.Command.Statement) {
		refusal = notCQL(text, p.Command.Start)
	}
	if refusal != nil {
		return nil, refusal
	}
	pattern := patternOf(text, p.Command.Shape != nil)
	return &Statement{Prepared: p, Keyspace: keyspace, pattern: pattern, aside: isAside(keyspace, p)}, nil
}

func notCQL(text string, start int) *fault.Error {
	line, column := syntax.Position(text, start)
	word := ""
	for piece := range syntax.Pieces(text[start:]) {
		word = text[start:][piece.Start:piece.End]
		break
	}
	return fault.Syntax.Errorf("line %d:%d no viable alternative at input '%s'", line, column-1, word).
		Unlike(difference.SyntaxWording).
		Hintf("This is a command of cqlsh or of a terminal. A driver can send only CQL.")
}

// isAside leaves out a SELECT that calls a function, since uuid() must give a new value each time.
func isAside(keyspace string, p *shell.Prepared) bool {
	switch s := p.Command.Statement.(type) {
	case *syntax.Use, *syntax.Describe:
		return true
	case *syntax.Select:
		return schema.IsSystem(cmp.Or(s.Table.Keyspace, keyspace)) && !strings.Contains(p.Text[:s.Table.Offset()], "(")
	default:
		return false
	}
}

// Describe checks a statement against the present schema, without running it.
func (c *Cluster) Describe(s *Statement) *Form {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.describe(s)
}

func (c *Cluster) describe(s *Statement) *Form {
	if catalog := c.session.Cluster().Schema(); s.form == nil || s.form.schema != catalog {
		form := &Form{text: s.Text, keyspace: s.Keyspace, schema: catalog}
		form.Metadata, form.Refusal = c.session.Describe(s.Prepared)
		s.form = form
	}
	return s.form
}

// Send runs a driver's request. The request's values must not be changed afterwards.
func (c *Cluster) Send(r *Request) Reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	began := time.Now()
	r.At, r.Sender.Keyspace, r.User = c.nextTime(), r.Statement.Keyspace, cmp.Or(r.User, auth.FirstUser)
	r.Timestamp = c.onClusterClock(r.Timestamp)
	session := c.session
	if r.Statement.aside {
		session = session.Clone()
	}
	reply := Reply{Form: c.describe(r.Statement), Before: session.Cluster().Schema(), At: r.At}
	outcome, pagingState := session.Send(&r.Sender, r.Statement.Prepared, r.Binding)
	reply.Err, reply.Rows, reply.PagingState = outcome.Err, outcome.Rows, pagingState
	reply.TraceID, reply.Events, reply.After = outcome.TraceID, outcome.Log, session.Cluster().Schema()
	reply.Differences = outcome.Differences()
	var cost cluster.Stats
	if request := outcome.Request; request != nil {
		cost = request.Stats()
		reply.Warnings, reply.Latency = request.Warnings(), cost.Latency
		reply.Delay = time.Duration(request.Delay()) * time.Microsecond
	}
	if r.Statement.aside {
		return reply
	}
	entry := -1
	if outcome.Request != nil { // Otherwise it has changed nothing.
		entry = c.recordRequest(r, &reply)
		c.markProgress(began)
	}
	c.activity.add(r, &reply, cost, entry)
	if reply.After != reply.Before {
		c.announceLayout()
	}
	return reply
}

// Login checks a user's password for a connection to a node.
func (c *Cluster) Login(user, password, node string) *fault.Error {
	password = c.passwords.of(password)
	c.mu.Lock()
	defer c.mu.Unlock()
	to, err := c.session.Cluster().Node(node)
	if err == nil {
		err = c.session.CheckLogin(user, password, to)
	}
	if err != nil {
		return fault.From(err)
	}
	return nil
}
