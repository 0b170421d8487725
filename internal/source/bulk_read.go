package source

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/panics"
)

const (
	// fewestForStamps is the number of objects from which a query beats asking for each.
	fewestForStamps  = 8
	objectsPerQuery  = 75
	stampQueryRows   = 10_000
	queriesAhead     = 8
	pauseAfterDenial = 15 * time.Minute
)

// ReadFunc reads all sources of an object.
type ReadFunc func(context.Context, object.Object) ([]adt.Source, error)

// BulkReader returns a reader for many objects, to be read in about this order
// while ctx lasts. A few queries tell which of them the cache still has right,
// and its requests give way to those of other calls.
func (r *Reader) BulkReader(ctx context.Context, objects []object.Object, version object.Version) ReadFunc {
	type batch struct {
		started sync.Once
		stamps  func() map[object.Object]adt.Stamp
	}
	var batches []*batch
	batchOf := map[object.Object]int{}
	stamped := slices.DeleteFunc(slices.Clone(objects), func(o object.Object) bool { return !o.Type.Is(object.Stamped) })
	if len(stamped) >= fewestForStamps {
		for chunk := range slices.Chunk(stamped, objectsPerQuery) {
			for _, obj := range chunk {
				batchOf[obj] = len(batches)
			}
			read := func() map[object.Object]adt.Stamp { return r.stamps(icf.InBackground(ctx), chunk) }
			batches = append(batches, &batch{stamps: sync.OnceValue(read)})
		}
	}
	return func(ctx context.Context, object object.Object) ([]adt.Source, error) {
		var stamp adt.Stamp
		if i, found := batchOf[object]; found {
			for _, next := range batches[i+1 : min(i+queriesAhead, len(batches))] {
				next.started.Do(func() { panics.Go(func() { next.stamps() }) })
			}
			stamp = batches[i].stamps()[object]
		}
		return r.stampedSources(icf.InBackground(ctx), object, version, stamp)
	}
}

// stamps returns none where data preview is off, refused or cut short; ETags
// then do the work. After a denial it rests, since SAP logs each one.
func (r *Reader) stamps(ctx context.Context, objects []object.Object) map[object.Object]adt.Stamp {
	query, err := adt.StampQuery(objects)
	if err != nil || time.Since(time.Unix(r.stampsDeniedAt.Load(), 0)) < pauseAfterDenial {
		return nil
	}
	rows, err := r.preview.Query(ctx, query, stampQueryRows)
	_, unsupported := errors.AsType[*adt.UnsupportedError](err)
	if refusal, ok := errors.AsType[*icf.SAPError](err); unsupported || ok && refusal.Status < 500 {
		r.stampsDeniedAt.Store(time.Now().Unix())
	}
	if err != nil || rows.More || rows.Total > len(rows.Values) {
		return nil
	}
	r.conn.EndEpoch() // a text that is filed under a stamp must not be older than the stamp
	return adt.Stamps(objects, rows.Rows)
}
