package find

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// prefilter rules text out by a word that every match of a pattern contains,
// which is many times quicker than a regular expression that ignores case.
type prefilter struct{ word string }

func newPrefilter(pattern *regexp.Regexp) prefilter {
	parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return prefilter{}
	}
	return prefilter{word: strings.ToLower(requiredWord(parsed))}
}

func requiredWord(pattern *syntax.Regexp) string {
	words := []string{""}
	switch pattern.Op {
	case syntax.OpLiteral:
		words = append(words, strings.FieldsFunc(string(pattern.Rune), hasTwoLowerCases)...)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range pattern.Sub {
			words = append(words, requiredWord(part))
		}
	default:
	}
	return slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
}

// hasTwoLowerCases reports whether a letter matches another that lower case keeps apart, as s does ſ.
func hasTwoLowerCases(letter rune) bool {
	for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
		if unicode.ToLower(other) != unicode.ToLower(letter) {
			return true
		}
	}
	return false
}

func (p prefilter) mayMatch(text string) bool {
	return p.word == "" || strings.Contains(strings.ToLower(text), p.word)
}
