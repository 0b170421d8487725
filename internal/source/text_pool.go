package source

import (
	"context"
	"slices"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// TextPool reads the text elements of a program, class or function group that
// exists, in its original language. Old releases yield an *UnsupportedError.
func (r *Reader) TextPool(ctx context.Context, owner object.Object, version object.Version) (adt.TextPool, error) {
	parts, err := parallel.Collect(owner.Type.PoolParts(), func(part object.Include) (adt.TextPool, error) {
		return r.sap.PoolPart(ctx, owner, part, version)
	})
	return slices.Concat(parts...), r.ExplainNoPool(ctx, owner, err)
}

// ExplainNoPool turns the 404 of a release without text elements into an *adt.UnsupportedError.
func (r *Reader) ExplainNoPool(ctx context.Context, owner object.Object, err error) error {
	if !adt.IsNotFound(err) {
		return err
	}
	if discovery, lookErr := r.sap.Discovery(ctx); lookErr == nil && discovery.Serves(owner.Pool().Type) {
		return err
	}
	return r.sap.ExplainUnsupported(err, "text elements")
}
