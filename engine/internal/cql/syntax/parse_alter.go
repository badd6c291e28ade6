package syntax

import "strings"

func (p *parser) alter(start Start) Statement {
	p.advance()
	switch {
	case p.acceptKeyspaceWord():
		return &AlterKeyspace{
			Start: start, IfExists: p.ifExists(), Keyspace: p.keyspace(), Properties: p.withProperties(),
		}
	case p.acceptTableWord():
		s := &AlterTable{Start: start}
		s.IfExists, s.Table = p.ifExists(), p.table()
		p.tableAlteration(&s.Alteration)
		return s
	case p.accept("TYPE"):
		s := &AlterType{Start: start}
		s.IfExists, s.Type = p.ifExists(), p.name("a type name")
		p.typeAlteration(&s.Alteration)
		return s
	case p.phrase("MATERIALIZED", "VIEW"):
		return &AlterView{
			Start: start, IfExists: p.ifExists(), View: p.name("a view name"), Properties: p.withProperties(),
		}
	case p.at("ROLE") || p.at("USER"):
		return p.alterRole(start)
	}
	p.noViable("KEYSPACE, TABLE, TYPE, MATERIALIZED VIEW or ROLE", objectWords...)
	return nil
}

func (p *parser) tableAlteration(a *Alteration) {
	switch {
	case p.accept("ADD"):
		a.Action, a.IfColumn = AlterAdd, p.ifNotExists()
		p.oneOrList(func() { a.Columns = append(a.Columns, p.columnDef()) })
	case p.accept("DROP"):
		p.dropColumns(a)
	case p.accept("ALTER"):
		p.alterColumn(a)
	case p.accept("RENAME"):
		p.renames(a)
	case p.at("WITH"):
		a.Action, a.Properties = AlterOptions, p.withProperties()
	default:
		p.noViable("ADD, DROP, RENAME or WITH", "ADD", "DROP", "RENAME", "WITH")
	}
}

// oneOrList reads one item, or several in parentheses.
func (p *parser) oneOrList(item func()) {
	list := p.acceptSymbol('(')
	item()
	if list {
		for items := 1; p.comma(items); items++ {
			item()
		}
		p.expectSymbol(')')
	}
}

func (p *parser) dropColumns(a *Alteration) {
	if p.at("COMPACT") && p.peek().keyword == "STORAGE" {
		p.expect("COMPACT", "STORAGE")
		a.Action = AlterDropCompactStorage
		return
	}
	a.Action, a.IfColumn = AlterDrop, p.ifExists()
	p.oneOrList(func() { a.Columns = append(a.Columns, ColumnDef{Name: p.column()}) })
	if p.phrase("USING", "TIMESTAMP") {
		a.Timestamp = p.literal(tokenInteger, "a whole number")
	}
}

func (p *parser) alterColumn(a *Alteration) {
	a.Action, a.IfColumn = AlterMask, p.ifExists()
	column := ColumnDef{Name: p.column(), Masked: p.mask()}
	switch {
	case column.Masked:
	case p.at("DROP"):
		p.expect("DROP", "MASKED")
	default:
		p.expect("TYPE")
		a.Action, column.Type = AlterColumnType, p.typeExpr()
	}
	a.Columns = []ColumnDef{column}
}

func (p *parser) renames(a *Alteration) {
	a.Action, a.IfColumn = AlterRename, p.ifExists()
	for more := true; more; more = p.and(len(a.Renames)) {
		from := p.column()
		p.expect("TO")
		a.Renames = append(a.Renames, Rename{From: from, To: p.column()})
	}
}

func (p *parser) typeAlteration(a *Alteration) {
	switch {
	case p.accept("ADD"):
		a.Action, a.IfColumn = AlterAdd, p.ifNotExists()
		a.Columns = []ColumnDef{p.fieldDef()}
	case p.accept("RENAME"):
		p.renames(a)
	case p.accept("ALTER"):
		field := p.ident("a field name")
		p.expect("TYPE")
		a.Action, a.Columns = AlterColumnType, []ColumnDef{{Name: field, Type: p.typeExpr()}}
	default:
		p.noViable("ADD or RENAME", "ADD", "RENAME")
	}
}

func (p *parser) drop(start Start) Statement {
	p.advance()
	s := &Drop{Start: start}
	switch {
	case p.at("ROLE") || p.at("USER"):
		isUser := p.roleOrUser()
		return &DropRole{Start: start, IfExists: p.ifExists(), Role: p.roleOrUserName(isUser)}
	case p.accept("IDENTITY"):
		p.ifExists()
		p.role()
		return &Identity{Start: start}
	case p.acceptKeyspaceWord():
		s.IfExists = p.ifExists()
		keyspace := p.keyspace()
		s.Name = Name{Pos: keyspace.Pos, Name: keyspace.Name}
		return s
	case p.acceptTableWord():
		s.Object = TableObject
	case p.accept("TYPE"):
		s.Object = TypeObject
	case p.accept("INDEX"):
		s.Object = IndexObject
	case p.phrase("MATERIALIZED", "VIEW"):
		s.Object = ViewObject
	case p.accept("FUNCTION"):
		s.Object = FunctionObject
	case p.accept("AGGREGATE"):
		s.Object = AggregateObject
	case p.accept("TRIGGER"):
		s.Object = TriggerObject
	default:
		p.noViable("KEYSPACE, TABLE, TYPE, INDEX, MATERIALIZED VIEW or ROLE", objectWords...)
	}
	s.IfExists, s.Name = p.ifExists(), p.name("a name")
	if s.Object == TriggerObject {
		p.expect("ON")
		s.Table = p.table()
	} else if (s.Object == FunctionObject || s.Object == AggregateObject) && p.tok.kind == '(' {
		s.Parameters = "(" + strings.Join(p.parameterTypes(), ", ") + ")"
	}
	return s
}
