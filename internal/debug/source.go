package debug

import (
	"context"
	"slices"
	"sync"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt/debugger"
	"sap-mcp/internal/object"
	"sap-mcp/internal/panics"
)

// sourcesAtOnce bounds the reads for one stop, which go outside max_parallel.
const sourcesAtOnce = 6

// Source is the active text of a part.
type Source struct {
	Lines    []string
	HasDraft bool
}

// sourceAt is empty where the source cannot be read; the position stands
// without it. When it has to ask SAP, it also reads where the next steps are
// likely to lead: to a caller or to a breakpoint.
func (g *debuggee) sourceAt(ctx context.Context, frames []debugger.Frame) Source {
	here := frames[0].Location
	if source, known := g.sources[here.Part]; known || !here.Known() {
		return source
	}
	parts := []object.Part{here.Part}
	add := func(part object.Part) {
		if _, known := g.sources[part]; !known && part.Type != "" && len(parts) < sourcesAtOnce && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, frame := range frames {
		if !frame.IsFramework() {
			add(frame.Location.Part)
		}
	}
	for _, breakpoint := range g.known {
		add(breakpoint.Part)
	}
	g.readSources(ctx, parts)
	return g.sources[here.Part]
}

func (g *debuggee) readSources(ctx context.Context, parts []object.Part) {
	var reads sync.WaitGroup
	var mu sync.Mutex
	for _, part := range parts {
		reads.Go(panics.Logged(func() {
			if active, hasDraft, err := g.sap.ActiveSource(ctx, part); err == nil {
				mu.Lock()
				defer mu.Unlock()
				g.sources[part] = Source{Lines: abap.Lines(active.Text), HasDraft: hasDraft}
			}
		}))
	}
	reads.Wait()
}
