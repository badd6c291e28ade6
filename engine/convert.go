package engine

import (
	"encoding/json"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/event"
	"ringside/engine/internal/shell"
)

// appendResults adds the result of a command, or those of the commands of a race.
func appendResults(results []Result, report *shell.Report, options *Options) []Result {
	if report.Turns == nil || options.WholeRaces {
		return append(results, newWholeResult(report, options))
	}
	for i := range report.Turns {
		if turn := &report.Turns[i]; !options.Quiet || turn.Err != nil || i == len(report.Turns)-1 {
			results = append(results, newTurnResult(turn, options))
		}
	}
	return results
}

// newWholeResult gives a race the events of all its commands, in the order of time.
func newWholeResult(report *shell.Report, options *Options) Result {
	result := newResult(report, options)
	for i := range report.Turns {
		result.Race = append(result.Race, newTurnResult(&report.Turns[i], &Options{}))
	}
	return result
}

func newTurnResult(turn *shell.Turn, options *Options) Result {
	result := newResult(&turn.Report, options)
	result.Turn = &Turn{Client: turn.Client, Started: turn.Started, Ended: turn.Ended}
	return result
}

func newResult(report *shell.Report, options *Options) Result {
	result := Result{
		OK: report.Err == nil, Command: report.Command, File: report.File, Text: report.Text, Action: report.Action,
		Tool: report.Tool, Reset: report.Reset,
	}
	if report.Err != nil {
		result.Error = newError(report.Err, report.Line, report.Column)
	}
	if report.Rows != nil {
		result.Columns, result.Rows = formatRows(report.Rows, options.Pause)
		result.Expanded, result.PageSize, result.Warnings = report.Expanded, report.PageSize, []string{}
	}
	if report.Request != nil {
		result.Warnings = append(result.Warnings, report.Request.Warnings()...)
	}
	for _, id := range report.Differences() {
		result.Differences = append(result.Differences, Difference{string(id), id.Line()})
	}
	if report.Costed {
		stats := report.Request.Stats()
		result.Stats = &Stats{
			Partitions: stats.Partitions, Nodes: append([]string{}, stats.Nodes...), SSTables: stats.SSTables,
			RowsScanned: stats.RowsScanned, Tombstones: stats.Tombstones, Latency: stats.Latency,
		}
	}
	if report.TraceID != nil {
		result.Trace = newTrace(report.TraceID, report.Log)
	}
	if options.Events && report.Log != nil {
		result.Events, _ = json.Marshal(append([]event.Event{}, report.Log.Events...)) // Plain data always marshals.
		result.Focus = &Focus{Table: report.Log.Focus.Table, Key: report.Log.Focus.Key, Node: report.Log.Focus.Node}
	}
	return result
}

func newError(cause *fault.Error, line, column int) *Error {
	e := &Error{
		Class: string(cause.Class), Message: cause.Message, Hint: cause.Hint,
		Line: line, Column: column, MessageLine: cause.MessageLine,
	}
	for _, part := range cause.Key {
		e.Key = append(e.Key, KeyPart(part))
	}
	return e
}

func formatRows(from *expr.Result, pause budget.Pause) ([]Column, [][]*string) {
	width := len(from.Columns)
	columns := make([]Column, width)
	for i, column := range from.Columns {
		columns[i] = Column{Name: column.Name, Type: column.Type.String()}
	}
	rows := make([][]*string, len(from.Rows))
	texts, cells := make([]string, width*len(rows)), make([]*string, width*len(rows))
	for r, values := range from.Rows {
		if (r+1)%budget.RowsBetweenPauses == 0 && pause != nil && !pause(r, len(rows)) {
			return columns, rows[:r]
		}
		rows[r], cells = cells[:width:width], cells[width:]
		for i, value := range values {
			if value != nil {
				text := &texts[r*width+i]
				*text, rows[r][i] = from.Columns[i].Type.Format(value), text
			}
		}
	}
	return columns, rows
}
