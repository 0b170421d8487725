package diagnose

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/dumps"
	"sap-mcp/internal/object"
)

func classInclude(suffix string) string { return "ZCL_A" + strings.Repeat("=", 25) + suffix }

func TestSinceIsAnAgeADateOrATimeOfDay(t *testing.T) {
	t.Parallel()
	now := time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)
	for since, want := range map[string]string{
		"30 min": "2030-01-31 11:30:00", "3d": "2030-01-28 12:00:00", "Yesterday": "2030-01-30 00:00:00",
		"11:15 UTC": "2030-01-31 11:15:00", "14:30": "2030-01-30 14:30:00", "2.1.2030": "2030-01-02 00:00:00",
		"2030-01-31T12:30:00+02:00": "2030-01-31 10:30:00", "": "0001-01-01 00:00:00",
	} {
		got, err := ParseSince(since, now)
		adttest.WantRead(t, got.UTC().Format(time.DateTime), err, want)
	}
	for since, want := range map[string]string{"2030-02-01": "future", "-2h": "use an age", "soon": "use an age"} {
		if _, err := ParseSince(since, now); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v", since, err)
		}
	}
}

func TestFramesWithoutALinkFindTheirSource(t *testing.T) {
	t.Parallel()
	class, main := adttest.Class("ZCL_A"), classInclude("CP")
	module := object.Object{Type: object.FunctionModule, Name: "/A/RUN", Group: "/A/G"}
	for frame, want := range map[dumps.Frame]object.Location{
		{Program: "ZP", Include: "ZP"}: {Part: object.Object{Type: object.Program, Name: "ZP"}.Main(), Line: 7},
		{Program: "ZP", Include: "ZI"}: {Part: object.Object{Type: object.ProgramInclude, Name: "ZI"}.Main(), Line: 7},

		{Program: main, Include: classInclude("CCAU")}:                      {Part: object.Part{Object: class, Include: object.TestClasses}, Line: 7},
		{Program: main, Include: classInclude("CM001"), Name: "ZCL_A=>RUN"}: {Part: class.Main(), Method: "RUN"},
		{Program: main, Include: classInclude("CU")}:                        {},

		{Program: "/A/SAPLG", Include: "/A/LGU01", Kind: "FUNCTION", Name: "/A/RUN"}: {Part: module.Main()},
		{Program: "%_T000", Include: "%_T000"}:                                       {},
	} {
		frame.IncludeLine = 7
		adttest.WantValue(t, placeFrame(frame), want)
	}
}

func TestTheExtractCountsAsTheSourceDoes(t *testing.T) {
	t.Parallel()
	var dump Dump
	dump.EndedAt = object.Location{Part: adttest.Class("ZCL_A").Main(), Line: 40}
	dump.Source = []dumps.SourceLine{{Number: 2}, {Number: 3, Text: "  x = 1 / 0.", Failed: true}, {Number: 4}}
	dump.place(nil)
	adttest.WantValue(t, []int{dump.Source[0].Number, dump.Source[1].Number, dump.Source[2].Number}, []int{39, 40, 41})
	adttest.WantValue(t, dump.FailingLine(), "x = 1 / 0.")
}

func TestWithheldDataLeavesNoTextThatCanQuoteAValue(t *testing.T) {
	t.Parallel()
	for program, keepsSource := range map[string]bool{"ZP": true, "%_T000": false} {
		dump := Dump{Chapters: dumps.Chapters{
			{Name: dumps.ShortTextChapter, Title: "Short text", Lines: []string{"secret"}},
			{Title: "Not in the index", Lines: []string{"secret"}},
			{Name: dumps.SourceChapter},
		}}
		dump.Program, dump.ShortText, dump.WhatHappened, dump.Analysis = program, "secret", "secret", "secret"
		dump.Source = []dumps.SourceLine{{Text: "x = 1."}}
		dump.withholdData()
		if all := fmt.Sprintf("%#v", dump); strings.Contains(all, "secret") {
			t.Errorf("left in %s", all)
		}
		adttest.WantValue(t, dump.Withheld, []string{"Short text"})
		adttest.WantValue(t, []bool{len(dump.Source) > 0, len(dump.Chapters) > 0}, []bool{keepsSource, keepsSource})
	}
}

func TestTheFilterKnowsAProgramByTheNameOfItsObject(t *testing.T) {
	t.Parallel()
	dump := dumps.Entry{User: "ANNA", Error: "COMPUTE_INT_ZERODIVIDE", Program: classInclude("CP")}
	for filter, want := range map[DumpFilter]bool{
		{}: true, {Program: "ZCL_A"}: true, {User: "ANNA", Error: "*ZERO*"}: true, {Program: "ZCL"}: false, {User: "BEN", Error: "*"}: false,
	} {
		if filter.admits(dump) != want {
			t.Errorf("%+v does not give %t", filter, want)
		}
	}
}
