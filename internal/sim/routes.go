package sim

import (
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// route is one method of one resource.
type route struct {
	method   string
	path     string   // below /sap/bc/adt/; a {placeholder} stands for one segment
	produces []string // the media types that Accept must cover, best first
	consumes []string // the media types that Content-Type must name; none means any
	handle   func(*call) (reply, error)
	listed   *collection // the resource's entry in the discovery document

	optionalBody bool // a request without a body needs no Content-Type
}

// routeTable lists what this system serves. The first match wins.
func (s *System) routeTable() []route {
	return slices.Concat(
		s.discoveryRoutes(),
		s.systemInfoRoutes(),
		s.objectRoutes(),
		s.versionRoutes(),
		s.packageRoutes(),
		s.writeRoutes(),
		s.deletionRoutes(),
		s.formRoutes(),
		s.activationRoutes(),
		s.transportRoutes(),
		s.nodeStructureRoutes(),
		s.searchRoutes(),
		s.outlineRoutes(),
		s.textElementRoutes(),
		s.checkRoutes(),
		s.atcRoutes(),
		s.apiReleaseRoutes(),
		s.dataPreviewRoutes(),
		s.elementInfoRoutes(),
		s.whereUsedRoutes(),
		s.prettyPrinterRoutes(),
		s.classRunRoutes(),
		s.unitTestRoutes(),
		s.testRunRoutes(),
		s.debuggerRoutes(),
		s.dumpRoutes(),
		s.traceRoutes(),
		s.sqlTraceRoutes(),
	)
}

func (c *call) route() (reply, error) {
	if slices.ContainsFunc(c.system.options.Unauthorized, func(p string) bool { return strings.HasPrefix(c.path, adtRoot+"/"+p) }) {
		return reply{}, refuse(http.StatusForbidden, "ExceptionResourceNoAccess", "You are not authorized to access %s", c.path)
	}
	method := c.request.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	known := false
	for _, r := range c.system.routes {
		names, ok := matchPath(r.path, strings.TrimPrefix(c.path, adtRoot+"/"))
		known = known || ok
		if !ok || r.method != method {
			continue
		}
		c.names = names
		if err := c.negotiate(r); err != nil {
			return reply{}, err
		}
		return r.handle(c)
	}
	switch {
	case known:
		return reply{}, unsupportedMethod(method)
	case c.system.is750():
		return reply{}, notFound("Resource  %s does not exist.", c.path)
	}
	return textReply(http.StatusNotFound, "No suitable resource found"), nil
}

func unsupportedMethod(method string) *exception {
	return refuse(http.StatusMethodNotAllowed, "ExceptionMethodNotSupported", "Resource controller does not support method %s", method)
}

// matchPath compares a path that still has its escapes with a pattern, so the
// slashes of a namespace match a placeholder only when they are escaped.
func matchPath(pattern, path string) (names map[string]string, ok bool) {
	for more := true; more; {
		var want, got string
		var longer bool
		want, pattern, more = strings.Cut(pattern, "/")
		got, path, longer = strings.Cut(path, "/")
		if more != longer {
			return nil, false
		}
		if !strings.HasPrefix(want, "{") {
			if want != got {
				return nil, false
			}
			continue
		}
		name, err := url.PathUnescape(got)
		if err != nil || name == "" {
			return nil, false
		}
		if names == nil {
			names = map[string]string{}
		}
		names[strings.Trim(want, "{}")] = strings.ToUpper(name)
	}
	return names, true
}

func (c *call) negotiate(r route) error {
	sent := c.request.Header.Get("Content-Type")
	omitted := r.optionalBody && c.body == ""
	if len(r.consumes) > 0 && !omitted && !slices.ContainsFunc(r.consumes, func(t string) bool { return covers(sent, t) }) {
		return refuse(http.StatusUnsupportedMediaType, "ExceptionUnsupportedMediaType",
			"Unsupported Media Type. Supported Media Types: %s", strings.Join(r.consumes, ", "))
	}
	if len(r.produces) == 0 {
		return nil
	}
	accept := strings.Join(c.request.Header.Values("Accept"), ",")
	if accept == "" {
		return refuse(http.StatusBadRequest, "ExceptionResourceBadRequest", "Request could not be understood: Accept header missing")
	}
	for wanted := range strings.SplitSeq(accept, ",") {
		if i := slices.IndexFunc(r.produces, func(t string) bool { return covers(wanted, t) }); i >= 0 {
			c.mediaType = r.produces[i]
			return nil
		}
	}
	return notAcceptable(r.produces...)
}

func notAcceptable(served ...string) *exception {
	return refuse(http.StatusNotAcceptable, "ExceptionResourceNotAcceptable",
		"The message content is not acceptable. Accepted content types: %s", strings.Join(served, ", "))
}

// covers reports whether a media range includes a type. The parameter that
// tells a feed from an entry counts; application/xml is no wildcard.
func covers(mediaRange, mediaType string) bool {
	wanted, wantedParams, err := mime.ParseMediaType(mediaRange)
	if err != nil || wantedParams["q"] == "0" {
		return false
	}
	served, servedParams, _ := mime.ParseMediaType(mediaType)
	if family, ok := strings.CutSuffix(wanted, "/*"); ok {
		return family == "*" || strings.HasPrefix(served, family+"/")
	}
	return wanted == served && wantedParams["type"] == servedParams["type"]
}
