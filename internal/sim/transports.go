package sim

import (
	"encoding/xml"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	requestsPath     = "cts/transportrequests"
	nsOrganizer      = "http://www.sap.com/cts/adt/tm"
	createDataName   = "com.sap.adt.CreateCorrectionRequest"
	requestTextLimit = 60
)

func (s *System) transportRoutes() []route {
	organizerMedia, data := adtMedia("transportorganizer.v1"), []string{mediaASX}
	listed := func(title, term string, accepts ...string) *collection {
		return &collection{workspace: "Change and Transport System", title: title, term: term, scheme: categories + "cts", accepts: accepts}
	}
	management := listed("Transport Management", "transportmanagement", organizerMedia...)
	management.templates = []template{{rel: categories + requestsPath, path: requestsPath + "{?targets}"}}
	routes := []route{
		{
			method: http.MethodPost, path: "cts/transportchecks", produces: data, consumes: data, handle: s.checkTransport,
			listed: listed("Transport Checks", "transportchecks"),
		},
		{
			method: http.MethodPost, path: "cts/transports", produces: []string{mediaText, mediaASX}, consumes: data, handle: s.createCorrection,
			listed: listed("Transports", "transports", mediaASX+"; charset=UTF-8; dataname="+createDataName),
		},
		{method: http.MethodGet, path: requestsPath, produces: adtMedia("transportorganizertree.v1"), handle: s.listRequests, listed: management},
		// SAP's own tools label this XML as plain text.
		{method: http.MethodPost, path: requestsPath, produces: organizerMedia, consumes: []string{organizerMedia[0], mediaText}, handle: s.newRequest},
		{method: http.MethodGet, path: requestsPath + "/{number}", produces: organizerMedia, handle: s.readRequest},
		{method: http.MethodDelete, path: requestsPath + "/{number}", handle: s.deleteRequest},
		{method: http.MethodPost, path: requestsPath + "/{number}/{action}", produces: organizerMedia, handle: s.release},
	}
	if !s.is750() {
		routes = append(routes, route{
			method: http.MethodGet, path: requestsPath + "/searchconfiguration/configurations", produces: adtMedia("configurations.v1"),
			handle: listSavedSearches, listed: listed("Transport Search Configurations", "transportconfigurations"),
		})
	}
	for i := range routes {
		routes[i].handle = s.inTurn(routes[i].handle)
	}
	return routes
}

// transportData is the body of a transport check and of a new workbench request.
type transportData struct {
	XMLName   xml.Name `xml:"http://www.sap.com/abapxml abap"`
	Package   string   `xml:"values>DATA>DEVCLASS"`
	Operation string   `xml:"values>DATA>OPERATION"`
	URI       string   `xml:"values>DATA>URI"`
	Text      string   `xml:"values>DATA>REQUEST_TEXT"`
}

// createCorrection makes a workbench request, whose target follows from a package.
func (s *System) createCorrection(c *call) (reply, error) {
	_, version, named := strings.Cut(c.request.Header.Get("Content-Type"), "dataname="+createDataName)
	if !named {
		return reply{}, refuse(http.StatusUnsupportedMediaType, "ExceptionUnsupportedMediaType", "Unsupported Media Type")
	}
	var wanted transportData
	if err := c.decode(&wanted); err != nil {
		return reply{}, err
	}
	p := s.repo.get(packageKind.name, wanted.Package)
	if p == nil {
		return reply{}, refuse(http.StatusInternalServerError, "ExceptionResourceCreationFailure", "Specify a package that exists")
	}
	r, err := s.openRequest(TransportRequest{Owner: c.session.user, Description: wanted.Text, Target: targetOf(p), Tasks: []Task{{}}})
	switch {
	case err != nil:
		return reply{}, err
	case strings.HasPrefix(version, ".v1"):
		return c.data("com.sap.adt.CorrectionRequestResult", leaf("TRKORR", r.Number))
	}
	return textReply(http.StatusOK, "/com.sap.cts/object_record/"+r.Number), nil
}

// newRequest makes a request of any type, with the target that is asked for.
func (s *System) newRequest(c *call) (reply, error) {
	var body struct {
		XMLName xml.Name `xml:"http://www.sap.com/cts/adt/tm root"`
		Action  string   `xml:"http://www.sap.com/cts/adt/tm useraction,attr"`
		Request struct {
			Description string `xml:"http://www.sap.com/cts/adt/tm desc,attr"`
			Type        string `xml:"http://www.sap.com/cts/adt/tm type,attr"`
			Target      string `xml:"http://www.sap.com/cts/adt/tm target,attr"`
			Tasks       []struct {
				Owner string `xml:"http://www.sap.com/cts/adt/tm owner,attr"`
			} `xml:"http://www.sap.com/cts/adt/tm task"`
		} `xml:"http://www.sap.com/cts/adt/tm request"`
	}
	if err := c.decode(&body); err != nil {
		return reply{}, err
	}
	wanted := TransportRequest{Owner: c.session.user, Description: body.Request.Description, Type: body.Request.Type, Target: body.Request.Target}
	switch {
	case s.is750() || body.Action != "newrequest":
		return reply{}, unsupportedAction(body.Action)
	case !slices.ContainsFunc(requestCategories, func(c requestCategory) bool { return c.requestType == wanted.Type }):
		return reply{}, organizerError("Request type %s is not valid", wanted.Type)
	case !slices.Contains([]string{"", "LOCAL", transportTarget}, wanted.Target):
		return reply{}, organizerError("Target '%s' does not exist", wanted.Target)
	}
	for _, task := range body.Request.Tasks {
		if !s.sessions.knows(task.Owner) {
			return reply{}, organizerError("User %s does not exist in the system (or locked)", task.Owner)
		}
		wanted.Tasks = append(wanted.Tasks, Task{Owner: task.Owner})
	}
	r, err := s.openRequest(wanted)
	if err != nil {
		return reply{}, err
	}
	c.header.Set("Location", requestURI(r.Number))
	answer, err := c.xml(el("tm:root", "tm:useraction", body.Action, "xmlns:tm", nsOrganizer).add(s.requestElement(r)))
	answer.status = http.StatusCreated
	return answer, err
}

func (s *System) openRequest(wanted TransportRequest) (*TransportRequest, error) {
	if length := utf8.RuneCountInString(wanted.Description); length == 0 || length > requestTextLimit {
		return nil, invalidData("Enter a short description of up to %d characters", requestTextLimit)
	}
	s.meter.change()
	return s.addRequest(wanted), nil
}

func unsupportedAction(action string) *exception {
	return organizerError("user action %s is not supported", action)
}

// deleteRequest deletes a request with its tasks, or one task.
func (s *System) deleteRequest(c *call) (reply, error) {
	number := c.names["number"]
	r, task := s.organizer.find(number)
	switch {
	case r == nil:
		return reply{}, nil // SAP does not notice
	case !modifiable(r.Status) || task != nil && !modifiable(task.Status):
		return reply{}, alreadyReleased(number)
	case r.locksEntries() && len(r.entries()) > 0 && (task == nil || len(task.Entries) > 0):
		return reply{}, organizerError("Request/task %s cannot be deleted because it contains locked objects", number)
	case task != nil:
		r.Tasks = slices.DeleteFunc(r.Tasks, func(t Task) bool { return t.Number == number })
	default:
		s.organizer.requests = slices.DeleteFunc(s.organizer.requests, func(other *TransportRequest) bool { return other == r })
	}
	s.meter.change()
	return reply{}, nil
}
