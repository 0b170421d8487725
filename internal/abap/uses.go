package abap

import (
	"cmp"
	"slices"
	"strings"
)

// Role is the way in which code names another object. It tells what kind of
// object that can be. The roles that matter most to a reader come first.
type Role int

// The roles.
const (
	// Inherited is a superclass or an implemented interface.
	Inherited Role = iota
	// Referenced is a class or interface that is called or referred to.
	Referenced
	// Called is a function module.
	Called
	// Queried is a table or a view.
	Queried
	// Typed is any other type.
	Typed
)

// Use is a name, in upper case, that code takes from outside itself.
type Use struct {
	Name  string
	Role  Role
	Count int
}

// Usage is what some sources use. Only the compiler knows what a name stands
// for, so a few of them may be no object at all; dynamic calls are missed.
type Usage struct {
	// Includes are the names in INCLUDE statements.
	Includes []string

	uses []Use
	// position finds a use. Function modules have names of their own.
	position map[useKey]int
	declared map[string]bool
	words    map[string]bool
	// selected holds "CL_X=>RUN" for a member whose owner is named, and
	// "RUN" for one of an instance.
	selected map[string]bool
}

type useKey struct {
	name     string
	function bool
}

// NewUsage returns an empty Usage.
func NewUsage() *Usage {
	return &Usage{position: map[useKey]int{}, declared: map[string]bool{}, words: map[string]bool{}, selected: map[string]bool{}}
}

// Read adds a source.
func (u *Usage) Read(source string, d Dialect) {
	if d == DDL {
		u.readDefinition(ddlTokens(source))
		return
	}
	for s := range statements(source) {
		u.readStatement(s)
	}
}

// Uses lists the names that the sources do not declare, by role and then by frequency.
func (u *Usage) Uses() []Use {
	uses := slices.DeleteFunc(slices.Clone(u.uses), func(use Use) bool {
		return use.Role != Called && (u.declared[use.Name] || slices.Contains(builtIn, use.Name))
	})
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(b.Count, a.Count)) })
	return uses
}

// Mentions reports whether the code has the word, which is in upper case.
func (u *Usage) Mentions(word string) bool { return u.words[word] }

// Selects reports whether the code may use that member of a class or interface.
func (u *Usage) Selects(owner, member string) bool {
	return u.selected[owner+"=>"+member] || u.selected[member]
}

// Adopt takes the declaration of a member that the code uses. The types and
// constants of other classes that it names then count as used too. It returns
// those classes, and its other types.
func (u *Usage) Adopt(d Declaration) []string {
	inner := NewUsage()
	inner.Read(d.Text, ABAP)
	var names []string
	for _, use := range inner.Uses() {
		needed := use.Role == Typed
		for word := range inner.words {
			if member := use.Name + "=>" + word; inner.selected[member] {
				u.selected[member], needed = true, true
			}
		}
		if needed {
			names = append(names, use.Name)
		}
	}
	return names
}

// builtIn are the language's own types, and the words that follow TYPE or FROM in place of a name.
var builtIn = strings.Fields(`B C D F I N P S T X INT8 STRING XSTRING DECFLOAT16 DECFLOAT34 UTCLONG
	ANY DATA OBJECT SIMPLE CLIKE CSEQUENCE XSEQUENCE NUMERIC DECFLOAT SY SYST SCREEN ABAP ABAP_BOOL ME SUPER
	REF LINE RANGE TABLE STANDARD SORTED HASHED INDEX HANDLE STRUCTURE RESPONSE REQUEST RESUMABLE`)

func (u *Usage) add(name string, role Role) {
	name = strings.ToUpper(name)
	if name == "" || strings.ContainsAny(name[:1], "<0123456789") {
		return
	}
	key := useKey{name, role == Called}
	i, known := u.position[key]
	if !known {
		i, u.position[key] = len(u.uses), len(u.uses)
		u.uses = append(u.uses, Use{Name: name, Role: role})
	}
	u.uses[i].Role = min(u.uses[i].Role, role)
	u.uses[i].Count++
}

func (u *Usage) readStatement(s Statement) {
	p, keyword := phrase(s.Tokens), s.Keyword()
	u.readHead(p, keyword)
	catching := keyword == "CATCH"
	for i := range p {
		name := p.name(i)
		if name == "" {
			continue
		}
		u.words[name] = true
		u.readMember(p, i)
		switch {
		case name == "INTO" || name == "EXCEPTIONS":
			catching = false
		case name == "RAISING":
			catching = slices.Contains([]string{"METHODS", "CLASS-METHODS", "FORM", "FUNCTION"}, keyword)
		case catching && i > 0 && name != "BEFORE" && name != "UNWIND" && p.at(1) != "SYSTEM":
			u.add(name, Referenced)
		default:
			if role, found := roleAt(p, i, keyword); found {
				u.add(name, role)
			}
		}
	}
}

// readHead reads the statements that declare or name something in a fixed place.
func (u *Usage) readHead(p phrase, keyword string) {
	switch keyword {
	case "CLASS", "INTERFACE":
		if p.at(len(p)-1) != "LOAD" && (p.at(len(p)-1) != "PUBLIC" || p.at(len(p)-2) != "DEFERRED") {
			u.declared[p.name(1)] = true
		}
	case "TYPES":
		if p.at(1) == "BEGIN" {
			u.declared[p.name(afterBeginOf(p, 1))] = true
		} else if p.name(1) != p.name(3) { // a component may have the name of its type
			u.declared[p.name(1)] = true
		}
	case "INCLUDE":
		if len(p) == 2 || p.at(2) == "IF" {
			u.Includes = append(u.Includes, p.at(1))
		}
	case "CALL":
		if p.at(1) == "FUNCTION" && len(p) > 2 && p[2].Kind == Literal {
			u.add(strings.Trim(p[2].Text, "'` "), Called)
		}
	}
}

// afterBeginOf finds the name in BEGIN OF [ENUM|MESH] name, given the place of BEGIN.
func afterBeginOf(p phrase, begin int) int {
	if kind := p.at(begin + 2); (kind == "ENUM" || kind == "MESH") && p.name(begin+3) != "" {
		return begin + 3
	}
	return begin + 2
}

func (u *Usage) readMember(p phrase, i int) {
	switch p.at(i - 1) {
	case "->":
		u.selected[p.at(i)] = true
	case "=>", "~":
		u.selected[p.at(i-2)+"=>"+p.at(i)] = true
	}
}

// roleAt tells from its neighbours whether a word names another object.
func roleAt(p phrase, i int, keyword string) (Role, bool) {
	before, twoBefore, after := p.at(i-1), p.at(i-2)+" "+p.at(i-1), p.at(i+1)
	isSQL := slices.Contains([]string{"SELECT", "WITH", "OPEN", "UPDATE", "DELETE", "MODIFY", "INSERT"}, keyword)
	switch {
	case keyword == "INTERFACES" && i == 1, twoBefore == "INHERITING FROM":
		return Inherited, true
	case after == "=>", after == "~" && !isSQL:
		return Referenced, true
	case after == "->":
		return 0, false
	case twoBefore == "REF TO", twoBefore == "INSTANCE OF", twoBefore == "EXCEPTION TYPE",
		before == "TYPE" && keyword == "CREATE" && p.at(1) == "OBJECT",
		after == "(" && slices.Contains([]string{"NEW", "CAST", "THROW"}, before):
		return Referenced, true
	case isSQL && namesTable(p, i, keyword), keyword == "TABLES" && i == 1:
		return Queried, true
	case before == "TYPE" && keyword != "MESSAGE" && keyword != "DESCRIBE", twoBefore == "INCLUDE STRUCTURE",
		slices.Contains([]string{"TABLE OF", "RANGE OF", "LINE OF"}, twoBefore) && typedBy(p, i),
		after == "(" && slices.Contains([]string{"VALUE", "CONV", "CORRESPONDING"}, before):
		return Typed, true
	}
	return 0, false
}

// typedBy tells TYPE [STANDARD] TABLE OF from LIKE TABLE OF, which names a variable.
func typedBy(p phrase, i int) bool { return p.at(i-3) == "TYPE" || p.at(i-4) == "TYPE" }

// namesTable leaves out the statements that read the same for an internal
// table, unless a host variable shows them to be SQL.
func namesTable(p phrase, i int, keyword string) bool {
	switch before := p.at(i - 1); {
	case i == 1 && keyword != "SELECT" && p.at(2) == "FROM":
		return keyword == "UPDATE" || keyword == "INSERT" || p.at(3) == "TABLE" || p.at(3) == "@"
	case i == 1:
		return keyword == "UPDATE"
	case keyword == "DELETE":
		return i == 2 && before == "FROM" && p.at(3) != "ID"
	case keyword == "INSERT":
		return i == 2 && before == "INTO"
	default:
		return keyword != "MODIFY" && keyword != "UPDATE" && (before == "FROM" || before == "JOIN")
	}
}
