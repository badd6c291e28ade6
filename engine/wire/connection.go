package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"sync/atomic"
	"time"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/system"
	"ringside/engine/live"
	"ringside/engine/wire/frame"
)

// Each answer that waits for its time is charged delayedOverhead besides its bytes, up to maxDelayedBytes a connection.
const delayedOverhead, maxDelayedBytes = 512, 16 << 20

// connection is one client on one node's port. Its goroutine answers one request after another.
type connection struct {
	server        *Server
	socket        *net.TCPConn
	node          live.Node
	local, remote netip.Addr
	reader        *frame.Reader
	outbox        outbox
	tables        system.Server

	// version and addressing are fixed by STARTUP.
	version    byte
	addressing addressing
	// isDriver says that the client gave a driver's name, so it reads the system tables without being asked to.
	isDriver bool
	phase    phase
	// user is empty unless the server asks for a login.
	user, keyspace string
	// events is nil until REGISTER.
	events atomic.Pointer[[]string]

	// request is the header of the request in hand, and out is its answer, whose body starts at bodyStart.
	request   frame.Header
	out       frame.Builder
	bodyStart int
	// delay is how long the answer must wait, and held is what the request and its answer have been charged.
	delay time.Duration
	held  int
	// delayed is the charge for the answers that are waiting.
	delayed atomic.Int64
	closed  atomic.Bool
	// idle is set between the messages of a client that is ready. Only then may it be silent for long.
	idle bool
	// warnedOfUse is set once a statement without a keyspace has been prepared.
	warnedOfUse bool
}

type phase uint8

const (
	starting phase = iota
	authenticating
	ready
)

func newConnection(s *Server, socket *net.TCPConn, node live.Node) *connection {
	c := &connection{
		server: s, socket: socket, node: node, local: s.address.Addr(), remote: addressOf(socket.RemoteAddr()),
		outbox: outbox{socket: socket, patience: s.options.patience},
	}
	if c.local.IsUnspecified() {
		c.local = addressOf(socket.LocalAddr())
	}
	c.outbox.close = c.close
	c.tables = system.Server{Endpoint: c.endpointOf, Traces: s.traces.list, AsksForLogin: s.options.Auth}
	return c
}

// close also drops the requests that have arrived and not yet run.
func (c *connection) close() {
	c.closed.Store(true)
	_ = c.socket.Close()
}

// Read first sends the answers that wait, since the client may send nothing more until it has them.
func (c *connection) Read(into []byte) (int, error) {
	c.outbox.flush()
	var deadline time.Time
	if !c.idle {
		deadline = time.Now().Add(c.server.options.patience)
	}
	_ = c.socket.SetReadDeadline(deadline) // If the socket is closed, the read says so.
	return c.socket.Read(into)
}

func (c *connection) serve() {
	defer c.close()
	defer func() { c.server.release(c.held) }()
	source := bufio.NewReaderSize(c, 8<<10)
	c.reader = frame.NewReader(source, c.hold)
	for !c.closed.Load() {
		c.idle = c.phase == ready && !c.reader.HasBuffered()
		if c.idle {
			if _, err := source.Peek(1); err != nil {
				return
			}
			c.idle = false
		}
		var body []byte
		var err error
		if c.request, body, err = c.reader.Next(); err != nil {
			c.giveUp(err)
			return
		}
		c.answer(body)
		c.deliver()
	}
}

func (c *connection) hold(size int) bool {
	if !c.server.hold(size) {
		return false
	}
	c.held += size
	return true
}

// answer puts the answer to one request into c.out.
func (c *connection) answer(body []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			c.fail(fault.Internal.Errorf("Internal error: %v", cause).Hintf("This is a bug in Ringside."))
		}
	}()
	if err := c.handle(frame.NewBody(body)); err != nil {
		c.fail(err)
	}
}

// begin starts the answer, in place of any that was started before.
func (c *connection) begin(opcode, flags byte) *frame.Builder {
	c.out = c.out[:0]
	version := c.version
	if version == 0 {
		version = c.request.Version
	}
	c.bodyStart = c.out.Begin(frame.Header{Version: version, Flags: flags, Stream: c.request.Stream, Opcode: opcode})
	return &c.out
}

// deliver sends the answer, at once or when its time has come.
func (c *connection) deliver() {
	c.out.End(c.bodyStart)
	answer, delay, mayWait := []byte(c.out), c.delay, false
	c.out, c.delay = ifSmall(c.out), 0
	if delay > 0 && c.delayed.Load() < maxDelayedBytes {
		mayWait = c.hold(len(answer) + delayedOverhead)
	}
	switch {
	case mayWait:
		held := c.held
		c.delayed.Add(int64(held))
		answer, c.held = bytes.Clone(answer), 0
		time.AfterFunc(delay, func() {
			c.outbox.add(answer)
			c.outbox.flush()
			c.server.release(held)
			c.delayed.Add(-int64(held))
		})
	case delay > 0: // Too many answers wait already, so this client's next request waits too.
		time.Sleep(delay)
		fallthrough
	default:
		if waiting := c.outbox.add(answer); waiting > frame.SmallBytes/2 {
			c.outbox.flush()
		}
	}
	if c.held > 0 {
		c.server.release(c.held)
		c.held = 0
	}
	if c.request.Opcode == opStartup && c.version == frame.V5 && !c.outbox.segmented {
		c.outbox.useSegments()
		c.reader.UseSegments()
	}
}

// giveUp tells the client why nothing more can be read, if it is still there.
func (c *connection) giveUp(err error) {
	_, isViolation := errors.AsType[frame.Violation](err)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = frame.Violation("The client took too long to send a message")
	case !isViolation && !errors.Is(err, frame.ErrNoRoom):
		return
	}
	if c.request.Version == 0 {
		c.request.Version = frame.V4
	}
	c.fail(err)
	c.deliver()
	c.outbox.flush()
	// Closing a socket that has unread bytes would destroy the answer on its way.
	_ = c.socket.CloseWrite()
	_ = c.socket.SetReadDeadline(time.Now().Add(min(time.Second, c.server.options.patience)))
	_, _ = io.Copy(io.Discard, c.socket)
}
