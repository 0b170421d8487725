package config_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"sap-mcp/internal/config"
)

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "systems.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, path string) []config.System {
	t.Helper()
	systems, err := config.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return systems
}

// dev is a file with one system, which has a URL and the given fields.
func dev(fields string) string {
	return `{"systems": {"DEV": {"url": "https://dev.example:44300", ` + fields + `}}}`
}

func devURL(url string) string { return `{"systems": {"DEV": {"url": "` + url + `"}}}` }

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestEveryFieldIsRead(t *testing.T) {
	path := save(t, dev(`"client": "200", "language": "FR", "username": "ANNA", "password": " p\"w\\ ",
		"verify_ssl": false, "ca_bundle": "certs/ca.pem", "proxy": "http://u:p@proxy.example:3128",
		"timeout": 5, "max_parallel": 2, "allow_write": true, "write_packages": ["zsd*"], "write_objects": ["ZCL_*"],
		"require_transport": false, "allow_debug": true, "debug_timeout": 60, "debug_listen_seconds": 7,
		"allow_data": true, "deny_tables": ["PA*"], "allow_tables": ["rfcdes"], "production": true, "cache": false`))
	want := []config.System{{
		Name: "DEV",
		Endpoint: config.Endpoint{
			URL: "https://dev.example:44300", Client: "200", Language: "FR", Timeout: 5 * time.Second, MaxParallel: 2,
			VerifySSL: true, CABundle: filepath.Join(filepath.Dir(path), "certs", "ca.pem"), Proxy: "http://u:p@proxy.example:3128",
		},
		Account: config.Account{Username: "ANNA", Password: ` p"w\ `},
		Permissions: config.Permissions{
			AllowWrite: true, WritePackages: []string{"ZSD*"}, WriteObjects: []string{"ZCL_*"},
			AllowDebug: true, DebugTimeout: time.Minute, DebugListen: 7 * time.Second,
			AllowData: true, DenyTables: []string{"PA*"}, AllowTables: []string{"RFCDES"}, Production: true,
		},
	}}
	if got := load(t, path); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestFieldsAsPeopleWriteThem(t *testing.T) {
	for content, change := range map[string]func(*config.System){
		devURL("https://dev.example:44300/"):           func(*config.System) {},
		devURL(" HTTPS://dev.example:44300 "):          func(*config.System) {},
		devURL("http://[::1]:8000"):                    func(s *config.System) { s.URL = "http://[::1]:8000" },
		dev(`/* a */ "deny_tables": ["A",],`) + "// b": func(s *config.System) { s.DenyTables = []string{"A"} },
		dev(`"client": 1`):                             func(s *config.System) { s.Client = "001" },
		dev(`"client": "10"`):                          func(s *config.System) { s.Client = "010" },
		dev(`"client": 0`):                             func(s *config.System) { s.Client = "000" },
		dev(`"language": "de"`):                        func(s *config.System) { s.Language = "DE" },
		dev(`"timeout": 60.0`):                         func(s *config.System) { s.Timeout = time.Minute },
		dev(`"verify_ssl": false`):                     func(s *config.System) { s.VerifySSL = false },
		dev(`"production": true`):                      func(s *config.System) { s.Production, s.AllowData = true, false },
		dev(`"write_packages": []`):                    func(s *config.System) { s.WritePackages = []string{} },
		dev(`"write_objects": []`):                     func(s *config.System) { s.WriteObjects = []string{} },
		dev(`"write_objects": null, "cache": null`):    func(*config.System) {},
		dev(`"proxy": "", "ca_bundle": ""`):            func(*config.System) {},
		dev(`"username": "A", "password_env": "A_PW"`): func(s *config.System) { s.Username, s.PasswordEnv = "A", "A_PW" },
	} {
		want := config.Defaults("DEV")
		want.URL = "https://dev.example:44300"
		change(&want)
		if got := load(t, save(t, content))[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngot  %+v\nwant %+v", content, got, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	text := dev("\r\n\"username\": \"JÖRG\",\r\n\"password\": \"süß€\"\r\n")
	for name, e := range map[string]encoding.Encoding{
		"UTF-8":     unicode.UTF8,
		"UTF-8 BOM": unicode.UTF8BOM,
		"UTF-16 LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if s := load(t, save(t, encode(t, e, text)))[0]; s.Username != "JÖRG" || s.Password.Reveal() != "süß€" {
			t.Errorf("%s: got %s, %s", name, s.Username, s.Password.Reveal())
		}
	}
}

func TestSystemsAreSortedInAnyCase(t *testing.T) {
	var names []string
	for _, s := range load(t, save(t, `{"systems": {"QAS": {"url": "http://q"}, "dev": {"url": "http://d"}, "BW": {"url": "http://b"}}}`)) {
		names = append(names, s.Name)
	}
	if got := strings.Join(names, " "); got != "BW dev QAS" {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	utf16NoBOM := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	for _, c := range []struct{ content, want string }{
		{"", "the file is empty"},
		{strings.Repeat(" ", 1<<20+1), "limit of 1 MiB"},
		{encode(t, charmap.Windows1252, dev("\n\"password\": \"hunter2ü\"")), "line 2, column 21: the text is not UTF-8"},
		{"\uFEFF" + dev("\"username\": \"\xd6\""), "the text is not UTF-8"},
		{encode(t, utf16NoBOM, dev(`"cache": true`)), "UTF-16 without a byte order mark"},

		{"{\n  # mine\n}", "line 2, column 3: not valid JSON"},
		{"{/* mine", "line 1, column 9: the file ends too early"},
		{strings.Repeat("[", 1<<20), "more brackets than the limit"},
		{dev(`"password": "hunter2\c"`), "line 1, column 70: not valid JSON"},
		{dev(`"ca_bundle": "C:\temp\new.pem"`),
			`field "ca_bundle": holds a tab, line break or other control character: remove it, or write a single backslash twice`},
		{"{\r\n\"ü\": “x”}", "line 2, column 6: not valid JSON"},
		{dev("\"password\": \"hunter2\n"), "the file ends too early"},
		{"```json\n{}\n```", "a Markdown fence"},
		{dev(`"client": 001`), "line 1, column 68: not valid JSON"},
		{dev(`"cache": true "timeout": 1`), "line 1, column 72: not valid JSON"},
		{dev(`"password": hunter2`), "line 1, column 70: not valid JSON"},
		{`{"systems": {}`, "line 1, column 15: the file ends too early"},
		{`{"systems": {}}}`, "line 1, column 16: not valid JSON"},

		{`[]`, "expected an object in { }, found a list"},
		{`{"DEV": {}}`, `unknown field "DEV" at the top`},
		{`{"systems": []}`, `"systems": expected an object`},
		{`{"systems": {"DEV": "hunter2"}}`, `system "DEV": expected an object`},
		{`{"systems": {"../x": {}}}`, "a name is 1 to 64 letters"},
		{`{"systems": {"DEV": {}, "DEV": {}}}`, `"DEV" appears twice`},
		{`{"systems": {"DEV": {}, "dev": {}}}`, `"DEV" and "dev" differ only in letter case`},
		{dev(`"allow_write": false, "allow_write": true`), `system "DEV": "allow_write" appears twice`},

		{dev(`"pasword": "hunter2"`), `unknown field "pasword"; the nearest known one is "password"`},
		{dev(`"user": "A"`), `nearest known one is "username"`},
		{dev(`"allowWrite": true`), `nearest known one is "allow_write"`},
		{dev(`"ssl_verify": true`), `nearest known one is "verify_ssl"`},
		{dev(`"Production": true`), `nearest known one is "production"`},

		{`{"systems": {"DEV": {}}}`, `system "DEV": field "url" is missing`},
		{devURL("dev.example:44300"), `field "url": expected "https://host:port"`},
		{devURL("https://dev.example:443000"), `field "url": expected "https://host:port"`},
		{devURL("https://anna:hunter2@dev.example"), "holds credentials"},
		{devURL("https://anna:hunter2/%@dev.example"), "holds credentials"},
		{devURL("https://dev.example/sap/bc/adt"), "holds a path"},
		{devURL("https://dev.example?sap-password=hunter2"), "holds a path or parameters"},
		{dev(`"proxy": "anna:hunter2@proxy"`), `field "proxy": expected`},
		{dev(`"client": 1000`), `field "client": expected up to three digits`},
		{dev(`"language": "German"`), `field "language": expected`},
		{dev(`"username": "A:hunter2"`), "cannot hold a colon"},
		{dev(`"password": 1234`), `field "password": expected a text in quotes, found a number`},
		{dev(`"password": "hunter2\ufffd"`), "a character that was lost"},
		{dev(`"password": "hunter2"`), `field "username" is missing`},
		{dev(`"password_env": "%hunter2%"`), "without $ or %"},
		{dev(`"password": "hunter2", "password_env": "A"`), "keep one"},
		{dev(`"allow_write": "true"`), `system "DEV": field "allow_write": expected true or false`},
		{dev(`"timeout": 0`), `field "timeout": must be a whole number from 1 to 3600`},
		{dev(`"timeout": 1.5`), "must be a whole number"},
		{dev(`"max_parallel": "8"`), "without quotes"},
		{dev(`"write_packages": "Z*"`), "expected a list"},
		{dev(`"deny_tables": ["A", "B,C"]`), "entry 2: expected one name or pattern"},
		{dev(`"allow_tables": ["USR*"]`), "entry 1: expected a whole name"},
		{dev(`"deny_tables": [null]`), "entry 1: expected one name or pattern"},
	} {
		path := save(t, c.content)
		_, err := config.Load(path)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.120s\ngot  %v\nwant %s, with the path and no password", c.content, err, c.want)
		}
	}
}

func TestAFileCutOffAnywhereIsRefused(t *testing.T) {
	whole := dev(`"username": "Jörg\u00e4\\", "timeout": 10, "cache": true, "deny_tables": ["A"]`)
	path := save(t, "")
	for end := range len(whole) {
		if err := os.WriteFile(path, []byte(whole[:end]), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(path); err == nil {
			t.Errorf("%s was accepted", whole[:end])
		}
	}
}

func TestMissingFile(t *testing.T) {
	if _, err := config.Load(filepath.Join(t.TempDir(), "none.json")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestExampleFile(t *testing.T) {
	systems := load(t, "../../systems.example.json")
	if len(systems) != 3 || !systems[0].AllowWrite || systems[1].AllowData || systems[2].AllowWrite {
		t.Errorf("want DEV writable, PRD without data and QAS read-only, got %+v", systems)
	}
}

func TestLargestFileIsRead(t *testing.T) {
	content := dev(`"username": "ME", "password": "x"`)
	if systems := load(t, save(t, strings.Repeat(" ", 1<<20-len(content))+content)); len(systems) != 1 {
		t.Errorf("got %d systems", len(systems))
	}
}
