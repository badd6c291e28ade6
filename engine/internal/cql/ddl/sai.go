package ddl

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

const vectorWarning = "SAI ANN indexes on vector columns are experimental and are not recommended " +
	"for production use.\n" +
	"They don't yet support SELECT queries with:\n * Consistency level higher than ONE/LOCAL_ONE.\n * Paging.\n" +
	" * No LIMIT clauses.\n * PER PARTITION LIMIT clauses.\n * GROUP BY clauses.\n * Aggregation functions.\n" +
	" * Filters on columns without a SAI index."

var (
	textOptions   = []string{"case_sensitive", "normalize", "ascii"}
	vectorOptions = []string{
		"similarity_function", "maximum_node_connections", "construction_beam_width", "optimize_for",
	}
)

// configureSAI checks a storage-attached index that is about to join a table, and applies its options.
func (c *Change) configureSAI(table *schema.Table, index *schema.Index) *fault.Error {
	column := table.Slots[index.Column]
	isSame := func(x *schema.Index) bool { return x.SAI && x.Column == index.Column && x.Target == index.Target }
	if slices.ContainsFunc(table.Indexes, isSame) {
		return fault.Invalid.Errorf("Cannot create more than one storage-attached index on the same column: %s",
			column.Name).Hintf("To change an index's options, drop it and create it again.")
	}
	known := slices.Concat(textOptions, vectorOptions)
	if unknown := unknownKeys(index.Options, known...); len(unknown) > 0 {
		return fault.Configuration.Errorf("Properties specified [%s] are not understood by StorageAttachedIndex",
			strings.Join(unknown, ", ")).
			Hintf("%sThe options are %s.", suggest.Phrase(unknown[0], known), strings.Join(known, ", "))
	}
	if c.Ring.Partitioner == ring.Ordered {
		return fault.Invalid.Errorf(
			"Storage-attached index does not support the following IPartitioner implementations: [class %s]",
			ring.Ordered.ClassName()).
			Hintf("Leave out USING for a legacy index, or sim reset to the default partitioner.")
	}
	if analysis := slices.DeleteFunc(slices.Clone(textOptions), func(name string) bool {
		return index.Options[name] == ""
	}); column.IsKey() && len(analysis) > 0 {
		for i, name := range analysis {
			analysis[i] = "'" + name + "': '" + index.Options[name] + "'"
		}
		return fault.Invalid.Errorf("Analysis options are not supported on primary key columns, but found {%s}",
			strings.Join(analysis, ", ")).Hintf("Leave out the options, or copy %s into a regular column.", column.Name)
	}
	t := termType(column.Type, index.Target)
	if refusal := setTextOptions(index, t); refusal != nil {
		return refusal
	}
	if index.Target == schema.Entries && slices.Contains(t.Params, types.Blob) {
		t = types.Blob
	}
	if t == types.Blob || t.IsScalar() && t.DSEOnly() != nil {
		return fault.Invalid.Errorf("Unsupported type: %s", t).
			Hintf("Leave out USING: a legacy index can match it with =.")
	}
	if t.Kind == types.KindVector {
		refusal := checkVectorIndex(index, t)
		if refusal == nil {
			c.Warnings = append(c.Warnings, vectorWarning)
		}
		return refusal
	}
	if len(unknownKeys(index.Options, textOptions...)) > 0 {
		return fault.Invalid.Errorf("CQL type %s cannot have vector options", termTypeName(t)).
			Hintf("Those are for a column such as vector<float, 3>.")
	}
	return nil
}

// termType is the type of what an index stores: a whole value, an element, a key or an entry.
func termType(t *types.Type, target schema.IndexTarget) *types.Type {
	switch target {
	case schema.Keys:
		return t.Params[0]
	case schema.Values:
		return t.Params[len(t.Params)-1]
	default:
		return t
	}
}

// termTypeName names a map's entry by its Java class, as Cassandra does, because CQL has no such type.
func termTypeName(t *types.Type) string {
	if t.Kind == types.KindMap && t.MultiCell() {
		return "'" + types.ClassPackage + "CompositeType(" + t.Params[0].Class() + "," + t.Params[1].Class() + ")'"
	}
	return t.String()
}

func setTextOptions(index *schema.Index, t *types.Type) *fault.Error {
	for _, name := range textOptions {
		text, given := index.Options[name]
		if !given {
			continue
		}
		on := strings.EqualFold(text, "true")
		switch {
		case !t.IsText():
			return fault.Invalid.Errorf("CQL type %s cannot be analyzed.", termTypeName(t)).
				Hintf("%s is an option for text. Leave it out.", name)
		case text == "":
			return fault.Invalid.Errorf("Empty value for boolean option '%s'", name).Hintf("Write 'true' or 'false'.")
		case !on && !strings.EqualFold(text, "false"):
			return fault.Invalid.Errorf("Illegal value for boolean option '%s': %s", name, text).
				Hintf("Write 'true' or 'false'.")
		case name == "case_sensitive":
			index.FoldCase = !on
		case name == "normalize":
			index.Normalize = on
		default:
			index.ASCII = on
		}
	}
	return nil
}

// checkVectorIndex says "index null", as Cassandra does, which does not know the name at that point.
func checkVectorIndex(index *schema.Index, t *types.Type) *fault.Error {
	similarity, given := index.Options["similarity_function"]
	similarity = strings.ToUpper(similarity)
	if !given {
		similarity = "COSINE"
	}
	switch goal, given := index.Options["optimize_for"]; {
	case !t.IsFloatVector():
		return fault.Invalid.Errorf("SAI ANN indexes are only allowed on vector columns with float elements").
			Hintf("Declare the column as vector<float, %d>.", t.Dimension)
	case !slices.Contains([]string{"EUCLIDEAN", "DOT_PRODUCT", "COSINE"}, similarity):
		return fault.Invalid.Errorf("Similarity function %s was not recognized for index null. "+
			"Valid values are: EUCLIDEAN, DOT_PRODUCT, COSINE",
			similarity).Hintf("The default is COSINE.")
	case similarity == "COSINE" && t.Dimension == 1:
		return fault.Invalid.Errorf("Cosine similarity is not supported for single-dimension vectors").
			Hintf("Add WITH OPTIONS = {'similarity_function': 'EUCLIDEAN'}.")
	case given && !strings.EqualFold(goal, "latency") && !strings.EqualFold(goal, "recall"):
		return fault.Invalid.Errorf(
			"optimize_for '%s' was not recognized for index null. Valid values are: LATENCY, RECALL",
			strings.ToUpper(goal)).
			Hintf("The default is LATENCY.")
	}
	for _, name := range [...]string{"Maximum node connections", "Construction beam width"} {
		if _, given := index.Options[strings.ReplaceAll(strings.ToLower(name), " ", "_")]; given {
			return fault.Invalid.Errorf("%s cannot be set without enabling SAI_VECTOR_ALLOW_CUSTOM_PARAMETERS", name).
				Hintf("A stock server has that setting off. Leave the option out.")
		}
	}
	return nil
}
