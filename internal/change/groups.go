package change

import (
	"fmt"
	"slices"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// generatedIncludes are those that SAP writes into the main program of each new function group.
func generatedIncludes(group string) []string {
	return []string{object.IncludePrefix(group) + "TOP", object.IncludePrefix(group) + "UXX"}
}

// requireIncludes refuses a text for a group's main program that lacks one of these includes.
func requireIncludes(group object.Object, text string, names []string) error {
	present := abapgit.Source{Text: text}.Includes()
	for _, name := range names {
		if !slices.Contains(present, name) {
			return fmt.Errorf("the source of %s is its main program, and has to keep SAP's line INCLUDE %s. FUNCTION-POOL and global data belong in "+
				"INCL %sTOP, and each module is a FUNC with this parent. A new group's source is: INCLUDE %[3]sTOP. INCLUDE %[3]sUXX",
				group, name, object.IncludePrefix(group.Name))
		}
	}
	return nil
}

// keepGeneratedIncludes refuses a text that would cut a group off from its global data or its modules.
func keepGeneratedIncludes(current adt.Source, text string) error {
	if current.Type != object.FunctionGroup {
		return nil
	}
	present := abapgit.Source{Text: current.Text}.Includes()
	names := slices.DeleteFunc(generatedIncludes(current.Name), func(name string) bool { return !slices.Contains(present, name) })
	return requireIncludes(current.Object, text, names)
}

// withoutParameterBlock moves a module's signature from the comment block of SE37, which ADT refuses, into its FUNCTION statement.
func withoutParameterBlock(in Write) (source string, notes []string, err error) {
	if in.Ref.Label != "FUNC" {
		return in.Source, nil, nil
	}
	if source, err = abapgit.ModuleInADTForm(in.Source); err == nil && source != in.Source {
		notes = []string{`the signature was moved from the *" comment block into the FUNCTION statement, where ADT wants it.`}
	}
	return source, notes, err
}
