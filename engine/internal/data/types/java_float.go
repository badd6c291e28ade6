package types

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// javaFloat prints a number as Java 17 does: 3.0, 1.0E10.
func javaFloat(f float64, bits int) string {
	sign := ""
	if math.Signbit(f) {
		sign, f = "-", -f
	}
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 0):
		return sign + "Infinity"
	case f == 0:
		return sign + "0.0"
	}
	digits, scale := javaDigits(f, bits)
	before, suffix := len(digits)+scale, ""
	if before < -2 || before > 7 {
		before, suffix = 1, "E"+strconv.Itoa(before-1)
	}
	digits = strings.Repeat("0", max(1-before, 0)) + digits + strings.Repeat("0", max(before-len(digits), 0))
	before = max(before, 1)
	fraction := digits[before:]
	if fraction = strings.TrimRight(fraction, "0"); fraction == "" {
		fraction = "0"
	}
	return sign + digits[:before] + "." + fraction + suffix
}

// javaDigits writes a positive number as digits × 10^scale. Java 17 sometimes gives more digits than are needed to
// read the number back: the float 2147483648 is 2.14748365E9.
func javaDigits(f float64, bits int) (digits string, scale int) {
	significantBits, leastPower := 53, -1074
	if bits == 32 {
		significantBits, leastPower = 24, -149
	}
	power := math.Ilogb(f)
	if power <= 62 && f == math.Trunc(f) {
		scale = int(float64(max(power-significantBits-1, 0)) * math.Log10(2))
		unit := uint64(math.Pow10(scale))
		return strconv.FormatUint((uint64(f)+unit/2)/unit, 10), scale
	}
	// The digits may be wrong by less than half of the step to the next number, or a quarter at a power of two.
	marginPower := max(power-significantBits+1, leastPower) - 1
	if f == math.Ldexp(1, power) {
		marginPower--
	}
	return digitsWithin(f, marginPower)
}

// digitsWithin adds digits until they are less than 2^marginPower away from the number.
func digitsWithin(f float64, marginPower int) (digits string, scale int) {
	// Java finds the first digit's place with the tangent of log10 at 1.5. It can be one too high, and that digit is 0.
	half, power := math.Frexp(f)
	first := int(math.Floor((2*half-1.5)/(1.5*math.Ln10) + math.Log10(1.5) + float64(power-1)*math.Log10(2)))
	// One factor makes whole numbers of the number, its margin and the unit of its first digit.
	margin, unit := powers(marginPower-first, -first), powers(first-marginPower, first)
	rest := new(big.Int).Mul(margin, big.NewInt(int64(math.Ldexp(f, -marginPower))))
	ten := big.NewInt(10)
	usesLongs := rest.IsInt64() && new(big.Int).Mul(unit, ten).IsInt64()
	var number uint64
	var digit, toNext, sum big.Int
	for scale = first; ; scale-- {
		digit.QuoRem(rest, unit, rest)
		number = 10*number + digit.Uint64()
		toNext.Sub(unit, rest)
		downFits, upFits := rest.Cmp(margin) < 0, toNext.Cmp(margin) < 0
		if usesLongs && downFits && sum.Mul(margin, ten).IsInt64() && !sum.Mul(sum.Add(rest, margin), ten).IsInt64() {
			upFits = false // Java's test overflows a long.
		}
		needsSecondDigit := scale == first && (first < -3 || first > 7)
		if (downFits || upFits) && !needsSecondDigit {
			if nearer := rest.Cmp(&toNext); upFits && (!downFits || nearer > 0 || nearer == 0 && number%2 == 1) {
				number++
			}
			return strconv.FormatUint(number, 10), scale
		}
		rest.Mul(rest, ten)
		margin.Mul(margin, ten)
	}
}

// powers is 2^twos × 5^fives. A negative exponent counts as 0.
func powers(twos, fives int) *big.Int {
	n := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(max(fives, 0))), nil)
	return n.Lsh(n, uint(max(twos, 0)))
}
