package tools_test

import (
	"net/http"
	"testing"

	"sap-mcp/internal/sim"
)

// outages are the ways in which SAP can fail to take an unlock.
var outages = map[string]sim.Fault{"no network": {Cut: sim.CutBefore}, "503": {Status: http.StatusServiceUnavailable}}

// failFrom starts an outage while the chosen request of a call is under way, and returns the call's result.
func (h *harness) failFrom(request, outage sim.Fault, tool string, arguments args) (result, *sim.Injection) {
	request.Hang, request.Times = true, 1
	underWay := h.dev.Inject(request)
	wait := h.callTogether(1, tool, arguments)
	<-underWay.Reached()
	injected := h.dev.Inject(outage)
	underWay.Release()
	return wait()[0], injected
}

func TestStuckLockStaysListedUntilSAPAnswers(t *testing.T) {
	t.Parallel()
	saving, deleting := sim.Fault{Match: sim.On("PUT", "")}, sim.Fault{Match: sim.On("DELETE", "")}
	locking := sim.Fault{Match: sim.On("POST", "/programs/zlist"), Cut: sim.CutAfter}
	edit := about("PROG ZLIST", replacing("one", "1"))
	for name, c := range map[string]struct {
		request   sim.Fault
		tool      string
		arguments args
	}{
		"edit": {saving, "EditSource", edit}, "lost reply to the lock": {locking, "EditSource", edit},
		"deletion": {deleting, "DeleteObject", about("PROG ZLIST")},
	} {
		for kind, outage := range outages {
			t.Run(name+", "+kind, func(t *testing.T) {
				t.Parallel()
				h := toChangeIn(t, setup{Empty: true})
				answer, injected := h.failFrom(c.request, outage, c.tool, c.arguments)
				answer.wantError("PROG ZLIST may still be locked by this server")
				h.call("UnlockObject", about("PROG ZLIST")).wantError("may still be locked by this server")

				injected.Release()
				h.awaitStats("the lock freed", func(s sim.Stats) bool { return s.Locks+s.OpenContexts == 0 })
			})
		}
	}
}

func TestNextChangeFreesAStuckLock(t *testing.T) {
	t.Parallel()
	for tool, arguments := range map[string]args{
		"EditSource": about("PROG ZLIST", replacing("two", "2")), "Activate": about("PROG ZLIST"), "UnlockObject": about("PROG ZLIST"),
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			h := toChangeIn(t, setup{Empty: true})
			h.call("LockObject", about("CLAS ZCL_PRICE")).wantText() // keeps the logon from being logged off
			_, injected := h.failFrom(sim.Fault{Match: sim.On("PUT", "")}, outages["503"], "EditSource", about("PROG ZLIST", replacing("one", "1")))
			injected.Release()
			h.call(tool, arguments).wantText()
			h.wantLockCount(1)
			h.call("GetConnectionInfo", nil).without("PROG ZLIST")
		})
	}
}

func TestHeldLockThatCannotBeFreedStaysListed(t *testing.T) {
	t.Parallel()
	h := toChangeIn(t, setup{Empty: true})
	h.call("LockObject", about("PROG ZLIST")).wantText()
	outage := h.dev.Inject(outages["no network"])
	for range 2 {
		h.call("UnlockObject", about("PROG ZLIST")).wantError("may still be locked by this server")
	}
	outage.Release()
	h.call("UnlockObject", about("PROG ZLIST")).wantText()
	h.wantLockCount(0)
}
