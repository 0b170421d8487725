package workbench

import (
	"context"
	"errors"
	"fmt"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/store"
	"sap-mcp/internal/workspace"
)

// Import saves the source in a file. The file's name says which source it is.
type Import struct {
	gate.Intent
	File    workspace.File
	Package string // of an object that does not exist yet
	// Force also overwrites, empties or creates again a source that is not as the file last saw it.
	Force    bool
	Activate bool
	// TakeAlong activates even with a ForeignDraft.
	TakeAlong bool
}

// Import fails with a *ConflictError unless SAP still has the text that the file came from.
func (w *Workbench) Import(ctx context.Context, in Import) (Outcome, error) {
	if err := policy.Write(w.system); err != nil {
		return Outcome{}, err
	}
	text, err := in.File.Read()
	if err != nil {
		return Outcome{}, err
	}
	source, ref, err := in.understand(text)
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot import %s: %w", in.File, err)
	}
	if in.File.Type == "PROG" {
		if ref, err = w.programOrInclude(ctx, ref); err != nil {
			return Outcome{}, err
		}
	}
	if ref.Types()[0].IsForm() {
		if source.Text, err = w.formOfFile(ctx, ref, source); err != nil {
			return Outcome{}, fmt.Errorf("cannot import %s: %w", in.File, err)
		}
	}
	if !in.Force && source.HasNoCode() {
		if err := w.refuseEmptying(ctx, ref, source); err != nil {
			return Outcome{}, fmt.Errorf("cannot import %s: %w", in.File, err)
		}
	}
	return w.importSource(ctx, in, ref, source, text)
}

// importSource saves the source that was read from a file's content.
func (w *Workbench) importSource(ctx context.Context, in Import, ref object.Ref, source abapgit.Source, content string) (Outcome, error) {
	base, err := w.BaseOf(ctx, in.File, content)
	if err != nil {
		return Outcome{}, err
	}
	write := Write{
		Intent: in.Intent, Ref: ref, Include: object.Include(source.Include), Source: source.Text, Hash: base.InSAP, Force: in.Force,
		Package: in.Package, Description: source.Description, Activate: in.Activate, TakeAlong: in.TakeAlong,
		OnlyExisting: base.WasInSAP() && !in.Force,
	}
	if base.InDoubt {
		write.Hash = "unknown" // without any, an include that was emptied in SAP would be filled again
	}
	outcome, err := w.Write(ctx, write)
	outcome.Notes = append(outcome.Notes, source.Notes...)
	switch {
	case write.OnlyExisting && errors.As(err, new(*NotFoundError)):
		err = &ConflictError{Source: ref, File: in.File, Deleted: true}
	case errors.As(err, new(*StaleError)) || errors.As(err, new(*NoHashError)):
		err = &ConflictError{Source: outcome.Part, File: in.File, Base: base}
		if base.Unedited { // it may be a copy, whose base is not on record for its path yet
			err = errors.Join(err, w.MarkSynced(ctx, in.File, content, base.InSAP, store.SyncMatched))
		}
	case outcome.HasText():
		if err := w.MarkSynced(ctx, in.File, content, Hash(outcome.Text), base.KindOfImport(Hash(outcome.Before))); err != nil {
			outcome.note("%v", err)
		}
	}
	return outcome, err
}

var errEmptyFile = errors.New("it is empty, or has only comments left; force=true empties the source in SAP too")

func (w *Workbench) refuseEmptying(ctx context.Context, ref object.Ref, source abapgit.Source) error {
	current, err := w.Source(ctx, ref, object.Include(source.Include), object.Inactive)
	switch {
	case IsMissing(err) || errors.As(err, new(*NoIncludeError)):
		return nil
	case err == nil && source.Empties(current.Text):
		return errEmptyFile
	default:
		return err
	}
}

func (in Import) understand(text string) (abapgit.Source, object.Ref, error) {
	isClassInclude := in.File.Type == "CLAS" && in.File.Extra != ""
	if abapgit.IsBlank(text) && !isClassInclude && !in.Force {
		return abapgit.Source{}, object.Ref{}, errEmptyFile
	}
	source, err := abapgit.ParseSource(in.File.FileName, text, func(name abapgit.FileName) (string, error) { return in.File.Beside(name).Read() })
	if err != nil {
		return source, object.Ref{}, err
	}
	ref, err := object.NewRef(source.Type, source.Name, source.Parent)
	return source, ref, err
}

// programOrInclude corrects a guess: the two have the same file name, and a TOP
// include holds its program's first statement.
func (w *Workbench) programOrInclude(ctx context.Context, guess object.Ref) (object.Ref, error) {
	namesakes, err := w.named(ctx, guess.Name, "")
	for _, obj := range namesakes {
		if obj.Type == object.Program || obj.Type == object.ProgramInclude {
			return object.RefTo(obj), nil
		}
	}
	return guess, err
}
