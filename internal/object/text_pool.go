package object

// The parts of a text pool. Texts stands for all of them.
const (
	Symbols    Include = "symbols"
	Selections Include = "selections"
	Headings   Include = "headings"
	Texts      Include = "texts"
)

// IsPoolPart reports whether the name is that of a part of a text pool, not of a source.
func (i Include) IsPoolPart() bool { return i == Symbols || i == Selections || i == Headings }

// poolResources are by the type of the owner. A pool is locked and activated
// like an object, but callers never name one.
var poolResources = map[Type]Kind{
	Program:       {typ: "PROG/PX", label: "PROG", Collection: "textelements/programs"},
	Class:         {typ: "CLAS/OCX", label: "CLAS", Collection: "textelements/classes"},
	FunctionGroup: {typ: "FUGR/PX", label: "FUGR", Collection: "textelements/functiongroups"},
}

// PoolParts lists the parts of the text pool that objects of this type have, if they have one.
func (t Type) PoolParts() []Include {
	switch t {
	case Program, FunctionGroup:
		return []Include{Symbols, Selections, Headings}
	case Class:
		return []Include{Symbols}
	default:
		return nil
	}
}

// Pool is the text pool of a program, class or function group.
func (o Object) Pool() Object { return Object{Type: poolResources[o.Type].typ, Name: o.Name} }
