package types

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// maxJSONDepth keeps decoding within a WebAssembly stack.
const maxJSONDepth = 100

// JSONObject is a JSON object with its members in the order written.
type JSONObject []JSONMember

// JSONMember is one key of a JSON object with its value.
type JSONMember struct {
	Key   string
	Value any
}

// Name reads the key as a column or field name: folded to lower case, unless it holds its own quotes.
func (m JSONMember) Name() string {
	if len(m.Key) >= 2 && m.Key[0] == '"' && m.Key[len(m.Key)-1] == '"' {
		return m.Key[1 : len(m.Key)-1]
	}
	return strings.ToLower(m.Key)
}

// FirstUnknown finds the unknown name that Cassandra reports. It looks last at the keys whose Name is another text.
func (o JSONObject) FirstUnknown(isKnown func(name string) bool) (name string, found bool) {
	for _, member := range o {
		switch {
		case isKnown(member.Name()):
		case member.Name() == member.Key:
			return member.Key, true
		case !found:
			name, found = member.Name(), true
		}
	}
	return name, found
}

// DecodeJSON parses the first JSON value in text into nil, bool, string, json.Number, []any or JSONObject.
func DecodeJSON(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	value, err := decodeValue(decoder, 0)
	if rest := text[decoder.InputOffset():]; err == nil && runsOn(value, rest) {
		err = json.Unmarshal(text, new(json.RawMessage))
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fault.Invalid.Errorf("Unexpected end-of-input").Unlike(difference.JSONWording)
	case errors.Is(err, errTooDeep):
		return nil, fault.Limit.Errorf("JSON is nested more than %d deep", maxJSONDepth)
	case err != nil:
		return nil, fault.Invalid.Errorf("%s", withWholeCharacter(err.Error(), text)).Unlike(difference.JSONWording)
	}
	return value, nil
}

// runsOn reports whether a number or a word has no end, as in 2026-01-01. Cassandra ignores any other rest.
func runsOn(value any, rest []byte) bool {
	next, _ := utf8.DecodeRune(rest)
	switch value.(type) {
	case json.Number:
		return len(rest) > 0 && !strings.ContainsRune(" \t\r\n", next)
	case bool, nil:
		return unicode.IsLetter(next) || unicode.IsDigit(next) || next == '_'
	}
	return false
}

// withWholeCharacter corrects Go's message, which names only the first byte of a character such as a curly quote.
func withWholeCharacter(message string, text []byte) string {
	// Unlike a Decoder, Unmarshal gives the exact place.
	flaw, found := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
	if !found {
		return message
	}
	rest := text[flaw.Offset-1:]
	character, _ := utf8.DecodeRune(rest)
	return strings.Replace(message, strconv.QuoteRune(rune(rest[0])), strconv.QuoteRune(character), 1)
}

var errTooDeep = errors.New("too deep")

func decodeValue(decoder *json.Decoder, depth int) (any, error) {
	token, err := decoder.Token()
	opening, nested := token.(json.Delim)
	switch {
	case !nested:
		return token, err
	case depth == maxJSONDepth:
		return nil, errTooDeep
	}
	items := []any{}
	for decoder.More() {
		item, err := decodeValue(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := decoder.Token(); err != nil || opening == '[' {
		return items, err
	}
	object := make(JSONObject, len(items)/2)
	for i := range object {
		object[i].Key, _ = items[2*i].(string)
		object[i].Value = items[2*i+1]
	}
	return object, nil
}

// The subjects of errors of FromJSON. Cassandra passes one on without words about JSON, and perhaps only when it uses
// the value.
const (
	NotAboutJSON = "value"
	WhenUsed     = "use"
)

// FromJSON makes a value of the type from what DecodeJSON returned. Any type may be given as a string.
func (t *Type) FromJSON(value any) ([]byte, error) {
	text, isString := value.(string)
	switch {
	case value == nil:
		return nil, nil
	case t == Blob:
		return blobFromJSON(value)
	case t == VarInt || t == Decimal:
		v, err := t.Parse(javaText(value))
		if t == VarInt && len(v) == 0 && err == nil || err != nil && fault.From(err).Class == fault.Invalid {
			return nil, fault.Invalid.Errorf("Value '%s' is not a valid representation of a %s value", javaText(value),
				t).
				Hintf("%s", t.jsonHint())
		}
		return v, err
	case isString && t == Boolean && text == "":
		return BoolValue(false), nil
	case isString && t.IsScalar():
		if last := len(text) - 1; (t == Float || t == Double) && last > 0 && strings.ContainsAny(text[last:], "fFdD") {
			if v, err := t.Parse(text[:last]); err == nil {
				return v, nil // Java allows such a letter after a number.
			}
		}
		v, err := t.Parse(text)
		if err != nil && t == Duration {
			err = fault.From(err).About(NotAboutJSON)
		}
		if err != nil && text == "" && (t == Duration || t.IsInteger()) {
			err = fault.From(err).Unlike(difference.UncheckedValue)
		}
		return v, err
	case isString:
		var err error
		if value, err = DecodeJSON([]byte(text)); err == nil && !json.Valid([]byte(text)) && text[0] != '[' &&
			text[0] != '{' {
			err = fault.Invalid.Errorf("Unexpected text after the value")
		}
		if err != nil {
			return nil, fault.From(err).Class.Errorf("Error decoding JSON string: %v", err).
				Unlike(difference.JSONWording).Hintf("%s", t.jsonHint())
		}
	}
	switch value := value.(type) {
	case bool:
		if t == Boolean {
			return BoolValue(value), nil
		}
	case json.Number:
		return t.fromJSONNumber(value)
	case []any:
		if !t.IsScalar() && t.Kind != KindMap && t.Kind != KindUDT {
			return t.fromJSONArray(value)
		}
	case JSONObject:
		if t.Kind == KindUDT {
			return t.fieldsFromJSON(value)
		}
		if t.Kind == KindMap {
			entries := make([]any, 0, 2*len(value))
			for _, member := range value {
				entries = append(entries, member.Key, member.Value)
			}
			return t.fromJSONArray(entries)
		}
	}
	return nil, t.jsonMismatch(value)
}

func blobFromJSON(value any) ([]byte, error) {
	text, isString := value.(string)
	digits, hasPrefix := strings.CutPrefix(text, "0x")
	v, err := hex.AppendDecode([]byte{}, []byte(digits))
	reason := "cannot parse '" + digits + "' as hex bytes"
	if !hasPrefix {
		reason = "String representation of blob is missing 0x prefix: " + text
	} else if err == nil {
		return v, nil
	}
	refusal := fault.Invalid.Errorf("Value '%s' is not a valid blob representation: %s", javaText(value), reason).
		Hintf(`Write a blob as "0xcafe".`)
	if !isString {
		return nil, refusal.Unlike(difference.JSONWording)
	}
	return nil, refusal
}

// fromJSONNumber takes a timestamp only from a number that is too large for an int, as Cassandra does.
func (t *Type) fromJSONNumber(number json.Number) ([]byte, error) {
	switch class := javaClass(number); {
	case t == Float || t == Double, t == TinyInt || t == SmallInt, t.size() > 0 && t.IsInteger() && class == "Integer",
		(t == BigInt || t == Counter || t == Timestamp) && class == "Long":
		return t.Parse(javaText(number))
	}
	return nil, t.jsonMismatch(number)
}

func (t *Type) fromJSONArray(items []any) ([]byte, error) {
	switch {
	case t.Kind == KindTuple && len(items) > len(t.Params):
		return nil, fault.Invalid.Errorf("Tuple contains extra items (expected %d): %s",
			len(t.Params), javaText(items)).Hintf("%s", t.jsonHint())
	case t.Kind == KindTuple && len(items) < len(t.Params):
		return nil, fault.Invalid.Errorf("Tuple is missing items (expected %d): %s", len(t.Params), javaText(items)).
			Hintf("%s", t.jsonHint())
	case t.Kind == KindVector && len(items) != t.Dimension:
		return nil, fault.Invalid.Errorf("List had incorrect size: expected %d but given %d; %s",
			t.Dimension, len(items), javaText(items)).
			Hintf("Every value of a vector has the same length.")
	}
	elements, hasGap := make([][]byte, len(items)), false
	for i, item := range items {
		var err error
		if elements[i], err = t.ElementType(i).FromJSON(item); err != nil {
			return nil, err
		}
		hasGap = hasGap || item == "" && len(elements[i]) == 0
		if item == nil && t.Kind != KindTuple {
			what := [...]string{
				KindList: "element in list", KindSet: "element in set",
				KindMap: "value in map", KindVector: "element in list",
			}
			return nil, fault.Invalid.Errorf("Invalid null %s", what[t.Kind]).
				Hintf("Leave the element out, or give it a value.")
		}
	}
	if hasGap && t.Kind == KindVector && !t.Params[0].IsText() {
		return nil, fault.Invalid.Errorf("null is not supported inside vectors").About(NotAboutJSON, WhenUsed).
			Hintf("Give every element a value.")
	}
	return t.Pack(t.Sort(elements)), nil
}

func (t *Type) fieldsFromJSON(object JSONObject) ([]byte, error) {
	given := make([]any, len(t.Fields))
	for _, member := range object {
		if number := t.Field(member.Name()); number >= 0 {
			given[number] = member.Value
		}
	}
	fields := make([][]byte, len(given))
	for i, value := range given {
		var err error
		if fields[i], err = t.Params[i].FromJSON(value); err != nil {
			return nil, err
		}
	}
	if name, found := object.FirstUnknown(func(name string) bool { return t.Field(name) >= 0 }); found {
		return nil, t.UnknownField(name)
	}
	return t.Pack(fields), nil
}

// jsonExpected holds Cassandra's words for what a kind takes, where that is not just a string.
var jsonExpected = [KindVector + 1]string{
	KindASCII: "an ascii string", KindText: "a UTF-8 string", KindBoolean: "a boolean value",
	KindTinyInt: "a byte value", KindSmallInt: "a short value", KindInt: "an int value", KindBigInt: "a bigint value",
	KindFloat: "a float value", KindDouble: "a double value",
	KindUUID: "a string representation of a uuid", KindTimeUUID: "a string representation of a timeuuid",
	KindDuration:  "a string representation of a duration",
	KindTimestamp: "a long or a datestring representation of a timestamp value",
	KindInet:      "a string representation of an inet value",
	KindList:      "a list", KindVector: "a list", KindSet: "a list (representing a set)",
	KindTuple: "a list representation of a tuple", KindMap: "a map", KindUDT: "a map",
}

func (t *Type) jsonMismatch(value any) error {
	expected := jsonExpected[t.Kind]
	if expected == "" {
		expected = "a string representation of a " + t.Name + " value"
	}
	return fault.Invalid.Errorf("Expected %s, but got a %s: %s", expected, javaClass(value), javaText(value)).
		Hintf("%s", t.jsonHint())
}

func (t *Type) jsonHint() string {
	return "In JSON, a value of type " + t.String() + " looks like " + t.example(jsonStyle) + "."
}

// javaClass names the class that Cassandra's JSON parser would give a value, for its messages.
func javaClass(value any) string {
	switch value := value.(type) {
	case bool:
		return "Boolean"
	case []any:
		return "ArrayList"
	case JSONObject:
		return "LinkedHashMap"
	case json.Number:
		switch n, err := value.Int64(); {
		case !isInteger(string(value)):
			return "Double"
		case err != nil:
			return "BigInteger"
		case n != int64(int32(n)):
			return "Long"
		}
		return "Integer"
	}
	return "String"
}

func javaText(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case json.Number:
		// Cassandra reads a fraction as a double, so only a string keeps every digit of a decimal.
		if f, _ := value.Float64(); javaClass(value) == "Double" {
			return javaFloat(f, 64)
		}
	case []any:
		for _, item := range value {
			parts = append(parts, javaText(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case JSONObject:
		for _, member := range value {
			parts = append(parts, member.Key+"="+javaText(member.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}
