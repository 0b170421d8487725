package adt

import (
	"errors"
	"strings"
	"testing"
	"time"

	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

func utcTime(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.DateTime, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestDumpFeedReadsRecordingInTwoLanguages(t *testing.T) {
	t.Parallel()
	system := newCannedSystem(t, cannedRecording(t, "dumps/feed-edited.xml"))
	got, err := system.Dumps(t.Context(), DumpQuery{From: "20260327000000", Top: 3})
	wantRead(t, got, err, DumpPage{Now: utcTime(t, "2026-04-01 20:30:39"), Entries: []DumpEntry{
		{
			Key: "20260328201914sapexample_A4H_00%20%20%20DEVELOPER%20001%2019", Time: utcTime(t, "2026-03-28 20:19:14"),
			User: "DEVELOPER", Error: "STRING_OFFSET_TOO_LARGE", Program: "SAPLSUSR_CERTRULE", summary: "<p>Short dump summary</p>",
		},
		{
			Key: "20260327150000sapexample_A4H_00%20%20%20ADMIN%20001%2005", Time: utcTime(t, "2026-03-27 15:00:00"),
			User: "ADMIN", Error: "COMPUTE_INT_ZERODIVIDE", Program: "SAPMTEST", summary: "<p>Division by zero</p>",
		},
	}})
	wantValue(t, got.Entries[0].Story(), DumpStory{})
	wantValue(t, system.requests(), []seenRequest{{Line: "GET /sap/bc/adt/runtime/dumps?%24top=3&from=20260327000000", Accept: "application/atom+xml;type=feed"}})
}

func TestEmptyDumpFeedDiffersFromAnUnreadableOne(t *testing.T) {
	t.Parallel()
	got, err := parseDumpPage(recordings.Read(t, "dumps/feed-empty.xml"))
	wantRead(t, got, err, DumpPage{Now: utcTime(t, "2026-08-11 12:35:06")})
	for _, body := range []string{"", "<other/>", "<feed><entry/></feed>", "<feed><entry><id>1</id>"} {
		if _, err := parseDumpPage([]byte(body)); err == nil {
			t.Errorf("%q was read as a feed", body)
		}
	}
}

const recordedDumpKey = "20260811123447a4hsandbox_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20001%20%20%20%20%20%20%20%204"

func TestDumpDetailReadsRecording(t *testing.T) {
	t.Parallel()
	system := newCannedSystem(t, cannedRecording(t, "dumps/detail.xml"))
	got, err := system.DumpDetail(t.Context(), recordedDumpKey)
	wantRead(t, got.DumpEntry, err, DumpEntry{
		Key: recordedDumpKey, Time: utcTime(t, "2026-08-11 12:34:47"), User: "DEVELOPER", Error: "SAPSQL_PARSE_ERROR", Program: "ZCL_ZMCP_DMP_SQL==============CP",
	})
	wantValue(t, []string{got.Exception, got.Instance, got.Key.Client()}, []string{"CX_SY_DYNAMIC_OSQL_SEMANTICS", "a4hsandbox_A4H_00", "001"})
	wantValue(t, got.EndedAt, object.Location{Part: classNamed("ZCL_ZMCP_DMP_SQL").Main(), Line: 17})
	wantValue(t, []ChapterName{got.chapterAt[11], got.chapterAt[285], got.chapterAt[317]}, []ChapterName{ShortTextChapter, StackChapter, VariablesChapter})
	wantValue(t, system.requests()[0].Line, "GET /sap/bc/adt/runtime/dump/"+recordedDumpKey)
}

func TestUnknownDumpReadsRecording(t *testing.T) {
	t.Parallel()
	reply := cannedRecording(t, "dumps/detail-not-found-404.xml")
	reply.status = 404
	_, err := newCannedSystem(t, reply).DumpDetail(t.Context(), recordedDumpKey)
	wantValue(t, IsNotFound(err), true)
}

func TestDumpChaptersReadRecording(t *testing.T) {
	t.Parallel()
	detail := DumpDetail{chapterAt: map[int]ChapterName{11: ShortTextChapter, 16: WhatHappenedChapter, 25: AnalysisChapter}}
	chapters, err := detail.Chapters(string(recordings.Read(t, "dumps/formatted-first-chapters.txt")))
	wantRead(t, chapters.Named(ShortTextChapter), err, Chapter{ShortTextChapter, "Short Text", []string{"    Invalid access to a string (offset too large)"}})
	wantValue(t, chapters.Story(), DumpStory{
		WhatHappened: "Error in the ABAP application program.\n" +
			`The current ABAP program "SAPLSUSR_CERTRULE" had to be terminated because it found a statement that could not be executed.`,
		Analysis: `An exception has occurred in class "CX_SY_RANGE_OUT_OF_BOUNDS". This exception was not caught ` +
			`in procedure "PARSE_ENTRY" "(FORM)" or propagated by a RAISING clause.`,
	})
}

func TestErrorPageOfADumpReadsRecording(t *testing.T) {
	t.Parallel()
	reply := cannedRecording(t, "classrun/short-dump-500.html")
	reply.status, reply.mediaType = 500, "text/html"
	_, err := newCannedSystem(t, reply).Dumps(t.Context(), DumpQuery{})
	page, dumped := ReadErrorPage(err)
	wantValue(t, dumped && strings.Contains(page.Text, "Division by 0 (type I or INT8)"), true)
	for key, want := range map[DumpKey]bool{
		"20260924131739sapexample_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20001%20%20%20%20%20%20%20%207": true,
		"20260924131738sapexample_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20001%20%20%20%20%20%20%20%207": false,
		"20260924131739sapexample_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20002%20%20%20%20%20%20%20%207": false,
	} {
		wantValue(t, page.Quotes(key), want)
	}
}

func TestDumpKeyIsEscapedExactlyOnce(t *testing.T) {
	t.Parallel()
	for _, spelling := range []string{recordedDumpKey, object.Unescape(recordedDumpKey), "adt://A4H/sap/bc/adt/runtime/dump/" + recordedDumpKey} {
		key, ok := ParseDumpKey(spelling)
		wantValue(t, key, recordedDumpKey)
		wantValue(t, ok, true)
	}
	for _, other := range []string{"", "..", "20260811123447", recordedDumpKey + "/formatted", recordedDumpKey + "?x=y"} {
		if _, ok := ParseDumpKey(other); ok {
			t.Errorf("%q passed as a key", other)
		}
	}
}

func dumpBoxes(boxes ...string) string {
	text := ""
	for _, box := range boxes {
		text += "\n-----\n|" + strings.ReplaceAll(box, "\n", " |\n|") + " |\n-----\n"
	}
	return text
}

func TestBoxThatTheIndexOmitsCountsAsData(t *testing.T) {
	t.Parallel()
	detail := DumpDetail{chapterAt: map[int]ChapterName{3: StackChapter}}
	chapters, err := detail.Chapters(dumpBoxes("Calls\nRUN", "Screen\nsalary"))
	wantRead(t, chapters, err, Chapters{{StackChapter, "Calls", []string{"RUN"}}, {"", "Screen", []string{"salary"}}})
	wantValue(t, []bool{chapters[0].MayHoldData(), chapters[1].MayHoldData()}, []bool{false, true})

	_, err = detail.Chapters("no boxes")
	_, unreadable := errors.AsType[*ReplyError](err)
	wantValue(t, unreadable, true)
}

func TestStackKeepsAKindWithBlanks(t *testing.T) {
	t.Parallel()
	chapter := Chapter{Lines: []string{"Nr.   Art   Programm   Include   Zeile", "      Name", "    1 MODULE (PBO) ZSCREEN     ZSCREEN_O01     12", "      STATUS_0100"}}
	wantValue(t, chapter.stack(), []DumpFrame{{Number: 1, Kind: "MODULE (PBO)", Name: "STATUS_0100", Program: "ZSCREEN", Include: "ZSCREEN_O01", IncludeLine: 12}})
}

func TestValuesLeaveOutOnlyTheirSpellingInBytes(t *testing.T) {
	t.Parallel()
	chapter := Chapter{Lines: []string{
		"No.       2 Ty.          FORM",
		"COUNT", "    10", "    0000", "    A000", "    0A000000",
		"BLANK", "", "    2", "    0", "    0", "    0", "    2000",
		"%_SPACE", "", "    2", "    0", "    0", "    0", "    2000",
		"UNBOUND", "    ???", "    ??????", "    ??????", "    ????????????",
	}}
	wantValue(t, chapter.Values(), []string{"No. 2 Ty. FORM", "COUNT = 10", "BLANK =", "UNBOUND = ???"})
}
