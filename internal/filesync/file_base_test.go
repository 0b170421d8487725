package filesync

import (
	"testing"

	"sap-mcp/internal/store"
)

func TestTheBaseOfAFileGoesByItsContentAndAge(t *testing.T) {
	t.Parallel()
	file := func(path, content string, modified int64) store.Sync {
		return store.Sync{Origin: "DEV", Path: path, InFile: content, Modified: modified, Lines: lineHashes(content)}
	}
	export := file("here", "one", 10)
	export.ID, export.InSAP, export.Kind = 1, "in SAP", store.SyncExported
	for name, c := range map[string]struct {
		now  store.Sync
		want Base
	}{
		"as exported":              {file("here", "one", 10), Base{InSAP: "in SAP", Unedited: true}},
		"edited since":             {file("here", "two", 20), Base{InSAP: "in SAP"}},
		"replaced by an older one": {file("here", "two", 5), Base{InDoubt: true}},
		"copied":                   {file("there", "one", 20), Base{InSAP: "in SAP", Unedited: true}},
		"unrelated":                {file("there", "two", 20), Base{}},
	} {
		if got := (fileHistory{c.now, []store.Sync{export}}).base(); got != c.want {
			t.Errorf("%s: the base is %+v, want %+v", name, got, c.want)
		}
	}
}
