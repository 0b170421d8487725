package runs_test

import (
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/demo"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func start(t *testing.T, build func(sim.Options) (*sim.System, error)) *sim.System {
	t.Helper()
	system, err := build(sim.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, system.Close()) })
	return system
}

func TestReportsObeyTheirSelections(t *testing.T) {
	system := start(t, demo.DEV)
	company := func(sign, option, low, high string) sim.Selection {
		return sim.Selection{Name: "S_BUKRS", Sign: sign, Option: option, Low: low, High: high}
	}
	for _, test := range []struct {
		variant    string
		selections []sim.Selection
		rows       int
	}{
		{"", nil, 24},
		{"", []sim.Selection{company("I", "BT", "1000", "2000")}, 17},
		{"", []sim.Selection{company("I", "CP", "+0*", ""), company("E", "EQ", "1000", "")}, 14},
		{"", []sim.Selection{company("I", "EQ", "'--", "")}, 0},
		{"OPEN_1000", nil, 5},
		{"OPEN_1000", []sim.Selection{company("I", "EQ", "2000", "")}, 3},
	} {
		_, grid, _, err := system.Submit("ZPG_DEMO", test.variant, test.selections...)
		must(t, err)
		if len(grid.Parts) != test.rows {
			t.Errorf("%v: got %d rows", test, len(grid.Parts))
		}
	}
	for report, want := range map[string]string{"ZTAX_SCRATCH": "19.00", "RSPARAM": "SAPSYSTEMNAME DEV"} {
		list, _, _, err := system.Submit(report, "")
		must(t, err)
		equal(t, report, strings.TrimSpace(list[0]), want)
	}

	qas := start(t, demo.QAS)
	must(t, qas.AddRows("ZSALES_ORDER", []string{"order_id", "bukrs"}, [][]string{{"1", "1000"}}))
	for _, want := range []string{"1  orders corrected", "0  orders corrected"} {
		list, _, _, err := qas.Submit("ZSALES_FIX_CURRENCY", "", sim.Selection{Name: "P_BUKRS", Low: "1000"})
		must(t, err)
		equal(t, "list", strings.TrimSpace(list[0]), want)
	}
}

func TestTheFixOfTheSlowReportSavesQueries(t *testing.T) {
	system := start(t, demo.DEV)
	run := func() (list string, nameQueries int) {
		lines, _, profile, err := system.Submit("ZSALES_ITEM_LIST", "")
		must(t, err)
		i := slices.IndexFunc(profile.Hits, func(hit sim.ProfileHit) bool { return hit.Table == "ZSALES_CUSTOMER" })
		return strings.Join(lines, "\n"), profile.Hits[i].Count
	}
	slowList, queries := run()
	equal(t, "queries before", queries, 23)

	source, _ := system.Source("INCL", "ZSALES_ITEM_LIST_F01", "", sim.Active)
	const loop = "LOOP AT lt_items INTO DATA(ls_item)."
	fixed := strings.NewReplacer(loop, "", "@DATA(lv_name).", "@DATA(lv_name).\n"+loop).Replace(source)
	must(t, system.AddObject(sim.Object{Type: "INCL", Name: "ZSALES_ITEM_LIST_F01", Sources: map[string]string{"main": fixed}}))
	quickList, queries := run()
	equal(t, "queries after", queries, 10)
	equal(t, "list", quickList, slowList)
}
