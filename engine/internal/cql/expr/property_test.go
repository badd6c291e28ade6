package expr

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/types"
)

func drawType(t *rapid.T, depth int) *types.Type {
	inner := func() *types.Type { return drawType(t, depth-1).Freeze() }
	kind := 0
	if depth > 0 {
		kind = rapid.IntRange(0, 8).Draw(t, "kind")
	}
	switch kind {
	case 1:
		return types.ListOf(inner())
	case 2:
		return types.SetOf(inner())
	case 3:
		return types.MapOf(inner(), inner())
	case 4:
		return types.TupleOf(inner(), inner())
	case 5:
		return types.VectorOf(inner(), 2)
	case 6:
		return types.UserType("ks", "pair", []string{"first", "Second One"}, []*types.Type{inner(), inner()})
	}
	return rapid.SampledFrom(types.Natives).Draw(t, "scalar")
}

// drawValue makes a value. With forJSON it avoids what JSON cannot carry: NaN, infinities, and
// decimals that are not a double's digits.
func drawValue(t *rapid.T, typ *types.Type, forJSON bool) []byte {
	if typ.IsScalar() {
		return drawScalar(t, typ, forJSON)
	}
	count := max(len(typ.Params), typ.Dimension)
	if typ.IsCollection() {
		count *= rapid.IntRange(0, 3).Draw(t, "size")
	}
	elements := make([][]byte, count)
	for i := range elements {
		nullable := typ.Kind == types.KindTuple || typ.Kind == types.KindUDT
		if !nullable || rapid.IntRange(0, 3).Draw(t, "null") > 0 {
			elements[i] = drawValue(t, typ.ElementType(i), forJSON)
		}
	}
	return typ.Pack(typ.Sort(elements))
}

func drawScalar(t *rapid.T, typ *types.Type, forJSON bool) []byte {
	n := rapid.Int64().Draw(t, "n")
	f := rapid.Float32().Draw(t, "f")
	if !forJSON && n%5 == 0 {
		f = float32(rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)}).
			Draw(t, "special"))
	}
	var text string
	switch typ {
	case types.Text:
		text = rapid.String().Draw(t, "text")
	case types.ASCII:
		text = rapid.StringMatching(`[\x00-\x7f]{0,5}`).Draw(t, "ascii")
	case types.Blob:
		text = rapid.StringMatching(`([0-9a-f]{2}){0,4}`).Draw(t, "hex")
	case types.Boolean:
		return types.BoolValue(n%2 == 0)
	case types.Timestamp:
		if forJSON {
			n %= 5e13 // Cassandra cannot read its own JSON for a year outside 1 to 9999.
		}
		return types.BigIntValue(n)
	case types.Float:
		return types.FloatValue(f)
	case types.Double:
		return types.DoubleValue(float64(f) / 3)
	case types.VarInt:
		text = rapid.StringMatching(`-?[0-9]{1,30}`).Draw(t, "digits")
	case types.Decimal:
		text = strconv.FormatInt(n, 10) + "e" + strconv.Itoa(rapid.IntRange(-30, 30).Draw(t, "exponent"))
		if forJSON {
			text = types.Double.Plain(types.DoubleValue(float64(n % 1e6)))
		}
	case types.UUID:
		return append(types.BigIntValue(n), types.FloatValue(f)[0], 0, 0, 0, 0, 0, 0, 1)
	case types.TimeUUID:
		return types.TimeUUIDValue(n%1e17, rapid.Uint64().Draw(t, "node"))
	case types.Inet:
		return rapid.SampledFrom([][]byte{
			types.IntValue(int32(n)), append(types.BigIntValue(n), types.BigIntValue(n<<16)...),
		}).Draw(t, "address")
	case types.Date:
		return types.DateValue(n)
	case types.Time:
		return types.BigIntValue(int64(uint64(n) % 86400e9))
	case types.Duration:
		return types.Period{Months: n % 1000, Days: n % 77, Nanos: n / 2}.Value()
	default:
		return typ.IntegerValue(n)
	}
	v, err := typ.Parse(text)
	if err != nil {
		t.Fatalf("%s %q: %v", typ, text, err)
	}
	return v
}

func TestOrderIsTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 2)
		values := [][]byte{{}}
		for range 6 {
			values = append(values, drawValue(t, typ, false))
		}
		slices.SortFunc(values, typ.Compare)
		for i, a := range values {
			for _, b := range values[i:] {
				order := typ.Compare(a, b)
				if order > 0 || cmp.Compare(order, 0) != -cmp.Compare(typ.Compare(b, a), 0) {
					t.Fatalf("%s: %s and %s are out of order", typ, typ.Literal(a), typ.Literal(b))
				}
			}
		}
	})
}

func TestLiteralsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 3)
		v := drawValue(t, typ, false)
		if got, err := evaluate(typ.Literal(v), typ); err != nil || !bytes.Equal(got, v) {
			t.Fatalf("%s %s reads back as %s (%v)", typ, typ.Literal(v), typ.Literal(got), err)
		}
		if valid, err := typ.Validate(v); err != nil || !bytes.Equal(valid, v) {
			t.Fatalf("%s %s does not validate: %v", typ, typ.Literal(v), err)
		}
	})
}

func TestJSONReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 3)
		v := drawValue(t, typ, true)
		if got, err := evaluate("from_json(?)", typ, typ.JSON(v)); err != nil || !bytes.Equal(got, v) {
			t.Fatalf("%s %s reads back as %s (%v)", typ, typ.JSON(v), typ.JSON(got), err)
		}
	})
}

func TestDecimalDivisionAgreesWithFractions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawScalar(t, types.Decimal, false), drawScalar(t, types.Decimal, false)
		fraction := func(v []byte) *big.Rat {
			r, _ := new(big.Rat).SetString(types.Decimal.Plain(v))
			return r
		}
		x, y := fraction(a), fraction(b)
		if y.Sign() == 0 {
			return
		}
		quotient, err := evaluate("(decimal)? / (decimal)?", types.Decimal, a, b)
		exact := new(big.Rat).Quo(x, y)
		gap := new(big.Rat).Sub(fraction(quotient), exact)
		if err != nil || gap.Abs(gap).Cmp(new(big.Rat).SetFloat64(1e-32)) > 0 {
			t.Fatalf("%s / %s is %s (%v)", x, y, types.Decimal.Plain(quotient), err)
		}
		rest, err := evaluate("(decimal)? % (decimal)?", types.Decimal, a, b)
		whole := new(big.Rat).SetInt(new(big.Int).Quo(exact.Num(), exact.Denom()))
		if err != nil || fraction(rest).Cmp(x.Sub(x, whole.Mul(whole, y))) != 0 {
			t.Fatalf("the remainder is %s, want %s (%v)", types.Decimal.Plain(rest), x, err)
		}
	})
}

var atoms = []string{
	"n", "price", `"Note"`, "at", "scores", "id", "null", "0", "-1", "2",
	"2147483648", "-9223372036854775808", "1e400", "0.5", "NaN",
	"''", "'a'", "'2026-01-31'", "0x", "0x00000001", "true", "1mo", "-3ns",
	"0s", "[]", "{}", "[1, 2]", "(int)null", "blob_as_decimal(0x)",
}

func drawSelector(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	inner := func() string { return drawSelector(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) }
	switch rapid.IntRange(0, 9).Draw(t, "form") {
	case 0, 1:
		return "(" + inner() + rapid.SampledFrom([]string{" + ", " - ", " * ", " / ", " % "}).Draw(t, "op") + inner() +
			")"
	case 2:
		return "cast(" + inner() + " as " + rapid.SampledFrom(types.Natives).Draw(t, "type").Name + ")"
	case 3:
		return "(" + drawType(t, 1).String() + ")" + inner()
	case 4:
		form := rapid.SampledFrom([]string{
			"[%s, %s]", "{%s, %s}", "{%s: %s}", "(%s, %s)", "%s[%s]", "%s[%s..]", "- (%s, %s)",
		}).Draw(t, "shape")
		return fmt.Sprintf(form, inner(), inner())
	}
	args := make([]string, rapid.SampledFrom([]int{1, 1, 1, 2, 2, 3, 0}).Draw(t, "arity"))
	for i := range args {
		args[i] = inner()
	}
	names := FunctionNames()
	if rapid.Bool().Draw(t, "no conversions") {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "blob") })
	}
	return rapid.SampledFrom(names).Draw(t, "function") + "(" + strings.Join(args, ", ") + ")"
}

func TestAnySelectorIsAnsweredOrRefusedWithAHint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := drawSelector(t, 3)
			_, _, asSelector := selectOne(text)
			_, asValue := evaluate(text, drawType(t, 1))
			for _, err := range []error{asSelector, asValue} {
				if err == nil {
					continue
				}
				refusal := fault.From(err)
				if refusal.Class != fault.Syntax && (refusal.Hint == "" || refusal.Offset == fault.NoOffset) {
					t.Fatalf("%s: %+v", text, *refusal)
				}
			}
		}
	})
}

// FuzzTerms reads any text as a value of many types and as a selector. It must be refused cleanly,
// or give a value whose literal reads back.
func FuzzTerms(f *testing.F) {
	for _, seed := range []string{
		"{'a': [1, 2], 'b': []}", "(1, 'x')", "{street: 'Mill', zip: -4}",
		"1 + 2 * -3.5e2 % 7", "1 - 2", "'2026-08-29' - 1y2mo",
		"cast(now() as text)", "blob_as_duration(0x020406)",
		`from_json('{"1": ["2"]}')`, "mask_inner('abc', 1, 1, '#')",
		"exp((decimal) 2.5)", "floor(at, 1mo, '2020-01-31')", "writetime(scores['a'..])",
		"collection_avg([n, 1, price])", "'POINT (1 2)'",
	} {
		f.Add(seed)
	}
	receivers := append([]*types.Type{
		types.MapOf(types.Text, types.ListOf(types.Int).Freeze()), types.TupleOf(types.Int, types.Text), address,
		types.SetOf(types.Double), types.VectorOf(types.Float, 2), types.Point, types.DateRange,
	}, types.Natives...)
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := selectOne(text); err != nil && fault.From(err).Class == fault.Internal {
			t.Fatalf("SELECT %s: %v", text, err)
		}
		for _, typ := range receivers {
			v, err := evaluate(text, typ)
			if err != nil {
				if fault.From(err).Class == fault.Internal {
					t.Fatalf("%s as %s: %v", text, typ, err)
				}
				continue
			}
			_, _ = typ.Format(v), typ.JSON(v)
			if again, err := evaluate(typ.Literal(v), typ); err != nil || typ.Compare(again, v) != 0 {
				t.Fatalf("%s as %s is %s, which reads back as %s (%v)",
					text, typ, typ.Literal(v), typ.Literal(again), err)
			}
		}
	})
}
