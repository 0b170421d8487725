package icf_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/sim"
)

func TestARequestGoesOutAsWritten(t *testing.T) {
	t.Parallel()
	arrived := make(chan *http.Request, 1)
	client := connect(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		arrived <- r
		w.WriteHeader(http.StatusNotModified)
	}))
	resp := do(t, client, icf.Request{
		Path:   "/sap/bc/adt/oo/classes/%2fabc%2fcl_x",
		Query:  url.Values{"uri": {"/a/%24tmp#b c+d&e"}, "sap-client": {"000"}},
		Header: http.Header{"if-none-match": {"20260115103000001text/plain_a="}},
	})
	r := <-arrived
	equal(t, "status", resp.Status, 304)
	equal(t, "target", r.RequestURI,
		"/sap/bc/adt/oo/classes/%2fabc%2fcl_x?saml2=disabled&sap-client=100&sap-language=EN&uri=%2Fa%2F%2524tmp%23b%20c%2Bd%26e")
	equal(t, "Accept", r.Header.Get("Accept"), "*/*")
	equal(t, "ETag", r.Header.Get("If-None-Match"), "20260115103000001text/plain_a=")
	equal(t, "length of the body", r.ContentLength, 0)
}

func TestAMalformedRequestIsNotSent(t *testing.T) {
	t.Parallel()
	system := start(t, sim.Options{})
	client := system.loggedOn(t)
	for _, path := range []string{"", "sap/bc", "/sap/a b", "/sap/a?b", "/sap/a#b", "/sap/%zz", "/sap/ä"} {
		says(t, try(t, client, icf.Request{Path: path}), "escaped path")
	}
	err := try(t, client, icf.Request{Path: graphPath, Header: http.Header{"If-None-Match": {"a\nb"}}})
	says(t, err, "If-None-Match")
	omits(t, err, "VPN")
	equal(t, "requests", system.Stats().Requests, 0)
}

func TestMaxParallelBoundsReadsButNotSessions(t *testing.T) {
	t.Parallel()
	const limit = 3
	var arrivals atomic.Int32
	full := make(chan struct{})
	system := start(t, sim.Options{})
	client := system.loggedOn(t, func(o *icf.Options) { o.MaxParallel = limit })
	hanging := system.Inject(sim.Fault{Hang: true, Match: func(_, path string) bool {
		if path == graphPath && arrivals.Add(1) == limit {
			close(full)
		}
		return path == graphPath
	}})
	var outcomes []<-chan error
	for i := range crowd {
		outcomes = append(outcomes, begin(t.Context(), client, distinctRead(i)))
	}
	<-full
	must(t, opened(t, client).Close(t.Context()))

	ctx, cancel := context.WithCancel(t.Context())
	queued := begin(ctx, client, read)
	cancel()
	is(t, <-queued, context.Canceled)
	equal(t, "reads that arrived", arrivals.Load(), limit)

	hanging.Release()
	for _, outcome := range outcomes {
		must(t, <-outcome)
	}
	equal(t, "in flight, with the session's request", system.Stats().MaxInFlight, limit+1)
}

func TestAReplyPastTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	const limit = 64 << 20
	var mebibyte bytes.Buffer
	packer := gzip.NewWriter(&mebibyte)
	_, _ = packer.Write(make([]byte, 1<<20))
	must(t, packer.Close())

	each(t, map[string]http.HandlerFunc{
		"announced": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(limit+1))
		},
		"compressed": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bytes.Repeat(mebibyte.Bytes(), limit>>20+1))
		},
	}, func(t *testing.T, handler http.HandlerFunc) {
		is(t, try(t, connect(t, serve(t, handler)), read), icf.ErrReplyTooLarge)
	})
}

func TestAReplyThatBreaksOffIsNoAnswer(t *testing.T) {
	t.Parallel()
	breakingOff := func(status int) *icf.Client {
		return connect(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			w.WriteHeader(status)
			_, _ = w.Write([]byte("REPORT z"))
		}))
	}
	equal(t, "fault", as[*icf.NetworkError](t, try(t, breakingOff(200), read)).Fault, icf.ConnectionCut)
	expectRefused(t, try(t, breakingOff(401), read))
}
