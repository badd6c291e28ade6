package describe

import (
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// Rows answers one DESCRIBE as a server does. The real cqlsh makes its text from these rows.
func (c *Context) Rows(s *syntax.Describe, of *cluster.Cluster) (*expr.Result, error) {
	result := textColumns("keyspace_name", "type", "name")
	switch s.Kind {
	case syntax.DescribeCluster:
		return c.clusterRow(of.Nodes()), nil
	case syntax.DescribeKeyspaces:
		for _, keyspace := range c.keyspaces() {
			name := spelling.QuoteName(keyspace.Name)
			addRow(result, name, "keyspace", name)
		}
	case syntax.DescribeTables, syntax.DescribeTypes, syntax.DescribeFunctions, syntax.DescribeAggregates:
		kind := "table"
		if s.Kind == syntax.DescribeTypes {
			kind = "type"
		}
		for _, keyspace := range c.keyspaces() {
			if c.Keyspace != "" && c.Keyspace != keyspace.Name {
				continue
			}
			for _, name := range namesIn(keyspace, s.Kind) {
				addRow(result, spelling.QuoteName(keyspace.Name), kind, name)
			}
		}
	default:
		w := writer{internals: s.Internals}
		if refusal := c.write(&w, s); refusal != nil {
			return nil, refusal
		}
		result = textColumns("keyspace_name", "type", "name", "create_statement")
		for _, e := range w.elements {
			addRow(result, spelling.QuoteName(e.keyspace), e.kind, spelling.QuoteName(e.name), e.statement)
		}
	}
	return result, nil
}

func textColumns(names ...string) *expr.Result {
	result := &expr.Result{}
	for _, name := range names {
		result.Columns = append(result.Columns, expr.ResultColumn{Name: name, Type: types.Text})
	}
	return result
}

func addRow(to *expr.Result, texts ...string) {
	var values [][]byte
	for _, text := range texts {
		values = append(values, types.TextValue(text))
	}
	to.Rows = append(to.Rows, values)
}

func (c *Context) clusterRow(nodes []*cluster.Node) *expr.Result {
	result := textColumns("cluster", "partitioner", "snitch")
	addRow(result, cluster.Name, c.partitioner(), snitch)
	keyspace := c.Catalog.Keyspace(c.Keyspace)
	if keyspace == nil || schema.IsSystem(keyspace.Name) {
		return result
	}
	list := types.ListOf(types.Text)
	var entries [][]byte
	for i, vnode := range c.Ring.VNodes {
		var addresses [][]byte
		for _, replica := range c.Ring.Replicas(i, keyspace.Replication) {
			addresses = append(addresses, []byte("/"+types.Inet.Plain(nodes[replica.Member].Address())+":7000"))
		}
		entries = append(entries, []byte(c.Ring.Partitioner.TokenText(vnode.Token)), list.Pack(addresses))
	}
	ownership := types.MapOf(types.Text, list.Freeze())
	result.Columns = append(result.Columns, expr.ResultColumn{Name: "range_ownership", Type: ownership})
	result.Rows[0] = append(result.Rows[0], ownership.Pack(ownership.Sort(entries)))
	return result
}
