// Package rekey works out what another primary key does to a table's rows and to a query. Cassandra cannot
// change a key, so a plan is a script that makes a new table and copies the rows. Making one changes nothing.
package rekey

import (
	"errors"
	"slices"
	"strings"

	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/shell"
	"ringside/engine/internal/view"
)

// Plan compares a table with the original whose rows it was given. An original is compared with itself.
type Plan struct {
	// Original and Table are names in one keyspace.
	Original string `json:"original"`
	Table    string `json:"table"`
	// Landings has one for each of the original's rows, in the order in which they were written.
	Landings []Landing `json:"landings"`
	// Missing names the key columns for which some row has no value.
	Missing []string `json:"missing,omitempty"`
	// Query is the latest SELECT of either table, and Where is its restriction.
	Query string `json:"query"`
	Where string `json:"where"`
	// Before is what the query costs on the original, and After on the table.
	Before Cost `json:"before"`
	After  Cost `json:"after"`
	// Script makes the table and asks it the query, if a new key was given.
	Script string `json:"script,omitempty"`
	// Refusal says why there is no plan. The other fields are then empty.
	Refusal string `json:"refusal,omitempty"`
}

// Ask describes a table or, given key columns in their order, the table that would take its place.
// It looks for the query in scripts. The answer is nil if there is no such table.
func Ask(session *shell.Session, name string, key []view.Column, scripts []string) *Plan {
	tables := session.Cluster().Schema().Tables()
	i := slices.IndexFunc(tables, func(table *schema.Table) bool { return table.FullName() == name })
	if i < 0 {
		return nil
	}
	plan, err := makePlan(session.Clone(), tables[i], key, scripts)
	if err != nil {
		return &Plan{Landings: []Landing{}, Refusal: err.Error()}
	}
	return plan
}

// makePlan first runs its script on trial, a clone of the session, so that the page never gets a script that fails.
func makePlan(trial *shell.Session, shown *schema.Table, key []view.Column, scripts []string) (*Plan, error) {
	own, err := readRows(trial, shown)
	if err != nil {
		return nil, err
	}
	original := originalOf(trial, own)
	query := lastQuery(scripts, original.table, shown)
	plan := &Plan{Original: original.table.Name, Where: syntax.Where(query.Where).String()}
	plan.Before, _ = costOf(trial, query, original.table)

	table, copiedUntil := shown, own.lastWrite()
	var commands []string
	if key != nil {
		if table, err = withKey(original.table, key); err != nil {
			return nil, err
		}
		commands, copiedUntil = replace(trial, original, shown, table), original.lastWrite()
	}
	for _, command := range commands {
		if refusal := run(trial, command).Err; refusal != nil {
			return nil, errors.New("The rows cannot be copied now. " + refusal.Message)
		}
	}
	plan.Table = table.Name
	plan.Landings, plan.Missing = original.landings(trial.Cluster(), table, copiedUntil)
	plan.After, plan.Query = costOf(trial, query, table)
	if key != nil {
		plan.Script = strings.Join(append(commands, plan.Query), "\n")
	}
	return plan, nil
}

// replace names the new table, and gives the commands that put it in the place of the copy that is shown.
func replace(session *shell.Session, original *contents, shown, table *schema.Table) (commands []string) {
	var drop []string
	if shown != original.table {
		drop = []string{"DROP TABLE " + shown.QuotedName() + ";"}
	}
	if table == original.table {
		return drop
	}
	keyspace := session.Cluster().Schema().Keyspace(table.Keyspace)
	table.Name = freeName(original.table, table, func(name string) bool {
		return keyspace.Table(name) == nil || drop != nil && name == shown.Name
	})
	commands = append([]string{createTable(table, original.table)}, original.writes(table)...)
	if table.Name == shown.Name {
		return append(drop, commands...)
	}
	return append(commands, drop...)
}

func run(session *shell.Session, text string) shell.Outcome {
	command, _ := syntax.Parse(text) // A command carries its own error.
	return session.Execute(text, &command, nil)
}
