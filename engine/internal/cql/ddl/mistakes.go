package ddl

import (
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
)

// each applies every item, and reports the first mistake. It looks for a second one, because Cassandra takes the
// items of a statement in another order.
func each[T any](items []T, apply func(T) error) (first error) {
	for _, item := range items {
		switch err := apply(item); {
		case first == nil:
			first = err
		case err != nil:
			return fault.From(first).Unlike(difference.SeveralMistakes)
		}
	}
	return first
}
