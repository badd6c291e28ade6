package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/spelling"
)

// The messages in this file follow those of Cassandra's generated parser, whose lines count from
// the statement's first and whose columns count from 0.

// mismatched fails where one certain token was expected. Its name is as Cassandra's grammar has it;
// expected is the same in plain words, or empty for the end of the command.
func (p *parser) mismatched(name, expected string) {
	if p.err != nil {
		return
	}
	problem := "mismatched input '" + p.shown(p.tok) + "' expecting " + name
	if p.termEnd == p.prev.end && !p.mayFollowTerm() {
		problem = p.noViableProblem()
	}
	if expected == "" {
		p.refuse(problem, p.endHint())
	} else {
		p.refuse(problem, p.hint(expected, append([]string{expected}, clauseWords...)))
	}
}

// clauseWords can come next in many places, so any unexpected word may be a misspelling of one of them.
var clauseWords = []string{
	"FROM", "WHERE", "AND", "ORDER", "GROUP", "LIMIT", "ALLOW", "USING", "WITH", "PRIMARY", "STATIC",
	"DESC", "INSERT", "UPDATE", "DELETE",
}

func (p *parser) mayFollowTerm() bool {
	followers := []keyword{
		"WHERE", "AND", "IF", "ORDER", "GROUP", "LIMIT", "PER", "ALLOW", "PRIMARY", "APPLY", "FROM", "AS",
	}
	return p.tok.kind == tokenEOF || p.tok.kind > tokenStray || slices.Contains(followers, p.tok.keyword)
}

// noViable fails where one of several tokens was expected. The words are the keywords among those, for suggestions.
func (p *parser) noViable(expected string, words ...string) {
	if p.err == nil {
		p.refuse(p.noViableProblem(), p.hint(expected, words))
	}
}

func (p *parser) noViableProblem() string {
	return "no viable alternative at input '" + p.shown(p.tok) + "'"
}

// noName fails where a name should stand.
func (p *parser) noName(role string) {
	if p.err != nil {
		return
	}
	hint := p.habitHint()
	switch text := p.shown(p.tok); {
	case hint != "":
	case p.tok.reserved && p.prev.kind == ',' && slices.Contains([]keyword{"FROM", "WHERE"}, p.tok.keyword):
		hint = "Remove the comma before " + text +
			". If it is meant as a name, put it in double quotes: it is a reserved word."
	case p.tok.reserved:
		hint = "Expected " + role + ", but " + string(p.tok.keyword) +
			" is a reserved word. To use it as a name, put it in double quotes every time: " +
			spelling.QuoteName(strings.ToLower(text)) + "."
	case p.tok.kind == tokenString:
		hint = "Expected " + role + ". Single quotes make a text value; a name stands bare, or in double quotes."
	case p.tok.kind == tokenInteger || p.tok.kind == tokenDuration:
		hint = "Expected " + role + ". A name starts with a letter, unless it is in double quotes."
	default:
		hint = p.hint(role, nil)
	}
	p.refuse(p.noViableProblem(), hint)
}

// bareWord fails at a name where a value should be. Cassandra's message names the next token, because the name could
// have started a function call. The error's place and hint point to the name itself.
func (p *parser) bareWord() {
	if p.err != nil {
		return
	}
	word, text := p.tok, p.shown(p.tok)
	hint := p.habitHint()
	switch {
	case hint != "":
	case word.kind == tokenQuotedName:
		hint = "Double quotes make a name. Text goes in single quotes: " +
			spelling.QuoteString(strings.Trim(text, `"`)) + "."
	default:
		hint = "If " + text + " is text, put it in single quotes: " + spelling.QuoteString(text) +
			". If it is a column, CQL cannot use it here: only a value can stand in this place."
	}
	p.tok = p.peek()
	p.refuse(p.noViableProblem(), hint)
	if word.end < len(p.src) && p.src[word.end] < utf8.RuneSelf || word.end == len(p.src) {
		p.err.Offset, p.err.Hint = word.start, hint
	}
}

// noCommand fails at the first word.
func (p *parser) noCommand() {
	p.refuse(p.noViableProblem(), FirstWordHint(p.text(p.tok)))
}

// refuse fails at the current token. If that is not a proper token at all, that is what it reports.
func (p *parser) refuse(problem, hint string) {
	switch p.tok.kind {
	case tokenUnclosed:
		p.stop(p.unclosed(p.tok.start, p.tok.end))
	case tokenStray:
		p.badCharacter(p.tok)
	case tokenEOF:
		p.stop(fault.Syntax.Errorf("line 0:-1 %s", problem).Unlike(difference.SyntaxWording).
			Hintf("%s", hint).At(p.prev.end))
	default:
		p.stop(p.errorAt(p.tok.start, "%s (%s)", problem, p.snippet()).Hintf("%s", hint))
	}
}

func (p *parser) badCharacter(t token) {
	if p.err == nil {
		r, _ := utf8.DecodeRuneInString(p.text(t))
		p.stop(p.errorAt(t.start, "no viable alternative at character '%c'", r).
			Hintf("%s", characterHint(r)).At(t.start))
	}
}

// unclosed is the error for a quote or comment that opens at start and is still open at end.
func (p *parser) unclosed(start, end int) *fault.Error {
	closing, hint := p.src[start], "This quote is never closed. Inside text, write an apostrophe twice: 'it''s'."
	switch closing {
	case '/':
		closing, hint = '*', "This comment is never closed. End it with */."
	case '$':
		hint = "This text is never closed. End it with $$."
	case '"':
		hint = "This double quote is never closed."
	}
	line := p.src[start:][:lineLength(p.src[start:])]
	if (closing == '\'' || closing == '"') && strings.ContainsAny(line, curlyQuotes) {
		hint = "This quote is never closed, because a curly quote does not close it. Type a straight one at the end."
	}
	return p.errorAt(end, "mismatched character '<EOF>' expecting '%c'", closing).Hintf("%s", hint).At(start)
}

// errorAt starts the message with a place in the statement, as Cassandra's parser does.
func (p *parser) errorAt(offset int, format string, args ...any) *fault.Error {
	line, column := Position(p.src[p.start:], offset-p.start)
	err := fault.Syntax.Errorf("line %d:%d "+format, append([]any{line, column - 1}, args...)...)
	err.MessageLine = line
	return err.Unlike(difference.SyntaxWording)
}

// shown is a token as a message quotes it.
func (p *parser) shown(t token) string {
	switch t.kind {
	case tokenEOF:
		return "<EOF>"
	case tokenString:
		return shorten(unquote(p.text(t)))
	default:
		return shorten(p.text(t))
	}
}

func shorten(text string) string {
	const longest = 80
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// snippet shows the current token in brackets after the ten before it, spaces counting as tokens.
func (p *parser) snippet() string {
	const context = 10
	var pieces []string
	end := p.start
	for t := lex(p.src, end); t.start < p.tok.start; t = p.after(t) {
		if t.start > end {
			pieces = append(pieces, " ")
		}
		pieces = append(pieces[max(0, len(pieces)-context-1):], shorten(p.text(t)))
		end = t.end
	}
	if p.tok.start > end {
		pieces = append(pieces, " ")
	}
	before := strings.Join(pieces, "")
	if len(pieces) > context {
		before = "..." + strings.Join(pieces[len(pieces)-context:], "")
	}
	after := "..."
	if next := p.peek(); p.tok.kind == ';' || next.kind == tokenEOF {
		after = ""
	} else if next.kind == ';' {
		after = ";"
	}
	return before + "[" + shorten(p.text(p.tok)) + "]" + after
}
