package abap

import (
	"slices"
	"strings"
)

// sections are the parts of a class definition, in the order that ABAP demands.
var sections = []string{"PUBLIC", "PROTECTED", "PRIVATE"}

// class is the definition of a class or interface, as far as it concerns methods. Its names are in upper case.
type class struct {
	name, superclass string
	aliases          map[string]string
	// members are the METHODS and INTERFACES statements, by the name that they declare.
	members map[string]member
	// headEnd is where the CLASS statement ends, and sectionEnds where the last statement of each section does.
	headEnd     int
	sectionEnds map[string]int
}

type member struct {
	words   []string
	section string
}

// classes are the definitions of a source.
type classes struct {
	byName map[string]*class
	first  string
}

func readClasses(source string) classes {
	all := classes{byName: map[string]*class{}}
	var open *class
	var section string
	for s := range statements(source) {
		keyword := s.Keyword()
		switch {
		case keyword == "CLASS" || keyword == "INTERFACE":
			open, section = all.begin(s), ""
		case open == nil:
		case keyword == "ENDCLASS" || keyword == "ENDINTERFACE":
			open = nil
		default:
			words := s.Words()
			if len(words) == 2 && words[1] == "SECTION" {
				section = keyword
			}
			open.add(words, section)
			open.sectionEnds[section] = s.End
		}
	}
	return all
}

// begin returns nil unless the statement opens a definition.
func (all *classes) begin(s Statement) *class {
	block, opens := opening(openedBy[s.Keyword()], s)
	if !opens || block.Kind == ClassImplementation {
		return nil
	}
	if all.first == "" && block.Kind == ClassDefinition {
		all.first = block.Name
	}
	all.byName[block.Name] = &class{
		name: block.Name, superclass: phrase(s.Tokens).after("INHERITING", "FROM"), headEnd: s.End,
		aliases: map[string]string{}, members: map[string]member{}, sectionEnds: map[string]int{},
	}
	return all.byName[block.Name]
}

func (c *class) add(words []string, section string) {
	if name, declares := declaredName(words); declares {
		c.members[name] = member{words, section}
	} else if len(words) == 4 && words[0] == "ALIASES" {
		c.aliases[strings.TrimPrefix(words[1], "!")] = words[3]
	}
}

// declaredName is the method or interface that a statement gives a class.
func declaredName(words []string) (name string, declares bool) {
	if len(words) < 2 || !slices.Contains([]string{"METHODS", "CLASS-METHODS", "INTERFACES"}, words[0]) {
		return "", false
	}
	return strings.TrimPrefix(words[1], "!"), true
}

// deepest bounds chains of superclasses and aliases, which a faulty source can make circular.
const deepest = 30

// lineage lists a class and its superclasses. The first one that the source does not define is missing.
func (all classes) lineage(name string) (line []*class, missing string) {
	for name != "" && len(line) < deepest {
		c := all.byName[name]
		if c == nil {
			return line, name
		}
		line, name = append(line, c), c.superclass
	}
	return line, ""
}

// unalias gives the name that a method of a class has without aliases, be they those of the class,
// of a superclass or of an interface.
func (all classes) unalias(owner, method string) string {
	line, _ := all.lineage(owner)
	if i := slices.IndexFunc(line, func(c *class) bool { return c.aliases[method] != "" }); i >= 0 {
		method = line[i].aliases[method]
	}
	for range deepest {
		name, alias, _ := strings.Cut(method, "~")
		outer := all.byName[name]
		if outer == nil || outer.aliases[alias] == "" {
			break
		}
		method = outer.aliases[alias]
	}
	return method
}

// handles reports whether a method is the RAP handler of an action, function, determination or
// validation, named with or without its entity. A precheck names the action too, but does not carry it out.
func (all classes) handles(method Block, name string) bool {
	owner := all.byName[method.Owner]
	if owner == nil {
		return false
	}
	words := owner.members[method.Name].words
	first := slices.Index(words, "FOR")
	if first < 0 || slices.Contains(words, "PRECHECK") {
		return false
	}
	for i := first + 1; i < len(words); i++ {
		_, operation, ofEntity := strings.Cut(words[i], "~")
		if ofEntity && (name == words[i] || name == operation) &&
			slices.Contains([]string{"FOR", "ACTION", "FUNCTION", "DETERMINATION", "VALIDATION"}, words[i-1]) {
			return true
		}
	}
	return false
}
