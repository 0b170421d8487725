package debugger

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

const (
	debugDemoBreakpoint = "KIND=0.SOURCETYPE=ABAP.MAIN_PROGRAM=ZMCP_DBG_DEMO.INCLUDE=ZMCP_DBG_DEMO.LINE_NR="
	debugIDE            = "0123456789ABCDEF0123456789ABCDEF"
)

func cannedClient(s *adttest.System) *Client { return NewClient(s.Conn, "developer", debugIDE) }

func cannedSession(s *adttest.System) *Session {
	return &Session{client: cannedClient(s), session: s.Conn.NewSession()}
}

func cannedDebuggerFailure(status int, entries string) adttest.Reply {
	return adttest.Reply{Status: status, MediaType: "application/xml", Body: `<exc:exception xmlns:exc="http://www.sap.com/abapxml/types/communicationframework">` +
		`<type id="AdiFailed"/><message>An exception was raised</message><properties>` + entries + `</properties></exc:exception>`}
}

func subTypeEntry(value string) string {
	return `<entry key="` + subTypeProperty + `">` + value + `</entry>`
}

func TestRecordedBreakpoint(t *testing.T) {
	t.Parallel()
	got, err := parsePlacements(recordings.Read(t, "debugger/breakpoint-set.xml"), []string{"unanswered", "bp84"})
	adttest.WantRead(t, got, err, []Placement{{Refusal: "no reason given"}, {ID: debugDemoBreakpoint + "84"}})
}

func TestBreakpointsAreSentWholeAndMatchedByTheirOwnIDs(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, adttest.XML(`<dbg:breakpoints xmlns:dbg="http://www.sap.com/adt/debugger">
		<breakpoint clientId="2" errorMessage="Cannot create a breakpoint at this position"/>
		<breakpoint clientId="4" id="D" errorKind="conditionError" errorMessage="Check of condition failed"/>
		<breakpoint clientId="3" id="C" errorKind="existing" errorMessage="Exists"/>
		<breakpoint clientId="1" id="A"/></dbg:breakpoints>`))
	got, err := cannedClient(system).SetBreakpoints(t.Context(), []Breakpoint{
		{Part: adttest.Class("/NS/CL_A").Main(), Line: 41, Condition: `lv_n > 3 AND lv_s = '"&'`},
		{Part: object.Object{Type: object.ProgramInclude, Name: "/NS/F01"}.Main(), Line: 2, MainProgram: "ZMAIN"},
		{Exception: "CX_SY_ZERODIVIDE"},
		{Part: object.Part{Object: adttest.Class("ZCL_A"), Include: object.TestClasses}, Line: 7},
	})
	adttest.WantRead(t, got, err, []Placement{{ID: "A"}, {Refusal: "Cannot create a breakpoint at this position"}, {ID: "C"}, {ID: "D", Refusal: "Check of condition failed"}})
	for _, part := range []string{
		`scope="external" debuggingMode="user" requestUser="DEVELOPER" terminalId="` + debugIDE + `"`, `<syncScope mode="full">`,
		`uri="/sap/bc/adt/oo/classes/%2fns%2fcl_a/source/main#start=41" condition="lv_n &gt; 3 AND lv_s = &#39;&#34;&amp;&#39;"`,
		"progi%20%20/object_name/ZMAIN" + strings.Repeat("%20", 35) + "%2FNS%2FF01" + strings.Repeat("%20", 33) + "#start=2",
		`<breakpoint kind="exception" exceptionClass="CX_SY_ZERODIVIDE"`, `zcl_a/includes/testclasses#start=7`,
	} {
		if body := system.Requests()[0].Body; !strings.Contains(body, part) {
			t.Errorf("the request lacks %s:\n%s", part, body)
		}
	}
}

func TestRecordedListener(t *testing.T) {
	t.Parallel()
	none := adttest.Recording(t, "debugger/listener-none-404.xml")
	none.Status = http.StatusNotFound
	system := adttest.NewSystem(t, none, adttest.Reply{}, adttest.Recording(t, "debugger/listener-hit.xml"))
	debugger := cannedClient(system)

	exists, err := debugger.HasListener(t.Context())
	adttest.WantRead(t, exists, err, false)
	waiting, err := debugger.Listen(t.Context(), time.Millisecond)
	adttest.WantRead(t, waiting, err, nil)
	waiting, err = debugger.Listen(t.Context(), 2500*time.Millisecond)
	adttest.WantRead(t, waiting, err, []Debuggee{{ID: "1A2263E0A4E31FE1A3A74D40077B3650", Kind: "DEBUGGEE", Program: "ZMCP_DBG_DEMO", Instance: "a4hsandbox_A4H_00"}})
	adttest.WantValue(t, system.Requests()[2].Line, "POST /sap/bc/adt/debugger/listeners?checkConflict=true&debuggingMode=user&ideId="+debugIDE+
		"&isNotifiedOnConflict=true&requestUser=DEVELOPER&terminalId="+debugIDE+"&timeout=3")
}

func TestListenerConflictIsFoundUnderAnyStatus(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusConflict, http.StatusOK} {
		reply := cannedDebuggerFailure(status, subTypeEntry("conflictDetected")+`<entry key="ideUser">ANNA</entry><entry key="conflictText">Taken</entry>`)
		_, err := cannedClient(adttest.NewSystem(t, reply)).Listen(t.Context(), time.Second)
		conflict, _ := errors.AsType[*ListenerConflictError](err)
		adttest.WantValue(t, conflict, &ListenerConflictError{User: "DEVELOPER", Owner: "ANNA", Text: "Taken"})
	}
}

func TestRecordedHalts(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]Halt{
		"attach.xml":                    {Reached: []ReachedBreakpoint{{ID: debugDemoBreakpoint + "84"}}},
		"step-over.xml":                 {},
		"step-return-at-breakpoint.xml": {Reached: []ReachedBreakpoint{{ID: debugDemoBreakpoint + "93"}}},
	} {
		got, err := parseHalt(recordings.Read(t, "debugger/"+name))
		adttest.WantRead(t, got, err, want)
	}
}

func TestRecordedFailuresThatMeanSuccess(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		recording string
		kind      StepKind
		ended     bool
	}{
		{"step-after-debuggee-ended-500.xml", StepOver, true},
		{"terminate-debuggee-500.xml", Terminate, true},
		{"terminate-debuggee-500.xml", StepOver, false},
	} {
		reply := adttest.Recording(t, "debugger/"+c.recording)
		reply.Status = http.StatusInternalServerError
		system := adttest.NewSystem(t, reply)
		_, ended, err := cannedSession(system).Step(t.Context(), Step{Kind: c.kind})
		if ended != c.ended || (err == nil) != c.ended || len(system.Requests()) != 1 {
			t.Errorf("%s after %s: ended %t, %v, %d requests", c.recording, c.kind, ended, err, len(system.Requests()))
		}
	}
}

func TestRecordedStacks(t *testing.T) {
	t.Parallel()
	frame := func(position string, line int, start, eventType, event string) Frame {
		return Frame{
			Location: object.Location{Part: object.Object{Type: object.Program, Name: "ZMCP_DBG_DEMO"}.Main(), Line: line},
			Program:  "ZMCP_DBG_DEMO", Include: "ZMCP_DBG_DEMO", EventType: eventType, Event: event, position: int(position[0] - '0'),
			uri:      "/sap/bc/adt/programs/programs/zmcp_dbg_demo/source/main#start=" + start,
			stackURI: "/sap/bc/adt/debugger/stack/type/ABAP/position/" + position,
		}
	}
	got, err := parseStack(recordings.Read(t, "debugger/stack-one-frame.xml"))
	adttest.WantRead(t, got, err, []Frame{frame("1", 84, "84,0", "EVENT", "START-OF-SELECTION")})
	got, err = parseStack(recordings.Read(t, "debugger/stack-two-frames.xml"))
	adttest.WantRead(t, got, err, []Frame{frame("2", 42, "42,0", "METHOD", "LINE_VALUE"), frame("1", 87, "87", "EVENT", "START-OF-SELECTION")})
}

func TestFrameOf750NeedsNoURI(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, adttest.XML(`<dbg:stack xmlns:dbg="http://www.sap.com/adt/debugger"><stackEntry stackPosition="3" programName="SAPMHTTP" line="12"/></dbg:stack>`))
	session := cannedSession(system)
	frames, err := session.Stack(t.Context())
	adttest.WantRead(t, frames, err, []Frame{{Location: object.Location{Line: 12}, Program: "SAPMHTTP", position: 3}})
	if err := session.Select(t.Context(), frames[0]); err != nil {
		t.Fatal(err)
	}
	adttest.WantValue(t, system.Requests()[1].Line, "POST /sap/bc/adt/debugger?method=setStackPosition&position=3")
}

func TestRecordedVariables(t *testing.T) {
	t.Parallel()
	number := func(id, typeName, value string) Variable {
		return Variable{ID: id, Name: id, Kind: SimpleVariable, Type: typeName, Value: value, Numeric: true}
	}
	variables, err := parseVariables(recordings.Read(t, "debugger/variables-negative-numbers.xml"))
	adttest.WantRead(t, variables, err, []Variable{
		number("LV_ZMCP_NEG", "P", "-123.45"), number("LV_ZMCP_NEGI", "I", "-42"),
		number("LV_GRAND_TOTAL", "P", "0.00"), number("LT_ITEMS[1]-UNIT_PRICE", "P", "12.50"),
	})

	importing := func(v Variable) Child {
		v.ReadOnly = true
		return Child{"@PARAMETERS", v}
	}
	children, err := parseChildren(recordings.Read(t, "debugger/child-variables-parameters.xml"))
	adttest.WantRead(t, children, err, []Child{
		importing(number("IV_QTY", "I", "15")), importing(number("IV_PRICE", "P", "12.50")), {"@PARAMETERS", number("RV_TOTAL", "TY_AMOUNT", "0.00")},
	})

	scope := func(id, name string) Child { return Child{RootScope, Variable{ID: id, Name: name, Kind: Scope}} }
	children, err = parseChildren(recordings.Read(t, "debugger/child-variables-root.xml"))
	adttest.WantRead(t, children, err, []Child{scope("@GLOBALS", "Globals"), scope("@PARAMETERS", "Parameters"), scope("@LOCALS", "Locals")})
}

func TestDebuggerParsersRefuseACutOrForeignReply(t *testing.T) {
	t.Parallel()
	for name, parse := range map[string]func([]byte) error{
		"attach.xml":                     func(b []byte) error { return adttest.OnlyError(parseHalt(b)) },
		"breakpoint-set.xml":             func(b []byte) error { return adttest.OnlyError(parsePlacements(b, []string{"bp84"})) },
		"listener-hit.xml":               func(b []byte) error { return adttest.OnlyError(parseDebuggees(b)) },
		"stack-two-frames.xml":           func(b []byte) error { return adttest.OnlyError(parseStack(b)) },
		"child-variables-parameters.xml": func(b []byte) error { return adttest.OnlyError(parseChildren(b)) },
		"variables-negative-numbers.xml": func(b []byte) error { return adttest.OnlyError(parseVariables(b)) },
	} {
		whole := recordings.Read(t, "debugger/"+name)
		if parse(whole[:len(whole)*3/4]) == nil || parse([]byte("<root/>")) == nil {
			t.Errorf("the parser of %s accepts too much", name)
		}
	}
}

func TestLocalTypeIsNamedAsItsSourceDoes(t *testing.T) {
	t.Parallel()
	got, err := parseVariables(wire.ASXDocument(wire.Node("STPDA_ADT_VARIABLE",
		wire.Leaf("ID", "C_ROW"), wire.Leaf("ACTUAL_TYPE_NAME", "Type TY_ROW in ZCL_PAY"), wire.Leaf("KIND", "constant"), wire.Leaf("META_TYPE", "structure"))))
	adttest.WantRead(t, got, err, []Variable{{ID: "C_ROW", Name: "C_ROW", Kind: StructureVariable, Type: "TY_ROW", Constant: true}})
}

func TestRecordedFieldsOfATableRow(t *testing.T) {
	t.Parallel()
	children, err := parseChildren(recordings.Read(t, "debugger/child-variables-table-row.xml"))
	var fields []string
	for _, child := range children {
		adttest.WantValue(t, []string{child.Parent, child.ID}, []string{"LT_ITEMS[1]", "LT_ITEMS[1]-" + child.Name})
		fields = append(fields, child.Name+"="+child.Value)
	}
	adttest.WantRead(t, fields, err, []string{
		"CLIENT=001", "ITEM_ID=A001", "MATERIAL=Laptop Sleeve", "CATEGORY=ACCESSORY", "QUANTITY=15", "UNIT_PRICE=12.50", "POSTING_DATE=20260111",
	})
}
