package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// Checked is the result of a syntax check with what exactly was checked.
type Checked struct {
	adt.Check
	adt.CheckReport
}

// Check runs SAP's syntax check on an object as it is stored, draft first, or
// with unsaved text in place of one of its sources.
func (w *Workbench) Check(ctx context.Context, ref object.Ref, include object.Include, unsaved *string) (Checked, error) {
	if err := requireSource(ref); err != nil {
		return Checked{}, err
	}
	if ref.Types()[0].IsForm() {
		return Checked{}, fmt.Errorf("a %s has no syntax check: WriteSource checks its text, and Activate the rest", ref.Label)
	}
	metadata, err := w.Describe(ctx, ref)
	if err != nil {
		return Checked{}, err
	}
	check := adt.Check{Part: object.Part{Object: metadata.Object, Include: include}, Version: newestVersion(metadata), Unsaved: unsaved}
	// A stored class is checked whole, so its result would pass for that of a missing include.
	if unsaved == nil && include != object.Main && !slices.ContainsFunc(metadata.Includes, func(p adt.PartState) bool { return p.Include == include }) {
		return Checked{}, &NoIncludeError{Part: check.Part}
	}
	if check.MainProgram, err = w.mainProgram(ctx, metadata.Object, ref.Parent); err != nil {
		return Checked{}, err
	}
	report, err := w.sap.Check(ctx, check)
	return Checked{check, report}, err
}

func newestVersion(metadata adt.Metadata) object.Version {
	if len(metadata.Drafts()) > 0 {
		return object.Inactive
	}
	return object.Active
}

// mainProgram finds the context in which a program include is checked and
// activated. It is empty for other objects and for an include that nothing uses.
func (w *Workbench) mainProgram(ctx context.Context, obj object.Object, chosen string) (object.Object, error) {
	if obj.Type != object.ProgramInclude {
		return object.Object{}, nil
	}
	programs, err := w.sap.MainPrograms(ctx, obj)
	if err != nil {
		return object.Object{}, err
	}
	names := make([]string, len(programs))
	for i, program := range programs {
		if program.Name == chosen || chosen == "" && len(programs) == 1 {
			return program.Object, nil
		}
		names[i] = program.Name
	}
	switch {
	case len(programs) == 0 && chosen == "":
		return object.Object{}, nil
	case len(programs) == 0: // SAP's index knows active programs only
		return object.Object{Type: object.Program, Name: chosen}, nil
	default:
		return object.Object{}, fmt.Errorf("%s is used by %s; name one of these main programs as parent", obj, strings.Join(names, ", "))
	}
}
