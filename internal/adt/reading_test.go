package adt

import (
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

// cannedReply is one answer of a cannedSystem.
type cannedReply struct {
	status          int // 200 if 0
	mediaType, etag string
	body            string
}

func cannedXML(body string) cannedReply {
	return cannedReply{mediaType: "application/xml", body: body}
}

func cannedRecording(t *testing.T, name string) cannedReply {
	t.Helper()
	return cannedXML(string(recordings.Read(t, name)))
}

// seenRequest is a request as it went over the wire, less the logon parameters.
type seenRequest struct{ Line, Accept, ContentType, Body string }

// cannedSystem gives its replies in turn and repeats the last.
type cannedSystem struct {
	*Client
	needsBody bool // a request without one gets 406 and is not noted

	mu      sync.Mutex
	replies []cannedReply
	seen    []seenRequest
}

func newCannedSystem(t *testing.T, replies ...cannedReply) *cannedSystem {
	t.Helper()
	system := &cannedSystem{replies: replies}
	server := httptest.NewServer(system)
	t.Cleanup(server.Close)
	conn, err := icf.New(icf.Options{URL: server.URL, Client: "001", Username: "DEVELOPER", Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	system.Client = NewClient(conn, "DEV")
	return system
}

func (s *cannedSystem) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Csrf-Token", "token")
	if r.URL.Path == object.Root+"core/discovery" {
		return
	}
	if r.URL.Query().Get("_action") == "LOCK" {
		http.SetCookie(w, &http.Cookie{Name: "sap-contextid", Value: "1", Path: object.Root})
	}
	body, _ := io.ReadAll(r.Body)
	if s.needsBody && len(body) == 0 {
		http.Error(w, "Not acceptable", http.StatusNotAcceptable)
		return
	}
	path, query, _ := strings.Cut(r.RequestURI, "?")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(p string) bool { return strings.HasPrefix(p, "sap-") || p == "saml2=disabled" })
	line := strings.TrimSuffix(r.Method+" "+path+"?"+strings.Join(parameters, "&"), "?")

	s.mu.Lock()
	defer s.mu.Unlock()
	reply := s.replies[min(len(s.seen), len(s.replies)-1)]
	s.seen = append(s.seen, seenRequest{line, r.Header.Get("Accept"), r.Header.Get("Content-Type"), string(body)})
	w.Header().Set("Content-Type", reply.mediaType)
	w.Header().Set("ETag", reply.etag)
	w.WriteHeader(max(reply.status, http.StatusOK))
	_, _ = io.WriteString(w, reply.body)
}

func (s *cannedSystem) requests() []seenRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

// wantRead fails unless a call succeeded with exactly the wanted value.
func wantRead[T any](t *testing.T, got T, err error, want T) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	wantValue(t, got, want)
}

func wantValue[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func classNamed(name string) object.Object { return object.Object{Type: object.Class, Name: name} }
