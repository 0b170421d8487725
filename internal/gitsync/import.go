package gitsync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/change"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/policy"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
)

// Import says how a folder is brought into SAP.
type Import struct {
	gate.Intent
	DryRun bool
	// Force also overwrites sources that changed in SAP.
	Force bool
}

// Imported is the plan of an import and how far it came. It is valid on errors too.
type Imported struct {
	Steps    []Step // packages first
	Remarks  Remarks
	Refusals []error // with any, nothing was written
	Failures []error

	Requests []string
	// Inactive are the objects that SAP did not activate, and Messages its reasons.
	Inactive []object.Object
	Messages []adt.Message
	// Untried counts the objects that stay inactive because the dictionary does.
	Untried int
}

// The ways in which an import ends short. Imported has the details.
var (
	ErrRefused    = errors.New("the import was refused")
	ErrIncomplete = errors.New("the import is incomplete")
	ErrInactive   = errors.New("the activation failed")
	ErrTexts      = errors.New("not all text pools were written")
)

type importer struct {
	Link
	Import
	Imported
	meter
	inventory abapgit.Inventory
	top       adt.Metadata // zero if the top package is new
	sources   source.SourceReader

	failuresInARow atomic.Int32
}

// Import checks every file and the whole plan, then saves what differs and activates it together.
// It deletes nothing.
func (l Link) Import(ctx context.Context, in Import) (Imported, error) {
	i := &importer{Link: l, Import: in, meter: meter{report: l.Progress}}
	err := i.run(ctx)
	return i.Imported, err
}

func (i *importer) run(ctx context.Context) error {
	if err := i.prepare(ctx); err != nil {
		return err
	}
	if i.Refusals = i.inventory.Faults; len(i.Refusals) > 0 {
		return ErrRefused
	}
	switch err := i.plan(ctx); {
	case err != nil:
		return err
	case len(i.Refusals) > 0:
		return ErrRefused
	case i.DryRun:
		return nil
	}
	if i.write(ctx); len(i.Failures) > 0 || ctx.Err() != nil {
		return ErrIncomplete
	}
	if err := i.activate(ctx); err != nil {
		return err
	}
	if i.writePools(ctx); len(i.Failures) > 0 {
		return ErrTexts
	}
	return nil
}

func (i *importer) prepare(ctx context.Context) error {
	if err := policy.Write(i.System.Rules()); err != nil && !i.DryRun {
		return err
	}
	settings, err := i.settings()
	if isAbsent(err) {
		return fmt.Errorf("folder %s is no abapGit repository, since it has no %s. ImportFromFile takes single files", i.Folder, abapgit.SettingsFile)
	} else if err != nil {
		return err
	}
	inSAP := func(label, name string) (string, error) { return i.dictionaryText(ctx, label, name) }
	if i.inventory, err = abapgit.Inspect(i.Folder, settings, i.Package, inSAP); err != nil {
		return err
	}
	if i.Package == gate.TemporaryPackage && len(i.inventory.Packages) > 1 {
		return fmt.Errorf("the repository has subpackages, so it needs a package of its own and not %s. One that does not exist is created", i.Package)
	}
	if i.top, err = i.Sources.Describe(ctx, object.Ref{Label: "DEVC", Name: i.Package}); err != nil && !source.IsMissing(err) {
		return err
	}
	if i.Transport == "" {
		return nil
	}
	request, err := i.Organizer.Request(ctx, i.Transport)
	if err == nil && !request.Modifiable() {
		err = fmt.Errorf("request %s is released; ListTransports shows the open ones", request.Number)
	}
	return err
}

// dictionaryText is an abapgit.TextReader.
func (i *importer) dictionaryText(ctx context.Context, label, name string) (string, error) {
	ref, err := object.NewRef(label, name, "")
	if err != nil {
		return "", err
	}
	src, err := i.Sources.Source(ctx, ref, object.Main, object.Active)
	if _, unsupported := errors.AsType[*adt.UnsupportedError](err); unsupported || source.IsMissing(err) {
		return "", nil
	}
	return src.Text, err
}

// mostFailuresInARow tells a system that no longer answers from single objects that SAP refuses.
const mostFailuresInARow = 5

// saved is what became of one step.
type saved struct {
	step     *Step
	outcomes []change.Outcome
}

// write saves one type after the other. Packages go one by one, since each needs its parent.
func (i *importer) write(ctx context.Context) {
	var batch []*Step
	for at := range i.Steps {
		step := &i.Steps[at]
		if batch = append(batch, step); step.Ref.Label != "DEVC" && at+1 < len(i.Steps) && i.Steps[at+1].Ref.Label == step.Ref.Label {
			continue
		}
		for result, err := range parallel.ReadAhead(ctx, batch, i.System.MaxParallel, i.save) {
			i.record("saving", result, err)
		}
		if batch = nil; step.Ref.Label == "DEVC" && len(i.Failures) > 0 {
			return
		}
	}
}

func (i *importer) record(doing string, result saved, err error) {
	for _, outcome := range result.outcomes {
		if outcome.Request != "" && !slices.Contains(i.Requests, outcome.Request) {
			i.Requests = append(i.Requests, outcome.Request)
		}
		for _, note := range outcome.Notes {
			i.Remarks.add(result.step, "%s", note)
		}
	}
	if err != nil {
		i.Failures = append(i.Failures, fmt.Errorf("%s: %w", result.step, err))
	} else if result.step.Ref.Label != "DEVC" {
		i.step(doing, result.step)
	}
}

// save carries out a step. Once begun, it goes on even if the caller has gone.
func (i *importer) save(ctx context.Context, s *Step) (result saved, err error) {
	if result.step = s; ctx.Err() != nil || i.failuresInARow.Load() >= mostFailuresInARow {
		return result, nil //nolint:nilerr // a step that was not begun has not failed
	}
	ctx = context.WithoutCancel(ctx)
	if s.Ref.Label == "DEVC" && s.Action == Create {
		var outcome change.Outcome
		outcome, err = i.Changer.Create(ctx, i.packageCreation(*s))
		result.outcomes = append(result.outcomes, outcome)
	} else {
		result.outcomes, err = i.saveObject(ctx, s)
	}
	if err == nil && !s.pool.action.Changes() { // else its XML file is not in SAP yet
		err = i.markAttributes(ctx, s)
	}
	if s.Done = err == nil; err != nil {
		i.failuresInARow.Add(1)
	} else if s.Action.Changes() {
		i.failuresInARow.Store(0)
	}
	return result, err
}

func (i *importer) saveObject(ctx context.Context, s *Step) (outcomes []change.Outcome, err error) {
	parts := s.parts
	if s.Ref.Label == "FUGR" && parts[0].action != Keep && slices.ContainsFunc(parts[1:], func(p plannedPart) bool { return p.Type == "INCL" && p.action == Create }) {
		// SAP adds a line to the main program for each new include.
		again := parts[0]
		again.action, again.current = Create, nil
		parts = append(slices.Clone(parts), again)
	}
	for at, part := range parts {
		inSAP, kind := "", store.SyncMatched
		switch part.action {
		case Keep: // the file may be a copy, whose base is not on record for its path yet
			inSAP = part.base.InSAP
		case Create, Update:
			outcome, err := i.Changer.Write(ctx, i.writeOf(s, part, at > 0 && s.Action == Create || at == len(s.parts)))
			if outcomes = append(outcomes, outcome); err != nil {
				return outcomes, err
			}
			inSAP, kind = outcome.Text, part.base.KindOfImport(source.Hash(outcome.Before))
			if outcome.Created {
				s.newAttributes = append(s.newAttributes, attributesOfNew(part.Name, part.Description)...)
			}
		default:
			inSAP = part.current.Text
		}
		if err := i.Syncer.MarkSynced(ctx, part.file, part.File.Content, source.Hash(inSAP), kind); err != nil {
			return outcomes, err
		}
	}
	return outcomes, nil
}

// writeOf replaces only the text that the plan saw, unless that is one which this import has just caused.
func (i *importer) writeOf(s *Step, part plannedPart, isOwn bool) change.Write {
	write := change.Write{
		Intent: i.Intent, Ref: part.ref(), Include: object.Include(part.Include), Source: part.Text, Description: part.Description, Force: isOwn, Unchecked: true,
	}
	if part.current != nil {
		write.Source, write.Hash = part.Over(part.current.Text), source.Hash(part.current.Text)
	} else if s.Action == Create {
		write.Package = s.item.Package
	}
	return write
}

// markAttributes records the bases of the XML files, so that a later export can update them.
func (i *importer) markAttributes(ctx context.Context, s *Step) error {
	if s.pool.action != leaveOut {
		if err := i.markPool(ctx, s.pool); err != nil {
			return err
		}
	}
	if s.sideDisagrees || abapgit.IsInXML(s.Ref.Label) {
		return nil
	}
	for _, side := range slices.Compact([]abapgit.File{s.item.Side, s.item.TextsFile}) {
		if side.Path == "" {
			continue
		}
		if err := i.markSide(ctx, s, side); err != nil {
			return err
		}
	}
	return nil
}
