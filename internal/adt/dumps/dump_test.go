package dumps

import (
	"errors"
	"strings"
	"testing"
	"time"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

func TestDumpFeedReadsRecordingInTwoLanguages(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, adttest.Recording(t, "dumps/feed-edited.xml"))
	got, err := NewReader(system.Conn).List(t.Context(), Query{From: "20260327000000", Top: 3})
	adttest.WantRead(t, got, err, Page{Now: adttest.Time(t, "2026-04-01 20:30:39"), Entries: []Entry{
		{
			Key: "20260328201914sapexample_A4H_00%20%20%20DEVELOPER%20001%2019", Time: adttest.Time(t, "2026-03-28 20:19:14"),
			User: "DEVELOPER", Error: "STRING_OFFSET_TOO_LARGE", Program: "SAPLSUSR_CERTRULE", summary: "<p>Short dump summary</p>",
		},
		{
			Key: "20260327150000sapexample_A4H_00%20%20%20ADMIN%20001%2005", Time: adttest.Time(t, "2026-03-27 15:00:00"),
			User: "ADMIN", Error: "COMPUTE_INT_ZERODIVIDE", Program: "SAPMTEST", summary: "<p>Division by zero</p>",
		},
	}})
	adttest.WantValue(t, got.Entries[0].Story(), Story{})
	adttest.WantValue(t, system.Requests(), []adttest.Request{{Line: "GET /sap/bc/adt/runtime/dumps?%24top=3&from=20260327000000", Accept: "application/atom+xml;type=feed"}})
}

func TestEmptyDumpFeedDiffersFromAnUnreadableOne(t *testing.T) {
	t.Parallel()
	got, err := parsePage(recordings.Read(t, "dumps/feed-empty.xml"))
	adttest.WantRead(t, got, err, Page{Now: adttest.Time(t, "2026-08-11 12:35:06")})
	for _, body := range []string{"", "<other/>", "<feed><entry/></feed>", "<feed><entry><id>1</id>"} {
		if _, err := parsePage([]byte(body)); err == nil {
			t.Errorf("%q was read as a feed", body)
		}
	}
}

const recordedDumpKey = "20260811123447a4hsandbox_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20001%20%20%20%20%20%20%20%204"

func TestDumpDetailReadsRecording(t *testing.T) {
	t.Parallel()
	system := adttest.NewSystem(t, adttest.Recording(t, "dumps/detail.xml"))
	got, err := NewReader(system.Conn).Detail(t.Context(), recordedDumpKey)
	adttest.WantRead(t, got.Entry, err, Entry{
		Key: recordedDumpKey, Time: adttest.Time(t, "2026-08-11 12:34:47"), User: "DEVELOPER", Error: "SAPSQL_PARSE_ERROR", Program: "ZCL_ZMCP_DMP_SQL==============CP",
	})
	adttest.WantValue(t, []string{got.Exception, got.Instance, got.Key.Client()}, []string{"CX_SY_DYNAMIC_OSQL_SEMANTICS", "a4hsandbox_A4H_00", "001"})
	adttest.WantValue(t, got.EndedAt, object.Location{Part: adttest.Class("ZCL_ZMCP_DMP_SQL").Main(), Line: 17})
	adttest.WantValue(t, []ChapterName{got.chapterAt[11], got.chapterAt[285], got.chapterAt[317]}, []ChapterName{ShortTextChapter, StackChapter, VariablesChapter})
	adttest.WantValue(t, system.Requests()[0].Line, "GET /sap/bc/adt/runtime/dump/"+recordedDumpKey)
}

func TestUnknownDumpReadsRecording(t *testing.T) {
	t.Parallel()
	reply := adttest.Recording(t, "dumps/detail-not-found-404.xml")
	reply.Status = 404
	_, err := NewReader(adttest.NewSystem(t, reply).Conn).Detail(t.Context(), recordedDumpKey)
	adttest.WantValue(t, icf.IsMissingResource(err), true)
}

func TestDumpChaptersReadRecording(t *testing.T) {
	t.Parallel()
	detail := Detail{chapterAt: map[int]ChapterName{11: ShortTextChapter, 16: WhatHappenedChapter, 25: AnalysisChapter}}
	chapters, err := detail.Chapters(string(recordings.Read(t, "dumps/formatted-first-chapters.txt")))
	adttest.WantRead(t, chapters.Named(ShortTextChapter), err, Chapter{ShortTextChapter, "Short Text", []string{"    Invalid access to a string (offset too large)"}})
	adttest.WantValue(t, chapters.Story(), Story{
		WhatHappened: "Error in the ABAP application program.\n" +
			`The current ABAP program "SAPLSUSR_CERTRULE" had to be terminated because it found a statement that could not be executed.`,
		Analysis: `An exception has occurred in class "CX_SY_RANGE_OUT_OF_BOUNDS". This exception was not caught ` +
			`in procedure "PARSE_ENTRY" "(FORM)" or propagated by a RAISING clause.`,
	})
}

func TestErrorPageOfADumpReadsRecording(t *testing.T) {
	t.Parallel()
	reply := adttest.Recording(t, "classrun/short-dump-500.html")
	reply.Status, reply.MediaType = 500, "text/html"
	_, err := NewReader(adttest.NewSystem(t, reply).Conn).List(t.Context(), Query{})
	page, dumped := ReadErrorPage(err)
	adttest.WantValue(t, dumped && strings.Contains(page.Text, "Division by 0 (type I or INT8)"), true)
	for key, want := range map[Key]bool{
		"20260924131739sapexample_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20001%20%20%20%20%20%20%20%207": true,
		"20260924131738sapexample_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20001%20%20%20%20%20%20%20%207": false,
		"20260924131739sapexample_A4H_00%20%20%20%20%20%20%20%20%20%20%20%20%20%20%20DEVELOPER%20%20%20002%20%20%20%20%20%20%20%207": false,
	} {
		adttest.WantValue(t, page.Quotes(key), want)
	}
}

func TestDumpKeyIsEscapedExactlyOnce(t *testing.T) {
	t.Parallel()
	for _, spelling := range []string{recordedDumpKey, object.Unescape(recordedDumpKey), "adt://A4H/sap/bc/adt/runtime/dump/" + recordedDumpKey} {
		key, ok := ParseKey(spelling)
		adttest.WantValue(t, key, recordedDumpKey)
		adttest.WantValue(t, ok, true)
	}
	for _, other := range []string{"", "..", "20260811123447", recordedDumpKey + "/formatted", recordedDumpKey + "?x=y"} {
		if _, ok := ParseKey(other); ok {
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
	detail := Detail{chapterAt: map[int]ChapterName{3: StackChapter}}
	chapters, err := detail.Chapters(dumpBoxes("Calls\nRUN", "Screen\nsalary"))
	adttest.WantRead(t, chapters, err, Chapters{{StackChapter, "Calls", []string{"RUN"}}, {"", "Screen", []string{"salary"}}})
	adttest.WantValue(t, []bool{chapters[0].MayHoldData(), chapters[1].MayHoldData()}, []bool{false, true})

	_, err = detail.Chapters("no boxes")
	_, unreadable := errors.AsType[*wire.ReplyError](err)
	adttest.WantValue(t, unreadable, true)
}

func TestStackKeepsAKindWithBlanks(t *testing.T) {
	t.Parallel()
	chapter := Chapter{Lines: []string{"Nr.   Art   Programm   Include   Zeile", "      Name", "    1 MODULE (PBO) ZSCREEN     ZSCREEN_O01     12", "      STATUS_0100"}}
	adttest.WantValue(t, chapter.stack(), []Frame{{Number: 1, Kind: "MODULE (PBO)", Name: "STATUS_0100", Program: "ZSCREEN", Include: "ZSCREEN_O01", IncludeLine: 12}})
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
	adttest.WantValue(t, chapter.Values(), []string{"No. 2 Ty. FORM", "COUNT = 10", "BLANK =", "UNBOUND = ???"})
}

func TestRecordedDumpFeedWithSummaries(t *testing.T) {
	t.Parallel()
	page, err := parsePage(recordings.Read(t, "dumps/feed-two-entries.xml"))
	adttest.WantRead(t, len(page.Entries), err, 2)
	adttest.WantValue(t, page.NextTo, "20260924180817")
	e := page.Entries[0]
	adttest.WantValue(t, e.Time, time.Date(2026, 9, 24, 18, 28, 16, 0, time.UTC))
	adttest.WantValue(t, []string{e.Key.Timestamp(), e.Key.Client(), e.User, e.Error, e.Program, e.ShortText}, []string{
		"20260924182816", "001", "DEVELOPER", "COMPUTE_INT_ZERODIVIDE", "ZCL_ADTPY_83D6E6_ERR==========CP", "Division by 0 (type I or INT8)",
	})
	story := e.Story()
	adttest.WantValue(t, []int{len(story.Source), len(story.Stack)}, []int{0, 12}) // the list of contents names an extract that is not there
	adttest.WantValue(t, story.Stack[1], Frame{
		Number: 11, Name: "EXECUTE_CLAS", Program: "CL_OO_ADT_RES_CLASSRUN========CP", Include: "CL_OO_ADT_RES_CLASSRUN========CM003", IncludeLine: 111,
		At: object.Location{Part: adttest.Class("CL_OO_ADT_RES_CLASSRUN").Main(), Line: 192},
	})
}
