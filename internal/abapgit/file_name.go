package abapgit

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"sap-mcp/internal/object"
)

// FileName is abapGit's name for a file of an object: {name}.{type}[.{extra}].{extension}.
type FileName struct {
	Name, Type string // upper case, with the slashes of a namespace
	Extra      string // lower case: a class include, or a part of a function group
	Extension  string
}

// sourceExtension is empty for a type that has no source file.
func sourceExtension(objectType string) string { return object.KindOf(objectType).Files.Extension }

// classIncludes maps the extra of a class's file to ADT's name for the include.
var classIncludes = map[string]string{
	"": "main", "locals_def": "definitions", "locals_imp": "implementations", "macros": "macros", "testclasses": "testclasses",
}

// ParseFileName reads the name of a file, without its folder.
func ParseFileName(base string) (FileName, bool) {
	fields := strings.Split(strings.ReplaceAll(strings.ToLower(base), "#", "/"), ".")
	last := len(fields) - 1
	if last < 2 || fields[0] == "" || len(fields[1]) != 4 || fields[last] == "" || strings.Contains(fields[last], "/") {
		return FileName{}, false
	}
	name, err := url.PathUnescape(fields[0])
	f := FileName{Name: strings.ToUpper(name), Type: strings.ToUpper(fields[1]), Extension: strings.Join(fields[2:], ".")}
	if !f.IsSource() { // the extension of a source may have a dot in it
		f.Extra, f.Extension = strings.Join(fields[2:last], "."), fields[last]
	}
	return f, err == nil
}

func (f FileName) String() string {
	var name strings.Builder
	for _, r := range f.Name {
		if strings.ContainsRune(`%#.<=>?\`, r) {
			fmt.Fprintf(&name, "%%%02x", r)
		} else {
			name.WriteRune(r)
		}
	}
	base := name.String() + "." + f.Type
	if f.Extra != "" {
		base += "." + f.Extra
	}
	return strings.ToLower(strings.ReplaceAll(base, "/", "#") + "." + f.Extension)
}

var screenExtra = regexp.MustCompile(`^screen_\d{4}$`)

// isScreen reports whether the file holds the flow logic of a screen.
func (f FileName) isScreen() bool {
	return (f.Type == "PROG" || f.Type == "FUGR") && screenExtra.MatchString(f.Extra)
}

// IsSource reports whether the file holds source text.
func (f FileName) IsSource() bool { return f.Extension == sourceExtension(f.Type) }

// NameExamples shows the names of source files, for messages.
const NameExamples = "zdemo.prog.abap, zcl_x.clas.abap, zcl_x.clas.testclasses.abap, zif_x.intf.abap, zgroup.fugr.z_module.abap, " +
	"zi_x.ddls.asddls, ztable.tabl.ddic, zdomain.doma.xml; a namespace is written #acme#"
