package find

import (
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// smallTable is the number of fields up to which a table is shown whole.
const smallTable = 25

// Signature is the part of a used object that its user needs to know.
type Signature struct {
	object.Object
	Draft bool
	// Via is the used object that leads to this one, if the code does not name it.
	Via   string
	Lines []string
	// OtherMethods are the public methods that the code does not call.
	OtherMethods []string
	// Omitted counts the other members or fields that Lines leave out.
	Omitted int
}

// signatureOf has no lines for an object that the code neither names nor uses.
func signatureOf(src adt.Source, dep dependency, usage *abap.Usage) (Signature, []dependency) {
	signature := Signature{Object: src.Object, Draft: src.IsDraft(), Via: dep.via}
	label := src.Type.Label()
	if label == "DTEL" && dep.via != "" {
		return signature, nil
	}
	switch label {
	case "CLAS", "INTF":
		further := signature.addMembers(abap.SurfaceOf(src.Text, src.Name), dep, usage)
		return signature, further
	case "FUNC":
		signature.Lines = []string{abap.FunctionSignature(src.Text)}
	case "TABL":
		signature.addFields(abap.Fields(src.Text), usage)
	case "DDLS":
		signature.Lines = []string{abap.Condensed(src.Text)}
	default:
		signature.Lines = []string{strings.Join(slices.DeleteFunc(abap.Lines(src.Text), isScreenDetail), "; ")}
	}
	return signature, nil
}

// isScreenDetail tells the lines of a data element or table type that mean nothing to code.
func isScreenDetail(line string) bool {
	key, _, _ := strings.Cut(line, ":")
	return !slices.Contains([]string{"description", "type", "row", "access", "key"}, key)
}

func (s *Signature) addFields(fields []abap.Field, usage *abap.Usage) {
	var shown []string
	for _, field := range fields {
		if len(fields) <= smallTable || field.Key || field.Included || usage.Mentions(field.Name) {
			shown = append(shown, field.Text)
		}
	}
	s.Lines, s.Omitted = []string{"{ " + strings.Join(shown, "; ") + " }"}, len(fields)-len(shown)
}

// addMembers shows an heir everything that it inherits, and a user what it uses.
func (s *Signature) addMembers(surface abap.Surface, dep dependency, usage *abap.Usage) []dependency {
	inherited := dep.Role == abap.Inherited
	owners := append([]string{s.Name}, dep.heirs...)
	if !inherited {
		surface.Members = slices.DeleteFunc(surface.Members, func(d abap.Declaration) bool { return d.Protected })
	}
	isUsed := func(d abap.Declaration) bool {
		return inherited || slices.ContainsFunc(owners, func(owner string) bool { return usage.Selects(owner, d.Name) })
	}
	needed, others := surface.Needed(func(d abap.Declaration) bool {
		return isUsed(d) || d.Keyword == "INTERFACES" || d.Name == "CONSTRUCTOR" && dep.via == ""
	})
	if dep.via == "" || slices.ContainsFunc(needed, isUsed) {
		s.Lines = []string{surface.Header}
		for i, d := range needed {
			if d.Protected && (i == 0 || !needed[i-1].Protected) {
				s.Lines = append(s.Lines, "PROTECTED SECTION.")
			}
			s.Lines = append(s.Lines, d.Text)
		}
	}
	for _, d := range others {
		if d.IsMethod() {
			s.OtherMethods = append(s.OtherMethods, strings.ToLower(d.Name))
		} else {
			s.Omitted++
		}
	}
	return dependenciesOf(surface, needed, dep, usage)
}

// dependenciesOf finds where else the members that the code uses may be declared:
// in a superclass, an interface, or the class of what a used member returns.
// The types in the signatures come last.
func dependenciesOf(surface abap.Surface, needed []abap.Declaration, from dependency, usage *abap.Usage) []dependency {
	var dependencies []dependency
	add := func(name string, role abap.Role, heirs []string) {
		if name != "" && !slices.ContainsFunc(needed, func(d abap.Declaration) bool { return d.Name == name && d.Keyword == "TYPES" }) {
			dependencies = append(dependencies, dependency{Use: abap.Use{Name: name, Role: role}, via: from.Name, heirs: heirs})
		}
	}
	heirs := append([]string{from.Name}, from.heirs...)
	add(surface.Superclass, from.Role, heirs)
	for _, d := range needed {
		if d.Keyword == "INTERFACES" {
			add(d.Name, from.Role, heirs)
		}
		add(d.Yields, abap.Referenced, nil)
	}
	for _, d := range needed {
		for _, name := range usage.Adopt(d) {
			add(name, abap.Typed, nil)
		}
	}
	return dependencies
}
