package adt

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// releaseTimeout is long because SAP runs its checks before it answers.
const releaseTimeout = 5 * time.Minute

// NewRequest describes a transport request to create.
type NewRequest struct {
	Description, Type, Owner string
	// Package decides the target of a workbench request that names none. SAP insists
	// on one, so $TMP stands in for none, which gives a request without a target.
	Package, Target string
}

// CreateRequest creates a request and returns its number.
func (w *Writer) CreateRequest(ctx context.Context, r NewRequest) (string, error) {
	if r.Type == WorkbenchRequest && r.Target == "" {
		return wire.Exchange(ctx, w.conn, icf.Request{
			Method: http.MethodPost, Path: object.Root + "cts/transports", Changes: true,
			Accept: "text/plain", ContentType: wire.ASXType("com.sap.adt.CreateCorrectionRequest"),
			Body: wire.ASXDocument(wire.Leaf("OPERATION", "I"), wire.Leaf("DEVCLASS", cmp.Or(r.Package, "$TMP")),
				wire.Leaf("REQUEST_TEXT", r.Description), wire.Leaf("REF", "")),
		}, parseRecordedNumber)
	}
	request := wire.Node("tm:request").With("tm:desc", r.Description).With("tm:type", r.Type).
		With("tm:target", r.Target).With("tm:cts_project", "")
	if r.Type != TransportOfCopies { // which has no tasks
		request.Children = []wire.Element{wire.Node("tm:task").With("tm:owner", r.Owner)}
	}
	number, err := wire.Exchange(ctx, w.conn, icf.Request{
		Method: http.MethodPost, Path: requestsPath, Changes: true, Accept: organizerType, ContentType: organizerType,
		Body: wire.Node("tm:root", request).With("xmlns:tm", "http://www.sap.com/cts/adt/tm").
			With("tm:useraction", "newrequest").Document(),
	}, parseCreatedRequest)
	if wire.HasStatus(err, http.StatusBadRequest) {
		err = fmt.Errorf("%w. Check `target`; release 7.50 takes neither `type` nor `target`, so use SE09 there", err)
	}
	return number, err
}

var recordedNumber = regexp.MustCompile(`^/com\.sap\.cts/object_record/(\S+)$`)

func parseRecordedNumber(body []byte) (string, error) {
	match := recordedNumber.FindStringSubmatch(strings.TrimSpace(string(body)))
	if match == nil {
		return "", errors.New("it names no request")
	}
	return match[1], nil
}

func parseCreatedRequest(body []byte) (string, error) {
	requests, err := parseRequests(body)
	if err != nil {
		return "", err
	}
	if len(requests) != 1 { // a list, from a release that ignored the body
		return "", errors.New("it does not name one new request")
	}
	return requests[0].Number, nil
}

// ReleaseReport is what SAP says about a release. It can be wrong either way,
// so only the status that is read afterwards counts.
type ReleaseReport struct {
	Released bool
	Status   string
	Messages []Message
}

// ReleaseRequest releases one request or task, which cannot be undone.
func (w *Writer) ReleaseRequest(ctx context.Context, number string) (ReleaseReport, error) {
	send := func(action string) (ReleaseReport, error) {
		return wire.Exchange(ctx, w.conn, icf.Request{
			Method: http.MethodPost, Path: requestPath(number) + "/" + action,
			Accept: organizerType, Timeout: releaseTimeout, Changes: true,
		}, parseReleaseReport)
	}
	report, refusal := send("newreleasejobs")
	if !wire.HasStatus(refusal, http.StatusBadRequest) {
		return report, refusal
	}
	report, err := send("releasejobs") // the only action that 7.50 knows
	if wire.HasStatus(err, http.StatusBadRequest) && err.Error() != refusal.Error() {
		err = errors.Join(refusal, err)
	}
	return report, err
}

func parseReleaseReport(body []byte) (ReleaseReport, error) {
	reply, err := wire.ParseXML[struct {
		XMLName xml.Name      `xml:"http://www.sap.com/cts/adt/tm root"`
		Reports []checkReport `xml:"releasereports>checkReport"`
	}](body)
	if err != nil {
		return ReleaseReport{}, err
	}
	if len(reply.Reports) == 0 {
		return ReleaseReport{}, errors.New("it holds no release report")
	}
	verdict := verdictOf(reply.Reports, "released")
	return ReleaseReport{Released: verdict.Processed, Status: verdict.Status, Messages: verdict.Messages}, nil
}

// DeleteRequest deletes a request or a task. SAP answers with success even for
// a number that it does not know.
func (w *Writer) DeleteRequest(ctx context.Context, number string) error {
	_, err := w.conn.Do(ctx, icf.Request{Method: http.MethodDelete, Path: requestPath(number), Changes: true})
	return err
}
