package lessons

import (
	"slices"
	"strings"
	"unicode"
)

// rule limits the commands that an answer may use.
type rule struct {
	name  string
	worth Worth
	// allows is true if only these phrases may be used, and false if they are forbidden.
	allows  bool
	phrases []string
}

// harmlessVerbs start the commands that every rule allows.
var harmlessVerbs = []string{"use", "describe", "desc", "help", "show", "tracing", "expand", "clear"}

// breach returns the first of the commands that breaks the rule, or "".
func (r *rule) breach(commands []string) string {
	for _, command := range commands {
		matches := slices.ContainsFunc(r.phrases, func(phrase string) bool {
			return mentions(command, phrase) && (!r.allows || verb(command) == verb(phrase))
		})
		harmless := r.allows && slices.Contains(harmlessVerbs, verb(command))
		if matches != r.allows && !harmless {
			return command
		}
	}
	return ""
}

// mentions reports whether a command has the words of a phrase, in order, with any others between them.
func mentions(command, phrase string) bool {
	wanted := words(phrase)
	for _, word := range words(command) {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func verb(command string) string { return append(words(command), "")[0] }

// words are a command's words in small letters, outside its strings and comments. The signs < and > count as words.
func words(command string) []string {
	if strings.HasPrefix(strings.ToLower(command), "nodetool") {
		// There, two hyphens start an option.
		command = strings.ReplaceAll(command, " --", " ")
	}
	var bare strings.Builder
	for command != "" {
		rest := command
		for _, pair := range [][2]string{{"'", "'"}, {"$$", "$$"}, {"/*", "*/"}, {"--", "\n"}, {"//", "\n"}} {
			if inside, ok := strings.CutPrefix(command, pair[0]); ok {
				_, rest, _ = strings.Cut(inside, pair[1])
			}
		}
		if len(rest) < len(command) {
			bare.WriteByte(' ')
			command = rest
		} else {
			bare.WriteByte(command[0])
			command = command[1:]
		}
	}
	spaced := strings.NewReplacer("<", " < ", ">", " > ").Replace(bare.String())
	return strings.FieldsFunc(strings.ToLower(spaced), func(r rune) bool {
		return !strings.ContainsRune("_<>", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
