package adt

import (
	"errors"
	"net/http"
	"testing"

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
		wantRead(t, got, err, want)
	}
}

func TestReplyWithoutAHandleIsNoLock(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "<root/>", string(asxDocument(leaf("LOCK_HANDLE", ""), leaf("IS_LOCAL", "X")))} {
		lock, err := newCannedSystem(t, cannedXML(body)).writer().Lock(t.Context(), classNamed("ZCL_A"))
		if lock.Handle != "" || !errors.As(err, new(*ReplyError)) {
			t.Errorf("%q gives %+v, %v", body, lock, err)
		}
	}
}

func TestChangesUnderALockEncodeItsHandleOnce(t *testing.T) {
	t.Parallel()
	system := newCannedSystem(t, cannedXML(string(asxDocument(leaf("LOCK_HANDLE", "a+b/c=")))), cannedReply{})
	lock, err := system.writer().Lock(t.Context(), classNamed("/NS/CL_A"))
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	err = errors.Join(lock.CreateTestInclude(ctx, "DEVK900001"), lock.Save(ctx, object.TestClasses, "* ä", "DEVK900001"), lock.Delete(ctx, ""), lock.Unlock(ctx))
	var lines []string
	for _, request := range system.requests() {
		lines = append(lines, request.Line)
	}
	const class, handle = " /sap/bc/adt/oo/classes/%2fns%2fcl_a", "lockHandle=a%2Bb%2Fc%3D"
	wantRead(t, lines, err, []string{
		"POST" + class + "?_action=LOCK&accessMode=MODIFY",
		"POST" + class + "/includes?corrNr=DEVK900001&" + handle,
		"PUT" + class + "/includes/testclasses?corrNr=DEVK900001&" + handle,
		"DELETE" + class + "?" + handle,
		"POST" + class + "?_action=UNLOCK&" + handle,
	})
	wantValue(t, system.requests()[2], seenRequest{lines[2], "text/plain", "text/plain; charset=utf-8", "* ä"})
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
			refusal := cannedReply{status: c.status, mediaType: c.mediaType, body: string(recordings.Read(t, c.recording))}
			system := newCannedSystem(t, cannedRecording(t, "locks/local-class.xml"), refusal)
			lock, err := system.writer().Lock(t.Context(), classNamed("ZCL_A"))
			if err != nil {
				t.Fatal(err)
			}
			if err = lock.Save(t.Context(), object.Main, "", ""); err == nil {
				t.Fatal("the save counts as done")
			}
			holder, _ := LockHolder(err)
			wantValue(t, verdict{holder, IsLockLost(err), IsContextGone(err), MayHaveHappened(err), MayStillHappen(err)}, c.want)
			wantValue(t, len(system.requests()), 2)
		})
	}
}

func TestRecordedLockConflictNamesTheHolder(t *testing.T) {
	t.Parallel()
	conflict := cannedRecording(t, "locks/held-by-user-403.xml")
	conflict.status = http.StatusForbidden
	writer := newCannedSystem(t, conflict).writer()
	_, locking := writer.Lock(t.Context(), classNamed("ZCL_A"))
	_, activating := writer.Activate(t.Context(), []Target{{Object: classNamed("ZCL_A")}})
	for _, err := range []error{locking, activating} {
		if holder, locked := LockHolder(err); !locked || holder != "DEVELOPER" || MayHaveHappened(err) {
			t.Errorf("got %q, %t for %v", holder, locked, err)
		}
	}
}
