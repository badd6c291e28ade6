package syntax

import (
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// modification reads an INSERT, UPDATE or DELETE. It returns nil if none starts here.
func (p *parser) modification() Modification {
	write := Write{Start: Start{p.pos()}}
	switch {
	case p.accept("INSERT"):
		return p.insert(&Insert{Write: write})
	case p.accept("UPDATE"):
		return p.update(&Update{Write: write})
	case p.accept("DELETE"):
		return p.delete(&Delete{Write: write})
	default:
		return nil
	}
}

func (p *parser) insert(s *Insert) *Insert {
	p.expect("INTO")
	s.Table = p.table()
	switch {
	case p.tok.kind == '(':
		s.Columns = p.columns()
		p.expect("VALUES")
		p.expectSymbol('(')
		s.Values = p.moreTerms(append(make([]Term, 0, len(s.Columns)), p.term()), ')')
	case p.accept("JSON"):
		p.insertJSON(s)
	default:
		p.noViable("the column names in parentheses", "JSON")
	}
	s.IfNotExists = p.ifNotExists()
	p.using(&s.Using)
	return s
}

func (p *parser) insertJSON(s *Insert) {
	if p.atMarker() {
		s.JSON = p.marker()
	} else {
		before := p.prev
		text := p.stringLiteral()
		p.noteSlot(text, before)
		s.JSON = text
	}
	if p.accept("DEFAULT") {
		s.DefaultUnset = p.at("UNSET")
		if !p.acceptEither("NULL", "UNSET") {
			p.noViable("NULL or UNSET", "NULL", "UNSET")
		}
	}
}

func (p *parser) using(using *Using) {
	for more := p.accept("USING"); more; more = p.accept("AND") {
		switch {
		case p.accept("TTL"):
			using.TTL = p.wholeNumber()
		case p.accept("TIMESTAMP"):
			using.Timestamp = p.wholeNumber()
		default:
			p.noViable("TTL or TIMESTAMP", "TTL", "TIMESTAMP")
		}
	}
}

func (p *parser) update(s *Update) *Update {
	s.Table = p.table()
	p.using(&s.Using)
	p.expect("SET")
	for more := true; more; more = p.comma(len(s.Assignments)) {
		assignment := p.assignment()
		p.checkCompatible(&assignment, s.Assignments)
		s.Assignments = append(s.Assignments, assignment)
	}
	p.whereAndIf(&s.Write)
	return s
}

func (p *parser) target() Target {
	target := Target{Column: p.column()}
	if p.acceptSymbol('[') {
		target.Key = p.term()
		p.expectSymbol(']')
	} else if p.acceptSymbol('.') {
		target.Field = p.ident("a field name")
	}
	return target
}

func (p *parser) assignment() Assignment {
	a := Assignment{Target: p.target()}
	switch {
	case !a.Whole():
		p.expectSymbol('=')
		a.Value = p.term()
	case p.acceptSymbol(tokenPlusEqual):
		a.Op, a.Value = Add, p.term()
	case p.acceptSymbol(tokenMinusEqual):
		a.Op, a.Value = Subtract, p.term()
	default:
		p.expectSymbol('=')
		p.wholeAssignment(&a)
	}
	return a
}

func (p *parser) wholeAssignment(a *Assignment) {
	if !p.isColumn(p.tok) {
		a.Value = p.sum(true)
		if p.acceptSymbol('+') {
			a.Op = Prepend
			p.checkSameColumn(a, p.column(), "<value> + X")
		}
		return
	}
	sign := p.peek()
	if sign.kind != '+' && sign.kind != '-' && sign.kind != tokenInteger {
		p.bareWord()
		return
	}
	other, form := p.column(), "X +<value>"
	switch a.Op = Add; {
	case p.acceptSymbol('+'):
		a.Value = p.term()
	case p.acceptSymbol('-'):
		a.Op, a.Value, form = Subtract, p.term(), "X -<value>"
	case p.src[sign.start] == '-':
		a.Value, form = p.literal(tokenInteger, "a whole number"), "X - <value>"
	default: // The case above is for "n -1", but Cassandra also takes "n 1".
		a.Value, form = p.literal(tokenInteger, "a whole number"), "X + <value>"
	}
	p.checkSameColumn(a, other, form)
}

// checkSameColumn is called at the end of the assignment.
func (p *parser) checkSameColumn(a *Assignment, other Ident, form string) {
	if other.Name == a.Column.Name || p.err != nil {
		return
	}
	refusal := fault.Syntax.Errorf("Only expressions of the form X = %s are supported.", form).
		Hintf("A write never reads the row, so it cannot use the value of %s. "+
			"SELECT that first, then write the result to %s. If %[2]s is a counter, write %[2]s = %[2]s + 1.",
			other, a.Column).At(other.Offset())
	if p.tok.kind != ',' && p.tok.keyword != "WHERE" {
		refusal = refusal.Unlike(difference.SyntaxWording) // Cassandra can report what follows instead.
	}
	p.stop(refusal)
}

// checkCompatible refuses to both replace a column or field and change it in another way.
func (p *parser) checkCompatible(a *Assignment, earlier []Assignment) {
	replaces := func(a *Assignment) bool { return a.Op == Assign && a.Whole() }
	for i := range earlier {
		b := &earlier[i]
		if b.Column.Name == a.Column.Name &&
			(replaces(a) || replaces(b) || a.Field.Name != "" && a.Field.Name == b.Field.Name) {
			p.stop(fault.Syntax.Errorf("Multiple incompatible setting of column %s", a.Column.Name).
				Hintf("Both changes would carry one timestamp, so neither comes later. Set %s once.", a.Column).
				At(a.Column.Offset()))
			return
		}
	}
}

func (p *parser) delete(s *Delete) *Delete {
	for more := !p.at("FROM"); more; more = p.comma(len(s.Targets)) {
		s.Targets = append(s.Targets, p.target())
	}
	p.expect("FROM")
	s.Table = p.table()
	if p.phrase("USING", "TIMESTAMP") {
		s.Using.Timestamp = p.wholeNumber()
	}
	p.whereAndIf(&s.Write)
	return s
}

func (p *parser) whereAndIf(w *Write) {
	p.expect("WHERE")
	w.Where = p.where()
	if !p.accept("IF") {
		return
	}
	// EXISTS is not reserved, so before a comparison it is a column's name.
	if next := p.peek(); p.at("EXISTS") && next.kind != '=' && next.kind != tokenNotEqual && next.keyword != "IN" {
		w.IfExists = p.accept("EXISTS")
		if p.at("AND") {
			p.noViable("the end of the statement")
		}
		return
	}
	for more := true; more; more = p.and(len(w.Conditions)) {
		target := p.target()
		condition := Relation{Pos: target.Column.Pos, Column: target.Column, Key: target.Key, Field: target.Field}
		p.predicate(&condition)
		w.Conditions = append(w.Conditions, condition)
	}
}

func (p *parser) batch() *Batch {
	b := &Batch{Start: Start{p.pos()}}
	p.advance()
	if p.accept("UNLOGGED") {
		b.Kind = UnloggedBatch
	} else if p.accept("COUNTER") {
		b.Kind = CounterBatch
	}
	p.expect("BATCH")
	p.using(&b.Using)
	for statement := p.modification(); statement != nil; statement = p.modification() {
		b.Statements = append(b.Statements, statement)
		p.acceptSymbol(';')
	}
	p.expect("APPLY", "BATCH")
	return b
}
