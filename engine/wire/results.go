package wire

import (
	"bytes"
	"cmp"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/query"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
	"ringside/engine/live"
	"ringside/engine/wire/frame"
)

// The kinds of result.
const (
	voidResult = iota + 1
	rowsResult
	setKeyspaceResult
	preparedResult
	schemaChangeResult
)

// The flags of metadata.
const (
	oneTable = 1 << iota
	morePages
	noMetadata
	metadataChanged
)

// maxResultBytes is the largest body that the specification allows, less room for the metadata.
const maxResultBytes = 240 << 20

func (c *connection) appendPrepared(out *frame.Builder, id statementID, d *description) {
	out.Int(preparedResult)
	out.ShortBytes(id[:])
	if c.version == frame.V5 {
		out.ShortBytes(d.resultID[:])
	}
	form := d.form
	out.Int(tableFlag(form.Variables))
	out.Int(len(form.Variables))
	out.Int(len(form.PartitionKey))
	for _, index := range form.PartitionKey {
		out.Short(index)
	}
	appendColumns(out, form.Variables, c.version)
	out.Int(cmp.Or(tableFlag(form.Result), noMetadata))
	out.Int(len(form.Result))
	appendColumns(out, form.Result, c.version)
}

func (c *connection) appendRows(
	out *frame.Builder, p *parameters, reply *live.Reply, told *description, resultID []byte,
) error {
	size := 0
	for _, values := range reply.Rows.Rows {
		for _, value := range values {
			size += 4 + len(value)
		}
	}
	if size > maxResultBytes || size > frame.SmallBytes && !c.hold(size) {
		return fault.Limit.Errorf("The server has no room for a result of %d bytes", size).
			Hintf("Ask for smaller pages.")
	}
	*out = slices.Grow(*out, size+64)
	columns, flags := resultColumns(p.Statement, reply), oneTable
	// A client has the columns of a SELECT that it has prepared, unless they have changed since.
	if told != nil && told.form == reply.Form && len(told.form.Result) > 0 {
		switch {
		case c.version == frame.V5 && !bytes.Equal(resultID, told.resultID[:]):
			flags |= metadataChanged
		case p.flags&skipsMetadata != 0 && (c.version == frame.V5 || !told.hasChanged):
			flags = noMetadata
		}
	}
	if reply.PagingState != nil {
		flags |= morePages
	}
	out.Int(rowsResult)
	out.Int(flags)
	out.Int(len(columns))
	if flags&morePages != 0 {
		out.Bytes(reply.PagingState)
	}
	if flags&metadataChanged != 0 {
		out.ShortBytes(told.resultID[:])
	}
	if flags&noMetadata == 0 {
		appendColumns(out, columns, c.version)
	}
	out.Int(len(reply.Rows.Rows))
	for _, values := range reply.Rows.Rows {
		for _, value := range values {
			out.Bytes(value)
		}
	}
	return nil
}

// resultColumns describes the rows of any statement. Only those of a SELECT are known before it runs.
func resultColumns(s *live.Statement, reply *live.Reply) []query.Column {
	if len(reply.Form.Result) > 0 {
		return reply.Form.Result
	}
	var table syntax.Name
	switch statement := s.Command.Statement.(type) {
	case *syntax.Describe:
		table = syntax.Name{Keyspace: "system", Name: "describe"}
	case *syntax.ListRoles:
		table = syntax.Name{Keyspace: "system_auth", Name: "roles"}
		if statement.Users {
			table.Name = "users"
		}
	case *syntax.ListPermissions:
		table = syntax.Name{Keyspace: "system_auth", Name: "permissions"}
	default:
		table = tablesOf(s.Command.Statement)[0]
	}
	columns := make([]query.Column, len(reply.Rows.Columns))
	for i, column := range reply.Rows.Columns {
		columns[i] = query.Column{
			Keyspace: cmp.Or(table.Keyspace, s.Keyspace), Table: table.Name, Name: column.Name, Type: column.Type,
		}
	}
	return columns
}

func tableFlag(columns []query.Column) int {
	isElsewhere := func(c query.Column) bool { return c.Keyspace != columns[0].Keyspace || c.Table != columns[0].Table }
	if len(columns) == 0 || slices.ContainsFunc(columns, isElsewhere) {
		return 0
	}
	return oneTable
}

func appendColumns(out *frame.Builder, columns []query.Column, version byte) {
	shared := tableFlag(columns) != 0
	for i, column := range columns {
		if i == 0 || !shared {
			out.Text(column.Keyspace, column.Table)
		}
		out.Text(column.Name)
		appendType(out, column.Type, version)
	}
}

// typeCodes has no entry for a type that is sent as the name of its Java class.
var typeCodes = map[types.Kind]int{
	types.KindASCII: 0x01, types.KindBigInt: 0x02, types.KindBlob: 0x03, types.KindBoolean: 0x04,
	types.KindCounter: 0x05, types.KindDecimal: 0x06, types.KindDouble: 0x07, types.KindFloat: 0x08,
	types.KindInt: 0x09, types.KindTimestamp: 0x0b, types.KindUUID: 0x0c, types.KindText: 0x0d,
	types.KindVarInt: 0x0e, types.KindTimeUUID: 0x0f, types.KindInet: 0x10, types.KindDate: 0x11,
	types.KindTime: 0x12, types.KindSmallInt: 0x13, types.KindTinyInt: 0x14, types.KindDuration: 0x15,
	types.KindList: 0x20, types.KindMap: 0x21, types.KindSet: 0x22, types.KindUDT: 0x30, types.KindTuple: 0x31,
}

func appendType(out *frame.Builder, t *types.Type, version byte) {
	code := typeCodes[t.Kind]
	if code == 0 || t == types.Duration && version == frame.V4 {
		out.Short(0)
		out.Text(t.Class())
		return
	}
	out.Short(code)
	if t.Kind == types.KindUDT {
		out.Text(t.Keyspace, t.Name)
	}
	if t.Kind == types.KindUDT || t.Kind == types.KindTuple {
		out.Short(len(t.Params))
	}
	for i, inner := range t.Params {
		if t.Kind == types.KindUDT {
			out.Text(t.Fields[i])
		}
		appendType(out, inner, version)
	}
}
