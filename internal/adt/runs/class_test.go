package runs

import (
	"errors"
	"net/http"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/recordings"
)

func cannedRunner(t *testing.T, s *adttest.System) *Runner {
	runner := NewRunner(s.Conn)
	t.Cleanup(func() {
		if err := runner.Close(t.Context()); err != nil {
			t.Error(err)
		}
	})
	return runner
}

func cannedOutput(body string) adttest.Reply {
	return adttest.Reply{MediaType: "text/plain", Body: body}
}

func TestRunClassKeepsRecordedOutputAsItIs(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, cannedOutput(string(recordings.Read(t, "classrun/output.txt"))))
	got, err := cannedRunner(t, system).RunClass(t.Context(), "ZCL_A")
	adttest.WantRead(t, got, err, "Hello from DEVELOPER\n42  \n\n")
	adttest.WantValue(t, system.Requests(), []adttest.Request{{Line: "POST /sap/bc/adt/oo/classrun/ZCL_A", Accept: "text/plain"}})
}

func TestRunClassReadsRecordedDump(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, adttest.Reply{
		Status: http.StatusInternalServerError, MediaType: "text/html", Body: string(recordings.Read(t, "classrun/short-dump-500.html")),
	})
	_, err := cannedRunner(t, system).RunClass(t.Context(), "ZCL_A")
	failure, ok := errors.AsType[*icf.SAPError](err)
	if !ok || !failure.ShortDump {
		t.Fatalf("no dump: %v", err)
	}
	adttest.WantValue(t, failure.Message, "500 Internal Server Error; Division by 0 (type I or INT8) "+
		"(Message 20260924131739sapexample_A4H_00 DEVELOPER 001); Server time: 2026-09-24 13:17:39")
	adttest.WantValue(t, len(system.Requests()), 1)
}

func TestRunClassEscapesTheName(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, cannedOutput(""))
	got, err := cannedRunner(t, system).RunClass(t.Context(), "/ACME/CL_A")
	adttest.WantRead(t, got, err, "")
	adttest.WantValue(t, system.Requests()[0].Line, "POST /sap/bc/adt/oo/classrun/%2FACME%2FCL_A")
}

func TestClassRunTellsRefusalsFromOutput(t *testing.T) {
	t.Parallel()
	const noMain, missing = "Error: Class does not implement if_oo_adt_classrun~main method!", "Object ZCL_A of type CLAS does not exist."
	for body, want := range map[string]*NotRunError{
		noMain:                   {Class: "ZCL_A", Message: noMain},
		noMain + "\r\n":          {Class: "ZCL_A", Message: noMain},
		missing:                  {Class: "ZCL_A", Message: missing, Missing: true},
		"Caught:\n" + noMain:     nil,
		"Error: no open items\n": nil,
		"Object ZCL_OTHER of type CLAS does not exist.\n": nil,
	} {
		output, err := parseClassRun("ZCL_A", []byte(body))
		if want == nil {
			adttest.WantRead(t, output, err, body)
			continue
		}
		got, _ := errors.AsType[*NotRunError](err)
		adttest.WantValue(t, got, want)
	}
}
