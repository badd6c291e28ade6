package compaction

import (
	"math"
	"strings"
	"testing"

	"ringside/engine/internal/base/fault"
)

func TestBadOptionsAreRefusedInCassandrasWords(t *testing.T) {
	for options, want := range map[string]string{
		"":     "Missing sub-option 'class'",
		"Tidy": "class 'org.apache.cassandra.db.compaction.Tidy'",
		"SizeTiered nope=1": "Properties specified [nope] are not understood by " +
			"SizeTieredCompactionStrategy",
		"SizeTiered min_threshold=1":           "cannot be less than 2 (got 1)",
		"SizeTiered min_threshold=40":          "cannot be greater than max compaction threshold (got 32)",
		"SizeTiered min_sstable_size=-1":       "min_sstable_size must be non negative: -1",
		"SizeTiered bucket_high=0.4":           "less than or equal to the bucket_low value",
		"SizeTiered enabled=maybe":             "enabled should either be 'true' or 'false', not maybe",
		"Leveled sstable_size_in_mb=-5":        "sstable_size_in_mb must be larger than 0, but was -5",
		"Leveled compaction_window_size=4":     "are not understood by LeveledCompactionStrategy",
		"TimeWindow compaction_window_unit=WK": "WK is not valid for compaction_window_unit",
		"Unified scaling_parameters=T4,,L2":    "Scaling parameter  must match",
		"Unified scaling_parameters=L1":        "Fan factor cannot be lower than 2 in L1",
		"Unified target_sstable_size=10KiB":    "size must be at least 1.000MiB",
	} {
		parsed := map[string]string{}
		for _, word := range strings.Fields(options) {
			if name, value, isOption := strings.Cut(word, "="); isOption {
				parsed[name] = value
			} else if word == "Tidy" {
				parsed["class"] = word
			} else {
				parsed["class"] = word + "CompactionStrategy"
			}
		}
		_, err := Parse(parsed)
		if err == nil || fault.From(err).Class != fault.Configuration || !strings.Contains(err.Error(), want) ||
			fault.From(err).Hint == "" {
			t.Errorf("%s: got %v, want %s", options, err, want)
		}
	}
}

func TestUnifiedShardsFollowDensity(t *testing.T) {
	strategy, err := Parse(map[string]string{"class": "UnifiedCompactionStrategy"})
	if err != nil {
		t.Fatal(err)
	}
	const mebibyte = 1 << 20
	for density, want := range map[float64]int{99: 1, 200: 2, 399: 2, 400: 4, 4096: 4, 16384: 8, 1 << 18: 64} {
		if got := strategy.(*unified).shards(&Context{Scale: 1}, density*mebibyte); got != want {
			t.Errorf("%v MiB makes %d shards, want %d", density, got, want)
		}
	}
	if got := log2(10); math.Abs(got-math.Log2(10)) > 1e-5 {
		t.Errorf("log2(10) is %v", got)
	}
}
