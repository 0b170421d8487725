package adt

import (
	"errors"
	"net/http"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

func TestRecordedLocks(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]LockTerms{
		"local-class.xml":          {Handle: "30EABBBEED748D6C7C013C8A35BBB7FF1902066B", Local: true}, // despite NoModification
		"program-in-transport.xml": {Handle: "1ABC88D95C820D74388AECF6E4016E7D478CFEB0", Request: "A4HK900117"},
	} {
		got, err := parseLockTerms(recordings.Read(t, "locks/"+name))
		adttest.WantRead(t, got, err, want)
	}
}

func TestReplyWithoutAHandleIsNoLock(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "<root/>", string(wire.ASXDocument(wire.Leaf("LOCK_HANDLE", ""), wire.Leaf("IS_LOCAL", "X")))} {
		lock, err := writer(newCannedSystem(t, adttest.XML(body))).Lock(t.Context(), adttest.Class("ZCL_A"))
		if lock.Handle != "" || !errors.As(err, new(*wire.ReplyError)) {
			t.Errorf("%q gives %+v, %v", body, lock, err)
		}
	}
}

func TestChangesUnderALockEncodeItsHandleOnce(t *testing.T) {
	t.Parallel()
	system := newCannedSystem(t, adttest.XML(string(wire.ASXDocument(wire.Leaf("LOCK_HANDLE", "a+b/c=")))), adttest.Reply{})
	lock, err := writer(system).Lock(t.Context(), adttest.Class("/NS/CL_A"))
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	err = errors.Join(lock.CreateTestInclude(ctx, "DEVK900001"), lock.Save(ctx, object.TestClasses, "* ä", "DEVK900001"), lock.Delete(ctx, ""), lock.Unlock(ctx))
	var lines []string
	for _, request := range system.server.Requests() {
		lines = append(lines, request.Line)
	}
	const class, handle = " /sap/bc/adt/oo/classes/%2fns%2fcl_a", "lockHandle=a%2Bb%2Fc%3D"
	adttest.WantRead(t, lines, err, []string{
		"POST" + class + "?_action=LOCK&accessMode=MODIFY",
		"POST" + class + "/includes?corrNr=DEVK900001&" + handle,
		"PUT" + class + "/includes/testclasses?corrNr=DEVK900001&" + handle,
		"DELETE" + class + "?" + handle,
		"POST" + class + "?_action=UNLOCK&" + handle,
	})
	adttest.WantValue(t, system.server.Requests()[2], adttest.Request{Line: lines[2], Accept: "text/plain", ContentType: "text/plain; charset=utf-8", Body: "* ä"})
}

func TestRecordedWriteErrors(t *testing.T) {
	t.Parallel()
	type verdict struct {
		holder                                       string
		lockLost, contextGone, mayHaveHappened, busy bool
	}
	for _, c := range []struct {
		recording, mediaType string
		status               int
		want                 verdict
	}{
		{"locks/held-by-user-403.xml", "application/xml", http.StatusForbidden, verdict{holder: "DEVELOPER"}},
		{"locks/invalid-handle-423.xml", "application/xml", http.StatusLocked, verdict{lockLost: true}},
		{"errors/session-timed-out-400.txt", "text/html", http.StatusBadRequest, verdict{contextGone: true}},
		{"errors/parameter-missing-400.xml", "application/xml", http.StatusBadRequest, verdict{}},
		{"errors/uri-mapping-500.xml", "application/xml", http.StatusInternalServerError, verdict{}},
		{"classrun/short-dump-500.html", "text/html", http.StatusInternalServerError, verdict{mayHaveHappened: true}},
	} {
		t.Run(c.recording, func(t *testing.T) {
			t.Parallel()
			refusal := adttest.Reply{Status: c.status, MediaType: c.mediaType, Body: string(recordings.Read(t, c.recording))}
			system := newCannedSystem(t, adttest.Recording(t, "locks/local-class.xml"), refusal)
			lock, err := writer(system).Lock(t.Context(), adttest.Class("ZCL_A"))
			if err != nil {
				t.Fatal(err)
			}
			if err = lock.Save(t.Context(), object.Main, "", ""); err == nil {
				t.Fatal("the save counts as done")
			}
			holder, _ := LockHolder(err)
			adttest.WantValue(t, verdict{holder, IsLockLost(err), IsContextGone(err), MayHaveHappened(err), MayStillHappen(err)}, c.want)
			adttest.WantValue(t, len(system.server.Requests()), 2)
		})
	}
}

func TestRecordedLockConflictNamesTheHolder(t *testing.T) {
	t.Parallel()
	conflict := adttest.Recording(t, "locks/held-by-user-403.xml")
	conflict.Status = http.StatusForbidden
	writer := writer(newCannedSystem(t, conflict))
	_, locking := writer.Lock(t.Context(), adttest.Class("ZCL_A"))
	_, activating := writer.Activate(t.Context(), []Target{{Object: adttest.Class("ZCL_A")}})
	for _, err := range []error{locking, activating} {
		if holder, locked := LockHolder(err); !locked || holder != "DEVELOPER" || MayHaveHappened(err) {
			t.Errorf("got %q, %t for %v", holder, locked, err)
		}
	}
}
