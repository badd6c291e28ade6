package syntax

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/data/spelling"
)

// term reads a value, or in a SELECT list a selector.
func (p *parser) term() Term { return p.sum(false) }

// sum reads additions and subtractions. With beforeColumn it leaves a final "+ column" unread,
// because that is how a list is prepended to.
func (p *parser) sum(beforeColumn bool) Term {
	depth := p.depth
	p.descend()
	left := p.product()
	for p.tok.kind == '-' || p.tok.kind == '+' && !(beforeColumn && p.isColumn(p.peek())) {
		op := p.operator()
		left = &Binary{Pos: Pos(left.Offset()), Op: op, Left: left, Right: p.product()}
	}
	p.depth, p.termEnd = depth, p.prev.end
	return left
}

func (p *parser) product() Term {
	left := p.signed()
	for p.tok.kind == '*' || p.tok.kind == '/' || p.tok.kind == '%' {
		op := p.operator()
		left = &Binary{Pos: Pos(left.Offset()), Op: op, Left: left, Right: p.signed()}
	}
	return left
}

// operator reads an arithmetic sign. Each one makes the tree a level deeper.
func (p *parser) operator() byte {
	op := byte(p.tok.kind)
	p.descend()
	p.advance()
	p.noteJoinedMinus()
	return op
}

func (p *parser) noteJoinedMinus() {
	if p.prev.kind == '-' && p.tok.kind == tokenWord && strings.IndexByte("iInNP", p.src[p.prev.end]) >= 0 {
		p.differs = difference.JoinedMinus
	}
}

// noteBareCalculation is for the operand of a cast or a type hint.
func (p *parser) noteBareCalculation(operand Term) {
	switch operand.(type) {
	case *Binary, *Negation:
		if !p.selecting {
			p.differs = difference.BareCalculation
		}
	}
}

func (p *parser) signed() Term {
	if p.tok.kind != '-' {
		return p.operand()
	}
	pos := p.pos()
	p.advance()
	if p.at("NAN") || p.at("INFINITY") {
		constant := p.constant()
		constant.Pos = pos
		if constant.Text == "Infinity" {
			constant.Text = "-Infinity"
		}
		return constant
	}
	p.noteJoinedMinus()
	if p.tok.kind == '-' && p.selecting {
		p.descend()
		return &Negation{Pos: pos, Operand: p.signed()}
	}
	return &Negation{Pos: pos, Operand: p.operand()}
}

// isColumn reports whether t is a name that no function call starts with.
func (p *parser) isColumn(t token) bool {
	if !t.isName() {
		return false
	}
	next := p.after(t)
	if next.kind == '.' {
		next = p.after(p.after(next))
	}
	return next.kind != '('
}

// operand takes fields, elements and slices too, where it is a selector.
func (p *parser) operand() Term {
	if p.selecting {
		return p.accessed(p.plainOperand())
	}
	return p.plainOperand()
}

func (p *parser) plainOperand() Term {
	before := p.prev
	if constant := p.constant(); constant != nil {
		p.noteSlot(constant, before)
		return constant
	}
	pos := p.pos()
	switch p.tok.kind {
	case '?', ':':
		return p.marker()
	case '[':
		p.advance()
		return &ListLiteral{Pos: pos, Elements: p.termsUntil(']')}
	case '{':
		return p.braces()
	case '(':
		return p.parentheses()
	}
	switch {
	case p.selecting && p.isColumn(p.tok):
		return p.columnTerm()
	case p.isColumn(p.tok):
		p.bareWord()
	case p.tok.isName() || p.at("TOKEN"):
		return p.call()
	case p.selecting:
		p.noName("a column name")
	default:
		p.noViable("a value")
	}
	return &Constant{Pos: pos}
}

// termsUntil reads a list, which may be empty, and its closing bracket.
func (p *parser) termsUntil(closing tokenKind) []Term {
	if p.acceptSymbol(closing) {
		return nil
	}
	return p.moreTerms([]Term{p.term()}, closing)
}

func (p *parser) moreTerms(terms []Term, closing tokenKind) []Term {
	for p.acceptSymbol(',') {
		terms = append(terms, p.term())
	}
	p.expectSymbol(closing)
	return terms
}

func (p *parser) braces() Term {
	pos := p.pos()
	p.advance()
	if p.acceptSymbol('}') {
		return &SetLiteral{Pos: pos}
	}
	if !p.selecting && p.tok.isName() && p.peek().kind == ':' {
		return p.userLiteral(pos)
	}
	key := p.term()
	if p.tok.kind != ':' {
		return &SetLiteral{Pos: pos, Elements: p.moreTerms([]Term{key}, '}')}
	}
	literal := &MapLiteral{Pos: pos}
	for {
		p.expectSymbol(':')
		literal.Keys, literal.Values = append(literal.Keys, key), append(literal.Values, p.term())
		if !p.acceptSymbol(',') {
			p.expectSymbol('}')
			return literal
		}
		key = p.term()
	}
}

func (p *parser) userLiteral(pos Pos) Term {
	literal := &UserLiteral{Pos: pos}
	for more := true; more; more = p.comma(len(literal.Fields)) {
		literal.Fields = append(literal.Fields, p.ident("a field name"))
		p.expectSymbol(':')
		literal.Values = append(literal.Values, p.term())
	}
	p.expectSymbol('}')
	return literal
}

func (p *parser) parentheses() Term {
	if !p.atTypeHint() {
		return p.tuple()
	}
	hint := &TypeHint{Pos: p.pos()}
	p.descend()
	p.advance()
	hint.Type = p.typeExpr()
	p.expectSymbol(')')
	if p.selecting && !p.isNegativeWord(p.tok) {
		hint.Operand = p.plainOperand()
	} else {
		hint.Operand = p.signed()
	}
	p.noteBareCalculation(hint.Operand)
	return hint
}

func (p *parser) tuple() *TupleLiteral {
	pos := p.pos()
	p.expectSymbol('(')
	return &TupleLiteral{Pos: pos, Elements: p.moreTerms([]Term{p.term()}, ')')}
}

// atTypeHint tells "(int) 1" from a column or a call in parentheses.
func (p *parser) atTypeHint() bool {
	name := p.peek()
	if !name.isName() && name.keyword != "SET" && name.kind != tokenString {
		return false
	}
	next := p.after(name)
	if next.kind == '<' && name.kind != tokenString {
		return true
	}
	if next.kind == '.' {
		next = p.after(p.after(next))
	}
	if next.kind != ')' {
		return false
	}
	switch operand := p.after(next); operand.kind {
	case tokenString, tokenInteger, tokenFloat, tokenUUID, tokenHex, tokenDuration, tokenQuotedName, '?', '(', '{', '[':
		return true
	case tokenWord:
		return name.kind != tokenString && operand.keyword != "AS" &&
			(!operand.reserved || slices.Contains(valueWords, operand.keyword))
	case '-':
		return p.isNegativeWord(operand) || !p.selecting && name.kind != tokenString
	case ':':
		return !p.selecting && name.kind != tokenString || spelling.IsNativeType(strings.ToLower(p.text(name)))
	default:
		return false
	}
}

// isNegativeWord reports whether t starts -NaN or -Infinity.
func (p *parser) isNegativeWord(t token) bool {
	return t.kind == '-' && (p.after(t).keyword == "NAN" || p.after(t).keyword == "INFINITY")
}

// valueWords are the reserved words that can start a value.
var valueWords = []keyword{"NULL", "TRUE", "FALSE", "NAN", "INFINITY", "TOKEN"}
