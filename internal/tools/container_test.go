package tools_test

import (
	"testing"

	"sap-mcp/internal/config"
)

func TestAGroupPassesThePolicyForItsModules(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{System: func(s *config.System) { s.WriteObjects = []string{"ZOK*", "Z_SALES*", "LZSALES*"} }})
	group := args{"parent": "ZSALES_API", "transport": "DEVK900005"}
	refusal := []string{"write_objects", "FUGR ZSALES_API, which holds"}
	h.wantNoEffect("WriteSource", about("FUNC ZOK_F", group, args{"source": "FUNCTION zok_f.\nENDFUNCTION."}), refusal...)
	h.wantNoEffect("CreateObject", about("INCL LZSALES_APIF02", group, args{"description": "More"}), refusal...)
	h.wantNoEffect("CloneObject", about("FUNC Z_SALES_ORDER_TOTAL", group, args{"new_name": "ZOK_F"}), refusal...)
	h.wantNoEffect("EditSource", about("FUNC Z_SALES_ORDER_TOTAL", group, replacing("ENDFUNCTION", "RETURN.\nENDFUNCTION")), refusal...)
	h.wantNoEffect("DeleteObject", about("FUNC Z_SALES_ORDER_TOTAL", group, forced), refusal...)
}

func TestAPackagePassesThePolicyForItsSubpackages(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	limited := h.second(func(s *config.System) { s.WritePackages = []string{"ZOK*"} })
	below := func(name, parent string) args {
		return args{"name": name, "parent": parent, "description": "Mine", "transport": "DEVK900005"}
	}
	limited.wantNoEffect("CreatePackage", below("ZOK1", "ZSALES"), "write_packages", "package ZSALES matches none")
	h.call("CreatePackage", below("ZOK1", "ZSALES")).wantText("created")
	limited.wantNoEffect("DeleteObject", about("DEVC ZOK1"), "write_packages", "package ZSALES matches none")
	limited.call("CreatePackage", below("ZOK2", "ZOK1")).wantText("created")
}

func TestAProgramPassesThePolicyForItsIncludes(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	h.add(object("INCL", "ZOK_PART", "WRITE 'one'.\n"), object("PROG", "ZMAIN", "REPORT zmain.\nINCLUDE zok_part.\n"))
	edit := about("INCL ZOK_PART", replacing("one", "two"))
	h.second(func(s *config.System) { s.WriteObjects = []string{"ZOK*"} }).wantNoEffect("EditSource", edit, "write_objects", "is part of PROG ZMAIN")
	h.second(func(s *config.System) { s.WriteObjects = []string{"ZOK*", "ZMAIN"} }).call("EditSource", edit).wantText("activated")

	used := object("PROG", "ZSALES_MORE", "REPORT zsales_more.\nINCLUDE zok_part.\n")
	used.Package = "ZSALES"
	h.add(used)
	h.second(func(s *config.System) { s.WritePackages = []string{"$TMP"} }).
		wantNoEffect("DeleteObject", about("INCL ZOK_PART", forced), "write_packages", "is part of PROG ZSALES_MORE")
}

func TestWhatIsExtendedPassesThePolicy(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{})
	byName := h.second(func(s *config.System) { s.WriteObjects = []string{"ZOK*"} })
	byPackage := h.second(func(s *config.System) { s.WritePackages = []string{"$TMP"} })
	appendTo := func(target string) args {
		return about("TABL ZOK_MORE", args{"source": "extend type " + target + " with zok_more {\n  zz : abap.char(1);\n}", "package": "$TMP"})
	}
	byName.wantNoEffect("WriteSource", appendTo("zsales_order"), "write_objects", "extends TABL ZSALES_ORDER")
	byPackage.wantNoEffect("WriteSource", appendTo("zsales_order"), "write_packages", "extends TABL ZSALES_ORDER")

	h.add(object("DDLS", "ZVIEW", "define view entity ZVIEW as select from t000 { key mandt }"))
	more := args{"source": "extend view entity I_Country with { land1 as zz }", "package": "$TMP"}
	byName.call("WriteSource", about("DDLS ZOK_X", more)).wantText("activated")
	retarget := about("DDLS ZOK_X", replacing("I_Country", "ZVIEW"))
	byName.wantNoEffect("EditSource", retarget, "write_objects", "extends DDLS ZVIEW")
	byPackage.call("EditSource", retarget).wantText("activated")
	byName.wantNoEffect("DeleteObject", about("DDLS ZOK_X", forced), "write_objects", "extends DDLS ZVIEW")
}
