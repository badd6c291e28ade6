package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

// maxNeighbours is Cassandra's limit on the LIMIT of an ANN query.
const maxNeighbours = 1000

// ranking is ORDER BY … ANN OF. The search is exact: every indexed vector is scored.
type ranking struct {
	column *schema.Column
	target expr.Ref
	offset int
}

func (s *selecting) score(vector []byte) float32 {
	return float32(expr.Similarity(s.similarity, s.env.Value(s.ranking.target), vector))
}

func nearestFirst(a, b sortable) int { return cmp.Compare(b.score, a.score) }

func (s selectPreparer) prepareRanking() error {
	isANN := func(o syntax.Ordering) bool { return o.ANN != nil }
	first := slices.IndexFunc(s.statement.OrderBy, isANN)
	if first < 0 {
		return nil
	}
	ordering := s.statement.OrderBy[first]
	column, err := s.column(ordering.Column)
	if err != nil {
		return err
	}
	at := ordering.Column.Offset()
	target, err := s.scope.CheckedTerm(ordering.ANN, column.Name, column.Type, func(vector []byte) error {
		if !expr.IsAbsent(vector) {
			return nil
		}
		return invalid(at, "Unsupported null value for column %s", column.Name).Hintf("Give the vector to search near.")
	})
	const hint = "ANN OF stands alone in ORDER BY, and returns the nearest vectors first."
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(s.statement.OrderBy[first+1:], isANN):
		return invalid(at, "Cannot specify more than one ANN ordering").Hintf(hint)
	case len(s.statement.OrderBy) > 1:
		return invalid(at, "ANN ordering does not support any other ordering").Hintf(hint)
	case ordering.Descending:
		return invalid(at, "Descending ANN ordering is not supported").Hintf(hint)
	}
	s.ranking = &ranking{column: column, target: target, offset: ordering.ANN.Offset()}
	return nil
}

func (s *selecting) checkRanking() error {
	r := s.ranking
	const hint = "An ANN query returns the k nearest rows of the whole table, for a LIMIT k from 1 to 1000."
	const levels = "Top-K queries can only be run with consistency level ONE"
	s.similarity = similarityOf(s.where.VectorIndex())
	if s.PageSize > 0 && s.PageSize < s.limit && s.grouping == nil && s.perPartitionLimit == 0 {
		s.Request.Warn(fmt.Sprintf("Top-K queries do not support paging and the page size is set to %d, which is "+
			"less than LIMIT %d. The page size has been set to %[2]d to match the LIMIT.", s.PageSize, s.limit))
	}
	switch level := s.Request.Consistency(); {
	case s.grouping != nil:
		return invalid(r.offset, "Top-K queries can not be run with aggregation").Hintf(hint)
	case level.IsSerial():
		return invalid(r.offset, "%s/LOCAL_ONE. Consistency level %s was used.", levels, level).
			Hintf("Run CONSISTENCY ONE first.")
	case s.limit == 0:
		return invalid(r.offset,
			"Top-K queries must have a limit specified and the limit must be less than the query page size").Hintf(hint)
	case s.perPartitionLimit > 0:
		return invalid(r.offset, "Top-K queries do not support per-partition limits").Hintf(hint)
	case s.limit > maxNeighbours:
		return invalid(r.offset, "Use of ANN OF in an ORDER BY clause requires a LIMIT that is not greater than %d. "+
			"LIMIT was %d", maxNeighbours, s.limit).Hintf(hint)
	case s.similarity == "cosine" && expr.IsZeroVector(s.env.Value(r.target)):
		return invalid(r.offset, zeroVector).Hintf(noDirection)
	case level != rankingLevel(level):
		s.Request.Warn(levels + " / LOCAL_ONE / NODE_LOCAL. Consistency level " + level.String() +
			" was requested. Downgrading the consistency level to " + rankingLevel(level).String() + ".")
	}
	return nil
}

const (
	zeroVector  = "Zero vectors cannot be indexed or queried with cosine similarity"
	noDirection = "Cosine similarity compares directions, and a vector of zeros has none."
)

func similarityOf(index *schema.Index) string {
	if name, chosen := index.Options["similarity_function"]; chosen {
		return strings.ToLower(name)
	}
	return "cosine"
}

// rankingLevel is the consistency level at which an ANN query runs when another was asked for.
func rankingLevel(asked cluster.Consistency) cluster.Consistency {
	if asked == cluster.LocalOne || asked == cluster.LocalQuorum {
		return cluster.LocalOne
	}
	return cluster.One
}
