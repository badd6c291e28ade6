package syntax

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// Command is one command of a script. Exactly one of Statement and Err is set.
type Command struct {
	// Start and End are the command's bytes in the script, with its semicolon.
	Start, End int
	Statement  Statement
	// Markers are the bind markers, in the order written.
	Markers []*Marker
	// Shape is set for a SELECT, INSERT, UPDATE, DELETE or BATCH.
	Shape *Shape
	// Literals has the command's own texts and offsets, where it shares Statement with other commands.
	Literals Literals
	Err      error
	// Differs is set if Cassandra's parser would refuse the command.
	Differs difference.ID
	// open says that the script ended before the command did.
	open bool
}

// Scanner yields the commands of a script one at a time.
type Scanner struct {
	// ShareShapes lets reads and writes that differ only in their literals share one Shape and Statement.
	ShareShapes bool

	parser     parser
	offset     int
	shapes     branch
	shapeCount int
	ends       []uint16
}

// NewScanner starts at the beginning of a script.
func NewScanner(script string) *Scanner { return &Scanner{parser: parser{src: script}} }

// Offset is how many bytes of the script have been read.
func (s *Scanner) Offset() int { return s.offset }

// Next parses the next command, and returns false when none is left. A command that does not
// parse is still one command: scanning goes on after it.
func (s *Scanner) Next() (Command, bool) {
	from := s.offset
	command, found := s.single()
	if found && command.Differs == "" {
		// cqlsh accepts the byte-order mark of a file.
		command.Differs = leniencyIn(strings.TrimPrefix(s.parser.src[from:command.Start], "\ufeff"))
	}
	if SimCommand(command.Statement) == "race" {
		return s.race(command), true
	}
	return command, found
}

// single is Next, but takes each line of a race as a command.
func (s *Scanner) single() (Command, bool) {
	p := &s.parser
	start := s.nextStart()
	if start == len(p.src) {
		s.offset = start
		return Command{}, false
	}
	if s.shapeCount > 0 {
		if command, known := s.knownCommand(start); known {
			s.offset = command.End
			return command, true
		}
	}
	first := lex(p.src, s.offset)
	for first.kind == ';' {
		first = p.after(first)
	}
	*p = parser{src: p.src, start: first.start, tok: first, constants: p.constants}
	command := Command{Start: first.start}
	if l := launchAt(p.src, first); l.program != "" {
		p.unixLine(l, &command)
	} else if name := p.lineCommand(); name != "" {
		command.Statement, command.End = p.line(name)
	} else {
		command.Statement = p.statement()
		p.finish(&command, first)
	}
	if p.err != nil {
		command.Statement, command.Err = nil, p.err
	} else {
		command.Markers, command.Differs = p.markers, p.differs
	}
	s.offset = command.End
	s.addShape(&command)
	return command, true
}

// More reports whether a command is left.
func (s *Scanner) More() bool { return s.nextStart() < len(s.parser.src) }

func (s *Scanner) nextStart() int {
	src := s.parser.src
	at, _ := skipSpace(src, s.offset)
	for at < len(src) && src[at] == ';' {
		at, _ = skipSpace(src, at+1)
	}
	return at
}

// finish checks that the statement ends where its grammar does, and finds the command's end.
func (p *parser) finish(command *Command, first token) {
	mayEndAtLine := isDescribe(first) || first.keyword == "COPY"
	switch {
	case p.tok.kind == ';':
		command.End = p.tok.end
	case p.tok.kind == tokenEOF || mayEndAtLine && p.tok.startsLine:
		command.End, command.open = p.prev.end, !isDescribe(first) && p.tok.kind == tokenEOF
	default:
		p.mismatched("EOF", "")
	}
	if _, isView := command.Statement.(*CreateView); isView && len(p.markers) > 0 {
		p.stop(fault.Invalid.Errorf("Bind variables are not allowed in CREATE MATERIALIZED VIEW statements").
			Hintf("The definition of a view is stored as text. Write the value itself.").At(p.markers[0].Offset()))
	}
	if len(p.markers) > maxMarkers {
		p.stop(fault.Invalid.Errorf("Too many markers(?). %d markers exceed the allowed maximum of %d",
			len(p.markers), maxMarkers).
			Hintf("Bind a whole list to one marker, as in IN ?.").At(p.start))
	}
	if p.err != nil {
		command.End, command.open = p.recover(first)
	}
	if s, ok := command.Statement.(*Copy); ok && s.From && len(s.Files) == 0 {
		data, end, closed := p.linesUntil(`\.`, command.End)
		s.Data, s.DataOffset = data.Text, data.Offset
		command.End, command.open = end, !closed
	}
}

func isDescribe(t token) bool { return t.keyword == "DESCRIBE" || t.keyword == "DESC" }

// Parse parses text that holds exactly one command.
func Parse(text string) (Command, error) {
	scanner := NewScanner(text)
	command, found := scanner.Next()
	if !found {
		if err := checkLastComment(text, text); err != nil {
			return command, err
		}
		return command, fault.Syntax.Errorf("line 0:-1 no viable alternative at input '<EOF>'").
			Hintf("There is no command here, only spaces or comments.").At(0)
	}
	if command.Err != nil {
		return command, command.Err
	}
	if extra, found := scanner.Next(); found {
		p := &parser{src: text, start: command.Start, tok: lex(text, extra.Start)}
		p.refuse("mismatched input '"+p.shown(p.tok)+"' expecting EOF", "Only one command can be given here.")
		return command, p.err
	}
	return command, nil
}

// CheckEdges refuses what only a script may have around a command: a semicolon before it, and a last line comment
// without a line break. It notes the other leniencies there.
func CheckEdges(text string, command *Command) error {
	if first := lex(text, 0); first.start < command.Start && text[first.start] == ';' {
		line, column := Position(text, first.start)
		return fault.Syntax.Errorf("line %d:%d no viable alternative at input ';'", line, column-1).
			Hintf("Delete the semicolon before the statement.").Unlike(difference.SyntaxWording).At(first.start)
	}
	rest := text[command.End:]
	command.Differs = cmp.Or(command.Differs, leniencyIn(text[:command.Start]), leniencyIn(rest))
	return checkLastComment(text, rest)
}

// checkLastComment refuses a text if its rest, which holds no command, ends inside a line comment.
func checkLastComment(text, rest string) error {
	if next, _ := skipSpace(rest+"?", 0); next <= len(rest) {
		return nil
	}
	line, column := Position(text, len(text))
	return fault.Syntax.Errorf("line %d:%d mismatched character '<EOF>' expecting set null", line, column-1).
		Hintf("End the last comment with a line break.").At(len(text))
}

// Incomplete reports whether text stops inside a command, so that an interactive shell should read on.
func Incomplete(text string) bool {
	open := false
	scanner := NewScanner(text)
	for command, found := scanner.Next(); found; command, found = scanner.Next() {
		open = command.open
	}
	return open
}

// Position turns a byte offset into a line and a column of characters, both counted from 1.
func Position(script string, offset int) (line, column int) {
	before := strings.TrimPrefix(script[:max(0, min(offset, len(script)))], "\ufeff")
	lineStart := strings.LastIndexAny(before, "\r\n") + 1
	lineEnds := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return lineEnds + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// ParseTerm parses text that holds exactly one value, such as a collection in a CSV field.
func ParseTerm(text string) (Term, error) {
	p := &parser{src: text, tok: lex(text, 0)}
	term := p.term()
	if p.tok.kind != tokenEOF {
		p.mismatched("EOF", "the end of the value")
	}
	if len(p.markers) > 0 {
		p.stop(fault.Syntax.Errorf("A value cannot hold a bind marker").
			Hintf("Write the value itself.").At(p.markers[0].Offset()))
	}
	if p.err != nil {
		return nil, p.err
	}
	return term, nil
}
