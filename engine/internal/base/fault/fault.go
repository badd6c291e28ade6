// Package fault is the one error type that commands fail with: Cassandra's class and wording
// first, then what a student needs in order to correct the command.
package fault

import (
	"errors"
	"fmt"

	"ringside/engine/internal/base/difference"
)

// Class names a kind of failure.
type Class string

// Cassandra's classes.
const (
	Syntax          Class = "Syntax"
	Invalid         Class = "Invalid"
	Configuration   Class = "Configuration"
	AlreadyExists   Class = "AlreadyExists"
	Unauthorized    Class = "Unauthorized"
	FunctionFailure Class = "FunctionFailure"
	Unavailable     Class = "Unavailable"
	ReadTimeout     Class = "ReadTimeout"
	WriteTimeout    Class = "WriteTimeout"
	ReadFailure     Class = "ReadFailure"
	// CasWriteUnknown is a conditional write that some replicas accepted before a rival overtook it.
	CasWriteUnknown Class = "CasWriteUnknown"
)

// The simulator's classes.
const (
	NotSimulated Class = "NotSimulated"
	Usage        Class = "Usage"
	Limit        Class = "Limit"
	Internal     Class = "Internal"
)

// NoOffset marks an error that belongs to its command as a whole.
const NoOffset = -1

// Error is a failed command.
type Error struct {
	Class   Class
	Message string
	Hint    string
	// Offset is the byte in the script that is at fault, or NoOffset.
	Offset int
	// MessageLine is the line of the statement that Message names, or 0.
	MessageLine int
	// Key is set when the refusal is about the primary key, so that the key can be drawn.
	Key []KeyPart
	// Shortfall is set when too few replicas were alive, or answered.
	Shortfall *Shortfall
	// Subject tells a driver what the error is about. For AlreadyExists it is the keyspace, and the table if there is
	// one. For FunctionFailure it is the function and the types of its arguments.
	Subject []string
	// Differs is set if a real server would not give this error in these words.
	Differs difference.ID
}

// Shortfall is what Cassandra tells a driver about a request that lacked replicas.
type Shortfall struct {
	Level string
	// Received counts the replicas that answered or, for Unavailable, those that are alive.
	Required, Received int
	// WriteType is Cassandra's name for the kind of write, such as SIMPLE or CAS.
	WriteType string
	// Contentions counts the times that Paxos met a rival.
	Contentions int
	// DataPresent is set if the replica that was asked for the data had answered.
	DataPresent bool
	// Failed names the replica that failed, and Cause is that replica's own message.
	Failed, Cause string
}

// Truncation is the WriteType of a TRUNCATE, for which the native protocol has an error of its own.
const Truncation = "TRUNCATE"

// KeyPart is one column in the drawing of a primary key.
type KeyPart struct {
	Name string `json:"name"`
	// Role is "partition", "clustering", or "other" for an offending column outside the key.
	Role string `json:"role"`
	// Given is how the statement restricts the column, such as "=" or "range"; empty if it does not.
	Given string `json:"given,omitempty"`
	// Problem is a few words on an offending column, such as "missing" or "skipped".
	Problem string `json:"problem,omitempty"`
}

// Errorf makes an error of this class. Inlined at each of its hundreds of uses, it would swell the download.
//
//go:noinline
func (c Class) Errorf(format string, args ...any) *Error {
	return &Error{Class: c, Message: fmt.Sprintf(format, args...), Offset: NoOffset}
}

func (e *Error) Error() string { return e.Message }

// Hintf sets the hint: why the command failed, and a fix.
//
//go:noinline
func (e *Error) Hintf(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// About sets the subject.
func (e *Error) About(subject ...string) *Error {
	e.Subject = subject
	return e
}

// Unlike says that the error meets a declared difference from Cassandra.
func (e *Error) Unlike(id difference.ID) *Error {
	e.Differs = id
	return e
}

// At sets the error's place in the script, unless it already has one.
func (e *Error) At(offset int) *Error {
	if e.Offset == NoOffset {
		e.Offset = offset
	}
	return e
}

// From returns the Error inside err. Any other error is a bug, and becomes Internal.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return Internal.Errorf("%v", err)
}
