package adt

import (
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

func TestCheckReadsRecordings(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]CheckReport{
		"checks/clean.xml":             {Processed: true, Status: "Object ZCL_ADTPY_FIXTURE has been checked"},
		"checks/two-objects-clean.xml": {Processed: true, Status: "Object ZCL_ARC1_TD_CALC has been checked"},
		"checks/error.xml": {Processed: true, Status: "Object ZCL_ADTPY_FIXTURE has been checked", Messages: []Message{{
			Severity: "E", Text: `Field "UNDEFINED_VAR" is unknown.`,
			Location: object.Location{Part: adttest.Class("ZCL_ADTPY_FIXTURE").Main(), Line: 9, Column: 12, EndLine: 9},
		}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := parseCheckReports([]byte(adttest.Recording(t, name).Body))
			adttest.WantRead(t, got, err, want)
		})
	}
}

func TestCheckIsNoPassUnlessEveryReportIsProcessed(t *testing.T) {
	t.Parallel()
	got, err := parseCheckReports([]byte(`<checkRunReports>
		<checkReport status="processed" statusText="Checked"><checkMessages><checkMessage type="W" shortText="Unused"/></checkMessages></checkReport>
		<checkReport status="notProcessed" statusText="No main program"/></checkRunReports>`))
	adttest.WantRead(t, got, err, CheckReport{Status: "No main program", Messages: []Message{{Severity: "W", Text: "Unused"}}})
}

func TestSeveritiesThatAreErrors(t *testing.T) {
	t.Parallel()
	for severity, want := range map[string]bool{"E": true, "A": true, "X": true, "W": false, "I": false} {
		if got := HasErrors([]Message{{Severity: "I"}, {Severity: severity}}); got != want {
			t.Errorf("HasErrors with %s = %t", severity, got)
		}
	}
}
