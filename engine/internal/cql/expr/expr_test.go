package expr

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

var (
	address = types.UserType("ks", "address", []string{"street", "zip"}, []*types.Type{types.Text, types.Int})
	noon    = time.Date(2026, 8, 29, 12, 0, 0, 0, time.UTC)
)

type fakeCluster struct{ *rand.Rand }

func (c fakeCluster) Random() uint64                        { return c.Uint64() }
func (fakeCluster) Key(*schema.Table, [][]byte) (k row.Key) { return k }

var table, stored = func() (*schema.Table, *row.Row) {
	t := &schema.Table{Keyspace: "ks", Name: "t", Slots: []*schema.Column{{Name: "id", Type: types.Int}}}
	r := &row.Row{}
	add := func(name string, typ *types.Type, path, value []byte) {
		id := schema.ColumnID(len(t.Slots))
		t.Slots = append(t.Slots, &schema.Column{ID: id, Name: name, Type: typ, Kind: schema.Regular})
		r.Cells = append(r.Cells, row.Cell{Stamp: row.Written(7, 0, 0), Column: id, Path: path, Value: value})
	}
	price, _ := types.Decimal.Parse("19.90")
	add("n", types.Int, nil, types.IntValue(10))
	add("price", types.Decimal, nil, price)
	add("Note", types.Text, nil, []byte("hello"))
	add("at", types.Timestamp, nil, types.BigIntValue(noon.UnixMilli()))
	add("scores", types.MapOf(types.Text, types.Int), []byte("a"), types.IntValue(1))
	t.Arrange()
	return t, r
}()

var storedKey = row.Key{Bytes: types.IntValue(1)}

func newEnv(values ...any) *Env {
	return &Env{Cluster: fakeCluster{rand.New(rand.NewPCG(1, 2))}, Values: values, Now: noon.UnixMicro()}
}

func newScope(markers int) *Scope {
	scope := NewScope(syntax.Literals{}, markers)
	scope.Table, scope.Keyspace = table, &schema.Keyspace{Name: "ks", Types: []*types.Type{address}}
	return scope
}

const beforeValue = "INSERT INTO t (v) VALUES ("

func evaluate(text string, t *types.Type, values ...any) ([]byte, error) {
	command, err := syntax.Parse(beforeValue + text + "\n)")
	if err != nil {
		return nil, err
	}
	scope, env := newScope(len(values)), newEnv(values...)
	ref, err := scope.Term(command.Statement.(*syntax.Insert).Values[0], "v", t)
	if err == nil {
		err = env.Bind(scope.Terms)
	}
	if err != nil {
		return nil, err
	}
	return env.Value(ref), env.Failure()
}

func selectOne(selector string) (column ResultColumn, value string, err error) {
	command, err := syntax.Parse("SELECT " + selector + " FROM t")
	if err != nil {
		return column, "", err
	}
	statement, ok := command.Statement.(*syntax.Select)
	if !ok {
		return column, "", nil
	}
	scope, env := newScope(0), newEnv()
	s, err := NewSelection(scope, statement.Selectors, statement.JSON)
	if err == nil {
		err = env.Bind(scope.Terms)
	}
	if err != nil {
		return column, "", err
	}
	projection := s.Project(env)
	if err := cmp.Or(env.Failure(), projection.Add(storedKey, nil, stored)); err != nil {
		return column, "", err
	}
	values, err := projection.Close()
	if err != nil {
		return column, "", err
	}
	return s.Columns[0], s.Columns[0].Type.Format(values[0]), nil
}

func TestHeadersAndTypes(t *testing.T) {
	for selector, want := range map[string]string{
		`"Note"`:                           "Note text",
		`n AS "Total"`:                     "Total int",
		"COUNT(*)":                         "count bigint",
		"count(1)":                         "count bigint",
		"count(n)":                         "system.count(n) bigint",
		"token(id)":                        "system.token(id) bigint",
		"blobAsInt(intAsBlob(n))":          "system.blobasint(system.intasblob(n)) int",
		"CAST(n AS TEXT)":                  "cast(n as text) text",
		"cast(n as int)":                   "n int",
		"-(n - 1)*2.5":                     "-(n - 1) * 2.5 double",
		"n + (bigint) 1":                   "n + (bigint)1 bigint",
		"WRITETIME(scores)":                "writetime(scores) list<bigint>",
		"ttl(scores['a'])":                 "ttl(scores['a']) int",
		"scores['a'..]":                    "scores['a'..] map<text, int>",
		"[1, max(n)]":                      "[1, system.max(n)] frozen<list<int>>",
		"(n, at)":                          "(n, at) frozen<tuple<int, timestamp>>",
		"map_keys(scores)":                 "system.map_keys(scores) frozen<set<text>>",
		"(address){zip: n}":                "(ks.address){zip: n} frozen<address>",
		"min_timeuuid('2026-01-01 00:00')": "system.min_timeuuid('2026-01-01 00:00') timeuuid",
		"JSON n":                           "[json] text",
	} {
		column, _, err := selectOne(selector)
		if err != nil {
			t.Errorf("%s: %v", selector, err)
		} else if got := column.Name + " " + column.Type.String(); got != want {
			t.Errorf("%s is %q, want %q", selector, got, want)
		}
	}
}

func TestHintsPointAtTheFaultAndMendIt(t *testing.T) {
	for _, c := range []struct {
		text     string
		typ      *types.Type
		at, hint string
	}{
		{"'42'", types.Int, "'42'", "Drop the quotes: write 42"},
		{"42", types.Text, "42", "Put it in single quotes: '42'"},
		{"2.5", types.Int, "2.5", "whole numbers"},
		{"3000000000", types.Int, "3000000000", "Use bigint"},
		{"'sale'", types.SetOf(types.Text), "'sale'", "{'sale'}"},
		{"['sale']", types.SetOf(types.Text), "['sale']", "looks like {'abc'}"},
		{"{'a': [1, '2']}", types.MapOf(types.Text, types.ListOf(types.Int).Freeze()), "'2'", "Drop the quotes"},
		{"{zip: 1, stret: 'x'}", address, "stret", "Did you mean street?"},
		{"now()", types.Timestamp, "now()", "to_timestamp(now())"},
		{"toTimestamp(now())", types.Date, "toTimestamp", "to_date("},
		{"uuid()", types.TimeUUID, "uuid()", "Use now()"},
		{"toTimestmp(now())", types.Timestamp, "toTimestmp", "Did you mean totimestamp?"},
		{"toDate(dateOf(now()))", types.Date, "dateOf", "Use to_timestamp"},
		{"?", types.Int, "?", "write the value itself"},
	} {
		_, err := evaluate(c.text, c.typ)
		if err == nil {
			t.Errorf("%s is accepted as %s", c.text, c.typ)
		} else if got := fault.From(err); got.Offset != len(beforeValue)+strings.Index(c.text, c.at) ||
			!strings.Contains(got.Hint, c.hint) {
			t.Errorf("%s as %s: %q at %d, want %q at %s", c.text, c.typ, got.Hint, got.Offset, c.hint, c.at)
		}
	}
}

func TestSelectorHints(t *testing.T) {
	for selector, hint := range map[string]string{
		"prise":             "Did you mean price?",
		"note":              `Did you mean "Note"?`,
		"(addresx){zip: 1}": "Did you mean address?",
		"t.n":               "with no prefix",
		"scores.a":          "scores['a']",
		`sum("Note")`:       "It takes one number, not (text).",
		"round(price, 2)":   "It takes one number, not (decimal, int).",
		"at - at":           "to_unix_timestamp",
		"'n'":               "(text)'n'",
	} {
		if _, _, err := selectOne(selector); err == nil || !strings.Contains(fault.From(err).Hint, hint) {
			t.Errorf("%s: %#v, want the hint %q", selector, err, hint)
		}
	}
}

func TestGoValues(t *testing.T) {
	seven := 7
	for _, c := range []struct {
		value any
		typ   *types.Type
		want  string
	}{
		{7, types.TinyInt, "7"}, {&seven, types.Double, "7.0"}, {uint64(1 << 63), types.VarInt, "9223372036854775808"},
		{(*int)(nil), types.Int, "null"}, {2.5, types.Decimal, "2.5"}, {"19.90", types.Decimal, "19.90"},
		{big.NewInt(-5), types.BigInt, "-5"}, {netip.IPv6Loopback(), types.Inet, "'::1'"},
		{true, types.Boolean, "true"},
		{noon, types.Timestamp, "'2026-08-29T12:00:00.000Z'"}, {&noon, types.Date, "'2026-08-29'"},
		{90 * time.Minute, types.Duration, "1h30m"}, {time.Hour, types.Time, "'01:00:00.000000000'"},
		{[16]byte{15: 1}, types.UUID, "00000000-0000-0000-0000-000000000001"}, {[]byte{}, types.Blob, "0x"},
		{[]string{"b", "a", "b"}, types.SetOf(types.Text), "{'a', 'b'}"},
		{"{'b', 'a'}", types.SetOf(types.Text), "{'a', 'b'}"},
		{map[int][]int{10: {1}, 9: {}}, types.MapOf(types.Int, types.ListOf(types.Int)), "{9: [], 10: [1]}"},
		{map[string]any{"zip": 4}, address, "{street: null, zip: 4}"},
		{[]any{1, nil}, types.TupleOf(types.Int, types.Text), "(1, null)"},
		{"(1, 'a:b')", types.TupleOf(types.Int, types.Text), "(1, 'a:b')"},
		{[]float32{1, 2}, types.VectorOf(types.Float, 2), "[1.0, 2.0]"},
		{300, types.TinyInt, "Unable to make byte from '300'"},
		{7, types.Text, `Cannot bind a Go int to "v" of type text`},
		{[]byte{1}, types.Int, "Expected 4 or 0 byte int (1)"},
		{[]int{1}, types.VectorOf(types.Int, 2), `Cannot bind 1 elements to "v" of type vector<int, 2>`},
		{[]any{nil}, types.ListOf(types.Int), "null is not supported inside collections"},
		{"[now()]", types.ListOf(types.UUID), "Expected a literal of type list<uuid>, but got [now()]"},
		{[]any{1, Unset{}}, types.TupleOf(types.Int, types.Int), "Invalid unset value for tuple field number 1"},
	} {
		v, err := evaluate("?", c.typ, c.value)
		got := c.typ.Literal(v)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%#v as %s is %s, want %s", c.value, c.typ, got, c.want)
		}
	}
}

func TestUnset(t *testing.T) {
	for text, typ := range map[string]*types.Type{
		"?": types.Boolean, "(int)?": types.Int, "[1, ?]": types.ListOf(types.Int),
	} {
		if v, err := evaluate(text, typ, Unset{}); err != nil || !IsUnset(v) {
			t.Errorf("%s is %x (%v), want unset", text, v, err)
		}
	}
	if IsUnset(types.BoolValue(false)) {
		t.Error("a value with the same bytes counts as unset")
	}
	if _, err := evaluate("blob_as_int(?)", types.Int, Unset{}); err == nil {
		t.Error("a function took an unset argument")
	}
}

func TestNowRisesWithinAStatement(t *testing.T) {
	list := types.ListOf(types.TimeUUID)
	v, err := evaluate("[now()"+strings.Repeat(", now()", 50)+"]", list)
	if err != nil {
		t.Fatal(err)
	}
	ids := list.Elements(v)
	for i, id := range ids[1:] {
		if types.TimeUUID.Compare(ids[i], id) >= 0 || types.UUIDMillis(id) != noon.UnixMilli() {
			t.Fatalf("%s follows %s", types.TimeUUID.Format(id), types.TimeUUID.Format(ids[i]))
		}
	}
}

func TestConstantsGiveWhatTheirWriterMeans(t *testing.T) {
	for _, c := range []struct {
		term string
		typ  *types.Type
		want string
	}{
		{"60 * 60 * 24", types.Int, "86400"},
		{"100 + 100 + 7", types.Int, "207"},
		{"2 * (100 + 100)", types.Int, "400"},
		{"(100 + 100) * (200 + 200)", types.VarInt, "80000"},
		{"24 * 60 * 60 * 1000 * 365", types.BigInt, "31536000000"},
		{"7 / 2 * 1.5", types.Double, "5.25"},
		{"cast(abs(100 + 100) AS decimal)", types.Decimal, "200"},
		{"cast((100 + 100) AS text)", types.Text, "200"},
		{"'é' + 'a' + 'b'", types.Text, "éab"},
		{"min_timeuuid('0001-01-01')", types.TimeUUID, "00000000-0000-1000-8080-808080808080"},
		{"max_timeuuid('9999-12-31')", types.TimeUUID, "ffffe4bf-ffff-1fff-7f7f-7f7f7f7f7f7f"},
	} {
		if value, err := evaluate(c.term, c.typ); err != nil || c.typ.Format(value) != c.want {
			t.Errorf("%s gives %s, %v; want %s", c.term, c.typ.Format(value), err, c.want)
		}
	}
}

func TestRunawayResultsAreRefused(t *testing.T) {
	for _, selector := range []string{
		strings.Repeat("to_json(", 40) + `"Note"` + strings.Repeat(")", 40),
		"(decimal)1e9000 * (decimal)1e9000", "exp((decimal)1e9)", "mask_default((vector<vector<int, 9999>, 9999>)null)",
	} {
		if _, _, err := selectOne(selector); err == nil || fault.From(err).Class != fault.Limit {
			t.Errorf("%.40s: %v, want a Limit", selector, err)
		}
	}
}

func TestLongSumsResolve(t *testing.T) {
	if v, err := evaluate("1"+strings.Repeat(" + 1", 59), types.BigInt); err != nil || types.Int64(v) != 60 {
		t.Errorf("the sum is %x (%v)", v, err)
	}
}

func BenchmarkValue(b *testing.B) {
	for _, c := range []struct {
		text string
		typ  *types.Type
	}{
		{"12345", types.Int}, {"'sensor-7'", types.Text}, {"24.7", types.Double},
		{"'2026-08-29 12:00:00+0000'", types.Timestamp},
		{"19.90", types.Decimal}, {"5f2b1c3e-8a4d-4e6f-9b7a-0c1d2e3f4a5b", types.UUID},
		{"{'b', 'a', 'c'}", types.SetOf(types.Text)},
		{"toTimestamp(now())", types.Timestamp},
	} {
		b.Run(c.text, func(b *testing.B) {
			term, _ := syntax.ParseTerm(c.text)
			env := newEnv()
			b.ReportAllocs()
			for b.Loop() {
				scope := newScope(0)
				if _, err := scope.Term(term, "v", c.typ); err != nil {
					b.Fatal(err)
				}
				if err := env.Bind(scope.Terms); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
