package ddl

import (
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/cql/syntax"
)

// retryPolicy reads speculative_retry or additional_write_policy, and spells it as DESCRIBE does.
func (p property) retryPolicy() (string, error) {
	text, err := p.text()
	if err != nil {
		return "", err
	}
	if policy := normalRetryPolicy(strings.ToUpper(text)); policy != "" {
		return policy, nil
	}
	format := "Invalid value %s for option 'speculative_retry'"
	short := strings.TrimSuffix(strings.ToUpper(text), "ERCENTILE")
	if number, isPercentile := strings.CutSuffix(short, "P"); isPercentile && number != "" &&
		strings.Trim(number, "0123456789.") == "" {
		format = "Invalid value %s for PERCENTILE option 'speculative_retry': must be between (0.0 and 100.0)"
	}
	refusal := misconfigured(p.offset(), format, text).
		Hintf("It says when to ask one more replica: a percentile between 0 and 100 such as '99p', " +
			"a time such as '50ms', 'ALWAYS' or 'NEVER'.")
	if strings.Contains(text, "(") {
		refusal = refusal.Unlike(difference.OptionWording)
	}
	return "", refusal
}

// noteRetrySpaces finds a space in MIN(…) or MAX(…) that is not beside the comma, where Cassandra allows none.
func (c *Change) noteRetrySpaces(properties []syntax.Property) {
	for _, p := range properties {
		if p.Name.Name != "speculative_retry" && p.Name.Name != "additional_write_policy" {
			continue
		}
		text, _ := property{&p}.text() // Setting the option reports a mistake.
		first, second, _ := strings.Cut(text, ",")
		if strings.Contains(strings.TrimSpace(first)+strings.TrimSpace(second), " ") {
			c.Differences = append(c.Differences, difference.LooseOption)
		}
	}
}

func normalRetryPolicy(upper string) string {
	switch upper {
	case "NONE", "NEVER":
		return "NEVER"
	case "ALWAYS":
		return upper
	}
	function, arguments, hybrid := strings.Cut(upper, "(")
	if !hybrid {
		return percentileThreshold(upper) + fixedThreshold(upper)
	}
	arguments, closed := strings.CutSuffix(strings.ReplaceAll(arguments, " ", ""), ")")
	first, second, _ := strings.Cut(arguments, ",")
	if fixedThreshold(first) != "" {
		first, second = second, first
	}
	percentile, fixed := percentileThreshold(first), fixedThreshold(second)
	if !closed || function != "MIN" && function != "MAX" || percentile == "" || fixed == "" {
		return ""
	}
	return function + "(" + percentile + "," + fixed + ")"
}

func percentileThreshold(upper string) string {
	number, found := strings.CutSuffix(strings.TrimSuffix(upper, "ERCENTILE"), "P")
	n, err := strconv.ParseFloat(number, 64)
	if !found || err != nil || !(n > 0 && n < 100) {
		return ""
	}
	return strconv.FormatFloat(n, 'f', -1, 64) + "p"
}

func fixedThreshold(upper string) string {
	number, found := strings.CutSuffix(upper, "MS")
	n, err := strconv.ParseFloat(number, 64)
	if !found || err != nil || !(n >= 0 && n < 1<<31) {
		return ""
	}
	return strconv.Itoa(int(n)) + "ms"
}
