package cluster

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/storage/store"
)

// Settings are the same on every node. Times are in microseconds, and sizes as in cassandra.yaml.
type Settings struct {
	store.Tuning
	// MemoryLimit is real bytes, and is not scaled.
	MemoryLimit    int64
	CommitLogBytes int64
	// CompactionThroughput is bytes a second, or 0 for no limit.
	CompactionThroughput   int64
	TombstoneWarnThreshold int64

	HintedHandoff, HintWindowPersistent bool
	MaxHintWindow                       int64

	WriteTimeout, CounterWriteTimeout, ReadTimeout, RangeTimeout int64
	ContentionTimeout                                            int64

	MaterializedViewsEnabled                                            bool
	BatchSizeWarnBytes, BatchSizeFailBytes, UnloggedBatchPartitionsWarn int64
}

// Setting is one name that sim set knows.
type Setting struct {
	Name, Default string
	flag          *bool
	number        *int64
	kind          settingKind
	// most is 0 for the usual limit of the kind.
	least, most int64
}

type settingKind uint8

const (
	countSetting settingKind = iota
	sizeSetting
	rateSetting
	timeSetting
)

// List gives every setting, bound to s.
func (s *Settings) List() []Setting {
	return []Setting{
		{Name: "batch_size_fail_threshold", Default: "50KiB", number: &s.BatchSizeFailBytes, kind: sizeSetting},
		{Name: "batch_size_warn_threshold", Default: "5KiB", number: &s.BatchSizeWarnBytes, kind: sizeSetting},
		{Name: "byte_scale", Default: "1024", number: &s.ByteScale, least: 1},
		{Name: "cas_contention_timeout", Default: "1s", number: &s.ContentionTimeout, kind: timeSetting},
		{
			Name: "commitlog_total_space", Default: "8GiB",
			number: &s.CommitLogBytes, kind: sizeSetting, least: units.MiB,
		},
		{Name: "compaction_throughput", Default: "64MiB/s", number: &s.CompactionThroughput, kind: rateSetting},
		{Name: "counter_write_request_timeout", Default: "5s", number: &s.CounterWriteTimeout, kind: timeSetting},
		{Name: "hint_window_persistent_enabled", Default: "true", flag: &s.HintWindowPersistent},
		{Name: "hinted_handoff_enabled", Default: "true", flag: &s.HintedHandoff},
		{Name: "key_cache_size", Default: "100MiB", number: &s.KeyCacheBytes, kind: sizeSetting},
		{Name: "materialized_views_enabled", Default: "false", flag: &s.MaterializedViewsEnabled},
		{Name: "max_hint_window", Default: "3h", number: &s.MaxHintWindow, kind: timeSetting},
		{Name: "memory_limit", Default: "512MiB", number: &s.MemoryLimit, kind: sizeSetting, least: 1, most: units.GiB},
		{Name: "memtable_flush_size", Default: "256MiB", number: &s.MemtableBytes, kind: sizeSetting, least: 1},
		{Name: "range_request_timeout", Default: "10s", number: &s.RangeTimeout, kind: timeSetting},
		{Name: "read_request_timeout", Default: "5s", number: &s.ReadTimeout, kind: timeSetting},
		{Name: "row_cache_size", Default: "0MiB", number: &s.RowCacheBytes, kind: sizeSetting},
		{Name: "tombstone_failure_threshold", Default: "100000", number: &s.TombstoneFailureThreshold},
		{Name: "tombstone_warn_threshold", Default: "1000", number: &s.TombstoneWarnThreshold},
		{
			Name:    "unlogged_batch_across_partitions_warn_threshold",
			Default: "10", number: &s.UnloggedBatchPartitionsWarn,
		},
		{Name: "write_request_timeout", Default: "2s", number: &s.WriteTimeout, kind: timeSetting},
	}
}

func defaultSettings() Settings {
	var s Settings
	for _, setting := range s.List() {
		if err := setting.parse(setting.Default); err != nil {
			panic(err)
		}
	}
	return s
}

// Set changes one setting by name.
func (s *Settings) Set(name, value string) error {
	var names []string
	for _, setting := range s.List() {
		if setting.Name == name {
			return setting.parse(value)
		}
		names = append(names, setting.Name)
	}
	return fault.Usage.Errorf("There is no setting %s here", name).
		Hintf("%sRun sim set alone to list the settings that are simulated.", suggest.Phrase(name, names))
}

// Configure changes settings on every node. The names are those that were given a value.
func (c *Cluster) Configure(settings Settings, names []string) {
	for _, n := range c.nodes {
		if slices.Contains(names, "compaction_throughput") {
			c.LimitCompaction(n, settings.CompactionThroughput)
		}
		if settings.ByteScale != c.settings.ByteScale {
			n.Compacting = nil
		}
	}
	c.settings, c.room = settings, 0
	c.wake()
}

// Value writes the current value as it could be set.
func (s Setting) Value() string {
	switch {
	case s.flag != nil:
		return strconv.FormatBool(*s.flag)
	case s.kind == sizeSetting:
		return units.ExactSize(*s.number)
	case s.kind == rateSetting:
		return units.ExactSize(*s.number) + "/s"
	case s.kind == timeSetting:
		return units.Time(*s.number)
	default:
		return strconv.FormatInt(*s.number, 10)
	}
}

func (s Setting) parse(text string) error {
	n, most, ok := s.read(text)
	switch {
	case !ok || n < s.least:
		return fault.Usage.Errorf("Invalid value %s for %s", text, s.Name).
			Hintf("Write it like its default, %s.", s.Default)
	case n > cmp.Or(s.most, most):
		return fault.Limit.Errorf("%s is too large for %s", text, s.Name).Hintf("Its default is %s.", s.Default)
	case s.flag != nil:
		*s.flag = n == 1
	default:
		*s.number = n
	}
	return nil
}

func (s Setting) read(text string) (n, most int64, ok bool) {
	switch {
	case s.flag != nil && strings.EqualFold(text, "true"):
		return 1, 1, true
	case s.flag != nil:
		return 0, 1, strings.EqualFold(text, "false")
	case s.kind == countSetting:
		n, err := strconv.ParseInt(text, 10, 64)
		return n, math.MaxInt32, err == nil
	case s.kind == timeSetting:
		n, ok = units.ParseTime(text)
		return n, MaxAge, ok
	case s.kind == rateSetting:
		text = strings.TrimSuffix(text, "/s")
	}
	n, ok = units.ParseSize(text)
	return n, 1024 * units.GiB, ok
}
