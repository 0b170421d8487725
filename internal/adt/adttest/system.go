// Package adttest gives the tests of package adt and its areas a server with canned replies.
package adttest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/recordings"
)

// Reply is one answer of a cannedSystem.
type Reply struct {
	Status          int // 200 if 0
	MediaType, Etag string
	Body            string
}

// XML is a successful reply with that body.
func XML(body string) Reply {
	return Reply{MediaType: "application/xml", Body: body}
}

// Recording is a reply that a real system sent.
func Recording(t *testing.T, name string) Reply {
	t.Helper()
	return XML(string(recordings.Read(t, name)))
}

// Request is a request as it went over the wire, less the logon parameters.
type Request struct{ Line, Accept, ContentType, Body string }

// System gives its replies in turn and repeats the last.
type System struct {
	Conn      *icf.Client
	NeedsBody bool // a request without one gets 406 and is not noted

	mu      sync.Mutex
	replies []Reply
	seen    []Request
}

// NewSystem starts a server that ends with the test.
func NewSystem(t *testing.T, replies ...Reply) *System {
	t.Helper()
	system := &System{replies: replies}
	server := httptest.NewServer(system)
	t.Cleanup(server.Close)
	conn, err := icf.New(icf.Options{
		Endpoint:      config.Endpoint{URL: server.URL, Client: "001"},
		Authenticator: &icf.Password{User: "DEVELOPER", Password: "secret"},
	})
	if err != nil {
		t.Fatal(err)
	}
	system.Conn = conn
	return system
}

func (s *System) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Csrf-Token", "token")
	if r.URL.Path == object.Root+"core/discovery" {
		return
	}
	if r.URL.Query().Get("_action") == "LOCK" {
		http.SetCookie(w, &http.Cookie{Name: "sap-contextid", Value: "1", Path: object.Root})
	}
	body, _ := io.ReadAll(r.Body)
	if s.NeedsBody && len(body) == 0 {
		http.Error(w, "Not acceptable", http.StatusNotAcceptable)
		return
	}
	path, query, _ := strings.Cut(r.RequestURI, "?")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(p string) bool {
		return strings.HasPrefix(p, "sap-") || p == "saml2=disabled"
	})
	line := strings.TrimSuffix(r.Method+" "+path+"?"+strings.Join(parameters, "&"), "?")

	s.mu.Lock()
	defer s.mu.Unlock()
	reply := s.replies[min(len(s.seen), len(s.replies)-1)]
	s.seen = append(s.seen, Request{line, r.Header.Get("Accept"), r.Header.Get("Content-Type"), string(body)})
	w.Header().Set("Content-Type", reply.MediaType)
	w.Header().Set("ETag", reply.Etag)
	w.WriteHeader(max(reply.Status, http.StatusOK))
	_, _ = io.WriteString(w, reply.Body)
}

// Requests lists what the server has answered so far.
func (s *System) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

// WantRead fails unless a call succeeded with exactly the wanted value.
func WantRead[T any](t *testing.T, got T, err error, want T) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	WantValue(t, got, want)
}

// WantValue fails unless the values are deeply equal.
func WantValue[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// Class is the class of that name.
func Class(name string) object.Object { return object.Object{Type: object.Class, Name: name} }

// OnlyError drops the value of a call.
func OnlyError[T any](_ T, err error) error { return err }

// Time reads a time in UTC, such as "2026-03-27 08:15:00".
func Time(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.DateTime, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}
