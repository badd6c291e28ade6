package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cql/describe"
	"ringside/engine/internal/cql/syntax"
)

// topic is one entry of HELP. Names holds its own name first, and then others that lead to it.
type topic struct{ names, usage, summary string }

var commandTopics = []topic{
	{"clear cls", "CLEAR", "Clears the screen."},
	{"consistency", "CONSISTENCY [ANY | ONE | TWO | THREE | QUORUM | ALL | LOCAL_ONE | LOCAL_QUORUM " +
		"| EACH_QUORUM | SERIAL | LOCAL_SERIAL]",
		"Shows or sets how many replicas must answer."},
	{"copy", "COPY t [(c, …)] FROM 'file' | STDIN [WITH option = value AND …];\n" +
		"COPY t [(c, …)] TO 'file' | STDOUT [WITH option = value AND …];\n\n" +
		"Options: HEADER DELIMITER QUOTE ESCAPE NULL DATETIMEFORMAT DECIMALSEP THOUSANDSSEP BOOLSTYLE\n" +
		"FROM: SKIPROWS MAXROWS SKIPCOLS TTL FIRSTYEAR MAXPARSEERRORS MAXINSERTERRORS\nTO: BEGINTOKEN ENDTOKEN",
		"Imports or exports CSV, matching fields to columns by position."},
	{"describe desc", "DESCRIBE CLUSTER | SCHEMA | KEYSPACES | TABLES | TYPES | KEYSPACE [name] | " +
		"TABLE name | TYPE name | INDEX name | name",
		"Lists the schema, or prints it as CQL."},
	{"exit quit", "EXIT", "Ends the script or the shell."},
	{"expand", "EXPAND [ON | OFF]", "Prints each row with one line for each column."},
	{"help", "HELP [topic]", "Explains a command or a statement."},
	{"login", "LOGIN name 'password'", "Continues as another role."},
	{"nodetool", "nodetool [-h node] command", "Inspects and maintains nodes: see nodetool help."},
	{"paging", "PAGING [ON | OFF | rows]", "Shows or sets the page size."},
	{"serial", "SERIAL CONSISTENCY [SERIAL | LOCAL_SERIAL]", "Shows or sets the quorum for conditional writes."},
	{"show", "SHOW VERSION | HOST | REPLICAS token [keyspace]",
		"Shows the versions, the coordinator, or a token's replicas."},
	{"sim", "sim command", "Controls the clock, the nodes and the network: see sim help."},
	{"source", "SOURCE 'file'", "Runs the commands in a file."},
	{"sstabledump", "sstabledump node keyspace.table", "Prints a node's SSTables as JSON."},
	{"tracing", "TRACING [ON | OFF]", "Prints the steps of each statement."},
}

var cqlTopics = []topic{
	{"alter alter_table alter_keyspace alter_type",
		"ALTER TABLE t ADD c type | DROP c | RENAME key TO name | WITH option = value;\n" +
			"ALTER KEYSPACE k WITH replication = {…};\nALTER TYPE u ADD field type | RENAME field TO name;",
		"Changes the schema, without rewriting data."},
	{"batch begin apply", "BEGIN [UNLOGGED | COUNTER] BATCH [USING TIMESTAMP n]\n  write; write; …\nAPPLY BATCH;",
		"Applies several writes with the same timestamp."},
	{"create_index", "CREATE INDEX [IF NOT EXISTS] [name] ON t (c | KEYS(c) | VALUES(c) | ENTRIES(c) | FULL(c))\n" +
		"  [USING 'sai' [WITH OPTIONS = {…}]];",
		"Indexes a column on every node."},
	{"create_keyspace",
		"CREATE KEYSPACE [IF NOT EXISTS] k\n  WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};",
		"Makes a group of tables with one replication rule."},
	{"create_materialized_view",
		"CREATE MATERIALIZED VIEW v AS SELECT * FROM t\n  WHERE c IS NOT NULL AND … PRIMARY KEY (c, …);",
		"Keeps a copy of a table with another primary key."},
	{"create_role create_user", "CREATE ROLE [IF NOT EXISTS] r [WITH PASSWORD = '…' AND LOGIN = true " +
		"AND SUPERUSER = false];", "Makes a role, which is a user or a group."},
	{"create_table create create_columnfamily",
		"CREATE TABLE [IF NOT EXISTS] t (c type [STATIC], …, PRIMARY KEY ((partition, …), clustering, …))\n" +
			"  [WITH CLUSTERING ORDER BY (clustering DESC, …) AND option = value …];", "Makes a table."},
	{"create_type", "CREATE TYPE [IF NOT EXISTS] u (field type, …);", "Makes a user type."},
	{"delete", "DELETE [c, …] FROM t [USING TIMESTAMP n] WHERE key = value AND … [IF EXISTS | IF condition];",
		"Deletes data by writing a tombstone, which is a record of the deletion."},
	{"drop drop_table drop_keyspace drop_index drop_type drop_role",
		"DROP KEYSPACE | TABLE | TYPE | INDEX | MATERIALIZED VIEW | ROLE [IF EXISTS] name;",
		"Removes something, with its data."},
	{"grant revoke permissions", "GRANT permission ON ALL KEYSPACES | KEYSPACE k | t TO r;\n" +
		"GRANT role TO r;\nREVOKE … FROM r;", "Gives or removes permissions."},
	{"insert insert_json", "INSERT INTO t (c, …) VALUES (value, …) [IF NOT EXISTS] [USING TTL seconds " +
		"AND TIMESTAMP n];\nINSERT INTO t JSON '{…}';",
		"Writes a row, whether or not it exists."},
	{"list list_roles list_users list_permissions",
		"LIST ROLES [OF r];\nLIST USERS;\nLIST ALL PERMISSIONS [ON resource] [OF r];", "Lists roles or permissions."},
	{"select select_json",
		"SELECT [JSON] [DISTINCT] * | selector, … FROM t [WHERE relation AND …] [GROUP BY key, …]\n" +
			"  [ORDER BY clustering DESC] [PER PARTITION LIMIT n] [LIMIT n] [ALLOW FILTERING];", "Reads rows."},
	{"truncate", "TRUNCATE t;", "Removes all of a table's data. Every replica must be up."},
	{"types", "ascii bigint blob boolean counter date decimal double duration float inet int smallint\n" +
		"text time timestamp timeuuid tinyint uuid varchar varint\n" +
		"list<t> set<t> map<k, v> tuple<t, …> vector<t, n> frozen<t>",
		"The types that a column can have, besides user types."},
	{"update", "UPDATE t [USING TTL seconds AND TIMESTAMP n] SET c = value, … WHERE key = value " +
		"AND … [IF EXISTS | IF condition];",
		"Writes cells, whether or not their row exists."},
	{"use", "USE k;", "Selects the keyspace for names without a keyspace."},
}

func (t *topic) name() string { return strings.ToUpper(strings.Fields(t.names)[0]) }

func findTopic(name string) *topic {
	for _, t := range slices.Concat(commandTopics, cqlTopics) {
		if slices.Contains(strings.Fields(t.names), name) {
			return &t
		}
	}
	return nil
}

// usage gives the form of one of cqlsh's commands.
func usage(command string) string { return findTopic(strings.Fields(command)[0]).usage }

func help(words []syntax.Word) (string, error) {
	var cqlNames []string
	for _, t := range cqlTopics {
		cqlNames = append(cqlNames, t.name())
	}
	if len(words) == 0 {
		var text strings.Builder
		text.WriteString("\nDocumented shell commands:\n==========================\n")
		for _, t := range commandTopics {
			fmt.Fprintf(&text, "%-13s%s\n", t.name(), t.summary)
		}
		return text.String() + "\nCQL help topics:\n================\n" + describe.Columnize(cqlNames) + "\n", nil
	}
	// HELP CREATE TABLE is HELP CREATE_TABLE, and HELP SERIAL CONSISTENCY is HELP SERIAL.
	first := strings.ToLower(words[0].Text)
	t := cmp.Or(findTopic(first+"_"+strings.ToLower(words[len(words)-1].Text)), findTopic(first))
	if t == nil {
		for _, t := range commandTopics {
			cqlNames = append(cqlNames, t.name())
		}
		return "", fault.Usage.Errorf("*** No help on %s", words[0].Text).
			Hintf("%sHELP alone lists the topics.", suggest.Phrase(first, cqlNames)).At(words[0].Offset)
	}
	return "\n" + t.usage + "\n\n" + t.summary + "\n\n", nil
}
