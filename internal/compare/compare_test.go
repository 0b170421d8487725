package compare

import (
	"slices"
	"testing"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

func TestSpanOfARequest(t *testing.T) {
	revisions := []adt.Revision{
		{ID: object.ActiveRevision}, {ID: "4", Request: "LATER"}, {ID: "3", Request: "OWN"},
		{ID: "2", Request: "COPIES", OfCopies: true}, {ID: "1", Request: "EARLIER"},
	}
	for request, want := range map[[2]string][2]object.Version{
		{"OWN", "R"}:      {"1", "3"},
		{"EARLIER", "R"}:  {"", "1"},
		{"OPEN", "D"}:     {"4", object.ActiveRevision},
		{"UNLISTED", "R"}: {},
	} {
		s := spanOf(object.Part{}, revisions, adt.Request{Number: request[0], Status: request[1]})
		if got := [2]object.Version{s.before.ID, s.after.ID}; got != want {
			t.Errorf("%v: got %q, want %q", request, got, want)
		}
	}
}

func TestIncludesOfTwoGroupsMeetByTheirSuffix(t *testing.T) {
	sources := func(names ...string) (all []adt.Source) {
		for _, name := range names {
			all = append(all, adt.Source{Part: object.Object{Name: name}.Main()})
		}
		return all
	}
	var got []string
	for _, pair := range pairUp(sources("ZA", "LZATOP", "LZAF01"), sources("LZBF02", "LZBTOP", "ZB"), "ZA", "ZB") {
		got = append(got, pair[0].Name+"/"+pair[1].Name)
	}
	if want := []string{"ZA/ZB", "LZATOP/LZBTOP", "LZAF01/", "/LZBF02"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
