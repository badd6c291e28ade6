package compaction

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
)

const (
	classPackage = "org.apache.cassandra.db.compaction."
	expiryChecks = "expired_sstable_check_frequency_seconds"
)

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
	// IsLoose is set if Cassandra would refuse the value of an option.
	IsLoose bool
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
		r.hint = fmt.Sprintf("%s%s takes %s.", suggest.Phrase(unknown[0], r.known), class,
			strings.Join(r.known[1:], ", "))
		r.failf("Properties specified [%s] are not understood by %s", strings.Join(unknown, ", "), class)
	}
	if len(unknown) > 1 {
		r.err.Differs = difference.SeveralMistakes
	}
	if r.err != nil {
		return nil, r.err
	}
	strategy.Common().IsLoose = r.isLoose
	return strategy, nil
}

// HasSmallUnit reports whether a unit of time is valid only if it is written in capital letters.
func HasSmallUnit(options map[string]string) bool {
	isSmall := func(text string, choices []string) bool {
		return !slices.Contains(choices, text) && slices.Contains(choices, strings.ToUpper(text))
	}
	return isSmall(options["compaction_window_unit"], windowUnits) ||
		isSmall(options["timestamp_resolution"], resolutions)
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
	r.hint = "The thresholds are the least and the most SSTables in one compaction. The defaults are 4 and 32."
	switch {
	case c.minThreshold == 0 || c.maxThreshold == 0:
		r.failf("Disabling compaction by setting compaction thresholds to 0 has been removed, " +
			"set the compaction option 'enabled' to false instead.")
	case c.minThreshold == 1:
		r.failf("Min compaction threshold cannot be less than 2 (got 1)")
	case c.minThreshold > c.maxThreshold:
		r.failf("Min compaction threshold (got %d) cannot be greater than max compaction threshold (got %d)",
			c.minThreshold, c.maxThreshold)
	}
	return c
}
