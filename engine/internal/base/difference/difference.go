// Package difference names the entries of docs/differences.md that a command can meet.
package difference

import "ringside/docs"

// ID is the name that an entry has on that page.
type ID string

// The differences of statements.
const (
	SyntaxWording     ID = "syntax-wording"
	JSONWording       ID = "json-wording"
	NestedWording     ID = "nested-wording"
	BytesWording      ID = "bytes-wording"
	DescendingColumn  ID = "descending-column"
	TimeUUIDResult    ID = "timeuuid-result"
	TimeUUIDRange     ID = "timeuuid-range"
	InnerType         ID = "inner-type"
	TupleForType      ID = "tuple-for-type"
	OldZone           ID = "old-zone"
	TombstoneWording  ID = "tombstone-wording"
	UntestedCondition ID = "untested-condition"
	ConstantTuple     ID = "constant-tuple"
	MapCondition      ID = "map-condition"
	BatchLevel        ID = "batch-level"
	SystemTables      ID = "system-tables"
	CompactStorage    ID = "compact-storage"
	EnterpriseType    ID = "enterprise-type"
	ExactSearch       ID = "exact-search"
	StrictOption      ID = "strict-option"
	LooseOption       ID = "loose-option"
	OptionWording     ID = "option-wording"
	JSONOrder         ID = "json-order"
	SplitPages        ID = "split-pages"
	StaticContains    ID = "static-contains"
	UncheckedValue    ID = "unchecked-value"
	OldCalendar       ID = "old-calendar"
	EachQuorumCommit  ID = "each-quorum-commit"
	AttachedFilter    ID = "attached-filter"
	StaticIndex       ID = "static-index"
	IndexBuild        ID = "index-build-later"
	IndexGaps         ID = "index-gaps-later"
	SchemaFlush       ID = "schema-flush-later"
	JoinedMinus       ID = "joined-minus"
	StaticOnly        ID = "static-only"
	ZoneName          ID = "zone-name"
	SchemaWord        ID = "schema-word"
	RepeatedKey       ID = "repeated-key"
	SharedStart       ID = "shared-start"
	SmallUnit         ID = "small-unit"
	StampOfPart       ID = "stamp-of-part"
	BareCalculation   ID = "bare-calculation"
	SeveralMistakes   ID = "another-mistake-first"
	ChainedRename     ID = "chained-rename"
	IndexChoice       ID = "index-choice"
	BareOption        ID = "bare-option"
	ViewWording       ID = "view-wording"
	LooseDate         ID = "loose-date"
	HugeNumber        ID = "huge-number"
	JoinedNumber      ID = "joined-number"
	QuotedType        ID = "quoted-type"
	ReaddedType       ID = "readded-type"
	VectorType        ID = "vector-type"
	NaNBytes          ID = "nan-bytes"
	ConflictWording   ID = "conflict-wording"
	UntypedArgument   ID = "untyped-argument"
	StaleEntry        ID = "stale-entry"
	NestedOrder       ID = "nested-order-later"
	EmptyElement      ID = "empty-element"
	LoneSurrogate     ID = "lone-surrogate"
	InnerMarker       ID = "inner-marker"
	UnusedOption      ID = "unused-option"
	WarningWording    ID = "warning-wording"
	ViewTime          ID = "view-time"
	InvisibleSpace    ID = "invisible-space"
	HashComment       ID = "hash-comment"
	PastedPrompt      ID = "pasted-prompt"
	AttachedName      ID = "attached-name"
	CollectionName    ID = "collection-name-later"
	BareParentheses   ID = "bare-parentheses"
	MixedElements     ID = "mixed-elements"
	OtherForm         ID = "other-form"
	RolesOff          ID = "roles-off"
	AbsentNode        ID = "absent-node-later"
)

// The differences of storage and replication.
const (
	ExpiredMarker     ID = "expired-marker"
	CounterLeader     ID = "counter-leader"
	CounterTimeout    ID = "counter-timeout"
	PendingRepair     ID = "pending-repair"
	LoneRepair        ID = "lone-repair"
	AggressiveExpiry  ID = "aggressive-expiry"
	DamagedRead       ID = "damaged-read"
	RemoteWarning     ID = "remote-warning"
	FailureWording    ID = "failure-wording"
	MergedMatch       ID = "merged-match"
	UnfilteredRead    ID = "unfiltered-read"
	ForwardedWrite    ID = "forwarded-write"
	EarlyArrival      ID = "early-arrival"
	WholeTimeout      ID = "whole-timeout"
	UnnoticedFailure  ID = "unnoticed-failure"
	WipedLeader       ID = "wiped-leader"
	RepairOnEveryNode ID = "repair-on-every-node"
)

// Line is what a result says when its command has met the difference.
func (id ID) Line() string {
	for listed, line := range docs.Differences() {
		if ID(listed) == id {
			return line
		}
	}
	return ""
}
