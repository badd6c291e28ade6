package expr

import (
	"github.com/cockroachdb/apd/v3"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/types"
)

// A quotient keeps at least this many digits after the point and in all, and at most maxScale.
const (
	minDigits = 32
	maxScale  = 1000
)

// exact does arithmetic without rounding.
var exact = &apd.BaseContext

func calculateDecimal(op byte, a, b number) ([]byte, error) {
	x, err := decimalOperand(a)
	if err != nil {
		return nil, err
	}
	y, err := decimalOperand(b)
	if err != nil {
		return nil, err
	}
	switch {
	case op == '+':
		_, err = exact.Add(x, x, y)
	case op == '-':
		_, err = exact.Sub(x, x, y)
	case op == '*':
		_, err = exact.Mul(x, x, y)
	case y.IsZero() && op == '%' && x.IsZero():
		err = fault.FunctionFailure.Errorf("Division undefined").Hintf(zeroHint)
	case y.IsZero() && op == '%':
		err = fault.FunctionFailure.Errorf("Division by zero").Hintf(zeroHint)
	case y.IsZero():
		err = errBigDivideByZero
	case op == '/':
		firstDigit := x.NumDigits() + int64(x.Exponent) - y.NumDigits() - int64(y.Exponent)
		scale := min(max(minDigits-int32(firstDigit), -x.Exponent, -y.Exponent, minDigits), maxScale)
		x.Reduce(divide(x, y, scale, apd.RoundHalfUp))
	default:
		err = remainder(x, y)
	}
	if err != nil {
		return nil, err
	}
	return types.DecimalValue(x)
}

// decimalOperand goes through a double for all but the unbounded types, as Cassandra does. That is
// why 19.90 * 2 is 39.800.
func decimalOperand(n number) (*apd.Decimal, error) {
	if n.typ != types.Decimal && n.typ != types.VarInt {
		n = number{types.Double, types.DoubleValue(n.float64())}
	}
	return n.decimal()
}

// remainder sets x to x % y, with the scale that Java gives it.
func remainder(x, y *apd.Decimal) error {
	whole := divide(x, y, 0, apd.RoundDown)
	// The whole part takes the exponent nearest to this one that loses no digit.
	exponent := x.Exponent - y.Exponent
	if !whole.IsZero() {
		whole.Reduce(whole)
		exponent = min(exponent, whole.Exponent)
	}
	whole = divide(whole, apd.New(1, 0), -exponent, apd.RoundDown)
	if _, err := exact.Mul(whole, whole, y); err != nil {
		return err
	}
	_, err := exact.Sub(x, x, whole)
	return err
}

// divide rounds x / y to scale digits after the point, which apd's division by precision cannot do.
func divide(x, y *apd.Decimal, scale int32, rounding apd.Rounder) *apd.Decimal {
	var dividend, divisor, rest apd.BigInt
	dividend.Set(&x.Coeff)
	divisor.Set(&y.Coeff)
	shift, shifted := int64(x.Exponent-y.Exponent+scale), &dividend
	if shift < 0 {
		shift, shifted = -shift, &divisor
	}
	shifted.Mul(shifted, new(apd.BigInt).Exp(apd.NewBigInt(10), apd.NewBigInt(shift), nil))
	quotient := &apd.Decimal{Exponent: -scale, Negative: x.Negative != y.Negative}
	quotient.Coeff.QuoRem(&dividend, &divisor, &rest)
	if rest.Sign() != 0 && rounding.ShouldAddOne(&quotient.Coeff, quotient.Negative, rest.Lsh(&rest, 1).Cmp(&divisor)) {
		quotient.Coeff.Add(&quotient.Coeff, apd.NewBigInt(1))
	}
	return quotient
}
