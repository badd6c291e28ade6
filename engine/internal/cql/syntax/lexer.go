package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/data/spelling"
)

// keyword is a word that the grammar knows, spelled in upper case. It is empty for any other word.
type keyword string

// tokenKind is one of the constants below, or the character itself for one-character punctuation.
type tokenKind byte

const (
	tokenEOF tokenKind = iota
	tokenWord
	tokenQuotedName
	tokenString
	tokenInteger
	tokenFloat
	tokenUUID
	tokenHex
	tokenDuration
	tokenLessEqual
	tokenGreaterEqual
	tokenNotEqual
	tokenPlusEqual
	tokenMinusEqual
	tokenRange    // ..
	tokenUnclosed // a string, quoted name or comment that runs to the end of the script
	tokenStray    // a character that CQL has no use for, or text in curly quotes
)

type token struct {
	start, end int
	keyword    keyword
	kind       tokenKind
	reserved   bool
	startsLine bool
}

// isName reports whether the token can name a column or table.
func (t *token) isName() bool { return t.kind == tokenWord && !t.reserved || t.kind == tokenQuotedName }

// lex returns the first token at or after pos. It keeps no state, so looking ahead is just another call.
func lex(src string, pos int) token {
	t := token{}
	t.start, t.startsLine = skipSpace(src, pos)
	t.read(src)
	return t
}

// read fills in a token of which only the start is known.
func (t *token) read(src string) {
	if t.start == len(src) {
		t.end = t.start
		return
	}
	rest := src[t.start:]
	var length int
	switch c := rest[0]; {
	case isUUID(rest):
		t.kind, length = tokenUUID, uuidLength
	case isLetter(c):
		t.kind, length = lexWord(rest)
		if t.kind == tokenWord {
			entry := spelling.Lookup(rest[:length])
			t.keyword, t.reserved = keyword(entry.Word), entry.Reserved
		}
	case isDigit(c) || c == '-' && len(rest) > 1 && isDigit(rest[1]):
		t.kind, length = lexNumber(rest)
	case c == '\'':
		t.kind, length = lexQuoted(rest, tokenString)
	case c == '"':
		t.kind, length = lexQuoted(rest, tokenQuotedName)
	default:
		t.kind, length = lexSymbol(rest)
	}
	t.end = t.start + length
}

func lexWord(s string) (tokenKind, int) {
	length := wordLength(s)
	if s[0] == 'P' {
		if iso := isoDurationLength(s); iso >= length {
			return tokenDuration, iso
		}
	}
	return tokenWord, length
}

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

// lexQuoted reads up to the closing quote. A doubled quote stands for itself.
func lexQuoted(s string, kind tokenKind) (tokenKind, int) {
	for n := 1; ; n++ {
		next := strings.IndexByte(s[n:], s[0])
		if next < 0 {
			return tokenUnclosed, len(s)
		}
		n += next + 1
		if n == len(s) || s[n] != s[0] {
			return kind, n
		}
	}
}

func lexSymbol(s string) (tokenKind, int) {
	if len(s) > 1 {
		switch s[:2] {
		case "<=":
			return tokenLessEqual, 2
		case ">=":
			return tokenGreaterEqual, 2
		case "!=":
			return tokenNotEqual, 2
		case "+=":
			return tokenPlusEqual, 2
		case "-=":
			return tokenMinusEqual, 2
		case "..":
			return tokenRange, 2
		case "/*":
			return tokenUnclosed, len(s) // skipSpace has taken every closed comment
		case "$$":
			if end := strings.Index(s[2:], "$$"); end >= 0 {
				return tokenString, end + 4
			}
			return tokenUnclosed, len(s)
		case "-P":
			if iso := isoDurationLength(s[1:]); iso >= wordLength(s[1:]) {
				return tokenDuration, iso + 1
			}
		}
	}
	switch s[0] {
	case '(', ')', ',', ';', '=', '.', '*', '<', '>', '[', ']', '{', '}', ':', '?', '+', '-', '/', '%':
		return tokenKind(s[0]), 1
	}
	return tokenStray, strayLength(s)
}

const curlyQuotes = "‘’“”„‚"

func isCurlyQuote(r rune) bool { return strings.ContainsRune(curlyQuotes, r) }

// strayLength takes text in curly quotes as a whole, so that a semicolon in it ends nothing.
// Word processors often curl only one quote of a pair, so a straight one may close it too.
func strayLength(s string) int {
	const longestText = 1024
	first, size := utf8.DecodeRuneInString(s)
	if !isCurlyQuote(first) {
		return size
	}
	for i, r := range s[size:min(len(s), longestText)] {
		if r == '\n' || r == '\r' {
			break
		}
		if isCurlyQuote(r) || r == '\'' {
			return size + i + utf8.RuneLen(r)
		}
	}
	return size
}

// skipSpace passes over spaces, comments and pasted prompts, and says whether it began a new line.
func skipSpace(src string, pos int) (next int, startsLine bool) {
	startsLine = pos == 0
	for pos < len(src) {
		skip := 0
		switch c := src[pos]; {
		case c == ' ' || c == '\t':
			skip = 1
		case c == '\n' || c == '\r':
			skip, startsLine = 1, true
		case c == '-' || c == '/':
			skip = commentLength(src[pos:])
		case c >= utf8.RuneSelf || c < ' ':
			skip = blankLength(src[pos:])
		case startsLine && c == '#':
			skip = lineLength(src[pos:])
		case startsLine:
			skip = promptLength(src[pos:])
		}
		if skip == 0 {
			break
		}
		pos += skip
	}
	return pos, startsLine
}

// leniencyIn names the first thing that skipSpace has passed over and that Cassandra refuses, if there is one.
func leniencyIn(space string) difference.ID {
	for at := 0; at < len(space); at += max(1, commentLength(space[at:])) {
		switch c := space[at]; {
		case c == '#':
			return difference.HashComment
		case c >= utf8.RuneSelf || c == '\v' || c == '\f':
			return difference.InvisibleSpace
		case c > ' ' && promptLength(space[at:]) > 0:
			return difference.PastedPrompt
		}
	}
	return ""
}

func overflowsDouble(number string) bool {
	const mostDigits = 308
	if len(number) <= mostDigits && !strings.ContainsAny(number, "eE") {
		return false
	}
	_, err := strconv.ParseFloat(number, 64)
	return err != nil
}

// blankLength measures a character that shows as nothing, such as a no-break space or a byte-order mark.
func blankLength(s string) int {
	r, size := utf8.DecodeRuneInString(s)
	if unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' {
		return size
	}
	return 0
}

func commentLength(s string) int {
	if strings.HasPrefix(s, "--") || strings.HasPrefix(s, "//") {
		return lineLength(s)
	}
	if strings.HasPrefix(s, "/*") {
		if end := strings.Index(s[2:], "*/"); end >= 0 {
			return end + 4
		}
	}
	return 0
}

func lineLength(s string) int {
	for i := range len(s) {
		if s[i] == '\n' || s[i] == '\r' {
			return i
		}
	}
	return len(s)
}

// lineEndLength measures the LF, CRLF or CR at the start of s.
func lineEndLength(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return 2
	case s != "" && (s[0] == '\n' || s[0] == '\r'):
		return 1
	default:
		return 0
	}
}

// WithLF turns CRLF and CR into LF.
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// promptLength measures a prompt such as "cqlsh>", "ana@cqlsh:shop>" or the "..." of a further line.
func promptLength(s string) int {
	if strings.HasPrefix(s, "...") {
		return 3
	}
	n := wordLength(s)
	rest := s
	if n < len(s) && s[n] == '@' {
		rest = s[n+1:]
	}
	rest, found := strings.CutPrefix(rest, "cqlsh")
	if !found {
		return 0
	}
	if keyspace, named := strings.CutPrefix(rest, ":"); named {
		rest = keyspace[wordLength(keyspace):]
	}
	if !strings.HasPrefix(rest, ">") {
		return 0
	}
	return len(s) - len(rest) + 1
}

// unquote returns what a string or quoted name stands for.
func unquote(quoted string) string {
	switch quoted[0] {
	case '$':
		return quoted[2 : len(quoted)-2]
	case '"':
		return strings.ReplaceAll(quoted[1:len(quoted)-1], `""`, `"`)
	default:
		text := quoted[1 : len(quoted)-1]
		if strings.IndexByte(text, '\'') < 0 {
			return text
		}
		return strings.ReplaceAll(text, "''", "'")
	}
}

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }

func isLetter(c byte) bool { return isLower(c | 0x20) }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }
