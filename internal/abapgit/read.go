// Package abapgit knows abapGit's folder format, and turns its files into the
// sources that ADT serves.
package abapgit

import (
	"errors"
	"fmt"
	"io/fs"
)

// Repository is the content of a folder.
type Repository struct {
	Packages []Package // parents first
	Objects  []Object  // a function group before its parts
	Unplaced []string  // paths of files that belong to no object
}

// Package is one folder.
type Package struct {
	Name, Parent, Description string
	Folder                    string
	Side                      File // its PackageFile, if it has one
}

// Object is a repository object, or a module or include of a function group.
type Object struct {
	Type    string // as in TADIR, or INCL or FUNC
	Name    string
	Parent  string // the function group
	Package string

	Description string
	// Sources are by class include, or under "main". They are in ADT's form: a
	// module has its signature inline, and a table is DDL.
	Sources map[string]string
}

// Read reads a repository whose top folder is to be rootPackage. It takes what it
// can get; Inspect is strict.
func Read(fsys fs.FS, rootPackage string) (*Repository, error) {
	settings, err := ReadSettings(fsys)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // a folder without the file is the source folder itself
		return nil, err
	}
	found, err := scan(fsys, settings, rootPackage)
	if err != nil {
		return nil, err
	}
	r := reader{Repository: Repository{Packages: found.packages, Unplaced: found.unplaced}, fsys: fsys}
	for _, object := range found.objects {
		if err := r.readObject(object.files, object.inPackage); err != nil {
			return nil, err
		}
	}
	return &r.Repository, nil
}

type reader struct {
	Repository
	fsys fs.FS
}

func (r *reader) readObject(files []file, inPackage string) error {
	side, sources, err := r.readFiles(files)
	if err != nil {
		return err
	}
	object := Object{Type: files[0].Type, Name: files[0].Name, Package: inPackage, Description: side.description()}
	var parts []Object
	switch {
	case object.Type == "TABL" && len(sources) == 0:
		object.Sources = mainSource(tableSource(object.Name, side))
	case object.Type == "FUGR":
		if parts, err = splitGroup(&object, side, sources); err != nil {
			return err
		}
	case len(sources) > 0:
		object.Sources = map[string]string{}
		for extra, text := range sources {
			include, known := classIncludes[extra]
			if !known || extra != "" && object.Type != "CLAS" {
				return fmt.Errorf("%s %s cannot have a source called %q", object.Type, object.Name, extra)
			}
			object.Sources[include] = text
		}
	}
	if object.Type == "PROG" && side.ProgramKind == "I" {
		object.Type = "INCL"
	}
	r.Objects = append(append(r.Objects, object), parts...)
	return nil
}

// readFiles returns an object's XML, and its sources by the extra in their names.
func (r *reader) readFiles(files []file) (side sideFile, sources map[string]string, err error) {
	sources = map[string]string{}
	for _, f := range files {
		switch {
		case f.isScreen():
		case f.IsSource():
			sources[f.Extra], err = readText(r.fsys, f.path)
		case f.Extra == "" && f.IsXML(): // an XML file comes after its stand-in
			side, err = readSideFile(r.fsys, f.path)
		}
		if err != nil {
			break
		}
	}
	return side, sources, err
}

func mainSource(text string) map[string]string { return map[string]string{"main": text} }
