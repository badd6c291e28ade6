package expr

import (
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"strings"
	"unicode"
	"unicode/utf16"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/types"
)

const anyText = "[text|varchar|ascii]"

func maskFunction(s *callSite) (*function, error) {
	form := []string{"any"}
	switch s.name {
	case "mask_replace":
		form = append(form, "any")
	case "mask_hash":
		form = append(form, "[text]")
	case "mask_inner", "mask_outer":
		form = []string{anyText, "int", "int", "[text]"}
	}
	t, err := s.firstType(form...)
	if t == nil && form[0] == anyText && s.arity(form...) == nil {
		t, err = types.Text, nil
	}
	if err != nil {
		return nil, err
	}
	f := &function{params: []*types.Type{t}, result: t, seesNulls: true}
	switch s.name {
	case "mask_null":
		f.run = func(*Env, [][]byte) ([]byte, error) { return nil, nil }
	case "mask_default":
		f.run = func(*Env, [][]byte) ([]byte, error) { return defaultMask(t), nil }
	case "mask_replace":
		f.params = append(f.params, t)
		f.run = func(_ *Env, args [][]byte) ([]byte, error) { return args[1], nil }
	case "mask_hash":
		f.params = append(f.params, types.Text)
		f.result = types.Blob
		f.run = maskHash
	default:
		if !t.IsText() {
			return nil, s.wrongType(0, t, anyText).
				Hintf("It hides some characters of a text. For other types, use mask_default.")
		}
		f.params = append(f.params, types.Int, types.Int, types.Text)
		f.run = func(_ *Env, args [][]byte) ([]byte, error) { return maskPart(s.name, t, args) }
	}
	f.params = f.params[:len(s.args)]
	return f, s.checkFixedTypes(form...)
}

func defaultMask(t *types.Type) []byte {
	var text string
	switch {
	case t.IsCollection():
		return t.Pack(nil)
	case !t.IsScalar():
		elements := make([][]byte, max(t.Dimension, len(t.Params)))
		for i := range elements {
			elements[i] = defaultMask(t.ElementType(i))
		}
		return t.Pack(elements)
	case t.IsText():
		text = "****"
	case t.IsNumber() || t == types.Timestamp || t == types.Time:
		text = "0"
	case t == types.Date:
		return types.DateValue(0)
	case t == types.Duration:
		return types.Period{}.Value()
	case t == types.TimeUUID:
		return types.TimeUUIDValue(0, leastClockAndNode)
	case t == types.Inet:
		return make([]byte, 4)
	case t.DSEOnly() != nil:
		text = strings.Trim(t.Example(), "'")
	default:
		return make([]byte, t.FixedSize())
	}
	v, _ := t.Parse(text)
	return v
}

// maskPart hides either the given numbers of characters at both ends, or all but those.
func maskPart(name string, t *types.Type, args [][]byte) ([]byte, error) {
	padding := []rune{'*'}
	if len(args) == 4 && args[3] != nil {
		padding = []rune(string(args[3]))
	}
	if len(padding) != 1 {
		return nil, fault.Invalid.Errorf("The padding argument for function system.%s should be single-character, "+
			"but '%s' has %d characters.", name, args[3], len(padding)).
			Hintf("Give one character, such as '#'.")
	}
	if args[0] == nil {
		return nil, nil
	}
	if t == types.ASCII && padding[0] > unicode.MaxASCII {
		padding[0] = '?'
	}
	// Java counts in UTF-16, and writes ? for half of a pair.
	text := utf16.Encode([]rune(string(args[0])))
	begin, end := types.Int64(args[1]), int64(len(text))-types.Int64(args[2])
	for i := range text {
		if inner := int64(i) >= begin && int64(i) < end; inner == (name == "mask_inner") {
			text[i] = uint16(padding[0])
		}
	}
	return []byte(strings.ReplaceAll(string(utf16.Decode(text)), "\uFFFD", "?")), nil
}

func maskHash(_ *Env, args [][]byte) ([]byte, error) {
	algorithm := "SHA-256"
	if len(args) == 2 && args[1] != nil {
		algorithm = string(args[1])
	}
	var digest hash.Hash
	switch strings.ReplaceAll(strings.ToUpper(algorithm), "-", "") {
	case "SHA224":
		digest = sha256.New224()
	case "SHA256":
		digest = sha256.New()
	case "SHA384":
		digest = sha512.New384()
	case "SHA512":
		digest = sha512.New()
	case "MD2", "MD5", "SHA", "SHA1", "SHA512/224", "SHA512/256", "SHA3224", "SHA3256", "SHA3384", "SHA3512":
		return nil, fault.NotSimulated.Errorf("The hash algorithm %s is not simulated", algorithm).Hintf(algorithmHint)
	default:
		return nil, fault.Invalid.Errorf("Hash algorithm not found: %s", algorithm).Hintf(algorithmHint)
	}
	if args[0] == nil {
		return nil, nil
	}
	digest.Write(args[0])
	return digest.Sum(nil), nil
}

const algorithmHint = "Use SHA-224, SHA-256, SHA-384 or SHA-512."
