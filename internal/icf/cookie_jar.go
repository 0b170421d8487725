package icf

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	sessionCookiePrefix = "SAP_SESSIONID_" // followed by <SID>_<client>
	tokenCookiePrefix   = "sap-XSRF_"
	contextCookie       = "sap-contextid"
	ticketCookie        = "MYSAPSSO2"
)

// jar holds a security session's cookies, one value for each name whatever its
// path: of two session cookies SAP would use the first, which is the stale one.
// It never holds a context's cookie, since a stateless request that carries one
// ends the context.
type jar map[string]*http.Cookie

// setCookies returns a reply's cookies, with nil for one that it deletes. SAP
// deletes a name for several paths in the reply that sets it, so a value wins.
func setCookies(header http.Header) map[string]*http.Cookie {
	cookies := map[string]*http.Cookie{}
	for _, cookie := range (&http.Response{Header: header}).Cookies() {
		if !isDeletion(cookie) {
			cookies[cookie.Name] = cookie
		} else if _, set := cookies[cookie.Name]; !set {
			cookies[cookie.Name] = nil
		}
	}
	return cookies
}

func isDeletion(cookie *http.Cookie) bool {
	expired := cookie.MaxAge < 0 || cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now())
	return expired || cookie.Value == "" || cookie.Name == contextCookie && cookie.Value == "0"
}

func setsSecureSession(header http.Header) bool {
	for name, cookie := range setCookies(header) {
		essential := isSession(name) || strings.HasPrefix(name, tokenCookiePrefix)
		if essential && cookie != nil && cookie.Secure {
			return true
		}
	}
	return false
}

func (j jar) update(cookies map[string]*http.Cookie) {
	for name, cookie := range cookies {
		if cookie == nil || name == contextCookie {
			delete(j, name)
		} else {
			j[name] = cookie
		}
	}
}

// header is the Cookie header, for a context unless contextID is empty.
func (j jar) header(contextID string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(j)) {
		value := j[name].Value
		if j[name].Quoted {
			value = `"` + value + `"`
		}
		pairs = append(pairs, name+"="+value)
	}
	if contextID != "" {
		pairs = append(pairs, contextCookie+"="+contextID)
	}
	return strings.Join(pairs, "; ")
}

// session reports whether there is a session cookie, and the SID in its name. A
// browser's cookies can name several systems of one host, and then tell no SID.
func (j jar) session() (sid string, ok bool) {
	for name := range j {
		if rest, found := strings.CutPrefix(name, sessionCookiePrefix); found {
			if ok {
				return "", true
			}
			sid, _, _ = strings.Cut(rest, "_")
			ok = true
		}
	}
	return sid, ok
}

func (j jar) holds(cookie *http.Cookie) bool {
	return j[cookie.Name] != nil && j[cookie.Name].Value == cookie.Value
}

// sameLogon ignores the cookies that a browser changes all the time.
func (j jar) sameLogon(other jar) bool {
	return j.logonCookies().header("") == other.logonCookies().header("")
}

func (j jar) logonCookies() jar {
	found := maps.Clone(j)
	maps.DeleteFunc(found, func(name string, _ *http.Cookie) bool { return name != ticketCookie && !isSession(name) })
	return found
}

func isSession(name string) bool { return strings.HasPrefix(name, sessionCookiePrefix) }
