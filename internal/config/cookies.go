package config

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/bom"
)

const (
	ticketCookie        = "MYSAPSSO2"
	sessionCookiePrefix = "SAP_SESSIONID_" // followed by <SID>_<client>
	adtPath             = "/sap/bc/adt/"
)

var sessionCookie = regexp.MustCompile(`^` + sessionCookiePrefix + `\w{3}_\d{3}$`)

// ReadCookies returns those cookies of the cookie file that are meant for the
// system, sorted by name. No error repeats a cookie.
func (s System) ReadCookies() ([]*http.Cookie, error) {
	data, err := read(s.CookieFile)
	if err != nil {
		return nil, fmt.Errorf(`cannot read "cookie_file": %w`, err)
	}
	cookies, err := parseCookies(bom.Decode(data))
	if err == nil {
		cookies, err = s.ownCookies(cookies)
	}
	if err != nil {
		return nil, fmt.Errorf(`cannot use "cookie_file" %s: %w`, s.CookieFile, err)
	}
	return cookies, nil
}

// ownCookies keeps what a browser would send to ADT. An export may hold the
// logons to every site that the user has visited.
func (s System) ownCookies(all []*http.Cookie) ([]*http.Cookie, error) {
	system, err := url.Parse(s.URL)
	if err != nil {
		return nil, err
	}
	missing := fmt.Errorf("it holds neither %s nor %s<SID>_%s for %s: "+
		"log on to that host and client in a browser and save the cookies again",
		ticketCookie, sessionCookiePrefix, s.Client, system.Hostname())

	kept := map[string]*http.Cookie{}
	for _, cookie := range all {
		if !reaches(cookie, system.Hostname()) || s.ofOtherClient(cookie) {
			continue
		}
		switch damaged, withheld := damage(cookie), withholding(cookie, system); {
		case damaged != nil && logsOn(cookie.Name):
			return nil, fmt.Errorf("the cookie %s %w", cookie.Name, damaged)
		case withheld != nil && logsOn(cookie.Name):
			missing = fmt.Errorf("the cookie %s %w", cookie.Name, withheld)
			continue
		case damaged != nil, withheld != nil:
			continue
		}
		switch rival := kept[cookie.Name]; {
		case rival == nil || narrowness(cookie) > narrowness(rival):
			kept[cookie.Name] = cookie
		case narrowness(cookie) == narrowness(rival) && cookie.Value != rival.Value && logsOn(cookie.Name):
			return nil, fmt.Errorf("%s appears twice, with different values: remove the older one", cookie.Name)
		}
	}

	if !slices.ContainsFunc(slices.Collect(maps.Keys(kept)), logsOn) {
		return nil, missing
	}
	return slices.SortedFunc(maps.Values(kept), func(a, b *http.Cookie) int { return strings.Compare(a.Name, b.Name) }), nil
}

func logsOn(name string) bool { return name == ticketCookie || sessionCookie.MatchString(name) }

func (s System) ofOtherClient(cookie *http.Cookie) bool {
	return strings.HasPrefix(cookie.Name, sessionCookiePrefix) && !strings.HasSuffix(cookie.Name, "_"+s.Client)
}

// reaches goes by domain and path, where the file names them. A domain with a
// leading dot includes its subdomains.
func reaches(cookie *http.Cookie, host string) bool {
	domain, host := strings.ToLower(cookie.Domain), strings.ToLower(host)
	forHost := domain == "" || domain == host || strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain)
	return forHost && strings.HasPrefix(adtPath, strings.TrimSuffix(cookie.Path, "/")+"/")
}

func narrowness(cookie *http.Cookie) int { return len(cookie.Domain) + len(cookie.Path) }

// damage says what went wrong in copying a cookie, if anything.
func damage(cookie *http.Cookie) error {
	switch {
	case cookie.Value == "":
		return errors.New("has no value: save the cookies again")
	case (&http.Cookie{Name: cookie.Name, Value: cookie.Value}).Valid() != nil,
		logsOn(cookie.Name) && strings.ContainsAny(cookie.Value, " ,"):
		return errors.New("holds a space, a quote or another character that it cannot have: copy it again")
	}
	return nil
}

// withholding says why a browser would not send a cookie to its own site, if so.
func withholding(cookie *http.Cookie, system *url.URL) error {
	switch {
	case !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now()):
		return fmt.Errorf("expired on %s: log on in the browser and save the cookies again", utc(cookie.Expires))
	case cookie.Secure && system.Scheme != "https":
		return errors.New(`is marked Secure, so it cannot go over plain HTTP: set "url" to https:// with the system's HTTPS port`)
	}
	return nil
}
