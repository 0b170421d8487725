package adt

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// atcTimeout is long because SAP checks a whole package before it answers.
const atcTimeout = 10 * time.Minute

// ATCRun asks the ABAP Test Cockpit to check the active version of objects.
type ATCRun struct {
	// Variant must exist. For an unknown or empty one SAP silently runs the
	// variant named DEFAULT, which need not be the system's.
	Variant     string
	Scopes      []runs.TestScope
	MaxFindings int
}

// ATCReport is the worklist of a run. An object that it does not list was not checked.
type ATCReport struct {
	ID      string
	Objects []ATCObject
	// Incomplete means that SAP has more findings than it sent.
	Incomplete bool
	Remarks    []string
}

// ATCObject is a checked object. Its type is that of the object directory.
type ATCObject struct {
	object.Object
	Findings []ATCFinding
}

// ATCFinding is a finding that has no exemption.
type ATCFinding struct {
	object.Location
	Priority               int // 1 is the most severe
	Check, MessageID, Text string
	Documentation          string // a link, if SAP has any
}

// SystemCheckVariant is the variant that the system is set up to use. It may be empty.
func (c *Client) SystemCheckVariant(ctx context.Context) (string, error) {
	request := wire.Get(object.Root+"atc/customizing", "application/xml, application/vnd.sap.atc.customizing-v1+xml", nil)
	return wire.Exchange(ctx, c.conn, request, func(body []byte) (string, error) {
		customizing, err := wire.ParseXML[struct {
			XMLName    xml.Name `xml:"customizing"`
			Properties []struct {
				Name  string `xml:"name,attr"`
				Value string `xml:"value,attr"`
			} `xml:"properties>property"`
		}](body)
		for _, property := range customizing.Properties {
			if property.Name == "systemCheckVariant" {
				return property.Value, err
			}
		}
		return "", err
	})
}

// CheckVariants lists the variants that match a name with *.
func (c *Client) CheckVariants(ctx context.Context, pattern string) ([]string, error) {
	request := wire.Get(object.Root+"atc/variants", wire.Preferring(wire.Vendor("nameditems.v1+xml")), url.Values{"name": {pattern}})
	return wire.Exchange(ctx, c.conn, request, func(body []byte) ([]string, error) {
		list, err := wire.ParseXML[struct {
			XMLName xml.Name `xml:"namedItemList"`
			Names   []string `xml:"namedItem>name"`
		}](body)
		return list.Names, err
	})
}

// RunATC opens a worklist, fills it and reads it.
func (c *Client) RunATC(ctx context.Context, run ATCRun) (ATCReport, error) {
	id, err := wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "atc/worklists", Query: url.Values{"checkVariant": {run.Variant}},
		Accept: "text/plain",
	}, parseWorklistID)
	if err != nil {
		return ATCReport{}, err
	}
	infos, err := wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "atc/runs", Query: url.Values{"worklistId": {id}},
		Accept: "application/xml", ContentType: "application/xml", Timeout: atcTimeout, Changes: true, Unqueued: true,
		Body: wire.Node("atc:run", wire.Node("objectSets", runs.ObjectSet(run.Scopes...))).
			With("maximumVerdicts", strconv.Itoa(run.MaxFindings)).
			With("xmlns:atc", "http://www.sap.com/adt/atc").With("xmlns:adtcore", wire.CoreNamespace).Document(),
	}, parseRunInfos)
	if err != nil {
		return ATCReport{}, err
	}
	return c.readWorklist(ctx, id, infos, run.MaxFindings)
}

// Worklist reads the report of an earlier run again. How long SAP keeps it is not known.
func (c *Client) Worklist(ctx context.Context, id string, maxFindings int) (ATCReport, error) {
	return c.readWorklist(ctx, id, nil, maxFindings)
}

func (c *Client) readWorklist(ctx context.Context, id string, infos []atcInfo, maxFindings int) (ATCReport, error) {
	query := url.Values{"includeExemptedFindings": {"false"}}
	request := wire.Get(object.Root+"atc/worklists/"+url.PathEscape(id), "application/atc.worklist.v1+xml", query)
	report, err := wire.Exchange(ctx, c.conn, request, func(body []byte) (ATCReport, error) { return parseWorklist(body, infos, maxFindings) })
	report.ID = id
	return report, err
}

// ExplainFinding reads the documentation of a finding.
func (c *Client) ExplainFinding(ctx context.Context, finding ATCFinding) (string, error) {
	if finding.Documentation == "" {
		return "", errors.New("SAP links none")
	}
	return wire.Follow(ctx, c.conn, finding.Documentation, object.Root+"documentation/atc/", icf.Request{Accept: "text/html"},
		func(body []byte) (string, error) { return icf.PageText(body), nil })
}

var worklistID = regexp.MustCompile(`^[0-9A-Fa-f]{32}$`)

func parseWorklistID(body []byte) (string, error) {
	id := strings.TrimSpace(string(body))
	if !worklistID.MatchString(id) {
		return "", fmt.Errorf("%.60q is not the id of a worklist", id)
	}
	return id, nil
}

type atcInfo struct {
	Type        string `xml:"type"`
	Description string `xml:"description"`
}

func parseRunInfos(body []byte) ([]atcInfo, error) {
	run, err := wire.ParseXML[struct {
		XMLName xml.Name  `xml:"worklistRun"`
		Infos   []atcInfo `xml:"infos>info"`
	}](body)
	return run.Infos, err
}

type worklistObject struct {
	wire.Reference
	Findings []struct {
		Location  string      `xml:"location,attr"`
		Priority  int         `xml:"priority,attr"`
		Check     string      `xml:"checkTitle,attr"`
		MessageID string      `xml:"messageId,attr"`
		Text      string      `xml:"messageTitle,attr"`
		Links     []wire.Link `xml:"link"`
	} `xml:"findings>finding"`
}

func parseWorklist(body []byte, runInfos []atcInfo, maxFindings int) (ATCReport, error) {
	worklist, err := wire.ParseXML[struct {
		XMLName  xml.Name         `xml:"worklist"`
		Complete string           `xml:"objectSetIsComplete,attr"`
		Objects  []worklistObject `xml:"objects>object"`
		Infos    []atcInfo        `xml:"infos>info"`
	}](body)
	if err != nil {
		return ATCReport{}, err
	}
	var report ATCReport
	sent := 0
	for _, listed := range worklist.Objects {
		if listed.Name == "" {
			return ATCReport{}, errors.New("it holds an object without a name")
		}
		obj := ATCObject{Object: object.Object{Type: object.Type(listed.Type.Directory()), Name: strings.ToUpper(listed.Name)}}
		for _, f := range listed.Findings {
			finding := ATCFinding{Location: object.ParseURI(f.Location), Priority: f.Priority, Check: f.Check, MessageID: f.MessageID, Text: f.Text}
			if i := slices.IndexFunc(f.Links, func(l wire.Link) bool { return strings.HasSuffix(l.Rel, "/documentation") }); i >= 0 {
				finding.Documentation = f.Links[i].Href
			}
			obj.Findings = append(obj.Findings, finding)
		}
		report.Objects, sent = append(report.Objects, obj), sent+len(obj.Findings)
	}
	report.Incomplete = worklist.Complete == "false" || sent >= maxFindings
	for _, info := range append(runInfos, worklist.Infos...) {
		if info.Type != "FINDING_STATS" {
			report.Remarks = append(report.Remarks, strings.TrimSpace(info.Type+" "+info.Description))
		} else if counted := sum(info.Description); counted > sent {
			report.Incomplete = true
			report.Remarks = append(report.Remarks, fmt.Sprintf("the run counted %d findings (%s by priority)", counted, info.Description))
		}
	}
	return report, nil
}

// sum adds up a list such as "0,1,0".
func sum(list string) int {
	total := 0
	for number := range strings.SplitSeq(list, ",") {
		n, _ := strconv.Atoi(strings.TrimSpace(number))
		total += n
	}
	return total
}
