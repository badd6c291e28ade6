package workload

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
)

// firstRows is the LIMIT of read=first.
const firstRows = "10"

// preparedStatement is a parsed statement, with the field that fills each of its bind markers.
type preparedStatement struct {
	command  syntax.Command
	bindings []binding
	// offset is the place in the script to blame for its failure.
	offset int
}

// target is the statements that a workload sends to one table.
type target struct {
	write, remove *preparedStatement
	reads         []*preparedStatement
}

func (p *plan) prepareTarget(table *schema.Table) (t target, err error) {
	name := table.QuotedName()
	whereRow := " FROM " + name + " WHERE " + each(table.PrimaryKey(), "@ = :@", " AND ")
	wherePartition := " FROM " + name + " WHERE " + each(table.PartitionKey, "@ = :@", " AND ")
	using := ""
	if p.ttl > 0 {
		using = " USING TTL " + strconv.FormatInt((p.ttl+units.Second-1)/units.Second, 10)
	}
	columns, markers := each(table.Columns, "@", ", "), each(table.Columns, ":@", ", ")
	write := "INSERT INTO " + name + " (" + columns + ") VALUES (" + markers + ")" + using
	if table.HasCounters() {
		write = "UPDATE " + name + using + " SET " + each(table.Columns[len(table.PrimaryKey()):], "@ = @ + :@", ", ") +
			" WHERE " + each(table.PrimaryKey(), "@ = :@", " AND ")
	}
	remove := "DELETE" + whereRow
	if p.deletesPartitions(table) {
		remove = "DELETE" + wherePartition
	}
	if t.write, err = p.prepare(table, setting{text: write}); err != nil {
		return t, err
	}
	if t.remove, err = p.prepare(table, setting{text: remove}); err != nil {
		return t, err
	}
	for _, kind := range p.readKinds {
		if i := slices.Index([]string{"first", "row", "partition", "scan"}, kind.text); i >= 0 {
			kind.text = "SELECT *" +
				[]string{wherePartition + " LIMIT " + firstRows, whereRow, wherePartition, " FROM " + name}[i]
		} else if !strings.HasPrefix(strings.ToUpper(kind.text), "SELECT") {
			return t, misused("read cannot be '%s'", kind.text).At(kind.offset)
		}
		read, err := p.prepare(table, kind)
		if err != nil {
			return t, err
		}
		t.reads = append(t.reads, read)
	}
	return t, nil
}

// rowBytes bounds the size of one row, and refuses a row that is too large.
func (t target) rowBytes() (bytes int64, err error) {
	for _, b := range t.write.bindings {
		bytes += b.valueBytes(b.column.Type)
	}
	if bytes > maxRowBytes {
		return 0, tooMuch("The bytes of a generated row", maxRowBytes)
	}
	return bytes, nil
}

// each writes the pattern for every column, with the column's name for @.
func each(columns []*schema.Column, pattern, separator string) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		parts[i] = strings.ReplaceAll(pattern, "@", spelling.QuoteName(column.Name))
	}
	return strings.Join(parts, separator)
}

func (p *plan) prepare(table *schema.Table, text setting) (*preparedStatement, error) {
	command, err := syntax.Parse(text.text)
	if err != nil {
		return nil, blame(err, text.offset)
	}
	s := &preparedStatement{command: command, offset: text.offset}
	for _, marker := range command.Markers {
		column := table.Column(marker.Name)
		if column == nil {
			return nil, fault.Usage.Errorf("The marker :%s is not a column of %s", marker.Name, table.Name).
				Hintf("A marker takes the value of the column that it is named after, as in WHERE k = :k.").
				At(text.offset)
		}
		f, err := p.field(marker.Name)
		if err == nil {
			err = p.checkTexts(binding{f, column})
		}
		if err != nil {
			return nil, err
		}
		s.bindings = append(s.bindings, binding{f, column})
	}
	return s, nil
}

// checkTexts refuses a listed value or a sentinel that does not fit its column.
func (p *plan) checkTexts(b binding) error {
	texts := b.list
	if b.missingAs != "omit" && b.missingAs != "null" {
		texts = append(slices.Clip(texts), b.missingAs)
	}
	for _, text := range texts {
		if _, err := expr.FromGo(text, b.name, b.column.Type); err != nil {
			return blame(err, p.rules[b.name].offset)
		}
	}
	return nil
}

// blame moves an error from a statement's own text to a place in the script.
func blame(err error, offset int) error {
	refusal := fault.From(err)
	refusal.Offset = offset
	return refusal
}
