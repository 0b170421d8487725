package store

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Needed is what a text must hold, in any letter case: of each list at least one string.
type Needed [][]string

// fold gives all letters that a regular expression takes for one the same form, and turns what separates words into a blank.
// SQLite's own folding knows fewer letters.
func fold(letter rune) rune {
	switch {
	case letter <= ' ':
		return ' '
	case 'a' <= letter && letter <= 'z':
		return letter - 'a' + 'A'
	case letter < utf8.RuneSelf:
		return letter
	}
	least := letter
	for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}

// distinctWords is what the index gets of a text. Code repeats its words, and SQLite's time goes by the length.
func distinctWords(text string) string {
	var words strings.Builder
	seen := map[string]bool{}
	for word := range strings.FieldsSeq(strings.Map(fold, text)) {
		if len(word) >= 3 && !seen[word] {
			seen[word] = true
			words.WriteString(word)
			words.WriteByte(' ')
		}
	}
	return words.String()
}

// The limits keep a query small. To leave a condition out only lets more texts through.
const (
	mostLists        = 8
	mostAlternatives = 64
	mostTrigrams     = 24
)

// match is the query for FTS5, or "" if every text could hold what is needed.
func (n Needed) match() string {
	var conditions []string
	for _, list := range n {
		if condition := anyOf(list); condition != "" && len(conditions) < mostLists {
			conditions = append(conditions, condition)
		}
	}
	return strings.Join(conditions, " AND ")
}

func anyOf(list []string) string {
	if len(list) == 0 || len(list) > mostAlternatives {
		return ""
	}
	alternatives := make([]string, len(list))
	for i, text := range list {
		if alternatives[i] = strings.Join(quotedTrigrams(text), " AND "); alternatives[i] == "" {
			return ""
		}
	}
	return "(" + strings.Join(alternatives, " OR ") + ")"
}

func quotedTrigrams(text string) (trigrams []string) {
	for word := range strings.FieldsSeq(strings.Map(fold, text)) {
		for letters := []rune(word); len(letters) >= 3 && len(trigrams) < mostTrigrams; letters = letters[1:] {
			trigrams = append(trigrams, `"`+strings.ReplaceAll(string(letters[:3]), `"`, `""`)+`"`)
		}
	}
	return trigrams
}
