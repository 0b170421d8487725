package traces

import (
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

func TestTraceReadsRecording(t *testing.T) {
	t.Parallel()
	got, err := parseTrace(recordings.Read(t, "traces/trace-entry.xml"))
	adttest.WantRead(t, got, err, Trace{
		ID: "87C54BB3B0AE11F1A069466F46C80660", Title: "i77 nonagg", User: "DEVELOPER", Object: "/sap/bc/adt/oo/classrun/ZCL_I77_PROBE",
		Time: adttest.Time(t, "2026-09-15 02:38:28"), Total: 207455, ABAP: 30418, Database: 176714, System: 323, State: "R", StateText: "Finished",
	})
}

func TestTraceRequestsReadRecordings(t *testing.T) {
	t.Parallel()
	got, err := parseRequests(recordings.Read(t, "traces/request-created.xml"))
	adttest.WantRead(t, got.Waiting(), err, []Request{{
		ID: "5,20260915024805", Description: "i77 e2e", User: "DEVELOPER", Client: "001",
		Target: ClassRunTarget("ZCL_I77_PROBE"), Expires: adttest.Time(t, "2026-09-15 03:48:05"), Maximal: 1,
	}})
	adttest.WantValue(t, got.Requests[0].ID.segment(), "5%2c20260915024805")
	got.Now = adttest.Time(t, "2026-09-15 03:48:06")
	adttest.WantValue(t, len(got.Waiting()), 0)

	got, err = parseRequests(recordings.Read(t, "traces/requests-empty.xml"))
	adttest.WantRead(t, got, err, Requests{Now: adttest.Time(t, "2026-09-15 02:47:35")})
}

func TestHitsReadRecording(t *testing.T) {
	t.Parallel()
	got, err := parseHits(recordings.Read(t, "traces/hitlist.xml"))
	adttest.WantRead(t, len(got), err, 5)
	adttest.WantValue(t, got[:2], []Hit{
		{
			Statement: "Append <Generic Identifier>", Calls: 26567871, Net: 24865061, Gross: 24865061, NetPercent: 6.5639,
			Caller: Caller{"Z_RUNTIME_ARRA_C22708FAF2E354=CP", object.Location{Part: adttest.Class("Z_RUNTIME_ARRA_C22708FAF2E354").Main(), Line: 40}},
		},
		{
			Statement: "Call M. Z_SRC_ABAP_1_L_22309FB1998E15->Z_MEMBER_PROCE_57F9D1E4B4E34E", Calls: 187, Net: 12393983, Gross: 82614482, NetPercent: 3.2718,
			Caller: Caller{Program: "Z_SRC_ABAP_1_L_22309FB1998E15=CP"},
		},
	})
}

func TestDatabaseAccessesReadRecording(t *testing.T) {
	t.Parallel()
	from := func(line int) Caller {
		return Caller{"SAPLSPOO", object.Location{Part: object.Object{Type: object.FunctionModule, Name: "RSPO_TEST_LAYOUT", Group: "SPOO"}.Main(), Line: line}}
	}
	got, err := parseDatabaseAccesses(recordings.Read(t, "traces/db-accesses.xml"))
	adttest.WantRead(t, got, err, []DatabaseAccess{
		{Table: "<DB Access from Kernel>", Count: 106, Time: 8597},
		{Table: "TSP03", Kind: "select single", Caller: from(15), Count: 1, Buffered: 1, Time: 16},
		{Table: "TSP06A", Kind: "select single", Caller: from(54), Count: 1, Buffered: 1, Time: 8},
	})
}

func TestSQLTraceStateReadsRecording(t *testing.T) {
	t.Parallel()
	got, err := parseSQLStates(recordings.Read(t, "traces/st05-state.xml"))
	adttest.WantRead(t, got, err, []SQLState{{Instance: "sapexample_A4H_00", ChangedBy: "DEVELOPER", ChangedAt: adttest.Time(t, "2026-06-25 14:49:23")}})
	for _, body := range [][]byte{recordings.Read(t, "traces/st05-directory.xml"), []byte("<traceStateInstanceTable/>")} {
		if _, err := parseSQLStates(body); err == nil {
			t.Errorf("%s was read as a state", body)
		}
	}
}

func TestTraceIDsAreOnePathSegment(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]ID{
		"87c54bb3b0ae11f1a069466f46c80660":        "87C54BB3B0AE11F1A069466F46C80660",
		"my-app_DEV_00%2cAT000007.DAT":            "my-app_DEV_00,AT000007.DAT",
		traceRequestsPath + "/7%2C20300102030405": "7,20300102030405",
		"app_DEV_00,7,20300102030405":             "app_DEV_00,7,20300102030405",
	} {
		got, err := ParseID(" " + text + "\n")
		adttest.WantRead(t, got, err, want)
	}
	for _, text := range []string{"", "..", "requests", "parameters", "7,1%2F..", "7,1?x=y", "7%252c1"} {
		if id, err := ParseID(text); err == nil {
			t.Errorf("%q passed as %q", text, id)
		}
	}
}
