package tools_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/recordings"
	"sap-mcp/internal/sim"
)

var unitTestRun = runKinds[1]

// testClassSource is a test class whose methods each hold one statement.
func testClassSource(name, additions string, methods ...string) string {
	var declared, implemented strings.Builder
	for _, method := range methods {
		fmt.Fprintf(&declared, "    METHODS %s FOR TESTING.\n", method)
		fmt.Fprintf(&implemented, "  METHOD %s.\n    verify( ).\n  ENDMETHOD.\n", method)
	}
	return fmt.Sprintf("CLASS %[1]s DEFINITION FOR TESTING %s.\n  PRIVATE SECTION.\n%sENDCLASS.\nCLASS %[1]s IMPLEMENTATION.\n%[4]sENDCLASS.\n",
		name, additions, &declared, &implemented)
}

// addTested adds ZCL_TESTED. Each test method, as in "LTC=>A", ends with its alert, or passes for nil.
func (h *harness) addTested(tests string, alerts map[string]*sim.Alert) {
	h.t.Helper()
	h.add(sim.Object{Type: "CLAS", Name: "ZCL_TESTED", Sources: map[string]string{
		"main": "CLASS zcl_tested DEFINITION PUBLIC.\nENDCLASS.\nCLASS zcl_tested IMPLEMENTATION.\nENDCLASS.\n", "testclasses": tests,
	}})
	routines := map[string]sim.Routine{}
	for method, alert := range alerts {
		routines[method] = func(f *sim.Frame) {
			if f.At("verify"); alert != nil {
				f.Alert(*alert)
			}
		}
	}
	must(h.t, h.dev.AddScript(sim.Script{Type: "CLAS", Name: "ZCL_TESTED", Include: "testclasses", Routines: routines}))
}

// answerTestsWith has SAP give one reply to the next run of unit tests.
func (h *harness) answerTestsWith(body string) {
	unitTestRun.strike(h, sim.Fault{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/xml"}}, Body: body, Times: 1})
}

func TestFailedTestIsShownAtALineThatGetSourceTakes(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
		h.call("RunUnitTests", about("class zcl_sales_pricing")).wantLines(
			"CLAS ZCL_SALES_PRICING: FAILED (1 failed, 3 passed; risk=harmless)",
			"failed LTC_PRICING->TEN_PERCENT_FROM_HUNDRED: Critical Assertion Error: 'TEN_PERCENT_FROM_HUNDRED: ASSERT_EQUALS'",
			"  Different Values: Expected [900] Actual [950.00]",
			"  at CLAS ZCL_SALES_PRICING testclasses line 24",
			"passed LTC_PRICING: FIVE_PERCENT_FROM_TEN, LIST_PRICE_BELOW_TEN, NEGATIVE_QUANTITY_IS_REFUSED")
		h.call("GetSource", about("CLAS ZCL_SALES_PRICING", args{"include": "testclasses", "from_line": 24, "to_line": 24})).wantText("exp = 900")
		h.call("RunUnitTests", about("DEVC ZSALES", args{"coverage": true})).wantText("coverage: 36%",
			"DEVC ZSALES: FAILED (1 failed, 5 passed", "failed ZCL_SALES_PRICING LTC_PRICING->", "passed ZCL_SALES_ORDER LTC_ORDER: ")
	})
}

func TestSeveralObjectsAreTestedInOneRun(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	h.addTested(testClassSource("ltc_order", "RISK LEVEL DANGEROUS", "a"), nil)
	objects := []string{"CLAS ZCL_SALES_ORDER", "CLAS ZCL_SALES_PRICING", "class zcl_sales_order", "CLAS ZCL_TESTED"}
	h.call("RunUnitTests", args{"objects": objects}).
		wantText("FAILED (1 failed, 5 passed", "passed ZCL_SALES_ORDER LTC_ORDER: ", "not run ZCL_TESTED LTC_ORDER: it needs risk=dangerous")
	h.call("RunUnitTests", args{"objects": []string{"CLAS ZCL_SALES_ORDER", "CLAS ZNONE"}}).wantError("ZNONE does not exist")
	h.call("RunUnitTests", args{}).wantError("name what to test")
	unitTestRun.wantSent(h, 1)
}

func TestOneTestRunsAloneOrTheResultSaysWhatElseRan(t *testing.T) {
	t.Parallel()
	for _, release := range []sim.Options{{}, {Release: sim.Release750}} {
		h := toRunIn(t, setup{Sim: release})
		h.addTested(testClassSource("ltc", "RISK LEVEL HARMLESS", "a", "b")+testClassSource("other", "RISK LEVEL HARMLESS", "c"),
			map[string]*sim.Alert{"LTC=>A": nil, "LTC=>B": nil, "OTHER=>C": {Title: "Wrong"}})
		only := func(test string, more ...args) result {
			return h.call("RunUnitTests", about("CLAS ZCL_TESTED", append(more, args{"test": test})...))
		}
		only("ltc").wantText("LTC: PASSED (2 passed")
		only("c").wantText("FAILED (1 failed;")
		only("nothing").wantError("NOTHING: no test was executed", "SAP also ran LTC->A, LTC->B, OTHER->C")
		one, risky := only("ltc->b").wantText("PASSED (1 passed", "passed LTC: B"), only("ltc->b", args{"risk": "dangerous"})
		if release.Release == sim.Release750 {
			one.wantText("SAP also ran LTC->A, OTHER->C; of those failed: OTHER->C")
			risky.wantError("nothing was run", "cannot be run alone")
		} else {
			one.without("also ran")
			risky.wantText("PASSED (1 passed")
		}
	}
}

func TestRecordedTestRunsAreWordedTruly(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	h.add(object("CLAS", "ZCL_PRICE", priceSource))
	run := func(recording string) result {
		h.answerTestsWith(string(recordings.Read(t, "unit-tests/"+recording)))
		return h.call("RunUnitTests", about("CLAS ZCL_PRICE"))
	}
	run("no-test-classes.xml").wantError("not a pass")
	run("all-pass-with-coverage-link.xml").wantText("PASSED (4 passed")
	run("one-fails-one-passes.xml").wantText("FAILED (1 failed, 1 passed", "Expected [43] Actual [42]",
		"at CLAS ZCL_ZMCP_UT_PROBE testclasses line 17").without("Main Program")
}

func TestZeroTestsIsNotAPass(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
		h.call("RunUnitTests", about("CLAS ZCL_SALES_REBATE", args{"coverage": true})).wantError("no test was executed, which is not a pass").without("coverage")

		h.addTested(testClassSource("ltc", "RISK LEVEL HARMLESS", "a"), map[string]*sim.Alert{
			"LTC=>A": {Kind: "abortion", Severity: "tolerable", Title: "No test data"},
		})
		h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantError("not a pass", "skipped LTC->A: No test data")

		const run = `<aunit:runResult xmlns:aunit="http://www.sap.com/adt/aunit">%s</aunit:runResult>`
		h.answerTestsWith(fmt.Sprintf(run, ""))
		h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantError("not a pass", "not run LTC")
		h.answerTestsWith(fmt.Sprintf(run, `<program name="ZCL_TESTED"><alerts><alert kind="warning" severity="critical"><title>Generierung fehlgeschlagen</title>
			<details><detail text="Typ ZCL_GONE ist unbekannt"/></details><stack><stackEntry description="Include: CP Zeile: 1"/></stack></alert></alerts></program>`))
		h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantError("failed: Generierung fehlgeschlagen", "ZCL_GONE", "at Include: CP Zeile: 1")
		h.answerTestsWith("")
		h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantError("cannot be understood")
	})
}

func TestOnlyACleanRunIsPassed(t *testing.T) {
	t.Parallel()
	setUp := strings.NewReplacer("METHODS class_setup FOR TESTING", "CLASS-METHODS class_setup")
	for name, c := range map[string]struct {
		other string
		alert sim.Alert
		want  []string
	}{
		"skipped":   {"b", sim.Alert{Kind: "abortion", Severity: "tolerable", Title: "Why"}, []string{"PASSED IN PART (1 skipped, 1 passed", "skipped LTC_B->B: Why"}},
		"tolerated": {"b", sim.Alert{Severity: "tolerable", Title: "Why"}, []string{"PASSED IN PART (1 with warnings, 1 passed", "warning LTC_B->B: Why"}},
		"exception": {"b", sim.Alert{Kind: "exception", Title: "Why"}, []string{"FAILED (1 failed, 1 passed", "failed LTC_B->B: Why"}},
		"set-up":    {"class_setup b", sim.Alert{Kind: "exception", Title: "Why"}, []string{"FAILED (1 passed", "failed LTC_B: Why"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
				methods := strings.Fields(c.other)
				h.addTested(testClassSource("ltc_a", "RISK LEVEL HARMLESS", "a")+setUp.Replace(testClassSource("ltc_b", "RISK LEVEL HARMLESS", methods...)),
					map[string]*sim.Alert{"LTC_A=>A": nil, "LTC_B=>" + strings.ToUpper(methods[0]): &c.alert})
				h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantText(c.want...).wantText("passed LTC_A: A").without("not run")
			})
		})
	}
}

func (h *harness) addTestsOfEachRisk() {
	h.addTested(testClassSource("ltc_harmless", "RISK LEVEL HARMLESS", "a")+testClassSource("ltc_data", "risk level dangerous", "a")+
		testClassSource("ltc_plain", "", "a")+testClassSource("ltd_double", ""),
		map[string]*sim.Alert{"LTC_HARMLESS=>A": nil, "LTC_DATA=>A": nil, "LTC_PLAIN=>A": nil})
}

func TestRiskyTestsRunOnlyWhenAskedForAndAreNamedOtherwise(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	h.addTestsOfEachRisk()
	h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantLines(
		"CLAS ZCL_TESTED: PASSED IN PART (1 passed; risk=harmless)",
		"not run LTC_DATA: it needs risk=dangerous",
		"not run LTC_PLAIN: it needs risk=critical, since it declares no RISK LEVEL",
		"passed LTC_HARMLESS: A")
	h.call("RunUnitTests", about("CLAS ZCL_TESTED", args{"risk": "Dangerous"})).wantText("IN PART (2 passed; risk=dangerous)", "not run LTC_PLAIN")
	h.call("RunUnitTests", about("CLAS ZCL_TESTED", args{"risk": "critical"})).wantText("PASSED (3 passed; risk=critical)")
	h.call("RunUnitTests", about("CLAS ZCL_TESTED", args{"risk": "all"})).wantError(`unknown risk "all"`, "harmless, dangerous or critical")
	unitTestRun.wantSent(h, 3)

	limited := toRunIn(t, setup{Sim: sim.Options{OnlyHarmlessTests: true}})
	limited.addTestsOfEachRisk()
	limited.call("RunUnitTests", about("CLAS ZCL_TESTED", args{"risk": "critical"})).wantText("IN PART (1 passed", "warning LTC_DATA: No execution")
}

func TestInheritedTestsCountAndTheirAbstractBaseDoesNot(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	h.addTested(testClassSource("ltc_base", "ABSTRACT", "a")+testClassSource("ltc_heir", "INHERITING FROM ltc_base RISK LEVEL DANGEROUS"), nil)
	h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantError("not run LTC_HEIR: it needs risk=dangerous").without("LTC_BASE")
}

func TestManyPassedTestsAreCounted(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	var methods []string
	passing := map[string]*sim.Alert{}
	for i := range 41 {
		methods = append(methods, fmt.Sprint("T", i))
		passing["LTC=>"+methods[i]] = nil
	}
	h.addTested(testClassSource("ltc", "RISK LEVEL HARMLESS", methods...), passing)
	h.call("RunUnitTests", about("CLAS ZCL_TESTED")).wantLines("CLAS ZCL_TESTED: PASSED (41 passed; risk=harmless)", "passed LTC: 41 tests")
}

func TestPartsAreTestedWithTheirMainProgram(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(t *testing.T, h *harness) {
		h.add(object("PROG", "ZTESTED", "REPORT ztested.\nINCLUDE ztested_t99.\n"),
			object("INCL", "ZTESTED_T99", testClassSource("ltc", "RISK LEVEL HARMLESS", "a")), object("INCL", "ZUNUSED", "* nothing\n"))
		must(t, h.dev.AddScript(sim.Script{Type: "INCL", Name: "ZTESTED_T99", Routines: map[string]sim.Routine{"LTC=>A": func(f *sim.Frame) {
			f.At("verify")
			f.Alert(sim.Alert{Title: "Why"})
		}}}))
		for _, name := range []string{"PROG ZTESTED", "INCL ZTESTED_T99"} {
			h.call("RunUnitTests", about(name)).wantText("PROG ZTESTED: FAILED", "at INCL ZTESTED_T99 line 7")
		}
		for _, name := range []string{"FUGR ZSALES_API", "FUNC Z_SALES_ORDER_TOTAL", "INCL LZSALES_APIF01"} {
			h.call("RunUnitTests", about(name)).wantError("FUGR ZSALES_API: no test was executed", "above risk=harmless")
		}

		h.dev.ResetStats()
		h.call("RunUnitTests", about("INCL ZUNUSED")).wantError("no active program uses INCL ZUNUSED")
		h.call("RunUnitTests", about("DDLS ZI_SALES_ORDER")).wantError("cannot hold unit tests")
		for _, name := range []string{"CLAS ZCL_NONE", "PROG ZNONE", "FUNC Z_NONE", "DEVC ZNONE"} {
			h.call("RunUnitTests", about(name)).wantError(name + " does not exist")
		}
		unitTestRun.wantSent(h, 0)
	})
}

func TestUnitTestsSayThatADraftIsNotTested(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{System: func(system *config.System) { system.AllowWrite = true }})
	h.addTested(testClassSource("ltc", "RISK LEVEL HARMLESS", "a"), map[string]*sim.Alert{"LTC=>A": nil})
	h.call("EditSource", about("CLAS ZCL_TESTED", replacing("verify", "other"), args{"include": "testclasses", "activate": false})).wantText()
	for _, name := range []string{"CLAS ZCL_TESTED", "DEVC $TMP"} {
		h.call("RunUnitTests", about(name)).wantText("PASSED", "there is a draft of CLAS ZCL_TESTED;")
	}
	h.call("RunUnitTests", about("CLAS ZCL_SALES_ORDER")).wantText("PASSED").without("draft")
}

func TestCoverageListsTheGapsAndNeverCostsTheResult(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}.withRuns(), func(_ *testing.T, h *harness) {
		covered := about("CLAS ZCL_SALES_ORDER", args{"coverage": true})
		h.call("RunUnitTests", covered).wantLines(
			"CLAS ZCL_SALES_ORDER: PASSED (2 passed; risk=harmless)",
			"coverage: 68%, 20/29 statements, 7/10 branches, 5/6 procedures",
			"  LOAD: 0/8 statements, 0/2 branches at CLAS ZCL_SALES_ORDER line 44",
			"  CANCEL: 4/5 statements, 1/2 branches at CLAS ZCL_SALES_ORDER line 84",
			"not executed in CLAS ZCL_SALES_ORDER: lines 47-62, 86-87",
			"passed LTC_ORDER: OPEN_ORDER_IS_CANCELLED, TOTAL_ADDS_ALL_ITEMS")

		h.dev.Inject(sim.Fault{Match: sim.On(http.MethodPost, "/coverage/"), Status: http.StatusForbidden})
		h.call("RunUnitTests", covered).wantText("PASSED (2 passed", "no coverage: ", "403")
		h.answerTestsWith(`<runResult><program name="ZCL_SALES_ORDER"><testClasses><testClass name="LTC_ORDER"><testMethods>
			<testMethod name="A" executionTime="1.26"/></testMethods></testClass></testClasses></program></runResult>`)
		h.call("RunUnitTests", covered).wantText("PASSED (1 passed; risk=harmless; 1.3 s)", "no coverage: DEV did not measure it")
		unitTestRun.wantSent(h, 3)
	})
}

func TestLongStacksAndListsOfGapsSayWhatTheyLeaveOut(t *testing.T) {
	t.Parallel()
	h := toRunIn(t, setup{})
	var gaps strings.Builder
	for i := range 27 {
		fmt.Fprintf(&gaps, `<node><objectReference name="M%d"/><coverages><coverage type="statement" total="%d" executed="0"/></coverages></node>`, i, i+1)
	}
	h.dev.Inject(sim.Fault{
		Match: sim.On(http.MethodPost, "/coverage/"), Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/xml"}},
		Body: `<cov:result xmlns:cov="http://www.sap.com/adt/cov"><nodes>` + gaps.String() + `</nodes></cov:result>`,
	})
	h.answerTestsWith(`<runResult><external><coverage uri="/sap/bc/adt/runtime/traces/coverage/measurements/0A"/></external>
		<program name="ZCL_SALES_ORDER"><testClasses><testClass name="LTC_ORDER"><testMethods><testMethod name="A"><alerts>
		<alert kind="exception" severity="critical"><stack>` + strings.Repeat(`<stackEntry description="frame"/>`, 7) + `</stack></alert>
		</alerts></testMethod></testMethods></testClass></testClasses></program></runResult>`)
	h.call("RunUnitTests", about("CLAS ZCL_SALES_ORDER", args{"coverage": true})).
		wantText("and 2 calls further out", "coverage: 0%, 0/378 statements\n  M26: 0/27 statements\n", "M2: 0/3 statements\n  and 2 more")
}
