package generate

// spellings are the ways to write one type. Most values are among the usual ones, so that statements meet each other's
// rows. No two of those are equal.
type spellings struct{ usual, edges, wrong, bytes []string }

func list(texts ...string) []string { return texts }

const (
	timeUUID1 = "50554d6e-29bb-11e5-b345-feff819cdc9f"
	timeUUID2 = "00000000-29bc-11e5-8080-808080808080"
	timeUUID3 = "50554d6e-29bb-11e5-7f45-feff819cdc9f"
	randomID  = "5f2b1c3e-8a4d-4e6f-9b7a-0c1d2e3f4a5b"
)

var (
	eightBytes   = list("0000000000000001", "0000000000000002", "ffffffffffffffff")
	sixteenBytes = list("50554d6e29bb11e5b345feff819cdc9f", "5f2b1c3e8a4d4e6f9b7a0c1d2e3f4a5b")
)

var literals = map[string]spellings{
	"ascii": {list("'a'", "'b'", "'C'"), list("''", "'it''s'", "$$x y$$", "'1'"), list("'é'"), list("61", "62")},
	"text": {
		list("'a'", "'b'", "'C'"), list("''", "'é'", "'A'", "'日本'", "'😀'", `'q"\'`, "'a\nb'", "'null'", "'12'",
			"'ab c'"),
		list("1"), list("61", "62", "c3a9"),
	},
	"blob":     {list("0x01", "0x0102", "0xff"), list("0x", "0x00", "0XCAFE"), list("0x1"), list("01", "ff")},
	"boolean":  {list("true", "false"), list("TRUE"), list("1", "'true'"), list("00", "01")},
	"tinyint":  {list("1", "2", "-3"), list("0", "127", "-128"), list("128", "1.0"), list("01", "02", "80")},
	"smallint": {list("1", "2", "-3"), list("0", "32767", "-32768"), list("32768"), list("0001", "0002", "8000")},
	"int": {
		list("1", "2", "-3"), list("0", "007", "2147483647", "-2147483648", "100"), list("2147483648", "1e3"),
		list("00000001", "00000002", "fffffffd"),
	},
	"bigint": {
		list("1", "2", "-3"), list("0", "9223372036854775807", "-9223372036854775808", "4294967296"),
		list("9223372036854775808"), eightBytes,
	},
	"counter": {list("1", "2", "-3"), list("0", "4294967296"), list("1.5"), eightBytes},
	"varint": {
		list("1", "2", "-3"), list("0", "128", "-129", "123456789012345678901234567890"), list("1.5"),
		list("01", "02", "0080"),
	},
	"float": {
		list("1.5", "2", "-0.25"), list("0", "-0.0", "0.1", "NaN", "Infinity", "-Infinity", "1e10", "1e-7", "3.4e38"),
		list("'1.5'"), list("3fc00000", "40000000"),
	},
	"double": {
		list("1.5", "2", "-0.25"), list("0", "-0.0", "0.1", "NaN", "Infinity", "1e7", "1e-4", "1.7e308", "123456.789"),
		list("'1.5'"), list("3ff8000000000000", "4000000000000000"),
	},
	"decimal": {
		list("1.5", "2", "-0.25"), list("0", "0.00", "19.90", "1e3", "1e-10", "123456789012345678901234.5"),
		list("NaN"), list("000000010f", "0000000002"),
	},
	"uuid": {
		list(randomID, timeUUID1, "ffffffff-8a4d-4e6f-9b7a-0c1d2e3f4a5b"),
		list(timeUUID2, timeUUID3, "00000000-0000-0000-0000-000000000000"), list("'" + randomID + "'"), sixteenBytes,
	},
	"timeuuid": {
		list(timeUUID1, timeUUID2, timeUUID3),
		list("min_timeuuid('2026-01-01')", "maxTimeuuid('2026-01-01 00:00+0100')"),
		list(randomID), sixteenBytes[:1],
	},
	"inet": {
		list("'10.0.0.1'", "'192.168.0.1'", "'2001:db8::1'"), list("'::1'", "'0.0.0.0'", "'::ffff:1.2.3.4'"),
		list("1"), list("0a000001", "20010db8000000000000000000000001"),
	},
	"timestamp": {
		list("'2026-01-01'", "'2026-01-31 10:30:00'", "1"),
		list("-1", "'1969-12-31T23:59:59.999Z'", "'2026-03-01 00:00+0200'", "'2024-02-29T12:00:00.5-08:00'", "''",
			"'17'"),
		list("'2026-13-01'", "'yesterday'", "1.5"), eightBytes,
	},
	"date": {
		list("'2026-01-01'", "'2026-01-31'", "'1969-12-31'"), list("2147483648", "'2024-02-29'", "'0001-01-01'"),
		list("'2026-02-30'", "'2026-1-1'", "-1", "'2026-01-01 10:00'"), list("80000000", "80004fe6"),
	},
	"time": {
		list("'08:05:00'", "'23:59:59.999999999'", "1"), list("'00:00:00'", "'08:05:00.5'", "'8:5:1'"),
		list("'24:00:00'", "'08:05'", "-1", "86400000000000"), list("0000000000000001", "00001a7764a9f800"),
	},
	"duration": {
		list("1h", "2d", "1mo"), list("-1h30m", "P1DT2H", "1y2mo3w4d5h6m7s8ms9us10ns", "0s", "P2W", "24h", "'1h'"),
		list("1h1h", "1m1h", "1"), list("000002", "020000"),
	},
}
