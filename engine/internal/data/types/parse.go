package types

import (
	"encoding/hex"
	"errors"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ringside/engine/internal/base/fault"
)

// Parse reads a scalar from plain text without quotes, as in a CSV field or a nodetool argument.
// As in Cassandra, an empty text gives the empty value for most types.
func (t *Type) Parse(s string) ([]byte, error) {
	if s == "" && t.allowsEmpty() {
		return []byte{}, nil
	}
	switch t.Kind {
	case KindText, KindASCII:
		v := []byte(s)
		return v, t.validateText(v)
	case KindTinyInt, KindSmallInt, KindInt, KindBigInt, KindCounter:
		return t.parseInteger(s)
	case KindVarInt:
		return parseVarInt(s)
	case KindFloat, KindDouble:
		return t.parseFloat(s)
	case KindDecimal:
		return parseDecimal(s)
	case KindBoolean:
		return parseBoolean(s)
	case KindBlob:
		return parseBlob(s)
	case KindUUID, KindTimeUUID:
		return t.parseUUID(s)
	case KindInet:
		return parseInet(s)
	case KindTimestamp:
		return parseTimestamp(s)
	case KindDate:
		return parseDate(s)
	case KindTime:
		return parseTime(s)
	case KindDuration:
		return parseDuration(s)
	case KindPoint, KindLineString, KindPolygon:
		return t.parseGeometry(s)
	case KindDateRange:
		return parseDateRange(s)
	case KindTuple:
		return t.parseTuple(s)
	default:
		return nil, fault.Invalid.Errorf("Unable to make %s from '%s'", t, s).
			Hintf("A value of this type is written as a CQL literal, such as %s.", t.Example())
	}
}

// parseTuple reads Cassandra's old form of a tuple: components between colons, with @ for null
// and a backslash before a colon or @ that is text.
func (t *Type) parseTuple(s string) ([]byte, error) {
	const colon = "\xff" // never part of valid text
	texts := strings.Split(strings.ReplaceAll(s, `\:`, colon), ":")
	if len(texts) > len(t.Params) {
		return nil, fault.Invalid.Errorf("Invalid tuple literal: too many elements. Type %s expects %d but got %d",
			t, len(t.Params), len(texts)).
			Hintf("Write a tuple in brackets, such as %s.", t.Example())
	}
	components := make([][]byte, len(texts))
	for i, text := range texts {
		if text == "@" {
			continue
		}
		var err error
		text = strings.ReplaceAll(strings.ReplaceAll(text, colon, ":"), `\@`, "@")
		if components[i], err = t.Params[i].Parse(text); err != nil {
			return nil, fault.From(err).
				Hintf("Write a tuple in brackets, with no quotes around the whole, such as %s.", t.Example())
		}
	}
	return t.Pack(components), nil
}

// allowsEmpty reports whether zero bytes are a valid value, as they are for the types that predate CQL.
func (t *Type) allowsEmpty() bool {
	switch t.Kind {
	case KindTinyInt, KindSmallInt, KindDate, KindTime, KindDuration:
		return false
	default:
		return t.Kind <= KindVarInt
	}
}

// size returns the number of bytes in each value of a scalar type, or 0 if that varies.
func (t *Type) size() int {
	switch t.Kind {
	case KindTinyInt:
		return 1
	case KindSmallInt:
		return 2
	case KindDate:
		return 4
	case KindTime, KindCounter:
		return 8
	default:
		return t.FixedSize()
	}
}

func (t *Type) parseInteger(s string) ([]byte, error) {
	size := t.size()
	n, err := strconv.ParseInt(s, 10, 8*size)
	if err == nil {
		return t.IntegerValue(n), nil
	}
	javaName := [...]string{1: "byte", 2: "short", 4: "int", 8: "long"}[size]
	refusal := fault.Invalid.Errorf("Unable to make %s from '%s'", javaName, s)
	if !isInteger(s) {
		return nil, refusal.Hintf("The type %s holds whole numbers, such as 42.", t)
	}
	wider := [...]*Type{1: SmallInt, 2: Int, 4: BigInt, 8: VarInt}[size]
	lowest := int64(-1) << (8*size - 1)
	return nil, refusal.Hintf("The type %s holds %d to %d. Use %s for more.", t, lowest, ^lowest, wider)
}

func parseVarInt(s string) ([]byte, error) {
	if len(strings.TrimLeft(s, "+-")) > MaxDigits {
		return nil, numberTooLarge()
	}
	n, ok := new(big.Int).SetString(s, 10)
	if !ok {
		return nil, fault.Invalid.Errorf("unable to make int from '%s'", s).
			Hintf("The type varint holds whole numbers, such as 42.")
	}
	return VarIntValue(n)
}

func (t *Type) parseFloat(s string) ([]byte, error) {
	text := strings.TrimSpace(s)
	if strings.EqualFold(text, "-NaN") {
		text = text[1:]
	}
	// Too large a number is infinity, as in Java.
	f, err := strconv.ParseFloat(text, 8*t.size())
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange) || strings.Contains(text, "_"):
		return nil, fault.Invalid.Errorf("Unable to make %s from '%s'", t, s).Hintf(numberHint)
	case t == Float:
		return FloatValue(float32(f)), nil
	}
	return DoubleValue(f), nil
}

const numberHint = "Write a number with a point and no thousands separator, such as 1250.75."

func parseDecimal(s string) ([]byte, error) {
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(s), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if len(strings.TrimLeft(whole, "+-0"))+len(fraction) > MaxDigits {
		return nil, numberTooLarge()
	}
	unscaled, ok := new(big.Int).SetString(whole+fraction, 10)
	var shift int64
	if scientific {
		// For an exponent that is out of range, ParseInt returns the nearest int32, which is refused below.
		var err error
		shift, err = strconv.ParseInt(exponent, 10, 32)
		ok = ok && !errors.Is(err, strconv.ErrSyntax)
	}
	if !ok || strings.Trim(fraction, digits) != "" {
		return nil, fault.Invalid.Errorf("unable to make BigDecimal from '%s'", s).
			Hintf(numberHint + " Only float and double hold NaN and Infinity.")
	}
	return decimalValue(unscaled, int64(len(fraction))-shift)
}

func parseBoolean(s string) ([]byte, error) {
	isTrue := strings.EqualFold(s, "true")
	if !isTrue && !strings.EqualFold(s, "false") {
		return nil, fault.Invalid.Errorf("Unable to make boolean from '%s'", s).Hintf("Write true or false.")
	}
	return BoolValue(isTrue), nil
}

func parseBlob(s string) ([]byte, error) {
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		s = s[2:]
	}
	v, err := hex.AppendDecode([]byte{}, []byte(s))
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot parse '%s' as hex bytes", s).
			Hintf("A blob is 0x and then two hex digits for each byte, such as 0x0abc.")
	}
	return v, nil
}

func (t *Type) validateText(v []byte) error {
	if t == Text {
		if !utf8.Valid(v) {
			return fault.Invalid.Errorf("String didn't validate.").
				Hintf("The type text holds UTF-8. Use blob for other bytes.")
		}
		return nil
	}
	for _, r := range string(v) {
		if r >= utf8.RuneSelf {
			return fault.Invalid.Errorf("Invalid ASCII character in string literal: "+
				"java.nio.charset.UnmappableCharacterException: Input length = %d", utf16.RuneLen(r)).
				Hintf("The type ascii has no accents or symbols beyond US-ASCII. Use text for those.")
		}
	}
	return nil
}
