package tools_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/impact"
	"sap-mcp/internal/landscape"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/repo"
)

// callingClass has a method for each pair of a name and a body.
func callingClass(name, header, declarations string, methods ...string) sim.Object {
	source := fmt.Sprintf("CLASS %s DEFINITION PUBLIC %s.\nPUBLIC SECTION.\n%s\nENDCLASS.\nCLASS %[1]s IMPLEMENTATION.\n", name, header, declarations)
	for method := range slices.Chunk(methods, 2) {
		source += fmt.Sprintf("METHOD %s.\n%s\nENDMETHOD.\n", method[0], method[1])
	}
	return object("CLAS", name, source+"ENDCLASS.\n")
}

// withCallers adds code in which ZCL_LEAF is reached through a redefinition, an interface, a cycle, a form and a module.
func withCallers(h *harness) *harness {
	job := callingClass("zcl_job", "", "CLASS-METHODS: start, again.",
		"start", "DATA task TYPE REF TO zif_task.\ntask->run( ).\nagain( ).", "again", "start( ).")
	job.Sources["testclasses"] = "CLASS ltc DEFINITION FOR TESTING RISK LEVEL DANGEROUS.\nPRIVATE SECTION.\nMETHODS a FOR TESTING.\nENDCLASS.\n" +
		"CLASS ltc IMPLEMENTATION.\nMETHOD a.\nzcl_job=>start( ).\nENDMETHOD.\nENDCLASS.\n"
	module := object("FUNC", "Z_START", "FUNCTION z_start.\nzcl_job=>start( ).\nMESSAGE e001(zjob).\nENDFUNCTION.\n")
	module.Parent = "ZJOBS"
	h.add(
		callingClass("zcl_leaf", "", "CLASS-METHODS work.", "work", "RETURN."),
		object("INTF", "ZIF_TASK", "INTERFACE zif_task PUBLIC.\nMETHODS run.\nENDINTERFACE.\n"),
		callingClass("zcl_base", "", "INTERFACES zif_task.\nMETHODS step.", "zif_task~run", "step( ).", "step", "RETURN."),
		callingClass("zcl_sub", "INHERITING FROM zcl_base", "METHODS step REDEFINITION.", "step", "zcl_leaf=>work( )."),
		callingClass("zcl_other", "", "INTERFACES zif_task.", "zif_task~run", "MESSAGE e002(zjob).\nMESSAGE e001(zelse)."),
		job, object("FUGR", "ZJOBS", "FUNCTION-POOL zjobs.\n"), module,
		object("INCL", "ZJOB_FORMS", "FORM go.\nCALL FUNCTION 'Z_START'.\nMESSAGE s001.\nENDFORM.\n"),
		object("PROG", "ZJOB", "REPORT zjob MESSAGE-ID zjob.\nINCLUDE zjob_forms.\nSTART-OF-SELECTION.\nPERFORM go.\n"),
		sim.Object{Type: "TRAN", Name: "ZJ01", Starts: "ZJOB"}, object("MSAG", "ZJOB", "001: Started\n"),
	)
	must(h.t, h.dev.SetAttributes("FUNC", "Z_START", repo.Attributes{Processing: "rfc"}))
	return h
}

var (
	noData     = setup{Empty: true, System: func(s *config.System) { s.AllowData = false }}
	leafImpact = about("CLAS ZCL_LEAF", args{"symbol": "work", "depth": 9})
	nextCursor = regexp.MustCompile(`cursor=(\S+)`)
)

func TestCallersFollowRedefinitionsAndInterfacesToTestsAndEntryPoints(t *testing.T) {
	onEachRelease(t, setup{Empty: true}, func(_ *testing.T, h *harness) {
		withCallers(h).call("GetImpact", leafImpact).wantText(`CLAS ZCL_LEAF WORK: 8 callers (by level 1 1 1 3 1 1), 1 test, 2 entry points
CLAS ZCL_SUB STEP
 CLAS ZCL_BASE ZIF_TASK~RUN
  CLAS ZCL_JOB START
   .AGAIN
   CLAS ZCL_JOB testclasses LTC | test
   FUNC Z_START | remote module
    INCL ZJOB_FORMS form GO
     PROG ZJOB | transaction ZJ01
Repeated links and cycles, not shown: 1
SAP's index does not see drafts, dynamic calls`,
			"Tests in: CLAS ZCL_JOB\nEntry points: FUNC Z_START (remote module), PROG ZJOB (transaction ZJ01)").without("cursor")
		h.call("GetImpact", about("CLAS ZCL_LEAF")).wantText("3 callers", "Not followed past depth 3: 1", "Tests in: none reached")
		h.call("GetImpact", about("CLAS ZCL_SUB", args{"symbol": "zif_task~run"})).wantError("inherits", "ZCL_BASE")
		h.call("GetImpact", about("CLAS ZCL_LEAF", args{"symbol": "absent"})).wantError("does not occur")
		h.call("GetImpact", about("CLAS ZCL_NONE")).wantError("does not exist")
	})
}

func TestImpactSaysWhatItCouldNotRead(t *testing.T) {
	t.Parallel()
	h := withCallers(start(t, noData))
	h.call("GetImpact", leafImpact).wantText("8 callers", "PROG ZJOB | program", "transactions may be missing", "allow_data")
	h.call("GetImpact", about("CLAS ZCL_JOB", args{"direction": "callees"})).
		wantError("allow_data", "Callers and hierarchy work", "GetContext")
	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/usageSnippets"), Status: http.StatusForbidden})
	h.call("GetImpact", leafImpact).wantText(" gaps", "Gap at CLAS ZCL_SUB STEP: ")
	h.dev.Inject(sim.Fault{Match: sim.On("POST", "/usageReferences"), Status: http.StatusForbidden})
	h.call("GetImpact", leafImpact).wantError("403")
}

func TestCalleesComeFromBothTables(t *testing.T) {
	t.Parallel()
	h := withCallers(start(t, setup{Empty: true}))
	h.call("GetImpact", about("PROG ZJOB", args{"direction": "callees", "depth": 9})).wantText(`PROG ZJOB: 7 callees (by level 1 1 2 2 1)
FUNC Z_START
 CLAS ZCL_JOB START
  .AGAIN
  INTF ZIF_TASK RUN
   CLAS ZCL_BASE ZIF_TASK~RUN | implementer
    .STEP
   CLAS ZCL_OTHER ZIF_TASK~RUN | implementer
`)
	var methods []string
	for i := range 12 {
		methods = append(methods, fmt.Sprint("m", i), "RETURN.")
	}
	h.add(callingClass("zcl_long", "", "METHODS last.", append(methods, "last", "zcl_leaf=>work( ).")...))
	h.call("GetImpact", about("CLAS ZCL_LONG", args{"direction": "callees", "symbol": "last"})).wantText("1 callee\nCLAS ZCL_LEAF WORK\n")
	h.draftBy("", "CLAS ZCL_SUB", h.stored("CLAS ZCL_SUB", "active")+"\n")
	h.call("GetImpact", about("CLAS ZCL_SUB", args{"direction": "callees"})).wantText("CLAS ZCL_LEAF WORK | called by a draft")
}

// withAliases adds a method that is reached through two including interfaces, and under four aliases.
func withAliases(h *harness) *harness {
	caller := func(name, typ, method string) sim.Object {
		return object("PROG", name, fmt.Sprintf("REPORT %s.\nDATA o TYPE REF TO %s.\no->%s( ).\n", name, typ, method))
	}
	h.add(
		callingClass("zcl_leaf", "", "CLASS-METHODS work.", "work", "RETURN."),
		object("INTF", "ZIF_A", "INTERFACE zif_a PUBLIC.\nMETHODS run.\nENDINTERFACE.\n"),
		object("INTF", "ZIF_B", "INTERFACE zif_b PUBLIC.\nINTERFACES zif_a.\nALIASES go FOR zif_a~run.\nENDINTERFACE.\n"),
		object("INTF", "ZIF_C", "INTERFACE zif_c PUBLIC.\nINTERFACES zif_b.\nALIASES move FOR zif_b~go.\nENDINTERFACE.\n"),
		callingClass("zcl_impl", "", "INTERFACES zif_c.\nALIASES start FOR zif_a~run.", "zif_a~run", "zcl_leaf=>work( )."),
		callingClass("zcl_heir", "INHERITING FROM zcl_impl", "ALIASES begin FOR zif_a~run."),
		caller("ZA", "zif_a", "run"), caller("ZB", "zif_b", "go"), caller("ZC", "zif_c", "move"),
		caller("ZD", "zcl_impl", "start"), caller("ZE", "zcl_heir", "begin"),
	)
	return h
}

func TestCallersComeThroughAliases(t *testing.T) {
	t.Parallel()
	h := withAliases(start(t, noData))
	for name, symbol := range map[string]string{"CLAS ZCL_IMPL": "zif_a~run", "INTF ZIF_A": "run", "INTF ZIF_B": "go"} {
		h.call("GetImpact", about(name, args{"symbol": symbol})).
			wantText(": 5 callers,", "PROG ZA |", "PROG ZB |", "PROG ZC |", "PROG ZD |", "PROG ZE |").without("gap")
	}
	h.call("FindReferences", about("INTF ZIF_B", args{"symbol": "go"})).wantText("PROG ZB", "o->go( )")
}

func TestCalleesGoThroughIncludedInterfacesAndAliases(t *testing.T) {
	t.Parallel()
	h := withAliases(start(t, setup{Empty: true}))
	callees := func(name string) result { return h.call("GetImpact", about(name, args{"direction": "callees"})) }
	for _, name := range []string{"PROG ZA", "PROG ZB", "PROG ZC"} {
		callees(name).wantText("3 callees", "\n CLAS ZCL_IMPL ZIF_A~RUN | implementer\n  CLAS ZCL_LEAF WORK\n").without("gap")
	}
	callees("PROG ZD").wantText("CLAS ZCL_IMPL START\n CLAS ZCL_LEAF WORK\n").without("gap")
	callees("PROG ZE").wantText("Gap at CLAS ZCL_HEIR BEGIN", "inherited")
}

func TestCalleesOfAClassAskOnlyForItsIncludes(t *testing.T) {
	t.Parallel()
	h := withAliases(start(t, setup{Empty: true}))
	h.add(callingClass("zclximpl", "", "METHODS other.", "other", "SUBMIT za."))
	h.call("GetImpact", about("CLAS ZCL_IMPL", args{"direction": "callees", "depth": 1})).wantText("1 callee\nCLAS ZCL_LEAF WORK\n")
	const bound = "BETWEEN 'ZCL_IMPL======================A' AND 'ZCL_IMPL======================Z'"
	bounded := 0
	for _, request := range h.dev.Requests() {
		if strings.Contains(strings.Join(strings.Fields(request.Body), " "), bound) {
			bounded++
		}
	}
	if bounded != 2 {
		t.Errorf("%d queries have %s, want those of WBCROSSGT and CROSS", bounded, bound)
	}
}

func TestTheSummaryNamesManyTestedObjects(t *testing.T) {
	t.Parallel()
	h := start(t, setup{Empty: true})
	h.add(callingClass("zcl_leaf", "", "CLASS-METHODS work.", "work", "RETURN."))
	for i := range 20 {
		tested := callingClass(fmt.Sprintf("zcl_t%02d", i), "", "")
		tested.Sources["testclasses"] = "CLASS ltc DEFINITION FOR TESTING.\nPRIVATE SECTION.\nMETHODS a FOR TESTING.\nENDCLASS.\n" +
			"CLASS ltc IMPLEMENTATION.\nMETHOD a.\nzcl_leaf=>work( ).\nENDMETHOD.\nENDCLASS.\n"
		h.add(tested)
	}
	h.call("GetImpact", leafImpact).wantText("CLAS ZCL_T18, CLAS ZCL_T19\nEntry points: none reached").without("so far")
}

func TestHierarchyIsTheSameWithAndWithoutTables(t *testing.T) {
	t.Parallel()
	for _, s := range []setup{{Empty: true}, noData} {
		h := withCallers(start(t, s))
		hierarchy := func(name string) result { return h.call("GetImpact", about(name, args{"direction": "hierarchy"})) }
		hierarchy("INTF ZIF_TASK").wantText("\nCLAS ZCL_BASE | implementer\n CLAS ZCL_SUB | subclass\nCLAS ZCL_OTHER | implementer\n")
		got := hierarchy("CLAS ZCL_SUB").wantText("\nCLAS ZCL_BASE | superclass\n INTF ZIF_TASK | interface\n").without("ZCL_OTHER")
		if says := strings.Contains(got.text(), "where-used list alone"); says != (s.System != nil) {
			t.Errorf("it says wrongly what it rests on: %s", got.text())
		}
		hierarchy("PROG ZJOB").wantError("has no hierarchy")
	}
}

// pagedLines follows the cursors, and gathers the lines that match.
func pagedLines(next func() *harness, tool string, arguments args, wanted string) (lines []string, pages int) {
	for cursor := ""; pages < 50; {
		text := next().call(tool, about("", arguments, args{"cursor": cursor})).wantText().text()
		_, body, _ := strings.Cut(text, "\n")
		for _, line := range regexp.MustCompile(`(?m)`+wanted).FindAllString(body, -1) {
			lines = append(lines, strings.TrimSpace(line))
		}
		match := nextCursor.FindStringSubmatch(text)
		if pages++; match == nil {
			break
		}
		cursor = match[1]
	}
	slices.Sort(lines)
	return lines, pages
}

func TestCursorsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	const nodes = `^ *(\.|CLAS |FUNC |INCL |PROG ).*$`
	h := withCallers(start(t, setup{Empty: true}))
	same := func() *harness { return h }
	want, _ := pagedLines(same, "GetImpact", leafImpact, nodes)
	check := func(how string, next func() *harness, arguments args) {
		if got, pages := pagedLines(next, "GetImpact", arguments, nodes); !slices.Equal(got, want) || pages < 3 || len(got) != 8 {
			t.Errorf("%s: %d pages have %q, want %q", how, pages, got, want)
		}
	}
	small := about("", leafImpact, args{"max_results": 2})
	check("in one process", same, small)
	check("with restarts", func() *harness { h = h.restart(); return h }, small)

	cursor := nextCursor.FindStringSubmatch(h.call("GetImpact", small).text())[1]
	h.call("GetImpact", about("CLAS ZCL_JOB", args{"cursor": cursor})).wantError("start over")
	h.call("GetImpact", about("CLAS ZCL_JOB", args{"cursor": "next"})).wantError("is not a cursor")

	uses, pages := pagedLines(same, "FindReferences", about("CLAS ZCL_JOB", args{"symbol": "start", "max_results": 1}), `^  line .*$`)
	wantUses := []string{"line 12: start( ).", "line 2: zcl_job=>start( ).", "line 7 in LTC->A: zcl_job=>start( )."}
	if pages != 3 || !slices.Equal(uses, wantUses) {
		t.Errorf("%d pages have %q", pages, uses)
	}
}

func TestATreeThatTheTimeLimitCutsGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	h := withCallers(start(t, setup{Empty: true}))
	system, release, err := h.options.Landscape.Use(landscape.LocalUser, "DEV")
	must(t, err)
	defer release()
	services, err := system.Connect(t.Context())
	must(t, err)
	q := impact.Question{Symbol: "work", Direction: impact.Callers, Depth: 9}
	q.Ref.Label, q.Ref.Name = "CLAS", "ZCL_LEAF"
	whole, _, err := services.Impact.Tree(t.Context(), q, impact.Cursor{}, 100, impact.Bound{Units: 100, Deadline: time.Now().Add(time.Hour)})
	must(t, err)

	var got []impact.Node
	calls := 0
	for open := 1; open > 0 && calls < 50; calls++ {
		tree, _, err := services.Impact.Tree(t.Context(), q, impact.CursorAfter(got), 100, impact.Bound{Units: 100})
		must(t, err)
		got, open = append(got, tree.Nodes[len(got):]...), tree.Open()
	}
	if !slices.Equal(got, whole.Nodes) || calls != 8 {
		t.Errorf("%d calls gave %v, want 8 for %v", calls, got, whole.Nodes)
	}
}

func TestReferencesOfOneMessage(t *testing.T) {
	t.Parallel()
	message := about("MSAG ZJOB", args{"symbol": "1"})
	withCallers(start(t, setup{Empty: true})).call("FindReferences", message).wantLines("1 of MSAG ZJOB is used directly in 2 places",
		"FUNC Z_START", "  line 3: MESSAGE e001(zjob).", "INCL ZJOB_FORMS", "  line 3 in form GO: MESSAGE s001.")
	withCallers(start(t, noData)).call("FindReferences", message).wantText("in 1 place", "FUNC Z_START", "MESSAGE-ID may be missing")
}

func TestDefinitionNamesItsPlace(t *testing.T) {
	t.Parallel()
	h := withCallers(start(t, setup{Empty: true}))
	h.call("FindDefinition", about("CLAS ZCL_JOB", args{"symbol": "task->run"})).wantText("Defined in INTF ZIF_TASK line 2\n")
	h.call("FindDefinition", about("PROG ZJOB", args{"symbol": "go"})).wantText("Defined in INCL ZJOB_FORMS line 1\n")
	h.call("FindDefinition", about("INCL ZJOB_FORMS", args{"symbol": "z_start"})).wantText("Defined in FUNC Z_START\n")
}

func TestVerifyChoosesTheTestsThatReachTheChange(t *testing.T) {
	t.Parallel()
	h := withCallers(toChangeIn(t, setup{Sim: sim.Options{Release: sim.Release750}}.withRuns()))
	h.verified(about("CLAS ZCL_LEAF", replacing("RETURN.", "EXIT."))).wantText(
		"not run for CLAS ZCL_JOB: it may have tests that are not harmless", "within 5 levels: CLAS ZCL_JOB\nLeft out: tests above 1 caller")
	h.verified(about("CLAS ZCL_OTHER", replacing("PUBLIC SECTION.", "PUBLIC  SECTION."))).wantText("within 5 levels: none found")
}

func TestVerifyRunsTheTestsOfACallerAndOnlyForTheMethodThatItCalls(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{}.withRuns())
	h.add(callingClass("zcl_leaf", "", "CLASS-METHODS: work, rest.", "work", "RETURN.", "rest", "EXIT."))
	tests := strings.Replace(testClassSource("ltc", "RISK LEVEL HARMLESS", "a"), "verify( )", "verify( zcl_leaf=>work( ) )", 1)
	h.addTested(tests, map[string]*sim.Alert{"LTC=>A": {Title: "Broken by the change"}})
	h.verified(about("CLAS ZCL_LEAF", replacing("RETURN.", "CHECK 1 = 1."))).
		wantText("FAILED (1 failed", "Broken by the change", "within 5 levels: CLAS ZCL_TESTED").without("Left out")
	h.verified(about("CLAS ZCL_LEAF", replacing("EXIT.", "CHECK 2 = 2."))).wantText("none ran", "none found").without("ZCL_TESTED")
}
