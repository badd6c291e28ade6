package syntax

import (
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

// A scanner forgets all its shapes when it has maxShapes, and keeps none that is longer than maxShapeBytes.
const maxShapes, maxShapeBytes = 256, 4096

// Shape is what reads or writes have in common when they differ only in their literals. They share one syntax tree,
// which is that of the first of them and never changes.
type Shape struct {
	// Prepared is where the package that runs the statement keeps its prepared form between commands.
	Prepared atomic.Value

	statement Statement
	start     int
	slots     []slot
}

// slot is the place of a literal that may differ between the commands of a shape.
type slot struct {
	constant *Constant
	// end is where the literal ends in the first command, and gap is the length of the fixed text before it.
	end, gap int
}

// Literals are one command's texts for the slots of its shape.
type Literals struct {
	shape *Shape
	// script holds the command at start, and ends says where each literal ends, counted from there.
	script string
	start  int
	ends   []uint16
}

// Text is what a constant of the shape's tree says in this command.
func (l *Literals) Text(c *Constant) string {
	if c.Slot == 0 || l.shape == nil {
		return c.Text
	}
	i := c.Slot - 1
	from := l.shape.slots[i].gap
	if i > 0 {
		from += int(l.ends[i-1])
	}
	text := l.script[l.start+from : l.start+int(l.ends[i])]
	if c.Kind == String {
		return unquote(text)
	}
	return text
}

// Locate turns an offset in the shape's tree into the offset of the same place in this command.
func (l *Literals) Locate(offset int) int {
	if l.shape == nil || offset < l.shape.start {
		return offset
	}
	shift := l.start - l.shape.start
	for i, slot := range l.shape.slots {
		if offset >= slot.end {
			shift = l.start + int(l.ends[i]) - slot.end
		}
	}
	return offset + shift
}

// Unshared returns the command with a tree of its own, which has the command's own texts and offsets.
func (c *Command) Unshared() Command {
	if c.Literals.shape == nil {
		return *c
	}
	scanner := Scanner{parser: parser{src: c.Literals.script}, offset: c.Start}
	own, _ := scanner.Next()
	return own
}

// noteSlot records the literal that was just read, unless another text there could join the token before it.
func (p *parser) noteSlot(constant *Constant, before token) {
	isApart := before.end < p.prev.start || before.end > 0 && strings.IndexByte("(,=<>:[{", p.src[before.end-1]) >= 0
	if p.err == nil && isApart && slotKind(p.prev) != Null && p.prev.end-p.start <= maxShapeBytes {
		p.slots = append(p.slots, slot{constant: constant, end: p.prev.end})
	}
}

// slotKind is the kind of a literal that the grammar treats the same whatever its text, and Null for any other token.
func slotKind(t token) ConstantKind {
	if t.kind == tokenWord && (t.keyword == "TRUE" || t.keyword == "FALSE") {
		return Boolean
	}
	return literalKinds[t.kind]
}

var literalKinds = [256]ConstantKind{
	tokenString: String, tokenInteger: Integer, tokenFloat: Float, tokenUUID: UUID, tokenHex: Hex,
	tokenDuration: Duration,
}

// branch is a node in the tree of known shapes, in which shapes that start alike share their first branches. It
// stands for some fixed text, followed by either a literal or the end of a shape.
type branch struct {
	text    string
	literal ConstantKind
	next    []*branch
	shape   *Shape
}

func (b *branch) child(text string, literal ConstantKind) *branch {
	for _, next := range b.next {
		if next.text == text && next.literal == literal {
			return next
		}
	}
	b.next = append(b.next, &branch{text: text, literal: literal})
	return b.next[len(b.next)-1]
}

// addShape gives a shape to a read or write that has just been parsed, and keeps it for later commands if it can.
func (s *Scanner) addShape(command *Command) {
	switch command.Statement.(type) {
	case *Select, Modification, *Batch:
	default:
		return
	}
	p, shape := &s.parser, &Shape{statement: command.Statement, start: command.Start}
	command.Shape = shape
	if !s.ShareShapes || len(command.Markers) > 0 || p.tok.kind != ';' || command.End-command.Start > maxShapeBytes ||
		p.differs != "" {
		return
	}
	if s.shapeCount == maxShapes {
		s.shapes, s.shapeCount = branch{}, 0
	}
	s.shapeCount++
	shape.slots, command.Literals = p.slots, Literals{shape: shape, script: p.src, start: command.Start}
	last, from := &s.shapes, command.Start
	for i := range shape.slots {
		slot := &shape.slots[i]
		slot.constant.Slot, slot.gap = i+1, slot.constant.Offset()-from
		last, from = last.child(p.src[from:from+slot.gap], slot.constant.Kind), slot.end
		command.Literals.ends = append(command.Literals.ends, uint16(slot.end-command.Start))
	}
	last.child(p.src[from:command.End], Null).shape = shape
}

// Inherit takes over the shapes that the scanner of an earlier script has met.
func (s *Scanner) Inherit(earlier *Scanner) {
	s.shapes, s.shapeCount, s.ends = earlier.shapes, earlier.shapeCount, earlier.ends
}

// knownCommand returns the command at start without parsing it, if it has a known shape.
func (s *Scanner) knownCommand(start int) (Command, bool) {
	// The lists of ends are cut from one block of memory, one after another.
	if cap(s.ends) < 64 {
		s.ends = make([]uint16, 0, 1024)
	}
	literals := Literals{script: s.parser.src, start: start, ends: s.ends}
	end := s.shapes.match(&literals, start)
	if end == 0 {
		return Command{}, false
	}
	s.ends = literals.ends[len(literals.ends):]
	shape := literals.shape
	return Command{Start: start, End: end, Statement: shape.statement, Shape: shape, Literals: literals}, true
}

// match looks below the branch for a shape that fits the script from at on. It fills in the literals and returns the
// command's end, or returns 0 if no shape fits.
func (b *branch) match(l *Literals, at int) (end int) {
	count := len(l.ends)
	for _, next := range b.next {
		if !strings.HasPrefix(l.script[at:], next.text) {
			continue
		}
		after := at + len(next.text)
		if next.shape != nil {
			l.shape = next.shape
			return after
		}
		literal := token{start: after}
		literal.read(l.script)
		if slotKind(literal) != next.literal || literal.end-l.start > maxShapeBytes ||
			next.literal == String && !utf8.ValidString(l.script[after:literal.end]) ||
			next.literal == Float && overflowsDouble(l.script[after:literal.end]) {
			continue
		}
		l.ends = append(l.ends[:count], uint16(literal.end-l.start))
		if end := next.match(l, literal.end); end > 0 {
			return end
		}
	}
	return 0
}
