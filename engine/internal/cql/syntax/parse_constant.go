package syntax

// constant reads a literal scalar or null. It returns nil, having read nothing, if there is none.
func (p *parser) constant() *Constant {
	var kind ConstantKind
	text := p.text(p.tok)
	switch p.tok.kind {
	case tokenString:
		kind, text = String, p.unquoted()
	case tokenInteger:
		kind = Integer
	case tokenFloat:
		kind = Float
	case tokenUUID:
		kind = UUID
	case tokenHex:
		kind = Hex
	case tokenDuration:
		kind = Duration
	default:
		switch p.tok.keyword {
		case "TRUE":
			kind, text = Boolean, p.text(p.tok)
		case "FALSE":
			kind, text = Boolean, p.text(p.tok)
		case "NAN":
			kind, text = Float, "NaN"
		case "INFINITY":
			kind, text = Float, "Infinity"
		case "NULL":
			kind, text = Null, ""
		default:
			return nil
		}
	}
	if len(p.constants) == cap(p.constants) {
		p.constants = make([]Constant, 0, min(2*cap(p.constants)+4, 64))
	}
	p.constants = append(p.constants, Constant{Pos: p.pos(), Kind: kind, Text: text})
	p.advance()
	return &p.constants[len(p.constants)-1]
}

// literal reads a constant of one kind of token.
func (p *parser) literal(kind tokenKind, expected string) *Constant {
	if p.tok.kind != kind {
		p.noViable(expected)
		return &Constant{}
	}
	return p.constant()
}

func (p *parser) stringLiteral() *Constant { return p.literal(tokenString, "text in single quotes") }

func (p *parser) atMarker() bool { return p.tok.kind == '?' || p.tok.kind == ':' }

func (p *parser) marker() *Marker {
	marker := &Marker{Pos: p.pos(), Index: len(p.markers)}
	if p.acceptSymbol(':') {
		marker.End = p.tok.end
		marker.Name = p.ident("the marker's name").Name
	} else {
		marker.End = p.tok.end
		p.advance()
	}
	p.markers = append(p.markers, marker)
	return marker
}

// wholeNumber reads what follows LIMIT, TTL or TIMESTAMP.
func (p *parser) wholeNumber() Term {
	if p.atMarker() {
		return p.marker()
	}
	before := p.prev
	number := p.literal(tokenInteger, "a whole number")
	p.noteSlot(number, before)
	return number
}
