package config_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sap-mcp/internal/config"
)

const (
	cookieHeader = "MYSAPSSO2=hunter2%2F=; SAP_SESSIONID_DEV_100=hunter2%3d; sap-usercontext=sap-client=100"
	cookiesTxt   = "# Netscape HTTP Cookie File\n\n" +
		"#HttpOnly_.example.com\tTRUE\t/\tTRUE\t0\tMYSAPSSO2\thunter2%2F=\n" +
		"dev.example.com\tFALSE\t/\tTRUE\t99999999999\tSAP_SESSIONID_DEV_100\thunter2%3d\n" +
		"dev.example.com\tFALSE\t/sap/bc/adt\tFALSE\t0\tsap-usercontext\tsap-client=100\n"
	cookiesJSON = `[{"name": "MYSAPSSO2", "value": "hunter2%2F=", "domain": ".example.com", "expirationDate": 99999999999.5, "hostOnly": false},
		{"name": "SAP_SESSIONID_DEV_100", "value": "hunter2%3d", "domain": "DEV.example.com", "path": "/", "expires": -1, "secure": true},
		{"name": " sap-usercontext", "value": "sap-client=100 "}]`
)

func withCookies(t *testing.T, content string) config.System {
	t.Helper()
	return config.System{
		Endpoint: config.Endpoint{URL: "https://dev.example.com:44300", Client: "100"},
		Account:  config.Account{CookieFile: save(t, content)},
	}
}

func sentCookies(system config.System) (string, error) {
	cookies, err := system.ReadCookies()
	var pairs []string
	for _, cookie := range cookies {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return strings.Join(pairs, "; "), err
}

func TestCookieFilesAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"header":             cookieHeader,
		"with its name":      "Cookie: " + cookieHeader + ";\n",
		"name on its line":   "cookie\n" + cookieHeader,
		"a pair a line":      "# DEV\n" + strings.ReplaceAll(cookieHeader, "; ", " \r\n"),
		"largest":            cookieHeader + strings.Repeat(" ", 1<<20-len(cookieHeader)),
		"twice":              cookieHeader + "\n" + cookieHeader,
		"in quotes":          `"` + cookieHeader + "\" \r\n", // as echo writes it on Windows
		"cookies.txt":        cookiesTxt,
		"CRLF":               strings.ReplaceAll(cookiesTxt, "\n", "\r\n"),
		"spaces for tabs":    strings.ReplaceAll(cookiesTxt, "\t", "    "),
		"BOM":                "\uFEFF" + cookieHeader,
		"UTF-16":             encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cookiesTxt),
		"JSON":               cookiesJSON,
		"JSON under cookies": `{"cookies": ` + cookiesJSON + `, "origins": []}`,
		"whole browser": cookiesTxt +
			".bank.example\tTRUE\t/\tTRUE\t0\tlogin\tbank\n" +
			".ample.com\tTRUE\t/\tTRUE\t0\tsuffix\tx\n" +
			"example.com\tFALSE\t/\tTRUE\t0\thostonly\tx\n" +
			"qas.example.com\tFALSE\t/\tTRUE\t0\tSAP_SESSIONID_QAS_100\tx\n" +
			"dev.example.com\tFALSE\t/\tTRUE\t0\tSAP_SESSIONID_DEV_200\tx\n" +
			"dev.example.com\tFALSE\t/sap/bc/a\tTRUE\t0\totherpath\tx\n" +
			"dev.example.com\tFALSE\t/\tTRUE\t1\texpired\tx\n" +
			"dev.example.com\tFALSE\t/\tTRUE\t0\tempty\t\n" +
			"dev.example.com\tFALSE\t/\tTRUE\t0\tunsendable\t{\"a\": 1}\n" +
			".example.com\tTRUE\t/\tFALSE\t0\tsap-usercontext\twider\n",
	} {
		if got, err := sentCookies(withCookies(t, content)); got != cookieHeader {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestUnusableCookieFiles(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{" \n", "the file is empty"},
		{strings.Repeat("#", 1<<20+1), "limit of 1 MiB"},
		{encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), cookieHeader), "without a byte order mark"},
		{"hunter2", "line 1: expected a Cookie header"},
		{"hunter2=", "neither MYSAPSSO2 nor SAP_SESSIONID_<SID>_100 for dev.example.com"},
		{"MYSAPSSO2=hunter2\nhunter2%3d", "line 2: expected"},
		{"MYSAPSSO2=hunter2\nhunter2==", "line 2: expected"},
		{"Set-Cookie: MYSAPSSO2=hunter2; path=/", "line 1: expected"},
		{"SAP_SESSIONID_DEV_200=hunter2", "log on to that host and client"},
		{"qas.example.com\tFALSE\t/\tTRUE\t0\tMYSAPSSO2\thunter2", "for dev.example.com"},
		{"dev.example.com\tFALSE\t/\tTRUE\t86400\tMYSAPSSO2\thunter2", "expired on 1970-01-02"},
		{"```\nMYSAPSSO2=hunter2\n```", "line 1: a Markdown fence"},
		{"// DEV\n[]", "it holds neither"},
		{"#\ndev.example.com\tFALSE\t/\tTRUE\t4.1E+09\tMYSAPSSO2\thunter2", "line 2: a line of cookies.txt has"},
		{"dev.example.com;FALSE;/;TRUE;0;MYSAPSSO2;hunter2", "spreadsheet"},
		{"MYSAPSSO2=", "has no value"},
		{"MYSAPSSO2=hunter2…", "copy it again"},
		{"MYSAPSSO2=hunter2 SAP_SESSIONID_DEV_100=hunter2", "copy it again"},
		{"MYSAPSSO2=hunter2…; SAP_SESSIONID_DEV_100=hunter2", "copy it again"},
		{"MYSAPSSO2=hunter2\nMYSAPSSO2=hunter2b", "MYSAPSSO2 appears twice"},
		{`[{"name": "MYSAPSSO2", "value": hunter2}]`, "line 1, column 33: not valid JSON"},
		{`[{"name": "MYSAPSSO2", "value": "hunter2", "expires": "hunter2"}]`, "wrong type"},
		{`{"MYSAPSSO2": "hunter2"}`, "expected a JSON list of cookies"},
		{`["hunter2"]`, "expected a JSON list of cookies"},
	} {
		system := withCookies(t, c.content)
		_, err := system.ReadCookies()
		wantRefusal(t, err, c.want, system.CookieFile)
	}
}

func TestSecureCookiesStayOffPlainHTTP(t *testing.T) {
	system := withCookies(t, cookiesTxt)
	system.URL = "http://dev.example.com:8000"
	_, err := system.ReadCookies()
	wantRefusal(t, err, "marked Secure", "HTTPS port")
}

func TestMissingCookieFile(t *testing.T) {
	system := withCookies(t, "")
	succeed(t, os.Remove(system.CookieFile))
	if _, err := system.ReadCookies(); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "cookie_file") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedCookieFilesGiveNoSecretAwayAndBreakNoHeader(t *testing.T) {
	random, system := rand.New(rand.NewPCG(1, 2)), withCookies(t, "")
	for i := range 1500 {
		content := []byte([]string{cookieHeader, cookiesTxt, cookiesJSON}[i%3])
		for range 1 + random.IntN(3) {
			const damage = "\t\n\r ;=\"#\\\x01\xff_"
			content[random.IntN(len(content))] = damage[random.IntN(len(damage))]
		}
		succeed(t, os.WriteFile(system.CookieFile, content, 0o600))
		header, err := sentCookies(system)
		if err != nil && strings.Contains(err.Error(), "hunter2") ||
			strings.ContainsFunc(header, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Fatalf("%q gives %q, %v", content, header, err)
		}
	}
}
