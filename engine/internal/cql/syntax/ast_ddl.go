package syntax

// Property is one name = value after WITH. The parser refuses a name that is given twice.
type Property struct {
	Name Ident
	// Value is nil if a map was given. A bare word comes as a String.
	Value *Constant
	Map   []MapEntry
}

// MapEntry is one pair in a map of options.
type MapEntry struct {
	Key, Value *Constant
}

// CreateKeyspace is CREATE KEYSPACE.
type CreateKeyspace struct {
	Start
	IfNotExists bool
	Keyspace    Ident
	Properties  []Property
}

// AlterKeyspace is ALTER KEYSPACE.
type AlterKeyspace struct {
	Start
	IfExists   bool
	Keyspace   Ident
	Properties []Property
}

// ColumnDef declares a column, or a field of a user type.
type ColumnDef struct {
	Name   Ident
	Type   *TypeExpr
	Static bool
	// Masked says that a MASKED WITH clause followed.
	Masked bool
}

// PrimaryKey is a PRIMARY KEY clause, whether it stands alone or after a column.
type PrimaryKey struct {
	Pos
	Partition, Clustering []Ident
}

// TableOptions is what follows WITH in CREATE TABLE and CREATE MATERIALIZED VIEW.
type TableOptions struct {
	Properties      []Property
	ClusteringOrder []Ordering
	CompactStorage  bool
}

// CreateTable is CREATE TABLE.
type CreateTable struct {
	Start
	IfNotExists bool
	Table       Name
	Columns     []ColumnDef
	// Keys has every PRIMARY KEY that was written. A valid table has exactly one.
	Keys []PrimaryKey
	TableOptions
}

// AlterAction is what an ALTER TABLE or ALTER TYPE does.
type AlterAction uint8

// The actions. A type has only the first three.
const (
	AlterAdd        AlterAction = iota // Columns
	AlterRename                        // Renames
	AlterColumnType                    // Columns[0], with its new type
	AlterDrop                          // Columns, without types, and perhaps Timestamp
	AlterOptions                       // Properties
	AlterMask                          // Columns[0], whose Masked is clear for DROP MASKED
	AlterDropCompactStorage
)

// Rename is one "from TO to".
type Rename struct {
	From, To Ident
}

// Alteration is the body of an ALTER TABLE or ALTER TYPE.
type Alteration struct {
	// IfExists is about the table or type. IfColumn is the IF EXISTS or IF NOT EXISTS after the action.
	IfExists, IfColumn bool
	Action             AlterAction
	Columns            []ColumnDef
	Renames            []Rename
	Properties         []Property
	Timestamp          *Constant
}

// AlterTable is ALTER TABLE.
type AlterTable struct {
	Start
	Table Name
	Alteration
}

// CreateType is CREATE TYPE.
type CreateType struct {
	Start
	IfNotExists bool
	Type        Name
	Fields      []ColumnDef
}

// AlterType is ALTER TYPE.
type AlterType struct {
	Start
	Type Name
	Alteration
}

// IndexTargetKind is the function around an indexed column.
type IndexTargetKind uint8

// The ways to index a column.
const (
	IndexSimple IndexTargetKind = iota
	IndexValues
	IndexKeys
	IndexEntries
	IndexFull
)

// IndexTarget is an indexed column.
type IndexTarget struct {
	Kind   IndexTargetKind
	Column Ident
}

// CreateIndex is CREATE INDEX.
type CreateIndex struct {
	Start
	Custom, IfNotExists bool
	// Index has an empty Name if none was given.
	Index   Ident
	Table   Name
	Targets []IndexTarget
	// Using is the class after USING, or nil.
	Using      *Constant
	Properties []Property
}

// CreateView is CREATE MATERIALIZED VIEW.
type CreateView struct {
	Start
	IfNotExists bool
	View        Name
	// Selectors is empty for SELECT *.
	Selectors []Selector
	Base      Name
	Where     []Relation
	Key       PrimaryKey
	TableOptions
}

// AlterView is ALTER MATERIALIZED VIEW.
type AlterView struct {
	Start
	IfExists   bool
	View       Name
	Properties []Property
}

// Object is a kind of schema element.
type Object uint8

// The kinds of schema element.
const (
	KeyspaceObject Object = iota
	TableObject
	TypeObject
	IndexObject
	ViewObject
	FunctionObject
	AggregateObject
	TriggerObject
)

// Drop is DROP of any schema element.
type Drop struct {
	Start
	Object   Object
	IfExists bool
	// Name has a keyspace's name in its Name.
	Name Name
	// Table is the one that a trigger is on.
	Table Name
	// Parameters lists the types after a function's name in their parentheses, if they are given.
	Parameters string
}

// CreateCode is CREATE FUNCTION, AGGREGATE or TRIGGER. Its body is parsed but not kept.
type CreateCode struct {
	Start
	Object Object
	Name   Name
	// Table is the one that a trigger is on.
	Table Name
	// Uses is a trigger's class, or an aggregate's state function with the types of its arguments.
	Uses string
}
