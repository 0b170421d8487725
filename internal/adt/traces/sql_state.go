package traces

import (
	"context"
	"encoding/xml"
	"errors"
	"strings"
	"time"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// SQLState is the state of ST05 on one application server.
type SQLState struct {
	Instance  string
	On        []string // the kinds of trace that are on, such as sql and rfc
	Filters   []SQLFilter
	ChangedBy string
	ChangedAt time.Time // zero if SAP does not tell
}

// SQLFilter limits an ST05 trace, for instance to one traceUser.
type SQLFilter struct {
	Name, Value string
}

// SQLStates reads the state of ST05 on every application server. 7.50 lacks the resource.
func (r *Reader) SQLStates(ctx context.Context) ([]SQLState, error) {
	request := wire.Get(object.Root+"st05/trace/state", wire.Preferring(wire.Vendor("perf.trace.state.v1+xml")), nil)
	return wire.Exchange(ctx, r.conn, request, parseSQLStates)
}

func parseSQLStates(body []byte) ([]SQLState, error) {
	type settings struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	}
	table, err := wire.ParseXML[struct {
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
	var states []SQLState
	for _, instance := range table.Instances {
		state := SQLState{Instance: instance.Name, ChangedBy: instance.ChangedBy}
		state.ChangedAt, _ = time.Parse(time.RFC3339, instance.ChangedAt) // may be empty
		for _, kind := range instance.Kinds.All {
			if kind.Value == "true" {
				state.On = append(state.On, strings.TrimSuffix(kind.XMLName.Local, "On"))
			}
		}
		for _, filter := range instance.Filters.All {
			if value := strings.TrimSpace(filter.Value); value != "" {
				state.Filters = append(state.Filters, SQLFilter{filter.XMLName.Local, value})
			}
		}
		states = append(states, state)
	}
	return states, err
}
