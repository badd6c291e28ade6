package syntax

import (
	"strings"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// The limits on one command.
const (
	// MaxCommandBytes is Cassandra's own limit on a request.
	MaxCommandBytes = 16 << 20
	// MaxDepth bounds the nesting of terms and types, because WebAssembly stacks are small.
	MaxDepth = 250
	// MaxItems bounds a list of columns, selectors, relations, assignments or options.
	MaxItems   = 4096
	maxMarkers = 65535
)

// parser reads one command by recursive descent. Only the first error is kept, and from then on the
// input seems to have ended: every loop stops, so no rule has to check for failure.
type parser struct {
	src       string
	start     int
	tok, prev token
	depth     int
	// selecting is set inside a SELECT list, where a term may name a column.
	selecting bool
	// termEnd is where the last term ended. Cassandra words an error there differently.
	termEnd int
	markers []*Marker
	// differs is set once the parser has accepted something that Cassandra's refuses.
	differs difference.ID
	// constants are allocated in blocks, since literals are what a script has most of.
	constants []Constant
	slots     []slot
	err       *fault.Error
}

func (p *parser) advance() {
	if p.err != nil {
		return
	}
	p.prev, p.tok = p.tok, lex(p.src, p.tok.end)
	if p.prev.kind == tokenInteger && p.tok.kind == tokenWord && isHex(p.src[p.prev.end]) {
		p.differs = difference.JoinedNumber
	}
	if p.prev.kind == tokenFloat && overflowsDouble(p.text(p.prev)) {
		p.differs = difference.HugeNumber
	}
	if p.differs == "" {
		p.differs = leniencyIn(p.src[p.prev.end:p.tok.start])
	}
	if p.prev.end-p.start > MaxCommandBytes {
		p.stop(fault.Limit.Errorf("The command is longer than %d MiB", MaxCommandBytes>>20).
			Hintf("Split it into smaller commands, or load the rows with COPY.").At(p.start))
	}
}

// stop records the command's error, unless it has one.
func (p *parser) stop(err *fault.Error) {
	if p.err == nil {
		p.err = err.At(p.tok.start)
		p.tok = token{start: p.tok.start, end: p.tok.start}
	}
}

func (p *parser) pos() Pos { return Pos(p.tok.start) }

func (p *parser) text(t token) string { return p.src[t.start:t.end] }

func (p *parser) after(t token) token { return lex(p.src, t.end) }

func (p *parser) peek() token { return p.after(p.tok) }

func (p *parser) at(word keyword) bool { return p.tok.keyword == word }

// accept takes the current token if it is this word, and reports whether it did.
func (p *parser) accept(word keyword) bool {
	if p.tok.keyword != word {
		return false
	}
	p.advance()
	return true
}

// acceptEither takes the current token if it is one of two words, and reports whether it did.
func (p *parser) acceptEither(first, second keyword) bool {
	if p.at(first) {
		return p.accept(first)
	}
	return p.accept(second)
}

func (p *parser) expect(words ...keyword) {
	for _, word := range words {
		if !p.accept(word) {
			p.mismatched("K_"+string(word), string(word))
		}
	}
}

// phrase reads words that may be left out together, such as IF NOT EXISTS.
func (p *parser) phrase(first keyword, rest ...keyword) bool {
	if !p.accept(first) {
		return false
	}
	p.expect(rest...)
	return true
}

func (p *parser) ifExists() bool { return p.phrase("IF", "EXISTS") }

func (p *parser) ifNotExists() bool { return p.phrase("IF", "NOT", "EXISTS") }

func (p *parser) acceptSymbol(symbol tokenKind) bool {
	if p.tok.kind != symbol {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expectSymbol(symbol tokenKind) {
	if !p.acceptSymbol(symbol) {
		p.mismatched("'"+string(rune(symbol))+"'", string(rune(symbol)))
	}
}

// comma reads the separator in a list that has this many items so far.
func (p *parser) comma(items int) bool {
	if !p.acceptSymbol(',') {
		return false
	}
	return p.hasRoom(items)
}

// and is comma for a list that is joined by AND.
func (p *parser) and(items int) bool {
	if !p.accept("AND") {
		return false
	}
	return p.hasRoom(items)
}

func (p *parser) hasRoom(items int) bool {
	if items >= MaxItems {
		p.stop(fault.Limit.Errorf("A clause may have at most %d items", MaxItems).
			Hintf("Split the command into smaller ones."))
	}
	return p.err == nil
}

// descend counts one more level of nesting. The caller restores p.depth.
func (p *parser) descend() {
	p.depth++
	if p.depth > MaxDepth {
		p.stop(fault.Limit.Errorf("The expression is nested more than %d levels deep", MaxDepth).
			Hintf("Remove some brackets or operators, or work the value out first."))
	}
}

// ident reads a name. The role, such as "a column name", words the hint if there is none.
func (p *parser) ident(role string) Ident {
	ident := Ident{Pos: p.pos()}
	switch text := p.text(p.tok); {
	case p.tok.kind == tokenWord && !p.tok.reserved:
		ident.Name = strings.ToLower(text)
	case p.tok.kind == tokenQuotedName && len(text) > 2:
		ident.Name = p.unquoted()
	default:
		p.noName(role)
	}
	p.advance()
	return ident
}

// unquoted returns what the current string or quoted name stands for.
func (p *parser) unquoted() string {
	text := unquote(p.text(p.tok))
	if !utf8.ValidString(text) {
		p.stop(p.errorAt(p.tok.start, "the quoted text is not valid UTF-8").
			Hintf("Save the script as UTF-8 and load it again."))
	}
	return text
}

func (p *parser) column() Ident { return p.ident("a column name") }

// columns reads (a, b, c).
func (p *parser) columns() []Ident {
	p.expectSymbol('(')
	columns := append(make([]Ident, 0, 16), p.column())
	for p.comma(len(columns)) {
		columns = append(columns, p.column())
	}
	p.expectSymbol(')')
	return append(make([]Ident, 0, len(columns)), columns...) // the list grew on the stack
}

// name reads a name that may start with a keyspace.
func (p *parser) name(role string) Name {
	first := p.ident(role)
	if p.acceptSymbol('.') {
		return Name{Pos: first.Pos, Keyspace: first.Name, Name: p.ident(role).Name}
	}
	return Name{Pos: first.Pos, Name: first.Name}
}

func (p *parser) table() Name {
	if p.tok.kind == '?' {
		p.stop(fault.Syntax.Errorf("Bind variables cannot be used for table names").
			Hintf("A marker stands for a value. Write the table's name in the statement.").
			Unlike(difference.SyntaxWording))
	}
	return p.name("a table name")
}

func (p *parser) keyspace() Ident { return p.ident("a keyspace name") }

// statementWords are the words that start a CQL statement.
var statementWords = []string{
	"SELECT", "INSERT", "UPDATE", "DELETE", "BEGIN", "CREATE", "ALTER", "DROP", "USE", "TRUNCATE",
	"GRANT", "REVOKE", "LIST", "DESCRIBE", "DESC", "COPY",
}

func (p *parser) statement() Statement {
	start := Start{p.pos()}
	switch p.tok.keyword {
	case "SELECT":
		return p.selectStatement()
	case "INSERT", "UPDATE", "DELETE":
		return p.modification()
	case "BEGIN":
		return p.batch()
	case "CREATE":
		return p.create(start)
	case "ALTER":
		return p.alter(start)
	case "DROP":
		return p.drop(start)
	case "GRANT", "REVOKE":
		return p.grant(start)
	case "LIST":
		return p.list(start)
	case "DESCRIBE", "DESC":
		return p.describe(start)
	case "USE":
		p.advance()
		return &Use{Start: start, Keyspace: p.keyspace()}
	case "TRUNCATE":
		p.advance()
		p.acceptTableWord()
		return &Truncate{Start: start, Table: p.table()}
	case "ADD":
		return p.addIdentity(start)
	case "COPY":
		return p.copyCommand(start)
	}
	p.noCommand()
	return nil
}

func (p *parser) acceptTableWord() bool { return p.acceptEither("TABLE", "COLUMNFAMILY") }

func (p *parser) acceptKeyspaceWord() bool {
	if p.at("SCHEMA") {
		p.differs = difference.SchemaWord
	}
	return p.acceptEither("KEYSPACE", "SCHEMA")
}
