package abap

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// NewMethod is a method to be added to a class.
type NewMethod struct {
	Class string // in upper case; empty stands for the only class of a source
	// Visibility is empty where the caller leaves it open.
	Visibility string

	name        string
	declaration string
	words       []string
}

var methodName = regexp.MustCompile(`^(?:[\w/]+~)?[\w/%]+$`)

// ParseNewMethod checks a declaration: one METHODS or CLASS-METHODS statement, or the INTERFACES
// statement for a method of an interface. The method may be empty if the declaration names it.
func ParseNewMethod(method, declaration, visibility string) (NewMethod, error) {
	m := NewMethod{Visibility: strings.ToUpper(strings.TrimSpace(visibility)), declaration: strings.TrimRight(declaration, " \t\n")}
	given := Statements(m.declaration)
	if len(given) == 1 {
		m.words = given[0].Words()
	}
	declared, declares := declaredName(m.words)
	if !declares {
		return m, errors.New("declaration must be one statement: METHODS or CLASS-METHODS, or INTERFACES for the method of an interface")
	}
	if end := given[0].End; given[0].Unterminated {
		m.declaration = m.declaration[:end] + "." + m.declaration[end:]
	}
	m.Class, m.name = SplitMethod(method)
	if m.Class == "ME" {
		m.Class = ""
	}
	isInterface := m.words[0] == "INTERFACES"
	switch bare := strings.TrimPrefix(m.name, declared+"~"); {
	case isInterface && m.name == "":
		return m, fmt.Errorf("name the method of %s in method", declared)
	case isInterface:
		m.name = declared + "~" + bare
	case m.name == "" || strings.HasSuffix(declared, "~"+m.name):
		m.name = declared
	case m.name != declared:
		return m, fmt.Errorf("method is %s, but the declaration is that of %s", m.name, declared)
	}
	return m, m.check()
}

func (m NewMethod) check() error {
	switch {
	case !methodName.MatchString(m.name):
		return fmt.Errorf("%.70q is not the name of a method", m.name)
	case m.Visibility != "" && !slices.Contains(sections, m.Visibility):
		return fmt.Errorf("visibility is public, protected or private, not %.20q", strings.ToLower(m.Visibility))
	case m.isAlwaysPublic() && cmp.Or(m.Visibility, "PUBLIC") != "PUBLIC":
		return fmt.Errorf("%s can only be public", m.name)
	case m.words[0] == "METHODS" && len(m.words) > 2 && m.words[2] == "ABSTRACT":
		return errors.New("an abstract method has no source; EditSource adds its declaration")
	}
	return nil
}

func (m NewMethod) isAlwaysPublic() bool {
	return strings.Contains(m.name, "~") || m.name == "CLASS_CONSTRUCTOR"
}

// Name is the method's name in upper case.
func (m NewMethod) Name() string { return m.name }

// InheritsVisibility reports whether only the superclass can say in which section the method belongs.
func (m NewMethod) InheritsVisibility() bool {
	return m.Visibility == "" && !m.isAlwaysPublic() && m.words[len(m.words)-1] == "REDEFINITION"
}

func (m NewMethod) section() string {
	if m.isAlwaysPublic() || m.name == "CONSTRUCTOR" {
		return cmp.Or(m.Visibility, "PUBLIC")
	}
	return cmp.Or(m.Visibility, "PRIVATE")
}

// ClassIn names the class that gets the method, among those that a source defines or implements.
func (m NewMethod) ClassIn(source string) (string, error) {
	var names []string
	for _, b := range Blocks(source) {
		if b.Kind == ClassDefinition || b.Kind == ClassImplementation {
			names = append(names, b.Name)
		}
	}
	slices.Sort(names)
	switch names = slices.Compact(names); {
	case slices.Contains(names, m.Class):
		return m.Class, nil
	case len(names) == 0:
		return "", errors.New("it holds no class that could take a method")
	case m.Class != "":
		return "", fmt.Errorf("it holds no class %s, only %s", m.Class, strings.Join(names, ", "))
	case len(names) > 1:
		return "", fmt.Errorf("it holds the classes %s; name one in method, as in %s->%s", strings.Join(names, ", "), names[0], m.name)
	}
	return names[0], nil
}

// Declare puts the declaration at the end of its section, which it creates if need be. A class that has it stays as it is.
func (m NewMethod) Declare(source, class string) (string, error) {
	c := readClasses(source).byName[class]
	if c == nil {
		return "", fmt.Errorf("the definition of %s is in another source; EditSource adds the declaration there", class)
	}
	name, _ := declaredName(m.words)
	if present, declared := c.members[name]; declared {
		same := slices.Equal(present.words, m.words) || m.words[0] == "INTERFACES" && len(m.words) == 2
		if !same || cmp.Or(m.Visibility, present.section) != present.section {
			return "", fmt.Errorf("%s declares %s already, and differently; EditSource changes a declaration", class, name)
		}
		return source, nil
	}
	at, section, text := c.headEnd, m.section(), indented(m.declaration, "    ")
	for _, earlier := range sections[:slices.Index(sections, section)+1] {
		at = max(at, c.sectionEnds[earlier])
	}
	if c.sectionEnds[section] == 0 {
		text = "  " + section + " SECTION.\n" + text
	}
	return insertLines(source, at, text), nil
}

// Implement puts the implementation, as ReplaceMethod takes it, after the other methods of the class.
// It overwrites nothing: a class that has this very implementation stays as it is, and another is refused.
func (m NewMethod) Implement(source, class, text string) (string, error) {
	fullName, blocks, all := class+"->"+m.name, Blocks(source), readClasses(source)
	at, empty := -1, "  METHOD "+strings.ToLower(m.name)+".\n  ENDMETHOD."
	for _, b := range blocks {
		switch {
		case b.Kind == ClassImplementation && b.Name == class:
			at = b.Body
		case b.Kind != Method || b.Owner != class:
		case all.unalias(class, b.Name) == all.unalias(class, m.name):
			if same, err := ReplaceMethod(source, b.FullName(), text); err == nil && Normalize(same) == Normalize(source) {
				return source, nil
			}
			return "", fmt.Errorf("%s implements %s already; to replace that, leave declaration out and pass its hash", class, b.Name)
		default:
			at, empty = b.To, "\n"+strings.TrimPrefix(empty, "\n")
		}
	}
	if at < 0 {
		source = strings.TrimRight(source, "\n") + "\n\nCLASS " + strings.ToLower(class) + " IMPLEMENTATION.\n" + empty + "\nENDCLASS.\n"
		return ReplaceMethod(strings.TrimLeft(source, "\n"), fullName, text)
	}
	return ReplaceMethod(insertLines(source, at, empty), fullName, text)
}

// insertLines puts lines after the statement that ends at an offset, and after the comment beside it.
func insertLines(source string, at int, lines string) string {
	rest, _, _ := strings.Cut(source[at:], "\n")
	if code := strings.TrimSpace(rest); code == "" || code[0] == '"' {
		at += len(rest)
	} else {
		lines += "\n"
	}
	return source[:at] + "\n" + lines + source[at:]
}

// indented indents a text that has no indentation of its own. A * begins a comment only in the first column.
func indented(text, indent string) string {
	if text = strings.TrimLeft(text, "\n"); strings.HasPrefix(text, " ") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" && line[0] != '*' {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}
