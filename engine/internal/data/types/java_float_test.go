package types

import (
	"strconv"
	"strings"
	"testing"
)

// Java 17 printed each of these texts. Many have another last digit than the shortest text has.
func TestFloatsPrintAsInJava(t *testing.T) {
	for bits, texts := range map[int]string{
		32: "0.0 -0.0 0.1 100.0 9999999.0 1.0E7 2.14748365E9 1.4E-45 9.8E-45 1.0E-43 9.6714065E24 4.6993264E25 " +
			"-5.9214226E-16 3.4028235E38 NaN -Infinity",
		64: "0.001 9.921043198851474E-4 0.0053740753792226315 4.6566128730773926E-10 4.9E-324 1.0E-323 1234.5 " +
			"3.6520677143846423E25 1.9999999999999998E23 1.7976931348623157E308",
	} {
		for want := range strings.FieldsSeq(texts) {
			f, err := strconv.ParseFloat(want, bits)
			if got := javaFloat(f, bits); err != nil || got != want {
				t.Errorf("%s in %d bits prints as %s (%v)", want, bits, got, err)
			}
		}
	}
}
