package syntax

func (p *parser) selectStatement() *Select {
	s := &Select{Start: Start{p.pos()}}
	p.advance()
	s.JSON = p.selectModifier("JSON")
	s.Distinct = p.selectModifier("DISTINCT")
	s.Selectors = p.selectors()
	p.expect("FROM")
	s.Table = p.table()
	if p.accept("WHERE") {
		s.Where = p.where()
	}
	if p.phrase("GROUP", "BY") {
		for more := true; more; more = p.comma(len(s.GroupBy)) {
			s.GroupBy = append(s.GroupBy, p.selector())
		}
	}
	if p.phrase("ORDER", "BY") {
		for more := true; more; more = p.comma(len(s.OrderBy)) {
			s.OrderBy = append(s.OrderBy, p.ordering())
		}
	}
	if p.phrase("PER", "PARTITION", "LIMIT") {
		s.PerPartitionLimit = p.wholeNumber()
	}
	if p.accept("LIMIT") {
		s.Limit = p.wholeNumber()
	}
	s.AllowFiltering = p.phrase("ALLOW", "FILTERING")
	return s
}

// selectModifier reads JSON or DISTINCT, unless the word is a column's name here.
func (p *parser) selectModifier(word keyword) bool {
	if !p.at(word) {
		return false
	}
	next := p.peek()
	switch next.kind {
	case ',', '.', '+', '/', '%':
		return false
	}
	if next.keyword == "AS" { // That can be a column's name too, but not if only an alias follows it.
		alias := p.after(next)
		if end := p.after(alias); alias.isName() && (end.kind == ',' || end.keyword == "FROM") {
			return false
		}
	}
	return next.keyword != "FROM" && p.accept(word)
}

func (p *parser) selectors() []Selector {
	if p.acceptSymbol('*') {
		return nil
	}
	selectors := make([]Selector, 0, 4)
	for more := true; more; more = p.comma(len(selectors)) {
		selector := Selector{Term: p.selector()}
		if p.accept("AS") {
			selector.Alias = p.ident("a name for the result column")
		}
		selectors = append(selectors, selector)
	}
	return selectors
}

func (p *parser) selector() Term {
	slots := p.slots
	p.selecting = true
	term := p.term()
	// A selector's literals are part of its column's name, so they belong to the shape and get no slots.
	p.selecting, p.slots = false, slots
	return term
}

func (p *parser) ordering() Ordering {
	ordering := Ordering{Column: p.column()}
	if p.phrase("ANN", "OF") {
		ordering.ANN = p.term()
	}
	ordering.Descending = p.at("DESC")
	p.acceptEither("ASC", "DESC")
	return ordering
}

func (p *parser) where() []Relation {
	relations := append(make([]Relation, 0, 4), p.relation())
	for p.and(len(relations)) {
		relations = append(relations, p.relation())
	}
	return append(make([]Relation, 0, len(relations)), relations...) // the list grew on the stack
}

func (p *parser) relation() Relation {
	r := Relation{Pos: p.pos()}
	switch {
	case p.accept("TOKEN"):
		r.Subject, r.Columns = OnToken, p.columns()
		r.Op, r.Value = p.comparison(), p.term()
	case p.at("EXPR") && p.peek().kind == '(':
		p.advance()
		p.advance()
		index := p.name("an index name")
		r.Subject, r.Column = OnCustomIndex, Ident{Pos: index.Pos, Name: index.Name}
		p.expectSymbol(',')
		r.Value = p.term()
		p.expectSymbol(')')
	case p.atColumnTuple():
		p.tupleRelation(&r)
	case p.acceptSymbol('('):
		p.descend()
		r = p.relation()
		p.depth--
		p.expectSymbol(')')
	default:
		p.columnRelation(&r)
	}
	return r
}

func (p *parser) atColumnTuple() bool {
	if p.tok.kind != '(' {
		return false
	}
	next := p.after(p.peek())
	return next.kind == ',' || next.kind == ')'
}

func (p *parser) columnRelation(r *Relation) {
	r.Column = p.column()
	switch {
	case p.acceptSymbol('['):
		r.Key = p.term()
		p.expectSymbol(']')
		r.Op, r.Value = p.comparison(), p.term()
	case p.accept("LIKE"):
		r.Op, r.Value = Like, p.term()
	case p.phrase("IS", "NOT", "NULL"):
		r.Op = IsNotNull
	default:
		p.predicate(r)
	}
}

// predicate reads the operators and right sides that WHERE and IF share.
func (p *parser) predicate(r *Relation) {
	switch {
	case p.accept("IN"):
		p.inValues(r, p.term)
	case r.Key == nil && r.Field.Name == "" && p.at("CONTAINS"):
		p.advance()
		r.Op = Contains
		if p.accept("KEY") {
			r.Op = ContainsKey
		}
		r.Value = p.term()
	default:
		r.Op, r.Value = p.comparison(), p.term()
	}
}

func (p *parser) inValues(r *Relation, value func() Term) {
	r.Op = In
	if p.atMarker() {
		r.Value = p.marker()
		return
	}
	if !p.acceptSymbol('(') {
		p.noViable("a list in parentheses, such as (1, 2)")
	}
	for more := p.tok.kind != ')'; more; more = p.acceptSymbol(',') {
		r.Values = append(r.Values, value())
	}
	p.expectSymbol(')')
}

func (p *parser) tupleRelation(r *Relation) {
	r.Subject, r.Columns = OnTuple, p.columns()
	if p.accept("IN") {
		p.inValues(r, p.tupleOrMarker)
	} else {
		r.Op, r.Value = p.comparison(), p.tupleOrMarker()
	}
}

func (p *parser) tupleOrMarker() Term {
	if p.atMarker() {
		return p.marker()
	}
	return p.tuple()
}

func (p *parser) comparison() Operator {
	var op Operator
	switch p.tok.kind {
	case '=':
		op = Eq
	case '<':
		op = Lt
	case tokenLessEqual:
		op = Le
	case '>':
		op = Gt
	case tokenGreaterEqual:
		op = Ge
	case tokenNotEqual:
		op = Ne
	default:
		p.noViable("a comparison such as =, < or IN", "CONTAINS")
	}
	p.advance()
	return op
}
