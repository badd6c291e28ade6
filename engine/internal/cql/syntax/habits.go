package syntax

import "strings"

// slip is the place of an error: the statement's first word, and the tokens before, at and after
// the error in upper case. The end of the script is written as a semicolon.
type slip struct {
	verb, before, at, after string
}

// habit is a common mistake, often one from SQL, with its explanation. Each field lists alternatives, and matches
// anything if empty.
type habit struct {
	slip
	hint string
}

func (h *habit) matches(s slip) bool {
	return listed(h.verb, s.verb) && listed(h.before, s.before) && listed(h.at, s.at) && listed(h.after, s.after)
}

func listed(alternatives, word string) bool {
	for alternative := range strings.FieldsSeq(alternatives) {
		if alternative == word {
			return true
		}
	}
	return alternatives == ""
}

const (
	dml = "SELECT UPDATE DELETE"
	ddl = "CREATE ALTER"

	noSubqueries = "CQL has no subqueries. " +
		"Run the inner query first and use its result, or keep a table that answers the whole question."
	noForeignKeys = "Cassandra has no foreign keys or other constraints: checking one would make " +
		"every write read other nodes. Leave it out, and copy the columns that a query needs into its table."
	noUnique = "Only the primary key is unique. " +
		"To claim a value once, make it the key of a table and use INSERT … IF NOT EXISTS."
	noOffset = "CQL has no OFFSET, since skipped rows would still be read. " +
		"Continue after the last row seen, with a LIMIT. " +
		"Across partitions, write WHERE token(id) > token(…) with your partition key and its last value. " +
		"Inside one partition, use a range on the clustering column."
	noTransactions = "Cassandra has no transactions to begin, commit or roll back. " +
		"BEGIN BATCH … APPLY BATCH groups writes, and IF makes one conditional."
	noColumnWord = "CQL leaves out the word COLUMN: ALTER TABLE t ADD name type, DROP name, or RENAME old TO new."
	noNegation   = "CQL cannot ask for what does not match, since that would read everything. " +
		"Ask for the values or ranges that you do want."
	noInnerDistinct = "DISTINCT comes straight after SELECT and lists partitions; it cannot stand inside a function."
	useKeyspace     = "Cassandra's word for a database is KEYSPACE, as in CREATE KEYSPACE shop " +
		"WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}."
	useModify     = "One permission, MODIFY, covers INSERT, UPDATE, DELETE and TRUNCATE."
	scyllaTimeout = "USING TIMEOUT belongs to ScyllaDB, and Cassandra does not have it. Leave it out."
	allAreUpserts = "Every INSERT already overwrites the row with the same primary key. " +
		"To keep an existing row, add IF NOT EXISTS."
)

// habits are tried in order, so the more specific come first.
var habits = []habit{
	{slip{before: "(", at: "SELECT"}, noSubqueries},
	{slip{at: "(", after: "SELECT"}, noSubqueries},
	{slip{verb: "INSERT", before: ")", at: "SELECT"},
		"CQL has no INSERT … SELECT. Export the rows with COPY TO and load them with COPY FROM."},
	{slip{verb: dml, at: "OR"},
		"CQL has no OR. For several values of one column use IN (a, b); otherwise run one query for each alternative."},
	{slip{verb: dml, at: "BETWEEN"}, "Cassandra 5.0 has no BETWEEN. Write both bounds: c >= low AND c <= high."},
	{slip{verb: dml, before: "IS"}, "CQL has no IS NULL: a missing value is not stored, " +
		"so there is nothing to look up. Keep a flag column, or test with IF c = null in a write."},
	{slip{verb: "UPDATE DELETE", before: "IF", at: "NOT"},
		"IF NOT EXISTS belongs to INSERT. Here, write IF EXISTS or a condition such as IF c = null."},
	{slip{verb: "UPDATE DELETE", before: "EXISTS", at: "AND"},
		"IF EXISTS stands alone. A condition on a value already fails when the row is missing, so keep just that."},
	{slip{verb: "INSERT", before: "IF"}, "INSERT takes only IF NOT EXISTS. For any other condition use UPDATE … IF."},
	{slip{verb: dml, at: "NOT"}, noNegation},
	{slip{verb: dml, before: "<", at: ">"}, noNegation + " In an IF condition, write !=."},
	{slip{before: "=", at: "="}, "Equality is a single =."},
	{slip{verb: "SELECT", at: "HAVING"},
		"CQL has no HAVING. Filter the groups in the application, or keep the totals in a table of their own."},
	{slip{verb: "SELECT", at: "OFFSET SKIP"}, noOffset},
	{slip{verb: "SELECT", at: "BYPASS"},
		"BYPASS CACHE belongs to ScyllaDB, and Cassandra does not have it. Leave it out."},
	{slip{before: "USING AND", at: "TIMEOUT"}, scyllaTimeout},
	{slip{at: "USING", after: "TIMEOUT"}, scyllaTimeout},
	{slip{verb: "SELECT", at: "UNION INTERSECT EXCEPT"},
		"CQL cannot combine queries. Run each one and merge the rows in the application."},
	{slip{verb: "SELECT", before: "TOP"}, "Write LIMIT n at the end of the query in place of TOP n."},
	{slip{verb: "SELECT", at: "FETCH"}, "Write LIMIT n in place of FETCH FIRST."},
	{slip{verb: "SELECT", before: "CASE"}, "CQL has no CASE. Select the column and decide in the application."},
	{slip{verb: "SELECT", at: "OVER", after: "("},
		"CQL has no window functions. PER PARTITION LIMIT gives the first rows of each partition."},
	{slip{verb: "SELECT", before: "*", at: ","}, "The * stands alone. To add something, name every column."},
	{slip{verb: "SELECT", before: "SELECT", at: "FROM"}, "Say what to select: * or a list of columns."},
	{slip{verb: dml, before: "LOWER UPPER YEAR MONTH DATE LENGTH COUNT SUM AVG MIN MAX TTL WRITETIME", at: "("},
		"WHERE and ORDER BY work on stored columns, not on functions of them. " +
			"Store the derived value in a column of its own."},
	{slip{verb: "UPDATE", at: "USING"}, "In an UPDATE, USING comes before SET: UPDATE t USING TTL 60 SET …."},
	{slip{verb: "DELETE", at: "TTL"}, "A deletion does not expire, so it takes only USING TIMESTAMP."},
	{slip{verb: "DELETE", at: "USING"}, "In a DELETE, USING TIMESTAMP comes before WHERE."},
	{slip{verb: "DELETE", before: "DELETE", at: "*"}, "Leave out the *: DELETE FROM t WHERE … removes whole rows."},
	{slip{verb: "UPDATE DELETE", at: "ALLOW LIMIT"},
		"A write cannot search for rows. SELECT their keys first, then write to each by its primary key."},
	{slip{verb: "UPDATE", before: "+", at: "+"}, "To add one to a counter, write c = c + 1."},
	{slip{verb: "INSERT", at: "VALUES"}, "CQL needs the column names: INSERT INTO t (a, b) VALUES (1, 2)."},
	{slip{verb: "INSERT", before: ")", at: ",", after: "("},
		"An INSERT writes one row. Use one statement for each row, or COPY for many."},
	{slip{verb: "INSERT", at: "ON", after: "CONFLICT DUPLICATE"}, allAreUpserts},
	{slip{verb: "INSERT", at: "IF"}, "IF NOT EXISTS comes before USING."},
	{slip{verb: "INSERT", at: "WHERE"},
		"An INSERT has no WHERE: the key columns among its values say which row it writes."},
	{slip{at: "RETURNING"}, "A write returns no rows. SELECT the row afterwards."},
	{slip{at: "CURRENT_TIMESTAMP CURRENT_DATE SYSDATE"},
		"Functions need parentheses: current_timestamp() or current_date()."},
	{slip{verb: "BEGIN", before: "BEGIN", at: "; TRANSACTION WORK"}, noTransactions},
	{slip{verb: "BEGIN", before: "BEGIN", at: "LOGGED"},
		"A batch is logged unless it says otherwise: write BEGIN BATCH."},
	{slip{verb: "BEGIN", before: "BATCH", at: ";"},
		"Leave out the semicolon after BEGIN BATCH, list the writes, and end with APPLY BATCH."},
	{slip{verb: "BEGIN", at: "; SELECT CREATE ALTER DROP TRUNCATE BEGIN USE COMMIT END"},
		"A batch holds only INSERT, UPDATE and DELETE, and ends with APPLY BATCH."},
	{slip{verb: ddl, at: "REFERENCES FOREIGN CHECK CONSTRAINT"}, noForeignKeys},
	{slip{verb: ddl, before: "CHECK", at: "("}, noForeignKeys},
	{slip{verb: ddl, at: "UNIQUE"}, noUnique},
	{slip{verb: ddl, before: "UNIQUE", at: "("}, noUnique},
	{slip{verb: ddl, at: "NOT NULL", after: "NULL , ) ;"},
		"CQL has no NOT NULL. Key columns always need a value, and every other column is optional."},
	{slip{verb: ddl, at: "AUTO_INCREMENT AUTOINCREMENT IDENTITY GENERATED"}, "No node knows the next number, " +
		"so there is no auto-increment. Use a uuid column with uuid(), or a timeuuid with now()."},
	{slip{verb: ddl, at: "DEFAULT"},
		"Columns have no defaults: one that is not written is simply absent. Give the value in each INSERT."},
	{slip{verb: ddl, before: "VARCHAR CHAR TEXT NVARCHAR VARCHAR2", at: "("},
		"CQL types take no length. Write text, which holds any amount."},
	{slip{verb: ddl, before: "INT INTEGER BIGINT DECIMAL NUMERIC NUMBER FLOAT DOUBLE TIMESTAMP", at: "("},
		"CQL types take no size or precision. Write just int, bigint, double or decimal."},
	{slip{verb: ddl, before: "LIST SET MAP TUPLE FROZEN VECTOR", at: "( ["},
		"A type's parameters go in angle brackets, as in list<text> or map<text, int>."},
	{slip{verb: ddl, at: "[", after: "]"}, "CQL has no arrays. Write list<text> or set<text>."},
	{slip{verb: ddl, at: "UNSIGNED PRECISION"}, "A CQL type is one word, such as int, bigint or double."},
	{slip{verb: "CREATE ALTER DROP", at: "DATABASE"}, useKeyspace},
	{slip{verb: "CREATE ALTER DROP", before: "CREATE ALTER DROP", at: "VIEW"},
		"CQL has only materialized views, which are stored as tables: write MATERIALIZED VIEW."},
	{slip{verb: "CREATE", before: "CREATE", at: "SEARCH"},
		"Search indexes belong to DSE. In Apache Cassandra, use CREATE INDEX … USING 'sai'."},
	{slip{verb: "CREATE", at: "ASC DESC", after: ", )"},
		"The direction follows the column list: ) WITH CLUSTERING ORDER BY (c DESC)."},
	{slip{verb: ddl, before: "SET", at: ", ) ;"}, "A set says what it holds, as in set<text>."},
	{slip{verb: "CREATE", at: "CLUSTERING"}, "The order follows the closing parenthesis: ) " +
		"WITH CLUSTERING ORDER BY (c DESC). Further options are joined by AND."},
	{slip{verb: ddl, at: "WITH"}, "WITH comes once, after the closing parenthesis. Further options are joined by AND."},
	{slip{verb: "ALTER", before: "CLUSTERING"},
		"The clustering order is how rows lie on disk, so it cannot change. Create a new table and copy the rows."},
	{slip{verb: "ALTER", at: "PRIMARY"}, "The primary key decides where every row is stored, so it cannot change. " +
		"Create a new table and copy the rows."},
	{slip{verb: "ALTER", before: "RENAME", at: "TO"}, "A table cannot be renamed. Create a new one and copy the rows."},
	{slip{verb: "ALTER", at: "MODIFY CHANGE"},
		"A column's type cannot change. Add a new column, and drop the old one."},
	{slip{verb: "ALTER", at: ","},
		"For several columns, write ADD (a int, b text), DROP (a, b) or RENAME a TO b AND c TO d."},
	{slip{verb: "DROP", at: "CASCADE RESTRICT"},
		"CQL has no CASCADE. A table's indexes go with it; drop its views first."},
	{slip{verb: "GRANT REVOKE", at: "INSERT UPDATE DELETE TRUNCATE"}, useModify},
	{slip{verb: "GRANT REVOKE", at: "PRIVILEGES"}, "Write ALL PERMISSIONS, or just ALL."},
	{slip{verb: "GRANT REVOKE", at: "( WHERE"},
		"Permissions stop at the table: none can be given on columns or rows. " +
			"Keep what is private in a table of its own."},
	{slip{verb: "GRANT REVOKE", at: "ON"}, "The permissions are SELECT, MODIFY, CREATE, ALTER, DROP, " +
		"AUTHORIZE, DESCRIBE, EXECUTE, UNMASK, SELECT_MASKED and ALL."},
	{slip{verb: "LIST", at: "TABLES KEYSPACES TYPES"},
		"LIST is for roles and permissions. Use DESCRIBE TABLES or DESCRIBE KEYSPACES."},
	{slip{verb: "INSERT", before: "JSON", at: "{"}, `The JSON goes in single quotes: JSON '{"id": 1}'.`},
	{slip{before: "= , ( [ { :", at: "<"}, "If this is a placeholder such as <name>, put a value in its place."},
	{slip{before: "= , ( [ { : < >", at: "."}, "A number starts with a digit: write 0.5, not .5."},
	{slip{before: ",", at: ") ] }"}, "Remove the comma before the closing bracket."},
}

// commandHabits explain first words that belong to other systems.
var commandHabits = map[string]string{
	"START":    noTransactions,
	"COMMIT":   noTransactions,
	"ROLLBACK": noTransactions,
	"UPSERT":   allAreUpserts,
	"REPLACE":  allAreUpserts,
	"MERGE":    allAreUpserts,
	"WITH":     noSubqueries,
	"EXPLAIN":  "CQL has no EXPLAIN. Every result shows its cost, and TRACING ON shows each step.",
	"APPLY":    "APPLY BATCH ends a batch, and none is open. Start one with BEGIN BATCH.",
}
