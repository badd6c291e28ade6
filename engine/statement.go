package engine

import (
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/shell"
)

// Unset is the bind value that leaves a column as it is, where nil would write a tombstone.
var Unset any = expr.Unset{}

// Named gives bind values by the names of their :markers. It may hold names that are not used.
type Named map[string]any

// Statement is one parsed command. It can run many times, on any engine.
type Statement struct {
	text    string
	command syntax.Command
}

// Prepare parses one command. A failure is an *Error.
func Prepare(text string) (*Statement, error) {
	s := parse(text)
	if s.command.Err != nil {
		return nil, s.result(shell.Outcome{Err: fault.From(s.command.Err)}).Error
	}
	return s, nil
}

func parse(text string) *Statement {
	command, err := syntax.Parse(text)
	command.Err = err
	return &Statement{text: text, command: command}
}

// Markers names the statement's bind markers in the order written. A question mark has an empty name.
func (s *Statement) Markers() []string {
	names := make([]string, len(s.command.Markers))
	for i, marker := range s.command.Markers {
		names[i] = marker.Name
	}
	return names
}

// Fill returns the statement's text with the given CQL in place of each :marker that has some.
// Unlike a bind value, that CQL is not escaped.
func (s *Statement) Fill(terms map[string]string) string {
	text := s.text
	for _, marker := range slices.Backward(s.command.Markers) {
		if term, given := terms[marker.Name]; given {
			text = text[:marker.Offset()] + term + text[marker.End:]
		}
	}
	return text
}

// Exec runs one command. It takes a value for each bind marker in turn, or a single Named.
func (e *Engine) Exec(text string, values ...any) Result {
	return e.ExecPrepared(parse(text), values...)
}

// ExecPrepared is Exec for a command that was parsed before.
func (e *Engine) ExecPrepared(s *Statement, values ...any) Result {
	values, refusal := s.inOrder(values)
	if refusal != nil {
		return s.result(shell.Outcome{Err: refusal})
	}
	return s.result(e.session.Execute(s.text, &s.command, values))
}

func (s *Statement) inOrder(values []any) ([]any, *fault.Error) {
	var named Named
	if len(values) == 1 {
		named, _ = values[0].(Named)
	}
	if named == nil {
		return values, nil
	}
	values = make([]any, len(s.command.Markers))
	for i, marker := range s.command.Markers {
		value, given := named[marker.Name]
		if !given {
			return nil, fault.Invalid.Errorf("No value was given for the marker '%s'", marker.Name).
				Hintf("Values were given by name, so every marker must be a :name that is among them.").
				At(marker.Offset())
		}
		values[i] = value
	}
	return values, nil
}

func (s *Statement) result(outcome shell.Outcome) Result {
	if outcome.Turns != nil {
		return newWholeResult(shell.ReportOn(s.text, &s.command, outcome), &Options{})
	}
	report := shell.Report{Outcome: outcome, Command: s.text}
	if outcome.Err != nil {
		report.Line, report.Column = syntax.Position(s.text, max(outcome.Err.Offset, s.command.Start))
	}
	return newResult(&report, &Options{})
}
