package ddl

import (
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// each applies every item, and reports the first mistake. It looks for a second one, because Cassandra takes the
// items of a statement in another order.
func each[T any](items []T, apply func(T) error) (first error) {
	for _, item := range items {
		if err := apply(item); err != nil && first != nil {
			return amongSeveral(first)
		} else if err != nil {
			first = err
		}
	}
	return first
}

func amongSeveral(mistake error) error { return fault.From(mistake).Unlike(difference.SeveralMistakes) }
