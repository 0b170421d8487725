package adt

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

const (
	requestsPath  = object.Root + "cts/transportrequests"
	organizerType = "application/vnd.sap.adt.transportorganizer.v1+xml"
)

// UnknownRequestError means that SAP has no request or task of that number.
type UnknownRequestError struct {
	Number string
	// Said is SAP's own message, if it sent one.
	Said string
}

func (e *UnknownRequestError) Error() string {
	if e.Number == "" {
		return "the number of a transport request or task is required. ListTransports shows the open ones"
	}
	text := "transport request or task " + e.Number + " does not exist"
	if e.Said != "" {
		text += fmt.Sprintf(" (SAP: %s)", e.Said)
	}
	return text + ". ListTransports shows the open ones"
}

// UnlistedRequestError means that SAP ignored the number, as 7.50 does, and sent
// the user's open requests, of which it is none.
type UnlistedRequestError struct{ Number string }

func (e *UnlistedRequestError) Error() string {
	return "this release serves only the user's open requests, and " + e.Number +
		" is none of them: it is released, someone else's or unknown"
}

func requestPath(number string) string {
	return requestsPath + "/" + strings.ToUpper(object.Segment(number))
}

// Request reads a request with its tasks and entries. For the number of a task
// it returns the parent, which then may lack its other tasks and their entries.
// An unknown number is an [*UnknownRequestError], or on 7.50 an [*UnlistedRequestError].
func (c *Client) Request(ctx context.Context, number string) (Request, error) {
	number = strings.ToUpper(strings.TrimSpace(number))
	if strings.Trim(number, ".") == "" { // would address the collection
		return Request{}, &UnknownRequestError{Number: number}
	}
	requests, err := wire.Exchange(ctx, c.conn, wire.Get(requestPath(number), wire.Preferring(organizerType), nil), parseRequests)
	refusal, ok := errors.AsType[*icf.SAPError](err)
	if ok && refusal.Status == http.StatusBadRequest && refusal.Type == "ADT_TM_COMMON_EXCEPTION" {
		return Request{}, &UnknownRequestError{Number: number, Said: refusal.Message}
	}
	if err != nil {
		return Request{}, err
	}
	i := slices.IndexFunc(requests, func(r Request) bool { return r.Has(number) })
	if i < 0 {
		return Request{}, &UnlistedRequestError{Number: number}
	}
	return requests[i], nil
}

// RequestFilter selects the requests in which a user has a part.
type RequestFilter struct {
	User                 string // * is everyone
	Modifiable, Released bool
}

// Statuses lists the status letters that the filter lets through.
func (f RequestFilter) Statuses() []string {
	var statuses []string
	if f.Modifiable {
		statuses = append(statuses, "D", "L")
	}
	if f.Released {
		statuses = append(statuses, "O", "R", "N")
	}
	return statuses
}

// apply is needed because releases ignore different parameters.
func (f RequestFilter) apply(requests []Request) []Request {
	seen := map[string]bool{}
	return slices.DeleteFunc(requests, func(r Request) bool {
		if seen[r.Number] || !slices.Contains(f.Statuses(), r.Status) || f.User != "*" && !r.Involves(f.User) {
			return true
		}
		seen[r.Number] = true
		return false
	})
}

// Requests asks the organizer for a list. An empty one is no proof: some
// releases answer only to a saved search.
func (c *Client) Requests(ctx context.Context, filter RequestFilter) ([]Request, error) {
	var status string
	if filter.Modifiable {
		status += "D"
	}
	if filter.Released {
		status += "R"
	}
	return c.requestTree(ctx, filter, url.Values{
		"user": {strings.ToUpper(filter.User)}, "requestType": {"KWT"}, "requestStatus": {status},
	})
}

// SavedSearches lists the searches that the logon user has saved in the organizer.
func (c *Client) SavedSearches(ctx context.Context) (uris []string, err error) {
	request := wire.Get(requestsPath+"/searchconfiguration/configurations", wire.Preferring(wire.Vendor("configurations.v1+xml")), nil)
	return wire.Exchange(ctx, c.conn, request, parseSavedSearches)
}

// SavedRequests runs a saved search and filters its result. The search has a
// filter of its own, so it may miss requests.
func (c *Client) SavedRequests(ctx context.Context, search string, filter RequestFilter) ([]Request, error) {
	return c.requestTree(ctx, filter, url.Values{"configUri": {search}})
}

func (c *Client) requestTree(ctx context.Context, filter RequestFilter, query url.Values) ([]Request, error) {
	query.Set("targets", "true")
	request := wire.Get(requestsPath, wire.Preferring(wire.Vendor("transportorganizertree.v1+xml")), query)
	requests, err := wire.Exchange(ctx, c.conn, request, parseRequests)
	return filter.apply(requests), err
}

func parseSavedSearches(body []byte) ([]string, error) {
	list, err := wire.ParseXML[struct {
		XMLName xml.Name    `xml:"configurations"`
		Links   []wire.Link `xml:"configuration>link"`
	}](body)
	uris := make([]string, len(list.Links))
	for i, l := range list.Links {
		uris[i] = l.Href
	}
	return uris, err
}
