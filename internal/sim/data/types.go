// Package data holds the ABAP data objects that the simulator's scripts work
// on and its debugger shows. Names are in upper case.
package data

import "slices"

// Kind is the technical type, as the debugger names it.
type Kind string

// The kinds of data object.
const (
	CharKind      Kind = "C"
	NumcKind      Kind = "N"
	DateKind      Kind = "D"
	IntKind       Kind = "I"
	PackedKind    Kind = "P"
	StringKind    Kind = "g"
	StructureKind Kind = "u"
	TableKind     Kind = "h"
	ReferenceKind Kind = "r"
)

// Type describes data objects.
type Type struct {
	Name     string
	Kind     Kind
	Length   int // in characters, or for a number in bytes
	Decimals int
	Fields   []Field // of a structure
	Row      *Type   // of a table
}

// Field is a component of a structure or an attribute of a class.
type Field struct {
	Name string
	Type *Type

	// The rest is for attributes.
	Private  bool
	Constant string // its value, if it is one
}

// The types that need no length.
var (
	Int    = &Type{Name: "I", Kind: IntKind, Length: 4}
	Date   = &Type{Name: "D", Kind: DateKind, Length: 8}
	String = &Type{Name: "STRING", Kind: StringKind}
)

// Char is a text field.
func Char(name string, length int) *Type { return &Type{Name: name, Kind: CharKind, Length: length} }

// Numc is a text field of digits.
func Numc(name string, length int) *Type { return &Type{Name: name, Kind: NumcKind, Length: length} }

// Packed is a decimal number.
func Packed(name string, bytes, decimals int) *Type {
	return &Type{Name: name, Kind: PackedKind, Length: bytes, Decimals: decimals}
}

// Structure is a structure of fields.
func Structure(name string, fields ...Field) *Type {
	return &Type{Name: name, Kind: StructureKind, Fields: fields}
}

// Table is a standard table.
func Table(name string, row *Type) *Type { return &Type{Name: name, Kind: TableKind, Row: row} }

// Ref is a reference to an object of a class or interface.
func Ref(name string) *Type { return &Type{Name: name, Kind: ReferenceKind} }

// Class describes objects.
type Class struct {
	Name string
	// Within is the global class or the program that holds a local class.
	Within     string
	Attributes []Field
	// Exception lists the superclasses of an exception class.
	Exception []string
}

// Bytes is the length of a data object in memory.
func (t *Type) Bytes() int {
	switch t.Kind {
	case CharKind, NumcKind, DateKind:
		return 2 * t.Length
	case IntKind, PackedKind:
		return t.Length
	case StructureKind:
		sum := 0
		for _, field := range t.Fields {
			sum += field.Type.Bytes()
		}
		return sum
	default:
		return 8 // a pointer
	}
}

// Elementary reports whether values of the type are a number or a text.
func (t *Type) Elementary() bool {
	return t.Kind != StructureKind && t.Kind != TableKind && t.Kind != ReferenceKind
}

// Numeric reports whether values of the type are numbers.
func (t *Type) Numeric() bool { return t.Kind == IntKind || t.Kind == PackedKind }

func (t *Type) deep() bool {
	return t.Kind == StringKind || t.Kind == TableKind || t.Kind == ReferenceKind ||
		slices.ContainsFunc(t.Fields, func(field Field) bool { return field.Type.deep() })
}
