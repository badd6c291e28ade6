package describe

import (
	"slices"
	"strings"

	"ringside/engine/internal/data/schema"
)

// ignoringCase sorts by name as Cassandra's DESCRIBE does. In the catalog, capital letters come first.
func ignoringCase[T any](elements []T, name func(T) string) []T {
	sorted := slices.Clone(elements)
	slices.SortStableFunc(sorted, func(a, b T) int {
		return strings.Compare(strings.ToLower(name(a)), strings.ToLower(name(b)))
	})
	return sorted
}

func (c *Context) keyspaces() []*schema.Keyspace {
	return ignoringCase(c.Catalog.Keyspaces, func(k *schema.Keyspace) string { return k.Name })
}

func tableName(t *schema.Table) string { return t.Name }
