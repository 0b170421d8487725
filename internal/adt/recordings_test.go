package adt

import (
	"testing"
	"time"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

func TestRecordedDocumentsHaveMetadata(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]string{
		"dictionary/data-element-750.xml":        {string(object.DataElement), "SZS", "active"},
		"dictionary/domain-with-value-table.xml": {string(object.Domain), "SABP", "active"},
		"dictionary/table-type.xml":              {string(object.TableType), "SLDAPSYNC", "active"},
		"objects/message-class.xml":              {string(object.MessageClass), "$TMP", "active"},
		"objects/service-binding.xml":            {string(object.ServiceBinding), "/DMO/FLIGHT_DRAFT", "active"},
	} {
		metadata, err := parseMetadata(recordings.Read(t, name))
		adttest.WantRead(t, []string{string(metadata.Type), metadata.Package, string(metadata.State.Version)}, err, want)
	}
}

func TestRecordedTableSource(t *testing.T) {
	t.Parallel()
	text := string(recordings.Read(t, "dictionary/table-source.txt"))
	source, err := newCannedSystem(t, adttest.Reply{MediaType: wire.PlainText, Body: text}).Source(t.Context(), object.Object{Type: object.Table, Name: "T000"}.Main(), object.Active)
	adttest.WantRead(t, source.Text, err, wire.WithLF(text))
	fields := abap.Fields(source.Text)
	adttest.WantValue(t, len(fields), 17) // the lines of a foreign key are no fields
	adttest.WantValue(t, []string{fields[0].Name, fields[3].Name, fields[4].Name, fields[16].Name}, []string{"MANDT", "MWAER", "ADRNR", "LOGSYS"})
}

func TestRecordedSubpackageTextsAreNotGivenToObjects(t *testing.T) {
	t.Parallel()
	tree, err := parseNodeTree(recordings.Read(t, "nodestructure/package-with-objects.xml"))
	adttest.WantRead(t, tree.listing(), err, Listing{Entries: []Entry{
		{Object: object.Object{Type: object.Package, Name: "SABAP_DEMOS_CAR_RENTAL_EXCPTNS"}},
		{Object: object.Object{Type: object.Package, Name: "SABAP_DEMOS_CAR_RENTAL_LAYERS"}},
		{Object: object.Object{Type: object.Package, Name: "SABAP_DEMOS_CAR_RENTAL_TYPES"}},
		{Object: object.Object{Type: object.Program, Name: "DEMO_CR_CALL_CAR_RENTAL"}},
		{Object: object.Object{Type: "SICF/TYP", Name: "B200002830     BPXI9KP2BASOTAFYZA1IQQI7C"}},
		{Object: object.Object{Type: "TRAN/T", Name: "DEMO_CR_CAR_RENTAL"}},
	}})
}

func TestRecordedPlatformOf750(t *testing.T) {
	t.Parallel()
	platform, err := newCannedSystem(t, adttest.Recording(t, "system/information-750.xml")).Platform(t.Context())
	adttest.WantRead(t, platform, err, Platform{Kernel: "753", KernelPatch: "900", Database: "DB6", DatabaseRelease: "10.05.0007", OperatingSystem: "Linux"})
}

func TestRecordedRequestListsItsObjectOnce(t *testing.T) {
	t.Parallel()
	request, err := newCannedSystem(t, adttest.Recording(t, "transports/request-with-objects.xml")).Request(t.Context(), "A4HK900117")
	entries := []RequestEntry{{"R3TR", "PROG", "ZMCP_CTS_PROBE"}}
	adttest.WantRead(t, request, err, Request{
		Number: "A4HK900117", Owner: "DEVELOPER", Description: "Generated Request for Change Recording", Type: "K", Status: "D", Summary: entries,
		Tasks: []Task{{Number: "A4HK900118", Parent: "A4HK900117", Owner: "DEVELOPER", Status: "D", Entries: entries}},
	})
	adttest.WantValue(t, request.Contents(), entries)
}

func TestRecordedRevisions(t *testing.T) {
	t.Parallel()
	const versions = object.Root + "programs/programs/zarc1_demo_report/source/main/versions/20260623093443/"
	revisions, err := parseRevisions(recordings.Read(t, "revisions/program-758.xml"))
	adttest.WantRead(t, revisions, err, []Revision{
		{ID: "00000", Time: time.Date(2026, 6, 23, 9, 34, 4, 0, time.UTC), Author: "DEVELOPER", content: versions + "00000/content"},
		{
			ID: "00001", Time: time.Date(2026, 6, 23, 9, 34, 43, 0, time.UTC), Author: "DEVELOPER", content: versions + "00001/content",
			Request: "A4HK906289", Title: "ARC-1 demo: new package + classes + programs 2026-06-23",
		},
	})
}

func TestRecordedFindingHasItsPlaceInTheSource(t *testing.T) {
	t.Parallel()
	const name = "Z_CREATE_BOOKING_SAMPLES"
	report, err := parseWorklist(recordings.Read(t, "atc/worklist-one-finding.xml"), nil, 100)
	adttest.WantRead(t, report, err, ATCReport{Objects: []ATCObject{{object.Object{Type: "PROG", Name: name}, []ATCFinding{{
		Location: object.Location{Part: object.Object{Type: object.Program, Name: name}.Main(), Line: 86},
		Priority: 2, Check: "Search DB Operations", MessageID: "INSERT", Text: "DB Operation INSERT for /DMO/BOOKING found.",
		Documentation: "/sap/bc/adt/documentation/atc/documents/itemid/1E814DFAAE5E1FE197E611B83F6718A2/index/382",
	}}}}})
}

func TestRecordedUnreleasedAPI(t *testing.T) {
	t.Parallel()
	contracts, err := parseContracts(recordings.Read(t, "objects/api-release-unreleased.xml"))
	adttest.WantRead(t, contracts, err, []Contract{{Name: "C1", State: "NOT_RELEASED"}, {Name: "C4", State: "NOT_RELEASED"}})
}
