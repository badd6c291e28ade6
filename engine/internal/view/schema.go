package view

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/shell/admin"
)

// Schema is the keyspaces that the user has made, and with them the other words that can be completed.
type Schema struct {
	Current   string     `json:"current"`
	Keyspaces []Keyspace `json:"keyspaces"`
	// Subcommands are those of sim and nodetool.
	Subcommands map[string][]string `json:"subcommands"`
}

// Keyspace is a keyspace. Here and below, CQL is the name as a statement must write it.
type Keyspace struct {
	Name        string   `json:"name"`
	CQL         string   `json:"cql"`
	Replication string   `json:"replication"`
	Tables      []*Table `json:"tables"`
}

// Table is a table or a materialized view.
type Table struct {
	// ID is keyspace.table as a Query has it, and Path the same as a statement has it.
	ID          string `json:"id"`
	Path        string `json:"path"`
	Keyspace    string `json:"keyspace"`
	Name        string `json:"name"`
	CQL         string `json:"cql"`
	Replication string `json:"replication"`
	// Copies is how many replicas each partition has, in all datacenters.
	Copies  int      `json:"copies"`
	IsView  bool     `json:"isView"`
	Columns []Column `json:"columns"`
}

// Column is a column.
type Column struct {
	Name       string `json:"name"`
	CQL        string `json:"cql"`
	Type       string `json:"type"`
	Role       Role   `json:"role"`
	Descending bool   `json:"descending,omitempty"`
}

// Role is a column's part in its table.
type Role string

// The roles.
const (
	RolePartition  Role = "partition"
	RoleClustering Role = "clustering"
	RoleStatic     Role = "static"
	RoleRegular    Role = "regular"
)

var roles = [...]Role{
	schema.PartitionKey: RolePartition, schema.Clustering: RoleClustering,
	schema.Static: RoleStatic, schema.Regular: RoleRegular,
}

func drawSchema(catalog *schema.Catalog, current string) Schema {
	drawn := Schema{Current: current, Keyspaces: []Keyspace{}, Subcommands: map[string][]string{
		"sim": admin.Subcommands("sim"), "nodetool": admin.Subcommands("nodetool"),
	}}
	for _, keyspace := range catalog.Keyspaces {
		tables := make([]*Table, len(keyspace.Tables))
		for i, table := range keyspace.Tables {
			tables[i] = drawTable(catalog, table)
		}
		drawn.Keyspaces = append(drawn.Keyspaces, Keyspace{
			Name: keyspace.Name, CQL: spelling.QuoteName(keyspace.Name),
			Replication: factors(keyspace.Replication), Tables: tables,
		})
	}
	return drawn
}

func drawTable(catalog *schema.Catalog, table *schema.Table) *Table {
	replication := catalog.Keyspace(table.Keyspace).Replication
	drawn := &Table{
		ID: table.FullName(), Path: table.QuotedName(),
		Keyspace: table.Keyspace, Name: table.Name, CQL: spelling.QuoteName(table.Name),
		Replication: factors(replication), Copies: replication.Total(), IsView: table.View != nil,
	}
	for _, column := range append(slices.Clip(table.PrimaryKey()), declared(table)...) {
		drawn.Columns = append(drawn.Columns, Column{
			Name: column.Name, CQL: spelling.QuoteName(column.Name), Type: column.Type.String(),
			Role: roles[column.Kind], Descending: column.Descending,
		})
	}
	return drawn
}

// declared lists the columns outside the key in the order in which they were declared.
func declared(table *schema.Table) []*schema.Column {
	return slices.DeleteFunc(slices.Clone(table.Slots), func(c *schema.Column) bool { return c.Dropped || c.IsKey() })
}

// factors is "RF 3", or "RF 3+2" for two datacenters.
func factors(replication ring.Replication) string {
	if len(replication.Datacenters) < 2 {
		return "RF " + strconv.Itoa(replication.Total())
	}
	each := make([]string, len(replication.Datacenters))
	for i, dc := range replication.Datacenters {
		each[i] = strconv.Itoa(dc.Factor)
	}
	return "RF " + strings.Join(each, "+")
}

// where is the restriction that picks these values of these columns.
func where(columns []*schema.Column, values [][]byte) string {
	terms := make([]string, len(values))
	for i, value := range values {
		terms[i] = spelling.QuoteName(columns[i].Name) + " = " + columns[i].Type.Literal(value)
	}
	return strings.Join(terms, " AND ")
}
