package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/storage/read"
	"ringside/engine/live"
	"ringside/engine/wire/frame"
)

// The codes of the errors that belong to the protocol, and not to a statement.
const (
	protocolError  = 0x000a
	credentialsBad = 0x0100
	overloaded     = 0x1001
	truncateError  = 0x1003
	notPrepared    = 0x2500
)

// errorCodes has none for an internal error, whose code is 0. No driver tries an Invalid request again, so that is
// what the simulator's own refusals are.
var errorCodes = map[fault.Class]int{
	fault.Unavailable: 0x1000, fault.WriteTimeout: 0x1100, fault.ReadTimeout: 0x1200, fault.ReadFailure: 0x1300,
	fault.FunctionFailure: 0x1400, fault.CasWriteUnknown: 0x1700, fault.Syntax: 0x2000, fault.Unauthorized: 0x2100,
	fault.Invalid: 0x2200, fault.Configuration: 0x2300, fault.AlreadyExists: 0x2400,
	fault.NotSimulated: 0x2200, fault.Usage: 0x2200, fault.Limit: 0x2200,
}

// ownPrefix starts an error or a warning that only the simulator sends.
const ownPrefix = "Ringside: "

// ownClasses are the simulator's. No book explains their messages, so their hints are sent too.
var ownClasses = []fault.Class{fault.NotSimulated, fault.Usage, fault.Limit, fault.Internal}

type badCredentials string

func (b badCredentials) Error() string { return string(b) }

// unprepared is the id of a statement that the server does not know.
type unprepared []byte

func (u unprepared) Error() string {
	return fmt.Sprintf("Prepared query with ID %x not found (either the query was not prepared on this host (maybe "+
		"the host has been restarted?) or you have prepared too many queries and it has been evicted from the "+
		"internal cache)", []byte(u))
}

// fail makes an error the answer.
func (c *connection) fail(err error) {
	var reply live.Reply
	if refusal := fault.From(err); refusal.Differs != "" {
		reply.Differences = append(reply.Differences, refusal.Differs)
	}
	out := c.beginReply(opError, &reply)
	start := func(code int) {
		out.Int(code)
		out.Text(err.Error())
	}
	var id unprepared
	switch {
	case errors.As(err, new(frame.Violation)):
		start(protocolError)
	case errors.As(err, new(badCredentials)):
		start(credentialsBad)
	case errors.Is(err, frame.ErrNoRoom):
		start(overloaded)
	case errors.As(err, &id):
		start(notPrepared)
		out.ShortBytes(id)
	default:
		c.appendError(out, fault.From(err))
	}
}

func (c *connection) appendError(out *frame.Builder, e *fault.Error) {
	class, message := e.Class, e.Message
	short := *cmp.Or(e.Shortfall, &fault.Shortfall{Required: 1})
	if class == fault.CasWriteUnknown && c.version == frame.V4 {
		class, short.WriteType = fault.WriteTimeout, "CAS"
	}
	if slices.Contains(ownClasses, class) {
		message = strings.TrimSpace(ownPrefix + strings.TrimSuffix(message, ".") + ". " + e.Hint)
	}
	if short.WriteType == fault.Truncation {
		out.Int(truncateError)
		out.Text("Error during truncate: " + message)
		return
	}
	out.Int(errorCodes[class])
	out.Text(message)
	level, _ := cluster.ParseConsistency(short.Level)
	appendCounts := func(first, second int) {
		out.Short(slices.Index(levels, level))
		out.Int(first)
		out.Int(second)
	}
	subject := append(slices.Clone(e.Subject), "", "")
	switch class {
	case fault.Unavailable:
		appendCounts(short.Required, short.Received)
	case fault.CasWriteUnknown:
		appendCounts(short.Received, short.Required)
	case fault.WriteTimeout:
		appendCounts(short.Received, short.Required)
		out.Text(cmp.Or(short.WriteType, "SIMPLE"))
		if short.WriteType == "CAS" && c.version == frame.V5 {
			out.Short(short.Contentions)
		}
	case fault.ReadTimeout, fault.ReadFailure:
		appendCounts(short.Received, short.Required)
		if class == fault.ReadFailure {
			c.appendFailedReplica(out, &short)
		}
		out.Byte(numberOf(short.DataPresent))
	case fault.AlreadyExists:
		out.Text(subject[0], subject[1])
	case fault.FunctionFailure:
		out.Text("system", subject[0])
		out.TextList(subject[1:max(len(e.Subject), 1)]...)
	}
}

// appendFailedReplica counts the one replica that failed. In version 5 it also gives its address and a reason.
func (c *connection) appendFailedReplica(out *frame.Builder, short *fault.Shortfall) {
	out.Int(1)
	if c.version == frame.V4 {
		return
	}
	address := c.node.Address
	for _, n := range c.server.view.Load().nodes {
		if n.Name == short.Failed {
			address = n.Address
		}
	}
	out.Address(address.AsSlice())
	out.Short(numberOf(short.Cause == read.TooManyTombstones)) // The code 0 is for an unknown reason.
}

func numberOf(flag bool) int {
	if flag {
		return 1
	}
	return 0
}
