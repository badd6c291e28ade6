package syntax

import (
	"slices"
	"strconv"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/spelling"
)

func (p *parser) typeExpr() *TypeExpr {
	t, isNested := &TypeExpr{Pos: p.pos()}, p.prev.kind == '<' || p.prev.kind == ','
	if p.tok.kind == tokenString {
		t.Kind, t.Name = TypeCustom, p.constant().Text
		return t
	}
	t.Kind = parameterizedKind(p.tok.keyword)
	if t.Kind == TypeNamed || t.Kind != TypeSet && p.peek().kind != '<' {
		name := p.typeName("a type")
		t.Kind, t.Keyspace, t.Name = TypeNamed, name.Keyspace, name.Name
		return t
	}
	p.descend()
	p.advance()
	p.expectSymbol('<')
	t.Params = []*TypeExpr{p.typeExpr()}
	switch t.Kind {
	case TypeMap:
		p.expectSymbol(',')
		t.Params = append(t.Params, p.typeExpr())
	case TypeTuple:
		for p.comma(len(t.Params)) {
			t.Params = append(t.Params, p.typeExpr())
		}
	case TypeVector:
		p.expectSymbol(',')
		t.Dimension = p.dimension()
	case TypeFrozen:
		inner := t.Params[0]
		if inner.Kind == TypeCustom || inner.Kind == TypeNamed && spelling.IsNativeType(inner.String()) {
			refusal := fault.Syntax.Errorf(
				"frozen<> is only allowed on collections, tuples, and user-defined types (got %s)", inner).
				Hintf("A %s is always stored whole. Drop the frozen<>.", inner).At(t.Offset())
			if inner.Kind == TypeCustom || isNested {
				refusal = refusal.Unlike(difference.SyntaxWording)
			}
			p.stop(refusal)
		}
	}
	p.expectSymbol('>')
	p.depth--
	return t
}

func (p *parser) typeName(what string) Name {
	name := p.name(what)
	if p.prev.kind == tokenQuotedName && spelling.IsReservedTypeName(name.Name) {
		p.differs = difference.QuotedType
	}
	return name
}

func parameterizedKind(word keyword) TypeKind {
	words := [...]keyword{
		TypeList: "LIST", TypeSet: "SET", TypeMap: "MAP", TypeTuple: "TUPLE",
		TypeVector: "VECTOR", TypeFrozen: "FROZEN",
	}
	if kind := slices.Index(words[:], word); kind > 0 {
		return TypeKind(kind)
	}
	return TypeNamed
}

func (p *parser) dimension() int {
	literal := p.literal(tokenInteger, "the number of dimensions")
	dimension, err := strconv.ParseInt(literal.Text, 10, 32)
	if err != nil {
		p.stop(fault.Syntax.Errorf("For input string: %q", literal.Text).
			Hintf("A vector's dimension is a small whole number, as in vector<float, 3>.").At(literal.Offset()))
	}
	return int(dimension)
}
