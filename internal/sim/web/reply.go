package web

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// Media types, and their parts.
const (
	MediaXML       = "application/xml"
	MediaText      = "text/plain"
	MediaHTML      = "text/html"
	MediaASX       = "application/vnd.sap.as+xml"
	MediaADT       = "application/vnd.sap.adt."
	MediaAtom      = "application/atom+xml"
	MediaAtomEntry = MediaAtom + ";type=entry"
	MediaFeed      = MediaAtom + ";type=feed"
	UTF8Param      = "; charset=utf-8"
)

// Reply is a complete answer. The zero value is 200 without a body.
type Reply struct {
	Status      int
	ContentType string
	Body        string
}

// TextReply answers with plain text.
func TextReply(status int, text string) Reply {
	return Reply{status, MediaText + UTF8Param, text}
}

// XML answers in the media type that was negotiated.
func (c *Call) XML(root *Element) (Reply, error) {
	return Reply{ContentType: c.MediaType + UTF8Param, Body: root.document()}, nil
}

// Data answers with serialised ABAP data.
func (c *Call) Data(dataName string, values ...*Element) (Reply, error) {
	return Reply{ContentType: MediaASX + UTF8Param + "; dataname=" + dataName, Body: ASX(values...).document()}, nil
}

// Exception is a refusal by an ADT resource.
type Exception struct { //nolint:errname // ADT's own word
	status    int
	Namespace string // com.sap.adt by default
	id        string
	SubType   string
	Message   string
	t100      []string // message class, number and up to four values
	CorrNr    string   // the request that is in the way
	more      []string // further properties, as pairs of key and value
}

func (e *Exception) Error() string { return e.Message }

// Refuse returns an exception with a status, a type and a message.
func Refuse(status int, id, format string, args ...any) *Exception {
	return &Exception{status: status, id: id, Message: fmt.Sprintf(format, args...)}
}

// Keyed adds the key of the message in table T100.
func (e *Exception) Keyed(class, number string, values ...string) *Exception {
	e.t100 = append([]string{class, number}, values...)
	return e
}

// With adds a property.
func (e *Exception) With(key, value string) *Exception {
	e.more = append(e.more, key, value)
	return e
}

// SubTyped adds the subtype by which clients tell exceptions of one type apart.
func (e *Exception) SubTyped(subType string) *Exception {
	e.SubType = subType
	return e
}

// NotFound refuses with 404.
func NotFound(format string, args ...any) *Exception {
	return Refuse(http.StatusNotFound, "ExceptionResourceNotFound", format, args...)
}

// InvalidData refuses a request's content with 400.
func InvalidData(format string, args ...any) *Exception {
	return Refuse(http.StatusBadRequest, "ExceptionInvalidData", format, args...)
}

// MissingParameter refuses a request that lacks a query parameter.
func MissingParameter(name string) *Exception {
	return Refuse(http.StatusBadRequest, "ExceptionParameterNotFound", "Parameter %s could not be found.", name).
		Keyed("SADT_RESOURCE", "017", name)
}

// UnmappedURI refuses a URI that names no kind of object.
func UnmappedURI() *Exception {
	return Refuse(http.StatusInternalServerError, "uriMappingError", "No URI-Mapping defined for URI")
}

var t100Keys = []string{"ID", "NO", "V1", "V2", "V3", "V4"}

// errorReply renders an exception. Any other error is a fault of the
// simulator and shows as SAP's own faults do: as a short dump.
func errorReply(err error) Reply {
	e, ok := errors.AsType[*Exception](err)
	if !ok {
		return errorPage(http.StatusInternalServerError, "Application Server Error", "500 Internal Server Error", err.Error())
	}
	properties := El("properties")
	for pair := range slices.Chunk(e.more, 2) {
		properties.Add(Leaf("entry", pair[1], "key", pair[0]))
	}
	if e.SubType != "" {
		properties.Add(Leaf("entry", e.SubType, "key", "com.sap.adt.communicationFramework.subType"))
	}
	for i, value := range e.t100 {
		properties.Add(Leaf("entry", value, "key", "T100KEY-"+t100Keys[i]))
	}
	if e.CorrNr != "" {
		properties.Add(Leaf("entry", e.CorrNr, "key", "corrNr"))
	}
	body := El("exc:exception", "xmlns:exc", "http://www.sap.com/abapxml/types/communicationframework").Add(
		El("namespace", "id", cmp.Or(e.Namespace, "com.sap.adt")),
		El("type", "id", e.id),
		Leaf("message", e.Message, "lang", "EN"),
		Leaf("localizedMessage", e.Message, "lang", "EN"),
		properties,
	).document()
	return Reply{e.status, MediaXML, body}
}

// errorPage is a refusal by the web layer.
func errorPage(status int, title, heading, detail string) Reply {
	if detail != "" {
		detail = `<p class="detailText"><span id="msgText">` + html.EscapeString(detail) + `</span></p>`
	}
	return Reply{status, MediaHTML + UTF8Param, `<html><head><title>` + title + `</title>` +
		`<style>.errorTextHeader { font-size: 40px; }</style></head><body><div class="content">` +
		`<p class="centerText"><span class="errorTextHeader"> ` + heading + ` </span></p>` + detail + `</div></body></html>`}
}

func logonForm() Reply {
	return Reply{http.StatusOK, MediaHTML + UTF8Param, `<html><head><title>Logon</title></head><body>` +
		`<form name="logonForm" method="post"><input type="hidden" name="sap-system-login" value="X">` +
		`<input name="sap-user"><input type="password" name="sap-password"></form></body></html>`}
}

func (c *Call) unauthorized() Reply {
	o := c.server.options
	c.Header.Set("WWW-Authenticate", fmt.Sprintf(`Basic realm="SAP NetWeaver Application Server [%s/%s]"`, o.SID, o.Client))
	return errorPage(http.StatusUnauthorized, "Logon failed", "401 Not authorized", "")
}

func (c *Call) sessionTimedOut() Reply {
	c.Header.Set("x-sap-icm-err-id", "ICMENOSESSION")
	c.Header.Set("sap-err-id", "ICMENOSESSION")
	c.Header.Set("Connection", "close")
	c.dropCookie(contextCookie, ADTRoot)
	c.dropCookie(contextCookie, "/")
	return Reply{http.StatusBadRequest, MediaHTML, "400 Session Timed Out\r\n\r\n " + time.Now().UTC().Format(time.DateTime)}
}

func (r Reply) write(w http.ResponseWriter) {
	if r.ContentType != "" {
		w.Header().Set("Content-Type", r.ContentType)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(r.Body)))
	w.WriteHeader(r.code())
	_, _ = w.Write([]byte(r.Body)) // a client that has gone needs no answer
}

func (r Reply) code() int { return cmp.Or(r.Status, http.StatusOK) }

// PlainXML answers a resource that has only that media type.
func (c *Call) PlainXML(root *Element) (Reply, error) {
	if err := c.Negotiate(Route{Produces: []string{MediaXML}}); err != nil {
		return Reply{}, err
	}
	return c.XML(root)
}

// ADTMedia completes names such as "oo.classes.v4" to media types.
func ADTMedia(names ...string) []string {
	for i, name := range names {
		names[i] = MediaADT + name + "+xml"
	}
	return names
}

// refusal renders an error. To a session cookie without a password, the older
// release reports a lock conflict with the page of a failed logon.
func (c *Call) refusal(err error) Reply {
	e, ok := errors.AsType[*Exception](err)
	conflict := ok && len(e.t100) > 1 && e.t100[0] == "EU" && e.t100[1] == "510" && c.Request.Method == http.MethodPost
	if !conflict || !c.server.Is750() || c.Request.Header.Get("Authorization") != "" {
		return errorReply(err)
	}
	return errorPage(cmp.Or(c.server.options.LockPageStatus, http.StatusForbidden), "Logon Error Message", "Logon failed", "")
}
