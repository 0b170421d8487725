package source

import (
	"reflect"
	"testing"

	"sap-mcp/internal/adt"
)

func TestCacheEntryIsReadBackWholeOrNotAtAll(t *testing.T) {
	entry := cached{Stamp: "s", Sources: []adt.Source{{Text: "one\ntwo ü"}, {}, {Text: "three"}}}
	stored := entry.encode()
	if got := decodeCached(stored); !reflect.DeepEqual(got, entry) {
		t.Errorf("got %+v", got)
	}
	for size := range stored {
		if got := decodeCached(stored[:size]); got.Stamp != "" || got.Sources != nil {
			t.Fatalf("%d of %d bytes gave %+v", size, len(stored), got)
		}
	}
}
