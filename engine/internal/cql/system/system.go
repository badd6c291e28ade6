// Package system supplies Cassandra's own tables. They are not stored: their rows are worked out
// from the schema, the ring and the roles whenever they are read.
package system

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for tables.cql
	"slices"
	"strings"
	"sync"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/ddl"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

// The versions that the simulator speaks.
const (
	CQLVersion      = "3.4.7"
	ProtocolVersion = "5"
)

//go:embed tables.cql
var definitions string

const optionColumns = `additional_write_policy text, allow_auto_snapshot boolean, bloom_filter_fp_chance double,
	caching frozen<map<text, text>>, cdc boolean, comment text, compaction frozen<map<text, text>>,
	compression frozen<map<text, text>>, crc_check_chance double, dclocal_read_repair_chance double,
	default_time_to_live int, extensions frozen<map<text, blob>>, gc_grace_seconds int, id uuid,
	incremental_backups boolean, max_index_interval int, memtable text, memtable_flush_period_in_ms int,
	min_index_interval int, read_repair text, read_repair_chance double, speculative_retry text`

// unbuilt lists the system tables that a real node has and the simulator lacks, apart from the virtual ones.
//
//nolint:misspell // One name is misspelled in Cassandra.
const unbuilt = `
	system.IndexInfo system.available_ranges system.available_ranges_v2 system.batches system.built_views
	system.compaction_history system.paxos system.paxos_repair_history system.peer_events system.peer_events_v2
	system.prepared_statements system.repairs system.size_estimates system.sstable_activity system.sstable_activity_v2
	system.table_estimates system.top_partitions system.transferred_ranges system.transferred_ranges_v2
	system.view_builds_in_progress system_auth.cidr_groups system_auth.cidr_permissions system_auth.identity_to_role
	system_auth.network_permissions system_auth.resource_role_permissons_index system_distributed.parent_repair_history
	system_distributed.partition_denylist system_distributed.repair_history system_distributed.view_build_status
	system_schema.column_masks`

// tables parses the definitions when they are first needed, which keeps start-up short.
var tables = sync.OnceValue(func() (built []*schema.Table) {
	scanner := syntax.NewScanner(strings.ReplaceAll(definitions, "OPTION_COLUMNS", optionColumns))
	for command, found := scanner.Next(); found; command, found = scanner.Next() {
		s := command.Statement.(*syntax.CreateTable)
		table, err := new(ddl.Change).BuildTable(&schema.Keyspace{Name: s.Table.Keyspace}, s)
		if err != nil {
			panic(err)
		}
		table.UUID = nameUUID(table.FullName())
		built = append(built, table)
	}
	return built
})

// nameUUID makes a stable version 3 UUID for a name.
func nameUUID(name string) []byte {
	sum := sha256.Sum256([]byte(name))
	sum[6], sum[8] = sum[6]&0x0f|0x30, sum[8]&0x3f|0x80
	return sum[:16]
}

// Keyspace finds any keyspace, a user's or the system's, or returns nil.
func Keyspace(catalog *schema.Catalog, name string) *schema.Keyspace {
	if !schema.IsSystem(name) {
		return catalog.Keyspace(name)
	}
	keyspace := cmp.Or(catalog.SystemKeyspace(name), &schema.Keyspace{Name: name})
	for _, table := range tables() {
		if table.Keyspace == name {
			keyspace = keyspace.WithTable(table)
		}
	}
	return keyspace
}

// Complete returns a catalog for display that lists the system keyspaces among the users'.
func Complete(catalog *schema.Catalog) *schema.Catalog {
	keyspaces := slices.Clone(catalog.Keyspaces)
	for _, keyspace := range catalog.SystemKeyspaces() {
		keyspaces = append(keyspaces, Keyspace(catalog, keyspace.Name))
	}
	for _, name := range schema.VirtualKeyspaces {
		keyspaces = append(keyspaces, Keyspace(catalog, name))
	}
	slices.SortFunc(keyspaces, func(a, b *schema.Keyspace) int { return strings.Compare(a.Name, b.Name) })
	return &schema.Catalog{Keyspaces: keyspaces}
}

// Table finds a table of a system keyspace.
func Table(catalog *schema.Catalog, keyspaceName, name string) (*schema.Table, error) {
	keyspace, fullName := Keyspace(catalog, keyspaceName), keyspaceName+"."+name
	if table := keyspace.Table(name); table != nil {
		return table, nil
	}
	if slices.Contains(schema.VirtualKeyspaces, keyspaceName) || slices.Contains(strings.Fields(unbuilt), fullName) {
		return nil, fault.NotSimulated.Errorf("The table %s is not simulated", fullName).
			Hintf("There are system.local, system.peers, system_auth and system_schema. " +
				"For the rest, try nodetool or TRACING ON.")
	}
	hint := keyspace.TableHint(name)
	if strings.HasPrefix(name, "schema_") {
		hint = "Since Cassandra 3.0 the schema is in system_schema.keyspaces, " +
			"system_schema.tables and system_schema.columns."
	}
	return nil, fault.Invalid.Errorf("table %s does not exist", name).Hintf("%s", hint)
}
