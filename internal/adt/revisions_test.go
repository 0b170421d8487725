package adt

import (
	"fmt"
	"slices"
	"testing"

	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

func TestRevisionsAreSortedAndMayLackFields(t *testing.T) {
	revisions, err := parseRevisions([]byte(`<a:feed xmlns:a="http://www.w3.org/2005/Atom" xmlns:c="http://www.sap.com/adt/core">
		<a:entry c:isTestTransport="true"><a:id>00002</a:id><a:link c:name="DEVK900011" rel="` + requestRelation + `"/></a:entry>
		<a:entry><a:id>00000</a:id></a:entry>
		<a:entry><a:id>00010</a:id><a:author/><a:link c:name="X" rel="other"/></a:entry></a:feed>`))
	var got string
	for _, r := range revisions {
		got += fmt.Sprintf("%s %s %t;", r.ID, r.Request, r.OfCopies)
	}
	if want := "00000  false;00010  false;00002 DEVK900011 true;"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := parseRevisions([]byte(`<error/>`)); err == nil {
		t.Error("another document was read as an empty history")
	}
}

func TestHistoriesOnTheRecordings(t *testing.T) {
	class, group := object.Object{Type: object.Class, Name: "ZX"}, object.Object{Type: object.FunctionGroup, Name: "ZX"}
	for file, want := range map[string]History{
		"class-758.xml":          {object.Part{Object: class, Include: object.Definitions}, object.Root + "oo/classes/zx/includes/definitions/versions"},
		"class-750.xml":          {class.Main(), object.Root + "oo/classes/zx/includes/main/versions"},
		"function-group-758.xml": {group.Main(), object.Root + "functions/groups/zx/source/main/versions"},
	} {
		if got, err := parseHistories(want.Object, recordings.Read(t, "objects/"+file)); err != nil || !slices.Contains(got, want) {
			t.Errorf("%s: got %v, %v", file, got, err)
		}
	}
}

func TestARevisionIsReadOnlyFromADT(t *testing.T) {
	for _, content := range []string{"", "/sap/public/ping", object.Root + "../../public/ping"} {
		if _, err := new(Client).RevisionSource(t.Context(), object.Part{}, Revision{content: content}); err == nil {
			t.Errorf("%q was accepted", content)
		}
	}
}
