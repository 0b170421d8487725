package config

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/bom"
)

// The cookies taken from any file are this host's and reach SAP as they are.
func FuzzCookiesReachSAPUnchanged(f *testing.F) {
	f.Add([]byte(`Cookie: MYSAPSSO2=hunter2%2F=; a="b"; sap-usercontext=sap-client=100`))
	f.Add([]byte("#HttpOnly_.example.com\tTRUE\t/\tTRUE\t0\tMYSAPSSO2\thunter2\r\nbank.example\tFALSE\t/\tTRUE\t0\ta\tb"))
	f.Add([]byte(`[{"name": "SAP_SESSIONID_DEV_100", "value": "hunter2", "domain": ` +
		`"dev.example.com", "expires": -1}, {"name": "a", "value": "b c"}]`))
	system := System{Endpoint: Endpoint{URL: "https://dev.example.com", Client: "100"}}
	f.Fuzz(func(t *testing.T, file []byte) {
		cookies, err := parseCookies(bom.Decode(file))
		if err == nil {
			cookies, err = system.ownCookies(cookies)
		}
		if err != nil {
			if strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("the error repeats a value: %v", err)
			}
			return
		}
		request := http.Request{Header: http.Header{}}
		for _, cookie := range cookies {
			if !slices.Contains([]string{"", "dev.example.com", ".dev.example.com", ".example.com", ".com"},
				strings.ToLower(cookie.Domain)) {
				t.Fatalf("a cookie of %q is taken", cookie.Domain)
			}
			request.AddCookie(cookie)
		}
		same := func(a, b *http.Cookie) bool { return a.Name == b.Name && a.Value == b.Value }
		if sent := request.Cookies(); !slices.EqualFunc(sent, cookies, same) {
			t.Fatalf("%q arrive as %q", cookies, sent)
		}
	})
}
