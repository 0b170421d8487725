// Package abapgit knows abapGit's folder format, and turns its files into the
// sources that ADT serves.
package abapgit

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// PackageFile is in the folder of each package.
const PackageFile = "package.devc.xml"

// Package is one folder.
type Package struct {
	Name, Parent, Description string
	Folder                    string
	Side                      File // its PackageFile, if it has one
}

type objectFiles struct {
	files     []file
	inPackage string
}

// file is a file of an object.
type file struct {
	FileName
	path string
}

// scanner finds out which files a repository has, and where they belong.
type scanner struct {
	fsys     fs.FS
	settings Settings
	top      string

	packages []Package // parents first
	objects  []objectFiles
	unplaced []string
}

// ObjectFiles lists the paths of all files in a repository that belong to an object or a package.
func ObjectFiles(fsys fs.FS, settings Settings) (paths []string, err error) {
	err = fs.WalkDir(fsys, settings.StartingFolder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != settings.StartingFolder && isHidden(entry):
			return fs.SkipDir
		}
		if _, isObject := ParseFileName(entry.Name()); isObject && !entry.IsDir() && !settings.ignores(name) {
			paths = append(paths, name)
		}
		return nil
	})
	return paths, err
}

func isHidden(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

func (s *scanner) scanFolder(pack Package) error {
	entries, err := fs.ReadDir(s.fsys, pack.Folder)
	if err != nil {
		return err
	}
	var subfolders []string
	first, own, isPackage := len(s.objects), len(s.packages), pack.Parent == ""
	for _, entry := range entries {
		name, isObject := ParseFileName(entry.Name())
		f := file{name, path.Join(pack.Folder, entry.Name())}
		switch {
		case isHidden(entry):
		case entry.IsDir():
			subfolders = append(subfolders, entry.Name())
		case s.settings.ignores(f.path):
		case strings.EqualFold(entry.Name(), PackageFile):
			if err := pack.read(s.fsys, f.path); err != nil {
				return err
			}
			isPackage = true
		case isObject:
			s.add(f, first, pack.Name)
		default:
			s.unplaced = append(s.unplaced, f.path)
		}
	}
	s.packages = append(s.packages, pack)
	for _, subfolder := range subfolders {
		below := Package{Name: s.settings.packageOf(subfolder, pack.Name, s.top), Parent: pack.Name,
			Folder: path.Join(pack.Folder, subfolder)}
		if err := s.scanFolder(below); err != nil {
			return err
		}
	}
	if !isPackage && len(s.objects) == first && len(s.packages) == own+1 {
		s.packages = s.packages[:own] // such as a folder of pictures
		return nil
	}
	return pack.checkName(s.packages[:own])
}

func (p *Package) read(fsys fs.FS, path string) error {
	text, err := readText(fsys, path)
	if err != nil {
		return err
	}
	side, err := parseSideFile(path, text)
	p.Side, p.Description = File{path, text}, side.description()
	return err
}

// add gives a file to its object, among those of the folder, which begin at first.
func (s *scanner) add(f file, first int, inPackage string) {
	i := slices.IndexFunc(s.objects[first:], func(o objectFiles) bool { return o.files[0].Name == f.Name && o.files[0].Type == f.Type })
	if i < 0 {
		s.objects = append(s.objects, objectFiles{[]file{f}, inPackage})
	} else {
		s.objects[first+i].files = append(s.objects[first+i].files, f)
	}
}
