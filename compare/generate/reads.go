package generate

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) read(t *table) string {
	if g.chance(6) {
		return g.readDistinct(t)
	}
	grouped := g.chance(10)
	text := "SELECT " + tamely(g, func() string { return g.selection(t, grouped) }) + " FROM " + t.name
	relations, hasKey := g.partitions(t)
	filters := g.chance(30)
	if hasKey || filters && g.chance(30) || g.slip() {
		relations = append(relations, g.slice(t)...)
	}
	if filters {
		for range pick(g, 1, 1, 1, 2) {
			relations = append(relations, g.filter(t))
		}
	}
	text += where(relations)
	if grouped {
		count := max(1, g.about(len(t.partition))+g.IntN(len(t.clustering)+1)-1)
		text += " GROUP BY " + each(t.key()[:count], ", ", g.columnName)
	}
	if len(t.clustering) > 0 && (hasKey && g.chance(25) || g.slip()) {
		direction := pick(g, " ASC", " DESC")
		text += " ORDER BY " + each(t.clustering[:pick(g, 1, 1, len(t.clustering))], ", ", func(c *column) string {
			return g.columnName(c) + direction
		})
	}
	text += g.limit(12, " PER PARTITION LIMIT ") + g.limit(20, " LIMIT ")
	if filters && g.chance(75) || g.chance(3) {
		text += " ALLOW FILTERING"
	}
	return text
}

func (g *generator) readDistinct(t *table) string {
	columns := slices.Clone(t.partition)
	for _, c := range t.others {
		if c.static && g.chance(60) || g.slip() {
			columns = append(columns, c)
		}
	}
	text := "SELECT DISTINCT " + each(columns, ", ", g.columnName) + " FROM " + t.name
	relations, _ := g.partitions(t)
	if g.chance(15) {
		return text + where(append(relations, g.filter(t))) + g.limit(20, " LIMIT ") + " ALLOW FILTERING"
	}
	return text + where(relations) + g.limit(20, " LIMIT ")
}

// partitions chooses some keys, a range of tokens or the whole table.
func (g *generator) partitions(t *table) (relations []string, hasKey bool) {
	switch n := g.IntN(10); {
	case n < 6:
		return g.equalities(t.partition, 25), true
	case n < 7:
		return g.tokenRange(t), false
	}
	return nil, false
}

func (g *generator) limit(percent int, words string) string {
	switch {
	case !g.chance(percent):
		return ""
	case g.slip():
		return words + pick(g, "0", "-1", "2147483648", "null")
	case g.binds && g.chance(30):
		return words + g.marker(scalar("int"))
	}
	return words + pick(g, "1", "2", "3", "5")
}

func (g *generator) selection(t *table, grouped bool) string {
	switch n := g.IntN(100); {
	case n < 30:
		return g.maybe(15, "JSON ") + "*"
	case n < 42 || grouped && n < 80:
		return each(some(g, t.columns(), 3), ", ", g.aggregate)
	case n < 52:
		return each(some(g, t.others, 2), ", ", g.cellTime)
	case n < 55:
		return "token(" + each(t.partition, ", ", g.columnName) + ")"
	}
	return g.maybe(12, "JSON ") + each(some(g, t.columns(), 3), ", ", func(c *column) string {
		text, typ := g.columnName(c), c.typ
		for range pick(g, 0, 1, 1, 2) {
			if typ != nil && !strings.Contains(text, "?") { // A repeated marker would have no value.
				text, typ = g.derived(text, typ)
			}
		}
		if strings.HasPrefix(text, "{") && slices.Contains(t.clustering, c) {
			text = c.name // After a set of a DESC column, Cassandra sorts some sets backwards until it restarts.
		}
		return text + g.maybe(8, " AS "+pick(g, "x", `"Y"`))
	})
}

func (g *generator) aggregate(c *column) string {
	name := g.columnName(c)
	if (c.typ.isNumber() || g.slip()) && g.chance(50) {
		return pick(g, "sum", "avg") + "(" + name + ")"
	}
	return pick(g, "count(*)", "count(1)", "count("+name+")", "min("+name+")", "max("+name+")", name)
}

func (g *generator) cellTime(c *column) string {
	name := g.columnName(c)
	if c.typ.is("set", "map", "udt") && g.chance(30) {
		name, _ = g.part(name, c.typ)
	}
	return pick(g, "writetime", "ttl", "maxwritetime") + "(" + name + ")"
}

// derived is a selector that takes a value of that type, with its own type if more can be made of it.
func (g *generator) derived(of string, t *dataType) (string, *dataType) {
	if g.slip() {
		t = g.anyType(1, false)
	}
	call := func(names ...string) string { return pick(g, names...) + "(" + of + ")" }
	switch n := g.IntN(20); {
	case n == 0:
		return call("to_json", "toJson"), scalar("text")
	case n == 1:
		return call("mask_null", "mask_default"), t
	case n == 2:
		return pick(g, "["+of+"]", "("+of+", "+of+")", "{"+of+"}"), nil
	case n == 19:
		return "(" + t.String() + ") " + g.literal(t), t
	case n == 3 && len(t.parts) == 0 && !t.is("blob"):
		return call(t.kind + "_as_blob"), scalar("blob")
	case n < 8 && len(t.parts) == 0 && (!t.is("blob", "duration") || g.slip()):
		to := scalar("text")
		switch {
		case g.slip():
			to = g.scalarType()
		case t.isNumber() && g.chance(70):
			to = g.numberType()
		case t.is("timestamp", "date", "timeuuid") && g.chance(50):
			to = scalar(pick(g, "timestamp", "date"))
		}
		return fmt.Sprintf("CAST(%s AS %s)", of, to), to
	case t.isNumber():
		return g.arithmetic(of, t), t
	case t.is("timestamp", "date", "timeuuid") && n < 13:
		to := pick(g, "date", "timestamp")
		if t.is(to) && !g.slip() {
			return call("to_unix_timestamp"), scalar("bigint")
		}
		return call("to_" + to), scalar(to)
	case t.is("timestamp", "date") && n < 17:
		return of + pick(g, " + ", " - ") + g.literal(scalar("duration")), t
	case t.is("timestamp", "date", "timeuuid", "time"):
		return "floor(" + of + ", " + g.literal(scalar("duration")) + ")", t
	case t.is("text", "ascii"):
		return pick(g, of+" + "+g.literal(t), "mask_inner("+of+", 1, null)", "mask_outer("+of+", 0, 1, '#')",
			"mask_replace("+of+", 'z')", call("mask_hash")), nil
	case t.is("vector") && (!t.hasOddVector() || g.slip()):
		return pick(g, "similarity_cosine", "similarity_euclidean", "similarity_dot_product") +
			"(" + of + ", " + g.literal(t) + ")", scalar("float")
	case t.is("udt") || t.is("set", "map") && n < 13:
		return g.part(of, t)
	case t.is("set", "map") && n < 16:
		return of + "[" + g.maybe(70, g.literal(t.parts[0])) + " .. " + g.maybe(70, g.literal(t.parts[0])) + "]", t
	case t.is("map"):
		return call("map_keys", "map_values"), nil
	case t.isCollection() && n < 15:
		return call("collection_count"), scalar("int")
	case t.isCollection() && t.element().isNumber():
		return call("collection_sum", "collection_avg", "collection_min"), t.element()
	case t.isCollection():
		return call("collection_min", "collection_max"), t.element()
	}
	return of, t
}

func (g *generator) numberType() *dataType {
	return scalar(pick(g, "tinyint", "smallint", "int", "bigint", "varint", "float", "double", "decimal"))
}

func (g *generator) arithmetic(of string, t *dataType) string {
	other := g.numberType()
	operator := pick(g, " + ", " - ", " * ", " / ", " % ")
	return pick(g, "-"+of, pick(g, "abs", "round", "abs", "round", "log", "log10")+"("+of+")", of+operator+of,
		of+operator+g.literal(t), of+operator+"("+other.String()+") "+g.literal(other))
}
