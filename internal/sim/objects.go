package sim

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var workspaces = map[string]string{
	sourceLibrary: "Source Library", dictionary: "Dictionary", dataServices: "Core Data Services",
	otherObjects: "Others", packageKind.category: "Package",
}

// objectHandler serves a resource of an object that exists.
type objectHandler func(*call, *object) (reply, error)

// objectRoutes are the resources of every kind that has source.
func (s *System) objectRoutes() []route {
	var routes []route
	for _, k := range kinds {
		if !k.hasSource() || !s.serves(k) {
			continue
		}
		get := func(path string, produces []string, handle objectHandler) {
			routes = append(routes, route{
				method: http.MethodGet, path: k.collection + "/{name}" + path, produces: produces, handle: s.withObject(k, handle),
			})
		}
		get("/source/main", []string{mediaText}, readSource)
		get("", s.mediaOf(k), s.metadata)
		switch k {
		case classKind:
			get("/includes/{part}", []string{mediaText}, readSource)
		case includeKind, groupIncludeKind:
			get("/mainprograms", adtMedia("programs.includes.mainprograms"), s.listMainPrograms)
		}
		if !k.inGroup() {
			routes = append(routes, s.collectionRoute(k))
		}
	}
	return routes
}

// collectionRoute announces a kind. A collection cannot be listed.
func (s *System) collectionRoute(k *kind) route {
	listed := &collection{
		workspace: workspaces[k.category], title: k.label, accepts: s.mediaOf(k),
		term: k.term, scheme: "http://www.sap.com/" + k.scheme,
	}
	if k == groupKind {
		listed.templates = []template{{
			categories + "functiongroups/functionmodules", "functions/groups/{groupname}/fmodules", s.mediaOf(moduleKind)[0],
		}}
	}
	return route{method: http.MethodGet, path: k.collection, listed: listed, handle: func(*call) (reply, error) {
		return reply{}, missingParameter(strings.ToLower(strings.ReplaceAll(k.label, " ", "")) + "name")
	}}
}

func (s *System) withObject(k *kind, handle objectHandler) func(*call) (reply, error) {
	return func(c *call) (reply, error) {
		o := s.lookUp(k, c.names)
		switch {
		case o != nil:
			return handle(c, o)
		case k == includeKind:
			return reply{}, notFound("I::000").keyed("", "000") // SAP has no text for this one
		}
		return reply{}, notFound("%s %s does not exist", k.label, c.names["name"])
	}
}

// lookUp finds the object that the placeholders of a kind's path name.
func (s *System) lookUp(k *kind, names map[string]string) *object {
	o := s.repo.get(k.name, names["name"])
	if o == nil || o.group != names["group"] && (k != moduleKind || !s.options.IgnoresGroup) {
		return nil
	}
	// 7.50 has no resource for tables, but reads them as structures.
	if o.kind == k || o.kind == tableKind && k == structureKind && s.is750() {
		return o
	}
	return nil
}

// part names the source that the path points at.
func (c *call) part() string { return cmp.Or(strings.ToLower(c.names["part"]), mainPart) }

func readSource(c *call, o *object) (reply, error) {
	part := c.part()
	version, err := c.version()
	if err != nil {
		return reply{}, err
	}
	r := o.source(part, version)
	if r == nil {
		return reply{}, notFound("Include %s of class %s does not exist", part, o.name)
	}
	c.header.Set("ETag", r.etag())
	c.header.Set("Last-Modified", r.changedAt.Format(http.TimeFormat))
	if c.request.Header.Get("If-None-Match") == r.etag() {
		return reply{status: http.StatusNotModified}, nil
	}
	return textReply(http.StatusOK, crlf(c.system.spelled(o, r.text))), nil
}

var (
	tableAnnotation = regexp.MustCompile(`(?im)^@AbapCatalog\.(tableCategory|deliveryClass|dataMaintenance)\b.*\n`)
	oldDialect      = strings.NewReplacer("define table", "define type", "define structure", "define type", "enhancement.category", "enhancementCategory")
)

// spelled gives a source the release's dialect. 7.50 has DDL for structures only.
func (s *System) spelled(o *object, text string) string {
	if !s.is750() || o.kind != tableKind && o.kind != structureKind {
		return text
	}
	return oldDialect.Replace(tableAnnotation.ReplaceAllString(text, ""))
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func (c *call) version() (string, error) {
	switch version := c.query.Get("version"); version {
	case "", Active, Inactive, "workingArea":
		return version, nil
	default:
		return "", invalidData("Version %s is not valid", version)
	}
}

// target is what a URI in a request points at.
type target struct {
	kind         *kind
	name, group  string
	object       *object // nil if it does not exist
	part         string
	context      string // the URI of an include's main program
	line, column int    // line 0 without a position
}

// resolve reads the URI of an object or of one of its sources.
func (s *System) resolve(uri string) (target, error) {
	parsed, err := url.Parse(uri)
	if err != nil {
		return target{}, unmappedURI()
	}
	path, ok := strings.CutPrefix(parsed.EscapedPath(), adtRoot+"/")
	if !ok {
		return target{}, unmappedURI()
	}
	t := target{part: mainPart, context: parsed.Query().Get("context")}
	for field := range strings.SplitSeq(parsed.Fragment, ";") {
		if position, ok := strings.CutPrefix(field, "start="); ok {
			line, column, _ := strings.Cut(position, ",")
			t.line, _ = strconv.Atoi(line)
			t.column, _ = strconv.Atoi(column)
		}
	}
	for _, k := range kinds {
		names, ok := matchPath(k.collection+"/{name}", strings.TrimSuffix(path, "/source/main"))
		if !ok && k == classKind {
			if names, ok = matchPath(k.collection+"/{name}/includes/{part}", path); ok {
				t.part = strings.ToLower(names["part"])
			}
		}
		if ok && s.serves(k) && k.mayHave(t.part) {
			t.kind, t.name, t.group, t.object = k, names["name"], names["group"], s.lookUp(k, names)
			return t, nil
		}
	}
	return target{}, unmappedURI()
}

// reference is an element that points at an object.
func (s *System) reference(name string, o *object) *element {
	return el(name, "adtcore:uri", s.uri(o), "adtcore:type", o.kind.adtType, "adtcore:name", o.name)
}

func (s *System) packageRef(name string) *element {
	return s.reference("adtcore:packageRef", &object{kind: packageKind, name: name})
}

func objectReferences() *element { return el("adtcore:objectReferences", "xmlns:adtcore", nsCore) }
