package lessons

import (
	"slices"
	"strings"
	"unicode"

	"ringside/engine"
)

// rule limits the commands that an answer may use.
type rule struct {
	name  string
	worth Worth
	// allows is true if only these phrases may be used, and false if they are forbidden.
	allows  bool
	phrases []string
}

// deed is a command, with what the engine says that it did.
type deed struct {
	text string
	// wrote is set if it changed data, and looked if it printed something and changed nothing.
	wrote, looked bool
	// raced are the commands of a race.
	raced []string
}

// harmlessVerbs start the commands that every rule allows, although they change the client.
var harmlessVerbs = []string{"use", "help", "tracing", "expand", "clear", "cls"}

// breach explains the first deed that breaks the rule, and is empty if none does.
func (r *rule) breach(deeds []deed) string {
	for _, d := range deeds {
		switch {
		case slices.Contains(harmlessVerbs, verb(d.text)) && (r.allows || verb(d.text) == "help"):
		case r.allows && (d.looked || r.permits(d)):
		case r.allows && d.wrote:
			return "Your command " + quote(d.text) + " wrote data in a way that this challenge does not allow."
		case r.allows || slices.ContainsFunc(r.phrases, func(phrase string) bool { return mentions(d.text, phrase) }):
			return "This challenge does not allow your command " + quote(d.text) + "."
		}
	}
	return ""
}

func (r *rule) permits(d deed) bool {
	own, parts := engine.Words(d.text)
	if r.lists(own, d.wrote) {
		return true
	}
	for _, command := range d.raced {
		if !r.permits(deed{text: command}) {
			return false
		}
	}
	return d.raced != nil || parts != nil && !slices.ContainsFunc(parts, func(part []string) bool {
		return !r.lists(part, true)
	})
}

// lists reports whether a phrase starts as the command does, and has only its words. The bare name of a tool
// does not cover those of its commands that write data.
func (r *rule) lists(command []string, wrote bool) bool {
	have := plainWords(command...)
	return slices.ContainsFunc(r.phrases, func(phrase string) bool {
		wanted := plainWords(phrase)
		if len(wanted) == 0 || len(have) == 0 || wanted[0] != have[0] {
			return false
		}
		if wanted[0] == "sim" && len(wanted) == 1 {
			return !wrote
		}
		// A race may hold any command, so a word inside it says nothing about the race.
		isRace := len(have) > 1 && have[0] == "sim" && have[1] == "race"
		return inOrder(have, wanted) && (!isRace || wanted[1] == "race")
	})
}

// mentions reports whether a command has the words of a phrase, in order, with any others between them.
func mentions(command, phrase string) bool { return inOrder(words(command), plainWords(phrase)) }

func inOrder(have, wanted []string) bool {
	for _, word := range have {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func verb(command string) string { return append(words(command), "")[0] }

func words(command string) []string {
	own, _ := engine.Words(command)
	return plainWords(own...)
}

// plainWords puts words in the form in which they are compared: small letters, and no signs but < and >.
func plainWords(texts ...string) []string {
	spaced := signsApart.Replace(strings.ToLower(strings.Join(texts, " ")))
	return strings.FieldsFunc(spaced, func(r rune) bool {
		return !strings.ContainsRune("_<>", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

var signsApart = strings.NewReplacer("<", " < ", ">", " > ")
