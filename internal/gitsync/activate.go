package gitsync

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/change"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// activate activates what is saved, except objects whose drafts hold someone else's work.
func (i *importer) activate(ctx context.Context) error {
	heldBack, err := i.holdBack(ctx)
	if err != nil {
		return errors.Join(ErrInactive, err)
	}
	if err := i.activateAllBut(ctx, heldBack); err != nil || len(heldBack) == 0 {
		return err
	}
	return fmt.Errorf("%w for the objects whose drafts hold other work", ErrInactive)
}

// holdBack finds the updated objects with foreign drafts, also ones saved since the plan
// was made. An object that the import would only activate is kept instead.
func (i *importer) holdBack(ctx context.Context) (heldBack []object.Ref, err error) {
	var existing []*Step
	for at := range i.Steps {
		if s := &i.Steps[at]; (s.Action == Update || s.Action == Activate) && hasDrafts(s.Ref) {
			existing = append(existing, s)
		}
	}
	look := func(ctx context.Context, s *Step) ([]change.ForeignDraft, error) {
		return i.Changer.ForeignDrafts(ctx, s.Ref)
	}
	rest := existing
	for drafts, err := range parallel.ReadAhead(ctx, existing, i.System.MaxParallel, look) {
		if err != nil {
			return nil, err
		}
		s := rest[0]
		rest = rest[1:]
		drafts = slices.DeleteFunc(drafts, func(d change.ForeignDraft) bool { return i.Force && d.Author == "" })
		for _, draft := range drafts {
			i.Remarks.add(draft.Part, "not activated, since the draft holds changes %s. CompareSource shows them, and Activate goes ahead", draft.Origin())
		}
		if len(drafts) > 0 && s.Action == Activate {
			s.Action = Keep
		} else if len(drafts) > 0 {
			heldBack = append(heldBack, s.Ref)
		}
	}
	return heldBack, nil
}

func hasDrafts(ref object.Ref) bool { return ref.Kind().Type.HasDrafts() }

// activateAllBut takes the dictionary first, since code is checked against its active version.
func (i *importer) activateAllBut(ctx context.Context, heldBack []object.Ref) error {
	var dictionary, code, loneIncludes []object.Ref
	mainPrograms := i.mainPrograms()
	for _, s := range i.Steps {
		switch label := s.Ref.Label; {
		case !s.Action.Changes() || !hasDrafts(s.Ref) || slices.Contains(heldBack, s.Ref):
		case s.Ref.Kind().Is(object.BeforeCode):
			dictionary = append(dictionary, s.Ref)
		case label != "INCL":
			code = append(code, s.Ref)
		case mainPrograms[s.Ref.Name] == "":
			loneIncludes = append(loneIncludes, s.Ref)
		default:
			code = append(code, object.Ref{Label: label, Name: s.Ref.Name, Parent: mainPrograms[s.Ref.Name]})
		}
	}
	if err := i.activateTogether(ctx, dictionary, "the dictionary"); err != nil {
		i.Untried = len(code) + len(loneIncludes)
		return err
	}
	if err := i.activateTogether(ctx, code, "the code"); err != nil {
		return err
	}
	for _, include := range loneIncludes {
		if _, err := i.Changer.Activate(ctx, []object.Ref{include}, i.Intent); err != nil {
			i.Remarks.add(include, "saved, but not active: %v", err)
		}
	}
	return nil
}

func (i *importer) activateTogether(ctx context.Context, refs []object.Ref, what string) error {
	if len(refs) == 0 {
		return nil
	}
	i.step("activating", what)
	result, err := i.Changer.Activate(ctx, refs, i.Intent)
	if err == nil {
		return nil
	}
	i.Inactive, i.Messages = result.Inactive, result.Messages
	return errors.Join(ErrInactive, err)
}

// mainPrograms names for each include a program of the repository that uses it, also through others.
func (i *importer) mainPrograms() map[string]string {
	mains := map[string]string{}
	var visit func(s Step, program string)
	visit = func(s Step, program string) {
		for _, name := range s.parts[0].Includes() {
			at := slices.IndexFunc(i.Steps, func(other Step) bool { return other.Ref.Label == "INCL" && other.Ref.Name == name })
			if at >= 0 && mains[name] == "" {
				mains[name] = program
				visit(i.Steps[at], program)
			}
		}
	}
	for _, s := range i.Steps {
		if s.Ref.Label == "PROG" {
			visit(s, s.Ref.Name)
		}
	}
	return mains
}
