package spelling

import "strings"

// QuoteName writes a name so that it reads back the same: in double quotes only if it needs them.
func QuoteName(name string) string {
	plain := name != "" && isLower(name[0]) && !IsReserved(name)
	for i := 0; plain && i < len(name); i++ {
		plain = isLower(name[i]) || name[i] >= '0' && name[i] <= '9' || name[i] == '_'
	}
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteQualified writes the name of a table, a view or a type after that of its keyspace.
func QuoteQualified(keyspace, name string) string { return QuoteName(keyspace) + "." + QuoteName(name) }

// QuoteString writes text as a string literal.
func QuoteString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
