// Package units reads and writes sizes and spans of time as Cassandra's settings and tools do.
package units

import (
	"math"
	"strconv"
	"strings"
)

// Spans of time, in microseconds.
const (
	Millisecond int64 = 1000
	Second            = 1000 * Millisecond
	Minute            = 60 * Second
	Hour              = 60 * Minute
	Day               = 24 * Hour
)

// Sizes, in bytes.
const (
	KiB int64 = 1 << (10 * (iota + 1))
	MiB
	GiB
)

type unit struct {
	suffix string
	size   int64
}

var (
	timeUnits = []unit{{"d", Day}, {"h", Hour}, {"m", Minute}, {"s", Second}, {"ms", Millisecond}}
	sizeUnits = []unit{{"GiB", GiB}, {"MiB", MiB}, {"KiB", KiB}, {"B", 1}}
)

// ParseTime reads a span such as 11d, 1.5h or 1h30m as microseconds.
func ParseTime(text string) (micros int64, ok bool) { return parse(text, timeUnits) }

// ParseSize reads a size such as 64MiB as bytes.
func ParseSize(text string) (bytes int64, ok bool) { return parse(text, sizeUnits) }

// parse returns math.MaxInt64 for a huge amount, so that callers can refuse it as too large.
func parse(text string, units []unit) (total int64, ok bool) {
	if text == "0" {
		return 0, true
	}
	ok = text != ""
	for ok && text != "" {
		rest := strings.TrimLeft(text, "0123456789.")
		number, err := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
		text = strings.TrimLeft(rest, " dhmsDHMSGKiBgkIb")
		size := sizeOf(strings.TrimSpace(rest[:len(rest)-len(text)]), units)
		ok = err == nil && size > 0
		amount := math.Round(number * float64(size))
		if amount >= float64(math.MaxInt64/2-total) {
			return math.MaxInt64, ok
		}
		total += int64(amount)
	}
	return total, ok
}

func sizeOf(suffix string, units []unit) int64 {
	for _, u := range units {
		if strings.EqualFold(u.suffix, suffix) {
			return u.size
		}
	}
	return 0
}

// Time writes a span of microseconds exactly, down to the millisecond: 10d, 1h30m, -5s.
func Time(micros int64) string {
	if micros < 0 {
		return "-" + Time(-micros)
	}
	var text strings.Builder
	for _, u := range timeUnits {
		if micros >= u.size {
			text.WriteString(strconv.FormatInt(micros/u.size, 10) + u.suffix)
			micros %= u.size
		}
	}
	if text.Len() == 0 {
		return "0s"
	}
	return text.String()
}

var timeNouns = map[string]string{"d": "day", "h": "hour", "m": "minute", "s": "second", "ms": "millisecond"}

// TimeInWords writes a span that is not negative for a sentence: 1 hour 30 minutes.
func TimeInWords(micros int64) string {
	var parts []string
	for _, u := range timeUnits {
		if n := micros / u.size; n == 1 {
			parts = append(parts, "1 "+timeNouns[u.suffix])
		} else if n > 1 {
			parts = append(parts, strconv.FormatInt(n, 10)+" "+timeNouns[u.suffix]+"s")
		}
		micros %= u.size
	}
	if len(parts) == 0 {
		return "0 seconds"
	}
	return strings.Join(parts, " ")
}

// Latency writes a short span of microseconds in milliseconds: 0.65 ms, 160.5 ms.
// It rounds as the page does, so that a sentence and the figure beside it agree.
func Latency(micros int64) string {
	step := int64(10)
	if micros >= 10*Millisecond {
		step = 100
	}
	rounded := (micros + step/2) / step * step
	return strconv.FormatFloat(float64(rounded)/float64(Millisecond), 'f', -1, 64) + " ms"
}

// ExactSize writes a size in the largest unit that divides it, as a setting is written: 64MiB.
func ExactSize(bytes int64) string {
	for _, u := range sizeUnits {
		if bytes >= u.size && bytes%u.size == 0 {
			return strconv.FormatInt(bytes/u.size, 10) + u.suffix
		}
	}
	return "0B"
}

// Size writes a measured size as nodetool does: 120 bytes, 4.82 KiB.
func Size(bytes int) string {
	for _, u := range sizeUnits[:len(sizeUnits)-1] {
		if int64(bytes) >= u.size {
			return strconv.FormatFloat(math.Round(float64(bytes)/float64(u.size)*100)/100, 'f', -1, 64) + " " + u.suffix
		}
	}
	return strconv.Itoa(bytes) + " bytes"
}

// Number writes a count with its thousands grouped: 1,200.
func Number(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
