package sim

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	adtRoot       = "/sap/bc/adt"
	logoffPath    = "/sap/public/bc/icf/logoff"
	contextCookie = "sap-contextid"
	tokenHeader   = "X-CSRF-Token"
	maxBody       = 64 << 20
)

// call is one request on its way through the system.
type call struct {
	system  *System
	request *http.Request
	path    string // as sent, with its escapes
	query   url.Values
	body    string
	header  http.Header // of the reply

	session   *session
	context   *statefulContext  // nil outside a stateful context
	names     map[string]string // the route's {placeholders}, decoded, in upper case
	mediaType string            // negotiated for the reply
}

// ServeHTTP answers one request.
func (s *System) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		textReply(http.StatusBadRequest, "400 Bad Request").write(w)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.running, cancel)()

	c := &call{
		system: s, request: r.WithContext(ctx), path: r.URL.EscapedPath(), query: r.URL.Query(),
		body: string(body), header: w.Header(),
	}
	answer, delivered := c.measure()
	if !delivered {
		panic(http.ErrAbortHandler) // net/http's way to cut a connection
	}
	answer.write(w)
}

// measure serves a call under the eyes of the statistics. They are complete
// before the client sees the reply, so a test never has to wait for them.
func (c *call) measure() (answer reply, delivered bool) {
	visit := c.system.meter.begin(c)
	defer func() {
		status := 0
		if delivered {
			status = answer.code()
		}
		c.system.meter.end(visit, status)
	}()
	if !c.sleep(time.Duration(c.system.latency.Load())) {
		return reply{}, false
	}
	if fault := c.system.faults.match(c.request.Method, c.path); fault != nil {
		return fault.apply(c)
	}
	return c.serve(), true
}

// sleep reports false if the client left or the system closed meanwhile.
func (c *call) sleep(d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-c.request.Context().Done():
		return false
	}
}

// serve is SAP's web layer: services, logon, contexts and CSRF.
func (c *call) serve() reply {
	s := c.system
	switch {
	case c.path == logoffPath:
		return c.logOff()
	case !strings.HasPrefix(c.path, adtRoot+"/"):
		return errorPage(http.StatusNotFound, "Service cannot be reached", "404 Not found", "The service does not exist.")
	case s.options.ServiceInactive:
		return errorPage(http.StatusForbidden, "Service cannot be reached", "403 Forbidden", "The service is not active.")
	}

	if id := c.cookie(contextCookie); id != "" && id != "0" {
		if c.context = s.sessions.context(id); c.context == nil {
			return c.sessionTimedOut()
		}
	}
	if refusal, ok := c.logOn(); !ok {
		return refusal
	}
	if c.context != nil {
		return c.serveInContext()
	}
	if refusal, ok := c.checkToken(); !ok {
		return refusal
	}
	if c.stateful() && !s.options.IgnoresStateful {
		c.context = s.sessions.openContext(c.session)
		c.setCookie(&http.Cookie{Name: contextCookie, Value: c.context.id, Path: adtRoot})
	}
	return c.dispatch()
}

func (c *call) serveInContext() reply {
	select {
	case c.context.turn <- struct{}{}:
		defer func() { <-c.context.turn }()
	case <-c.request.Context().Done():
		return textReply(http.StatusServiceUnavailable, "503 Service Unavailable")
	}
	sessions := c.system.sessions
	if c.context.session != c.session || sessions.context(c.context.id) == nil {
		return c.sessionTimedOut()
	}
	if !c.stateful() {
		defer sessions.endContext(c.context)
		c.dropCookie(contextCookie, adtRoot)
	}
	if refusal, ok := c.checkToken(); !ok {
		return refusal
	}
	return c.dispatch()
}

func (c *call) stateful() bool {
	return c.request.Header.Get("X-sap-adt-sessiontype") == "stateful"
}

// logOn finds the caller's security session, or opens one by certificate,
// ticket or password.
func (c *call) logOn() (refusal reply, ok bool) {
	s := c.system
	client := cmp.Or(c.query.Get("sap-client"), c.request.Header.Get("sap-client"), s.options.Client)
	vouched := c.vouchedUser()
	if id := c.cookie(s.sessionCookie()); id != "" && client == s.options.Client {
		if c.session = s.sessions.session(id); c.session != nil {
			return reply{}, true
		}
		if s.options.LogonPageAfterExpiry && vouched == "" {
			return logonForm(), false
		}
	}
	name, password, sent := c.request.BasicAuth()
	switch {
	case !sent && vouched == "":
		return c.unauthorized(), false
	case client != s.options.Client: // users exist per client
	case vouched != "":
		c.session = s.sessions.signOn(vouched)
	default:
		c.session = s.sessions.logOn(name, password)
	}
	s.meter.logon(c.session != nil)
	if c.session == nil {
		return c.unauthorized(), false
	}
	c.setCookie(&http.Cookie{Name: "sap-usercontext", Value: "sap-client=" + client, Path: "/"})
	c.setCookie(&http.Cookie{Name: s.sessionCookie(), Value: c.session.id, Path: "/", HttpOnly: true})
	return reply{}, true
}

func (c *call) logOff() reply {
	name := c.system.sessionCookie()
	c.system.sessions.logOff(c.cookie(name))
	c.dropCookie(name, "/")
	return errorPage(http.StatusOK, "Logoff", "Goodbye", "You have been logged off.")
}

func (c *call) readOnly() bool {
	return c.request.Method == http.MethodGet || c.request.Method == http.MethodHead
}

func (c *call) checkToken() (refusal reply, ok bool) {
	token := c.request.Header.Get(tokenHeader)
	switch {
	case c.readOnly() || token == c.session.token:
		return reply{}, true
	case c.system.options.StaleTokenAs401:
		return c.unauthorized(), false
	}
	c.header.Set(tokenHeader, "Required")
	return textReply(http.StatusForbidden, "CSRF token validation failed"), false
}

// dispatch runs the resource. A read that succeeds hands out the token on request.
func (c *call) dispatch() reply {
	answer, err := c.route()
	c.system.traceADT(c)
	if err != nil {
		return c.refusal(err)
	}
	if c.readOnly() && answer.code() < http.StatusBadRequest && strings.EqualFold(c.request.Header.Get(tokenHeader), "fetch") {
		c.header.Set(tokenHeader, c.session.token)
	}
	return answer
}

func (s *System) sessionCookie() string {
	return "SAP_SESSIONID_" + s.options.SID + "_" + s.options.Client
}

// cookie returns the first cookie of that name, as SAP does.
func (c *call) cookie(name string) string {
	if cookie, err := c.request.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func (c *call) setCookie(cookie *http.Cookie) {
	cookie.Secure = c.system.options.SecureCookies || c.request.TLS != nil
	c.header.Add("Set-Cookie", cookie.String())
}

func (c *call) dropCookie(name, path string) {
	c.setCookie(&http.Cookie{Name: name, Value: "0", Path: path, Expires: time.Date(1980, 1, 1, 0, 0, 1, 0, time.UTC)})
}

// parameter returns a query parameter that the resource cannot do without.
func (c *call) parameter(name string) (string, error) {
	if value := c.query.Get(name); value != "" {
		return value, nil
	}
	return "", missingParameter(name)
}
