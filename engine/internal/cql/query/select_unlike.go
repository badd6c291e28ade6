package query

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

// The filters below meet a declared difference from Cassandra.

func (s *selecting) noteDifferences(test *read.Condition) {
	t := test.Column.Type
	holds := func(kind types.Kind) bool { return t.Find(func(t *types.Type) bool { return t.Kind == kind }) != nil }
	switch {
	case test.Attached && (holds(types.KindVector) || t == types.Inet && test.Operator != read.Equal ||
		test.Index != nil && holds(types.KindVarInt)):
		s.Request.Differs(difference.AttachedFilter)
	case s.mayUseLegacyIndex(test) && test.Column.IsStatic() && !s.where.Scans() &&
		(s.where.HasClustering() || s.PageSize > 0 && (s.grouping != nil || len(s.result.Rows) >= s.PageSize)):
		s.Request.Differs(difference.StaticIndex)
	case !test.Attached && test.Column.IsStatic() && t.MultiCell():
		s.Request.Differs(difference.StaticContains)
	case s.mayUseLegacyIndex(test) && test.Operator == read.Contains && t.Kind != types.KindSet:
		s.Request.Differs(difference.StaleEntry)
	case test.MetOtherForm != nil && *test.MetOtherForm:
		s.Request.Differs(difference.OtherForm)
	}
}

// mayUseLegacyIndex also counts an index that Ringside has not chosen, because Cassandra chooses by other rules.
func (s *selecting) mayUseLegacyIndex(test *read.Condition) bool {
	isOnColumn := func(x *schema.Index) bool { return !x.SAI && x.Column == test.Column.ID }
	return !test.Attached && s.where.UsesIndex() && (test.Operator == read.Equal || test.Operator >= read.Contains) &&
		slices.ContainsFunc(s.table.Indexes, isOnColumn)
}

// longestAttachedTerm is Cassandra's sai_string_term_size_fail_threshold.
const longestAttachedTerm = 8 << 10

func (s *selecting) notingIndexedRows(visit read.Visit) read.Visit {
	return func(key row.Key, static, r *row.Row) bool {
		for _, test := range s.command.Filter {
			value, t := row.ValueOf(s.table, test.Column, key, static, r), test.Column.Type
			isEmptyElement := test.Operator >= read.Contains && len(test.Value) == 0
			isEmpty := isEmptyElement || len(value) == 0 && (!t.IsText() || test.Column.IsKey())
			switch {
			case test.Attached && (isEmpty || len(value) > longestAttachedTerm):
				s.Request.Differs(difference.AttachedFilter)
			case r == nil && s.mayUseLegacyIndex(&test) && !test.Column.IsStatic():
				s.Request.Differs(difference.StaticOnly)
			}
		}
		return visit(key, static, r)
	}
}
