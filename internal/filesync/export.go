package filesync

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
	"sap-mcp/internal/workspace"
)

// FileAction is what an export does with a file.
type FileAction string

// The actions, in the words of a result.
const (
	FileCreated   FileAction = "created"
	FileUpdated   FileAction = "updated"
	FileReplaced  FileAction = "overwritten" // it had text of its own
	FileUnchanged FileAction = "unchanged"
	fileNotNeeded FileAction = "" // for an empty include
)

// ExportedFile is one source and its file.
type ExportedFile struct {
	workspace.File
	Source adt.Source
	Text   string
	Action FileAction
}

// Export is what an export has done. It is valid on errors too.
type Export struct {
	Files []ExportedFile
	Notes []string
}

// LocalEditsError is an export that would overwrite text that is in files only.
type LocalEditsError struct {
	Files []workspace.File
}

func (e *LocalEditsError) Error() string {
	return fmt.Sprintf("an export would overwrite local edits in %v", e.Files)
}

// Export writes the editable version of each source of an object to a file.
// Unless told to overwrite, it writes none if one of the files has local edits.
func (s *Syncer) Export(ctx context.Context, ref object.Ref, folder workspace.Folder, overwrite bool) (Export, error) {
	var export Export
	sources, err := s.sources.Sources(ctx, ref, object.Inactive)
	if err != nil {
		return export, err
	}
	var plan []ExportedFile
	var edited []workspace.File
	for _, source := range sources {
		name, named := InFileTerms(source).FileName()
		text := InFileTerms(source).FileText()
		if source.Type.IsDocument() {
			output, err := s.documentFile(ctx, source, folder)
			if err != nil {
				return export, fmt.Errorf("%s cannot be exported: %w", source.Object, err)
			}
			if name, text = output.FileName, output.Text; source.Document.Omitted != "" {
				export.Notes = append(export.Notes, fmt.Sprintf("%s has %s, which an export does not read.", source.Object,
					source.Document.Omitted))
			}
		} else if !named {
			export.Notes = append(export.Notes, fmt.Sprintf("%s was left out: abapGit has no file for it.", source.Part))
			continue
		}
		if ref.Label == "FUGR" && object.IsGenerated(source.Object) {
			continue
		}
		file := ExportedFile{Source: source, Text: text}
		if file.File, err = folder.File(name); err != nil {
			return export, err
		}
		if file.Action, err = s.actionFor(ctx, &file); err != nil {
			return export, err
		}
		if plan = append(plan, file); file.Action == FileReplaced {
			edited = append(edited, file.File)
		}
	}
	if len(edited) > 0 && !overwrite {
		return export, &LocalEditsError{Files: edited}
	}
	err = s.carryOut(ctx, plan, &export)
	return export, err
}

// InFileTerms is a source as package abapgit takes it.
func InFileTerms(source adt.Source) abapgit.Source {
	return abapgit.Source{Type: source.Type.Label(), Name: source.Name, Parent: source.Group, Include: string(source.Include),
		Text: source.Text}
}

// actionFor gives a file that stays as it is its own text.
func (s *Syncer) actionFor(ctx context.Context, file *ExportedFile) (FileAction, error) {
	present, err := file.Read()
	_, notText := errors.AsType[*abapgit.NotTextError](err)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && file.Source.Include != object.Main && abapgit.IsPlaceholder(file.Text):
		return fileNotNeeded, nil
	case missing:
		return FileCreated, nil
	case notText || errors.Is(err, workspace.ErrTooLarge):
		return FileReplaced, nil
	case err != nil:
		return "", err
	}
	base, err := s.BaseOf(ctx, file.File, present)
	output := abapgit.Output{FileName: file.FileName, Text: file.Text, Source: new(InFileTerms(file.Source))}
	switch {
	case output.IsHeldBy(present) || base.Unedited && base.InSAP == source.Hash(file.Source.Text):
		file.Text = present
		return FileUnchanged, err
	case base.Unedited:
		return FileUpdated, err
	default:
		return FileReplaced, err
	}
}

// SyncKind tells how to record the action.
func (a FileAction) SyncKind() store.SyncKind {
	if a == FileUnchanged || a == fileNotNeeded {
		return store.SyncMatched
	}
	return store.SyncExported
}

func (s *Syncer) carryOut(ctx context.Context, plan []ExportedFile, export *Export) error {
	for _, file := range plan {
		if file.Action != FileUnchanged && file.Action != fileNotNeeded {
			if err := file.Write(abapgit.Encode(file.Path, file.Text)); err != nil {
				return err
			}
		}
		if file.Action != fileNotNeeded {
			export.Files = append(export.Files, file)
		}
		if err := s.MarkSynced(ctx, file.File, file.Text, source.Hash(file.Source.Text), file.Action.SyncKind()); err != nil {
			return err
		}
	}
	return nil
}
