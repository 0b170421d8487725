package tools_test

import (
	"cmp"
	"context"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sap-mcp/internal/config"
	"sap-mcp/internal/landscape"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/demo"
	"sap-mcp/internal/toolkit"
	"sap-mcp/internal/tools"
)

// args are the arguments of a tool call, as a client sends them.
type args = map[string]any

// setup describes a harness. The zero value is the demo's DEV alone, as 7.58,
// so that calls need no system argument.
type setup struct {
	Sim     sim.Options
	Empty   bool                 // simulators without the demo's content
	WithQAS bool                 // a second system; calls then have to name one
	System  func(*config.System) // adjusts each system; data is allowed at first
	Tools   toolkit.Options      // Mode is full unless set
}

// harness is a real MCP client on a server whose systems are simulators.
type harness struct {
	t         *testing.T
	dev, qas  *sim.System
	client    *mcp.ClientSession
	workspace string
	state     string                               // the folder of the journal and the audit log
	progress  chan *mcp.ProgressNotificationParams // drops what it has no room for

	systems []config.System
	options toolkit.Options
}

// start builds a harness. At the end of the test it shuts the server down and
// fails if that leaves a session or a stateful context in SAP.
func start(t *testing.T, s setup) *harness {
	t.Helper()
	h := &harness{t: t, workspace: cmp.Or(s.Tools.Workspace, t.TempDir()), state: t.TempDir(), options: s.Tools}
	h.options.Mode, h.options.Workspace = cmp.Or(s.Tools.Mode, "full"), h.workspace
	h.dev = s.simulator(t, "DEV", demo.DEV)
	h.systems = []config.System{s.serve(t, h.dev)}
	if s.WithQAS {
		h.qas = s.simulator(t, "QAS", demo.QAS)
		h.systems = append(h.systems, s.serve(t, h.qas))
	}
	return h.second()
}

// second starts another server on the same simulators, state folder and
// workspace. Each adjust changes the systems for that server alone.
func (h *harness) second(adjust ...func(*config.System)) *harness {
	h.t.Helper()
	other := *h
	other.progress, other.systems = make(chan *mcp.ProgressNotificationParams, 100), slices.Clone(h.systems)
	for i := range other.systems {
		for _, change := range adjust {
			change(&other.systems[i])
		}
	}
	other.options.Landscape = landscape.Fixed(other.systems, landscape.Options{StateDir: h.state})
	h.t.Cleanup(other.stop)
	other.connect(other.options)
	return &other
}

// restart shuts the server down and returns its successor.
func (h *harness) restart(adjust ...func(*config.System)) *harness {
	h.t.Helper()
	h.stop()
	return h.second(adjust...)
}

func (h *harness) stop() {
	if err := h.options.Landscape.Close(context.WithoutCancel(h.t.Context())); err != nil {
		h.t.Errorf("closing the landscape: %v", err)
	}
}

func (s setup) simulator(t *testing.T, sid string, withDemo func(sim.Options) (*sim.System, error)) *sim.System {
	t.Helper()
	if s.Empty {
		s.Sim.SID = sid
		return sim.New(s.Sim)
	}
	system, err := withDemo(s.Sim)
	must(t, err)
	return system
}

// serve puts a simulator on a port and returns the entry that reaches it.
func (s setup) serve(t *testing.T, system *sim.System) config.System {
	server, options := httptest.NewServer(system), system.Options()
	t.Cleanup(func() {
		if stats := system.Stats(); stats.OpenSessions+stats.OpenContexts > 0 {
			t.Errorf("%s is left with %d sessions and %d contexts", options.SID, stats.OpenSessions, stats.OpenContexts)
		}
		if err := system.Close(); err != nil {
			t.Error(err)
		}
		server.Close()
	})
	entry := config.Defaults(options.SID)
	entry.URL, entry.Client, entry.AllowData = server.URL, options.Client, true
	entry.Username, entry.Password = options.User, config.Secret(options.Password)
	if s.System != nil {
		s.System(&entry)
	}
	return entry
}

func (h *harness) connect(options toolkit.Options) {
	h.t.Helper()
	server, err := tools.NewServer(options)
	must(h.t, err)
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	session, err := server.Connect(h.t.Context(), serverEnd, nil)
	must(h.t, err)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			select {
			case h.progress <- request.Params:
			default:
			}
		},
	})
	h.client, err = client.Connect(h.t.Context(), clientEnd, nil)
	must(h.t, err)
	h.t.Cleanup(func() {
		_ = h.client.Close() // either end may notice first that the other is gone
		_ = session.Wait()
	})
}

// in returns the same harness for a subtest, so that failures are reported there.
func (h *harness) in(t *testing.T) *harness {
	sub := *h
	sub.t = t
	return &sub
}

// add puts objects into DEV.
func (h *harness) add(objects ...sim.Object) {
	h.t.Helper()
	for _, object := range objects {
		if text, has := object.Sources["main"]; has && len(object.Sources) == 1 {
			object.Sources = map[string]string{"main": h.asStored(object.Type, text)}
		}
		must(h.t, h.dev.AddObject(object))
	}
}

// object describes an object in $TMP that has only a main source.
func object(objectType, name, source string) sim.Object {
	return sim.Object{Type: objectType, Name: name, Sources: map[string]string{"main": source}}
}

// onEachRelease runs a test as a parallel subtest for 7.58 and for 7.50.
func onEachRelease(t *testing.T, s setup, test func(t *testing.T, h *harness)) {
	t.Helper()
	for name, release := range map[string]sim.Release{"758": sim.Release758, "750": sim.Release750} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := s
			s.Sim.Release = release
			test(t, start(t, s))
		})
	}
}

// result is what a tool answered. Most want methods return it, so they chain.
type result struct {
	t       *testing.T
	tool    string
	Blocks  []string
	IsError bool
}

// call runs a tool. A protocol error ends the test; a tool's error is a result.
func (h *harness) call(tool string, arguments args) result {
	h.t.Helper()
	r, err := h.try(h.t.Context(), tool, arguments)
	must(h.t, err)
	return r
}

// try is call for other goroutines and for calls that are cancelled.
func (h *harness) try(ctx context.Context, tool string, arguments args) (result, error) {
	r := result{t: h.t, tool: tool}
	answer, err := h.client.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return r, err
	}
	r.IsError = answer.IsError
	for _, content := range answer.Content {
		r.Blocks = append(r.Blocks, content.(*mcp.TextContent).Text)
	}
	return r, nil
}

// text is all blocks, each starting a line.
func (r result) text() string { return strings.Join(r.Blocks, "\n") }

// wantText expects a success that contains every part.
func (r result) wantText(parts ...string) result {
	r.t.Helper()
	return r.want(false, parts)
}

// wantError expects a failure that contains every part.
func (r result) wantError(parts ...string) result {
	r.t.Helper()
	return r.want(true, parts)
}

func (r result) want(isError bool, parts []string) result {
	r.t.Helper()
	if r.IsError != isError {
		r.t.Fatalf("%s: IsError is %t:\n%s", r.tool, r.IsError, r.text())
	}
	for _, part := range parts {
		if !strings.Contains(r.text(), part) {
			r.t.Errorf("%s lacks %q:\n%s", r.tool, part, r.text())
		}
	}
	return r
}

// wantLines expects a success of exactly these lines, over all blocks.
func (r result) wantLines(lines ...string) {
	r.t.Helper()
	var blocks []string
	for _, block := range r.wantText().Blocks {
		blocks = append(blocks, strings.TrimSuffix(block, "\n"))
	}
	if got, want := strings.Join(blocks, "\n"), strings.Join(lines, "\n"); got != want {
		r.t.Errorf("%s answered:\n%s\nwant:\n%s", r.tool, got, want)
	}
}

// without expects none of the parts.
func (r result) without(parts ...string) result {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.text(), part) {
			r.t.Errorf("%s should not say %q:\n%s", r.tool, part, r.text())
		}
	}
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
