package adt

import (
	"net/http"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

func TestSourceChangesOnlyLineEnds(t *testing.T) {
	t.Parallel()
	part := adttest.Class("ZCL_A").Main()
	for sent, want := range map[string]string{"": "", "<fs> = 'ä'.  \r\n\r\n* end": "<fs> = 'ä'.  \n\n* end", "a\nb\r\n": "a\nb\n"} {
		got, err := newCannedSystem(t, adttest.Reply{MediaType: wire.PlainText, Etag: "202601151030000011", Body: sent}).Source(t.Context(), part, object.Active)
		adttest.WantRead(t, got, err, Source{Part: part, Text: want, ETag: "202601151030000011"})
	}
}

func TestTheETagShowsADraft(t *testing.T) {
	t.Parallel()
	for etag, want := range map[string]bool{
		"202601151030000001": true, "20260115103000000text/plain_YQ==": true,
		"201210221352220011": false, "20200316133949001000121": false, "20260115103000": false, "": false,
	} {
		if got := (Source{ETag: etag}).IsDraft(); got != want {
			t.Errorf("IsDraft of %q = %t", etag, got)
		}
	}
}

func TestRecordedMissingSourcesAreNotFound(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"errors/object-not-found-404.xml", "errors/resource-missing-on-750-404.xml", "errors/no-suitable-resource-404.txt"} {
		reply := adttest.Recording(t, name)
		reply.Status = http.StatusNotFound
		if _, err := newCannedSystem(t, reply).Source(t.Context(), adttest.Class("ZCL_A").Main(), object.Active); !IsNotFound(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPrettyPrintTakesAnEmptyReplyAsUnchanged(t *testing.T) {
	t.Parallel()
	for sent, want := range map[string]string{"REPORT z.\r\n": "REPORT z.\n", "": "report z.\n"} {
		got, err := newCannedSystem(t, adttest.Reply{MediaType: wire.PlainText, Body: sent}).PrettyPrint(t.Context(), "report z.\n")
		adttest.WantRead(t, got, err, want)
	}
}
