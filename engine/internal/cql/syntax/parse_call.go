package syntax

import (
	"strings"

	"ringside/engine/internal/data/spelling"
)

func (p *parser) call() Term {
	word, call := p.tok.keyword, &Call{Pos: p.pos()}
	if p.accept("TOKEN") {
		call.Function = Name{Pos: call.Pos, Name: "token"}
	} else {
		call.Function = p.functionName()
	}
	if call.Function.Keyspace == "" && keepsCase(word) {
		call.Function.Name = p.text(p.prev)
	}
	isStamp := word == "WRITETIME" || word == "MAXWRITETIME" || word == "TTL"
	switch {
	case p.err != nil || call.Function.Keyspace != "":
	case isStamp && !p.selecting:
		p.noViable("a value")
		p.err.Hint = string(word) + " describes a stored cell, so it works only after SELECT."
	case word == "DISTINCT" || word == "JSON" || word == "KEY":
		p.noViable("a value")
	}
	p.expectSymbol('(')
	switch {
	case word == "CAST":
		return p.cast(call.Pos)
	case p.selecting && word == "COUNT" && p.tok.kind == '*':
		p.advance()
		call.Star = true
	case p.selecting && isStamp:
		call.Args = []Term{p.accessed(p.columnTerm())}
	default:
		call.Args = p.termsUntil(')')
		return call
	}
	p.expectSymbol(')')
	return call
}

// keepsCase finds the keywords that Cassandra does not put in lower case when they name a function.
func keepsCase(word keyword) bool {
	switch word {
	case "", "TOKEN", "CAST", "COUNT", "WRITETIME", "MAXWRITETIME", "TTL", "COUNTER", "TIMESTAMP", "COPY", "EXPR":
		return false
	}
	return true
}

func (p *parser) functionName() Name {
	first := p.ident("a function name")
	switch {
	case !p.acceptSymbol('.'):
		return Name{Pos: first.Pos, Name: first.Name}
	case p.accept("TOKEN"):
		return Name{Pos: first.Pos, Keyspace: first.Name, Name: "token"}
	default:
		return Name{Pos: first.Pos, Keyspace: first.Name, Name: p.ident("a function name").Name}
	}
}

func (p *parser) cast(pos Pos) Term {
	cast := &Cast{Pos: pos, Operand: p.term()}
	p.noteBareCalculation(cast.Operand)
	p.expect("AS")
	if !spelling.IsNativeType(strings.ToLower(p.text(p.tok))) {
		p.noViable("a native type", spelling.NativeTypes()...)
	}
	cast.Type = p.typeExpr()
	p.expectSymbol(')')
	return cast
}

func (p *parser) columnTerm() Term { return new(Column(p.column())) }

// accessed reads any fields, elements and slices after a selector.
func (p *parser) accessed(selector Term) Term {
	for p.tok.kind == '.' || p.tok.kind == '[' {
		p.descend()
		if p.acceptSymbol('.') {
			selector = &Field{Pos: Pos(selector.Offset()), Of: selector, Field: p.ident("a field name")}
		} else {
			selector = p.subscript(selector)
		}
	}
	return selector
}

func (p *parser) subscript(of Term) Term {
	p.advance()
	p.selecting = false
	slice := &Slice{Pos: Pos(of.Offset()), Of: of}
	var selector Term = slice
	if p.tok.kind != tokenRange {
		slice.From = p.term()
	}
	if !p.acceptSymbol(tokenRange) {
		selector = &Element{Pos: slice.Pos, Of: of, Key: slice.From}
	} else if p.tok.kind != ']' || slice.From == nil {
		slice.To = p.term()
	}
	p.selecting = true
	p.expectSymbol(']')
	return selector
}
