package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
)

// PackageContents is one level of a package, sorted by type and name.
type PackageContents struct {
	// Metadata holds only the name on a release without the package resource.
	adt.Metadata
	Subpackages, Objects []adt.Entry
	// Problems are SAP's reasons why the listing is incomplete.
	Problems []string
}

func (c PackageContents) isEmpty() bool { return len(c.Objects)+len(c.Subpackages) == 0 }

// Package lists a package. An unknown one is an error, never an empty list.
func (r *Reader) Package(ctx context.Context, name string) (PackageContents, error) {
	return Lister{reader: r}.Package(ctx, name)
}

// Package is Reader.Package.
func (l Lister) Package(ctx context.Context, name string) (PackageContents, error) {
	r := l.reader
	var contents PackageContents
	var metadata adt.Metadata
	obj := object.Object{Type: object.Package, Name: name}
	err := parallel.Together(
		func() (err error) {
			contents, err = l.listPackage(ctx, name)
			return err
		},
		func() (err error) {
			if metadata, err = r.sap.Metadata(ctx, obj); adt.IsNotFound(err) {
				return nil
			}
			return err
		},
	)
	if err == nil && metadata.Name == "" && contents.isEmpty() {
		err = r.ConfirmPackage(ctx, name)
	}
	contents.Metadata, contents.Object = metadata, obj
	return contents, err
}

func (l Lister) listPackage(ctx context.Context, name string) (PackageContents, error) {
	listing, err := l.listing(ctx, name)
	contents := PackageContents{Problems: listing.Problems}
	sortEntries(listing.Entries)
	for _, entry := range listing.Entries {
		entry.Package = name
		if entry.Type == object.Package {
			contents.Subpackages = append(contents.Subpackages, entry)
		} else {
			contents.Objects = append(contents.Objects, entry)
		}
	}
	return contents, err
}

// ConfirmPackage tells an empty package from an unknown one, which SAP lists
// alike. It searches, since 7.50 has no package resource.
func (r *Reader) ConfirmPackage(ctx context.Context, name string) error {
	found, err := r.sap.Named(ctx, name, object.Package)
	if err == nil && len(found) == 0 {
		return r.ExplainMissing(ctx, object.Ref{Label: "DEVC", Name: name})
	}
	return err
}

// PackageTree is everything in some packages.
type PackageTree struct {
	Packages []string
	Objects  []adt.Entry // sorted by type and name
	Problems []string
}

// Tree lists packages, and with recursive all below them, a level at a time.
func (r *Reader) Tree(ctx context.Context, roots []string, recursive bool) (PackageTree, error) {
	return Lister{reader: r}.Tree(ctx, roots, recursive)
}

// Tree is Reader.Tree.
func (l Lister) Tree(ctx context.Context, roots []string, recursive bool) (PackageTree, error) {
	ctx = icf.InBackground(ctx)
	var tree PackageTree
	seen := map[string]bool{}
	for level := slices.Clone(roots); len(level) > 0; {
		level = slices.DeleteFunc(level, func(name string) bool {
			again := seen[name]
			seen[name] = true
			return again
		})
		listed, err := parallel.Collect(level, func(name string) (PackageContents, error) {
			contents, err := l.listPackage(ctx, name)
			if _, exists := l.subpackages[name]; err == nil && contents.isEmpty() && !exists && slices.Contains(roots, name) {
				err = l.reader.ConfirmPackage(ctx, name)
			} else if err != nil && ctx.Err() == nil && !slices.Contains(roots, name) {
				contents.Problems, err = []string{err.Error()}, nil
			}
			return contents, err
		})
		if err != nil {
			return PackageTree{}, err
		}
		level = tree.add(level, listed)
		if !recursive {
			break
		}
	}
	sortEntries(tree.Objects)
	return tree, nil
}

// add takes in one level of packages and returns the next.
func (t *PackageTree) add(names []string, listed []PackageContents) (subpackages []string) {
	t.Packages = append(t.Packages, names...)
	for i, contents := range listed {
		t.Objects = append(t.Objects, contents.Objects...)
		for _, problem := range contents.Problems {
			t.Problems = append(t.Problems, fmt.Sprintf("package %s is not listed in full: %s", names[i], problem))
		}
		for _, subpackage := range contents.Subpackages {
			subpackages = append(subpackages, subpackage.Name)
		}
	}
	return subpackages
}

func sortEntries(entries []adt.Entry) {
	slices.SortFunc(entries, func(a, b adt.Entry) int { return compareObjects(a.Object, b.Object) })
}

// FunctionGroup is a function group with its modules and includes.
type FunctionGroup struct {
	adt.Metadata
	Members []adt.Entry
}

// FunctionGroup describes a group and lists its parts.
func (r *Reader) FunctionGroup(ctx context.Context, name string) (FunctionGroup, error) {
	var group FunctionGroup
	obj := object.Object{Type: object.FunctionGroup, Name: name}
	err := parallel.Together(
		func() (err error) {
			group.Metadata, err = r.Describe(ctx, object.RefTo(obj))
			return err
		},
		func() (err error) {
			group.Members, err = r.GroupMembers(ctx, obj)
			return err
		},
	)
	return group, err
}

// GroupMembers lists the modules and includes of a group, and not its
// subroutines, screens or variables.
func (r *Reader) GroupMembers(ctx context.Context, group object.Object) ([]adt.Entry, error) {
	listing, err := r.sap.Contents(ctx, group)
	if err != nil {
		return nil, err
	}
	if len(listing.Problems) > 0 {
		return nil, fmt.Errorf("SAP could not list all of %s: %s", group, strings.Join(listing.Problems, "; "))
	}
	members := slices.DeleteFunc(listing.Entries, func(e adt.Entry) bool { return !e.Type.InGroup() && e.Type != object.ProgramInclude })
	for i := range members {
		if members[i].Type.InGroup() {
			members[i].Group = cmp.Or(members[i].Group, group.Name)
		}
	}
	sortEntries(members)
	return members, nil
}
