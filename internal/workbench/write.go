package workbench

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
func (w *Workbench) Write(ctx context.Context, in Write) (outcome Outcome, err error) {
	if in.Source, err = cleanSource(in.Source); err != nil {
		return Outcome{}, err
	}
	var notes []string
	if in.Source, notes, err = withoutParameterBlock(in); err != nil {
		return Outcome{}, err
	}
	defer func() { outcome.Notes = append(outcome.Notes, notes...) }()
	change := edit{Intent: in.Intent, ref: in.Ref, include: in.Include, activate: in.Activate, takeAlong: in.TakeAlong, unchecked: in.Unchecked}
	change.rewrite = func(current adt.Source) (string, error) { return w.rewriteWhole(ctx, in, current) }
	outcome, err = w.apply(ctx, change)

	if missing, ok := errors.AsType[*NotFoundError](err); ok && in.Method == "" && !in.OnlyExisting {
		return w.writeNew(ctx, in, change, missing)
	}
	if given := strings.ToUpper(in.Package); given != "" && outcome.Package != "" && given != outcome.Package {
		outcome.note("package was ignored; %s exists in %s.", in.Ref, outcome.Package)
	}
	w.warnOfForce(ctx, &outcome, err, in.Source)
	return outcome, err
}

func (w *Workbench) rewriteWhole(ctx context.Context, in Write, current adt.Source) (string, error) {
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
	case in.Force || Hash(text) == Hash(current.Text):
		return text, nil
	case w.isRewriteOf(ctx, current, text):
		return current.Text, nil
	case in.Hash != "" && !isHashOf(in.Hash, current.Text, in.Method):
		return "", &StaleError{Part: current.Part, Method: in.Method}
	case in.Hash == "" && !w.holdsNoWork(ctx, current):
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
	if hash == Hash(text) {
		return true
	}
	block, err := abap.FindMethod(text, method)
	return err == nil && hash == Hash(block.Text(text))
}

// isRewriteOf reports whether current is what SAP made of an earlier save of text.
func (w *Workbench) isRewriteOf(ctx context.Context, current adt.Source, text string) bool {
	if !current.Type.IsRewritten() {
		return false
	}
	parts := append(w.lastRecords(ctx, current.Part, store.Saved), w.lastRecords(ctx, current.Part, store.Created)...)
	n := len(parts)
	return n >= 2 && sameText(parts[n-2].After, text) && sameText(parts[n-1].After, current.Text)
}

// holdsNoWork reports whether a source is still what SAP starts one with.
func (w *Workbench) holdsNoWork(ctx context.Context, current adt.Source) bool {
	if current.Include != object.Main && abapgit.IsPlaceholder(current.Text) || w.isOwnShell(ctx, current) {
		return true
	}
	created := w.lastRecords(ctx, current.Part, store.Created)
	if len(created) == 0 {
		return false
	}
	return sameText(created[0].Before, current.Text) || created[0].Before == nil && current.Include == object.Main && sameText(created[0].After, current.Text)
}

func (w *Workbench) writeNew(ctx context.Context, in Write, change edit, missing *NotFoundError) (Outcome, error) {
	creation := Creation{Intent: in.Intent, Ref: in.Ref, Package: in.Package, Description: in.Description, Structure: definesStructure(in.Source), Text: in.Source}
	obj, err := w.newObject(ctx, creation, missing)
	if err == nil && obj.Type == object.FunctionGroup {
		err = requireIncludes(obj.Object, in.Source, generatedIncludes(obj.Name))
	}
	if err != nil {
		return Outcome{}, err
	}
	change.rewrite = func(adt.Source) (string, error) { return in.Source, nil }
	return w.create(ctx, obj, in.Intent, func(ctx context.Context, pass *gate.Pass, outcome *Outcome) error {
		e := &editor{edit: change, w: w, pass: pass}
		err := together(
			func() error { return e.readPreview(ctx, pass.Object) },
			func() error { e.mainProgram, e.noContext = w.mainProgram(ctx, pass.Object, in.Ref.Parent); return nil },
		)
		if err == nil {
			err = e.run(ctx, outcome)
		}
		if w.backOutIfRefused(ctx, pass, outcome, err) {
			return err
		}
		if !outcome.Saved || in.Include != object.Main {
			_, _ = pass.Skeleton(ctx) // only spares a later write the hash
		}
		recordTopSkeleton(ctx, pass)
		return err
	})
}
