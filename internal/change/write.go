package change

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
)

// Write gives one source of an object a whole new text.
type Write struct {
	gate.Intent
	Ref     object.Ref
	Include object.Include
	Method  string // replaces only this method
	Source  string
	// Hash is that of the source, or of the method to be replaced. Force does without it.
	Hash  string
	Force bool
	// Package and Description are for an object that does not exist yet.
	Package, Description string
	OnlyExisting         bool
	Activate             bool
	// TakeAlong activates even with a ForeignDraft.
	TakeAlong bool
	// Unchecked saves a draft without the syntax check, for a caller that activates it later.
	Unchecked bool
}

// StaleError is a write that would overwrite changes its caller has not seen.
type StaleError struct {
	Part   object.Part
	Method string
}

func (e *StaleError) Error() string {
	return fmt.Sprintf("%s has changed in SAP since that hash was given out. Read it again and redo the change, or use EditSource; force=true overwrites",
		placeOf(e.Part, e.Method))
}

// NoHashError is a write whose caller has not shown that it knows the old text.
type NoHashError struct {
	Part   object.Part
	Method string
}

func (e *NoHashError) Error() string {
	if e.Method != "" {
		return fmt.Sprintf("replacing %s needs the hash from GetSource with that method. EditSource changes a part; force=true overwrites",
			placeOf(e.Part, e.Method))
	}
	return fmt.Sprintf("%s exists, so replacing it needs the hash from a whole GetSource. EditSource changes a part; force=true overwrites", e.Part)
}

func placeOf(part object.Part, method string) string {
	if method == "" {
		return part.String()
	}
	return part.String() + " method " + strings.ToUpper(method)
}

// Write replaces a source, and creates its object if there is none.
func (c *Changer) Write(ctx context.Context, in Write) (outcome Outcome, err error) {
	if in.Source, err = CleanSource(in.Source); err != nil {
		return Outcome{}, err
	}
	var notes []string
	if in.Source, notes, err = withoutParameterBlock(in); err != nil {
		return Outcome{}, err
	}
	defer func() { outcome.Notes = append(outcome.Notes, notes...) }()
	change := Edit{Intent: in.Intent, Ref: in.Ref, Include: in.Include, Activate: in.Activate, takeAlong: in.TakeAlong, unchecked: in.Unchecked}
	change.Rewrite = func(current adt.Source) (string, error) { return c.rewriteWhole(ctx, in, current) }
	outcome, err = c.apply(ctx, change)

	if missing, ok := errors.AsType[*source.NotFoundError](err); ok && in.Method == "" && !in.OnlyExisting {
		return c.writeNew(ctx, in, change, missing)
	}
	if given := strings.ToUpper(in.Package); given != "" && outcome.Package != "" && given != outcome.Package {
		outcome.Note("package was ignored; %s exists in %s.", in.Ref, outcome.Package)
	}
	c.warnOfForce(ctx, &outcome, err, in.Source)
	return outcome, err
}

func (c *Changer) rewriteWhole(ctx context.Context, in Write, current adt.Source) (string, error) {
	text, err := asStored(current, in.Source)
	if err != nil {
		return "", err
	}
	if in.Method != "" {
		if text, err = abap.ReplaceMethod(current.Text, in.Method, in.Source); err != nil {
			return "", inMethod(current.Part, err)
		}
	}
	switch {
	case in.Force || source.Hash(text) == source.Hash(current.Text):
		return text, nil
	case c.isRewriteOf(ctx, current, text):
		return current.Text, nil
	case in.Hash != "" && !isHashOf(in.Hash, current.Text, in.Method):
		return "", &StaleError{Part: current.Part, Method: in.Method}
	case in.Hash == "" && !c.holdsNoWork(ctx, current):
		return "", &NoHashError{Part: current.Part, Method: in.Method}
	}
	if gone := lostParameters(current, text); len(gone) > 0 && len(abap.FunctionParameters(text)) == 0 {
		return "", fmt.Errorf("the source has no signature, so %s would lose %s. The signature belongs inside the FUNCTION statement, as GetSource shows it; force=true removes it",
			current.Part, strings.Join(gone, ", "))
	}
	return text, nil
}

// isHashOf reports whether a caller's hash is that of a source, or of the method in it that the caller names.
func isHashOf(hash, text, method string) bool {
	hash = strings.TrimSpace(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(hash)), "hash:"))
	if hash == source.Hash(text) {
		return true
	}
	block, err := abap.FindMethod(text, method)
	return err == nil && hash == source.Hash(block.Text(text))
}

// isRewriteOf reports whether current is what SAP made of an earlier save of text.
func (c *Changer) isRewriteOf(ctx context.Context, current adt.Source, text string) bool {
	if !current.Type.IsRewritten() {
		return false
	}
	parts := append(c.lastRecords(ctx, current.Part, store.Saved), c.lastRecords(ctx, current.Part, store.Created)...)
	n := len(parts)
	return n >= 2 && sameText(parts[n-2].After, text) && sameText(parts[n-1].After, current.Text)
}

// holdsNoWork reports whether a source is still what SAP starts one with.
func (c *Changer) holdsNoWork(ctx context.Context, current adt.Source) bool {
	if current.Include != object.Main && abapgit.IsPlaceholder(current.Text) || c.isOwnShell(ctx, current) {
		return true
	}
	created := c.lastRecords(ctx, current.Part, store.Created)
	if len(created) == 0 {
		return false
	}
	return sameText(created[0].Before, current.Text) || created[0].Before == nil && current.Include == object.Main && sameText(created[0].After, current.Text)
}

func (c *Changer) writeNew(ctx context.Context, in Write, change Edit, missing *source.NotFoundError) (Outcome, error) {
	creation := Creation{Intent: in.Intent, Ref: in.Ref, Package: in.Package, Description: in.Description, Structure: source.DefinesStructure(in.Source), Text: in.Source}
	obj, err := c.newObject(ctx, creation, missing)
	if err == nil && obj.Type == object.FunctionGroup {
		err = requireIncludes(obj.Object, in.Source, generatedIncludes(obj.Name))
	}
	if err != nil {
		return Outcome{}, err
	}
	change.Rewrite = func(adt.Source) (string, error) { return in.Source, nil }
	return c.create(ctx, obj, in.Intent, func(ctx context.Context, permit *gate.Permit, outcome *Outcome) error {
		e := &Editor{Edit: change, w: c, Permit: permit}
		err := parallel.Together(
			func() error { return e.readPreview(ctx, permit.Object) },
			func() error {
				e.mainProgram, e.noContext = c.sources.MainProgram(ctx, permit.Object, in.Ref.Parent)
				return nil
			},
		)
		if err == nil {
			err = e.Run(ctx, outcome)
		}
		if c.backOutIfRefused(ctx, permit, outcome, err) {
			return err
		}
		if !outcome.Saved || in.Include != object.Main {
			_, _ = permit.Skeleton(ctx) // only spares a later write the hash
		}
		recordTopSkeleton(ctx, permit)
		return err
	})
}
