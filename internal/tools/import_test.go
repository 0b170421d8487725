package tools_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

const (
	programFile = "zp.prog.abap"
	programV1   = "REPORT zp.\nWRITE 1.\n"
	programV2   = "REPORT zp.\nWRITE 'Grüße'.\n"
	programV3   = "REPORT zp.\nWRITE 3.\n"
)

func forImport(empty bool) setup {
	return setup{Empty: empty, System: func(s *config.System) {
		s.AllowWrite, s.RequireTransport, s.WritePackages = true, false, []string{"Z*", "$*", "/ACME/*"}
	}}
}

// withExportedProgram has programV1 in SAP and in programFile.
func withExportedProgram(t *testing.T) *harness {
	t.Helper()
	h := start(t, forImport(true))
	h.add(object("PROG", "ZP", programV1))
	h.export("PROG ZP", nil).wantText()
	return h
}

func (h *harness) importFile(path string, more args) result {
	h.t.Helper()
	arguments := args{"path": path}
	maps.Copy(arguments, more)
	return h.call("ImportFromFile", arguments)
}

func (h *harness) wantActiveProgram(want string) {
	h.t.Helper()
	if got, _ := h.dev.Source("PROG", "ZP", "", sim.Active); strings.TrimSpace(got) != strings.TrimSpace(want) {
		h.t.Errorf("SAP runs %q, want %q", got, want)
	}
}

// copyDemoFiles puts files of the demo's repository into the workspace.
func (h *harness) copyDemoFiles(names ...string) {
	h.t.Helper()
	for _, name := range names {
		content, err := os.ReadFile("../sim/demo/landscape/sales/src/" + name)
		must(h.t, err)
		h.saveFile(filepath.Base(name), string(content))
	}
}

func TestEveryExportedFileCanBeEditedAndImported(t *testing.T) {
	t.Parallel()
	for object, files := range demoFiles {
		t.Run(object, func(t *testing.T) {
			t.Parallel()
			h := start(t, forImport(false))
			request := args{"transport": "DEVK900005"}
			h.export(object, nil).wantText()
			for _, name := range files {
				h.importFile(name, request).wantText(": unchanged")
				comment := "// edited\n"
				if strings.HasSuffix(name, ".abap") {
					comment = "* edited\n"
				}
				edited := h.file(name) + comment
				h.saveFile(name, edited)
				h.importFile(name, request).wantText(": saved", ", activated")
				h.export(object, args{"directory": "again"}).wantText()
				h.wantFile("again/"+name, edited)
			}
		})
	}
}

func TestImportTakesFilesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	h := withExportedProgram(t)
	windows := strings.TrimSpace(strings.ReplaceAll(programV2, "\n", "\r\n"))
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	must(t, err)
	for _, content := range []string{"\uFEFF" + windows, powerShell} {
		h.saveFile(programFile, programV1)
		h.importFile(programFile, nil).wantText()
		h.saveFile(programFile, content)
		h.importFile(filepath.Join(h.workspace, programFile), nil).wantText("PROG ZP: saved, activated")
		h.wantActiveProgram(programV2)
	}
}

func TestImportRefusesBadFilesBeforeItAsksSAP(t *testing.T) {
	t.Parallel()
	h := withExportedProgram(t)
	h.dev.ResetStats()
	for _, c := range []struct{ name, content, want string }{
		{programFile, "REPORT zp.\r\nWRITE 'Gr\xfc\xdfe'.\r\n", "line 2 is not valid UTF-8"},
		{programFile, "\uFEFF\r\n", "it is empty"},
		{programFile, strings.Repeat("*\n", 4<<20+1), "larger than 8 MiB"},
		{"zp - Copy.prog.abap", programV2, "is not an object name"},
		{"z%2f..%2fx.prog.abap", programV2, "not named as abapGit"},
		{"z%3fx.prog.abap", programV2, "is not an object name"},
		{"zp.prog.xml", "<abapGit/>", "not source"},
		{"systems.json", "{}", "zdemo.prog.abap"},
	} {
		h.saveFile(c.name, c.content)
		h.importFile(c.name, args{"package": "$TMP"}).wantError(c.want)
	}
	h.importFile("src/"+programFile, nil).wantError("cannot read src/"+programFile, h.workspace)
	h.importFile("../"+programFile, nil).wantError("outside the workspace")
	h.second(func(s *config.System) { s.AllowWrite = false }).importFile(programFile, nil).wantError("allow_write")
	if requests := h.dev.Requests(); len(requests) > 0 {
		t.Errorf("SAP was asked: %v", requests)
	}
}

func TestImportKeepsChangesMadeInSAP(t *testing.T) {
	t.Parallel()
	h := withExportedProgram(t)
	must(t, h.dev.SetDraft("PROG", "ZP", "", programV3, "COLLEAGUE"))
	h.saveFile(programFile, programV2)
	before := h.dev.Fingerprint()
	wantRefusal := func() {
		t.Helper()
		h.importFile(programFile, nil).wantError("has changed in SAP since zp.prog.abap", "force=true").without("hash")
		if h.dev.Fingerprint() != before {
			t.Fatal("the refused import changed SAP")
		}
	}
	wantRefusal()
	h.export("PROG ZP", nil).wantError("local edits")
	wantRefusal()
	h.export("PROG ZP", args{"directory": "fresh"}).wantText()
	h = h.restart()
	wantRefusal()

	h.saveFile("fresh/"+programFile, programV3+"WRITE 4.\n")
	h.importFile("fresh/"+programFile, nil).wantText("saved")
	h.importFile(programFile, args{"force": true}).wantText("saved")
	h.call("GetProgram", args{"name": "ZP"}).wantText(programV2)
}

func TestImportNeedsAnExportFromThatSystem(t *testing.T) {
	t.Parallel()
	s := forImport(true)
	s.WithQAS = true
	h := start(t, s)
	h.add(object("PROG", "ZP", programV1))
	must(t, h.qas.AddObject(object("PROG", "ZP", programV3)))
	h.export("PROG ZP", args{"system": "QAS"}).wantText()
	h.importFile(programFile, args{"system": "DEV"}).wantError("not exported from this system")
	h.export("PROG ZP", args{"system": "DEV"}).wantError("local edits")

	h.saveFile(programFile, programV1)
	h.importFile(programFile, args{"system": "DEV"}).wantText("unchanged")
	h.saveFile("moved/ZP.PROG.ABAP", programV2)
	h.importFile(`moved\ZP.PROG.ABAP`, args{"system": "DEV"}).wantError("not exported from this system to that place")
	h.saveFile(programFile, programV2)
	h.importFile(programFile, args{"system": "DEV"}).wantText("saved")
	h.wantActiveProgram(programV2)
}

func TestOnlyASavedFileCountsAsImported(t *testing.T) {
	t.Parallel()
	h := withExportedProgram(t)
	h.saveFile(programFile, "REPORT zp.\nIF 1 = 1.\n")
	h.importFile(programFile, nil).wantError("not changed", "error")
	h.export("PROG ZP", nil).wantError("local edits")

	h.importFile(programFile, args{"activate": false}).wantText("saved, not activated")
	h.wantActiveProgram(programV1)
	must(t, h.dev.SetDraft("PROG", "ZP", "", programV3, ""))
	h.export("PROG ZP", nil).wantText("updated")
}

func TestImportCreatesObjectsFromAbapGitFiles(t *testing.T) {
	t.Parallel()
	h := start(t, forImport(true))
	h.copyDemoFiles("zsales_api.fugr.xml", "zcl_sales_order.clas.xml")
	for _, file := range []struct{ name, want string }{
		{"zsales_order.tabl.xml", "TABL ZSALES_ORDER: created in $TMP, saved"},
		{"zsales_s_price.tabl.xml", "TABL ZSALES_S_PRICE: created"},
		{"zcl_sales_order.clas.testclasses.abap", "created"},
		{"zcl_sales_order.clas.abap", "CLAS ZCL_SALES_ORDER: saved"},
		{"zcl_sales_order.clas.locals_imp.abap", "implementations: saved"},
		{"zsales_api.fugr.saplzsales_api.abap", "FUGR ZSALES_API: created"},
		{"zsales_api.fugr.lzsales_apitop.abap", "INCL LZSALES_APITOP: saved"},
		{"zsales_api.fugr.lzsales_apif01.abap", "INCL LZSALES_APIF01: created"},
		{"zsales_api.fugr.z_sales_order_total.abap", "FUNC Z_SALES_ORDER_TOTAL: created"},
		{"reports/zsales_item_list.prog.abap", "PROG ZSALES_ITEM_LIST: created"},
		{"reports/zsales_item_list_f01.prog.abap", "INCL ZSALES_ITEM_LIST_F01: created"},
	} {
		h.copyDemoFiles(file.name)
		h.importFile(filepath.Base(file.name), args{"package": "$TMP", "activate": false}).wantText(file.want).without("XML")
	}
	h.call("GetSource", args{"object_type": "TABL", "name": "ZSALES_ORDER"}).wantText("define table zsales_order", "currencyCode")
	h.call("GetFunction", args{"name": "Z_SALES_ORDER_TOTAL"}).wantText("  EXPORTING\n    VALUE(ev_total) TYPE zsales_order-net_amount\n").without(`*"`)
	h.call("GetFunctionGroup", args{"name": "ZSALES_API"}).wantText("Sales orders for other systems", "Net total of an order")

	h.saveFile(programFile, programV1)
	h.importFile(programFile, nil).wantError("pass package")
}

func TestImportTellsProgramsFromIncludesBySAP(t *testing.T) {
	t.Parallel()
	h := start(t, forImport(true))
	for objectType, source := range map[string]string{"PROG": "INCLUDE zincl.\n", "INCL": "PROGRAM zprog.\n"} {
		name := "Z" + objectType
		h.add(object(objectType, name, source))
		h.export(objectType+" "+name, nil).wantText()
		h.importFile(strings.ToLower(name)+".prog.abap", args{"package": "$TMP", "activate": false}).wantText(objectType + " " + name + ": unchanged")
	}
}

func TestSignatureIsEditedInTheCommentBlock(t *testing.T) {
	t.Parallel()
	h := start(t, forImport(true))
	const name, tables = "zg.fugr.z_f.abap", "*\"  TABLES\n"
	h.add(object("FUGR", "ZG", "* group\n"),
		sim.Object{Type: "FUNC", Name: "Z_F", Parent: "ZG", Sources: map[string]string{"main": "function Z_F tables ROWS like MARA.\nendfunction.\n"}})
	h.export("FUNC Z_F", nil).wantText()
	exported := h.file(name)

	h.saveFile(name, strings.Replace(exported, tables, "*\" importing value(new) type i default 1\n"+tables, 1))
	h.importFile(name, nil).wantText("saved")
	h.call("GetFunction", args{"name": "Z_F"}).wantText("FUNCTION z_f\n  IMPORTING\n    VALUE(new) TYPE i DEFAULT 1\n  TABLES\n    rows LIKE mara.\n")
	h.export("FUNC Z_F", nil).wantText("unchanged")

	h.saveFile(name, "FUNCTION z_f.\nENDFUNCTION.\n")
	h.importFile(name, nil).wantError("would lose")
}
