package ddl

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/compaction"
)

const maxTTL = 630720000

var optionNames = []string{
	"additional_write_policy", "allow_auto_snapshot", "bloom_filter_fp_chance", "caching", "cdc", "comment",
	"compaction", "compression", "crc_check_chance", "default_time_to_live", "extensions", "gc_grace_seconds", "id",
	"incremental_backups", "max_index_interval", "memtable", "memtable_flush_period_in_ms", "min_index_interval",
	"read_repair", "speculative_retry",
}

// setFirstOptions gives a new table the defaults, overridden by its WITH clause.
func setFirstOptions(table *schema.Table, properties []syntax.Property) error {
	table.Options = schema.DefaultOptions()
	if err := setOptions(table, properties); err != nil {
		return err
	}
	// A read under leveled compaction checks few SSTables, so Cassandra gives it smaller bloom filters by default.
	leveled := strings.HasSuffix(table.Options.Compaction["class"], "LeveledCompactionStrategy")
	if leveled && propertyOffset(properties, "bloom_filter_fp_chance") == fault.NoOffset {
		table.Options.BloomFilterFPChance = 0.1
	}
	return nil
}

// noteUnusedOptions is for a statement that ends before it sets a table's options.
func (c *Change) noteUnusedOptions(properties []syntax.Property) {
	if setFirstOptions(&schema.Table{}, properties) != nil {
		c.Differences = append(c.Differences, difference.UnusedOption)
	}
}

// noteOptions finds the options of a table that a real server would take differently.
func (c *Change) noteOptions(properties []syntax.Property) {
	c.noteCompaction(properties)
	c.noteRetrySpaces(properties)
}

// noteCompaction finds the compaction options that a real server would refuse.
func (c *Change) noteCompaction(properties []syntax.Property) {
	i := slices.IndexFunc(properties, func(p syntax.Property) bool { return p.Name.Name == "compaction" })
	if i < 0 {
		return
	}
	options, _ := property{&properties[i]}.entries("") // Setting the options reports a mistake.
	if strings.EqualFold(options["unsafe_aggressive_sstable_expiration"], "true") {
		c.Differences = append(c.Differences, difference.AggressiveExpiry)
	}
	if strategy, err := compaction.Parse(options); err == nil && strategy.Common().IsLoose {
		c.Differences = append(c.Differences, difference.LooseOption)
	}
	if compaction.HasSmallUnit(options) {
		c.Differences = append(c.Differences, difference.SmallUnit)
	}
}

func alterOptions(table *schema.Table, properties []syntax.Property) error {
	if at := propertyOffset(properties, "id"); at != fault.NoOffset {
		return misconfigured(at, "Cannot alter table id.").Hintf("A table keeps its id for life.")
	}
	return setOptions(table, properties)
}

func propertyOffset(properties []syntax.Property, name string) int {
	for _, p := range properties {
		if p.Name.Name == name {
			return p.Name.Offset()
		}
	}
	return fault.NoOffset
}

func setOptions(table *schema.Table, properties []syntax.Property) error {
	err := each(properties, func(p syntax.Property) error {
		if err := setOption(table, property{&p}); err != nil {
			return fault.From(err).At(p.Name.Offset())
		}
		return nil
	})
	if err != nil {
		return err
	}
	if o := &table.Options; o.MaxIndexInterval < o.MinIndexInterval {
		at := max(propertyOffset(properties, "min_index_interval"), propertyOffset(properties, "max_index_interval"))
		return misconfigured(at,
			"max_index_interval must be greater than or equal to min_index_interval (%d) (got %d)",
			o.MinIndexInterval, o.MaxIndexInterval).Hintf("The defaults are 128 and 2048.")
	}
	return nil
}

func setOption(table *schema.Table, p property) (err error) {
	switch o := &table.Options; p.Name.Name {
	case "additional_write_policy":
		o.AdditionalWritePolicy, err = p.retryPolicy()
	case "allow_auto_snapshot":
		o.AllowAutoSnapshot, err = p.boolean()
	case "bloom_filter_fp_chance":
		o.BloomFilterFPChance, err = p.bloomChance()
	case "caching":
		o.CacheKeys, o.CachedRows, err = p.caching()
	case "cdc":
		o.CDC, err = p.boolean()
	case "comment":
		o.Comment, err = p.text()
	case "compaction":
		o.Compaction, err = p.compaction()
	case "compression":
		o.Compression, err = p.compression()
	case "crc_check_chance":
		o.CRCCheckChance, err = p.crcChance()
	case "default_time_to_live":
		o.DefaultTTL, err = p.timeToLive()
	case "extensions":
		_, err = p.entries("{}")
	case "gc_grace_seconds":
		o.GCGraceSeconds, err = p.integer(0)
	case "id":
		table.UUID, err = p.tableID()
	case "incremental_backups":
		o.IncrementalBackups, err = p.boolean()
	case "max_index_interval":
		o.MaxIndexInterval, err = p.integer(math.MinInt32)
	case "memtable":
		o.Memtable, err = p.memtable()
	case "memtable_flush_period_in_ms":
		o.MemtableFlushMillis, err = p.integer(0)
	case "min_index_interval":
		o.MinIndexInterval, err = p.integer(1)
	case "read_repair":
		o.ReadRepair, err = p.readRepair()
	case "speculative_retry":
		o.SpeculativeRetry, err = p.retryPolicy()
	case "auto_repair":
		_, err = p.entries("{}")
		err = cmp.Or[error](err, misconfigured(p.offset(), "auto_repair option is not supported unless auto-repair is "+
			"enabled with -Dcassandra.autorepair.enable=true").Hintf("Use nodetool repair."))
	default:
		err = unknownProperty(*p.Property, optionNames)
	}
	return err
}

func checkCounterTTL(table *schema.Table, properties []syntax.Property) error {
	if table.HasCounters() && table.Options.DefaultTTL > 0 {
		return invalid(propertyOffset(properties, "default_time_to_live"),
			"Cannot set default_time_to_live on a table with counters").
			Hintf("Counters cannot expire. Put a time bucket in the key, and delete old buckets.")
	}
	return nil
}

func (p property) bloomChance() (float64, error) {
	chance, err := p.double()
	if err == nil && !(chance > 6.71e-5 && chance <= 1) {
		err = misconfigured(p.offset(),
			"bloom_filter_fp_chance must be larger than 6.71E-5 and less than or equal to 1.0 (got %s)",
			schema.FormatDouble(chance)).
			Hintf("It is the share of needless SSTable reads that the filter lets through. " +
				"The default is 0.01; 1.0 turns the filter off.")
		if math.IsNaN(chance) || chance == -1 {
			err = fault.From(err).Unlike(difference.StrictOption)
		}
	}
	return chance, err
}

func (p property) crcChance() (float64, error) {
	chance, err := p.double()
	if err == nil && !(chance >= 0 && chance <= 1) {
		err = misconfigured(p.offset(),
			"crc_check_chance must be larger than or equal to 0 and smaller than or equal to 1.0 (got %s)",
			schema.FormatDouble(chance)).Hintf("It is the share of reads whose checksums are verified.")
		if math.IsNaN(chance) {
			err = fault.From(err).Unlike(difference.StrictOption)
		}
	}
	return chance, err
}

func (p property) timeToLive() (int32, error) {
	seconds, err := p.integer(0)
	if seconds > maxTTL {
		err = misconfigured(p.offset(), "default_time_to_live must be less than or equal to %d (got %d)",
			maxTTL, seconds).Hintf("The unit is seconds, and the limit is 20 years. 0 never expires.")
	}
	return int32(seconds), err
}

func (p property) tableID() ([]byte, error) {
	text, err := p.text()
	if err != nil {
		return nil, err
	}
	id, err := types.UUID.Parse(text)
	if err != nil || len(id) == 0 {
		return nil, misconfigured(p.offset(), "Invalid table id").
			Hintf("The id is a uuid. Leave it out to have one made.")
	}
	return id, nil
}

func (p property) memtable() (string, error) {
	name, err := p.text()
	if err == nil && !slices.Contains([]string{"default", "skiplist", "trie"}, name) {
		err = misconfigured(p.offset(), `Memtable configuration "%s" not found.`, name).
			Hintf("The stock cassandra.yaml defines default, skiplist and trie.")
	}
	return name, err
}

func (p property) readRepair() (bool, error) {
	text, err := p.text()
	blocking := strings.EqualFold(text, "BLOCKING")
	if err == nil && !blocking && !strings.EqualFold(text, "NONE") {
		err = misconfigured(p.offset(), "Invalid value %s for option 'read_repair'", text).
			Hintf("The choices are 'BLOCKING' and 'NONE'.")
	}
	return blocking, err
}

func (p property) compaction() (map[string]string, error) {
	const example = "{'class': 'SizeTieredCompactionStrategy'}"
	options, err := p.entries(example)
	if err != nil {
		return nil, err
	}
	if _, given := options["class"]; !given {
		return nil, misconfigured(p.offset(), "Missing sub-option 'class' for the 'compaction' option").
			Hintf("The map replaces the whole old one, so it must name the strategy. The default is %s, and "+
				"DESCRIBE TABLE shows the present one.", example)
	}
	_, err = compaction.Parse(options)
	return options, err
}

func (p property) caching() (keys bool, rows int, err error) {
	const example = "{'keys': 'ALL', 'rows_per_partition': 'NONE'}"
	options, err := p.entries(example)
	if err != nil {
		return false, 0, err
	}
	if unknown := unknownKeys(options, "keys", "rows_per_partition"); len(unknown) > 0 {
		return false, 0, misconfigured(p.keyOffset(unknown[0]),
			"Invalid caching sub-options [%s]: only 'keys' and 'rows_per_partition' are allowed",
			strings.Join(unknown, ", ")).Hintf("The default is %s.", example)
	}
	text, given := options["keys"]
	keys = strings.EqualFold(text, "ALL")
	if given && !keys && !strings.EqualFold(text, "NONE") {
		return false, 0, misconfigured(p.keyOffset("keys"),
			"Invalid value '%s' for caching sub-option 'keys': only 'ALL' and 'NONE' are allowed", text).
			Hintf("The default is %s.", example)
	}
	text, given = options["rows_per_partition"]
	count, notNumber := strconv.ParseUint(text, 10, 31)
	switch {
	case !given || strings.EqualFold(text, "NONE"):
		return keys, 0, nil
	case strings.EqualFold(text, "ALL"):
		return keys, math.MaxInt32, nil
	case notNumber != nil:
		return false, 0, misconfigured(p.keyOffset("rows_per_partition"),
			"Invalid value '%s' for caching sub-option 'rows_per_partition': "+
				"only 'ALL', 'NONE', and integer values are allowed", text).
			Hintf("It says how many of a partition's first rows the row cache keeps.")
	}
	return keys, int(count), nil
}
