// Package filesync moves single sources between SAP and files, and remembers which
// version of a source each file came from.
package filesync

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/change"
	"sap-mcp/internal/config"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
	"sap-mcp/internal/workspace"
)

// Syncer exports from and imports into one system.
type Syncer struct {
	system  config.System
	sap     *adt.Client
	journal *store.Journal
	sources *source.Reader
	changer *change.Changer
}

// New returns the Syncer of a system.
func New(system config.System, sap *adt.Client, journal *store.Journal, sources *source.Reader, changer *change.Changer) *Syncer {
	return &Syncer{system: system, sap: sap, journal: journal, sources: sources, changer: changer}
}

// syncOf describes a file that holds content. Its source leaves out the extension, since a table
// has two kinds of file. A file of mere attributes is apart from its source.
func (s *Syncer) syncOf(file workspace.File, content string) store.Sync {
	src := strings.TrimSpace(file.Type + " " + file.Name + " " + file.Extra)
	if !file.IsSource() && !abapgit.IsInXML(file.Type) {
		src += " attributes"
	}
	folder, name := filepath.Split(file.Location)
	return store.Sync{
		Origin: s.system.Origin(), Source: src, Path: folder + strings.ToLower(name),
		InFile: source.Hash(content), Modified: file.Modified(), Lines: lineHashes(content),
	}
}

// BaseOf finds the base that a file with this content came from.
func (s *Syncer) BaseOf(ctx context.Context, file workspace.File, content string) (Base, error) {
	now := s.syncOf(file, content)
	syncs, err := s.journal.Syncs(ctx, now.Source)
	if err != nil {
		return Base{}, fmt.Errorf("cannot look up the last export of %s: %w", file, err)
	}
	return fileHistory{now, syncs}.base(), nil
}

// MarkSynced records that a file's content stands for the text in SAP whose hash is inSAP.
// It follows a change that has been made, so it outlasts the caller.
func (s *Syncer) MarkSynced(ctx context.Context, file workspace.File, content, inSAP string, kind store.SyncKind) error {
	sync := s.syncOf(file, content)
	sync.InSAP, sync.Kind = inSAP, kind
	if err := s.journal.AddSync(context.WithoutCancel(ctx), sync); err != nil {
		return fmt.Errorf("cannot record that %s agrees with SAP, so its next import may be refused: %w", file, err)
	}
	return nil
}
