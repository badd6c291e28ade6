package generate

import "strings"

func where(relations []string) string {
	if len(relations) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(relations, " AND ")
}

// equalities restricts each column with = or, that often, with IN.
func (g *generator) equalities(columns []*column, inChance int) (relations []string) {
	for _, c := range columns {
		switch {
		case g.slip() && g.chance(40): // The column is left out.
		case g.slip() && g.chance(50):
			relations = append(relations, g.comparison(c))
		case g.chance(inChance):
			relations = append(relations, g.columnName(c)+" IN "+g.choices(c.typ, g.term))
		default:
			relations = append(relations, g.columnName(c)+" = "+g.term(c.typ))
		}
	}
	return relations
}

// choices is what follows IN.
func (g *generator) choices(t *dataType, term func(*dataType) string) string {
	if g.binds && g.chance(30) && !t.hasOddVector() {
		return g.marker(&dataType{kind: "list", parts: []*dataType{t.inside()}})
	}
	return "(" + several(pick(g, 0, 1, 2, 2, 2, 3, 3, 3), ", ", func() string { return term(t) }) + ")"
}

func (g *generator) inequality() string { return pick(g, " < ", " <= ", " > ", " >= ") }

func (g *generator) comparison(c *column) string {
	operator := pick(g, " = ", " = ", g.inequality())
	if g.slip() {
		operator = pick(g, " != ", " LIKE ", " CONTAINS ", " CONTAINS KEY ")
	}
	return g.columnName(c) + operator + g.term(c.typ)
}

// bounds gives a lower bound, an upper bound or both.
func (g *generator) bounds(left string, right func() string) (relations []string) {
	for _, operator := range some(g, list(" >", " <"), 2) {
		if g.slip() {
			operator = " >"
		}
		relations = append(relations, left+operator+pick(g, " ", "= ")+right())
	}
	return relations
}

// slice restricts a prefix of the clustering columns, and then perhaps a range of the next ones.
func (g *generator) slice(t *table) []string {
	prefix := g.IntN(len(t.clustering) + 1)
	relations, rest := g.equalities(t.clustering[:prefix], 20), t.clustering[prefix:]
	if len(rest) == 0 || g.chance(30) {
		return relations
	}
	if g.slip() {
		rest = some(g, t.columns(), 2)
	}
	if g.chance(55) {
		return append(relations, g.bounds(g.columnName(rest[0]), func() string { return g.term(rest[0].typ) })...)
	}
	rest = rest[:1+g.IntN(len(rest))]
	names := "(" + each(rest, ", ", g.columnName) + ")"
	tuple := func() string {
		return "(" + each(rest[:max(1, min(len(rest), g.about(len(rest))))], ", ", func(c *column) string {
			return g.term(c.typ)
		}) + ")"
	}
	switch g.IntN(5) {
	case 0:
		return append(relations, names+" = "+tuple())
	case 1:
		return append(relations, names+" IN ("+several(g.size(), ", ", tuple)+")")
	}
	return append(relations, g.bounds(names, tuple)...)
}

func (g *generator) containment(name string, t *dataType) string {
	switch {
	case len(t.parts) == 0:
		return name + " CONTAINS " + g.term(t)
	case t.is("map") && g.chance(50) || g.slip():
		return name + " CONTAINS KEY " + g.term(t.parts[0])
	}
	return name + " CONTAINS " + g.term(t.element())
}

// filter restricts any column in any way.
func (g *generator) filter(t *table) string {
	c := pick(g, pick(g, t.others, t.others, t.columns())...)
	switch {
	case c.typ.is("map") && g.chance(30) || g.slip() && g.chance(30):
		part, partType := g.part(c.name, c.typ)
		return part + " = " + g.term(partType)
	case c.typ.isCollection() && g.chance(pick(g, 95, 60)):
		return g.containment(g.columnName(c), c.typ)
	case g.chance(12):
		return g.columnName(c) + " IN " + g.choices(c.typ, g.term)
	case g.slip() && g.chance(20):
		return c.name + " IS NOT NULL"
	}
	return g.comparison(c)
}

func (g *generator) tokenRange(t *table) []string {
	left := "token(" + each(t.partition, ", ", g.columnName) + ")"
	right := func() string {
		if g.chance(50) {
			return "token(" + each(t.partition, ", ", func(c *column) string { return g.term(c.typ) }) + ")"
		}
		return g.term(scalar("bigint"))
	}
	if g.chance(20) {
		return list(left + " = " + right())
	}
	return g.bounds(left, right)
}
