package source

import (
	"slices"
	"testing"
)

func TestChangedLinesCountInTheNewSource(t *testing.T) {
	t.Parallel()
	for to, want := range map[string][]int{
		"a\r\nb \r\nc\r\nd": nil,
		"x\ny\na\nb\nz\nd":  {1, 2, 5},
		"a\nd":              {1, 2},
		"a\nb\nc\nd\ne":     {5},
	} {
		if got := ChangedLines("a\nb\nc\nd\n", to); !slices.Equal(got, want) {
			t.Errorf("%q has changed in %v, want %v", to, got, want)
		}
	}
}
