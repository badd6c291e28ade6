package types

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// Validate checks bytes from outside, such as the argument of blob_as_int, and returns them with
// the elements of sets and maps in order.
func (t *Type) Validate(v []byte) ([]byte, error) {
	switch {
	case v == nil || len(v) == 0 && t.allowsEmpty():
		return v, nil
	case t == Text:
		return v, t.validateText(v)
	case !t.IsScalar():
		v, err := t.validateElements(v)
		if err != nil {
			refusal := fault.From(err)
			return nil, refusal.Unlike(cmp.Or(refusal.Differs, difference.BytesWording))
		}
		return v, nil
	case t.DSEOnly() != nil:
		return nil, fault.NotSimulated.Errorf("A %s cannot be given as bytes here", t.Name).
			Hintf("Write it as text, such as %s.", t.Example())
	}
	return t.validateScalar(v)
}

func (t *Type) validateScalar(v []byte) ([]byte, error) {
	switch flaw := t.flaw(v); {
	case flaw != "":
		refusal := fault.Invalid.Errorf("%s", flaw).Hintf("A value of this type looks like %s.", t.Example())
		if t == Time && len(v) == 8 || t == Duration && len(v) > 3 && flaw == unreadable {
			return nil, refusal.Unlike(difference.UncheckedValue)
		}
		return nil, refusal
	case t == Decimal && len(v) == 4:
		return nil, t.malformed(v).Unlike(difference.UncheckedValue)
	case t == VarInt && len(v) > maxNumberBits/8+1:
		return nil, numberTooLarge()
	case t == Inet && len(v) == 16:
		return bytes.TrimPrefix(v, mappedPrefix), nil
	case t == Decimal:
		_, err := decimalValue(BigInteger(v[4:]), Int64(v[:4]))
		return v, err
	}
	return v, nil
}

func (t *Type) malformed(v []byte) *fault.Error {
	return fault.Invalid.Errorf("Value 0x%x is not a valid binary representation for type %s", v, t).
		Hintf("A value of this type looks like %s.", t.Example())
}

// wrongSizes has Cassandra's words for the size that a kind needs.
var wrongSizes = [...]string{
	KindBoolean: "Expected 1 or 0 byte value", KindTinyInt: "Expected 1 byte for a tinyint",
	KindSmallInt: "Expected 2 bytes for a smallint", KindInt: "Expected 4 or 0 byte int",
	KindBigInt: "Expected 8 or 0 byte long", KindCounter: "Expected 8 or 0 byte long",
	KindFloat: "Expected 4 or 0 byte value for a float", KindDouble: "Expected 8 or 0 byte value for a double",
	KindTimestamp: "Expected 8 or 0 byte long for date", KindDate: "Expected 4 byte long for date",
	KindTime: "Expected 8 byte long for time", KindDecimal: "Expected 0 or at least 4 bytes",
	KindUUID: "UUID should be 16 or 0 bytes", KindTimeUUID: "UUID should be 16 or 0 bytes",
	KindDuration: "Expected at least 3 bytes for a duration",
}

// flaw says what is wrong with the bytes of a scalar, if anything.
func (t *Type) flaw(v []byte) string {
	switch size := t.size(); {
	case size > 0 && len(v) != size, t == Decimal && len(v) < 4, t == Duration && len(v) < 3:
		return fmt.Sprintf("%s (%d)", wrongSizes[t.Kind], len(v))
	case t == Inet && len(v) != 4 && len(v) != 16:
		return "Expected 4 or 16 byte inetaddress; got " + hexDigits(v)
	case t == Time && uint64(Int64(v)) >= uint64(nanosPerDay):
		return fmt.Sprint("Input long out of bounds: ", Int64(v))
	case t == TimeUUID && uuidVersion(v) != 1:
		return fmt.Sprintf("Invalid version for TimeUUID type: 0x%x", v[0]>>4) // Cassandra prints the wrong digit.
	case t == Duration:
		return durationFlaw(v)
	case t == ASCII:
		if i := slices.IndexFunc(v, func(b byte) bool { return b >= utf8.RuneSelf }); i >= 0 {
			return fmt.Sprint("Invalid byte for ascii: ", int8(v[i]))
		}
	}
	return ""
}

const unreadable = "Unexpected error"

func durationFlaw(v []byte) string {
	switch p, whole := readPeriod(v); {
	case p.Months != int64(int32(p.Months)):
		return fmt.Sprint("The duration months must be a 32 bits integer but was: ", p.Months)
	case p.Days != int64(int32(p.Days)):
		return fmt.Sprint("The duration days must be a 32 bits integer but was: ", p.Days)
	case p.Negative() && p.Negated().Negative():
		return fmt.Sprintf("The duration months, days and nanoseconds must be all of the same sign (%d, %d, %d)",
			p.Months, p.Days, p.Nanos)
	case !whole:
		return unreadable
	}
	return ""
}

func (t *Type) validateElements(v []byte) ([]byte, error) {
	elements, ok := t.split(v)
	hasNegativeCount := t.IsCollection() && len(v) == 4 && Int64(v) < 0
	if !ok && !hasNegativeCount {
		return nil, t.malformed(v)
	}
	hasOddNull := t.Kind == KindUDT && !bytes.HasPrefix(t.Pack(elements), v) // A null with a size other than -1.
	if hasNegativeCount || len(v) == 0 || hasOddNull {
		return nil, t.malformed(v).Unlike(difference.UncheckedValue)
	}
	changed := t.Kind == KindSet || t.Kind == KindMap
	for i, element := range elements {
		if element == nil && t.IsCollection() {
			return nil, t.malformed(v)
		}
		valid, err := t.ElementType(i).Validate(element)
		if err != nil {
			return nil, err
		}
		if t.IsCollection() {
			valid = t.ElementType(i).usualForm(valid)
		}
		elements[i], changed = valid, changed || !bytes.Equal(valid, element)
	}
	if changed {
		return t.Pack(t.Sort(elements)), nil
	}
	return v, nil
}

// usualForm gives the bytes of an element after Cassandra has read it from a bound collection and written it again.
func (t *Type) usualForm(v []byte) []byte {
	switch {
	case len(v) == 0:
	case t == VarInt:
		return trimVarInt(v)
	case t == Decimal:
		return slices.Concat(v[:4], trimVarInt(v[4:]))
	case t == Boolean:
		return []byte{min(v[0], 1)}
	}
	return v
}
