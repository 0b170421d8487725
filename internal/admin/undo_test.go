package admin_test

import (
	"testing"

	"sap-mcp/internal/sim"
)

func TestAChangeIsUndoneFromThePage(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	const undo = "POST /api/changes/1/undo"
	original, _ := s.sap.Source("PROG", "ZTAX_SCRATCH", "", sim.Active)
	for _, text := range []string{"REPORT ztax_scratch.", "REPORT ztax_scratch. SKIP."} {
		s.call("WriteSource", fields{"object_type": "PROG", "name": "ZTAX_SCRATCH", "source": text, "force": true}, "activated")
	}
	s.api(undo, nil).want(409, "has changed since change 1", `"field":"force"`)
	s.api(undo, fields{"force": "yes"}).want(400)
	s.api("POST /api/changes/9/undo", nil).want(404)

	s.api("PUT /api/systems/DEV", fields{"name": "D01", "allow_write": false}).want(200)
	s.api(undo, fields{"force": true}).want(409, "allow_write")
	s.api("PUT /api/systems/D01", fields{"allow_write": true}).want(200)
	s.api(undo, fields{"force": true}).want(200, `"id":3`, `"state":"undone"`)
	s.api(undo, nil).want(200, `"id":0`, `"state":"unchanged"`)
	if now, _ := s.sap.Source("PROG", "ZTAX_SCRATCH", "", sim.Active); now != original {
		t.Errorf("SAP holds %q", now)
	}
	s.api("GET /api/changes/3", nil).want(200, `"undoes":1`, "Admin page")
	s.api("GET /api/calls", nil).want(200, "PROG ZTAX_SCRATCH undo=1")

	s.api("DELETE /api/systems/D01", nil).want(200)
	s.api(undo, nil).want(409, "no configured system")
}

func TestASetIsShownAndUndoneAsOneChange(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	s.call("ApplyChanges", fields{"changes": []fields{
		{"object_type": "PROG", "name": "ZONE", "source": "REPORT zone.", "package": "$TMP"},
		{"object_type": "PROG", "name": "ZTWO", "source": "REPORT ztwo.", "package": "$TMP"},
	}}, "change: 1")
	s.api("GET /api/changes", nil).want(200, `"changes":[{"id":1,`, `"object":"PROG ZONE, PROG ZTWO"`)
	s.api("GET /api/changes/1", nil).want(200, "+REPORT zone.", "+REPORT ztwo.")
	s.api("POST /api/changes/1/undo", nil).want(200, `"id":4`, `"state":"undone"`)
	if _, found := s.sap.Source("PROG", "ZTWO", "", sim.Active); found {
		t.Error("ZTWO is still there")
	}
}

func TestAnUndoThatNeedsARequestOffersTheOpenOnes(t *testing.T) {
	t.Parallel()
	s := start(t).withDEV()
	const undo = "POST /api/changes/1/undo"
	s.call("EditSource", fields{"object_type": "CLAS", "name": "ZCL_SALES_PRICING",
		"old_string": "iv_net / iv_quantity", "new_string": "iv_net"}, "activated")
	s.call("ReleaseTransport", fields{"transport": "DEVK900003"}, "eleased")
	s.api(undo, nil).want(409, `"field":"transport"`, `"requests":[{"number":"DEVK900005","description":"Speed up the item list"}]`)
	s.api("GET /api/calls", nil).want(200, `"outcome":"refused"`)
	s.api(undo, fields{"transport": "DEVK900005"}).want(200, `"id":2`)
	s.api("GET /api/changes/2", nil).want(200, `"transport":"DEVK900005"`)
}
