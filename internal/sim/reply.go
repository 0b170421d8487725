package sim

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

const (
	mediaXML  = "application/xml"
	mediaText = "text/plain"
	mediaHTML = "text/html"
	mediaASX  = "application/vnd.sap.as+xml"
	mediaADT  = "application/vnd.sap.adt."
	utf8Param = "; charset=utf-8"
)

// reply is a complete answer. The zero value is 200 without a body.
type reply struct {
	status      int
	contentType string
	body        string
}

func textReply(status int, text string) reply {
	return reply{status, mediaText + utf8Param, text}
}

// xml answers in the media type that was negotiated.
func (c *call) xml(root *element) (reply, error) {
	return reply{contentType: c.mediaType + utf8Param, body: root.document()}, nil
}

// data answers with serialised ABAP data.
func (c *call) data(dataName string, values ...*element) (reply, error) {
	return reply{contentType: mediaASX + utf8Param + "; dataname=" + dataName, body: asx(values...).document()}, nil
}

// exception is a refusal by an ADT resource.
type exception struct {
	status    int
	namespace string // com.sap.adt by default
	id        string
	subType   string
	message   string
	t100      []string // message class, number and up to four values
	corrNr    string   // the request that is in the way
	more      []string // further properties, as pairs of key and value
}

func (e *exception) Error() string { return e.message }

func refuse(status int, id, format string, args ...any) *exception {
	return &exception{status: status, id: id, message: fmt.Sprintf(format, args...)}
}

// keyed adds the key of the message in table T100.
func (e *exception) keyed(class, number string, values ...string) *exception {
	e.t100 = append([]string{class, number}, values...)
	return e
}

// with adds a property.
func (e *exception) with(key, value string) *exception {
	e.more = append(e.more, key, value)
	return e
}

func (e *exception) subTyped(subType string) *exception {
	e.subType = subType
	return e
}

func notFound(format string, args ...any) *exception {
	return refuse(http.StatusNotFound, "ExceptionResourceNotFound", format, args...)
}

func invalidData(format string, args ...any) *exception {
	return refuse(http.StatusBadRequest, "ExceptionInvalidData", format, args...)
}

func missingParameter(name string) *exception {
	return refuse(http.StatusBadRequest, "ExceptionParameterNotFound", "Parameter %s could not be found.", name).
		keyed("SADT_RESOURCE", "017", name)
}

func unmappedURI() *exception {
	return refuse(http.StatusInternalServerError, "uriMappingError", "No URI-Mapping defined for URI")
}

var t100Keys = []string{"ID", "NO", "V1", "V2", "V3", "V4"}

// errorReply renders an exception. Any other error is a fault of the
// simulator and shows as SAP's own faults do: as a short dump.
func errorReply(err error) reply {
	e, ok := errors.AsType[*exception](err)
	if !ok {
		return errorPage(http.StatusInternalServerError, "Application Server Error", "500 Internal Server Error", err.Error())
	}
	properties := el("properties")
	for pair := range slices.Chunk(e.more, 2) {
		properties.add(leaf("entry", pair[1], "key", pair[0]))
	}
	if e.subType != "" {
		properties.add(leaf("entry", e.subType, "key", "com.sap.adt.communicationFramework.subType"))
	}
	for i, value := range e.t100 {
		properties.add(leaf("entry", value, "key", "T100KEY-"+t100Keys[i]))
	}
	if e.corrNr != "" {
		properties.add(leaf("entry", e.corrNr, "key", "corrNr"))
	}
	body := el("exc:exception", "xmlns:exc", "http://www.sap.com/abapxml/types/communicationframework").add(
		el("namespace", "id", cmp.Or(e.namespace, "com.sap.adt")),
		el("type", "id", e.id),
		leaf("message", e.message, "lang", "EN"),
		leaf("localizedMessage", e.message, "lang", "EN"),
		properties,
	).document()
	return reply{e.status, mediaXML, body}
}

// errorPage is a refusal by the web layer.
func errorPage(status int, title, heading, detail string) reply {
	if detail != "" {
		detail = `<p class="detailText"><span id="msgText">` + html.EscapeString(detail) + `</span></p>`
	}
	return reply{status, mediaHTML + utf8Param, `<html><head><title>` + title + `</title>` +
		`<style>.errorTextHeader { font-size: 40px; }</style></head><body><div class="content">` +
		`<p class="centerText"><span class="errorTextHeader"> ` + heading + ` </span></p>` + detail + `</div></body></html>`}
}

func logonForm() reply {
	return reply{http.StatusOK, mediaHTML + utf8Param, `<html><head><title>Logon</title></head><body>` +
		`<form name="logonForm" method="post"><input type="hidden" name="sap-system-login" value="X">` +
		`<input name="sap-user"><input type="password" name="sap-password"></form></body></html>`}
}

func (c *call) unauthorized() reply {
	o := c.system.options
	c.header.Set("WWW-Authenticate", fmt.Sprintf(`Basic realm="SAP NetWeaver Application Server [%s/%s]"`, o.SID, o.Client))
	return errorPage(http.StatusUnauthorized, "Logon failed", "401 Not authorized", "")
}

func (c *call) sessionTimedOut() reply {
	c.header.Set("x-sap-icm-err-id", "ICMENOSESSION")
	c.header.Set("sap-err-id", "ICMENOSESSION")
	c.header.Set("Connection", "close")
	c.dropCookie(contextCookie, adtRoot)
	c.dropCookie(contextCookie, "/")
	return reply{http.StatusBadRequest, mediaHTML, "400 Session Timed Out\r\n\r\n " + time.Now().UTC().Format(time.DateTime)}
}

func (r reply) write(w http.ResponseWriter) {
	if r.contentType != "" {
		w.Header().Set("Content-Type", r.contentType)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	w.WriteHeader(r.code())
	_, _ = w.Write([]byte(r.body)) // a client that has gone needs no answer
}

func (r reply) code() int { return cmp.Or(r.status, http.StatusOK) }
