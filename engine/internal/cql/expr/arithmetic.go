package expr

import (
	"math"
	"math/big"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/types"
)

var numberTypes = []*types.Type{
	types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double, types.Decimal,
	types.VarInt, types.Counter,
}

// The errors of arithmetic, in Java's words. They are shared, so failure makes a copy for each caller.
var (
	errDivideByZero    = fault.FunctionFailure.Errorf("/ by zero").Hintf(zeroHint)
	errBigDivideByZero = fault.FunctionFailure.Errorf("BigInteger divide by zero").Hintf(zeroHint)
	errNaN             = fault.FunctionFailure.Errorf("A NaN cannot be converted into a decimal").Hintf(finiteHint)
	errInfinite        = fault.FunctionFailure.Errorf("An infinite number cannot be converted into a decimal").
				Hintf(finiteHint)
)

const (
	zeroHint   = "The divisor is zero. Only float and double can be divided by zero, which gives Infinity or NaN."
	finiteHint = "Only float and double hold NaN and Infinity. Work in doubles, with CAST(… AS double)."
)

func (l library) addOperators() {
	for _, left := range numberTypes {
		for _, right := range numberTypes {
			result := widerType(left, right)
			for _, op := range []byte("+-*/%") {
				l.addOperator(op, result, left, right, func(_ *Env, a, b []byte) ([]byte, error) {
					return calculate(op, result, number{left, a}, number{right, b})
				})
			}
		}
		l.add(negation, func(_ *Env, args [][]byte) ([]byte, error) {
			return number{left, args[0]}.negated()
		}, left, left)
	}
	for _, t := range []*types.Type{types.Timestamp, types.Date} {
		l.addOperator('+', t, t, types.Duration, func(e *Env, a, b []byte) ([]byte, error) {
			return e.shift(t, a, types.PeriodOf(b), 1)
		})
		l.addOperator('-', t, t, types.Duration, func(e *Env, a, b []byte) ([]byte, error) {
			return e.shift(t, a, types.PeriodOf(b), -1)
		})
	}
	join := func(_ *Env, a, b []byte) ([]byte, error) { return append(append([]byte{}, a...), b...), nil }
	l.addOperator('+', types.Text, types.Text, types.Text, join)
	l.addOperator('+', types.Text, types.Text, types.ASCII, join)
	l.addOperator('+', types.Text, types.ASCII, types.Text, join)
	l.addOperator('+', types.ASCII, types.ASCII, types.ASCII, join)
}

type operator func(e *Env, a, b []byte) ([]byte, error)

func (l library) addOperator(op byte, result, left, right *types.Type, apply operator) {
	l.add(string(op), func(e *Env, args [][]byte) ([]byte, error) {
		v, err := apply(e, args[0], args[1])
		if err != nil {
			return nil, failure(err, "the operation '%s %c %s' failed: ", left, op, right)
		}
		return v, nil
	}, result, left, right)
}

// Add is + on two numbers or texts of one type.
func Add(e *Env, t *types.Type, a, b []byte) ([]byte, error) {
	overloads := builtins()["+"]
	f := overloads[slices.IndexFunc(overloads, func(f *function) bool { return f.params[0] == t && f.params[1] == t })]
	if err := e.Budget.Spend(f.steps([][]byte{a, b})); err != nil {
		return nil, err
	}
	return f.call(e, [][]byte{a, b})
}

// failure reports what went wrong inside a function, after a prefix. A Limit stays as it is.
func failure(cause error, prefix string, args ...any) error {
	known := fault.From(cause)
	if known.Class == fault.Limit || slices.Contains(known.Subject, types.NotAboutJSON) {
		return cause
	}
	return fault.FunctionFailure.Errorf(prefix+"%s", append(args, cause)...).Hintf("%s", known.Hint).
		Unlike(known.Differs)
}

// widerType is the type of an operation's result: as wide as the wider operand, and fractional if
// either is.
func widerType(left, right *types.Type) *types.Type {
	whole := []*types.Type{types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.VarInt}
	fractional := []*types.Type{types.Float, types.Float, types.Float, types.Double, types.Decimal}
	width := func(t *types.Type) int {
		if t == types.Counter {
			t = types.BigInt
		}
		return max(slices.Index(whole, t), slices.Index(fractional, t))
	}
	if left.IsInteger() && right.IsInteger() {
		return whole[max(width(left), width(right))]
	}
	return fractional[max(width(left), width(right))]
}

func calculate(op byte, result *types.Type, a, b number) ([]byte, error) {
	switch result {
	case types.Float:
		// A double holds the exact result closely enough that rounding it gives the float's.
		return types.FloatValue(float32(calculateFloat(op, float64(a.float32()), float64(b.float32())))), nil
	case types.Double:
		return types.DoubleValue(calculateFloat(op, a.float64(), b.float64())), nil
	case types.Decimal:
		return calculateDecimal(op, a, b)
	case types.VarInt:
		return calculateVarInt(op, types.BigInteger(a.bytes), types.BigInteger(b.bytes))
	}
	x, y := a.int64(), b.int64()
	switch {
	case op == '+':
		x += y
	case op == '-':
		x -= y
	case op == '*':
		x *= y
	case y == 0:
		return nil, errDivideByZero
	case op == '/':
		x /= y
	default:
		x %= y
	}
	return result.IntegerValue(x), nil
}

func calculateFloat(op byte, x, y float64) float64 {
	switch op {
	case '+':
		return x + y
	case '-':
		return x - y
	case '*':
		return x * y
	case '/':
		return x / y
	default:
		return math.Mod(x, y)
	}
}

func calculateVarInt(op byte, x, y *big.Int) ([]byte, error) {
	switch {
	case op == '+':
		x.Add(x, y)
	case op == '-':
		x.Sub(x, y)
	case op == '*':
		x.Mul(x, y)
	case y.Sign() == 0:
		return nil, errBigDivideByZero
	case op == '/':
		x.Quo(x, y)
	default:
		x.Rem(x, y)
	}
	return types.VarIntValue(x)
}
