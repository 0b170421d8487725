package adt

import (
	"context"
	"encoding/xml"
	"errors"
	"strings"
	"time"

	"sap-mcp/internal/object"
)

// SQLTraceState is the state of ST05 on one application server.
type SQLTraceState struct {
	Instance  string
	On        []string // the kinds of trace that are on, such as sql and rfc
	Filters   []SQLTraceFilter
	ChangedBy string
	ChangedAt time.Time // zero if SAP does not tell
}

// SQLTraceFilter limits an ST05 trace, for instance to one traceUser.
type SQLTraceFilter struct {
	Name, Value string
}

// SQLTraceStates reads the state of ST05 on every application server. 7.50 lacks the resource.
func (c *Client) SQLTraceStates(ctx context.Context) ([]SQLTraceState, error) {
	return exchange(ctx, c.conn, get(object.Root+"st05/trace/state", preferring(vendor("perf.trace.state.v1+xml")), nil), parseSQLTraceStates)
}

func parseSQLTraceStates(body []byte) ([]SQLTraceState, error) {
	type settings struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	}
	table, err := parseXML[struct {
		XMLName   xml.Name `xml:"traceStateInstanceTable"`
		Instances []struct {
			Name      string   `xml:"instance"`
			ChangedBy string   `xml:"modificationUser"`
			ChangedAt string   `xml:"modificationDateTime"`
			Kinds     settings `xml:"traceTypes"`
			Filters   settings `xml:"traceFilter"`
		} `xml:"traceStateInstance"`
	}](body)
	if err == nil && len(table.Instances) == 0 {
		return nil, errors.New("it names no application server")
	}
	var states []SQLTraceState
	for _, instance := range table.Instances {
		state := SQLTraceState{Instance: instance.Name, ChangedBy: instance.ChangedBy}
		state.ChangedAt, _ = time.Parse(time.RFC3339, instance.ChangedAt) // may be empty
		for _, kind := range instance.Kinds.All {
			if kind.Value == "true" {
				state.On = append(state.On, strings.TrimSuffix(kind.XMLName.Local, "On"))
			}
		}
		for _, filter := range instance.Filters.All {
			if value := strings.TrimSpace(filter.Value); value != "" {
				state.Filters = append(state.Filters, SQLTraceFilter{filter.XMLName.Local, value})
			}
		}
		states = append(states, state)
	}
	return states, err
}
