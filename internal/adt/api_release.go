package adt

import (
	"context"
	"encoding/xml"
	"fmt"
	"net/url"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/object"
)

// Contract is an object's state under one of the release contracts C0 to C4.
type Contract struct {
	Name             string
	State            string // RELEASED, NOT_RELEASED, DEPRECATED, …
	InCloud          bool   // for use in cloud development
	InKeyUserApps    bool
	Comment          string
	Successors       []object.Object
	SuccessorConcept string
}

// Contracts reads the release state of an object as an API.
func (c *Client) Contracts(ctx context.Context, obj object.Object) ([]Contract, error) {
	var accepted []string
	for version := 11; version >= 2; version-- {
		accepted = append(accepted, wire.Vendor(fmt.Sprintf("apirelease.v%d+xml", version)))
	}
	accept := strings.Join(append(accepted, wire.Vendor("apirelease+xml")), ", ")
	return wire.Exchange(ctx, c.conn, wire.Get(object.Root+"apireleases/"+url.QueryEscape(obj.URI()), accept, nil), parseContracts)
}

type contractElement struct {
	XMLName       xml.Name
	InCloud       bool   `xml:"useInSAPCloudPlatform,attr"`
	InKeyUserApps bool   `xml:"useInKeyUserApps,attr"`
	Comment       string `xml:"comment,attr"`
	Status        struct {
		State string `xml:"state,attr"`
	} `xml:"status"`
	Successors []struct {
		Type object.Type `xml:"type,attr"`
		Name string      `xml:"name,attr"`
	} `xml:"successors>successor"`
	Concept string `xml:"successorConceptName"`
}

// parseContracts reads direct children only: the same names recur further
// down, for what the user may do and for the states that could follow.
func parseContracts(body []byte) ([]Contract, error) {
	document, err := wire.ParseXML[struct {
		XMLName  xml.Name          `xml:"apiRelease"`
		Children []contractElement `xml:",any"`
	}](body)
	var contracts []Contract
	for _, child := range document.Children {
		name, isContract := strings.CutSuffix(child.XMLName.Local, "Release")
		if !isContract {
			continue
		}
		contract := Contract{
			Name: strings.ToUpper(name), State: child.Status.State, InCloud: child.InCloud, InKeyUserApps: child.InKeyUserApps,
			Comment: child.Comment, SuccessorConcept: child.Concept,
		}
		if contract.State == "" {
			return nil, fmt.Errorf("contract %s has no state", contract.Name)
		}
		for _, successor := range child.Successors {
			contract.Successors = append(contract.Successors, object.Object{Type: successor.Type, Name: strings.ToUpper(successor.Name)})
		}
		contracts = append(contracts, contract)
	}
	return contracts, err
}
