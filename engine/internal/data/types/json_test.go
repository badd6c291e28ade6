package types

import (
	"strings"
	"testing"
)

func TestBadJSONIsReportedWithTheCharacterThatWasTyped(t *testing.T) {
	for text, want := range map[string]string{
		`{“p”: 1}`:             "invalid character '“'",
		`{"é": "—", "v": ‘a’}`: "invalid character '‘'",
		`[1 é]`:                "invalid character 'é'",
		`{"é": 1,}`:            "invalid character '}'",
		`["\é"]`:               "invalid character 'é'",
	} {
		if _, err := DecodeJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
