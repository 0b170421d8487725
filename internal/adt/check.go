package adt

import (
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Message is a finding of a check or an activation.
type Message struct {
	Severity string // E, A and X are errors, W is a warning, I information
	Text     string
	Location object.Location
}

// IsError reports whether the finding stops an activation.
func (m Message) IsError() bool {
	return m.Severity == "E" || m.Severity == "A" || m.Severity == "X"
}

// IsAbout reports whether the finding lies in the object, or in a member of that group.
func (m Message) IsAbout(object object.Object) bool {
	return m.Location.Object == object || m.Location.Owner() == object
}

// HasErrors reports whether any message is an error.
func HasErrors(messages []Message) bool { return slices.ContainsFunc(messages, Message.IsError) }

// Check asks for the syntax check of one object.
type Check struct {
	Part        object.Part
	Version     object.Version
	Unsaved     *string       // text to check in place of the part's stored source
	MainProgram object.Object // the context of a program include
}

// CheckReport is SAP's verdict. Without Processed it is no pass, although it
// has no messages; Status then gives the reason.
type CheckReport struct {
	Processed bool
	Status    string
	Messages  []Message
}

// Check runs the syntax check. It needs no lock and saves nothing.
func (c *Client) Check(ctx context.Context, check Check) (CheckReport, error) {
	// The object is named, not its source: SAP cuts off long URIs here.
	obj := wire.Node("chkrun:checkObject").
		With("adtcore:uri", inContext(check.Part.Object, check.MainProgram)).With("chkrun:version", string(check.Version))
	if check.Unsaved != nil {
		content := wire.Leaf("chkrun:content", base64.StdEncoding.EncodeToString([]byte(*check.Unsaved)))
		obj.Children = []wire.Element{wire.Node("chkrun:artifacts", wire.Node("chkrun:artifact", content).
			With("chkrun:contentType", wire.PlainText).With("chkrun:uri", check.Part.SourceURI()))}
	}
	return wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "checkruns", Query: url.Values{"reporters": {"abapCheckRun"}},
		Accept: wire.Preferring(wire.Vendor("checkmessages+xml")), ContentType: wire.Vendor("checkobjects+xml"),
		Body: wire.Node("chkrun:checkObjectList", obj).
			With("xmlns:chkrun", "http://www.sap.com/adt/checkrun").With("xmlns:adtcore", wire.CoreNamespace).Document(),
	}, parseCheckReports)
}

// inContext is the URI of an object, naming the main program if one is given.
func inContext(object, mainProgram object.Object) string {
	if mainProgram.Name == "" {
		return object.URI()
	}
	return object.URI() + "?context=" + url.QueryEscape(mainProgram.URI())
}

type checkReport struct {
	Status     string `xml:"status,attr"`
	StatusText string `xml:"statusText,attr"`
	Lists      []struct {
		Messages []struct {
			URI  string `xml:"uri,attr"`
			Type string `xml:"type,attr"`
			Text string `xml:"shortText,attr"`
		} `xml:"checkMessage"`
	} `xml:",any"`
}

// verdictOf sums reports up. It is Processed if all have the status that stands for success.
func verdictOf(reports []checkReport, success string) CheckReport {
	verdict := CheckReport{Processed: true, Status: reports[0].StatusText}
	for _, report := range reports {
		if report.Status != success {
			verdict.Processed, verdict.Status = false, report.StatusText
		}
		for _, list := range report.Lists {
			for _, m := range list.Messages {
				verdict.Messages = append(verdict.Messages, Message{Severity: m.Type, Text: m.Text, Location: object.ParseURI(m.URI)})
			}
		}
	}
	return verdict
}

func parseCheckReports(body []byte) (CheckReport, error) {
	run, err := wire.ParseXML[struct {
		XMLName xml.Name      `xml:"checkRunReports"`
		Reports []checkReport `xml:"checkReport"`
	}](body)
	if err != nil {
		return CheckReport{}, err
	}
	if len(run.Reports) == 0 {
		return CheckReport{}, errors.New("it holds no check report")
	}
	return verdictOf(run.Reports, "processed"), nil
}
