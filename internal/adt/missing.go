package adt

import (
	"context"
	"fmt"

	"sap-mcp/internal/object"
)

// Serves reports whether the release has the resources of a type.
func (c *Client) Serves(ctx context.Context, t object.Type) (bool, error) {
	discovery, err := c.Discovery(ctx)
	return err == nil && discovery.Serves(t), err
}

// UnsupportedError is a feature that a system's ADT does not offer.
type UnsupportedError struct {
	System, Feature string
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("ADT on %s has no resource for %s: its release is too old for that (GetSystemInfo shows it)", e.System, e.Feature)
}

// NoADTError is the 404 of a resource that every release has, as from a URL
// that leads to another server. It wraps nothing, so it never reads as "not found".
type NoADTError struct {
	system string
	answer error
}

func (e *NoADTError) Error() string {
	return fmt.Sprintf("ADT does not answer on %s: %v. Check that `url` leads to an ABAP system with /sap/bc/adt active in SICF",
		e.system, e.answer)
}

// ExplainNoADT is for the error of a resource that every release has.
func (c *Client) ExplainNoADT(err error) error {
	if IsNotFound(err) {
		return &NoADTError{system: c.system, answer: err}
	}
	return err
}

// Named finds the objects of exactly this name, of one type or of any.
func (c *Client) Named(ctx context.Context, name string, only object.Type) ([]object.Object, error) {
	hits, err := c.Search(ctx, Search{Query: name, Type: string(only), Max: 50})
	var objects []object.Object
	for _, hit := range hits {
		if hit.Name == name && (only == "" || hit.Type == only) {
			objects = append(objects, hit.Object)
		}
	}
	return objects, c.ExplainNoADT(err)
}

// ExplainUnsupported turns the 404 of a resource that the release lacks into
// an error that says so.
func (c *Client) ExplainUnsupported(err error, feature string) error {
	if IsNotFound(err) {
		return &UnsupportedError{System: c.system, Feature: feature}
	}
	return err
}
