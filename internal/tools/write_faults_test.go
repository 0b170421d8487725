package tools_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim"
)

// faultedChange is a change to run with a fault at each of its requests.
type faultedChange struct {
	tool      string
	arguments args
	// part is the source to watch; old is empty if there is none, and so is new.
	part, old, new string
}

var faultedChanges = map[string]faultedChange{
	"create": {"WriteSource", about("PROG ZNEW", args{"source": "REPORT znew.\nSKIP.", "package": "$TMP"}), "PROG ZNEW", "", "REPORT znew.\nSKIP."},
	"edit": {"EditSource", about("PROG ZLIST", replacing("REPORT zlist.", "REPORT zlist. SKIP.")),
		"PROG ZLIST", listSource, strings.Replace(listSource, ".", ". SKIP.", 1)},
	"first test": {"WriteSource", about("CLAS ZCL_PRICE", args{"include": "testclasses", "source": testsSource}), "CLAS ZCL_PRICE testclasses", "", testsSource},
	"clone": {"CloneObject", about("CLAS ZCL_PRICE", args{"new_name": "ZCL_COPY", "package": "$TMP"}),
		"CLAS ZCL_COPY", "", strings.ReplaceAll(priceSource, "zcl_price", "zcl_copy")},
	"delete": {"DeleteObject", about("CLAS ZCL_PRICE"), "CLAS ZCL_PRICE", priceSource, ""},
}

var faultKinds = map[string]sim.Fault{
	"500":        {Status: http.StatusInternalServerError},
	"cut before": {Cut: sim.CutBefore},
	"cut after":  {Cut: sim.CutAfter},
	"expiry":     {Expire: true},
	"cancel":     {Hang: true},
}

func TestAFaultAtEachRequestOfAChange(t *testing.T) {
	t.Parallel()
	for name, change := range faultedChanges {
		for kind, fault := range faultKinds {
			t.Run(name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				for struck := true; struck; {
					fault.Nth += sweepStep()
					t.Run(fmt.Sprint(fault.Nth), func(t *testing.T) { struck = change.runWith(t, fault) })
					struck = struck && fault.Nth < 100
				}
				if fault.Nth < 6 {
					t.Errorf("only %d requests were tried", fault.Nth)
				}
			})
		}
	}
}

// runWith reports whether the change had as many requests as the fault waits for.
func (c faultedChange) runWith(t *testing.T, fault sim.Fault) (struck bool) {
	h := toChangeIn(t, setup{Empty: true})
	h.call("SyntaxCheck", about("PROG ZLIST")).wantText() // logs on
	h.dev.ResetStats()
	injection := h.dev.Inject(fault)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if fault.Hang {
		go func() {
			select {
			case <-injection.Reached():
				cancel()
			case <-ctx.Done():
			}
		}()
	}
	answer, err := h.try(ctx, c.tool, c.arguments)
	injection.Release()
	h.awaitAuditLines(2)
	defer func() {
		if t.Failed() {
			t.Logf("%v %s\n%s", err, answer.text(), requestLog(h.dev))
		}
	}()

	h.wantLockCount(0)
	h.wantNoChangeSentTwice()
	c.wantOldOrNew(h)
	if err == nil {
		c.wantTruth(h, answer)
	}
	if !c.isDone(h) {
		h.call(c.tool, c.arguments).wantText()
	}
	if !c.isDone(h) {
		t.Errorf("in the end SAP holds %q", h.stored(c.part, sim.Inactive))
	}
	return injection.Hits() > 0
}

func (c faultedChange) isDone(h *harness) bool {
	words := strings.Fields(c.part)
	return h.stored(c.part, sim.Inactive) == abap.Normalize(c.new) && !h.dev.HasDraft(words[0], words[1])
}

func (c faultedChange) wantOldOrNew(h *harness) {
	text := h.stored(c.part, sim.Inactive)
	isShell := c.old == "" && strings.HasPrefix(text, "*")
	if text != abap.Normalize(c.old) && text != abap.Normalize(c.new) && !isShell {
		h.t.Errorf("SAP holds neither the old nor the new text: %q", text)
	}
}

// wantTruth compares the steps that a result names with the simulator.
func (c faultedChange) wantTruth(h *harness, answer result) {
	first, _, _ := strings.Cut(answer.text(), "\n")
	says := func(step string) bool {
		return strings.Contains(first, ": "+step) || strings.Contains(first, ", "+step)
	}
	words := strings.Fields(c.part)
	exists, saved := h.dev.Exists(words[0], words[1]), c.new != "" && h.stored(c.part, sim.Inactive) == abap.Normalize(c.new)
	existed := c.old != "" || len(words) > 2

	if answer.IsError == c.isDone(h) && !says("outcome unknown") {
		h.t.Errorf("IsError is %t, and so is whether the change is done", answer.IsError)
	}
	if says("saved") != saved && !says("outcome unknown") {
		h.t.Errorf("saved is really %t", saved)
	}
	if says("not changed") && h.dev.Stats().Changes > 0 {
		h.t.Error("SAP has really changed")
	}
	if claimed := (existed || says("created")) && !says("deleted"); claimed != exists && !says("outcome unknown") {
		h.t.Errorf("that the object exists is really %t", exists)
	}
}

// wantNoChangeSentTwice allows a second try only after SAP refused the first unexecuted.
func (h *harness) wantNoChangeSentTwice() {
	h.t.Helper()
	sent := map[string]bool{}
	for _, r := range h.dev.Requests() {
		key := r.Method + r.Path + r.Query.Get("preauditRequested")
		asks := strings.HasSuffix(r.Path, "checkruns") || strings.HasSuffix(r.Path, "usageReferences")
		changes := r.Method != http.MethodGet && r.Method != http.MethodHead && r.Query.Get("_action") == "" && !asks
		if changes && sent[key] {
			h.t.Errorf("%s %s was sent twice", r.Method, r.Path)
		}
		sent[key] = sent[key] || r.Status < 400 || r.Status >= 500
	}
}

func requestLog(system *sim.System) string {
	var log strings.Builder
	for _, r := range system.Requests() {
		fmt.Fprintln(&log, r.Status, r.Method, r.Path, r.Query.Get("_action"))
	}
	return log.String()
}
