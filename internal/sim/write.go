package sim

import (
	"encoding/xml"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/abap"
)

// writeRoutes create, lock, save and delete objects and packages.
func (s *System) writeRoutes() []route {
	var routes []route
	for _, k := range kinds {
		if !s.serves(k) || !k.hasSource() && k != packageKind {
			continue
		}
		add := func(method, path string, handle objectHandler, consumes ...string) {
			routes = append(routes, route{
				method: method, path: k.collection + "/{name}" + path, consumes: consumes, handle: s.inTurn(s.withObject(k, handle)),
			})
		}
		routes = append(routes, s.createRoute(k))
		add(http.MethodPost, "", s.lockAction)
		add(http.MethodDelete, "", s.deleteObject)
		if k != packageKind {
			add(http.MethodPut, "/source/main", s.saveAs(k), mediaText)
		}
		if k == classKind {
			add(http.MethodPut, "/includes/{part}", s.saveAs(k), mediaText)
			add(http.MethodPost, "/includes", s.createDescribedInclude, adtMedia("oo.classincludes")...)
			add(http.MethodPost, "/includes/{part}", func(c *call, o *object) (reply, error) { return s.createInclude(c, o, c.part()) })
		}
	}
	return routes
}

// inTurn runs a handler while nothing else changes the system.
func (s *System) inTurn(handle func(*call) (reply, error)) func(*call) (reply, error) {
	return func(c *call) (reply, error) {
		s.changing.Lock()
		defer s.changing.Unlock()
		return handle(c)
	}
}

// commit records a change in a transport request and stores the objects.
// Everything else that can refuse the change must come before it.
func (s *System) commit(c *call, o *object, members ...*object) error {
	if err := s.record(c, o); err != nil {
		return err
	}
	s.repo.put(o)
	for _, member := range members {
		s.repo.put(member)
	}
	s.meter.change()
	return nil
}

// saveAs stores a draft through the resource of a kind.
func (s *System) saveAs(k *kind) objectHandler {
	return func(c *call, o *object) (reply, error) {
		if err := c.checkHandle(o); err != nil {
			return reply{}, err
		}
		part := c.part()
		if !k.mayHave(part) {
			return reply{}, notFound("Include %s of class %s does not exist", part, o.name)
		}
		if o.source(part, "") == nil {
			return reply{}, refuse(http.StatusInternalServerError, "ExceptionResourceSaveFailure",
				"%s%sCCAU does not have any inactive version", o.name, strings.Repeat("=", max(0, 30-len(o.name))))
		}
		saved := o.withDraft(part, c.body, c.session.user)
		saved.kind = k // a table that is saved as a structure becomes one
		if err := checkSavable(k, saved.source(part, Inactive)); err != nil {
			return reply{}, err
		}
		if err := s.commit(c, saved); err != nil || k != moduleKind {
			return reply{}, err
		}
		return textReply(http.StatusOK, crlf(saved.source(part, Inactive).text)), nil
	}
}

var parameterBlock = regexp.MustCompile(`(?im)^\*"[*"\s]*(local interface|global interface|importing|exporting|changing|tables|exceptions|raising)\b`)

// checkSavable refuses the few sources that SAP does not even store. ABAP with
// syntax errors is not among them.
func checkSavable(k *kind, r *revision) error {
	long := slices.IndexFunc(abap.Lines(r.text), func(line string) bool { return utf8.RuneCountInString(line) > maxLineLength })
	switch {
	case k.language == abapSource && long >= 0:
		return refuse(http.StatusBadRequest, "ExceptionResourceBadRequest", "Line %d is longer than %d characters", long+1, maxLineLength)
	case k == moduleKind && parameterBlock.MatchString(r.text):
		return refuse(http.StatusBadRequest, "ExceptionResourceScanDuringSaveFailure", "Parameter comment blocks are not allowed").keyed("FUNC_ADT", "028")
	case (k == tableKind || k == structureKind) && len(syntaxErrors(k.language, r)) > 0:
		// The type of the exception is misleading in SAP too.
		return refuse(http.StatusBadRequest, "ExceptionResourceAlreadyExists", "Can't save due to errors in source; execute check for details").
			keyed("SBD_MESSAGES", "007")
	}
	return nil
}

func (s *System) createDescribedInclude(c *call, class *object) (reply, error) {
	var include struct {
		XMLName xml.Name `xml:"http://www.sap.com/adt/oo/classes abapClassInclude"`
		Type    string   `xml:"http://www.sap.com/adt/oo/classes includeType,attr"`
	}
	if err := c.decode(&include); err != nil {
		return reply{}, err
	}
	return s.createInclude(c, class, include.Type)
}

func (s *System) createInclude(c *call, class *object, part string) (reply, error) {
	if err := c.checkHandle(class); err != nil {
		return reply{}, err
	}
	switch {
	case !classKind.mayHave(part):
		return reply{}, invalidData("Include type %s is not valid", part)
	case class.source(part, "") != nil:
		return reply{}, refuse(http.StatusInternalServerError, "ExceptionResourceCreationFailure", "Include %s of class %s already exists", part, class.name)
	}
	return reply{status: http.StatusCreated}, s.commit(c, class.withDraft(part, includeSkeletons[part], c.session.user))
}
