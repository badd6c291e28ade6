package lessons

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lazyDesign gives each query a table whose partition key is every column that the query is given. All else is as
// good as it can be, so that only the partition key can make it fail.
func lazyDesign(c *Challenge, counters bool) string {
	script := "CREATE KEYSPACE lazy WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE lazy;"
	var tables []string
	for _, q := range c.Queries {
		table, write, read := lazyStatements(c.data, q, counters)
		if !slices.Contains(tables, table) {
			tables = append(tables, table)
			script += fmt.Sprintf(table+write, len(tables))
		}
		script += fmt.Sprintf(read, slices.Index(tables, table)+1)
	}
	return script
}

// lazyKey puts the clustering columns in the order that suits the query: equalities, then its order and its range.
func lazyKey(d *dataset, q Query) (partition, clustering, where []string) {
	var ranged []string
	for _, f := range q.filters {
		c := d.columns[f.column]
		against := ":" + f.marker
		if f.marker == "" {
			against = c.literal(value{text: f.constant})
		}
		where = append(where, c.Name+" "+f.operator+" "+against)
		switch {
		case f.operator != "=":
			ranged = append(ranged, c.Name)
		case f.marker == "":
			clustering = append(clustering, c.Name)
		default:
			partition = append(partition, c.Name)
		}
	}
	for _, o := range q.order {
		clustering = append(clustering, d.columns[o.column].Name)
	}
	return partition, append(clustering, ranged...), where
}

// lazyStatements have %[1]d in place of the table's number.
func lazyStatements(d *dataset, q Query, counters bool) (table, write, read string) {
	partition, wanted, where := lazyKey(d, q)
	function, summed := splitCall(q.returns[0])
	counts := counters && (function == "sum" || function == "count")
	wanted = append(wanted, q.onePer...)
	var definitions, names, clustering, directions []string
	for _, c := range d.columns {
		if !counts && q.onePer == nil && c.absent == 0 {
			wanted = append(wanted, c.Name)
		}
		if !counts || slices.Contains(partition, c.Name) || slices.Contains(wanted, c.Name) {
			definitions, names = append(definitions, c.Name+" "+c.Type), append(names, c.Name)
		}
	}
	for _, name := range wanted {
		if !slices.Contains(partition, name) && !slices.Contains(clustering, name) {
			descends := slices.Contains(q.order, ordering{column: d.find(name), descending: true})
			clustering = append(clustering, name)
			directions = append(directions, name+map[bool]string{true: " DESC", false: " ASC"}[descends])
		}
	}
	commas := func(items ...string) string { return strings.Join(items, ", ") }
	selected, options, limit := commas(q.returns...), "", ""
	write = "INSERT INTO t%[1]d (" + commas(names...) + ") VALUES (:" + strings.Join(names, ", :") + ");"
	if counts {
		for i, name := range names {
			names[i] = name + " = :" + name
		}
		definitions, selected = append(definitions, "n counter"), "sum(n)"
		write = "UPDATE t%[1]d SET n = n + " + strings.Replace(":"+summed, ":*", "1", 1) +
			" WHERE " + strings.Join(names, " AND ") + ";"
	}
	if clustering != nil {
		options = " WITH CLUSTERING ORDER BY (" + commas(directions...) + ")"
	}
	if q.limit > 0 {
		limit = fmt.Sprint(" LIMIT ", q.limit)
	}
	key := commas(append([]string{"(" + commas(partition...) + ")"}, clustering...)...)
	return "CREATE TABLE t%[1]d (" + commas(definitions...) + ", PRIMARY KEY (" + key + "))" + options + ";", write,
		"SELECT " + selected + " FROM t%[1]d WHERE " + strings.Join(where, " AND ") + limit + ";"
}

// lazyFailure says why the lazy design fails, and is empty if it passes. Conditions with a script are left out, since
// they test the replication or a TTL.
func lazyFailure(t *testing.T, lesson *Lesson, c *Challenge) (why string) {
	t.Helper()
	c.probes = slices.DeleteFunc(c.probes, func(p probe) bool { return p.stages[0].script != "" })
	task, err := Open(lesson, c.ID)
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range slices.Compact([]string{lazyDesign(c, false), lazyDesign(c, true)}) {
		if failures := task.failures(script); failures != "" && !strings.Contains(failures, "unset") {
			t.Errorf("%s: the lazy design does not run:%s\n%s", c.ID, failures, script)
		}
		findings := task.Judge([]string{script}).Findings
		unmet := slices.IndexFunc(findings, func(f Finding) bool { return !f.Met })
		if unmet < 0 {
			return ""
		}
		why = findings[unmet].Why
	}
	return why
}

// With -v, this lists each design challenge with the reason why the lazy design fails.
func TestMostKeysAreNotTheGivenColumns(t *testing.T) {
	homework, _ := filepath.Glob("homework/*.md")
	var all, failed, later, laterFailed int
	for _, path := range append(lessonPaths(t), homework...) {
		lesson, introductory := parseFile(t, path), path < "04"
		for _, c := range lesson.Challenges() {
			if c.data == nil {
				continue
			}
			why := lazyFailure(t, lesson, c)
			t.Logf("%s %s: %s", path, c.ID, why)
			fails := min(1, len(why))
			all, failed = all+1, failed+fails
			if !introductory {
				later, laterFailed = later+1, laterFailed+fails
			}
		}
	}
	t.Logf("The lazy design fails in %d of %d, and in %d of the %d after the introductory lessons.",
		failed, all, laterFailed, later)
	if 2*failed <= all || 5*laterFailed < 3*later {
		t.Error("It should fail in more than half of all, and in three fifths of the later ones.")
	}
}
