package soak_test

import (
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sap-mcp/internal/sim"
)

// trouble is a set of things that happen to a system.
type trouble int

const (
	failures trouble = 1 << iota // error replies and delays
	cuts
	expiry // frees all that SAP holds, so only systems without it show leaks
	reconfiguration

	calm trouble = 0 // no call may fail here, whatever happens to the other systems
)

// network stands between the server and a simulator, and disturbs requests at random.
type network struct {
	sap      *sim.System
	troubles trouble
	stormy   atomic.Bool
	// arrived, if set, hears of each request.
	arrived atomic.Pointer[func()]
	// instead, if set, serves each request.
	instead atomic.Pointer[disturbance]

	connections, disturbed, revalidations atomic.Int64

	mu     sync.Mutex
	random *rand.Rand
}

func newNetwork(sap *sim.System, troubles trouble, stream uint64) *network {
	return &network{sap: sap, troubles: troubles, random: rand.New(rand.NewPCG(*seed, stream))}
}

func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if arrived := n.arrived.Load(); arrived != nil {
		(*arrived)()
	}
	if instead := n.instead.Load(); instead != nil {
		(*instead)(n.sap, w, r)
		return
	}
	if r.Header.Get("If-None-Match") != "" {
		n.revalidations.Add(1)
	}
	// No client can end a session whose cookie never reached it, or whose log-off SAP refuses.
	logsOnOrOff := r.Header.Get("Authorization") != "" || strings.HasSuffix(r.URL.Path, "/logoff")
	if n.stormy.Load() && !logsOnOrOff {
		if disturb := n.draw(); disturb != nil {
			n.disturbed.Add(1)
			disturb(n.sap, w, r)
			return
		}
	}
	n.sap.ServeHTTP(w, r)
}

func (n *network) countConnection(_ net.Conn, state http.ConnState) {
	n.connections.Add(map[http.ConnState]int64{http.StateNew: +1, http.StateClosed: -1}[state])
}

type disturbance func(*sim.System, http.ResponseWriter, *http.Request)

var disturbances = []struct {
	trouble
	perThousand int
	disturbance
}{
	{failures, 5, refuse(http.StatusInternalServerError)},
	{failures, 5, refuse(http.StatusServiceUnavailable)},
	{failures, 3, func(sap *sim.System, w http.ResponseWriter, r *http.Request) {
		sap.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusGatewayTimeout)
	}},
	{failures, 10, func(sap *sim.System, w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		sap.ServeHTTP(reply, r)
		time.Sleep(50 * time.Millisecond) // so that later calls overtake it
		forward(w, reply, reply.Body.Len())
	}},
	{cuts, 7, func(*sim.System, http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
	{cuts, 7, func(sap *sim.System, _ http.ResponseWriter, r *http.Request) {
		sap.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	}},
	{cuts, 7, func(sap *sim.System, w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		sap.ServeHTTP(reply, r)
		forward(w, reply, reply.Body.Len()/2)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}},
	{expiry, 5, func(sap *sim.System, w http.ResponseWriter, r *http.Request) {
		sap.ExpireSessions()
		sap.ServeHTTP(w, r)
	}},
}

func (n *network) draw() disturbance {
	n.mu.Lock()
	defer n.mu.Unlock()
	lot := n.random.IntN(1000)
	for _, d := range disturbances {
		if n.troubles&d.trouble == 0 {
			continue
		}
		if lot -= d.perThousand; lot < 0 {
			return d.disturbance
		}
	}
	return nil
}

func refuse(status int) disturbance {
	return func(_ *sim.System, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func forward(w http.ResponseWriter, reply *httptest.ResponseRecorder, bytes int) {
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()[:bytes])
}

// deadSystem returns a URL at which requests are by turns cut and never answered.
func deadSystem(t *testing.T) string {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%2 == 0 {
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		}
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(server.Close)
	return server.URL
}
