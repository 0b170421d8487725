package server_test

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sap-mcp/internal/server"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

// post builds an MCP request. Headers come as pairs of name and value.
func post(t *testing.T, url string, body io.Reader, headers ...string) *http.Request {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, body)
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	return req
}

func send(t *testing.T, client *http.Client, req *http.Request) (status int, body string) {
	t.Helper()
	resp, err := client.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(text)
}

func TestGuardStandsBeforeEveryRoute(t *testing.T) {
	const auth, token = "Authorization", "Bearer s3cret"
	local := start(t, server.Options{Token: "s3cret"})
	open := start(t, server.Options{})
	proxied := start(t, server.Options{Token: "s3cret", BehindProxy: true, AllowedHosts: []string{"mcp.example:443"}})

	for _, c := range []struct {
		server  running
		headers []string
		refusal int
	}{
		{open, nil, 0},
		{open, []string{"Host", "LOCALHOST:1", "Origin", "http://localhost:1"}, 0},
		{open, []string{"Host", "[::1]:1"}, 0},
		{open, []string{"Host", "other.example"}, 403},
		{open, []string{"Host", "127.0.0.1.other.example"}, 403},
		{open, []string{"Host", "other.example", "Origin", "http://other.example"}, 403},
		{open, []string{"Origin", "http://other.example"}, 403},
		{open, []string{"Origin", "http://127.0.0.1:1"}, 403},
		{open, []string{"Origin", "null"}, 403},
		{local, []string{auth, token}, 0},
		{local, []string{auth, "bearer s3cret"}, 0},
		{local, nil, 401},
		{local, []string{auth, "Bearer s3cre"}, 401},
		{local, []string{auth, "Basic s3cret"}, 401},
		{local, []string{"Host", "other.example"}, 403},
		{local, []string{auth, token, "Origin", "http://other.example"}, 403},
		{proxied, []string{auth, token, "Host", "mcp.example"}, 0},
		{proxied, []string{auth, token, "Host", "192.0.2.7:8765"}, 0},
		{proxied, []string{auth, token, "Origin", "https://mcp.example"}, 0},
		{proxied, []string{auth, token, "Host", "other.example"}, 403},
		{proxied, []string{"Host", "mcp.example"}, 401},
	} {
		for route, usual := range map[string]int{"POST /mcp": 200, "POST /mcp/": 200, "GET /mcp": 400, "GET /": 404} {
			method, path, _ := strings.Cut(route, " ")
			req := post(t, strings.TrimSuffix(c.server.url, "/mcp")+path, strings.NewReader(ping), c.headers...)
			req.Method = method
			want := usual
			if c.refusal == 403 || c.refusal != 0 && path != "/" { // the page has a token of its own
				want = c.refusal
			}
			if status, body := send(t, direct, req); status != want || strings.Contains(body, "s3cret") {
				t.Errorf("%s with %q: got %d %s, want %d", route, c.headers, status, body, want)
			}
		}
	}
}

func TestRequestLimit(t *testing.T) {
	r := start(t, server.Options{})
	wantSize(t, connect(t, r.transport(), "2025-11-25"), 16<<20-1000) // the rest is the envelope

	oversized := strings.Repeat(" ", 16<<20+1)
	patient := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}}
	if status, body := send(t, patient, post(t, r.url, strings.NewReader(oversized), "Expect", "100-continue")); status != 413 ||
		!strings.Contains(body, "16 MiB") {
		t.Errorf("with a length: got %d %s", status, body)
	}
	for _, revision := range revisions {
		chunked := io.MultiReader(strings.NewReader(oversized))
		if status, body := send(t, direct, post(t, r.url, chunked, "Mcp-Protocol-Version", revision)); status != 413 {
			t.Errorf("chunked, %s: got %d %s", revision, status, body)
		}
	}
}

func TestTLS(t *testing.T) {
	// httptest has a certificate for 127.0.0.1 and example.com, and a client that trusts it.
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	both := filepath.Join(t.TempDir(), "server.pem")
	content := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(both, content, 0o600); err != nil {
		t.Fatal(err)
	}

	r := start(t, server.Options{TLSCert: both, TLSKey: both, Token: "t", AllowedHosts: []string{"mcp.example"}})
	if !strings.HasPrefix(r.url, "https://") {
		t.Fatalf("URL is %s", r.url)
	}
	for host, want := range map[string]int{"example.com": 200, "other.example": 403} {
		req := post(t, r.url, strings.NewReader(ping), "Authorization", "Bearer t", "Host", host)
		if status, body := send(t, donor.Client(), req); status != want {
			t.Errorf("Host %s: got %d %s, want %d", host, status, body, want)
		}
	}
}
