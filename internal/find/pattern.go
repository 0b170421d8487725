package find

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"sap-mcp/internal/store"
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
		words = append(words, strings.FieldsFunc(string(pattern.Rune), endsWord)...)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range pattern.Sub {
			words = append(words, requiredWord(part))
		}
	default:
	}
	return slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
}

// endsWord includes blanks, so that a word is still there before comments are blanked out.
func endsWord(letter rune) bool { return letter == ' ' || hasTwoLowerCases(letter) }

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

// neededBy says what the index can look for in place of a pattern.
func neededBy(pattern *regexp.Regexp) store.Needed {
	parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	return needed(parsed)
}

func needed(pattern *syntax.Regexp) (all store.Needed) {
	switch pattern.Op {
	case syntax.OpLiteral:
		return store.Needed{{string(pattern.Rune)}}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if pattern.Op == syntax.OpRepeat && pattern.Min == 0 {
			return nil
		}
		for _, part := range pattern.Sub {
			all = append(all, needed(part)...)
		}
		return all
	case syntax.OpAlternate:
		var anyOf []string
		for _, branch := range pattern.Sub {
			lists := needed(branch)
			if len(lists) == 0 {
				return nil
			}
			anyOf = append(anyOf, slices.MaxFunc(lists, func(a, b []string) int { return shortest(a) - shortest(b) })...)
		}
		return store.Needed{anyOf}
	default:
		return nil
	}
}

func shortest(texts []string) int {
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// ParsePattern compiles a caller's regular expression.
func ParsePattern(pattern string, caseSensitive bool) (*regexp.Regexp, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf(`%w. Put \ before ( ) [ ] * + ? . | to match them as text; `+
			"look-arounds and back references do not exist in RE2", err)
	}
	if size := expandedSize(parsed); size > maxPatternSize {
		return nil, fmt.Errorf("with its repeats written out it has %d elements, past the limit of %d", size, maxPatternSize)
	}
	if !caseSensitive {
		pattern = "(?i)" + pattern
	}
	return regexp.Compile(pattern)
}

// maxPatternSize bounds the memory of a compiled pattern, which x{1000} multiplies.
const maxPatternSize = 50_000

func expandedSize(pattern *syntax.Regexp) int {
	size := 0
	for _, part := range pattern.Sub {
		size += expandedSize(part)
	}
	switch pattern.Op {
	case syntax.OpLiteral:
		return len(pattern.Rune)
	case syntax.OpRepeat:
		return size * max(pattern.Min, pattern.Max, 1)
	default:
		return size + 1
	}
}
