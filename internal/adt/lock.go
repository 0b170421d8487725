package adt

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Lock is SAP's editing lock on one object, in a stateful context that nothing
// else uses. Close frees it whatever has happened.
type Lock struct {
	Object object.Object
	LockTerms
	session  *icf.Session
	document document // as last read, for a save to change
}

// LockTerms is SAP's answer to a lock request. Its MODIFICATION_SUPPORT is
// left out on purpose: writable classes report "NoModification".
type LockTerms struct {
	Handle string
	// Local objects need no transport request.
	Local bool
	// Request is the transport request that already holds the object, if any.
	Request string
}

// Lock locks an object; a class with all its includes. The Lock must be closed
// after an error too, since SAP may have locked and the reply been lost.
func (w *Writer) Lock(ctx context.Context, object object.Object) (*Lock, error) {
	session := w.conn.NewSession()
	terms, err := wire.Exchange(ctx, session, icf.Request{
		Method: http.MethodPost, Path: object.URI(), Query: url.Values{"_action": {"LOCK"}, "accessMode": {"MODIFY"}},
		Changes: true, Locks: true,
		Accept: "application/vnd.sap.as+xml;charset=UTF-8;dataname=com.sap.adt.lock.result, application/*;q=0.8",
	}, parseLockTerms)
	return &Lock{Object: object, LockTerms: terms, session: session}, err
}

func parseLockTerms(body []byte) (LockTerms, error) {
	result, err := wire.ParseASX[struct {
		Handle  string `xml:"LOCK_HANDLE"`
		Request string `xml:"CORRNR"`
		Local   string `xml:"IS_LOCAL"`
	}](body)
	if err == nil && result.Handle == "" {
		err = errors.New("it holds no lock handle")
	}
	return LockTerms{Handle: result.Handle, Local: result.Local == "X", Request: result.Request}, err
}

// Source reads the text that a save would replace: the draft if there is one.
func (l *Lock) Source(ctx context.Context, include object.Include) (Source, error) {
	if l.Object.Type.IsDocument() {
		var err error
		l.document, err = readDocument(ctx, l.session, l.Object, object.Inactive)
		return l.document.Source, err
	}
	return readSource(ctx, l.session, object.Part{Object: l.Object, Include: include}, object.Inactive)
}

// Save stores text as the draft of one source.
func (l *Lock) Save(ctx context.Context, include object.Include, text, request string) error {
	if l.Object.Type.IsDocument() {
		return l.saveDocument(ctx, text, request)
	}
	return l.send(ctx, request, icf.Request{
		Method: http.MethodPut, Path: object.Part{Object: l.Object, Include: include}.SourceURI(), Accept: "text/plain",
		ContentType: wire.PlainText, Body: []byte(text),
	})
}

// CreateTestInclude gives the locked class the one include that it is born without.
func (l *Lock) CreateTestInclude(ctx context.Context, request string) error {
	return l.send(ctx, request, icf.Request{
		Method: http.MethodPost, Path: l.Object.URI() + "/includes", ContentType: "application/*",
		Body: named("class:abapClassInclude", "dummy").With("class:includeType", string(object.TestClasses)).
			With("xmlns:class", "http://www.sap.com/adt/oo/classes").With("xmlns:adtcore", wire.CoreNamespace).Document(),
	})
}

// Delete asks SAP to delete the object. SAP may answer 200 and keep it.
func (l *Lock) Delete(ctx context.Context, request string) error {
	return l.send(ctx, request, icf.Request{Method: http.MethodDelete, Path: l.Object.URI()})
}

func (l *Lock) send(ctx context.Context, request string, change icf.Request) error {
	change.Query, change.Changes = inRequest(url.Values{"lockHandle": {l.Handle}}, request), true
	_, err := l.session.Do(ctx, change)
	return err
}

// Unlock frees the lock and leaves the context open.
func (l *Lock) Unlock(ctx context.Context) error {
	_, err := l.session.Do(ctx, icf.Request{
		Method: http.MethodPost, Path: l.Object.URI(), Query: url.Values{"_action": {"UNLOCK"}, "lockHandle": {l.Handle}}, Changes: true,
	})
	return err
}

// Close ends the context, which frees the lock too. It works even if ctx is done,
// and tries again if it is called after a failure.
func (l *Lock) Close(ctx context.Context) error { return l.session.Close(ctx) }
