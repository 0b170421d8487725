package texts

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/change"
	"sap-mcp/internal/dictionary"
)

// Text is one translatable text of an object.
type Text struct {
	Key   string // such as "symbol 001", "short" or "value 'A'"
	Value string
	// Length is the room for the text in any language, or 0 if it has none of its own.
	Length int
	// FromDictionary marks a selection text that SAP takes from the field's label.
	FromDictionary bool
}

const (
	descriptionKey = "description"
	dictionaryMark = "dictionary"
	maxTextLines   = 5000
)

// String is the line that ParseTexts reads back.
func (t Text) String() string {
	head := t.Key
	if t.FromDictionary {
		head += " (" + dictionaryMark + ")"
	} else if t.Length > 0 {
		head += fmt.Sprintf(" (%d)", t.Length)
	}
	return strings.TrimRight(head+": "+dictionary.Quote(t.Value), " ")
}

// textLine is a word, its argument, a mark in brackets and the text. An argument in quotes may hold anything.
var textLine = regexp.MustCompile(`(?i)^(\w+)\s*((?:'[^']*')+|[^\s:(']*)\s*(?:\(\s*([1-9]\d{0,2}|` + dictionaryMark + `)\s*\))?\s*:(.*)$`)

// ParseTexts reads lines such as "symbol 001 (20): No wind".
func ParseTexts(lines string) ([]Text, error) {
	lines, err := change.CleanSource(lines)
	if err != nil {
		return nil, err
	}
	var texts []Text
	seen := map[string]bool{}
	for i, line := range strings.Split(lines, "\n") {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		text, ok := parseTextLine(line)
		switch {
		case !ok:
			return nil, fmt.Errorf(`line %d: %.40q is not of the form "key: text", which GetTexts shows`, i+1, line)
		case seen[text.Key]:
			return nil, fmt.Errorf("line %d: %.40s is given twice", i+1, text.Key)
		case len(texts) == maxTextLines:
			return nil, fmt.Errorf("one call takes at most %d texts", maxTextLines)
		}
		texts, seen[text.Key] = append(texts, text), true
	}
	if len(texts) == 0 {
		return nil, errors.New("no text is given")
	}
	return texts, nil
}

func parseTextLine(line string) (Text, bool) {
	match := textLine.FindStringSubmatch(line)
	if match == nil {
		return Text{}, false
	}
	word, argument, mark, value := match[1], match[2], match[3], match[4]
	if !strings.HasPrefix(argument, "'") {
		argument = strings.ToUpper(argument)
	}
	word = strings.ToLower(word)
	if len(word) == len("001") { // a few message numbers have letters
		word = strings.ToUpper(word)
	}
	length, _ := strconv.Atoi(mark) // 0 for any other mark
	return Text{
		Key: strings.TrimSpace(word + " " + argument), Value: strings.TrimRight(dictionary.Unquote(strings.TrimSpace(value)), " "),
		Length: length, FromDictionary: strings.EqualFold(mark, dictionaryMark),
	}, true
}

func valueKey(low string) string { return "value " + abap.Quote(low) }
