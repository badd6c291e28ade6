package expr

import (
	"slices"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// Ref stands for the value of a prepared term, which Env.Value gives in each run.
type Ref int32

// The Refs that every statement has. The zero Ref is null.
const (
	NullRef Ref = iota
	UnsetRef
)

// Terms is all the terms of a prepared statement. No run changes it.
type Terms struct {
	// Markers describes each bind marker, by its index.
	Markers []Marker
	// Differences are the declared ones that the statement meets.
	Differences []difference.ID

	// known has a place for each Ref, with its value if that is the same in every run. The steps fill the others.
	known [][]byte
	// The late steps run last, so a statement with a bad literal draws no random number.
	steps, lateSteps []func(*Env) error
	// memory is what the terms take. Every run is charged for it, so that the first costs the same as the others.
	memory      budget.Budget
	assumptions []assumption
}

// Marker is what a driver is told about a bind marker.
type Marker struct {
	// Name is the one after the colon, or else Cassandra's name for what receives the value.
	Name  string
	Type  *types.Type
	Table *schema.Table
	// Receiver is a column's name if the marker is that column's whole value.
	Receiver string
}

// assumption says that a function was chosen for a literal of this preferred type, such as int and not bigint.
type assumption struct {
	constant  *syntax.Constant
	preferred *types.Type
}

// Suit reports whether the functions that the terms call are the right ones for these literals too.
func (t *Terms) Suit(literals *syntax.Literals) bool {
	for _, a := range t.assumptions {
		if preferredType(a.constant.Kind, literals.Text(a.constant)) != a.preferred {
			return false
		}
	}
	return true
}

// DropLate leaves only the terms that Cassandra works out while it prepares a statement.
func (t *Terms) DropLate() { t.lateSteps = nil }

// Scope collects the terms of a statement while it is prepared.
type Scope struct {
	*Terms
	// Table is the statement's table, whose partition key token() takes.
	Table *schema.Table
	// Keyspace holds the user types that a type hint may name. It may be nil.
	Keyspace *schema.Keyspace
	literals syntax.Literals
	// isLate marks the terms that late has made.
	isLate map[Ref]bool
}

// NewScope starts on a statement with the given literals and number of bind markers.
func NewScope(literals syntax.Literals, markers int) *Scope {
	known := append(make([][]byte, 0, 8), nil, unset)
	return &Scope{Terms: &Terms{Markers: make([]Marker, markers), known: known}, literals: literals}
}

// Trial is a scope for terms that are only checked, and never run.
func (s *Scope) Trial() *Scope {
	trial := NewScope(s.literals, len(s.Markers))
	trial.Table, trial.Keyspace = s.Table, s.Keyspace
	return trial
}

// Term prepares a term for a receiver of type t, which messages call by the given name. A nil term is unset.
func (s *Scope) Term(term syntax.Term, receiver string, t *types.Type) (Ref, error) {
	switch term := term.(type) {
	case nil:
		return UnsetRef, nil
	case *syntax.Constant:
		return s.constant(term, receiver, t)
	case *syntax.Marker:
		return s.marker(term, receiver, t)
	}
	c := compiler{scope: s, receiver: receiver}
	built, err := c.build(term, receiver, t)
	if err != nil || !built.isComputed() {
		return built.ref, c.blame(term, err)
	}
	return s.late(built.compute), nil
}

// Known returns a Ref for a value that is the same in every run.
func (s *Scope) Known(value []byte) Ref {
	if len(s.known) == cap(s.known) {
		s.known = slices.Grow(s.known, len(s.known)) // append would copy a long IN list five times over.
	}
	s.known = append(s.known, value)
	return Ref(len(s.known) - 1)
}

// computed returns a Ref for a value that is worked out once in each run.
func (s *Scope) computed(compute computation) Ref {
	ref := s.Known(nil)
	s.steps = append(s.steps, func(e *Env) (err error) {
		e.bound[ref], err = compute(e)
		return err
	})
	return ref
}

// late is computed for a term that Cassandra works out only when it needs the value, such as a marker or a call. If
// it fails, the statement fails where it uses the value. So a statement with two mistakes reports the same one.
func (s *Scope) late(compute computation) Ref {
	ref := s.Known(nil)
	s.lateSteps = append(s.lateSteps, func(e *Env) (err error) {
		if e.bound[ref], err = compute(e); err == nil || budget.IsRefusal(err) {
			return err
		}
		e.failWhenUsed(ref, err)
		return nil
	})
	if s.isLate == nil {
		s.isLate = map[Ref]bool{}
	}
	s.isLate[ref] = true
	return ref
}

// CheckedTerm is Term with a test of the value, which fails where the value is used.
func (s *Scope) CheckedTerm(term syntax.Term, receiver string, t *types.Type, check func([]byte) error) (Ref, error) {
	ref, err := s.Term(term, receiver, t)
	if term == nil || err != nil {
		return ref, err
	}
	return s.checked(ref, check), nil
}

func (s *Scope) checked(ref Ref, check func([]byte) error) Ref {
	return s.late(func(e *Env) ([]byte, error) {
		value, err := operand{ref: ref}.get(e)
		if err == nil {
			err = check(value)
		}
		return value, err
	})
}

// Differs notes that every run of the statement meets a declared difference from Cassandra.
func (s *Scope) Differs(id difference.ID) {
	if !slices.Contains(s.Differences, id) {
		s.Differences = append(s.Differences, id)
	}
}

// preferred is the type that a constant has when nothing else decides.
func (c *compiler) preferred(constant *syntax.Constant) *types.Type {
	s := c.scope
	a := assumption{constant, preferredType(constant.Kind, s.literals.Text(constant))}
	if c.choosing > 0 && constant.Slot > 0 && !slices.Contains(s.assumptions, a) {
		s.assumptions = append(s.assumptions, a)
	}
	return a.preferred
}

// valueAlone gives the value of a term that belongs to no statement.
func valueAlone(term syntax.Term, receiver string, t *types.Type) ([]byte, error) {
	scope, env := NewScope(syntax.Literals{}, 0), &Env{}
	ref, err := scope.Term(term, receiver, t)
	if err != nil {
		return nil, err
	}
	if err := env.Bind(scope.Terms); err != nil {
		return nil, err
	}
	return operand{ref: ref}.get(env)
}
