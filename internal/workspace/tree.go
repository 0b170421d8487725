package workspace

import (
	"io/fs"
	"path"
	"path/filepath"

	"sap-mcp/internal/abapgit"
)

func (f Folder) String() string { return f.name }

// At is the place of a repository's file below the folder.
func (f Folder) At(name string) (File, error) {
	if name != abapgit.SettingsFile {
		return f.workspace.File(path.Join(f.name, name))
	}
	folder, err := f.workspace.realFolder(f.name)
	return File{Path: path.Join(f.name, name), Location: filepath.Join(folder, name), root: f.workspace.root}, err
}

// Open makes a Folder an fs.FS. It opens folders, and the files that At has a place for.
func (f Folder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	full := path.Join(f.name, name)
	if _, err := f.workspace.realFolder(full); err != nil {
		return nil, err
	}
	info, err := f.workspace.root.Stat(full)
	if err == nil && !info.IsDir() {
		err = f.checkReadable(name, info)
	}
	if err != nil {
		return nil, File{Path: full}.failed("read", err)
	}
	return f.workspace.root.Open(full)
}

func (f Folder) checkReadable(name string, info fs.FileInfo) error {
	file, err := f.At(name)
	if err == nil {
		_, err = file.stat()
	}
	if err == nil && info.Size() > MaxFileSize {
		err = ErrTooLarge
	}
	return err
}

// Repository finds the abapGit repository above the folder, among whose packages it lies.
func (f Folder) Repository() (Folder, bool) {
	for above := f; above.name != "."; {
		above.name = path.Dir(above.name)
		settings, err := abapgit.ReadSettings(above)
		// A repository without a folder for its objects leaves no other place for a second export.
		if _, inside := below(path.Join(above.name, settings.StartingFolder), f.name); err == nil &&
			inside && settings.StartingFolder != "." {
			return above, true
		}
	}
	return Folder{}, false
}
