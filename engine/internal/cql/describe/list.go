package describe

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

const snitch = "DynamicEndpointSnitch"

func (c *Context) partitioner() string {
	class := c.Ring.Partitioner.ClassName()
	return class[strings.LastIndexByte(class, '.')+1:]
}

func (c *Context) cluster() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\nCluster: %s\nPartitioner: %s\nSnitch: %s\n\n", cluster.Name, c.partitioner(), snitch)
	keyspace := c.Catalog.Keyspace(c.Keyspace)
	if keyspace == nil || schema.IsSystem(keyspace.Name) {
		return text.String()
	}
	text.WriteString("Range ownership:\n")
	for i, vnode := range c.Ring.VNodes {
		var names []string
		for _, replica := range c.Ring.Replicas(i, keyspace.Replication) {
			names = append(names, c.Ring.Members[replica.Member].Name)
		}
		fmt.Fprintf(&text, " %39d  [%s]\n", vnode.Token, strings.Join(names, ", "))
	}
	return text.String() + "\n"
}

func (c *Context) keyspaceNames() string {
	var names []string
	for _, keyspace := range c.keyspaces() {
		names = append(names, spelling.QuoteName(keyspace.Name))
	}
	return "\n" + Columnize(names) + "\n"
}

// elementNames lists the tables or types of the current keyspace or, without one, of each.
func (c *Context) elementNames(kind syntax.DescribeKind) string {
	var text strings.Builder
	for _, keyspace := range c.keyspaces() {
		names := namesIn(keyspace, kind)
		switch {
		case names == nil:
		case c.Keyspace == "":
			heading := "Keyspace " + spelling.QuoteName(keyspace.Name)
			text.WriteString("\n" + heading + "\n" + strings.Repeat("-", len(heading)) + "\n" + Columnize(names))
		case c.Keyspace == keyspace.Name:
			text.WriteString("\n" + Columnize(names))
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return text.String() + "\n"
}

func namesIn(keyspace *schema.Keyspace, kind syntax.DescribeKind) (names []string) {
	for _, table := range ignoringCase(keyspace.Tables, tableName) {
		if kind == syntax.DescribeTables && table.View == nil {
			names = append(names, spelling.QuoteName(table.Name))
		}
	}
	for _, t := range ignoringCase(keyspace.Types, func(t *types.Type) string { return t.Name }) {
		if kind == syntax.DescribeTypes {
			names = append(names, spelling.QuoteName(t.Name))
		}
	}
	return names
}

// Columnize arranges names in columns, from top to bottom and in the fewest lines that fit a terminal.
func Columnize(names []string) string {
	const lineWidth, gap = 80, 2
	var widths []int
	lines := 0
	for total := lineWidth + 1; total > lineWidth && lines < len(names); {
		lines++
		widths = make([]int, (len(names)+lines-1)/lines)
		for i, name := range names {
			widths[i/lines] = max(widths[i/lines], utf8.RuneCountInString(name))
		}
		total = -gap
		for _, width := range widths {
			total += width + gap
		}
	}
	var text strings.Builder
	for line := range lines {
		var cells []string
		for i := line; i < len(names); i += lines {
			cells = append(cells, fmt.Sprintf("%-*s", widths[i/lines], names[i]))
		}
		text.WriteString(strings.Join(cells, strings.Repeat(" ", gap)) + "\n")
	}
	return text.String()
}
