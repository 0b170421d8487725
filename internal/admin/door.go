package admin

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
)

// door lets in those who have the admin token, or a cookie that was given for it.
type door struct {
	token Token
	// cookie is named after the port, since browsers keep one jar for all ports of a host.
	cookie http.Cookie

	ticket, session purpose
	log             *slog.Logger
}

func newDoor(options Options) *door {
	own := options.Server.MCPURL
	return &door{
		token: options.Token, ticket: ticketTo(own), session: sessionAt(own), log: options.Logger,
		cookie: http.Cookie{Name: "sap-mcp-admin-" + portOf(own), Path: "/api/", HttpOnly: true, SameSite: http.SameSiteStrictMode},
	}
}

var (
	errSignedOut = errors.New(`not signed in: run "sap-mcp open". ` +
		`A script sends "Authorization: Bearer" and the content of ` + tokenFile + " in the state folder")
	errForeignPage = errors.New("requests from another web page are refused")
)

func (d *door) require(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		// A page on another port of this host gets the cookie sent, and an image has no Origin.
		case !slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site")):
			writeProblem(w, failure{http.StatusForbidden, errForeignPage})
		case !d.admits(r):
			w.Header().Set("WWW-Authenticate", `Bearer realm="sap-mcp admin"`)
			writeProblem(w, failure{http.StatusUnauthorized, errSignedOut})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (d *door) admits(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") && d.token.is(strings.TrimSpace(token)) {
		return true
	}
	return slices.ContainsFunc(r.CookiesNamed(d.cookie.Name), func(cookie *http.Cookie) bool {
		return d.token.accepts(d.session, cookie.Value)
	})
}

// signIn redirects in any case, which takes the ticket out of the address bar.
func (d *door) signIn(w http.ResponseWriter, r *http.Request) {
	valid, err := d.token.withdraw(d.ticket, r.URL.Query().Get("ticket"))
	if err != nil {
		d.log.Warn("a link was refused, since it cannot be marked as used", "cause", err)
	}
	if !valid {
		http.Redirect(w, r, "/?link=invalid", http.StatusSeeOther)
		return
	}
	session, err := d.token.issue(d.session, sessionLife)
	if err != nil {
		d.log.Warn("a browser is signed in only until the server stops", "cause", err)
	}
	d.setCookie(w, r, session, int(sessionLife.Seconds()))
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (d *door) signOut(w http.ResponseWriter, r *http.Request) {
	for _, cookie := range r.CookiesNamed(d.cookie.Name) {
		if _, err := d.token.withdraw(d.session, cookie.Value); err != nil {
			writeProblem(w, failure{http.StatusInternalServerError, fmt.Errorf("still signed in: %w", err)})
			return
		}
	}
	d.setCookie(w, r, "", -1)
	w.WriteHeader(http.StatusNoContent)
}

func (d *door) setCookie(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	cookie := d.cookie
	cookie.Value, cookie.MaxAge = value, maxAge
	cookie.Secure = r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https"
	http.SetCookie(w, &cookie)
}
