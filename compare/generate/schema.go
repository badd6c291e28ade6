package generate

import (
	"fmt"
	"slices"
	"strings"
)

type column struct {
	name   string
	typ    *dataType
	static bool
}

func (c *column) declaration() string {
	if c.static {
		return fmt.Sprint(c.name, " ", c.typ, " STATIC")
	}
	return fmt.Sprint(c.name, " ", c.typ)
}

// table is what the generator believes of one. After a change that both servers refuse it is wrong, which only makes
// more mistakes.
type table struct {
	name                          string
	partition, clustering, others []*column
	dropped                       []*column
	indexes                       []string
	counters, expires             bool
}

func (t *table) key() []*column { return slices.Concat(t.partition, t.clustering) }

func (t *table) columns() []*column { return slices.Concat(t.partition, t.clustering, t.others) }

// dependsOnFlushes finds the tables whose answers change with the time of a flush, which a change of the schema causes
// on Cassandra. A deleted counter can return or not, and a key with two spellings can show either one.
func (t *table) dependsOnFlushes() bool {
	return t.counters || slices.ContainsFunc(t.clustering, func(c *column) bool { return c.typ.hasSpellings() })
}

func (g *generator) schema() []string {
	texts := list("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
		"USE ks")
	for range g.IntN(3) {
		u := g.userType()
		texts, g.userTypes = append(texts, createType(u)), append(g.userTypes, u)
	}
	for range 2 {
		t := g.table()
		texts, g.tables = append(texts, g.createTable(t)), append(g.tables, t)
		for range pick(g, 0, 0, 1, 3) {
			texts = append(texts, g.createIndex(t))
		}
	}
	return texts
}

func (g *generator) userType() *dataType {
	u := &dataType{kind: "udt", name: g.newName("u")}
	for _, name := range list("a", "b", `"Cc"`)[:1+g.IntN(3)] {
		u.fields, u.parts = append(u.fields, name), append(u.parts, g.anyType(1, !g.slip()))
	}
	return u
}

func createType(u *dataType) string {
	fields := make([]string, len(u.fields))
	for i, name := range u.fields {
		fields[i] = fmt.Sprint(name, " ", u.parts[i])
	}
	return fmt.Sprintf("CREATE TYPE %s (%s)", u.name, strings.Join(fields, ", "))
}

func (g *generator) table() *table {
	t := &table{name: g.newName("t"), counters: g.chance(8)}
	t.expires = !t.counters && g.chance(10)
	for range pick(g, 1, 1, 1, 2) {
		t.partition = append(t.partition, &column{name: g.newColumnName("p"), typ: g.keyType(g.IntN(3))})
	}
	for range pick(g, 0, 1, 1, 2, 2, 3) {
		t.clustering = append(t.clustering, &column{name: g.newColumnName("c"), typ: g.keyType(g.IntN(3))})
	}
	for range 1 + g.IntN(6) {
		t.others = append(t.others, g.column(t))
	}
	return t
}

func (g *generator) column(t *table) *column {
	c := &column{name: g.newColumnName(pick(g, "v", "w", "a")), typ: g.anyType(pick(g, 1, 1, 2, 3), false)}
	if g.chance(6) && !g.quotes {
		c.name = `"` + strings.ToUpper(c.name) + `"`
	}
	if c.typ.hasCells() {
		c.name = strings.Replace(c.name, `"é`, `"eé`, 1) // Cassandra would write damaged SSTables.
	}
	if t.counters != g.slip() {
		c.typ = scalar("counter")
	}
	c.static = len(t.clustering) > 0 && g.chance(20) || g.slip()
	return c
}

func (g *generator) createTable(t *table) string {
	key := append(list("("+each(t.partition, ", ", g.columnName)+")"), each(t.clustering, ", ", g.columnName))
	text := fmt.Sprintf("CREATE TABLE %s (%s", t.name, each(t.columns(), ", ", (*column).declaration))
	if !g.slip() {
		text += ", PRIMARY KEY (" + strings.TrimSuffix(strings.Join(key, ", "), ", ") + ")"
	}
	var options []string
	if len(t.clustering) > 0 && g.chance(50) {
		options = append(options, "CLUSTERING ORDER BY ("+each(t.clustering, ", ", func(c *column) string {
			return g.columnName(c) + pick(g, " ASC", " DESC")
		})+")")
	}
	if t.expires {
		options = append(options, "default_time_to_live = 300000")
	}
	if g.slip() {
		options = append(options, g.tableOption())
	}
	if len(options) == 0 {
		return text + ")"
	}
	return text + ") WITH " + strings.Join(options, " AND ")
}

// columnName is the column's, or by mistake another one.
func (g *generator) columnName(c *column) string {
	if g.slip() && g.chance(50) {
		return pick(g, "unknown", pick(g, pick(g, g.tables...).columns()...).name)
	}
	return c.name
}

func (g *generator) createIndex(t *table) string {
	c, name := pick(g, pick(g, t.others, t.others, t.columns())...), g.newName("i")
	target := g.columnName(c)
	switch {
	case g.slip():
		target = pick(g, "KEYS", "VALUES", "ENTRIES", "FULL") + "(" + target + ")"
	case c.typ.isCollection() && c.typ.frozen:
		target = "FULL(" + target + ")"
	case c.typ.is("map"):
		target = pick(g, "KEYS", "VALUES", "ENTRIES") + "(" + target + ")"
	}
	t.indexes = append(t.indexes, name)
	text := fmt.Sprintf("CREATE INDEX %s ON %s (%s)", name, t.name, target)
	if g.chance(45) {
		return text
	}
	text += " USING 'sai'"
	if c.typ.is("text", "ascii") && g.chance(30) || g.slip() {
		text += " WITH OPTIONS = " + pick(g, "{'case_sensitive': 'false'}", "{'ascii': 'true'}", "{'normalize': true}")
	}
	return text
}
