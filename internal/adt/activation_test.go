package adt

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

func writer(s cannedSystem) *Writer { return NewWriter(s.conn) }

// activationTargets reads back the references that an activation request named.
func activationTargets(t *testing.T, request adttest.Request) []draftReference {
	t.Helper()
	var body struct {
		References []draftReference `xml:"objectReference"`
	}
	if err := xml.Unmarshal([]byte(request.Body), &body); err != nil {
		t.Fatal(err)
	}
	return body.References
}

func TestRecordedActivations(t *testing.T) {
	t.Parallel()
	program, table := object.Object{Type: object.Program, Name: "Z_ADTPY_FIXTURE"}, object.Object{Type: object.Table, Name: "ZADTPY_ACT1"}
	for name, want := range map[string]Activation{
		"success.xml":                 {Confirmed: true},
		"not-executed-no-message.xml": {},
		"syntax-error.xml": {Messages: []Message{
			{"W", "Activation was cancelled.", object.Location{}},
			{"E", `Field "UNDEFINED_VAR" is unknown.`, object.Location{Part: program.Main(), Line: 2, Column: 6, EndLine: 2}},
		}},
		"table-errors.xml": {Messages: []Message{ // although it says activationExecuted="true"
			{"E", "Activation was cancelled.", object.Location{}},
			{"E", "HOURS is a reserved word (choose another field name)", object.Location{Part: table.Main(), Line: 10, Column: 2, EndLine: 10}},
			{"E", "TABL ZADTPY_ACT1 was not activated", object.Location{Part: table.Main(), Line: 6, Column: 13, EndLine: 6}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			system := newCannedSystem(t, adttest.Recording(t, "activation/"+name))
			got, err := writer(system).Activate(t.Context(), []Target{{Object: program}})
			adttest.WantRead(t, got, err, want)
			adttest.WantValue(t, len(system.server.Requests()), 1)
		})
	}
}

func TestRecordedPreauditLeadsToASecondRequest(t *testing.T) {
	t.Parallel()
	const uri = "/sap/bc/adt/functions/groups/zerpl_pa890"
	system := newCannedSystem(t, adttest.Recording(t, "activation/preaudit-inactive-objects.xml"), adttest.Recording(t, "activation/success.xml"))
	got, err := writer(system).Activate(t.Context(), []Target{{Object: object.Object{Type: object.FunctionGroup, Name: "ZERPL_PA890"}}})
	adttest.WantRead(t, got, err, Activation{Confirmed: true})

	requests := system.server.Requests()
	adttest.WantValue(t, requests[0].Line, "POST /sap/bc/adt/activation?method=activate&preauditRequested=true")
	adttest.WantValue(t, requests[1].Line, "POST /sap/bc/adt/activation?method=activate&preauditRequested=false")
	adttest.WantValue(t, activationTargets(t, requests[1]), []draftReference{
		{wire.Reference{URI: uri, Type: object.FunctionGroup, Name: "ZERPL_PA890"}, ""},
		{wire.Reference{URI: uri + "/source/main", Type: object.FunctionGroup, Name: "ZERPL_PA890"}, uri + "/source/main"},
	})
}

func TestUnrelatedDraftsOfAPreauditStayDrafts(t *testing.T) {
	t.Parallel()
	system := newCannedSystem(t, adttest.Recording(t, "activation/preaudit-inactive-objects.xml"))
	got, err := writer(system).Activate(t.Context(), []Target{{Object: adttest.Class("/NS/CL_A")}})
	if err != nil || got.Confirmed {
		t.Errorf("a second list of parts gives %+v, %v", got, err)
	}
	requests := system.server.Requests()
	adttest.WantValue(t, len(requests), 2)
	adttest.WantValue(t, activationTargets(t, requests[1]), []draftReference{{Reference: wire.Reference{URI: "/sap/bc/adt/oo/classes/%2fns%2fcl_a", Name: "/NS/CL_A"}}})
}

func TestActivationRepliesWithoutARecording(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]Activation{
		"": {},
		`<messages><msg type="W" objDescr="Domain ZD"><shortText><txt>One</txt><txt>two</txt></shortText></msg></messages>`: {
			Messages: []Message{{Severity: "W", Text: "Domain ZD: One two"}},
		},
	} {
		got, err := parseActivation([]byte(body))
		adttest.WantRead(t, got, err, want)
	}
}

func TestRecordedInactiveObjects(t *testing.T) {
	t.Parallel()
	group := object.Object{Type: object.FunctionGroup, Name: "ZERPL_PA890"}
	for name, want := range map[string][]Draft{
		"inactive-objects-flat-750.xml": {
			{Object: object.Object{Type: "DTEL/DE", Name: "ZARC1_DTCV1_8BGO62"}},
			{Object: object.Object{Type: "DTEL/DE", Name: "ZARC1_DTCV1_8CUFJ2"}},
			{Object: adttest.Class("ZCL_ARC1_TEST")},
			{Object: object.Object{Type: object.Program, Name: "ZARC1_TEST_REPORT"}},
		},
		"preaudit-inactive-objects.xml": {{Object: group, User: "DEVELOPER"}, {Object: group}},
	} {
		drafts, err := newCannedSystem(t, adttest.Recording(t, "activation/"+name)).Drafts(t.Context())
		for i := range drafts {
			drafts[i].ref = draftReference{}
		}
		adttest.WantRead(t, drafts, err, want)
	}
}

func TestDraftOfAMethodNamesItsClassAndRequest(t *testing.T) {
	t.Parallel()
	drafts, err := parseDrafts([]byte(`<inactiveObjects><entry>
		<object user="ME" deleted="true"><ref uri="/sap/bc/adt/oo/classes/zcl_a/source/main#type=CLAS%2FOM;name=RUN" name="ZCL_A                         RUN"/></object>
		<transport><ref name="DEVK900002" parentUri="/sap/bc/adt/cts/transportrequests/devk900001"/></transport>
	</entry></inactiveObjects>`))
	if err != nil || len(drafts) != 1 {
		t.Fatalf("got %+v, %v", drafts, err)
	}
	adttest.WantValue(t, drafts[0], Draft{Object: adttest.Class("ZCL_A"), User: "ME", Request: "DEVK900001", Deleted: true, ref: drafts[0].ref})
}

func TestUnreadableActivationRepliesAreErrors(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"OK", "<root/>", "<messages><msg", "<inactiveObjects><entry>"} {
		system := newCannedSystem(t, adttest.XML(body))
		_, activation := writer(system).Activate(t.Context(), []Target{{Object: adttest.Class("ZCL_A")}})
		_, list := system.Drafts(t.Context())
		if !errors.As(activation, new(*wire.ReplyError)) || !MayHaveHappened(activation) || !errors.As(list, new(*wire.ReplyError)) {
			t.Errorf("%q gives %v and %v", body, activation, list)
		}
	}
}

func TestOnlyItsOwnDraftsKeepAnObjectInactive(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]bool{
		`programs/programs/zlist" type="PROG/P`: true, `programs/includes/zlist_f01" type="PROG/I`: false, `textelements/programs/zlist" type="PROG/PX`: false,
	} {
		drafts, err := parseDrafts([]byte(`<objectReferences xmlns:a="` + wire.CoreNamespace + `"><objectReference name="ZLIST" uri="` + object.Root +
			strings.Replace(path, "type", "a:type", 1) + `" parentUri="/sap/bc/adt/programs/programs/zlist"/></objectReferences>`))
		if err != nil || drafts[0].GoesWith(object.Object{Type: object.Program, Name: "ZLIST"}) != want {
			t.Errorf("%s: %+v, %v", path, drafts, err)
		}
	}
}

func TestIncludesAndTextsBeneathAProgramInAPreauditStayDrafts(t *testing.T) {
	t.Parallel()
	const uri = "/sap/bc/adt/programs/programs/zlist"
	system := newCannedSystem(t, adttest.XML(`<inactiveObjects><entry><object>
		<ref uri="/sap/bc/adt/programs/includes/zhr_forms" type="PROG/I" name="ZHR_FORMS" parentUri="`+uri+`"/>
	</object></entry><entry><object>
		<ref xmlns:a="`+wire.CoreNamespace+`" uri="/sap/bc/adt/textelements/programs/zlist" a:type="PROG/PX" name="ZLIST" parentUri="`+uri+`"/>
	</object></entry></inactiveObjects>`))
	if _, err := writer(system).Activate(t.Context(), []Target{{Object: object.Object{Type: object.Program, Name: "ZLIST"}}}); err != nil {
		t.Fatal(err)
	}
	adttest.WantValue(t, activationTargets(t, system.server.Requests()[1]), []draftReference{{Reference: wire.Reference{URI: uri, Name: "ZLIST"}}})
}
