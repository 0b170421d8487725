package object

import "slices"

// The parts of a text pool. Texts stands for all of them.
const (
	Symbols    Include = "symbols"
	Selections Include = "selections"
	Headings   Include = "headings"
	Texts      Include = "texts"
)

// IsPoolPart reports whether the name is that of a part of a text pool, not of a source.
func (i Include) IsPoolPart() bool { return i == Symbols || i == Selections || i == Headings }

// TextPool is where ADT serves the text elements of a kind. They are locked and activated
// like an object, but callers never name one.
type TextPool struct {
	Type       Type
	Collection string
	Parts      []Include
}

// PoolParts lists the parts of the text pool that objects of this type have, if they have one.
func (t Type) PoolParts() []Include { return slices.Clone(t.Kind().TextPool.Parts) }

// Pool is the text pool of a program, class or function group.
func (o Object) Pool() Object { return Object{Type: o.Type.Kind().TextPool.Type, Name: o.Name} }
