// Package generate makes schemas and statements from a seed, valid and nearly valid, for two servers to answer. It
// knows nothing of the engine. It leaves out what has no fixed answer on Cassandra: the functions of the clock and of
// chance, a map literal that repeats a key, and a tie between two cells that expire.
package generate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"ringside/compare/driver"
)

type generator struct {
	*rand.Rand
	// slips is how often a choice is a mistake, in thousandths, until the statement has had all its mistakes.
	slips, mistakes int
	userTypes       []*dataType
	tables          []*table
	names           int
	// quotes is set if the names of this schema need double quotes.
	quotes bool
	// binds is set if the statement in hand may have markers, and values has what is bound to them.
	binds  bool
	values []driver.Value
	// tame is set where a null or a very long value breaks Cassandra: in a SELECT list, where it becomes part of a
	// name, and in the bounds of a deletion, which then times out.
	tame bool
}

// Requests makes the keyspace ks and its tables, followed by that many statements.
func Requests(seed uint64, count int) []driver.Request {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), quotes: seed%8 == 3}
	var requests []driver.Request
	for _, text := range g.schema() {
		requests = append(requests, driver.Request{Text: text})
	}
	// A connection gets one warning about USE, with the first statement that it prepares.
	requests = append(requests, driver.Request{Text: "SELECT * FROM " + g.tables[0].name, Prepared: true})
	for range count {
		requests = append(requests, g.request())
	}
	return requests
}

func (g *generator) request() (r driver.Request) {
	t := pick(g, g.tables...)
	g.slips, g.mistakes, g.binds, g.values = pick(g, 15, 60), g.IntN(2), g.chance(20), nil
	switch n := g.IntN(1000); {
	case n < 420:
		r.Text = g.write(t, g.chance(22))
	case n < 500:
		g.mistakes *= 2
		r.Text = g.batch(t)
	case n < 985:
		r.Text, r.PageSize = g.read(t), pick(g, 0, 0, 5000, 5000, 1, 2, 3)
	default:
		g.binds, g.slips = false, 100
		return driver.Request{Text: g.schemaChange(t)}
	}
	if strings.Contains(r.Text, " IF ") && len(t.clustering) > 0 {
		// Cassandra would store a clustering key that is too long, and could then no longer flush or drop the table.
		r.Text = strings.ReplaceAll(r.Text, strings.Repeat("x", 10_000), "")
	}
	r.Values, r.Prepared = g.values, g.binds && g.chance(70)
	if !g.binds && g.slip() && g.chance(30) {
		r.Text = g.mistype(r.Text)
	}
	if g.slip() && g.chance(20) {
		r.Consistency = pick(g, "ANY", "TWO", "QUORUM", "ALL", "EACH_QUORUM", "SERIAL", "LOCAL_SERIAL")
	}
	return r
}

// mistype drops, repeats or replaces one word.
func (g *generator) mistype(text string) string {
	words := strings.Split(text, " ")
	at := g.IntN(len(words))
	if strings.HasSuffix(words[at], ":") {
		return text // Another key could repeat one that the map has.
	}
	words[at] = pick(g, "", words[at]+" "+words[at], pick(g, words...), pick(g, "OR", "NOT", ",", "(", "*", "select"))
	return strings.Join(words, " ")
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) slip() bool {
	if g.mistakes == 0 || g.IntN(1000) >= g.slips {
		return false
	}
	g.mistakes--
	return true
}

// maybe gives the text that often, and otherwise nothing.
func (g *generator) maybe(percent int, text string) string {
	if g.chance(percent) {
		return text
	}
	return ""
}

func (g *generator) newName(prefix string) string {
	g.names++
	if g.quotes {
		return fmt.Sprintf(`"%s%d"`, strings.ToUpper(prefix), g.names)
	}
	return fmt.Sprint(prefix, g.names)
}

// newColumnName can also have characters that the names of tables and indexes cannot.
func (g *generator) newColumnName(prefix string) string {
	name := g.newName(prefix)
	if !g.quotes {
		return name
	}
	return pick(g, name, name, `"é`+name[1:], name[:2]+"ж"+name[2:], name[:2]+`""-`+name[2:])
}

// several joins what count calls give.
func several(count int, separator string, one func() string) string {
	return each(make([]struct{}, count), separator, func(struct{}) string { return one() })
}

func each[T any](items []T, separator string, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return strings.Join(texts, separator)
}

// some gives up to most of the items, in any order.
func some[T any](g *generator, items []T, most int) (chosen []T) {
	for _, i := range g.Perm(len(items))[:min(len(items), 1+g.IntN(most))] {
		chosen = append(chosen, items[i])
	}
	return chosen
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

func tamely[T any](g *generator, spell func() T) T {
	defer func(before bool) { g.tame = before }(g.tame)
	g.tame = true
	return spell()
}
