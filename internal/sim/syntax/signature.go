package syntax

import (
	"slices"
	"strings"
)

// Parameter is a formal parameter of a method, form or function module.
type Parameter struct {
	*Declaration
	Direction    string
	ByValue      bool
	Optional     bool
	DefaultValue string
}

var (
	directions   = []string{"IMPORTING", "EXPORTING", "CHANGING", "RETURNING", "USING", "TABLES"}
	typingWords  = []string{"TYPE", "LIKE", "STRUCTURE", "REF", "TO", "LINE", "OF"}
	tableClasses = []string{"STANDARD", "SORTED", "HASHED", "INDEX", "ANY"}
)

// ParametersOf reads a signature from the words of its statement.
func ParametersOf(words []string) []Parameter {
	var parameters []Parameter
	direction := ""
	for i := 2; i < len(words); i++ {
		word, last := words[i], len(parameters)-1
		switch {
		case slices.Contains(directions, word):
			direction = strings.ToLower(word)
		case word == "RAISING" || word == "EXCEPTIONS" || word == "PREFERRED":
			direction = ""
		case direction == "":
		case last >= 0 && word == "OPTIONAL":
			parameters[last].Optional = true
		case last >= 0 && word == "DEFAULT" && i+1 < len(words):
			i++
			parameters[last].Optional, parameters[last].DefaultValue = true, words[i]
		case last >= 0 && continuesTyping(words[i-1], word):
			parameters[last].Words = append(parameters[last].Words, word)
		default:
			name := strings.Trim(word[strings.Index(word, "(")+1:], "!)")
			parameters = append(parameters, Parameter{
				Declaration: &Declaration{Sort: AttributeMember, Name: name, Words: []string{"DATA", name}},
				Direction:   direction, ByValue: strings.HasPrefix(word, "VALUE("), Optional: direction == "returning" || direction == "exporting",
			})
		}
	}
	return parameters
}

func continuesTyping(previous, word string) bool {
	return slices.Contains(typingWords, word) || slices.Contains(typingWords, previous) ||
		word == "TABLE" && slices.Contains(tableClasses, previous)
}

// Typing returns the words that give a declaration its type: TYPE REF TO X.
func (d *Declaration) Typing() []string {
	start := slices.IndexFunc(d.Words, func(word string) bool { return word == "TYPE" || word == "LIKE" })
	if start < 0 {
		return nil
	}
	typing := d.Words[start:]
	endsTyping := func(word string) bool { return word == "VALUE" || word == "READ-ONLY" || word == "DEFAULT" }
	if end := slices.IndexFunc(typing, endsTyping); end >= 0 {
		return typing[:end]
	}
	return typing
}
