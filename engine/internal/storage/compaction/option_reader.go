package compaction

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/spelling"
)

// optionReader keeps the first fault, and notes which names the strategy knows.
type optionReader struct {
	options map[string]string
	known   []string
	err     *fault.Error
	// hint goes with the next fault. Reading an option sets it.
	hint string
	// isLoose is set by a value that Cassandra refuses, and that is accepted here.
	isLoose bool
}

func (r *optionReader) failf(format string, args ...any) { r.failUnlikef("", format, args...) }

func (r *optionReader) failUnlikef(id difference.ID, format string, args ...any) {
	if r.err == nil {
		r.err = fault.Configuration.Errorf(format, args...).Hintf("%s", r.hint).Unlike(id)
	} else {
		r.err.Differs = cmp.Or(r.err.Differs, difference.SeveralMistakes)
	}
}

func (r *optionReader) text(name string) (value string, given bool) {
	r.known = append(r.known, name)
	value, given = r.options[name]
	return value, given
}

// integer reads a number of 32 bits or, for a time or a size, of 64 bits.
func (r *optionReader) integer(name string, fallback, least int64) int64 {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	r.hint = fmt.Sprintf("Give a whole number without a unit. The default is %d.", fallback)
	bits := 32
	if slices.Contains([]string{"min_sstable_size", "tombstone_compaction_interval", expiryChecks}, name) {
		bits = 64
	}
	switch n, err := strconv.ParseInt(text, 10, bits); {
	case strings.HasSuffix(name, "_threshold") && (err != nil || n < 0):
		r.failf("Invalid value %s for '%s' compaction sub-option - must be an integer", text, name)
	case err != nil && name == expiryChecks && least > 0:
		r.failf("%s is not a parsable long (base10) for %s", text, name)
	case err != nil:
		r.failf("%s is not a parsable int (base10) for %s", text, name)
	case n < least:
		r.failf(tooSmall(name, least), name, n)
	default:
		r.isLoose = r.isLoose || strings.HasSuffix(name, "_threshold") && text[0] == '+'
		return n
	}
	return fallback
}

// tooSmall is the format of a refusal, which takes the name and the number.
func tooSmall(name string, least int64) string {
	switch {
	case name == "compaction_window_size":
		return "%[2]d must be greater than 1 for %[1]s"
	case name == "base_shard_count" || name == expiryChecks && least > 0:
		return "Invalid configuration, %s should be positive: %d"
	case name == expiryChecks:
		return "%s must not be negative, but was %d"
	case name == "tombstone_compaction_interval":
		return "%s must be greater than 0, but was %d"
	case least == 0:
		return "%s must be non negative: %d"
	}
	return "%s must be larger than 0, but was %d"
}

func (r *optionReader) fraction(name string, fallback float64) float64 {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	r.hint = fmt.Sprintf("Give a number. The default is %v.", fallback)
	switch n, err := spelling.ParseDouble(text); {
	case math.IsNaN(n):
		r.failUnlikef(difference.StrictOption, "%s is not a parsable float for %s", text, name)
	case name == "sstable_growth" && err != nil:
		r.failUnlikef(difference.StrictOption, "%s is not a valid number between 0 and 1: %s", name, text)
	case name == "sstable_growth" && (n < 0 || n > 1):
		r.failf("%s %s must be between 0 and 1", name, text)
	case err != nil && name == "tombstone_threshold":
		r.failf("%s is not a parsable int (base10) for %s", text, name)
	case err != nil:
		r.failf("%s is not a parsable float for %s", text, name)
	case n < 0 && name == "tombstone_threshold":
		r.failf("%s must be greater than 0, but was %f", name, n)
	case n < 0:
		r.failUnlikef(difference.StrictOption, "%s must be greater than 0, but was %f", name, n)
	default:
		return n
	}
	return fallback
}

func (r *optionReader) size(name string, fallback int64) int64 {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	r.hint = "Write a size with the unit KiB, MiB or GiB, such as '160MiB'."
	bytes, ok := units.ParseSize(text)
	switch hasUnit := strings.HasSuffix(text, "B"); {
	case ok && (hasUnit || bytes > 0 || name != "target_sstable_size"):
		r.isLoose = r.isLoose || !hasUnit
		return bytes
	case hasUnit:
		r.failUnlikef(difference.StrictOption, "%s is not a valid size in bytes for %s", text, name)
	case name == "min_sstable_size":
		r.failf("%s is not a valid size in bytes for %s", text, name)
	default:
		r.failf("%s %s is not a valid size in bytes: %[2]s does not end in unit B", name, text)
	}
	return fallback
}

func (r *optionReader) boolean(name string, fallback bool) bool {
	text, given := r.text(name)
	if !given {
		return fallback
	}
	if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		r.hint = "Write true or false."
		const format = "'%s' should be either 'true' or 'false', not '%s'"
		switch name {
		case "enabled":
			r.failf("enabled should either be 'true' or 'false', not %s", text)
		case "single_sstable_uplevel": // Cassandra takes any other text for false.
		case "unsafe_aggressive_sstable_expiration":
			r.failf("%s is not 'true' or 'false' (%s)", name, text)
		case "log_all":
			r.failf("'log_all' should either be 'true' or 'false', not %s", text)
		case onlyPurgeRepaired:
			r.failUnlikef(difference.StrictOption, format, name, text)
		default:
			r.failf(format, name, text)
		}
	}
	return strings.EqualFold(text, "true")
}

// choice is the index of the option's value among choices, of which the first is the default.
func (r *optionReader) choice(name string, choices ...string) int {
	text, given := r.text(name)
	i := slices.Index(choices, strings.ToUpper(text))
	if !given || i >= 0 {
		return max(i, 0)
	}
	r.hint = "The choices are " + strings.Join(choices, ", ") + "."
	switch name {
	case "provide_overlapping_tombstones":
		r.failf("Invalid value %s for '%s' compaction sub-option - must be one of the following [%s].",
			strings.ToUpper(text), name, strings.Join(choices, ", "))
	case "overlap_inclusion_method":
		r.failf("Invalid overlap inclusion method %s. The valid options are [NONE, SINGLE, TRANSITIVE].", text)
	default:
		r.failf("%s is not valid for %s", text, name)
	}
	return 0
}
