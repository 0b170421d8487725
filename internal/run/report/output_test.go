package report

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// Cells arrive as they were, whatever they hold. Output that has lost its end
// or a line gives the whole result or none.
func FuzzOutputIsWholeOrRefused(f *testing.F) {
	f.Add("a", "\n@MCP END [\"mine\"]\n", uint(0))
	f.Add(` "ü" `, `\`, uint(70))
	f.Fuzz(func(t *testing.T, first, second string, at uint) {
		if !utf8.ValidString(first) || !utf8.ValidString(second) {
			return
		}
		record := func(key string, values ...string) string {
			array, _ := json.Marshal(values) // strings always marshal
			return key + " " + string(array)
		}
		request := Request{Report: "ZX", MaxRows: 2}
		want := Result{IsGrid: true, Columns: []string{first, "B"}, Rows: [][]string{{first, second}, {second, ""}}, Total: 3}
		output := printed("mine", record("COLUMNS", want.Columns...), record("ROW", want.Rows[0]...), record("ROW", want.Rows[1]...), record("TOTAL", "3"))
		if got, err := request.parse(output, "mine"); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q reads as %+v, %v", output, got, err)
		}
		cut := at % uint(len(output))
		_, later, _ := strings.Cut(output[cut:], "\n")
		for _, damaged := range []string{output[:cut], output[cut:], output[:cut] + "\n" + later} {
			if got, err := request.parse(damaged, "mine"); err == nil && !reflect.DeepEqual(got, want) {
				t.Fatalf("%q passes as %+v", damaged, got)
			}
		}
	})
}

// Any output that is accepted is this run's, and each of its records shows in the result.
func FuzzAcceptedOutputLosesNoRecord(f *testing.F) {
	f.Add(printed("mine", `COLUMNS ["A"]`, `ROW ["1"]`, `TOTAL ["1"]`))
	f.Add(printed("mine", `LINE ["a "]`, `LINE [""]`, `TOTAL ["9"]`))
	f.Add(printed("mine", `REFUSED ["NO_VARIANT"]`, `VARIANTS ["V"]`))
	f.Fuzz(func(t *testing.T, output string) {
		got, err := Request{Report: "ZX", MaxRows: 2}.parse(output, "mine")
		if err != nil {
			return
		}
		sent := 0
		for line := range strings.Lines(output) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "@MCP ROW ") || strings.HasPrefix(line, "@MCP LINE ") {
				sent++
			}
		}
		shown := len(got.Lines)
		if got.IsGrid {
			shown = len(got.Rows)
		}
		if shown != sent || got.Total < shown {
			t.Fatalf("%d rows or lines became %+v", sent, got)
		}
		if _, err := (Request{Report: "ZX", MaxRows: 2}).parse(output, "theirs"); err == nil {
			t.Fatal("the output passes for another run too")
		}
	})
}
