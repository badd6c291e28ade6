package driver

import (
	"fmt"
	"strings"

	"ringside/engine/wire/frame"
)

// Answer is all that a server said to one request, over all its pages.
type Answer struct {
	// Variables and PartitionKey describe the markers of a prepared statement.
	Variables    []Column
	PartitionKey []int
	// Change is the keyspace that USE chose, or a change of the schema.
	Change  string
	Columns []Column
	// Rows have nil for null.
	Rows [][][]byte
	// Pages counts the rows of each page.
	Pages    []int
	Warnings []string
	Error    *Error
	TraceID  []byte
}

// Column has its table as keyspace.table.
type Column struct{ Table, Name, Type string }

// Error is a refusal. Details are the bytes after the message, such as the counts of replicas.
type Error struct {
	Code    int
	Message string
	Details []byte
}

var errorNames = map[int]string{
	0x0000: "ServerError", 0x000a: "Protocol", 0x0100: "BadCredentials", 0x1000: "Unavailable", 0x1001: "Overloaded",
	0x1100: "WriteTimeout", 0x1200: "ReadTimeout", 0x1300: "ReadFailure", 0x1400: "FunctionFailure",
	0x1500: "WriteFailure", 0x2000: "Syntax", 0x2100: "Unauthorized", 0x2200: "Invalid", 0x2300: "Configuration",
	0x2400: "AlreadyExists", 0x2500: "Unprepared",
}

// Class names the code.
func (e *Error) Class() string {
	if name, known := errorNames[e.Code]; known {
		return name
	}
	return fmt.Sprintf("%#04x", e.Code)
}

func (e *Error) Error() string { return e.Class() + ": " + e.Message }

// String gives everything but the trace id. Two answers are the same if these texts are.
func (a *Answer) String() string {
	var out strings.Builder
	if len(a.Variables) > 0 {
		fmt.Fprintf(&out, "markers %v key %v\n", a.Variables, a.PartitionKey)
	}
	if a.Change != "" {
		fmt.Fprintln(&out, a.Change)
	}
	if len(a.Pages) > 0 {
		fmt.Fprintf(&out, "columns %v pages %v\n", a.Columns, a.Pages)
	}
	for _, row := range a.Rows {
		out.WriteString("row")
		for _, value := range row {
			out.WriteString(" " + spell(value))
		}
		out.WriteString("\n")
	}
	for _, warning := range a.Warnings {
		fmt.Fprintf(&out, "warning %q\n", warning)
	}
	if e := a.Error; e != nil {
		fmt.Fprintf(&out, "error %s %q %x\n", e.Class(), e.Message, e.Details)
	}
	return out.String()
}

func spell(value []byte) string {
	switch {
	case value == nil:
		return "null"
	case strings.ContainsFunc(string(value), func(r rune) bool { return r < ' ' || r > '~' }):
		return fmt.Sprintf("0x%x", value)
	}
	return fmt.Sprintf("%q", value)
}

// The flags of metadata.
const (
	oneTable = 1 << iota
	morePages
)

func (a *Answer) readPrepared(body *frame.Body) (id []byte) {
	body.Int() // The kind of result.
	id = body.ShortBytes()
	flags, count := body.Int(), body.Int()
	for range body.Int() {
		a.PartitionKey = append(a.PartitionKey, body.Short())
	}
	a.Variables = readColumns(body, flags, count)
	return id
}

func (a *Answer) readResult(body *frame.Body) (pagingState []byte) {
	const rows, keyspace, schemaChange = 2, 3, 5
	switch body.Int() {
	case keyspace:
		a.Change = "USE " + body.Text()
	case schemaChange:
		change, target := body.Text(), body.Text()
		a.Change = change + " " + target + " " + body.Text()
		if target != "KEYSPACE" {
			a.Change += "." + body.Text()
		}
	case rows:
		flags, width := body.Int(), body.Int()
		if flags&morePages != 0 {
			pagingState = body.Bytes()
		}
		a.Columns = readColumns(body, flags, width)
		count := body.Int()
		a.Pages = append(a.Pages, count)
		for i := 0; i < count && body.Err == nil; i++ {
			row := make([][]byte, width)
			for i := range row {
				row[i] = body.Bytes()
			}
			a.Rows = append(a.Rows, row)
		}
	}
	return pagingState
}

func readColumns(body *frame.Body, flags, count int) (columns []Column) {
	var table string
	for i := 0; i < count && body.Err == nil; i++ {
		if i == 0 || flags&oneTable == 0 {
			table = body.Text() + "." + body.Text()
		}
		columns = append(columns, Column{table, body.Text(), readType(body)})
	}
	return columns
}

var typeNames = map[int]string{
	0x01: "ascii", 0x02: "bigint", 0x03: "blob", 0x04: "boolean", 0x05: "counter", 0x06: "decimal", 0x07: "double",
	0x08: "float", 0x09: "int", 0x0b: "timestamp", 0x0c: "uuid", 0x0d: "text", 0x0e: "varint", 0x0f: "timeuuid",
	0x10: "inet", 0x11: "date", 0x12: "time", 0x13: "smallint", 0x14: "tinyint", 0x15: "duration",
}

func readType(body *frame.Body) string {
	const custom, list, mapping, set, udt, tuple = 0x00, 0x20, 0x21, 0x22, 0x30, 0x31
	var name string
	var parts []string
	switch code := body.Short(); code {
	case custom:
		return body.Text()
	case list:
		name, parts = "list", []string{readType(body)}
	case set:
		name, parts = "set", []string{readType(body)}
	case mapping:
		name, parts = "map", []string{readType(body), readType(body)}
	case udt:
		name = body.Text() + "." + body.Text()
		for range body.Count() {
			parts = append(parts, body.Text()+":"+readType(body))
		}
	case tuple:
		name = "tuple"
		for range body.Count() {
			parts = append(parts, readType(body))
		}
	default:
		return typeNames[code]
	}
	return name + "<" + strings.Join(parts, ",") + ">"
}
