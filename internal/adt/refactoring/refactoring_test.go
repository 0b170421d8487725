package refactoring_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/refactoring"
	"sap-mcp/internal/object"
)

type delta = refactoring.Delta

func at(line, column int) refactoring.Position {
	return refactoring.Position{Line: line, Column: column}
}

var (
	probe  = object.Object{Type: object.Program, Name: "ZMCP_QF_PROBE1"}.Main()
	cursor = refactoring.Cursor{Part: probe, Text: "REPORT a.\nIF a < b.", At: at(3, 0)}
)

func TestRecordedProposals(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, adttest.Recording(t, "quickfixes/evaluation-six-proposals.xml"),
		adttest.Recording(t, "quickfixes/evaluation-rename.xml"), adttest.Recording(t, "quickfixes/evaluation-none.xml"))
	for _, want := range []string{
		"add_unimplemented_method generate_factory_method? generate_constructor? " +
			"generate_class_constructor delete_member generate_table_type",
		"rename_quickfix", "",
	} {
		proposals, err := refactoring.NewClient(system.Conn).Proposals(t.Context(), cursor)
		var types []string
		for _, p := range proposals {
			types = append(types, p.Type+map[bool]string{true: "?"}[p.NeedsInput])
			if p.Type == "delete_member" {
				adttest.WantValue(t, p.Description, "Deletes local class lcl. The deletion will be executed even if usages of lcl exist.")
			}
		}
		adttest.WantRead(t, strings.Join(types, " "), err, want)
	}
	adttest.WantValue(t, system.Requests()[0], adttest.Request{
		Line: "POST /sap/bc/adt/quickfixes/evaluation?uri=" +
			"%2Fsap%2Fbc%2Fadt%2Fprograms%2Fprograms%2Fzmcp_qf_probe1%2Fsource%2Fmain%23start%3D3%2C0",
		Accept: "application/*", ContentType: "application/*", Body: cursor.Text,
	})
}

func deltasOf(t *testing.T, evaluation, result adttest.Reply) ([]delta, error) {
	t.Helper()
	client := refactoring.NewClient(adttest.NewSystem(t, evaluation, result).Conn)
	proposals, err := client.Proposals(t.Context(), cursor)
	if err != nil {
		t.Fatal(err)
	}
	return client.Deltas(t.Context(), cursor, proposals[0])
}

func TestRecordedEdits(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]delta{
		"insert-method": {{Part: probe, From: at(9, 0), To: at(9, 0), Text: "  METHOD run.\n\n  ENDMETHOD.\n\n"}},
		"make-private": {
			{Part: probe, From: at(5, 16), To: at(5, 16), Text: "\n  PRIVATE SECTION.\n    METHODS run."},
			{Part: probe, From: at(5, 4), To: at(5, 16), Text: ""},
		},
		"no-edits": nil,
		"rename-old-name": {
			{Part: probe, From: at(3, 5), To: at(3, 12), Text: "lv_text"},
			{Part: probe, From: at(8, 14), To: at(8, 21), Text: "lv_text"},
			{Part: probe, From: at(10, 10), To: at(10, 17), Text: "lv_text"},
			{Part: probe, From: at(12, 8), To: at(12, 15), Text: "lv_text"},
		},
	} {
		got, err := deltasOf(t, adttest.Recording(t, "quickfixes/evaluation-rename.xml"),
			adttest.Recording(t, "quickfixes/proposal-"+name+".xml"))
		adttest.WantRead(t, got, err, want)
	}
}

func TestDoubtfulQuickFixesAreRefused(t *testing.T) {
	t.Parallel()
	const fix = "/sap/bc/adt/quickfixes/proposals/a"
	for _, c := range []struct{ proposal, unit, says string }{
		{"/sap/bc/adt/refactorings", "", "not the address of a quick fix"},
		{"/sap/bc/adt/quickfixes/../refactorings", "", "not the address of a quick fix"},
		{fix, "/sap/bc/adt/oo/classes/zcl_a#start=1,0", "no source"},
		{fix, "/sap/bc/adt/oo/classes/zcl_a/source/main", "no range"},
		{fix, "/sap/bc/adt/oo/classes/zcl_a/source/main#type=CLAS%2FOM;name=RUN;start=1,0", "no range"},
	} {
		_, err := deltasOf(t,
			adttest.XML(`<evaluationResults><evaluationResult><objectReference uri="`+c.proposal+`"/>`+
				`</evaluationResult></evaluationResults>`),
			adttest.XML(`<proposalResult><deltas><unit><objectReference uri="`+c.unit+`"/></unit></deltas></proposalResult>`))
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestPreviewSendsTheEvaluatedDocumentBack(t *testing.T) {
	t.Parallel()
	const evaluated = `<r:renameRefactoring xmlns:r="r" xmlns:g="g"><r:oldName>run</r:oldName><r:newName>run</r:newName>` +
		`<g:genericRefactoring><g:affectedObjects><g:affectedObject uri="/sap/bc/adt/oo/classes/%2fab%2fcl_a/includes/testclasses">` +
		`<g:textReplaceDeltas><g:textReplaceDelta><g:rangeFragment>#start=4,2;end=4,5</g:rangeFragment>` +
		`<g:contentNew/></g:textReplaceDelta></g:textReplaceDeltas></g:affectedObject>` +
		`<g:affectedObject uri="/sap/bc/adt/oo/classes/zcl_b" name="ZCL_B"/></g:affectedObjects>` +
		`<g:transport/><g:userContent> &lt;a&gt;&#xD;</g:userContent></g:genericRefactoring><r:unknown/></r:renameRefactoring>`
	system := adttest.NewSystem(t, adttest.XML(evaluated))
	client := refactoring.NewClient(system.Conn)
	rename, err := client.EvaluateRename(t.Context(), probe, at(4, 2))
	tests := object.Part{Object: adttest.Class("/AB/CL_A"), Include: object.TestClasses}
	adttest.WantRead(t, rename.Deltas, err, []delta{{Part: tests, From: at(4, 2), To: at(4, 5), Text: ""}})
	adttest.WantValue(t, rename.Others, []string{"ZCL_B"})

	_, err = client.PreviewRename(t.Context(), rename, "start", "DEVK900001")
	want := strings.NewReplacer("newName>run", "newName>start", "<g:transport/>", "<g:transport>DEVK900001</g:transport>").Replace(evaluated)
	adttest.WantRead(t, system.Requests()[1].Body, err, want)
}
