package units

import (
	"math"
	"testing"
)

func TestSpansOfTime(t *testing.T) {
	for text, want := range map[string]int64{
		"11d": 11 * Day, "1h30m": 90 * Minute, "1.5H": 90 * Minute,
		"250ms": 250 * Millisecond, "0": 0, "5 s": 5 * Second,
		"99999999999999999999d": math.MaxInt64,
	} {
		if got, ok := ParseTime(text); !ok || got != want {
			t.Errorf("%s: got %d, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "5", "d", "5y", "-5s", "1..2s", "5s!", "1e3s", "5MiB", "5s3"} {
		if got, ok := ParseTime(text); ok {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}

func TestPrinting(t *testing.T) {
	for _, c := range [][2]string{
		{Time(0), "0s"}, {Time(-5 * Second), "-5s"}, {Time(Day + 90*Minute), "1d1h30m"},
		{TimeInWords(0), "0 seconds"}, {TimeInWords(Day + 30*Minute), "1 day 30 minutes"},
		{Size(1023), "1023 bytes"}, {Size(4936), "4.82 KiB"},
		{Size(1 << 20), "1 MiB"}, {ExactSize(1536 * KiB), "1536KiB"},
		{Number(999), "999"}, {Number(1000), "1,000"}, {Number(-123456), "-123,456"}, {Number(1234567), "1,234,567"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	if got, ok := ParseSize("64mib"); !ok || got != 64*MiB {
		t.Errorf("64mib is %d, %v", got, ok)
	}
}

func TestLatencyRoundsAsThePageDoes(t *testing.T) {
	for micros, want := range map[int64]string{
		0: "0 ms", 125: "0.13 ms", 1043: "1.04 ms", 1295: "1.3 ms", 44_038: "44 ms", 160_450: "160.5 ms",
	} {
		if got := Latency(micros); got != want {
			t.Errorf("%d µs is %s, want %s", micros, got, want)
		}
	}
}
