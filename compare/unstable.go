package compare

import (
	"bytes"
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"strings"

	"ringside/compare/driver"
	"ringside/engine/wire/frame"
)

// steady removes from an answer what a real server does not say in the same way twice.
func steady(answer *driver.Answer) {
	hideClock(answer)
	for i := range answer.Columns {
		answer.Columns[i].Name = oneJSONName(answer.Columns[i].Name)
	}
	for _, row := range answer.Rows {
		if answer.Columns[0].Name == "[json]" {
			row[0] = []byte(oneNaN.Replace(oneJSONName(string(row[0]))))
		}
		for i, value := range row {
			hideNaNBits(value, answer.Columns[i])
		}
	}
	for i, warning := range answer.Warnings {
		answer.Warnings[i] = sortTables(warning)
	}
	if e := answer.Error; e != nil {
		// As with to_json, the name of a failed from_json is the one that was used first.
		e.Details = bytes.Replace(e.Details, []byte("\x08fromjson"), []byte("\x09from_json"), 1)
		e.Message = sortMatches(signature, oneJSONName(e.Message))
		if before, tables, found := strings.Cut(e.Message, "used by tables"); found {
			e.Message = before + "used by tables" + sortMatches(word, tables)
		}
		if strings.Contains(e.Message, "following tables") {
			e.Message = sortTables(e.Message)
		}
		e.Message = columnSet.ReplaceAllStringFunc(e.Message, func(set string) string { return sortMatches(word, set) })
	}
}

// oneJSONName is needed because Cassandra calls to_json by the name under which any client first used it on that type.
func oneJSONName(text string) string {
	return strings.ReplaceAll(text, "system.tojson", "system.to_json")
}

// hideClock makes the times of cells the same in every run. A write time near the present becomes 0, and a TTL is
// rounded up to 1,000 seconds.
func hideClock(answer *driver.Answer) {
	for i, column := range answer.Columns {
		if !strings.Contains(column.Name, "writetime(") && !strings.Contains(column.Name, "ttl(") {
			continue
		}
		for _, row := range answer.Rows {
			for _, value := range numbersIn(row[i], strings.HasPrefix(column.Type, "list<")) {
				switch len(value) {
				case 4:
					binary.BigEndian.PutUint32(value, (binary.BigEndian.Uint32(value)+999)/1000*1000)
				case 8:
					if micros := binary.BigEndian.Uint64(value); micros > 1.7e15 && micros < 3e15 {
						clear(value)
					}
				}
			}
		}
	}
}

func numbersIn(value []byte, isList bool) (numbers [][]byte) {
	if !isList || value == nil {
		return [][]byte{value}
	}
	body := frame.NewBody(value)
	for range body.Int() {
		numbers = append(numbers, body.Bytes())
	}
	return numbers
}

const (
	namePattern  = `[\pL\w](?:["-]*[\pL\w])*`
	tablePattern = `"?\w+"?\."?\w+"?`
)

// Some refusals list overloads, columns or tables in an order that changes when Cassandra restarts.
var (
	signature = regexp.MustCompile(`system\.[\w"]+ : \(.*?\) -> \w+`)
	columnSet = regexp.MustCompile(namePattern + `( ,` + namePattern + `)+|indexes \(.*\)`)
	tableSet  = regexp.MustCompile(tablePattern + `(, ` + tablePattern + `)+`)
	fullName  = regexp.MustCompile(tablePattern)
	word      = regexp.MustCompile(namePattern)
)

func sortTables(text string) string {
	return tableSet.ReplaceAllStringFunc(text, func(set string) string { return sortMatches(fullName, set) })
}

func sortMatches(pattern *regexp.Regexp, text string) string {
	sorted := slices.Sorted(slices.Values(pattern.FindAllString(text, -1)))
	return pattern.ReplaceAllStringFunc(text, func(string) (next string) {
		next, sorted = sorted[0], sorted[1:]
		return next
	})
}

var oneNaN = strings.NewReplacer(`"0xfff8000000000000"`, `"0x7ff8000000000000"`, `"0xffc00000"`, `"0x7fc00000"`)

// hideNaNBits makes all NaNs alike. Their sign and their other bits depend on the processor that worked them out.
func hideNaNBits(value []byte, column driver.Column) {
	for name, nan := range map[string][]byte{"double": {0xff, 0xf8, 7: 0}, "float": {0xff, 0xc0, 3: 0}} {
		if !strings.Contains(column.Type, name) && column.Type != "blob" {
			continue
		}
		if len(value) == len(nan) && column.Type == name && isNaN(value) {
			copy(value, nan)
		}
		for bytes.Contains(value, nan) {
			value[bytes.Index(value, nan)] = 0x7f
		}
	}
}

func isNaN(value []byte) bool {
	if len(value) == 4 {
		return math.IsNaN(float64(math.Float32frombits(binary.BigEndian.Uint32(value))))
	}
	return math.IsNaN(math.Float64frombits(binary.BigEndian.Uint64(value)))
}
