package gitsync

import (
	"context"

	"sap-mcp/internal/object"
)

// planLosses refuses, before anything is saved, an import whose activation can destroy rows.
func (i *importer) planLosses(ctx context.Context) {
	if i.AcceptsLoss {
		return
	}
	texts := map[object.Object]string{}
	for _, s := range i.Steps {
		if !s.Action.Changes() || len(s.parts) == 0 {
			continue
		}
		switch main := s.parts[0]; {
		case main.current != nil:
			texts[main.current.Object] = main.Over(main.current.Text)
		case main.Type == "DTEL": // a field that exists may get it as its type
			texts[object.Object{Type: object.DataElement, Name: main.Name}] = main.Text
		case main.Type == "DOMA":
			texts[object.Object{Type: object.Domain, Name: main.Name}] = main.Text
		case main.Type == "TABL":
			texts[object.Object{Type: object.Structure, Name: main.Name}] = main.Text
		}
	}
	if refusal := i.Changer.VetTexts(ctx, texts); refusal != nil {
		i.Refusals = append(i.Refusals, refusal)
	}
}
