package syntax

import "strings"

// Functions, aggregates and triggers are parsed only so that a valid one is never called a syntax error.

func (p *parser) createFunction(start Start) *CreateCode {
	p.ifNotExists()
	s := &CreateCode{Start: start, Object: FunctionObject, Name: p.functionName()}
	p.parameters(func() { p.fieldDef() })
	if !p.phrase("RETURNS", "NULL") {
		p.expect("CALLED")
	}
	p.expect("ON", "NULL", "INPUT", "RETURNS")
	p.typeExpr()
	p.expect("LANGUAGE")
	p.ident("a language")
	p.expect("AS")
	p.stringLiteral()
	return s
}

func (p *parser) createAggregate(start Start) *CreateCode {
	p.ifNotExists()
	s := &CreateCode{Start: start, Object: AggregateObject, Name: p.functionName()}
	arguments := []string{""}
	p.parameters(func() { arguments = append(arguments, p.typeExpr().String()) })
	p.expect("SFUNC")
	function := p.ident("a function name").Name
	p.expect("STYPE")
	arguments[0] = p.typeExpr().String()
	s.Uses = function + "(" + strings.Join(arguments, ", ") + ")"
	if p.accept("FINALFUNC") {
		p.ident("a function name")
	}
	if p.accept("INITCOND") {
		p.term()
	}
	return s
}

func (p *parser) createTrigger(start Start) *CreateCode {
	p.ifNotExists()
	s := &CreateCode{Start: start, Object: TriggerObject, Name: p.name("a trigger name")}
	p.expect("ON")
	s.Table = p.table()
	p.expect("USING")
	s.Uses = p.stringLiteral().Text
	return s
}

func (p *parser) parameters(parameter func()) {
	p.expectSymbol('(')
	for more := p.tok.kind != ')'; more; more = p.acceptSymbol(',') {
		parameter()
	}
	p.expectSymbol(')')
}

func (p *parser) parameterTypes() (names []string) {
	p.parameters(func() { names = append(names, p.typeExpr().String()) })
	return names
}
