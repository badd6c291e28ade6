package wire

import (
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/live"
	"ringside/engine/wire/frame"
)

func (c *connection) query(body *frame.Body) error {
	text := body.LongText()
	p, err := c.readParameters(body)
	if err != nil {
		return err
	}
	if p.Statement, err = c.server.parse(p.keyspace, text, len(p.Values) > 0); err != nil {
		return c.refused(p.keyspace, text, err)
	}
	// A fault of the statement comes before a wrong number of values.
	if p.names != nil || len(p.Values) != len(p.Statement.Command.Markers) {
		form := c.server.cluster.Describe(p.Statement)
		if form.Refusal != nil {
			return c.refused(p.keyspace, text, form.Refusal)
		}
		if err := p.putInOrder(form.Variables); err != nil {
			return err
		}
	}
	return c.run(p, nil, nil)
}

// refused shows a statement that could not run among the cluster's recent requests.
func (c *connection) refused(keyspace, text string, err error) error {
	c.server.cluster.NoteRefusal(c.node.Name, keyspace, text, fault.From(err))
	return err
}

func (c *connection) prepare(body *frame.Body) error {
	const withKeyspace = 0x01
	text, keyspace := body.LongText(), c.keyspace
	if c.version == frame.V5 {
		if flags := body.Int(); flags&withKeyspace != 0 {
			keyspace = body.Text()
		}
	}
	if body.Err != nil {
		return body.Err
	}
	id, statement, err := c.server.prepare(keyspace, text)
	if err != nil {
		return c.refused(keyspace, text, err)
	}
	d := c.server.describe(statement.Statement)
	if d.form.Refusal != nil {
		return c.refused(keyspace, text, d.form.Refusal)
	}
	before := statement.told.Load()
	d.hasChanged = before != nil && (before.hasChanged || before.signature != d.signature)
	statement.told.Store(d)
	var reply live.Reply
	if !c.warnedOfUse && len(unqualified(statement.Statement)) > 0 {
		c.warnedOfUse, reply.Warnings = true, []string{useWarning(statement.Statement, id)}
	}
	c.appendPrepared(c.beginReply(opResult, &reply), id, d)
	return nil
}

// useWarning is what Cassandra says once on each connection that prepares a statement without a keyspace.
func useWarning(s *live.Statement, id statementID) string {
	return fmt.Sprintf("`USE <keyspace>` with prepared statements is considered to be an anti-pattern due to "+
		"ambiguity in non-qualified table names. Please consider removing instances of "+
		"`Session#setKeyspace(<keyspace>)`, `Session#execute(\"USE <keyspace>\")` and "+
		"`cluster.newSession(<keyspace>)` "+
		"from your code, and always use fully qualified table names (e.g. <keyspace>.<table>). "+
		"Keyspace used: %s, statement keyspace: %[1]s, statement id: %x", s.Keyspace, id)
}

func (c *connection) execute(body *frame.Body) error {
	id := body.ShortBytes()
	var resultID []byte
	if c.version == frame.V5 {
		resultID = body.ShortBytes()
	}
	p, err := c.readParameters(body)
	if err != nil {
		return err
	}
	statement, told, err := c.server.lookUp(id)
	if err != nil {
		return err
	}
	if p.names != nil {
		if err := p.putInOrder(told.form.Variables); err != nil {
			return err
		}
	}
	if markers := len(statement.Command.Markers); len(p.Values) != markers {
		return fault.Invalid.Errorf("there were %d markers(?) in CQL but %d bound variables", markers, len(p.Values))
	}
	p.Statement = statement.Statement
	return c.run(p, told, resultID)
}

// batchPart is one statement of a BATCH message, as a text or as the id of a prepared statement.
type batchPart struct {
	text     string
	id       []byte
	prepared bool
	values   []any
}

// batch runs a BATCH message as the BEGIN BATCH statement that means the same.
func (c *connection) batch(body *frame.Body) error {
	openings := []string{"BEGIN BATCH ", "BEGIN UNLOGGED BATCH ", "BEGIN COUNTER BATCH "}
	kind := body.Byte()
	if kind >= len(openings) {
		body.Failf("Invalid BATCH message type %d", kind)
	}
	parts := readBatchParts(body)
	p, err := c.readParameters(body)
	if err != nil {
		return err
	}
	var text strings.Builder
	text.WriteString(openings[kind])
	p.Values = nil
	for _, part := range parts {
		statement, err := c.batchStatement(&part, p.keyspace)
		if err != nil {
			return err
		}
		text.WriteString(asBatchPart(statement, p.keyspace))
		if text.Len() > frame.MaxBodyBytes {
			return fault.Invalid.Errorf("Batch too large")
		}
		p.Values = append(p.Values, part.values...)
	}
	text.WriteString("APPLY BATCH")
	if p.Statement, err = c.server.parse(p.keyspace, text.String(), len(p.Values) > 0); err != nil {
		return err
	}
	return c.run(p, nil, nil)
}

func readBatchParts(body *frame.Body) []batchPart {
	parts := make([]batchPart, body.Count())
	for i := range parts {
		switch kind := body.Byte(); kind {
		case 0:
			parts[i].text = body.LongText()
		case 1:
			parts[i].id, parts[i].prepared = body.ShortBytes(), true
		default:
			body.Failf("Invalid query kind in BATCH messages. Must be 0 or 1 but got %d", kind)
		}
		parts[i].values, _ = readValues(body, false)
	}
	return parts
}

func (c *connection) batchStatement(part *batchPart, keyspace string) (s *live.Statement, err error) {
	if part.prepared {
		found, _, err := c.server.lookUp(part.id)
		if err != nil {
			return nil, err
		}
		s = found.Statement
	} else if s, err = c.server.parse(keyspace, part.text, len(part.values) > 0); err != nil {
		return nil, c.refused(keyspace, part.text, err)
	}
	if _, isWrite := s.Command.Statement.(syntax.Modification); !isWrite {
		return nil, fault.Invalid.Errorf(
			"Invalid statement in batch: only UPDATE, INSERT and DELETE statements are allowed.")
	}
	if markers := len(s.Command.Markers); len(part.values) != markers {
		return nil, fault.Invalid.Errorf("There were %d markers(?) in CQL but %d bound variables",
			markers, len(part.values))
	}
	return s, nil
}

// asBatchPart names the keyspace of a statement that was prepared in another one than the batch is sent in.
func asBatchPart(s *live.Statement, keyspace string) string {
	start, end := s.Command.Start, s.Command.End
	text := s.Text[start:end]
	if tables := unqualified(s); len(tables) > 0 && s.Keyspace != keyspace {
		at := tables[0].Offset()
		text = fmt.Sprintf("%s%s.%s", s.Text[start:at], spelling.QuoteName(s.Keyspace), s.Text[at:end])
	}
	return strings.TrimSuffix(text, ";") + "; "
}

// run sends a request to the cluster, and answers it. told and resultID are what the client knows of a statement
// that it has prepared.
func (c *connection) run(p *parameters, told *description, resultID []byte) error {
	reply := c.server.cluster.Send(&p.Request)
	c.delay = reply.Delay
	if reply.TraceID != nil {
		c.server.traces.add(c.traceOf(p, &reply))
	}
	if reply.Err != nil {
		c.appendError(c.beginReply(opError, &reply), reply.Err)
		return nil
	}
	out := c.beginReply(opResult, &reply)
	statement := p.Statement.Command.Statement
	if reply.Rows != nil {
		return c.appendRows(out, p, &reply, told, resultID)
	}
	if use, isUse := statement.(*syntax.Use); isUse {
		c.keyspace = strings.Clone(use.Keyspace.Name)
		out.Int(setKeyspaceResult)
		out.Text(c.keyspace)
		return nil
	}
	if reply.Before != reply.After {
		if changes := schemaChanges(reply.Before, reply.After); len(changes) > 0 {
			out.Int(schemaChangeResult)
			ownChange(statement, changes).appendTo(out)
			return nil
		}
	}
	out.Int(voidResult)
	return nil
}

// beginReply starts an answer with its trace id and its warnings.
func (c *connection) beginReply(opcode byte, reply *live.Reply) *frame.Builder {
	const mostWarnings = 1000
	var flags byte
	if reply.TraceID != nil {
		flags |= frame.Traced
	}
	warnings := slices.Clip(reply.Warnings[:min(len(reply.Warnings), mostWarnings)])
	for _, id := range reply.Differences {
		if id != difference.SystemTables || !c.isDriver {
			warnings = append(warnings, ownPrefix+id.Line())
		}
	}
	if len(warnings) > 0 {
		flags |= frame.Warned
	}
	out := c.begin(opcode, flags)
	*out = append(*out, reply.TraceID...)
	if len(warnings) > 0 {
		out.TextList(warnings...)
	}
	return out
}
