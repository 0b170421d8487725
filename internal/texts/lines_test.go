package texts

import (
	"slices"
	"testing"
)

func TestTextsAreReadBackFromTheirLines(t *testing.T) {
	for _, text := range []Text{
		{Key: "symbol 001", Value: "No wind: stay", Length: 20},
		{Key: "selection P_X", FromDictionary: true},
		{Key: valueKey("a': b"), Value: `"quoted"`},
		{Key: "00A", Value: " indented"},
	} {
		if got, err := ParseTexts(text.String()); err != nil || !slices.Equal(got, []Text{text}) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}
