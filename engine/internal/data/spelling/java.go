package spelling

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// JavaSet writes names as Cassandra's messages write a set of them.
func JavaSet(names []string) string {
	return "[" + strings.Join(InHashOrder(names, textHash), ", ") + "]"
}

// InHashOrder sorts names as a hash table of Java does. Some of Cassandra's messages show that order.
func InHashOrder(names []string, hash func(string) uint32) []string {
	buckets := uint32(16)
	for len(names) > int(buckets)*3/4 {
		buckets *= 2
	}
	bucketOf := func(name string) uint32 { return (hash(name) ^ hash(name)>>16) % buckets }
	names = slices.Clone(names)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(bucketOf(a), bucketOf(b)) })
	return names
}

func textHash(name string) (hash uint32) {
	for _, unit := range utf16.Encode([]rune(name)) {
		hash = 31*hash + uint32(unit)
	}
	return hash
}

// BytesHash is the hash of a name that Cassandra keeps as bytes, such as that of a column or a field.
func BytesHash(name string) uint32 {
	hash := uint32(1)
	for _, b := range slices.Backward([]byte(name)) {
		hash = 31*hash + uint32(int8(b))
	}
	return hash
}

// ParseDouble reads a number as Java does, which allows spaces around it and the letter f or d after it.
func ParseDouble(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if last := len(text) - 1; last > 0 && strings.ContainsAny(text[last:], "fFdD") {
		text = text[:last]
	}
	return strconv.ParseFloat(text, 64)
}
