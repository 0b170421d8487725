package filesync

import (
	"context"
	"errors"
	"fmt"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/change"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/source"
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
func (s *Syncer) Import(ctx context.Context, in Import) (change.Outcome, error) {
	if err := policy.Write(s.system.Rules()); err != nil {
		return change.Outcome{}, err
	}
	text, err := in.File.Read()
	if err != nil {
		return change.Outcome{}, err
	}
	source, ref, err := in.understand(text)
	if err != nil {
		return change.Outcome{}, fmt.Errorf("cannot import %s: %w", in.File, err)
	}
	if in.File.Type == "PROG" {
		if ref, err = s.programOrInclude(ctx, ref); err != nil {
			return change.Outcome{}, err
		}
	}
	if ref.Types()[0].IsDocument() {
		if source.Text, err = s.documentOfFile(ctx, ref, source); err != nil {
			return change.Outcome{}, fmt.Errorf("cannot import %s: %w", in.File, err)
		}
	}
	if !in.Force && source.HasNoCode() {
		if err := s.refuseEmptying(ctx, ref, source); err != nil {
			return change.Outcome{}, fmt.Errorf("cannot import %s: %w", in.File, err)
		}
	}
	return s.importSource(ctx, in, ref, source, text)
}

// importSource saves the source that was read from a file's content.
func (s *Syncer) importSource(ctx context.Context, in Import, ref object.Ref, src abapgit.Source, content string) (change.Outcome, error) {
	base, err := s.BaseOf(ctx, in.File, content)
	if err != nil {
		return change.Outcome{}, err
	}
	write := change.Write{
		Intent: in.Intent, Ref: ref, Include: object.Include(src.Include), Source: src.Text, Hash: base.InSAP, Force: in.Force,
		Package: in.Package, Description: src.Description, Activate: in.Activate, TakeAlong: in.TakeAlong,
		OnlyExisting: base.WasInSAP() && !in.Force,
	}
	if base.InDoubt {
		write.Hash = "unknown" // without any, an include that was emptied in SAP would be filled again
	}
	outcome, err := s.changer.Write(ctx, write)
	outcome.Notes = append(outcome.Notes, src.Notes...)
	switch {
	case write.OnlyExisting && errors.As(err, new(*source.NotFoundError)):
		err = &ConflictError{Source: ref, File: in.File, Deleted: true}
	case errors.As(err, new(*change.StaleError)) || errors.As(err, new(*change.NoHashError)):
		err = &ConflictError{Source: outcome.Part, File: in.File, Base: base}
		if base.Unedited { // it may be a copy, whose base is not on record for its path yet
			err = errors.Join(err, s.MarkSynced(ctx, in.File, content, base.InSAP, store.SyncMatched))
		}
	case outcome.HasText():
		if err := s.MarkSynced(ctx, in.File, content, source.Hash(outcome.Text),
			base.KindOfImport(source.Hash(outcome.Before))); err != nil {
			outcome.Note("%v", err)
		}
	}
	return outcome, err
}

var errEmptyFile = errors.New("it is empty, or has only comments left; force=true empties the source in SAP too")

func (s *Syncer) refuseEmptying(ctx context.Context, ref object.Ref, src abapgit.Source) error {
	current, err := s.sources.Source(ctx, ref, object.Include(src.Include), object.Inactive)
	switch {
	case source.IsMissing(err) || errors.As(err, new(*source.NoIncludeError)):
		return nil
	case err == nil && src.Empties(current.Text):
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
	source, err := abapgit.ParseSource(in.File.FileName, text, func(name abapgit.FileName) (string, error) {
		return in.File.Beside(name).Read()
	})
	if err != nil {
		return source, object.Ref{}, err
	}
	ref, err := object.NewRef(source.Type, source.Name, source.Parent)
	return source, ref, err
}

// programOrInclude corrects a guess: the two have the same file name, and a TOP
// include holds its program's first statement.
func (s *Syncer) programOrInclude(ctx context.Context, guess object.Ref) (object.Ref, error) {
	namesakes, err := s.sap.Named(ctx, guess.Name, "")
	for _, obj := range namesakes {
		if obj.Type == object.Program || obj.Type == object.ProgramInclude {
			return object.RefTo(obj), nil
		}
	}
	return guess, err
}
