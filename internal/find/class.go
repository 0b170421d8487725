package find

import (
	"cmp"
	"context"
	"slices"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

// ClassInfo describes a class; where it has a draft, that.
type ClassInfo struct {
	adt.Metadata
	Interfaces  []string
	Members     []adt.Member
	TestClasses []string
}

// Outline is SAP's outline of a class or interface.
type Outline struct {
	adt.Member
	OfDraft bool // of the main source
}

// Outline outlines the newest version of a class or interface.
func (f *Finder) Outline(ctx context.Context, ref object.Ref) (Outline, error) {
	return source.FirstFound(ctx, f.sources, ref, func(obj object.Object) (Outline, error) {
		var outline Outline
		err := parallel.Together(
			func() (err error) {
				outline.Member, err = f.sap.Outline(ctx, obj, object.Inactive)
				return err
			},
			func() error {
				metadata, err := f.sap.Metadata(ctx, obj)
				outline.OfDraft = slices.ContainsFunc(metadata.Drafts(), func(p adt.PartState) bool { return p.Include == object.Main })
				return err
			},
		)
		return outline, err
	})
}

// ClassInfo gathers what there is to know of a class in one round trip.
func (f *Finder) ClassInfo(ctx context.Context, name string) (ClassInfo, error) {
	class := object.Object{Type: object.Class, Name: name}
	var info ClassInfo
	var outline adt.Member
	var main, tests adt.Source
	err := parallel.Together(
		func() (err error) {
			info.Metadata, err = f.sources.Describe(ctx, object.RefTo(class))
			return err
		},
		func() (err error) {
			outline, err = f.sap.Outline(ctx, class, object.Inactive)
			return err
		},
		func() (err error) {
			main, err = f.sap.Source(ctx, class.Main(), object.Inactive)
			return err
		},
		func() (err error) {
			if tests, err = f.sap.Source(ctx, object.Part{Object: class, Include: object.TestClasses}, object.Inactive); adt.IsNotFound(err) {
				return nil
			}
			return err
		},
	)
	if err != nil {
		return ClassInfo{}, err
	}
	info.Members = outline.Members
	// The metadata leaves these out in some or all releases.
	for _, statement := range abap.Statements(main.Text) {
		words := statement.Words()
		if i := slices.Index(words, "INHERITING"); words[0] == "CLASS" && i >= 0 && i+2 < len(words) {
			info.Superclass = cmp.Or(info.Superclass, words[i+2])
		}
		if words[0] == "INTERFACES" && len(words) > 1 {
			info.Interfaces = append(info.Interfaces, words[1])
		}
	}
	info.TestClasses = append(testClasses(main.Text), testClasses(tests.Text)...)
	return info, nil
}

func testClasses(source string) []string {
	var names []string
	for _, statement := range abap.Statements(source) {
		if words := statement.Words(); words[0] == "CLASS" && slices.Contains(words, "TESTING") {
			names = append(names, words[1])
		}
	}
	return names
}
