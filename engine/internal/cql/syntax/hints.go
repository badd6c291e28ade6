package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ringside/engine/internal/base/suggest"
)

// hint explains an error at the current token. It names a common mistake if one matches, or else what was expected.
func (p *parser) hint(expected string, keywords []string) string {
	if habit := p.habitHint(); habit != "" {
		return habit
	}
	if hint := p.missingClauseHint(expected); hint != "" {
		return hint
	}
	if len(expected) == 1 {
		expected = "'" + expected + "'"
	}
	if p.tok.kind == tokenEOF || p.tok.kind == ';' {
		return "The command ends too soon: expected " + expected + "."
	}
	if p.tok.kind == tokenWord && p.tok.keyword == "" {
		if nearest := suggest.Nearest(p.text(p.tok), keywords); nearest != "" {
			return "Did you mean " + nearest + "?"
		}
	}
	if p.prev.kind == tokenWord && p.prev.keyword == "" && p.tok.kind == tokenWord {
		// A mistyped keyword is taken for a name, so the trouble shows one word later.
		if nearest := suggest.Nearest(p.text(p.prev), misreadWords); nearest != "" {
			return "Did you mean " + nearest + " in place of " + p.shown(p.prev) + "?"
		}
	}
	if p.tok.startsLine && p.startsCommand(p.tok) && p.tok.start > p.start {
		return "Expected " + expected + ". Is a semicolon missing at the end of the line before?"
	}
	if closers := "')' ']' '}'"; strings.Contains(closers, expected) || expected == "FROM" {
		expected = "a comma or " + expected
	}
	found := shorten(p.text(p.tok))
	if p.tok.kind > tokenDuration {
		found = "'" + found + "'"
	}
	return "Expected " + expected + ", but found " + found + "."
}

var misreadWords = []string{"FROM", "DISTINCT", "PRIMARY", "CLUSTERING", "EXISTS", "TABLE", "KEYSPACE"}

// habitHint recognises SQL and other common mistakes around the current token. It returns "" for none.
func (p *parser) habitHint() string {
	here := slip{verb: p.verb(), before: p.spelling(p.prev), at: p.spelling(p.tok), after: p.spelling(p.peek())}
	if hint := p.literalHint(); hint != "" {
		return hint
	}
	if hint := p.joinHint(here); hint != "" {
		return hint
	}
	for _, habit := range habits {
		if habit.matches(here) {
			return habit.hint
		}
	}
	return p.earlierHint(here.verb)
}

// earlierHint recognises SQL words that were taken for names, so that the error shows a little later.
func (p *parser) earlierHint(verb string) string {
	hint := ""
	for t, previous := lex(p.src, p.start), ""; t.start < p.tok.start; t = p.after(t) {
		word := p.spelling(t)
		switch {
		case listed(ddl, verb) &&
			(previous == "FOREIGN" && word == "KEY" || listed(", ADD", previous) && word == "CONSTRAINT"):
			hint = noForeignKeys
		case verb == "CREATE" && previous == "PRIMARY" && t.end == p.prev.end && p.tok.kind == '(':
			hint = "A key in parentheses is an item of its own, so put a comma before PRIMARY KEY."
		case verb == "ALTER" && word == "COLUMN" && listed("ADD DROP RENAME ALTER", previous):
			hint = noColumnWord
		case verb == "SELECT" && previous == "LIMIT" && t.end == p.prev.end && p.tok.kind == ',':
			hint = noOffset
		case verb == "SELECT" && previous == "(" && word == "DISTINCT":
			hint = noInnerDistinct
		}
		previous = word
	}
	return hint
}

// endHint explains why a statement cannot go on with the current token.
func (p *parser) endHint() string {
	switch hint := p.habitHint(); {
	case hint != "":
		return hint
	case p.verb() == "SELECT" && listed("WHERE GROUP ORDER PER LIMIT ALLOW", p.spelling(p.tok)):
		return "Each clause comes once, in this order: WHERE, GROUP BY, ORDER BY, PER PARTITION LIMIT, " +
			"LIMIT, ALLOW FILTERING."
	case p.tok.kind == ',' && p.termEnd == p.prev.end:
		return "Relations are joined by AND, not by commas."
	default:
		return p.hint("the end of the command", clauseWords)
	}
}

// missingClauseHint explains a write without WHERE or a keyspace without WITH. It returns "" for anything else.
func (p *parser) missingClauseHint(expected string) string {
	switch ended := p.tok.kind == tokenEOF || p.tok.kind == ';'; {
	case expected == "WHERE" && ended:
		return "A write must say which rows it changes: add WHERE with the primary key. TRUNCATE empties a whole table."
	case expected == "WHERE" && p.at("AND"):
		return "Assignments are separated by commas: SET a = 1, b = 2."
	case expected == "WITH" && ended && p.verb() == "CREATE":
		return "A keyspace must say how it is replicated: add " +
			"WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}."
	case expected == "FROM" && p.at("WHERE") && p.verb() == "DELETE":
		return "FROM comes before the table: DELETE FROM t WHERE …."
	case expected == "FROM" && ended && p.verb() == "SELECT":
		return "Every SELECT needs FROM and a table. To try out a function, select it FROM system.local."
	default:
		return ""
	}
}

// spelling is a token as the table of habits writes it.
func (p *parser) spelling(t token) string {
	if t.kind == tokenEOF {
		return ";"
	}
	return strings.ToUpper(shorten(p.text(t)))
}

// verb is the first word of the statement being read, which in a batch is the latest one.
func (p *parser) verb() string {
	first := lex(p.src, p.start)
	verb := first.keyword
	for t := first; first.keyword == "BEGIN" && t.start < p.tok.start; t = p.after(t) {
		switch {
		case t.keyword == "INSERT" || t.keyword == "UPDATE" || t.keyword == "DELETE":
			verb = t.keyword
		case t.kind == ';':
			verb = first.keyword
		}
	}
	return string(verb)
}

// literalHint recognises a value that fell into several tokens.
func (p *parser) literalHint() string {
	if p.prev.end != p.tok.start || p.prev.kind == tokenEOF || p.tok.kind == tokenEOF {
		return ""
	}
	switch whole := p.src[p.prev.start:]; {
	case hasShape(whole, "9999-99-99") || hasShape(whole, "99:99"):
		return "Dates and times go in single quotes, as in '2026-08-29' or '2026-08-29 12:00:00'."
	case p.nearBrokenUUID():
		return "A uuid has 32 hex digits (0-9, a-f) in groups of 8-4-4-4-12, and no quotes."
	case p.prev.kind == tokenDuration && p.tok.kind == tokenWord,
		p.prev.kind == tokenFloat && slices.Contains([]string{"y", "mo", "w", "d", "h", "m", "s"}, p.text(p.tok)):
		return "A duration has whole numbers and the units y, mo, w, d, h, m, s, ms, us and ns, as in 1h30m."
	case p.prev.kind == tokenString && isWordByte(p.src[p.tok.start]):
		return "The quote before this word ended the text. Inside text, write an apostrophe twice: 'it''s'."
	case p.prev.kind == tokenWord && p.src[p.tok.start] == '-' && p.verb() != "SELECT":
		return "A name has only letters, digits and underscores: write _ in place of -."
	case p.tok.kind == tokenInteger && p.src[p.tok.start] == '-':
		return "A minus sign that touches a digit belongs to the number. To subtract, put a space after it."
	default:
		return ""
	}
}

// nearBrokenUUID reports whether the current token is part of a long run of letters, digits and dashes.
func (p *parser) nearBrokenUUID() bool {
	inRun := func(c byte) bool { return isWordByte(c) || c == '-' }
	start, end := p.tok.start, p.tok.start
	for start > max(p.start, p.tok.start-uuidLength) && inRun(p.src[start-1]) {
		start--
	}
	for end < min(len(p.src), p.tok.start+uuidLength) && inRun(p.src[end]) {
		end++
	}
	return end-start > 20 && strings.Count(p.src[start:end], "-") >= 3
}

// joinHint looks further ahead than the table of habits can, because an alias comes before JOIN.
func (p *parser) joinHint(here slip) string {
	if here.verb != "SELECT" {
		return ""
	}
	afterTable := false
	for t := lex(p.src, p.start); t.start < p.tok.start; t = p.after(t) {
		afterTable = t.keyword == "FROM" || afterTable && !t.reserved
	}
	if !afterTable || here.before == "FROM" {
		return ""
	}
	t := p.tok
	for range 5 {
		if t.kind == ',' || p.spelling(t) == "JOIN" {
			return "CQL has no joins: a query reads one table, because related rows may sit on different nodes. " +
				"Store the columns that you need together, in a table made for this query."
		}
		if t.kind != tokenWord || t.reserved && t.keyword != "FULL" {
			break
		}
		t = p.after(t)
	}
	isAlias := p.tok.keyword == "AS" || p.tok.isName() && p.tok.end-p.tok.start <= 2 && !p.tok.startsLine
	if isAlias {
		return "CQL has no table aliases. A query reads one table, so column names stand alone."
	}
	return ""
}

func characterHint(r rune) string {
	switch {
	case isCurlyQuote(r):
		return "This is a curly quote, as slides and word processors make them. " +
			"Type a straight one: ' around text, \" around a name."
	case r == '–' || r == '—' || r == '−':
		return "This is a long dash, as slides and word processors make them. " +
			"Type - for a minus sign, or -- for a comment."
	case r == '…':
		return "This ellipsis stands for something left out. Fill it in or remove it."
	case r == '`':
		return "CQL does not use backticks. Write the name bare, or in double quotes."
	case r == '#':
		return "A # starts a comment only at the beginning of a line. Use -- here."
	case r == '$':
		return "If this is a shell's prompt, leave it out. A bind marker is written ? or :name."
	case r == '_':
		return "A name starts with a letter, unless it is in double quotes."
	case r == '|' || r == '&':
		return "CQL has neither || nor &&. Join text with +, and relations with AND."
	case r == '\\':
		return "A backslash escapes nothing in CQL. Inside text, write an apostrophe twice: 'it''s'."
	case r == utf8.RuneError || r == 0:
		return "The script does not seem to be UTF-8 text. Save it as UTF-8 and load it again."
	default:
		return "This character can stand only inside quotes: single ones for text, double ones for a name."
	}
}
