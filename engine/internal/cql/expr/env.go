// Package expr prepares and evaluates terms and selectors: literals, bind markers, arithmetic and functions.
//
// CQL types flow inwards. A literal has no type until it meets a receiver, and an overloaded function is chosen by
// how well each argument fits. So a term is first typed (typing.go, resolve.go) and then built (build.go). That
// happens once for a statement, in a Scope. Each run of the statement then binds the terms in an Env of its own.
package expr

import (
	"slices"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// Cluster is what functions need from the cluster.
type Cluster interface {
	Random() uint64
	Key(table *schema.Table, partitionKeyValues [][]byte) row.Key
}

// Env holds all that changes in one run of a statement. A batch has one, so that its calls of now() come out in order.
type Env struct {
	Cluster Cluster
	// Values holds the Go value of each bind marker, by its index.
	Values []any
	// Literals holds the command's texts for the slots of its shape.
	Literals syntax.Literals
	// Now is the coordinator's clock in microseconds.
	Now int64
	// Budget is charged for the values that terms make. It may be nil.
	Budget *budget.Budget
	// Differs is set if a value of this run has met a declared difference from Cassandra.
	Differs difference.ID

	// bound has the value of each Ref.
	bound [][]byte
	// failures has the error of each late term that has no value, and failure is that of the first one that was used.
	failures map[Ref]error
	failure  error
	// arguments is a stack of the arguments of the calls that are being evaluated.
	arguments [][]byte
	// parsed has the latest literal of each slot. A script often repeats a key, which is then not parsed again.
	parsed    [64]parsedLiteral
	timeUUIDs int64
	// row and group are what selectors read: the current row, and the state of each aggregate function.
	row   source
	group []accumulator
}

// Bind works out the value of each of a statement's terms, in the order in which they were prepared.
func (e *Env) Bind(terms *Terms) error {
	const mostKept = 1024
	if cap(e.bound) > mostKept || cap(e.arguments) > mostKept {
		e.bound, e.arguments = nil, nil
	}
	e.bound = append(e.bound[:0], terms.known...)
	e.timeUUIDs, e.failures, e.failure, e.Differs = 0, nil, nil, ""
	if err := e.Budget.Hold(terms.memory.Held()); err != nil {
		return err
	}
	for _, steps := range [...][]func(*Env) error{terms.steps, terms.lateSteps} {
		for _, step := range steps {
			if err := step(e); err != nil {
				return err
			}
		}
	}
	return nil
}

// Value is the value of a term in this run. It is nil for null, and IsUnset tells an unset marker. A late term that
// has failed reads as null, so a statement must ask for Failure before it has any effect.
func (e *Env) Value(ref Ref) []byte {
	if e.failures != nil && e.failure == nil {
		e.failure = e.failures[ref]
	}
	return e.bound[ref]
}

func (e *Env) failWhenUsed(ref Ref, err error) {
	if e.failures == nil {
		e.failures = map[Ref]error{}
	}
	e.bound[ref], e.failures[ref] = nil, err
}

// MayFail reports whether any term has failed, even one that is not yet used.
func (e *Env) MayFail() bool { return e.failures != nil }

// Failure is the error of the first term that Value could not give. It comes before any later error.
func (e *Env) Failure() error { return e.failure }

// Scratch returns an empty list with room for the values of a key. The next call reuses its memory.
func (e *Env) Scratch() [][]byte {
	e.arguments = slices.Grow(e.arguments[:0], 16)
	return e.arguments
}

// ResultColumn is the header and type of one column of a result.
type ResultColumn struct {
	Name string
	Type *types.Type
}

// Result is the rows that a statement returns.
type Result struct {
	Columns []ResultColumn
	Rows    [][][]byte
}

// UndefinedColumn is the refusal of a name that is not one of the table's columns.
func UndefinedColumn(table *schema.Table, name string, offset int) *fault.Error {
	return fault.Invalid.Errorf("Undefined column name %s in table %s", spelling.QuoteName(name), table.QuotedName()).
		Hintf("%s", columnHint(table, name)).At(offset)
}

func columnHint(table *schema.Table, name string) string {
	if name == table.Name {
		return "That is the table's name. A statement reads one table, so name a column by itself, with no prefix."
	}
	names := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		names[i] = column.Name
	}
	return types.NameHint(name, names, "columns of "+table.Name)
}

// at places an error at a term.
func at(err error, term syntax.Term) error { return fault.From(err).At(term.Offset()) }
