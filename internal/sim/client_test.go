package sim_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

const (
	classURI  = "/sap/bc/adt/oo/classes/zcl_probe"
	reportURI = "/sap/bc/adt/programs/programs/zreport"

	probeSource = `CLASS zcl_probe DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    INTERFACES /abc/if_runner.
    TYPES: BEGIN OF ty_row, id TYPE i, name TYPE string, END OF ty_row.
    CONSTANTS c_max TYPE i VALUE 3.
    CLASS-METHODS create RETURNING VALUE(ro_probe) TYPE REF TO zcl_probe.
    METHODS run IMPORTING !iv_times TYPE i DEFAULT 1 RETURNING VALUE(rv_total) TYPE i.
  PRIVATE SECTION.
    DATA ms_row TYPE ty_row.
ENDCLASS.

CLASS zcl_probe IMPLEMENTATION.
  METHOD create.
    ro_probe = NEW zcl_probe( ).
  ENDMETHOD.
  METHOD run.
    rv_total = iv_times + ms_row-id.
  ENDMETHOD.
  METHOD /abc/if_runner~start.
    run( ).
  ENDMETHOD.
ENDCLASS.
`
	reportSource = `REPORT zreport.
INCLUDE zreport_top.
" zcl_probe in a comment
DATA(total) = zcl_probe=>create( )->run( ).
CALL FUNCTION 'Z_PING'.
`
)

func objects() []sim.Object {
	object := func(objectType, name, parent, source string) sim.Object {
		return sim.Object{
			Type: objectType, Name: name, Parent: parent, Package: "ZPKG", Description: "About " + name,
			Sources: map[string]string{"main": source},
		}
	}
	return []sim.Object{
		object("CLAS", "ZCL_PROBE", "", probeSource),
		object("INTF", "/ABC/IF_RUNNER", "", "INTERFACE /abc/if_runner PUBLIC.\n  METHODS start.\nENDINTERFACE.\n"),
		object("PROG", "ZREPORT", "", reportSource),
		object("INCL", "ZREPORT_TOP", "", "DATA gv_count TYPE i.\n"),
		object("FUGR", "ZFG", "", "INCLUDE lzfgtop.\n"),
		object("INCL", "LZFGTOP", "ZFG", "FUNCTION-POOL zfg.\n"),
		object("FUNC", "Z_PING", "ZFG", "FUNCTION z_ping.\nENDFUNCTION.\n"),
		object("TABL", "ZTAB", "", "define table ztab {\n  key id : abap.numc(3) not null;\n  text : abap.char(20);\n}\n"),
		object("TABL", "ZSTRUCT", "", "define structure zstruct {\n  id : abap.numc(3);\n}\n"),
		object("DDLS", "ZVIEW", "", "define view entity ZVIEW as select from ztab { key id }\n"),
		object("DCLS", "ZVIEW", "", "define role ZVIEW { grant select on ZVIEW; }\n"),
		object("DDLX", "ZVIEW", "", "annotate view ZVIEW with { id; }\n"),
		object("BDEF", "ZVIEW", "", "managed;\n"),
		object("SRVD", "ZSERVICE", "", "define service ZSERVICE { expose ZVIEW; }\n"),
		object("TRAN", "ZGO", "", ""),
	}
}

// client is a plain HTTP client of a system that holds the objects above.
type client struct {
	t        testing.TB
	system   *sim.System
	server   *httptest.Server
	http     *http.Client
	password string
	token    string
}

type response struct {
	status int
	header http.Header
	body   string
}

func connect(t testing.TB, options sim.Options) *client {
	t.Helper()
	system := sim.New(options)
	system.AddPackage(sim.Package{Name: "ZPKG", Description: "Probes"})
	system.AddPackage(sim.Package{Name: "ZPKG_SUB", Parent: "ZPKG", Description: "More probes"})
	for _, o := range objects() {
		must(t, system.AddObject(o))
	}
	must(t, system.AddRows("ZTAB", []string{"id", "text"}, [][]string{{"001", "one"}, {"002", ""}, {"003", `a "b"`}}))
	server := httptest.NewServer(system)
	t.Cleanup(func() {
		must(t, system.Close())
		server.Close()
	})
	c := &client{t: t, system: system, server: server, http: server.Client(), password: sim.DefaultPassword}
	c.forgetCookies()
	return c
}

func logOn(t testing.TB, options sim.Options) *client {
	t.Helper()
	c := connect(t, options)
	c.token = c.get("compatibility/graph", "X-CSRF-Token", "fetch").header.Get("X-CSRF-Token")
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *client) forgetCookies() {
	jar, err := cookiejar.New(nil)
	must(c.t, err)
	c.http.Jar = jar
}

// try sends a request. Headers come as pairs, and an empty value removes one.
func (c *client) try(method, path, body string, headers ...string) (response, error) {
	if !strings.HasPrefix(path, "/") {
		path = "/sap/bc/adt/" + path
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.server.URL+path, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	request.SetBasicAuth("developer", c.password)
	for pair := range slices.Chunk(append([]string{"Accept", "*/*", "X-CSRF-Token", c.token}, headers...), 2) {
		if request.Header.Set(pair[0], pair[1]); pair[1] == "" {
			request.Header.Del(pair[0])
		}
	}
	reply, err := c.http.Do(request)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	return response{reply.StatusCode, reply.Header, string(text)}, err
}

func (c *client) get(path string, headers ...string) response {
	c.t.Helper()
	r, err := c.try(http.MethodGet, path, "", headers...)
	must(c.t, err)
	return r
}

func (c *client) post(path, contentType, body string, headers ...string) response {
	c.t.Helper()
	r, err := c.try(http.MethodPost, path, body, append(headers, "Content-Type", contentType)...)
	must(c.t, err)
	return r
}

// expect checks the status and that the body holds each text, or with "!" in front lacks it.
func (c *client) expect(r response, status int, texts ...string) {
	c.t.Helper()
	if r.status != status {
		c.t.Errorf("status %d, want %d: %s", r.status, status, r.body)
		return
	}
	for _, text := range texts {
		if plain, absent := strings.CutPrefix(text, "!"); strings.Contains(r.body, plain) == absent {
			c.t.Errorf("want %q in:\n%s", text, r.body)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
