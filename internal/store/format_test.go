package store

import (
	"os"
	"testing"
	"time"
)

// Every later release must pass these tests with their data unchanged.

func TestJournalOfFormat1(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runSQL(t, dir, contents(t, "testdata", "journal-1.sql"))
	j := journalIn(t, dir)

	module := Object{Type: "FUGR/FF", Name: "Z_SHIP", Group: "ZORDERS"}
	for _, want := range []Change{
		{
			ID: 41, Time: noon, System: "DEV", Origin: dev, User: "ANNA", Tool: "EditSource", Action: Saved, Object: module,
			Package: "ZSALES", Description: "Ship an order", Transport: "DEVK900001", Outcome: Done, Undoes: 40,
			Parts: []Part{
				{Object: module, Include: "main", Description: "Ship", Before: new("old"), After: new("new"), WasDraft: true},
				{Object: Object{Type: "FUGR/I", Name: "LZORDERSF01", Group: "ZORDERS"}, After: new("")},
			},
		},
		{ID: 42, Time: noon, Action: Created, Outcome: Pending},
		{ID: 43, Time: noon, Action: Deleted, Outcome: Failed},
		{ID: 44, Time: noon, Action: Saved, Outcome: Unknown},
	} {
		equal(t, get(t, j, want.ID), want)
	}
	syncs, err := j.Syncs(t.Context(), "PROG Z_ORDERS")
	check(t, err)
	equal(t, syncs, []Sync{{
		ID: 1, Origin: dev, Source: "PROG Z_ORDERS", Path: `C:\abap\z_orders.prog.abap`,
		Kind: SyncExported, InSAP: "0a1b2c", InFile: "3d4e5f",
	}})
	author, err := j.DraftAuthor(t.Context(), dev, program)
	check(t, err)
	equal(t, author, "BEN")
	equal(t, begin(t, j, saveOf(program, "old")), 51)
}

func TestAuditLogOfFormat1(t *testing.T) {
	t.Parallel()
	const lines = `{"v":1,"time":"2026-01-01T12:00:00Z","system":"DEV","user":"ANNA","tool":"GetSource","object":"Z_ORDERS","outcome":"ok","duration_ms":12}
{"v":1,"time":"2026-01-01T12:00:00.25Z","system":"QAS","user":"BEN","tool":"RunQuery","query":"SELECT * FROM t000","outcome":"error","duration_ms":0}
`
	a := NewAudit(t.TempDir())
	check(t, os.WriteFile(a.path, []byte(lines), privateFile))
	equal(t, recent(t, a, 5), []Call{
		{Time: noon.UTC().Add(250 * time.Millisecond), System: "QAS", User: "BEN", Tool: "RunQuery",
			Query: "SELECT * FROM t000", Outcome: "error"},
		{Time: noon.UTC(), System: "DEV", User: "ANNA", Tool: "GetSource", Object: "Z_ORDERS",
			Outcome: "ok", Duration: 12 * time.Millisecond},
	})
}
