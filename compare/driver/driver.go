// Package driver is a client for version 4 of Cassandra's native protocol that keeps every answer as it was sent.
// Public drivers do not suit a comparison: they decode values, take tuples apart, retry, and decide for themselves
// what to prepare.
package driver

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"ringside/engine/wire/frame"
)

// The kinds of message.
const (
	opError        = 0x00
	opStartup      = 0x01
	opAuthenticate = 0x03
	opQuery        = 0x07
	opPrepare      = 0x09
	opExecute      = 0x0a
	opAuthResponse = 0x0f
)

// The flags of a query's parameters.
const (
	withValues      = 0x01
	withPageSize    = 0x04
	withPagingState = 0x08
	withTimestamp   = 0x20
)

const (
	patience = 2 * time.Minute
	maxPages = 10_000
)

// levels are the consistency levels in the order of their codes.
var levels = []string{
	"ANY", "ONE", "TWO", "THREE", "QUORUM", "ALL", "LOCAL_QUORUM", "EACH_QUORUM", "SERIAL", "LOCAL_SERIAL", "LOCAL_ONE",
}

// Request is one statement, and how it is sent.
type Request struct {
	Text string `json:"text,omitempty"`
	// Prepared sends PREPARE and then EXECUTE, in place of QUERY.
	Prepared bool    `json:"prepared,omitempty"`
	Values   []Value `json:"values,omitempty"`
	// Consistency is ONE if it is empty.
	Consistency string `json:"consistency,omitempty"`
	// PageSize is 0 for no paging. All pages are fetched.
	PageSize int `json:"page,omitempty"`
	// Timestamp is the client's time for the write. With 0 the server chooses one.
	Timestamp int64 `json:"timestamp,omitempty"`
	Traced    bool  `json:"traced,omitempty"`
}

func (r Request) String() string {
	text := r.Text
	r.Text = ""
	if rest, _ := json.Marshal(r); string(rest) != "{}" { // Plain data always has a JSON form.
		text += " -- " + string(rest)
	}
	return text
}

// Value is bound to one marker. Nil bytes are null.
type Value struct {
	Bytes []byte `json:"bytes"`
	Unset bool   `json:"unset,omitempty"`
}

// Conn is one connection to one node, which coordinates all its requests.
type Conn struct {
	socket net.Conn
	in     *bufio.Reader
}

// Dial connects, and logs in as the first superuser if the server asks for a login.
func Dial(address string) (*Conn, error) { return DialAs(address, "cassandra", "cassandra") }

// DialAs connects, and logs in if the server asks for a login.
func DialAs(address, user, password string) (*Conn, error) {
	socket, err := net.DialTimeout("tcp", address, patience)
	if err != nil {
		return nil, err
	}
	c := &Conn{socket, bufio.NewReader(socket)}
	var startup, login frame.Builder
	startup.Short(1)
	startup.Text("CQL_VERSION", "3.0.0")
	var answer Answer
	opcode, _, err := c.exchange(opStartup, false, startup, &answer)
	if err == nil && opcode == opAuthenticate {
		login.Bytes([]byte("\x00" + user + "\x00" + password))
		_, _, err = c.exchange(opAuthResponse, false, login, &answer)
	}
	if err == nil && answer.Error != nil {
		err = answer.Error
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the connection.
func (c *Conn) Close() { _ = c.socket.Close() }

// Exec sends a statement that must succeed.
func (c *Conn) Exec(text string) (*Answer, error) {
	answer, err := c.Ask(Request{Text: text})
	if err == nil && answer.Error != nil {
		err = fmt.Errorf("%s: %w", text, answer.Error)
	}
	return answer, err
}

// Ask sends a request. A refusal is an answer; the error is for a connection that has failed.
func (c *Conn) Ask(r Request) (*Answer, error) {
	answer, opcode := &Answer{}, opQuery
	var statement frame.Builder
	statement.Bytes(append([]byte{}, r.Text...))
	if r.Prepared {
		_, body, err := c.exchange(opPrepare, false, statement, answer)
		if err != nil || answer.Error != nil {
			return answer, err
		}
		opcode, statement = opExecute, nil
		statement.ShortBytes(answer.readPrepared(body))
	}
	var pagingState []byte
	for range maxPages {
		_, body, err := c.exchange(opcode, r.Traced, r.appendParameters(statement, pagingState), answer)
		if err != nil || answer.Error != nil {
			return answer, err
		}
		if pagingState = answer.readResult(body); pagingState == nil {
			return answer, body.Err
		}
	}
	return answer, fmt.Errorf("%s: the result has more than %d pages", r.Text, maxPages)
}

func (r *Request) appendParameters(out frame.Builder, pagingState []byte) frame.Builder {
	var flags int
	var rest frame.Builder
	if len(r.Values) > 0 {
		flags |= withValues
		rest.Short(len(r.Values))
		for _, value := range r.Values {
			if value.Unset {
				rest.Int(-2)
			} else {
				rest.Bytes(value.Bytes)
			}
		}
	}
	if r.PageSize > 0 {
		flags |= withPageSize
		rest.Int(r.PageSize)
	}
	if pagingState != nil {
		flags |= withPagingState
		rest.Bytes(pagingState)
	}
	if r.Timestamp != 0 {
		flags |= withTimestamp
		rest = binary.BigEndian.AppendUint64(rest, uint64(r.Timestamp))
	}
	level := 1
	if r.Consistency != "" {
		level = slices.Index(levels, r.Consistency)
	}
	out.Short(level)
	out.Byte(flags)
	return append(out, rest...)
}

// exchange sends one message and reads the reply. Its trace id, warnings and error go into the answer.
func (c *Conn) exchange(opcode int, traced bool, message []byte, answer *Answer) (int, *frame.Body, error) {
	out := frame.Builder{frame.V4, 0, 0, 0, byte(opcode)}
	if traced {
		out[1] = frame.Traced
	}
	out.Bytes(message)
	if err := c.socket.SetDeadline(time.Now().Add(patience)); err != nil {
		return 0, nil, err
	}
	if _, err := c.socket.Write(out); err != nil {
		return 0, nil, err
	}
	var header [9]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		return 0, nil, err
	}
	data := make([]byte, binary.BigEndian.Uint32(header[5:]))
	if _, err := io.ReadFull(c.in, data); err != nil {
		return 0, nil, err
	}
	if header[1]&frame.Traced != 0 {
		answer.TraceID, data = data[:16], data[16:]
	}
	body := frame.NewBody(data)
	if header[1]&frame.Warned != 0 {
		for range body.Count() {
			answer.Warnings = append(answer.Warnings, body.Text())
		}
	}
	if header[4] == opError {
		answer.Error = &Error{Code: body.Int(), Message: string(body.ShortBytes()), Details: body.Rest()}
	}
	return int(header[4]), body, body.Err
}
