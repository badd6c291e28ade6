package expr

import (
	"cmp"
	"math"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// mapFunction makes map_keys or map_values.
func mapFunction(s *callSite) (*function, error) {
	t, err := s.firstType("map")
	if err != nil {
		return nil, err
	}
	if t.Kind != types.KindMap {
		return nil, s.wrongArgument(0, t, "map")
	}
	first, result := 0, types.SetOf(t.Params[0]).Freeze()
	if s.name == "map_values" {
		first, result = 1, types.ListOf(t.Params[1]).Freeze()
	}
	return &function{params: []*types.Type{t}, result: result, run: func(_ *Env, args [][]byte) ([]byte, error) {
		var err error
		entries := t.Elements(args[0])
		half := make([][]byte, len(entries)/2)
		for i := range half {
			if half[i], err = withShortestNumbers(t.Params[first], entries[2*i+first]); err != nil {
				return nil, err
			}
		}
		return result.Pack(half), nil
	}}, nil
}

// withShortestNumbers encodes the numbers of a value again, as Cassandra does when it has decoded them for Java.
func withShortestNumbers(t *types.Type, value []byte) (_ []byte, err error) {
	if len(value) == 0 {
		return value, nil
	}
	if !t.IsCollection() {
		return number{t, value}.shortest()
	}
	elements := t.Elements(value)
	for i := range elements {
		if elements[i], err = withShortestNumbers(t.Params[i%len(t.Params)], elements[i]); err != nil {
			return nil, err
		}
	}
	return t.Pack(elements), nil
}

// collectionFunction makes collection_count, or an aggregate over the elements of one set or list.
func collectionFunction(s *callSite) (*function, error) {
	param := "numeric_set_or_list"
	if s.name == "collection_count" {
		param = "collection"
	}
	t, err := s.firstType(param)
	if err != nil {
		return nil, err
	}
	setOrList := isSetOrList(t)
	switch s.name {
	case "collection_count":
		if !t.IsCollection() {
			return nil, s.wrongArgument(0, t, "collection")
		}
		return &function{params: []*types.Type{t}, result: types.Int, run: func(_ *Env, args [][]byte) ([]byte, error) {
			return types.IntValue(int32(len(t.Elements(args[0])) / len(t.Params))), nil
		}}, nil
	case "collection_sum", "collection_avg":
		if !setOrList || !t.Params[0].IsNumber() {
			return nil, s.wrongArgument(0, t, "numeric set/list")
		}
	default:
		if !setOrList {
			return nil, s.wrongArgument(0, t, "set or list")
		}
	}
	return &function{params: []*types.Type{t}, result: t.Params[0], run: func(_ *Env, args [][]byte) ([]byte, error) {
		state := newAccumulator(s.name, t.Params[0])
		for _, element := range t.Elements(args[0]) {
			if !accepts(state, element, t.Params[0]) {
				continue
			}
			if err := state.add(element); err != nil {
				return nil, err
			}
		}
		return state.result()
	}}, nil
}

func similarityFunction(s *callSite) (*function, error) {
	if err := s.arity("vector<float, n>", "vector<float, n>"); err != nil {
		return nil, err
	}
	vector, err := s.sharedVector()
	if err != nil {
		return nil, err
	}
	measure := strings.TrimPrefix(s.name, "similarity_")
	return &function{params: []*types.Type{vector, vector}, result: types.Float,
		run: func(_ *Env, args [][]byte) ([]byte, error) {
			if measure == "cosine" && (IsZeroVector(args[0]) || IsZeroVector(args[1])) {
				return nil, fault.Invalid.Errorf("Function system.%s doesn't support all-zero vectors.", s.name).
					Hintf("A vector of zeros has no direction. similarity_euclidean accepts one.")
			}
			return types.FloatValue(Similarity(measure, args[0], args[1])), nil
		}}, nil
}

// sharedVector finds the type of two vector arguments. An argument of no known type takes that of the other one.
func (s *callSite) sharedVector() (*types.Type, error) {
	var found [2]*types.Type
	for i, arg := range s.args {
		var err error
		if list, ok := arg.(*syntax.ListLiteral); ok {
			found[i], err = ResolveType(&syntax.TypeExpr{
				Pos: list.Pos, Kind: syntax.TypeVector, Params: []*syntax.TypeExpr{{Name: "float"}},
				Dimension: len(list.Elements),
			}, "", nil)
		} else {
			found[i], err = s.typeOf(arg, true)
		}
		if err != nil {
			return nil, err
		}
	}
	first, second := cmp.Or(found[0], found[1]), cmp.Or(found[1], found[0])
	// Cassandra's check accepts a list of anything but floats, so it reports the other argument first.
	passesAsList := func(t *types.Type) bool { return t.Kind == types.KindList && t.Params[0] != types.Float }
	switch {
	case first == nil:
		return nil, s.cannotInfer()
	case !first.IsFloatVector() && (!passesAsList(first) || second.IsFloatVector()):
		return nil, s.wrongArgument(0, first, "float vector")
	case !second.IsFloatVector():
		return nil, s.wrongArgument(1, second, "float vector")
	case first.Dimension != second.Dimension:
		return nil, fault.Invalid.Errorf("All arguments must have the same vector dimensions").
			Hintf("The first has %d elements and the second has %d.", first.Dimension, second.Dimension)
	}
	return first, nil
}

// IsZeroVector reports whether every element of a float vector is zero.
func IsZeroVector(v []byte) bool {
	for ; len(v) >= 4; v = v[4:] {
		if types.Float64(v[:4]) != 0 {
			return false
		}
	}
	return true
}

// Similarity scores two float vectors of one dimension by "cosine", "euclidean" or "dot_product".
// The higher the score, the closer they are.
func Similarity(measure string, a, b []byte) float32 {
	var dot, distance, normA, normB float32
	for i := 0; i+4 <= len(a); i += 4 {
		x, y := float32(types.Float64(a[i:i+4])), float32(types.Float64(b[i:i+4]))
		// The conversions round each product, which rules out fused multiply-add.
		dot += float32(x * y)
		distance += float32((x - y) * (x - y))
		normA += float32(x * x)
		normB += float32(y * y)
	}
	switch measure {
	case "euclidean":
		return 1 / (1 + distance)
	case "dot_product":
		return (1 + dot) / 2
	default:
		return (1 + float32(float64(dot)/math.Sqrt(float64(normA)*float64(normB)))) / 2
	}
}
