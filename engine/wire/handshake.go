package wire

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/cql/system"
	"ringside/engine/wire/frame"
)

// The opcodes.
const (
	opError        = 0x00
	opStartup      = 0x01
	opReady        = 0x02
	opAuthenticate = 0x03
	opOptions      = 0x05
	opSupported    = 0x06
	opQuery        = 0x07
	opResult       = 0x08
	opPrepare      = 0x09
	opExecute      = 0x0a
	opRegister     = 0x0b
	opEvent        = 0x0c
	opBatch        = 0x0d
	opAuthResponse = 0x0f
	opAuthSuccess  = 0x10
)

// handler answers one kind of request, in one phase of a connection.
type handler struct {
	name   string
	phase  phase
	answer func(*connection, *frame.Body) error
}

var handlers = map[byte]handler{
	opOptions:      {"OPTIONS", starting, (*connection).options},
	opStartup:      {"STARTUP", starting, (*connection).startup},
	opAuthResponse: {"AUTH_RESPONSE", authenticating, (*connection).logIn},
	opRegister:     {"REGISTER", ready, (*connection).register},
	opQuery:        {"QUERY", ready, (*connection).query},
	opPrepare:      {"PREPARE", ready, (*connection).prepare},
	opExecute:      {"EXECUTE", ready, (*connection).execute},
	opBatch:        {"BATCH", ready, (*connection).batch},
}

var expectations = [...]string{
	starting: "expecting STARTUP or OPTIONS", authenticating: "expecting AUTH_RESPONSE",
	ready: "the connection is already initialized",
}

func violationf(format string, args ...any) error {
	return frame.Violation(fmt.Sprintf(format, args...))
}

func (c *connection) handle(body *frame.Body) error {
	h, known := handlers[c.request.Opcode]
	switch {
	case c.version != 0 && c.request.Version != c.version:
		return violationf("Invalid message version. Got %d/v%[1]d but previous messages on this connection had "+
			"version %d/v%[2]d", c.request.Version, c.version)
	case !known:
		return violationf("Unknown opcode %d", c.request.Opcode)
	case h.phase != c.phase && c.request.Opcode != opOptions:
		return violationf("Unexpected message %s, %s", h.name, expectations[c.phase])
	case c.request.Flags&frame.Compressed != 0 && c.request.Version == frame.V4:
		return violationf("The message is compressed, and no compression was agreed on")
	}
	if c.request.Flags&frame.CustomPayload != 0 {
		for range body.Count() { // A stock server ignores it too.
			body.Text()
			body.Bytes()
		}
	}
	return h.answer(c, body)
}

func (c *connection) options(*frame.Body) error {
	out := c.begin(opSupported, 0)
	out.Short(3)
	out.Text("PROTOCOL_VERSIONS")
	out.TextList(frame.Versions...)
	out.Text("COMPRESSION")
	out.TextList()
	out.Text("CQL_VERSION")
	out.TextList(system.CQLVersion)
	return nil
}

func (c *connection) startup(body *frame.Body) error {
	options := map[string]string{}
	for range body.Count() {
		name := strings.ToUpper(body.Text())
		options[name] = body.Text()
	}
	switch {
	case body.Err != nil:
		return body.Err
	case options["CQL_VERSION"] == "":
		return violationf("Missing value CQL_VERSION in STARTUP message")
	case options["COMPRESSION"] != "":
		return violationf("Unknown compression algorithm: %s. Ringside has none, so turn compression off in the driver",
			options["COMPRESSION"])
	}
	c.version, c.addressing, c.phase = c.request.Version, c.addressingFor(options), ready
	_, c.isDriver = options["DRIVER_NAME"]
	c.begin(opReady, 0)
	if c.server.options.Auth {
		c.phase = authenticating
		c.begin(opAuthenticate, 0).Text("org.apache.cassandra.auth.PasswordAuthenticator")
	}
	return nil
}

// logIn reads a token of SASL PLAIN, which is an identity to act as, a user and a password, with zeros between them.
func (c *connection) logIn(body *frame.Body) error {
	parts := bytes.SplitN(body.Bytes(), []byte{0}, 4)
	switch {
	case body.Err != nil:
		return body.Err
	case len(parts) != 3:
		return badCredentials("Credential format error: username or password is empty or contains NUL(\\0) character")
	}
	if refusal := c.server.cluster.Login(string(parts[1]), string(parts[2]), c.node.Name); refusal != nil {
		return badCredentials(refusal.Message)
	}
	c.user, c.phase = string(parts[1]), ready
	c.begin(opAuthSuccess, 0).Bytes(nil)
	return nil
}

func (c *connection) register(body *frame.Body) error {
	var events []string
	if before := c.events.Load(); before != nil {
		events = slices.Clone(*before)
	}
	for range body.Count() {
		event := strings.ToUpper(body.Text())
		if event != topologyChange && event != statusChange && event != schemaChanged {
			body.Failf("Invalid value '%s' for Type", event)
		}
		if !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	if body.Err != nil {
		return body.Err
	}
	c.events.Store(&events)
	c.begin(opReady, 0)
	return nil
}
