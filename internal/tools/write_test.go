package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
)

const moduleSource = "FUNCTION z_get_price\n  IMPORTING\n    iv_id TYPE i\n    iv_day TYPE d.\n  RETURN. \" first\nENDFUNCTION.\n"

// everyKind has a source of each type, in an order in which they can be created.
var everyKind = []struct{ object, parent, source string }{
	{"PROG ZNEW", "", "REPORT znew. \" first\n"},
	{"INCL ZNEW_F01", "ZNEW", "FORM a. \" first\nENDFORM.\n"},
	{"CLAS /ZACME/CL_ORDER_PRICE_CONTROL", "", strings.ReplaceAll(priceSource, "zcl_price", "/zacme/cl_order_price_control") + "* first\n"},
	{"INTF ZIF_NEW", "", "INTERFACE zif_new PUBLIC. \" first\nENDINTERFACE.\n"},
	{"FUGR ZFG", "", "INCLUDE lzfgtop. \" first\nINCLUDE lzfguxx.\n"},
	{"FUNC Z_GET_PRICE", "ZFG", moduleSource},
	{"INCL LZFGF01", "", "FORM a. \" first\nENDFORM.\n"},
	{"TABL ZTAB", "", "@EndUserText.label : 'first'\ndefine table ztab {\n  key client : abap.clnt not null;\n}\n"},
	{"TABL ZSTRUCTURE_WITH_LONG_NAME", "", "@EndUserText.label : 'first'\ndefine structure zstructure_with_long_name {\n  id : abap.int4;\n}\n"},
	{"DDLS ZI_NEW", "", "// first\ndefine root view entity ZI_NEW as select from ztab { key client }\n"},
	{"DCLS ZI_NEW", "", "// first\ndefine role ZI_NEW { grant select on ZI_NEW; }\n"},
	{"DDLX ZI_NEW", "", "// first\nannotate view ZI_NEW with { client; }\n"},
	{"BDEF ZI_NEW", "", "// first\nmanaged;\ndefine behavior for ZI_NEW { update; }\n"},
	{"SRVD ZUI_NEW", "", "// first\ndefine service ZUI_NEW { expose ZI_NEW; }\n"},
}

func TestEveryKindIsCreatedEditedAndDeleted(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true, System: func(s *config.System) { s.WritePackages = []string{"$TMP", "/ZACME/*"} }})
	for _, kind := range everyKind {
		target := about(kind.object, args{"parent": kind.parent})
		written := h.call("WriteSource", about(kind.object, target, args{"source": kind.source, "package": "$TMP"})).wantText("created in $TMP, saved, activated")
		if read := h.call("GetSource", target); read.givenHash() != written.givenHash() {
			t.Errorf("the write of %s gave another hash than a read", kind.object)
		}
		h.call("EditSource", about(kind.object, target, replacing("first", "second"))).wantText("saved, activated")
		h.wantStored(kind.object, sim.Active, strings.Replace(kind.source, "first", "second", 1))
	}
	h.call("GetInactiveObjects", nil).wantLines("This user has no inactive objects.")
	for i := range everyKind {
		name := everyKind[len(everyKind)-1-i].object
		h.call("DeleteObject", about(name, args{"force": name == "TABL ZTAB"})).wantLines(name + ": deleted")
		h.call("GetSource", about(name)).wantError("does not exist")
	}
	h.wantLockCount(0)
}

func TestWholeSourceNeedsTheCurrentHash(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	hash := h.call("GetSource", about("PROG ZLIST")).givenHash()
	h.wantNoEffect("WriteSource", about("PROG ZLIST", args{"source": "REPORT zlist.", "package": "$TMP"}), "needs the hash", "EditSource")

	saved := h.call("WriteSource", about("PROG ZLIST", args{"source": "\uFEFFREPORT zlist.\r\nSKIP.", "hash": hash, "package": "ZOTHER"}))
	saved.wantText("PROG ZLIST: saved, activated", "package was ignored")
	h.wantStored("PROG ZLIST", sim.Active, "REPORT zlist.\nSKIP.")
	for _, tool := range []string{"WriteSource", "UpdateSource"} {
		h.wantNoEffect(tool, about("PROG ZLIST", args{"source": "REPORT zlist.", "hash": hash}), "has changed in SAP", "Read it again")
		h.wantAuditOutcome("refused")
	}
	h.call("WriteSource", about("PROG ZLIST", args{"source": "REPORT zlist.\nSKIP.\n"})).wantText("PROG ZLIST: unchanged\n")
	h.call("UpdateSource", about("PROG ZLIST", args{"source": "REPORT zlist.", "hash": saved.givenHash()})).wantText("saved, not activated")
	h.call("WriteSource", about("PROG ZLIST", args{"source": listSource, "force": true})).wantText("saved, activated")
}

func TestTextThatIsNoWholeSourceIsRefused(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	fragment := h.call("GetSource", about("PROG ZLIST", args{"to_line": 2})).Blocks[0]
	for source, want := range map[string]string{
		fragment:                     "fragment",
		"REPORT zlist.\n" + fragment: "fragment",
		"REPORT zlist.\x00":          "NUL",
		strings.Repeat("*", 8<<20+1): "8 MiB",
	} {
		h.wantNoEffect("WriteSource", about("PROG ZLIST", args{"source": source, "force": true}), want)
	}
}

func TestUnusedClassIncludesNeedNoHash(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	for _, include := range []string{"testclasses", "implementations"} {
		h.call("WriteSource", about("CLAS ZCL_PRICE", args{"include": include, "source": testsSource})).wantText(include + ": saved, activated")
		h.wantStored("CLAS ZCL_PRICE "+include, sim.Active, testsSource)
		h.wantNoEffect("WriteSource", about("CLAS ZCL_PRICE", args{"include": include, "source": "* gone"}), "needs the hash")
	}
}

func TestNewObjectWithErrorsIsKeptAsADraft(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.wantNoEffect("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew."}), "pass package")
	h.wantNoEffect("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew.", "package": "ZNOWHERE"}), "ZNOWHERE does not exist")
	h.wantNoEffect("WriteSource", about("FUNC Z_NEW", args{"source": moduleSource, "package": "$TMP"}), "as parent")
	h.wantNoEffect("UpdateSource", about("PROG ZNEW", args{"source": "REPORT znew."}), "does not exist")

	h.call("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew.\nDO.", "package": "$TMP"})).
		wantError("created in $TMP, saved, not activated", "line 2", "Mend it with EditSource")
	h.wantNoEffect("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew."}), "needs the hash")
	h.call("EditSource", about("PROG ZNEW", replacing("DO.", "DO. ENDDO."))).wantText("saved, activated")
}

func TestEmptyObjectIsFilledWithoutAHash(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.dev.Inject(sim.Fault{Match: sim.On("PUT", ""), Status: 503, Times: 1})
	h.call("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew. SKIP.", "package": "$TMP"})).
		wantError("created in $TMP, not saved", "empty, inactive object")
	h.call("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew. SKIP.", "package": "$TMP"})).wantText("saved, activated")

	for _, name := range []string{"ZFIRST", "ZSECOND"} {
		h.call("CreateObject", about("PROG "+name, args{"package": "$tmp", "description": `<"&">`})).wantText("created in $TMP, not activated", "hash: ")
	}
	h.call("UpdateSource", about("PROG ZFIRST", args{"source": "REPORT zfirst. SKIP."})).wantText("saved")
	h.draftBy("DEVELOPER", "PROG ZSECOND", "REPORT zsecond. \" typed in Eclipse")
	h.wantNoEffect("UpdateSource", about("PROG ZSECOND", args{"source": "REPORT zsecond."}), "needs the hash")
	h.wantNoEffect("CreateObject", about("PROG ZFIRST", args{"package": "$TMP", "description": "x"}), "exists already, in package $TMP")
}

func TestSourcesThatCameWithANewObjectNeedNoHash(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("CreateObject", about("FUGR ZFG", args{"package": "$TMP", "description": "x"})).wantText()
	h.call("WriteSource", about("INCL LZFGTOP", args{"source": "FUNCTION-POOL zfg.\nDATA total TYPE i."})).wantText("saved")
	h.wantNoEffect("WriteSource", about("INCL LZFGTOP", args{"source": "FUNCTION-POOL zfg."}), "needs the hash")

	h.call("WriteSource", about("CLAS ZCL_NEW", args{"include": "testclasses", "source": testsSource, "package": "$TMP"})).wantText("created")
	h.call("WriteSource", about("CLAS ZCL_NEW", args{"source": strings.ReplaceAll(priceSource, "zcl_price", "zcl_new")})).wantText("saved")
}

func TestModuleDoesNotLoseParametersUnnoticed(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("CreateObject", about("FUGR ZFG", args{"package": "$TMP", "description": "x"})).wantText()
	hash := h.call("WriteSource", about("FUNC Z_GET_PRICE", args{"parent": "ZFG", "source": moduleSource})).wantText().givenHash()
	h.wantNoEffect("WriteSource", about("FUNC Z_GET_PRICE", args{"source": "FUNCTION z_get_price.\nENDFUNCTION.", "hash": hash}), "would lose IV_ID, IV_DAY")
	h.wantNoEffect("EditSource", about("FUNC Z_GET_PRICE", replacing("  RETURN.", "*\"  EXPORTING\n  RETURN.")), "inside the FUNCTION statement")
	h.call("EditSource", about("FUNC Z_GET_PRICE", replacing("\n    iv_day TYPE d", ""))).wantText("no longer has IV_DAY")
}

func TestOldReleaseRefusesWhatItCannotWrite(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Sim: sim.Options{Release: sim.Release750}})
	h.wantNoEffect("EditSource", about("TABL ZSALES_ORDER", replacing("bukrs", "x"), args{"replace_all": true}), "changing tables")
	h.wantNoEffect("WriteSource", about("TABL ZTAB", args{"source": "define table ztab { key a : abap.int4; }", "package": "$TMP"}), "creating tables")
	h.wantNoEffect("WriteSource", about("SRVD ZUI", args{"source": "define service ZUI { }", "package": "$TMP"}), "too old")
	h.wantNoEffect("CreatePackage", args{"name": "ZNEW", "description": "x", "transport": "DEVK900005"}, "too old")
}

func TestTransportableChangeNeedsARequest(t *testing.T) {
	t.Parallel()
	s := setup{Sim: sim.Options{RequiresCorrNr: true}}
	s.Tools.Mode = "focused"
	h := toChangeIn(t, s)
	comment := replacing("REPORT zpg_demo", "* changed\nREPORT zpg_demo")
	h.wantNoEffect("EditSource", about("PROG ZPG_DEMO", comment), "require_transport", "DEVK900005", "In SE09")
	h.wantNoEffect("WriteSource", about("PROG ZNEW", args{"source": "REPORT znew.", "package": "ZSALES"}), "require_transport", "DEVK900005")
	h.wantNoEffect("EditSource", about("PROG ZPG_DEMO", comment, args{"transport": "DEVK900001"}), "is released")

	h.call("EditSource", about("PROG ZPG_DEMO", comment, args{"transport": "devk900006"})).wantText("saved, recorded in DEVK900005, activated")
	h.call("EditSource", about("PROG ZPG_DEMO", replacing("* changed", "* again"))).wantText("recorded in DEVK900005")
	h.call("WriteSource", about("CLAS ZCL_SALES_REBATE", args{"include": "testclasses", "source": "* first test", "transport": "DEVK900005"})).
		wantText("recorded in DEVK900003", "DEVK900003 already holds")
}

func TestRefusedFirstTestSaysThatItsIncludeWasCreated(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	tests := about("CLAS ZCL_PRICE", args{"include": "testclasses", "source": testsSource})
	h.dev.Inject(sim.Fault{Match: sim.On("PUT", ""), Times: 1, Status: 403})
	h.call("WriteSource", tests).wantError("testclasses: created, not saved", "empty, inactive include")
	h.call("WriteSource", tests).wantText("saved, activated")
}

func TestMethodKeepsOneCopyOfTheCommentAboveIt(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	for _, body := range []string{"SKIP.", "ULINE.", "RETURN."} {
		h.call("WriteSource", about("CLAS ZCL_PRICE", args{"method": "net", "source": "* Net price\n  METHOD net.\n    " + body + "\n  ENDMETHOD.", "force": true})).wantText()
	}
	h.wantStored("CLAS ZCL_PRICE", sim.Active, strings.Replace(priceSource, "  METHOD net.", "* Net price\n  METHOD net.", 1))
}
