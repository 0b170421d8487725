package gitsync

import (
	"context"
	"slices"

	"sap-mcp/internal/filesync"
)

const deletedInSAP = "not created again, since it was deleted in SAP and its files did not change (force=true creates it)"

// planDeleted settles a missing object that the system has had, and reports whether it is one.
func (i *importer) planDeleted(ctx context.Context, s *Step) (bool, error) {
	if i.Force {
		return false, nil
	}
	var edited *plannedPart
	wasInSAP := false
	for _, part := range s.parts {
		base, err := i.Syncer.BaseOf(ctx, part.file, part.File.Content)
		if err != nil {
			return false, err
		}
		wasInSAP = wasInSAP || base.WasInSAP()
		if !base.Unedited {
			edited = &part
		}
	}
	switch {
	case wasInSAP && edited != nil:
		s.refuse(&filesync.ConflictError{Source: s.Ref, File: edited.file, Deleted: true})
	case wasInSAP:
		s.Action, s.remarks = leaveOut, nil
		s.remarks.add(s, deletedInSAP)
	}
	return wasInSAP, nil
}

// leaveOutDeletedPackages keeps the creation of a deleted package only where something is to go into it.
func (i *importer) leaveOutDeletedPackages(ctx context.Context, packages, objects []Step) error {
	for at, s := range slices.Backward(packages) { // subpackages first
		goesInto := func(other Step) bool { return other.Action == Create && other.item.Package == s.Ref.Name }
		if i.Force || s.Action != Create || s.item.Side.Path == "" || slices.ContainsFunc(slices.Concat(packages, objects), goesInto) {
			continue
		}
		file, err := i.Folder.At(s.item.Side.Path)
		if err != nil {
			return err
		}
		base, err := i.Syncer.BaseOf(ctx, file, s.item.Side.Content)
		if err != nil {
			return err
		}
		// The settings of a package stand for its name alone, so this is not the folder of another package.
		if attributesIn(base).has(settingsOf(named(s.Ref.Name, ""))) {
			packages[at].Action, packages[at].refusal = leaveOut, nil
			packages[at].remarks.add(s, deletedInSAP)
		}
	}
	return nil
}
