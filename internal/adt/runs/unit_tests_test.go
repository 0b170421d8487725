package runs

import (
	"errors"
	"strings"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

var classScope = TestScope{Object: adttest.Class("ZCL_A")}

func TestUnitTestsReadRecordings(t *testing.T) {
	t.Parallel()
	const probe, hash = "ZCL_ZMCP_UT_PROBE", "ZCL_ABAPGIT_HASH"
	for name, want := range map[string]TestReport{
		"unit-tests/no-test-classes.xml": {Outcomes: []TestOutcome{{Alerts: []TestAlert{
			{Kind: "noTestClasses", Severity: "tolerable", Title: "The task definition does not refer to any test"},
		}}}},
		"unit-tests/all-pass-with-coverage-link.xml": {
			Measurement: "/sap/bc/adt/runtime/traces/coverage/measurements/8EDEEFE4F3661FE19C834C526BB2B8A2",
			Outcomes: []TestOutcome{
				{Program: hash, Class: "LTCL_TEST", Method: "ADLER32"}, {Program: hash, Class: "LTCL_TEST", Method: "SHA1"},
				{Program: hash, Class: "LTCL_TEST", Method: "SHA1_RAW_EMPTY"}, {Program: hash, Class: "LTCL_TEST", Method: "SHA1_RAW_VALID"},
			},
		},
		"unit-tests/one-fails-one-passes.xml": {Outcomes: []TestOutcome{
			{Program: probe, Class: "LTCL_PROBE", Method: "TEST_FAILS", Seconds: 0.05, Alerts: []TestAlert{{
				Kind: "failedAssertion", Severity: "critical",
				Title: "Critical Assertion Error: 'deliberate failure to capture the failure envelope'",
				Details: []string{
					"Different Values: Expected [43] Actual [42]",
					"Test 'LTCL_PROBE->TEST_FAILS' in Main Program 'ZCL_ZMCP_UT_PROBE=============CP'.",
				},
				Stack: []TestFrame{{
					object.Location{Part: object.Part{Object: adttest.Class(probe), Include: object.TestClasses}, Line: 17},
					"Include: <ZCL_ZMCP_UT_PROBE=============CCAU> Line: <17> (TEST_FAILS)",
				}},
			}}},
			{Program: probe, Class: "LTCL_PROBE", Method: "TEST_PASSES"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := cannedRunner(t, adttest.NewSystem(t, adttest.Recording(t, name))).RunUnitTests(t.Context(), TestRun{Scopes: []TestScope{classScope}})
			adttest.WantRead(t, got, err, want)
		})
	}
}

func TestUnitTestsFindAlertsAtEveryLevelAndNoneInEmptyContainers(t *testing.T) {
	t.Parallel()
	alerts := func(title string) string {
		return `<alerts><alert kind="warning" severity="critical"><title>` + title + `</title><stack/></alert></alerts>`
	}
	alert := func(title string) []TestAlert {
		return []TestAlert{{Kind: "warning", Severity: "critical", Title: title}}
	}
	got, err := parseTestReport([]byte(`<runResult>` + alerts("run") + `<program name="ZA">` + alerts("program") + `</program>
		<program name="ZB"><alerts/><testClasses><testClass name="LTC_A">` + alerts("class") + `<testMethods/></testClass>
		<testClass name="LTC_B"><alerts/><testMethods><testMethod name="M">` + alerts("method") + `</testMethod>
		<testMethod name="N" executionTime="0"><alerts/></testMethod></testMethods></testClass></testClasses></program></runResult>`))
	adttest.WantRead(t, got, err, TestReport{Outcomes: []TestOutcome{
		{Alerts: alert("run")}, {Program: "ZA", Alerts: alert("program")}, {Program: "ZB", Class: "LTC_A", Alerts: alert("class")},
		{Program: "ZB", Class: "LTC_B", Method: "M", Alerts: alert("method")}, {Program: "ZB", Class: "LTC_B", Method: "N"},
	}})
	adttest.WantValue(t, []int{got.Methods(Passed), got.Methods(Failed)}, []int{1, 1})
}

func TestVerdictGoesByKindAndSeverity(t *testing.T) {
	t.Parallel()
	for alerts, want := range map[string]Verdict{
		"":                                      Passed,
		"failedAssertion/critical":              Failed,
		"failedAssertion/fatal":                 Failed,
		"failedAssertion/tolerable":             Warned,
		"warning/tolerant":                      Warned,
		"abortion/tolerable":                    Skipped,
		"abortion/critical":                     Failed,
		"abortion/tolerable warning/tolerable":  Skipped,
		"abortion/tolerable exception/critical": Failed,
		"exception/":                            Failed,
	} {
		var outcome TestOutcome
		for alert := range strings.FieldsSeq(alerts) {
			kind, severity, _ := strings.Cut(alert, "/")
			outcome.Alerts = append(outcome.Alerts, TestAlert{Kind: kind, Severity: severity})
		}
		if got := outcome.Verdict(); got != want {
			t.Errorf("%q gives verdict %d, not %d", alerts, got, want)
		}
	}
}

func TestUnitTestsAskForEachRiskUpToTheGivenOne(t *testing.T) {
	t.Parallel()
	for risk, want := range map[Risk]string{
		Harmless:  `harmless="true" dangerous="false" critical="false"`,
		Dangerous: `harmless="true" dangerous="true" critical="false"`,
		Critical:  `harmless="true" dangerous="true" critical="true"`,
	} {
		if got := string(TestRun{Scopes: []TestScope{classScope}, UpTo: risk}.configuration()); !strings.Contains(got, want) {
			t.Errorf("%s: %s", risk, got)
		}
	}
}

func TestUnitTestsRefuseRepliesThatOnlyLookEmpty(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "OK", `<exception><message>No authority</message></exception>`, `<runResult><program name="ZA">`} {
		_, err := cannedRunner(t, adttest.NewSystem(t, adttest.XML(body))).RunUnitTests(t.Context(), TestRun{Scopes: []TestScope{classScope}})
		if _, ok := errors.AsType[*wire.ReplyError](err); !ok {
			t.Errorf("%q gives %v", body, err)
		}
	}
}

func coverageReply(name, uri, inner string) adttest.Reply {
	return adttest.XML(`<cov:result xmlns:cov="http://www.sap.com/adt/cov"><link rel="self" href="/x"/><nodes><node>
		<objectReference name="` + name + `" uri="` + uri + `"/><coverages><coverage type="branch" total="4" executed="3"/>
		<coverage type="procedure" total="2" executed="1"/><coverage type="statement" total="11" executed="9"/></coverages>` +
		inner + `</node></nodes></cov:result>`)
}

func TestCoverageFollowsEachDeferringLinkOnce(t *testing.T) {
	t.Parallel()
	const next = `<link rel="next" href="` + coveragePath + `results/0A/ZCL_A%3dCP?depth=1"/>`
	system := adttest.NewSystem(t,
		coverageReply("ZCL_A", "", next), coverageReply("NET", adttest.Class("ZCL_A").Main().URIAt(7, 9), next))
	got, err := NewCoverageReader(system.Conn).Read(t.Context(), coveragePath+"measurements/0A", classScope)

	method := Coverage{
		Name: "NET", Location: object.Location{Part: adttest.Class("ZCL_A").Main(), Line: 7, Column: 9},
		Statements: Share{9, 11}, Branches: Share{3, 4}, Procedures: Share{1, 2},
	}
	class := method
	class.Name, class.Location, class.Parts = "ZCL_A", object.Location{}, []Coverage{method}
	adttest.WantRead(t, got, err, []Coverage{class})
	var lines []string
	for _, request := range system.Requests() {
		lines = append(lines, request.Line)
	}
	adttest.WantValue(t, lines, []string{"POST " + coveragePath + "measurements/0A", "GET " + coveragePath + "results/0A/ZCL_A%3dCP?depth=1"})
}

func TestCoverageIsAskedOnlyOfItsOwnResource(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, adttest.XML(""))
	for _, link := range []string{"", object.Root + "oo/classrun/ZCL_A", coveragePath + "../../../oo/classrun/ZCL_A"} {
		if _, err := NewCoverageReader(system.Conn).Read(t.Context(), link, classScope); err == nil {
			t.Errorf("%q was accepted", link)
		}
	}
	adttest.WantValue(t, len(system.Requests()), 0)
}

func TestRecordedCoverageOfAClass(t *testing.T) {
	t.Parallel()
	programs, err := parseCoverage(recordings.Read(t, "unit-tests/coverage-measurement.xml"))
	adttest.WantRead(t, len(programs), err, 1)
	class := programs[0].Parts[0]
	adttest.WantValue(t, []Share{class.Statements, class.Branches, class.Procedures}, []Share{{30, 49}, {5, 14}, {3, 8}})
	adttest.WantValue(t, len(class.Parts), 8)
	adttest.WantValue(t, class.Parts[0], Coverage{
		Name: "ADLER32", Location: object.Location{Part: adttest.Class("ZCL_ABAPGIT_HASH").Main(), Line: 71, Column: 9},
		Statements: Share{14, 16}, Branches: Share{3, 5}, Procedures: Share{1, 1},
	})
}
