package tools_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/config"
	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/sim"
)

// withKiteLabels adds a package ZKITE whose dictionary objects are partly translated to German.
func withKiteLabels(t *testing.T, s setup) *harness {
	t.Helper()
	h := withKiteTexts(t, s)
	h.dev.AddPackage(sim.Package{Name: "$KITE"})
	h.dev.AddPackage(sim.Package{Name: "$KITE_SUB", Parent: "$KITE"})
	for _, o := range [][3]string{
		{"DOMA", "ZKIND", "description: Kind\ntype: abap.char(2)\nvalue 'DL': Delta\nvalue 'a:': Box\n"},
		{"DTEL", "ZKIND", "description: Kind\ntype: domain ZKIND\nshort(4): Kind\nlong: Kind of kite\nparameter_id: KND\n"},
		{"MSAG", "ZKITE", "description: Kites\n001 (long text): Kite &1 is lost\n002: No wind\n"},
		{"PROG", "ZFLY", "REPORT zfly."},
	} {
		h.add(sim.Object{Type: o[0], Name: o[1], Package: "$KITE_SUB", Sources: map[string]string{"main": o[2]}})
	}
	must(t, h.dev.SetTranslation("DOMA", "ZKIND", "DE", formOf(dictionary.Domain{Description: "Art", Values: []dictionary.FixedValue{{Low: "DL", Text: "Dreieck"}}})))
	must(t, h.dev.SetTranslation("DTEL", "ZKIND", "DE", formOf(dictionary.DataElement{Description: "Art", Short: dictionary.Label{Text: "Art"}})))
	must(t, h.dev.SetTranslation("MSAG", "ZKITE", "DE", formOf(dictionary.MessageClass{Description: "Drachen", Messages: []dictionary.Message{{Number: "002", Text: "Flaute"}}})))
	return h
}

func inLanguage(language string) args { return args{"language": language} }

func TestSetTextsKeepsTheRestOfAForm(t *testing.T) {
	t.Parallel()
	h := withKiteLabels(t, setup{System: func(s *config.System) { s.WritePackages = []string{"$*"} }})
	for name, test := range map[string]struct{ texts, want string }{
		"DOMA ZKIND": {"value 'a:': Box kite", "description: Kind\ntype: abap.char(2)\nvalue 'DL': Delta\nvalue 'a:': Box kite\n"},
		"DTEL ZKIND": {"short: Kite kind\nheading (6): Kind\ndescription: Sort",
			"description: Sort\ntype: domain ZKIND\nshort: Kite kind\nlong: Kind of kite\nheading(6): Kind\nparameter_id: KND\n"},
		"MSAG ZKITE": {"001: Lost\n000: First", "description: Kites\n000: First\n001 (long text): Lost\n002: No wind\n"},
	} {
		before := h.call("GetTexts", about(name)).wantText().Blocks[0]
		h.call("SetTexts", setting(name, before)).wantText("unchanged")
		h.call("SetTexts", setting(name, test.texts)).wantText("saved")
		h.wantStored(name, sim.Active, test.want)
		h.undo(h.lastChange()).wantText()
		if after := h.call("GetTexts", about(name)).Blocks[0]; after != before {
			t.Errorf("the undo left %q, want %q", after, before)
		}
	}
	h.wantNoEffect("SetTexts", setting("DOMA ZKIND", "value 'XX': New"), "no such text")
	h.wantNoEffect("SetTexts", setting("DTEL ZKIND", "short: Kind of kite"), "limit of 10")
	h.wantNoEffect("SetTexts", setting("DTEL ZKIND", "description:"), "without one")
	h.wantNoEffect("SetTexts", setting("MSAG ZKITE", "001: "+strings.Repeat("x", 74)), "limit of 73")
	h.draftBy("DEVELOPER", "DOMA ZKIND", "description: Kind\ntype: abap.char(1)\n")
	h.wantNoEffect("SetTexts", setting("DOMA ZKIND", "description: Sort"), "has a draft")
}

func TestNoTranslationOverwritesAnOriginal(t *testing.T) {
	t.Parallel()
	english := withKiteLabels(t, setup{System: func(s *config.System) { s.WritePackages = []string{"$*"} }})
	german := english.second(func(s *config.System) { s.Language = "D" })
	for name, text := range map[string]string{"PROG ZKITES": "symbol 001: Flaute", "DTEL ZKIND": "short: Art", "DOMA ZKIND": "description: Art", "MSAG ZKITE": "002: Flaute"} {
		english.wantNoEffect("SetTexts", about(name, args{"texts": text}, inLanguage("de")), "original language is EN", "SE63")
		for _, language := range []string{"", "DE", "EN"} {
			german.wantNoEffect("SetTexts", about(name, args{"texts": text}, inLanguage(language)), "original language is EN")
		}
	}
	english.call("SetTexts", setting("PROG ZKITES", "symbol 001: Calm")).wantText()
	german.wantNoEffect("UndoChange", args{"id": english.lastChange()}, "original language is EN")

	must(t, english.dev.SetOriginalLanguage("PROG", "ZKITES", "DE"))
	english.wantNoEffect("SetTexts", setting("PROG ZKITES", "symbol 001: Still"), "original language is DE")
	german.call("SetTexts", setting("PROG ZKITES", "symbol 001: Flaute")).wantText("activated")
	english.call("GetTexts", about("PROG ZKITES")).wantText("Flaute", "in DE, the original language")
}

func TestGetTextsSaysWhichLanguageItShows(t *testing.T) {
	t.Parallel()
	for _, release := range []sim.Release{sim.Release758, sim.Release750} {
		h := withKiteLabels(t, setup{Sim: sim.Options{Release: release}})
		h.call("GetTexts", about("DOMA ZKIND")).wantLines("description: Kind", "value 'DL': Delta", "value 'a:': Box", "Note: DOMA ZKIND has 3 texts in EN, the original language.")
		h.call("GetTexts", about("DTEL ZKIND", inLanguage("d"))).wantLines("description: Art", "short: Art", "Note: DTEL ZKIND has 2 texts in DE, translated from EN.")
		h.call("GetTexts", about("MSAG ZKITE", inLanguage("FR"))).wantText("No texts.")
		h.call("GetTexts", about("PROG ZKITES", inLanguage("DE"))).wantError("only in their original language, EN")

		german := h.second(func(s *config.System) { s.Language = "DE" })
		german.call("GetTexts", about("MSAG ZKITE")).wantText("002: Flaute", "in DE, translated from EN")
		german.call("GetTexts", about("MSAG ZKITE", inLanguage("EN"))).wantText("002: No wind")
		german.call("GetTexts", about("DTEL ZKIND")).wantText("short (4): Kind", "in EN, the original")
	}
}

func TestCompareLanguagesListsWhatLacksATranslation(t *testing.T) {
	t.Parallel()
	h := withKiteLabels(t, setup{})
	h.add(sim.Object{Type: "TABL", Name: "ZKITE_S", Package: "$KITE", Description: "Drachen", Sources: map[string]string{"main": "define structure zkite_s { id : abap.int4; }"}})
	must(t, h.dev.SetOriginalLanguage("TABL", "ZKITE_S", "DE"))
	h.call("CompareLanguages", about("DEVC $KITE", inLanguage("DE"))).wantLines(
		"DEVC $KITE: 3 of 9 texts without a translation to DE; DE is the original language of 1 more",
		"Not compared, since ADT serves no translations of text elements and CDS labels: PROG ZFLY",
		"DOMA ZKIND, in EN:", "  value 'a:': Box", "DTEL ZKIND, in EN:", "  long: Kind of kite", "MSAG ZKITE, in EN:", "  001: Kite &1 is lost")
	h.call("CompareLanguages", about("TABL ZKITE_S", inLanguage("EN"))).wantText("1 of 1 text", "in DE:\n  description: Drachen")
	h.call("CompareLanguages", about("MSAG ZNONE", inLanguage("DE"))).wantError("does not exist")
	h.call("CompareLanguages", about("DEVC ZNONE", inLanguage("DE"))).wantError("ZNONE")
	h.call("CompareLanguages", about("PROG ZFLY", inLanguage("DE"))).wantError("SE63")

	closed := h.second(func(s *config.System) { s.AllowData = false })
	closed.call("CompareLanguages", about("MSAG ZKITE", inLanguage("DE"))).wantError("table T100", "allow_data")
	closed.call("GetTexts", about("MSAG ZKITE", inLanguage("EN"))).wantText("No wind")
}

func TestTheDemoHasTextsAndGapsInItsTranslation(t *testing.T) {
	t.Parallel()
	onEachRelease(t, setup{}, func(_ *testing.T, h *harness) {
		h.call("CompareLanguages", about("MSAG ZSHIP", inLanguage("DE"))).wantText("1 of 3 texts", "002: Order &1 has been shipped")
		h.call("GetTexts", about("TABL ZSALES_ORDER")).wantText("description: ")
	})
	h := start(t, setup{})
	h.call("CompareLanguages", about("DEVC ZSHIPPING", inLanguage("DE"))).wantText("3 of 13 texts", "value 'S': Sea", "TTYP ZSHIP_MODES")
	h.call("GetTexts", about("PROG ZPG_DEMO")).wantText("selection P_OPEN: Open orders only")
}

func TestAMessageNumberMayHaveLetters(t *testing.T) {
	t.Parallel()
	h := withKiteTexts(t, setup{})
	h.add(object("MSAG", "ZOLD", "description: Old\nA01: Before\n"))
	h.call("SetTexts", setting("MSAG ZOLD", "a01: After")).wantText("saved")
	h.wantStored("MSAG ZOLD", sim.Active, "description: Old\nA01: After\n")
}
