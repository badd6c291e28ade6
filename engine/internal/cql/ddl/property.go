package ddl

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/storage/compaction"
)

// property reads one name = value as the type that its option has.
type property struct{ *syntax.Property }

// offset is where the value starts, or the name if the value is a map.
func (p property) offset() int {
	if p.Value != nil {
		return p.Value.Offset()
	}
	return p.Name.Offset()
}

// keyOffset is where one key of a map is.
func (p property) keyOffset(key string) int {
	for _, entry := range p.Map {
		if entry.Key.Text == key {
			return entry.Key.Offset()
		}
	}
	return p.offset()
}

func (p property) syntaxError(format string, args ...any) *fault.Error {
	return fault.Syntax.Errorf(format, args...).At(p.offset())
}

func (p property) text() (string, error) {
	if p.Value == nil {
		return "", p.syntaxError("Invalid value for property '%s'. It should be a string", p.Name.Name).
			Hintf("%s takes one value, not a map.", p.Name.Name)
	}
	return strings.Clone(p.Value.Text), nil
}

// entries reads a map, and shows the example if something else was given.
func (p property) entries(example string) (map[string]string, error) {
	if p.Value != nil {
		return nil, p.syntaxError("Invalid value for property '%s'. It should be a map.", p.Name.Name).
			Hintf("For example: %s = %s", p.Name.Name, example)
	}
	entries := make(map[string]string, len(p.Map))
	for _, entry := range p.Map {
		if _, twice := entries[entry.Key.Text]; twice {
			return nil, fault.Syntax.Errorf("Multiple definition for property %s", entry.Key.Text).
				Hintf("Give each key once.").At(entry.Key.Offset())
		}
		entries[strings.Clone(entry.Key.Text)] = strings.Clone(entry.Value.Text)
	}
	return entries, nil
}

func (p property) boolean() (bool, error) {
	text, err := p.text()
	if err != nil {
		return false, err
	}
	switch strings.ToLower(text) {
	case "1", "true", "yes":
		return true, nil
	case "0", "false", "no":
		return false, nil
	}
	return false, p.syntaxError("Invalid boolean value %s for '%s'. Positive values can be '1', 'true' or 'yes'. "+
		"Negative values can be '0', 'false' or 'no'.", text, p.Name.Name).Hintf("Write true or false.")
}

// integer reads a 32-bit number that must not be below least.
func (p property) integer(least int64) (int64, error) {
	text, err := p.text()
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseInt(text, 10, 32)
	switch {
	case err != nil:
		return 0, p.syntaxError("Invalid integer value %s for '%s'", text, p.Name.Name).
			Hintf("Give a whole number up to 2147483647, without a unit.")
	case n < least:
		return 0, misconfigured(p.offset(), "%s must be greater than or equal to %d (got %d)", p.Name.Name, least, n).
			Hintf("Give %d or more.", least)
	}
	return n, nil
}

func (p property) double() (float64, error) {
	text, err := p.text()
	if err != nil {
		return 0, err
	}
	n, err := spelling.ParseDouble(text)
	if err != nil {
		return 0, p.syntaxError("Invalid double value %s for '%s'", text, p.Name.Name).
			Hintf("Give a number such as 0.01.")
	}
	return n, nil
}

// checkKnown refuses the first property that is not one of the known.
func checkKnown(properties []syntax.Property, known ...string) error {
	return each(properties, func(p syntax.Property) error {
		if slices.Contains(known, p.Name.Name) {
			return nil
		}
		return unknownProperty(p, known)
	})
}

func unknownProperty(p syntax.Property, known []string) error {
	return fault.Syntax.Errorf("Unknown property '%s'", p.Name.Name).
		Hintf("%s", unknownPropertyHint(p.Name.Name, known)).At(p.Name.Offset())
}

func unknownPropertyHint(name string, known []string) string {
	switch name {
	case "read_repair_chance", "dclocal_read_repair_chance":
		return "Cassandra 4.0 removed this option, so the script was written for an older release. Delete it."
	case "index_interval", "replicate_on_write", "populate_io_cache_on_flush":
		return "This option is from a release before Cassandra 3.0. Delete it."
	case "strategy_class", "strategy_options", "replication_factor":
		return "Replication is set on the keyspace, in one map: replication = " + simpleExample
	case "tombstone_gc", "tablets", "paxos_grace_seconds", "per_partition_rate_limit", "synchronous_updates", "storage":
		return name + " is an option of ScyllaDB, and Cassandra does not have it. Delete it."
	case "nodesync", "graph_engine":
		return name + " is an option of DataStax Enterprise, and Apache Cassandra does not have it. Delete it."
	case "ttl":
		return "A table's TTL is called default_time_to_live."
	}
	if compaction.IsCommonOption(name) {
		return "This option belongs inside compaction = {'class': …, '" + name + "': …}."
	}
	return suggest.Phrase(name, known) + "The options here are " + strings.Join(known, ", ") + "."
}

// unknownKeys lists, in order, the keys of a map that are not among the known.
func unknownKeys(entries map[string]string, known ...string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(key string) bool {
		return slices.Contains(known, key)
	})
}

// qualifyClass gives a Java class its package, unless it names one.
func qualifyClass(javaPackage, class string) string {
	if strings.Contains(class, ".") {
		return class
	}
	return javaPackage + class
}
