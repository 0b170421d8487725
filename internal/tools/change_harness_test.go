package tools_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/store"
)

const (
	listSource  = "REPORT zlist.\nWRITE 'one'.\nWRITE 'two'.\n"
	priceSource = "CLASS zcl_price DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    METHODS net.\n    METHODS gross.\nENDCLASS.\n" +
		"CLASS zcl_price IMPLEMENTATION.\n  METHOD net.\n    RETURN.\n  ENDMETHOD.\n  METHOD gross.\n    RETURN.\n  ENDMETHOD.\nENDCLASS.\n"
	testsSource = "CLASS ltc DEFINITION FOR TESTING.\n  PRIVATE SECTION.\n    DATA cut TYPE REF TO zcl_price.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nENDCLASS.\n"
)

// toChangeIn starts a system that allows writing, with ZLIST and ZCL_PRICE in $TMP.
func toChangeIn(t *testing.T, s setup) *harness {
	t.Helper()
	adjust := s.System
	s.System = func(system *config.System) {
		system.AllowWrite = true
		if adjust != nil {
			adjust(system)
		}
	}
	h := start(t, s)
	h.add(object("PROG", "ZLIST", listSource), object("CLAS", "ZCL_PRICE", priceSource))
	return h
}

// about names an object, written as "PROG ZLIST", and adds further arguments.
func about(name string, more ...args) args {
	objectType, name, _ := strings.Cut(name, " ")
	all := args{"object_type": objectType, "name": name}
	for _, m := range more {
		maps.Copy(all, m)
	}
	return all
}

func replacing(old, with string) args { return args{"old_string": old, "new_string": with} }

// givenHash is the hash that a result ends with.
func (r result) givenHash() string {
	r.t.Helper()
	for _, block := range r.Blocks {
		if hash, found := strings.CutPrefix(block, "hash: "); found {
			return hash
		}
	}
	r.t.Fatalf("%s gave no hash:\n%s", r.tool, r.text())
	return ""
}

// stored is a source in DEV, named as "CLAS ZCL_PRICE testclasses". With no draft, Inactive is Active.
func (h *harness) stored(part, version string) string {
	words := append(strings.Fields(part), "main")
	text, found := h.dev.Source(words[0], words[1], words[2], version)
	if !found {
		text, _ = h.dev.Source(words[0], words[1], words[2], sim.Active)
	}
	return abap.Normalize(text)
}

func (h *harness) wantStored(part, version, want string) {
	h.t.Helper()
	want = h.asStored(strings.Fields(part)[0], want)
	if got := h.stored(part, version); got != abap.Normalize(want) {
		h.t.Errorf("%s (%s) is\n%s\nwant\n%s", part, version, got, want)
	}
}

// wantNoEffect expects a failure that leaves SAP as it was, with no lock.
func (h *harness) wantNoEffect(tool string, arguments args, parts ...string) result {
	h.t.Helper()
	before := h.dev.Fingerprint()
	r := h.call(tool, arguments).wantError(parts...)
	if h.dev.Fingerprint() != before {
		h.t.Errorf("%s changed SAP:\n%s", tool, r.text())
	}
	h.wantLockCount(0)
	return r
}

func (h *harness) wantLockCount(want int) {
	h.t.Helper()
	if stats := h.dev.Stats(); stats.Locks != want || stats.OpenContexts != want {
		h.t.Errorf("SAP has %d locks and %d contexts, want %d", stats.Locks, stats.OpenContexts, want)
	}
}

func (h *harness) draftBy(user, name, source string) {
	h.t.Helper()
	objectType, name, _ := strings.Cut(name, " ")
	must(h.t, h.dev.SetDraft(objectType, name, "main", h.asStored(objectType, source), user))
}

// roundTrips counts the requests that a call waits for one after another. The
// latency makes requests that are sent together overlap; a busy machine can
// still part them, so the least of a few tries counts.
func (h *harness) roundTrips(tool string, tries ...args) int {
	h.t.Helper()
	h.dev.SetLatency(30 * time.Millisecond)
	defer h.dev.SetLatency(0)
	least := math.MaxInt
	for _, arguments := range tries {
		h.dev.ResetStats()
		h.call(tool, arguments).wantText()
		least = min(least, h.dev.Stats().RoundTrips)
	}
	return least
}

// awaitAuditLines waits for calls to end in the server, as cancelled ones do only later.
func (h *harness) awaitAuditLines(n int) {
	for len(slices.DeleteFunc(h.auditLines(), func(c store.Call) bool { return c.Outcome == store.Unfinished })) < n {
		time.Sleep(time.Millisecond)
	}
}
