package diagnose

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/traces"
	"sap-mcp/internal/icf"
)

func TestAccessesAreSummedByTableWithTheSlowestFirst(t *testing.T) {
	t.Parallel()
	quick := traces.DatabaseAccess{Table: "VBAK", Count: 1, Buffered: 1, Time: 30}
	slow := traces.DatabaseAccess{Table: "VBAK", Count: 2, Time: 40}
	other := traces.DatabaseAccess{Table: "T000", Count: 5, Time: 50}
	adttest.WantValue(t, sumByTable([]traces.DatabaseAccess{quick, other, slow}), []TableAccesses{
		{Table: "VBAK", Count: 3, Buffered: 1, Time: 70, Accesses: []traces.DatabaseAccess{slow, quick}},
		{Table: "T000", Count: 5, Time: 50, Accesses: []traces.DatabaseAccess{other}},
	})
}

func TestADeletionIsJudgedByTheLookThatFollows(t *testing.T) {
	t.Parallel()
	refused, timedOut := &icf.SAPError{Status: 403}, &icf.SAPError{Status: 504}
	for _, c := range []struct {
		deleteErr, lookErr error
		stillThere         bool
		want               string
	}{
		{deleteErr: timedOut, want: "<nil>"},
		{stillThere: true, want: "still has it"},
		{deleteErr: refused, stillThere: true, want: "is not deleted"},
		{deleteErr: timedOut, stillThere: true, want: "unknown"},
		{lookErr: errors.New("no reply"), want: "unknown"},
	} {
		if err := confirmDeletion("trace 1", c.deleteErr, c.stillThere, c.lookErr); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestATraceIsLimitedToOneObject(t *testing.T) {
	t.Parallel()
	var offline Diagnostics // none of these needs a request
	for _, c := range [][2]string{{"url", "/sap/bc/*"}, {"", "/sap/bc/adt"}, {"url", "/a?b=1"}, {"report", "Z*"}, {"", ""}, {"job", "Z"}} {
		if target, err := offline.traceTarget(t.Context(), c[0], c[1]); err == nil {
			t.Errorf("%q gave %+v", c, target)
		}
	}
	target, err := offline.traceTarget(t.Context(), " Transaction", "f-02 ")
	adttest.WantRead(t, target, err, traces.TransactionTarget("F-02"))
}
