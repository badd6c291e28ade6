package generate

import (
	"fmt"
	"slices"
	"strings"

	"ringside/compare/driver"
)

func (g *generator) write(t *table, conditional bool) string {
	conditional = conditional && (!t.counters || g.slip())
	switch n := g.IntN(100); {
	case n < 42 && (!t.counters || g.slip()):
		return g.insert(t, conditional)
	case n < 85:
		columns := some(g, t.others, 3)
		return "UPDATE " + t.name + g.using(t, conditional, true) + " SET " + each(columns, ", ", g.assignment) +
			g.writeWhere(t, columns, conditional) + g.conditions(t, conditional)
	case n < 93:
		columns := some(g, t.others, 2)
		return "DELETE " + each(columns, ", ", g.deletedPart) + " FROM " + t.name + g.using(t, conditional, false) +
			g.writeWhere(t, columns, conditional) + g.conditions(t, conditional)
	}
	text := "DELETE FROM " + t.name + g.using(t, conditional, false)
	if conditional && !g.slip() || g.chance(30) {
		return text + g.writeWhere(t, t.others, conditional) + g.conditions(t, conditional)
	}
	return text + where(append(g.equalities(t.partition, 10), tamely(g, func() []string { return g.slice(t) })...)) +
		g.conditions(t, conditional)
}

func allStatic(columns []*column) bool {
	return !slices.ContainsFunc(columns, func(c *column) bool { return !c.static })
}

// keyFor is the part of the primary key that a write to those columns names.
func (g *generator) keyFor(t *table, columns []*column) []*column {
	if allStatic(columns) && g.chance(85) {
		return t.partition
	}
	return t.key()
}

func (g *generator) writeWhere(t *table, columns []*column, conditional bool) string {
	inChance := 10
	if conditional {
		inChance = 1
	}
	relations := g.equalities(g.keyFor(t, columns), inChance)
	if g.slip() {
		relations = append(relations, g.filter(t))
	}
	return where(relations)
}

func (g *generator) insert(t *table, conditional bool) string {
	columns := some(g, t.others, 6)[g.IntN(10)/9:]
	columns = append(slices.Clone(g.keyFor(t, columns)), columns...)
	columns = slices.DeleteFunc(columns, func(*column) bool { return g.slip() && g.chance(30) })
	text := "INSERT INTO " + t.name
	if g.chance(15) {
		text += " JSON " + g.rowJSON(columns) + pick(g, "", "", " DEFAULT UNSET", " DEFAULT NULL")
	} else {
		text += " (" + each(columns, ", ", g.columnName) + ") VALUES (" + each(columns, ", ", func(c *column) string {
			if slices.Contains(t.others, c) {
				return g.cellTerm(c.typ)
			}
			return g.term(c.typ)
		}) + ")"
	}
	if conditional {
		text += " IF NOT EXISTS"
	}
	return text + g.using(t, conditional, true)
}

func (g *generator) rowJSON(columns []*column) string {
	text := "{" + each(columns, ", ", func(c *column) string {
		return quoteJSON(g.columnName(c)) + ": " + g.json(c.typ)
	}) + "}"
	if !g.binds {
		return quote(text)
	}
	g.values = append(g.values, driver.Value{Bytes: []byte(text)})
	return "?"
}

// using never gives a timestamp to a cell that expires. A tie between two of those depends on the second of each write.
func (g *generator) using(t *table, conditional, withTTL bool) string {
	switch {
	case g.slip() && g.chance(50):
		return " USING " + pick(g, "TTL -1", "TTL 630720001", "TTL null", "TTL 'x'", "TTL 0", "TTL 0 AND TIMESTAMP 1",
			"TIMESTAMP 1.5", "TTL 0 AND TIMESTAMP -9223372036854775808")
	case t.counters:
		return ""
	case withTTL && g.chance(12):
		return " USING TTL " + pick(g, "0", "100000", "200000")
	case !conditional && g.chance(15):
		text := " USING TIMESTAMP " + pick(g, "1", "2", "3", "3", "-1")
		if withTTL && t.expires {
			text += " AND TTL 0"
		}
		return text
	}
	return ""
}

func (g *generator) assignment(c *column) string {
	name, t := g.columnName(c), c.typ
	if g.slip() {
		t = g.anyType(1, false)
	}
	switch n := g.IntN(10); {
	case t.is("counter") || t.isNumber() && n == 0 && g.chance(20):
		return name + pick(g, " = "+name+" + ", " = "+name+" - ", " += ", " -= ") + g.term(t)
	case n < 3 || !t.hasCells() && !(len(t.parts) > 0 && g.slip()):
		return name + " = " + g.cellTerm(t)
	case t.is("udt") || n < 5 && t.is("list", "map"):
		part, partType := g.part(name, t)
		return part + " = " + g.cellTerm(partType)
	case n < 8:
		return name + pick(g, " = "+name+" + ", " += ") + g.term(t)
	case t.is("map"):
		return name + " = " + name + " - " + g.term(&dataType{kind: "set", parts: t.parts[:1]})
	case t.is("list") && n == 8:
		return name + " = " + g.term(t) + " + " + name
	}
	return name + " = " + name + " - " + g.term(t)
}

// part names a field, an element or an entry of a value.
func (g *generator) part(name string, t *dataType) (string, *dataType) {
	switch t.kind {
	case "udt":
		i := g.IntN(len(t.fields))
		return name + "." + g.columnName(&column{name: t.fields[i]}), t.parts[i]
	case "list":
		return name + "[" + pick(g, "0", "0", "0", "1", "2", "-1") + "]", t.element()
	case "set", "map":
		return name + "[" + g.term(t.parts[0]) + "]", t.element()
	}
	return name + pick(g, "[0]", ".a"), scalar("int")
}

func (g *generator) deletedPart(c *column) string {
	if c.typ.hasCells() && g.chance(60) || g.slip() {
		part, _ := g.part(c.name, c.typ)
		return part
	}
	return g.columnName(c)
}

func (g *generator) conditions(t *table, conditional bool) string {
	switch {
	case !conditional:
		return ""
	case g.chance(25):
		return " IF EXISTS"
	}
	return " IF " + each(some(g, t.others, pick(g, 1, 1, 2)), " AND ", g.condition)
}

func (g *generator) condition(c *column) string {
	name, t := g.columnName(c), c.typ
	switch {
	case t.isCollection() && g.chance(25) || g.slip():
		return g.containment(name, t)
	case t.is("list", "map", "udt") && g.chance(40) || g.slip():
		name, t = g.part(name, t)
	}
	if g.chance(15) {
		return name + " IN " + g.choices(t, g.cellTerm)
	}
	return name + pick(g, " = ", " = ", " != ", " != ", " < ", " <= ", " > ", " >= ") + g.cellTerm(t)
}

func (g *generator) batch(t *table) string {
	kind := pick(g, "", "UNLOGGED ")
	if t.counters != g.slip() {
		kind = "COUNTER "
	}
	conditional := g.chance(30)
	using := ""
	if !t.expires && g.chance(8) {
		using = " USING TIMESTAMP 3"
	}
	// The members of a conditional batch must share a partition, which they do if they start from the same choices.
	key := g.equalities(t.partition, 0)
	if g.binds {
		g.values, conditional = nil, false
	}
	members := several(pick(g, 1, 2, 2, 3, 4), "; ", func() string {
		// No member has more than one of the batch's mistakes.
		spare := max(g.mistakes-1, 0)
		g.mistakes -= spare
		defer func() { g.mistakes += spare }()
		if conditional && !g.slip() {
			return g.writeTo(t, key)
		}
		if other := pick(g, g.tables...); other.counters == t.counters && !other.expires || g.slip() {
			return g.write(other, g.slip())
		}
		return g.write(t, g.slip())
	})
	if strings.Contains(members, "TTL") && !g.slip() {
		using = ""
	}
	return fmt.Sprintf("BEGIN %sBATCH%s %s; APPLY BATCH", kind, using, members)
}

// writeTo is an update or a deletion in the partition that the relations name. It often has a condition.
func (g *generator) writeTo(t *table, partition []string) string {
	columns, conditional := some(g, t.others, 2), g.chance(55)
	relations := slices.Concat(partition, g.equalities(g.keyFor(t, columns)[len(t.partition):], 0))
	text := "DELETE FROM " + t.name + g.using(t, conditional, false)
	if g.chance(85) {
		text = "UPDATE " + t.name + g.using(t, conditional, true) + " SET " + each(columns, ", ", g.assignment)
	}
	return text + where(relations) + g.conditions(t, conditional)
}
