package types

import "slices"

// IsScalar reports whether the type holds no other values.
func (t *Type) IsScalar() bool { return t.Kind < KindList }

// IsCollection reports whether the type is a list, set or map, frozen or not.
func (t *Type) IsCollection() bool { return t.Kind >= KindList && t.Kind <= KindMap }

// IsFloatVector reports whether t is a vector that can be searched and compared by similarity.
func (t *Type) IsFloatVector() bool { return t.Kind == KindVector && t.Params[0] == Float }

// HasEqualForms reports whether equal values can have different bytes, as 0 and 0.00 do. Any byte but 0 is true.
func (t *Type) HasEqualForms() bool {
	return t.Find(func(t *Type) bool {
		return t == Decimal || t == VarInt || t == Boolean || t.Kind == KindTuple || t.Kind == KindUDT
	}) != nil
}

// IsText reports whether the type is text or ascii.
func (t *Type) IsText() bool { return t.Kind == KindText || t.Kind == KindASCII }

// IsInteger reports whether the type holds whole numbers.
func (t *Type) IsInteger() bool {
	switch t.Kind {
	case KindTinyInt, KindSmallInt, KindInt, KindBigInt, KindCounter, KindVarInt:
		return true
	default:
		return false
	}
}

// IsNumber reports whether the type takes part in arithmetic.
func (t *Type) IsNumber() bool {
	return t.IsInteger() || t.Kind == KindFloat || t.Kind == KindDouble || t.Kind == KindDecimal
}

// MultiCell reports whether each element or field is stored in a cell of its own.
func (t *Type) MultiCell() bool { return !t.Frozen && (t.IsCollection() || t.Kind == KindUDT) }

// PathType returns the type of what tells the cells of a multi-cell value apart: a timeuuid for a
// list, the element of a set, the key of a map, a smallint field number for a user type.
func (t *Type) PathType() *Type {
	switch t.Kind {
	case KindList:
		return TimeUUID
	case KindSet, KindMap:
		return t.Params[0]
	case KindUDT:
		return SmallInt
	default:
		return nil
	}
}

// CellType returns the type of the value in the cell at path: t itself unless it is multi-cell, and
// nil for a set, whose cells have no value.
func (t *Type) CellType(path []byte) *Type {
	switch {
	case !t.MultiCell():
		return t
	case t.Kind == KindSet:
		return nil
	case t.Kind == KindUDT:
		return t.Params[Int64(path)]
	}
	return t.Params[len(t.Params)-1]
}

// ElementType returns the type of Elements(v)[i].
func (t *Type) ElementType(i int) *Type { return t.Params[i%len(t.Params)] }

// Field returns the number of a user type's field, or -1.
func (t *Type) Field(name string) int { return slices.Index(t.Fields, name) }

// Find returns the first type that matches, among t and all that is nested in it, or nil.
func (t *Type) Find(matches func(*Type) bool) *Type {
	if matches(t) {
		return t
	}
	for _, p := range t.Params {
		if found := p.Find(matches); found != nil {
			return found
		}
	}
	return nil
}

// DSEOnly returns a type in t that belongs to DataStax Enterprise and not to Apache Cassandra, or nil.
func (t *Type) DSEOnly() *Type {
	return t.Find(func(t *Type) bool { return t.Kind >= KindPoint && t.Kind <= KindDateRange })
}

// ReferencesDuration reports whether the type is or holds a duration, and so has no order. Like Cassandra, it does not
// look inside a vector, a set or the keys of a map.
func (t *Type) ReferencesDuration() bool {
	switch t.Kind {
	case KindVector, KindSet:
		return false
	case KindMap:
		return t.Params[1].ReferencesDuration()
	default:
		return t == Duration || slices.ContainsFunc(t.Params, (*Type).ReferencesDuration)
	}
}

// ReferencesUserType reports whether the type is or holds the named user type.
func (t *Type) ReferencesUserType(name string) bool {
	return t.Find(func(t *Type) bool { return t.Kind == KindUDT && t.Name == name }) != nil
}

// WithUserType returns t with a new definition of one user type, or t itself if it does not use it.
func (t *Type) WithUserType(updated *Type) *Type {
	if !t.ReferencesUserType(updated.Name) {
		return t
	}
	next := *t
	if t.Kind == KindUDT && t.Name == updated.Name {
		next.Fields, next.Params = updated.Fields, updated.Params
		return &next
	}
	next.Params = make([]*Type, len(t.Params))
	for i, p := range t.Params {
		next.Params[i] = p.WithUserType(updated)
	}
	return &next
}

// WithoutUserTypes has a tuple for each user type, which is how Cassandra remembers a dropped column.
func (t *Type) WithoutUserTypes() *Type {
	if t.IsScalar() || t.Kind == KindVector { // Cassandra does not look inside a vector.
		return t
	}
	plain := *t
	plain.Params = make([]*Type, len(t.Params))
	for i, p := range t.Params {
		plain.Params[i] = p.WithoutUserTypes()
	}
	if t.Kind == KindUDT {
		return TupleOf(plain.Params...)
	}
	return &plain
}

// Equal reports whether two types are the same, frozen or not.
func (t *Type) Equal(other *Type) bool {
	return t == other || t.Kind == other.Kind && t.Name == other.Name && t.Keyspace == other.Keyspace &&
		t.Dimension == other.Dimension && slices.EqualFunc(t.Params, other.Params, (*Type).Equal)
}

// Accepts reports whether every value of the other type is also a value of t.
func (t *Type) Accepts(other *Type) bool {
	if t.IsScalar() {
		return t.acceptsScalar(other)
	}
	if !t.hasFormOf(other) {
		return false
	}
	for i, p := range other.Params {
		sorted := i == 0 && (t.Kind == KindSet || t.Kind == KindMap)
		if sorted && !t.Params[i].sortsLike(p) || !sorted && !t.Params[i].Accepts(p) {
			return false
		}
	}
	return true
}

func (t *Type) hasFormOf(other *Type) bool {
	sameKind := t.Kind == other.Kind || t.Kind == KindTuple && other.Kind == KindUDT
	return sameKind && t.Dimension == other.Dimension && len(t.Params) >= len(other.Params)
}

func (t *Type) acceptsScalar(other *Type) bool {
	switch t.Kind {
	case KindBlob:
		return true
	case KindText:
		return other.IsText()
	case KindUUID:
		return other == UUID || other == TimeUUID
	case KindVarInt:
		return other == VarInt || other == Int || other == BigInt || other == Timestamp
	case KindBigInt, KindTimestamp:
		return other == BigInt || other == Timestamp
	case KindDate:
		return other == Date || other == Int
	case KindTime:
		return other == Time || other == BigInt
	default:
		return t == other
	}
}

func (t *Type) sortsLike(other *Type) bool {
	if t.IsScalar() || t.Kind == KindVector {
		return t.Equal(other) || other.IsText() && (t == Text || t == Blob)
	}
	t, other = t.WithoutUserTypes(), other.WithoutUserTypes()
	return t.hasFormOf(other) && slices.EqualFunc(t.Params[:len(other.Params)], other.Params, (*Type).sortsLike)
}

// CanReplace reports whether a column dropped with the previous type may be added again with t:
// the cells still in SSTables must be laid out alike and hold valid values.
func (t *Type) CanReplace(previous *Type) bool {
	return t.Accepts(previous) && t.MultiCell() == previous.MultiCell() && t.FixedSize() == previous.FixedSize()
}

// ReplacesStrictly is CanReplace with the further rules that Cassandra applies.
func (t *Type) ReplacesStrictly(previous *Type) bool {
	return t.CanReplace(previous) && t.keepsLayoutOf(previous)
}

func (t *Type) keepsLayoutOf(previous *Type) bool {
	switch t.Kind {
	case KindBlob:
		return !previous.IsCollection()
	case KindVector:
		return t.Equal(previous)
	case KindList, KindMap:
		values, previousValues := t.Params[len(t.Params)-1], previous.Params[len(t.Params)-1]
		return values.FixedSize() == previousValues.FixedSize() && values.keepsLayoutOf(previousValues)
	}
	return true
}

// FixedSize returns the size of a value that Cassandra stores without a length, or 0. For
// historical reasons tinyint, smallint, date and time do carry a length.
func (t *Type) FixedSize() int {
	switch t.Kind {
	case KindBoolean:
		return 1
	case KindInt, KindFloat:
		return 4
	case KindBigInt, KindDouble, KindTimestamp:
		return 8
	case KindUUID, KindTimeUUID:
		return 16
	case KindVector:
		return t.Params[0].FixedSize() * t.Dimension
	default:
		return 0
	}
}
