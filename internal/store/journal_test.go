package store

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"testing"
	"time"
)

func TestChangeComesBackAsWritten(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	module := Object{Type: "FUGR/FF", Name: "/ACME/SHIP", Group: "/ACME/ORDERS"}
	want := Change{
		System: "DEV", Origin: dev, User: "MÜLLER", Tool: "EditSource", Action: Saved, Object: module,
		Package: "$TMP", Description: `it's "100%"`, Transport: "DEVK900001", Undoes: 7,
		ID: 99, Time: noon.Add(time.Hour), Outcome: Done, // Begin sets these
		Parts: []Part{
			{Object: module, Include: "main", Description: "a\x00b", Before: new("a\x00b\x00"), After: new("a\r\nb\r\n"), WasDraft: true},
			{Include: "new", After: new("")},
			{Include: "gone", Before: new("")},
			{Before: new("\xff\xfe not UTF-8"), After: new("\ufeff注文 🚚")},
			{Before: new("007"), After: new("2026-01-01 12:00:00")},
		},
	}
	first := journalIn(t, dir)
	id := begin(t, first, want)
	added := Part{Object: program, Before: new(strings.Repeat("WRITE 'x'.\n", 100_000))}
	check(t, first.AddPart(t.Context(), id, added))
	check(t, first.Close())

	want.ID, want.Time, want.Outcome, want.Parts = 1, noon, Pending, append(want.Parts, added)
	equal(t, get(t, journalIn(t, dir), id), want)
}

func TestFinishKeepsTheTransportUnlessGivenOne(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	id := begin(t, j, Change{Transport: "DEVK900001"})
	check(t, j.Finish(t.Context(), id, Unknown, ""))
	equal(t, get(t, j, id), Change{ID: id, Time: noon, Outcome: Unknown, Transport: "DEVK900001"})
	check(t, j.Finish(t.Context(), id, Done, "DEVK900002"))
	equal(t, get(t, j, id), Change{ID: id, Time: noon, Outcome: Done, Transport: "DEVK900002"})
}

func TestUnknownIDIsNoChange(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	id := begin(t, j, Change{}) + 1
	_, err := j.Get(t.Context(), id)
	for _, err := range []error{err, j.AddPart(t.Context(), id, Part{}), j.Finish(t.Context(), id, Done, "")} {
		if !errors.Is(err, ErrNoChange) {
			t.Errorf("got %v, want ErrNoChange", err)
		}
	}
}

func TestListFilters(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	begin(t, j, Change{Origin: dev, Object: program})
	begin(t, j, Change{Origin: dev, Object: Object{Name: "ZXORDERS"}})
	begin(t, j, Change{Origin: dev, Object: Object{Name: "Z_SHIP", Group: "ZGROUP"}})
	begin(t, j, Change{Origin: "other", Object: program})
	for filter, want := range map[Filter][]int64{
		{}:                               {4, 3, 2, 1},
		{Max: 2}:                         {4, 3},
		{Origin: dev}:                    {3, 2, 1},
		{Name: "z_orders"}:               {4, 1},
		{Name: "*ORDERS"}:                {4, 2, 1},
		{Name: "ZGR*"}:                   {3},
		{Origin: dev, Name: "Z_*"}:       {3, 1},
		{Origin: dev, Name: "*", Max: 1}: {3},
		{Name: "Z"}:                      nil,
		{Name: "%"}:                      nil,
		{Name: `Z\_ORDERS`}:              nil,
		{Name: "' OR ''='"}:              nil,
	} {
		t.Run(filter.Name, func(t *testing.T) { equal(t, listIDs(t, j, filter), want) })
	}
}

func TestListLeavesOutTexts(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	begin(t, j, Change{Parts: []Part{{Include: "main", Before: new("old")}, {Include: "testclasses", After: new("new")}}})
	changes, err := j.List(t.Context(), Filter{})
	check(t, err)
	equal(t, changes[0].Parts, []Part{{Include: "main", Before: new("")}, {Include: "testclasses", After: new("")}})
}

func TestLastSkipsFailedChangesAndOtherObjects(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	record(t, j, saveOf(program, "failed"), Failed)
	if _, err := j.Last(t.Context(), dev, program); !errors.Is(err, ErrNoChange) {
		t.Fatalf("got %v, want ErrNoChange", err)
	}
	for _, outcome := range []Outcome{Done, Unknown, Pending} {
		record(t, j, saveOf(program, string(outcome)), outcome)
		record(t, j, saveOf(program, "failed"), Failed)
		record(t, j, saveOf(Object{Type: "CLAS/OC", Name: program.Name}, "other type"), Done)
		record(t, j, saveOf(Object{Type: program.Type, Name: "Z_OTHER"}, "other name"), Done)
		record(t, j, Change{Origin: "other", Object: program}, Done)
		last, err := j.Last(t.Context(), dev, Object{Type: "PROG/P", Name: "z_orders"})
		check(t, err)
		equal(t, last.Parts, saveOf(program, string(outcome)).Parts)
	}
}

func TestSyncsKeepEveryHashAndTheLatestLines(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	for n := range syncsWithLines + 1 {
		s := Sync{Origin: dev, Source: "PROG ZA", Path: "here", Kind: SyncMatched, InSAP: string(rune('a' + n)), Lines: []byte{1, 2, 3, 4}}
		check(t, j.AddSync(t.Context(), s))
		check(t, j.AddSync(t.Context(), s)) // finds what is on record
	}
	syncs, err := j.Syncs(t.Context(), "PROG ZA")
	check(t, err)
	equal(t, len(syncs), syncsWithLines+1)
	equal(t, syncs[syncsWithLines-1].Lines, []byte{1, 2, 3, 4})
	equal(t, syncs[syncsWithLines], Sync{ID: 1, Origin: dev, Source: "PROG ZA", Path: "here", Kind: SyncMatched, InSAP: "a"})
}

func TestBeginStoresAllOrNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	j := journalIn(t, dir)
	begin(t, j, Change{})
	runSQL(t, dir, `CREATE TRIGGER fault BEFORE INSERT ON parts WHEN new.include = 'second'
		BEGIN SELECT raise(ABORT, 'disk full'); END`)
	_, err := j.Begin(t.Context(), Change{Parts: []Part{{Include: "first"}, {Include: "second"}}})
	failsWith(t, err, j.path, "disk full")
	equal(t, listIDs(t, j, Filter{}), []int64{1})
}

func TestCancelledOrClosedJournalRecordsNothing(t *testing.T) {
	t.Parallel()
	j := journalIn(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for want := range int64(2) { // before and after the file is open
		_, err := j.Begin(ctx, Change{})
		equal(t, errors.Is(err, context.Canceled), true)
		equal(t, begin(t, j, Change{}), want+1)
	}
	check(t, j.Close())
	_, err := j.Begin(t.Context(), Change{})
	equal(t, errors.Is(err, fs.ErrClosed), true)
}
