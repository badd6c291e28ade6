package compaction

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/base/units"
)

const classPackage = "org.apache.cassandra.db.compaction."

var classNames = []string{
	"SizeTieredCompactionStrategy", "LeveledCompactionStrategy",
	"TimeWindowCompactionStrategy", "UnifiedCompactionStrategy",
}

// Common is the options that every strategy takes.
type Common struct {
	Enabled                    bool
	minThreshold, maxThreshold int
	tombstoneThreshold         float64
	tombstoneIntervalSeconds   int64
	uncheckedTombstones        bool
	OnlyPurgeRepaired          bool
	// Garbage has every compaction also drop what other SSTables hide, as nodetool garbagecollect does.
	Garbage Granularity
}

// Parse validates a table's compaction option.
func Parse(options map[string]string) (Strategy, error) {
	r := &optionReader{options: options}
	class, given := r.text("class")
	if !given {
		return nil, fault.Configuration.Errorf("Missing sub-option 'class' for the 'compaction' option").
			Hintf("Name a strategy, such as {'class': 'SizeTieredCompactionStrategy'}.")
	}
	class = strings.TrimPrefix(class, classPackage)
	constructors := []func(*optionReader, Common) Strategy{newSizeTiered, newLeveled, newTimeWindow, newUnified}
	i := slices.Index(classNames, class)
	if i < 0 {
		return nil, fault.Configuration.Errorf("Unable to find compaction strategy class '%s'", qualified(class)).
			Hintf("%sThe strategies are %s.", suggest.Phrase(class, classNames), strings.Join(classNames, ", "))
	}
	strategy := constructors[i](r, readCommon(r, hasThresholds(class)))
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(options)), func(name string) bool {
		return slices.Contains(r.known, name)
	})
	if len(unknown) > 0 {
		r.failf("Properties specified [%s] are not understood by %s", strings.Join(unknown, ", "), class)
		r.err.Hint = suggest.Phrase(unknown[0], r.known)
	}
	if r.err != nil {
		return nil, r.err.Hintf("%s%s takes %s.", r.err.Hint, class, strings.Join(r.known[1:], ", "))
	}
	return strategy, nil
}

// IsCommonOption reports whether a name is among the options that are not particular to one strategy.
func IsCommonOption(name string) bool {
	r := &optionReader{}
	readCommon(r, true)
	return slices.Contains(r.known, name)
}

// Normalize adds the defaults and the full class name to valid options, as DESCRIBE prints them.
func Normalize(options map[string]string) map[string]string {
	normal := map[string]string{}
	if hasThresholds(options["class"]) {
		normal["min_threshold"], normal["max_threshold"] = "4", "32"
	}
	maps.Copy(normal, options)
	normal["class"] = qualified(options["class"])
	return normal
}

func hasThresholds(class string) bool { return !strings.HasSuffix(class, "UnifiedCompactionStrategy") }

func qualified(class string) string {
	if strings.Contains(class, ".") {
		return class
	}
	return classPackage + class
}

func readCommon(r *optionReader, thresholds bool) Common {
	c := Common{
		Enabled:                  r.boolean("enabled", true),
		tombstoneThreshold:       r.fraction("tombstone_threshold", 0.2),
		tombstoneIntervalSeconds: r.integer("tombstone_compaction_interval", 86400, 0),
		uncheckedTombstones:      r.boolean("unchecked_tombstone_compaction", false),
		OnlyPurgeRepaired:        r.boolean(onlyPurgeRepaired, false),
	}
	r.boolean("log_all", false)
	c.Garbage = Granularity(r.choice("provide_overlapping_tombstones", "NONE", "ROW", "CELL"))
	if !thresholds {
		return c
	}
	c.minThreshold, c.maxThreshold = int(r.integer("min_threshold", 4, 0)), int(r.integer("max_threshold", 32, 0))
	switch {
	case c.minThreshold == 0 || c.maxThreshold == 0:
		r.failf("Disabling compaction by setting compaction thresholds to 0 has been removed, " +
			"set the compaction option 'enabled' to 'false' instead.")
	case c.minThreshold == 1:
		r.failf("Min compaction threshold cannot be less than 2 (got 1)")
	case c.minThreshold > c.maxThreshold:
		r.failf("Min compaction threshold (got %d) cannot be greater than max compaction threshold (got %d)",
			c.minThreshold, c.maxThreshold)
	}
	return c
}

// optionReader keeps the first fault, and notes which names the strategy knows.
type optionReader struct {
	options map[string]string
	known   []string
	err     *fault.Error
}

func (r *optionReader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fault.Configuration.Errorf(format, args...)
	}
}

func (r *optionReader) text(name string) (value string, given bool) {
	r.known = append(r.known, name)
	value, given = r.options[name]
	return value, given
}

func (r *optionReader) integer(name string, fallback, least int64) int64 {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil && strings.HasSuffix(name, "_threshold"):
		r.failf("Invalid value %s for '%s' compaction sub-option - must be an integer", text, name)
	case err != nil || n > math.MaxInt32 && name != "min_sstable_size":
		r.failf("%s is not a parsable int (base10) for %s", text, name)
	case n < least && name == "compaction_window_size":
		r.failf("%d must be greater than 1 for %s", n, name)
	case n < least && name == "base_shard_count":
		r.failf("Invalid configuration, %s should be positive: %d", name, n)
	case n < least && least == 0:
		r.failf("%s must be non negative: %d", name, n)
	case n < least:
		r.failf("%s must be larger than %d, but was %d", name, least-1, n)
	default:
		return n
	}
	return fallback
}

func (r *optionReader) fraction(name string, fallback float64) float64 {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) {
		r.failf("%s is not a parsable float for %s", text, name)
	} else if n < 0 {
		r.failf("%s must be greater than 0, but was %f", name, n)
	}
	return n
}

func (r *optionReader) size(name string, fallback int64) int64 {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	bytes, ok := units.ParseSize(text)
	if !ok {
		r.failf("%s is not a valid size in bytes for %s", text, name)
		return fallback
	}
	return bytes
}

func (r *optionReader) boolean(name string, fallback bool) bool {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		switch name {
		case "enabled":
			r.failf("enabled should either be 'true' or 'false', not %s", text)
		case "single_sstable_uplevel": // Cassandra takes any other text for false.
		case "unsafe_aggressive_sstable_expiration":
			r.failf("%s is not 'true' or 'false' (%s)", name, text)
		case "log_all":
			r.failf("'log_all' should either be 'true' or 'false', not %s", text)
		default:
			r.failf("'%s' should be either 'true' or 'false', not '%s'", name, text)
		}
	}
	return strings.EqualFold(text, "true")
}

// choice is the index of the option's value among choices, of which the first is the default.
func (r *optionReader) choice(name string, choices ...string) int {
	text, given := r.text(name)
	i := slices.Index(choices, strings.ToUpper(text))
	switch {
	case !given || i >= 0:
	case name == "provide_overlapping_tombstones":
		r.failf("Invalid value %s for '%s' compaction sub-option - must be one of the following [%s].",
			strings.ToUpper(text), name, strings.Join(choices, ", "))
	default:
		r.failf("%s is not valid for %s", text, name)
	}
	return max(i, 0)
}
