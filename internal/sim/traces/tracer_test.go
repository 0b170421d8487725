package traces

import (
	"net/url"
	"testing"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

func TestWhichRunsARequestMeasures(t *testing.T) {
	const runner = web.ADTRoot + "/oo/classrun/ZCL_RUNNER"
	submit := Run{User: "DEVELOPER", Process: HTTPProcess, URL: runner, Report: "ZREPORT"}
	remote := Run{User: "DEVELOPER", Process: "rfc", Function: "Z_PING"}
	for _, test := range []struct {
		process, objectType, name string
		run                       Run
		traces                    int // of three runs
	}{
		{"http", "url", runner, submit, 2},
		{"http", "url", web.ADTRoot + "/oo/classrun/zcl_runner", submit, 0},
		{"any", "report", "ZREPORT", submit, 2},
		{"any", "any", "ZREPORT", submit, 2},
		{"any", "report", "zreport", submit, 0},
		{"any", "transaction", "ZREPORT", submit, 0},
		{"dialog", "report", "ZREPORT", submit, 0},
		{"rfc", "functionmodule", "Z_PING", remote, 2},
		{"rfc", "functionmodule", "", remote, 2},
		{"http", "url", "", remote, 0},
	} {
		s := New(repo.New(web.New(web.Options{})))
		t.Cleanup(func() { s.DB.Close() })
		_, err := s.createTraceRequest(&web.Call{Session: &web.Session{User: "DEVELOPER"}, Query: url.Values{
			"processType": {processTypesURI + test.process}, "objectType": {objectTypesURI + test.objectType},
			"objectName": {test.name}, "maximalExecutions": {"2"},
		}})
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			s.TraceRun(test.run)
		}
		if got := s.Stats().Traces; got != test.traces {
			t.Errorf("%s %s %q: %d traces, want %d", test.process, test.objectType, test.name, got, test.traces)
		}
	}
}

func TestRunWithItsOwnParametersNeedsNoRequest(t *testing.T) {
	s := New(repo.New(web.New(web.Options{})))
	t.Cleanup(func() { s.DB.Close() })
	s.parameters = map[string]traceParameters{"known": {description: "own"}}
	s.TraceRun(Run{User: "DEVELOPER", ProfilerID: "unknown"})
	s.TraceRun(Run{User: "DEVELOPER", ProfilerID: "known"})
	if files := s.files; len(files) != 1 || files[0].Title != "own" {
		t.Errorf("got the traces %v, want one with the title of its parameters", files)
	}
}
