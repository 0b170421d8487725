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
	var w viewWords
	for _, token := range ddlTokens(source) {
		w = append(w, strings.ToUpper(token.Text))
	}
	head := w.skip(0, "DEFINE", "ROOT", "TRANSIENT")
	switch name := w.skip(head+1, "ENTITY"); {
	case w.at(head) == "EXTEND":
	case w.at(head) == "VIEW", w.at(head) == "TABLE" && w.at(head+1) == "ENTITY":
		view.Names = append(view.Names, w.at(name))
	default:
		view.Opaque = true
	}
	view.readBody(w)
	view.Opaque = view.Opaque || w.at(head) == "VIEW" && len(view.Sources) == 0
	return view
}

func (v *View) readBody(w viewWords) {
	declaring := "" // an association's own condition does not follow it
	for i, word := range w {
		switch {
		case word == "FROM", word == "JOIN", word == "ON" && w.at(i-1) == "PROJECTION":
			v.readSource(w, w.skip(i+1, "("))
			declaring = ""
		case word == "ASSOCIATION", word == "COMPOSITION" && w.at(i-1) != "TO":
			association := w.association(i + 1)
			v.Associations, declaring = append(v.Associations, association), association.Name
		case word == "REDIRECTED":
			v.Associations = append(v.Associations,
				Association{Name: w.at(i - 2), Target: w.at(w.skip(i+1, "TO", "COMPOSITION", "CHILD", "PARENT"))})
		case word == "AS":
			v.Associations = append(v.Associations, Association{Name: w.at(i + 1), Target: w.beforeFilter(i - 1), Renames: true})
		case slices.Contains([]string{"{", "}", "WHERE", "GROUP", "HAVING", "UNION"}, word):
			declaring = ""
		case word == "." && w.beforeFilter(i-1) != declaring:
			v.Followed = append(v.Followed, w.beforeFilter(i-1))
		}
	}
}

// readSource reads a name, or a path whose last association is the source.
func (v *View) readSource(w viewWords, i int) {
	if !strings.HasPrefix(w.at(i), "_") { // no table's name begins so, and an association's usually does
		v.Sources = append(v.Sources, w.at(i))
	}
	for ; ; i++ {
		v.Followed = append(v.Followed, w.at(i))
		if i = w.afterBrackets(i + 1); w.at(i) != "." {
			return
		}
	}
}

type viewWords []string

func (w viewWords) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

func (w viewWords) skip(i int, words ...string) int {
	for slices.Contains(words, w.at(i)) {
		i++
	}
	return i
}

// association reads "[0..1] to target as name", also with a cardinality in words.
func (w viewWords) association(i int) Association {
	i = w.skip(w.afterBrackets(i), "OF", "EXACT", "ONE", "MANY", "TO", "PARENT")
	if w.at(i+1) == "AS" {
		return Association{Name: w.at(i + 2), Target: w.at(i)}
	}
	return Association{Name: w.at(i), Target: w.at(i)}
}

var bracketDepth = map[string]int{"(": 1, "[": 1, ")": -1, "]": -1}

// afterBrackets passes over the parameters and the filter that begin at i.
func (w viewWords) afterBrackets(i int) int {
	for depth := 0; i < len(w) && (depth > 0 || bracketDepth[w[i]] > 0); i++ {
		depth += bracketDepth[w[i]]
	}
	return i
}

// beforeFilter is the word at i, or the one before the parameters and the filter that end there.
func (w viewWords) beforeFilter(i int) string {
	for depth := 0; i >= 0 && (depth < 0 || bracketDepth[w[i]] < 0); i-- {
		depth += bracketDepth[w[i]]
	}
	return w.at(i)
}
