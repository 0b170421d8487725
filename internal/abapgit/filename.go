package abapgit

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// FileName is abapGit's name for a file of an object: {name}.{type}[.{extra}].{extension}.
type FileName struct {
	Name, Type string // upper case, with the slashes of a namespace
	Extra      string // lower case: a class include, or a part of a function group
	Extension  string
}

// sourceExtensions has the types that keep their source in a file of its own.
var sourceExtensions = map[string]string{
	"PROG": "abap", "CLAS": "abap", "INTF": "abap", "FUGR": "abap",
	"DDLS": "asddls", "DCLS": "asdcls", "DDLX": "asddlxs", "BDEF": "asbdef", "SRVD": "srvdsrv",
	"TABL": "ddic", // from SAP's ABAP file formats; abapGit has a table in XML
}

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
	return FileName{
		Name: strings.ToUpper(name), Type: strings.ToUpper(fields[1]), Extra: strings.Join(fields[2:last], "."), Extension: fields[last],
	}, err == nil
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
func (f FileName) IsSource() bool { return f.Extension == sourceExtensions[f.Type] }

// NameExamples shows the names of source files, for messages.
const NameExamples = "zdemo.prog.abap, zcl_x.clas.abap, zcl_x.clas.testclasses.abap, zif_x.intf.abap, zgroup.fugr.z_module.abap, " +
	"zi_x.ddls.asddls, ztable.tabl.ddic, zdomain.doma.xml; a namespace is written #acme#"
