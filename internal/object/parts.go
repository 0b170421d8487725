package object

import "strings"

// ActiveRevision is the id of the active source in SAP's version database.
const ActiveRevision Version = "00000"

// IsRevision reports whether the version is an id of SAP's version database.
func (v Version) IsRevision() bool { return v != "" && strings.Trim(string(v), "0123456789") == "" }

// Include names one of the sources of a class.
type Include string

// The sources of a class. Every other object has Main alone.
const (
	Main            Include = "main"
	Definitions     Include = "definitions"
	Implementations Include = "implementations"
	Macros          Include = "macros"
	TestClasses     Include = "testclasses"
	// LocalTypes stands in for the three local includes in very old classes.
	LocalTypes Include = "localtypes"
)

// Attributes stands in the journal for what an object has beside its sources, such as its description.
const Attributes Include = "attributes"

// Settings is the resource with the technical settings of a table.
func (o Object) Settings() Object { return Object{Type: TableSettings, Name: o.Name} }

// ClassIncludes lists the sources that a class can have, LocalTypes aside.
func ClassIncludes() []Include {
	return []Include{Main, Definitions, Implementations, Macros, TestClasses}
}

// Version selects the active source or the draft.
type Version string

// Where there is no draft, SAP answers Inactive with the active version.
const (
	Active   Version = "active"
	Inactive Version = "inactive"
)

// Of interprets the version in an object's metadata. SAP calls a document "new" until its first activation.
func (v Version) Of(t Type) Version {
	switch {
	case t.Is(AlwaysActive):
		return Active
	case v == "new" && t.IsDocument():
		return Inactive
	default:
		return v
	}
}
