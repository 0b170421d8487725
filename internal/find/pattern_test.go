package find

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
)

func FuzzPrefilterKeepsEveryMatch(f *testing.F) {
	f.Add(`(?i)select\s+(single )?\*`, "REPORT z.\nSELECT * FROM t.")
	f.Add(`(?i:straße|ſk)+x{2,}[y]`, "STRAẞESKxxy")
	f.Add(`^(ab)*c?\x{FFFD}$`, "\xff")
	f.Fuzz(func(t *testing.T, expression, source string) {
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return
		}
		filter := newPrefilter(pattern)
		for line := range strings.SplitSeq(source, "\n") {
			if pattern.MatchString(line) && (!filter.mayMatch(line) || !filter.mayMatch(source)) {
				t.Fatalf("%q matches %q, which is ruled out for lack of %q", expression, line, filter.word)
			}
		}
	})
}

func TestPrefilterFoldsEveryLetterAsPatternsDo(t *testing.T) {
	t.Parallel()
	for letter := range unicode.MaxRune {
		for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
			if !newPrefilter(regexp.MustCompile("(?i)" + string(letter))).mayMatch(string(other)) {
				t.Errorf("%U and %U are one letter to a pattern, and two to the prefilter", letter, other)
			}
		}
	}
}
