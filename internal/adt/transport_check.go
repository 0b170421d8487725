package adt

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// TransportCheck says how SAP would record a change of an object.
type TransportCheck struct {
	Package       string // empty if SAP does not know the package
	Transportable bool
	HeldBy        Request   // zero unless a request already holds the object
	Candidates    []Request // open requests that could take the object
	Messages      []Message // with an error if SAP would refuse the change
}

// CheckTransport asks whether a change needs a request. It changes nothing.
func (c *Client) CheckTransport(ctx context.Context, obj object.Object, pkg string, creating bool) (TransportCheck, error) {
	operation := ""
	if creating {
		operation = "I"
	}
	mediaType := wire.ASXType("com.sap.adt.transport.service.checkData")
	return wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "cts/transportchecks", Accept: mediaType, ContentType: mediaType,
		Body: wire.ASXDocument(wire.Leaf("DEVCLASS", strings.ToUpper(pkg)), wire.Leaf("OPERATION", operation), wire.Leaf("URI", obj.URI())),
	}, parseTransportCheck)
}

// requestHeader is a row of table E070 with its text.
type requestHeader struct {
	Number      string `xml:"TRKORR"`
	Type        string `xml:"TRFUNCTION"`
	Status      string `xml:"TRSTATUS"`
	Target      string `xml:"TARSYSTEM"`
	Owner       string `xml:"AS4USER"`
	Description string `xml:"AS4TEXT"`
}

type requestHeaders struct {
	Header requestHeader   `xml:"REQ_HEADER"`
	Tasks  []requestHeader `xml:"TASK_HEADERS>CTS_TASK_HEADER"`
}

func (r requestHeaders) request() Request {
	h := r.Header
	request := Request{Number: h.Number, Owner: h.Owner, Description: h.Description, Type: h.Type, Status: h.Status, Target: h.Target}
	for _, task := range r.Tasks {
		request.Tasks = append(request.Tasks, Task{Number: task.Number, Parent: h.Number, Owner: task.Owner, Status: task.Status})
	}
	return request
}

func parseTransportCheck(body []byte) (TransportCheck, error) {
	data, err := wire.ParseASX[struct {
		Package       string           `xml:"DEVCLASS"`
		Transportable string           `xml:"KORRFLAG"`
		Result        *string          `xml:"RESULT"`
		Candidates    []requestHeaders `xml:"REQUESTS>CTS_REQUEST"`
		Holders       []requestHeaders `xml:"LOCKS>CTS_OBJECT_LOCK>LOCK_HOLDER"`
		Messages      []struct {
			Severity string `xml:"SEVERITY"`
			Text     string `xml:"TEXT"`
		} `xml:"MESSAGES>CTS_MESSAGE"`
	}](body)
	if err != nil {
		return TransportCheck{}, err
	}
	if data.Result == nil {
		return TransportCheck{}, errors.New("it holds no result")
	}
	check := TransportCheck{Package: data.Package, Transportable: data.Transportable == "X"}
	if len(data.Holders) > 0 {
		check.HeldBy = data.Holders[0].request()
	}
	for _, candidate := range data.Candidates {
		check.Candidates = append(check.Candidates, candidate.request())
	}
	for _, m := range data.Messages {
		check.Messages = append(check.Messages, Message{Severity: m.Severity, Text: m.Text})
	}
	if *data.Result == "E" && !HasErrors(check.Messages) {
		check.Messages = append(check.Messages, Message{Severity: "E", Text: "SAP's transport check failed and gave no reason"})
	}
	return check, nil
}
