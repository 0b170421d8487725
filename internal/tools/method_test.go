package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

func TestReplacingAMethodNeedsItsHash(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	net := about("CLAS ZCL_PRICE", args{"method": "net"})
	write := func(source string, more args) args { return about("CLAS ZCL_PRICE", net, args{"source": source}, more) }
	hash := args{"hash": h.call("GetSource", net).givenHash()}
	h.wantNoEffect("WriteSource", write("SKIP.", nil), "method NET needs the hash")
	h.wantNoEffect("WriteSource", write("SKIP.", args{"hash": hash["hash"], "method": "gross"}), "method GROSS has changed")
	h.wantNoEffect("WriteSource", about("CLAS ZCL_PRICE", hash, args{"source": priceSource + "* more"}), "has changed")
	h.wantNoEffect("WriteSource", write(priceSource, hash), "method NET alone")
	h.wantNoEffect("WriteSource", write("SKIP.", args{"name": "ZCL_NONE", "package": "$TMP"}), "does not exist")

	h.call("EditSource", about("CLAS ZCL_PRICE", replacing("RETURN.", "ULINE."), args{"method": "gross"})).wantText()
	written := h.call("WriteSource", write("    SKIP.", hash)).wantText("saved, activated")
	h.call("WriteSource", write("    SKIP.", hash)).wantText("unchanged")
	h.wantNoEffect("WriteSource", write("    CLEAR sy.", hash), "method NET has changed")
	h.call("WriteSource", write("    CLEAR sy.", args{"hash": written.givenHash()})).wantText("saved, activated")
	h.call("WriteSource", write("    gross( ).", args{"force": true})).wantText("saved, activated")
	h.wantStored("CLAS ZCL_PRICE", sim.Active, strings.Replace(strings.Replace(priceSource, "RETURN.", "gross( ).", 1), "RETURN.", "ULINE.", 1))
}

func TestPartOfAMethodHasNoHash(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	for _, part := range []args{{"from_line": 8}, {"to_line": 8}, {"around": "RETURN", "context_lines": 0}} {
		h.call("GetSource", about("CLAS ZCL_PRICE", args{"method": "net"}, part)).wantText("RETURN.").without("hash:")
	}
}

func TestMethodsThatShareALineAreToldApart(t *testing.T) {
	t.Parallel()
	const source = "REPORT zline.\nCLASS l IMPLEMENTATION. METHOD a. x = 1. ENDMETHOD. METHOD b. y = 1. ENDMETHOD. ENDCLASS. " +
		"CLASS m IMPLEMENTATION. METHOD a.\nz = 1. ENDMETHOD. \" last\nENDCLASS.\n"
	h := toChangeIn(t, setup{Empty: true})
	h.add(object("PROG", "ZLINE", source))
	in := func(method string, more ...args) args {
		return about("PROG ZLINE", append(more, args{"method": method})...)
	}

	h.call("GetSource", in("b")).wantText("lines 2-2 of 4", "\nMETHOD b. y = 1. ENDMETHOD.\n").without("x = 1").without("ENDCLASS")
	h.call("GetSource", in("b", args{"around": "x = 1"})).wantError("does not occur")
	h.wantNoEffect("EditSource", in("b", replacing("x = 1", "x = 2")), "does not occur").without("matches at")
	hash := h.call("GetSource", in("m->a")).wantText("\nMETHOD a.\nz = 1. ENDMETHOD. \" last\n").givenHash()

	h.call("EditSource", in("l->a", replacing("= 1", "= 2"), args{"replace_all": true})).wantText("saved, activated")
	h.call("WriteSource", in("m->a", args{"source": "METHOD a. z = 3. ENDMETHOD.", "hash": hash})).wantText("saved, activated")
	h.wantStored("PROG ZLINE", sim.Active, strings.NewReplacer("x = 1", "x = 2", "\nz = 1", " z = 3").Replace(source))
}

func TestWholeWordLeavesLongerNamesAlone(t *testing.T) {
	t.Parallel()
	const source = "REPORT zword.\n* sum, sum_all, subsum, /abc/sum, <sum>, sumä, me->sum( ), row-sum\n"
	h := toChangeIn(t, setup{Empty: true})
	h.add(object("PROG", "ZWORD", source))
	whole := args{"whole_word": true}
	h.wantNoEffect("EditSource", about("PROG ZWORD", replacing("sum", "total"), whole), "occurs 3 times")
	h.wantNoEffect("EditSource", about("PROG ZWORD", replacing("sub", "total"), whole), "only inside longer names")
	h.call("EditSource", about("PROG ZWORD", replacing("sum", "total"), whole, args{"replace_all": true})).wantText("saved, activated")
	h.wantStored("PROG ZWORD", sim.Active, "REPORT zword.\n* total, sum_all, subsum, /abc/sum, <sum>, sumä, me->total( ), row-total\n")
}
