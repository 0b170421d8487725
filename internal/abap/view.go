package abap

import (
	"regexp"
	"slices"
	"strings"
)

// View is where a CDS data definition, or an extension of one, takes its rows from. Names are in upper case.
type View struct {
	// Names are those of the entity and of its SQL view.
	Names []string
	// Opaque is set for a definition that does not show it, such as a table function.
	Opaque  bool
	Sources []string
	// Associations are read only where a path follows them.
	Associations []Association
	// Followed are the names that begin or continue a path, those of associations among them.
	Followed []string
}

// Association leads to Target, which is an entity or, if Renames is set, another association.
type Association struct {
	Name, Target string
	Renames      bool
}

var sqlViewName = regexp.MustCompile(`(?i)\bsqlViewName\s*:\s*'([^']+)'`)

// ReadView reads a data definition. In doubt it lists a name too many.
func ReadView(source string) View {
	var view View
	for _, match := range sqlViewName.FindAllStringSubmatch(source, -1) {
		view.Names = append(view.Names, strings.ToUpper(match[1]))
	}
	p := ddlTokens(source)
	head := p.skip(0, "DEFINE", "ROOT", "TRANSIENT")
	switch name := p.skip(head+1, "ENTITY"); {
	case p.at(head) == "EXTEND":
	case p.at(head) == "VIEW", p.at(head) == "TABLE" && p.at(head+1) == "ENTITY":
		view.Names = append(view.Names, p.at(name))
	default:
		view.Opaque = true
	}
	view.readBody(p)
	view.Opaque = view.Opaque || p.at(head) == "VIEW" && len(view.Sources) == 0
	return view
}

func (v *View) readBody(p phrase) {
	declaring := "" // an association's own condition does not follow it
	for i := range p {
		switch word := p.at(i); {
		case word == "FROM", word == "JOIN", word == "ON" && p.at(i-1) == "PROJECTION":
			v.readSource(p, p.skip(i+1, "("))
			declaring = ""
		case word == "ASSOCIATION", word == "COMPOSITION" && p.at(i-1) != "TO":
			association := p.association(i + 1)
			v.Associations, declaring = append(v.Associations, association), association.Name
		case word == "REDIRECTED":
			v.Associations = append(v.Associations,
				Association{Name: p.at(i - 2), Target: p.at(p.skip(i+1, "TO", "COMPOSITION", "CHILD", "PARENT"))})
		case word == "AS":
			v.Associations = append(v.Associations, Association{Name: p.at(i + 1), Target: p.beforeFilter(i - 1), Renames: true})
		case slices.Contains([]string{"{", "}", "WHERE", "GROUP", "HAVING", "UNION"}, word):
			declaring = ""
		case word == "." && p.beforeFilter(i-1) != declaring:
			v.Followed = append(v.Followed, p.beforeFilter(i-1))
		}
	}
}

// readSource reads a name, or a path whose last association is the source.
func (v *View) readSource(p phrase, i int) {
	if !strings.HasPrefix(p.at(i), "_") { // no table's name begins so, and an association's usually does
		v.Sources = append(v.Sources, p.at(i))
	}
	for ; ; i++ {
		v.Followed = append(v.Followed, p.at(i))
		if i = p.afterBrackets(i + 1); p.at(i) != "." {
			return
		}
	}
}

func (p phrase) skip(i int, words ...string) int {
	for slices.Contains(words, p.at(i)) {
		i++
	}
	return i
}

// association reads "[0..1] to target as name", also with a cardinality in words.
func (p phrase) association(i int) Association {
	i = p.skip(p.afterBrackets(i), "OF", "EXACT", "ONE", "MANY", "TO", "PARENT")
	if p.at(i+1) == "AS" {
		return Association{Name: p.at(i + 2), Target: p.at(i)}
	}
	return Association{Name: p.at(i), Target: p.at(i)}
}

var bracketDepth = map[string]int{"(": 1, "[": 1, ")": -1, "]": -1}

// afterBrackets passes over the parameters and the filter that begin at i.
func (p phrase) afterBrackets(i int) int {
	for depth := 0; i < len(p) && (depth > 0 || bracketDepth[p[i].Text] > 0); i++ {
		depth += bracketDepth[p[i].Text]
	}
	return i
}

// beforeFilter is the word at i, or the one before the parameters and the filter that end there.
func (p phrase) beforeFilter(i int) string {
	for depth := 0; i >= 0 && (depth < 0 || bracketDepth[p[i].Text] < 0); i-- {
		depth += bracketDepth[p[i].Text]
	}
	return p.at(i)
}
