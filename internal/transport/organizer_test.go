package transport

import (
	"context"
	"strings"
	"testing"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/config"
	"sap-mcp/internal/preview"
)

// emptyLister is a release that lists no requests, whatever there are.
type emptyLister struct{ Lister }

func (emptyLister) Requests(context.Context, adt.RequestFilter) ([]adt.Request, error) {
	return nil, nil
}

func (emptyLister) SavedSearches(context.Context) ([]string, error) { return nil, nil }

func TestEmptyListIsUnconfirmedWithoutTheTables(t *testing.T) {
	organizer := New(emptyLister{}, nil, preview.New(config.System{}, nil))
	list, err := organizer.Requests(t.Context(), adt.RequestFilter{User: "dev", Modifiable: true, Released: true})
	if err != nil || len(list.Gaps) != 2 {
		t.Fatalf("got %v, %v", list, err)
	}
	for i, status := range []string{"modifiable", "released"} {
		if gap := list.Gaps[i].Error(); !strings.Contains(gap, "no "+status+" request, but that is unconfirmed") {
			t.Error(gap)
		}
	}
}
