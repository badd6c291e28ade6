package frame

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"
)

// The lengths that stand for a [value] without bytes.
const nullLength, unsetLength = -1, -2

// Body reads the notations of the specification, such as [int] and [string], from a message. After the first fault
// every read gives a zero value, so a caller checks Err once, at the end.
type Body struct {
	rest []byte
	Err  error
}

// NewBody reads from data. Bytes that it returns are part of data, and strings are copies.
func NewBody(data []byte) *Body { return &Body{rest: data} }

// Failf records a fault, unless there was one before.
func (b *Body) Failf(format string, args ...any) {
	if b.Err == nil {
		b.rest, b.Err = nil, Violation(fmt.Sprintf(format, args...))
	}
}

func (b *Body) take(n int) (taken []byte) {
	if n < 0 || n > len(b.rest) {
		b.Failf("The message ends before its contents do")
		return nil
	}
	taken, b.rest = b.rest[:n:n], b.rest[n:]
	return taken
}

func (b *Body) number(size int) (n uint64) {
	for _, digit := range b.take(size) {
		n = n<<8 | uint64(digit)
	}
	return n
}

// Byte reads a [byte].
func (b *Body) Byte() int { return int(b.number(1)) }

// Short reads a [short].
func (b *Body) Short() int { return int(b.number(2)) }

// Int reads an [int].
func (b *Body) Int() int { return int(int32(b.number(4))) }

// Long reads a [long].
func (b *Body) Long() int64 { return int64(b.number(8)) }

// Count reads a [short] that counts the items after it, and checks it against the bytes that are left.
func (b *Body) Count() int {
	count := b.Short()
	if count > len(b.rest) {
		b.take(count)
		return 0
	}
	return count
}

// Text reads a [string].
func (b *Body) Text() string { return b.text(b.Short()) }

// LongText reads a [long string].
func (b *Body) LongText() string { return b.text(b.Int()) }

func (b *Body) text(length int) string {
	text := b.take(length)
	if !utf8.Valid(text) {
		b.Failf("Cannot decode string as UTF8")
		return ""
	}
	return string(text)
}

// ShortBytes reads [short bytes].
func (b *Body) ShortBytes() []byte { return b.take(b.Short()) }

// Bytes reads [bytes], which are nil for null.
func (b *Body) Bytes() []byte {
	if length := b.Int(); length >= 0 {
		return b.take(length)
	}
	return nil
}

// Rest reads all the bytes that are left.
func (b *Body) Rest() []byte { return b.take(len(b.rest)) }

// Value reads a [value].
func (b *Body) Value() (value []byte, isUnset bool) {
	switch length := b.Int(); length {
	case nullLength, unsetLength:
		return nil, length == unsetLength
	default:
		return b.take(length), false
	}
}

// Builder appends the same notations to a message.
type Builder []byte

// Byte appends a [byte].
func (b *Builder) Byte(n int) { *b = append(*b, byte(n)) }

// Short appends a [short].
func (b *Builder) Short(n int) { *b = binary.BigEndian.AppendUint16(*b, uint16(n)) }

// Int appends an [int].
func (b *Builder) Int(n int) { *b = binary.BigEndian.AppendUint32(*b, uint32(n)) }

// Text appends a [string] for each text. A text that is too long for one is cut short.
func (b *Builder) Text(texts ...string) {
	const most = 1<<16 - 1
	for _, text := range texts {
		end := min(len(text), most)
		for end < len(text) && end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		b.Short(end)
		*b = append(*b, text[:end]...)
	}
}

// TextList appends a [string list].
func (b *Builder) TextList(texts ...string) {
	b.Short(len(texts))
	b.Text(texts...)
}

// ShortBytes appends [short bytes].
func (b *Builder) ShortBytes(data []byte) {
	b.Short(len(data))
	*b = append(*b, data...)
}

// Bytes appends [bytes]. Nil is null.
func (b *Builder) Bytes(data []byte) {
	if data == nil {
		b.Int(nullLength)
		return
	}
	b.Int(len(data))
	*b = append(*b, data...)
}

// Address appends an [inetaddr].
func (b *Builder) Address(address []byte) {
	b.Byte(len(address))
	*b = append(*b, address...)
}
