// Package object says what the product knows about each kind of repository object, and how objects are named.
package object

import (
	"slices"
	"strings"
)

// Type is a workbench object type as ADT spells it. SAP knows many more than
// the ones named here, which are those with a resource in the table below.
type Type string

// The object types that have a resource of their own.
const (
	Program           Type = "PROG/P"
	ProgramInclude    Type = "PROG/I"
	Class             Type = "CLAS/OC"
	Interface         Type = "INTF/OI"
	FunctionGroup     Type = "FUGR/F"
	FunctionModule    Type = "FUGR/FF"
	GroupInclude      Type = "FUGR/I"
	DataDefinition    Type = "DDLS/DF"
	AccessControl     Type = "DCLS/DL"
	MetadataExtension Type = "DDLX/EX"
	Behavior          Type = "BDEF/BDO"
	ServiceDefinition Type = "SRVD/SRV"
	Table             Type = "TABL/DT"
	Structure         Type = "TABL/DS"
	Domain            Type = "DOMA/DD"
	DataElement       Type = "DTEL/DE"
	TableType         Type = "TTYP/DA"
	MessageClass      Type = "MSAG/N"
	ServiceBinding    Type = "SRVB/SVB"
	Package           Type = "DEVC/K"
)

type language int

const (
	noSource language = iota
	abapSource
	ddlSource
	formSource // an XML document in SAP, and the text of package dictionary here
)

// Kind says where and how ADT serves one object type.
type Kind struct {
	typ        Type
	label      string // the four letters that tools use
	Collection string // below root; for the parts of a group, below the group
	MediaType  string
	language   language
}

var kinds = []Kind{
	{Program, "PROG", "programs/programs", "programs.programs.v3+xml", abapSource},
	{ProgramInclude, "INCL", "programs/includes", "programs.includes.v2+xml", abapSource},
	{Class, "CLAS", "oo/classes", "oo.classes.v4+xml", abapSource},
	{Interface, "INTF", "oo/interfaces", "oo.interfaces.v5+xml", abapSource},
	{FunctionGroup, "FUGR", "functions/groups", "functions.groups.v3+xml", abapSource},
	{FunctionModule, "FUNC", "fmodules", "functions.fmodules.v3+xml", abapSource},
	{GroupInclude, "INCL", "includes", "functions.fincludes.v2+xml", abapSource},
	{DataDefinition, "DDLS", "ddic/ddl/sources", "ddlSource+xml", ddlSource},
	{AccessControl, "DCLS", "acm/dcl/sources", "dclSource+xml", ddlSource},
	{MetadataExtension, "DDLX", "ddic/ddlx/sources", "ddic.ddlx.v1+xml", ddlSource},
	{Behavior, "BDEF", "bo/behaviordefinitions", "blues.v1+xml", ddlSource},
	{ServiceDefinition, "SRVD", "ddic/srvd/sources", "ddic.srvd.v1+xml", ddlSource},
	{Table, "TABL", "ddic/tables", "tables.v2+xml", ddlSource},
	{Structure, "TABL", "ddic/structures", "structures.v2+xml", ddlSource},
	{Domain, "DOMA", "ddic/domains", "domains.v2+xml", formSource},
	{DataElement, "DTEL", "ddic/dataelements", "dataelements.v2+xml", formSource},
	{TableType, "TTYP", "ddic/tabletypes", "tabletype.v1+xml", formSource},
	{MessageClass, "MSAG", "messageclass", "mc.messageclass+xml", formSource},
	{ServiceBinding, "SRVB", "businessservices/bindings", "businessservices.servicebinding.v2+xml", formSource},
	{Package, "DEVC", "packages", "packages.v2+xml", noSource},
}

// Types lists the types that have a resource.
func Types() []Type {
	types := make([]Type, len(kinds))
	for i, r := range kinds {
		types[i] = r.typ
	}
	return types
}

func (t Type) Kind() Kind {
	if i := slices.IndexFunc(kinds, func(r Kind) bool { return r.typ == t }); i >= 0 {
		return kinds[i]
	}
	for _, pool := range poolResources {
		if pool.typ == t {
			return pool
		}
	}
	label, _, _ := strings.Cut(string(t), "/")
	return Kind{typ: t, label: label}
}

// Label is the short name of a type, such as CLAS. Tables and structures
// share one, and so do the two kinds of include.
func (t Type) Label() string { return t.Kind().label }

// HasSource reports whether objects of this type are read and written as text.
func (t Type) HasSource() bool { return t.Kind().language != noSource }

// IsDDL reports whether the source is in one of the definition languages
// (CDS, RAP, tables, forms) rather than in ABAP.
func (t Type) IsDDL() bool { return t.Kind().language == ddlSource || t.IsForm() }

// IsForm reports whether SAP keeps objects of this type as an XML document,
// which this client shows as the text of package dictionary.
func (t Type) IsForm() bool { return t.Kind().language == formSource }

// HasDrafts reports whether a save waits for an activation.
func (t Type) HasDrafts() bool { return t.HasSource() && t != MessageClass }

// IsRewritten reports whether SAP generates the source anew from what it made
// of a save, so that it comes back in SAP's own layout.
func (t Type) IsRewritten() bool {
	return t == Table || t == Structure || t == FunctionModule || t.IsForm()
}

// InGroup reports whether objects of this type live inside a function group.
func (t Type) InGroup() bool { return t == FunctionModule || t == GroupInclude }

// InDictionary reports whether the classic dictionary activates this type, which CDS is no part of.
func (t Type) InDictionary() bool {
	return t == Domain || t == DataElement || t == Structure || t == Table || t == TableType
}

// creation is the document that creates objects of one type.
type creation struct {
	Element, Namespace      string // the namespace is below http://www.sap.com/
	MaxName, MaxDescription int
}

var Creations = map[Type]creation{
	Program:           {"abapProgram", "adt/programs/programs", 30, 70},
	ProgramInclude:    {"abapInclude", "adt/programs/includes", 30, 70},
	Class:             {"abapClass", "adt/oo/classes", 30, 60},
	Interface:         {"abapInterface", "adt/oo/interfaces", 30, 60},
	FunctionGroup:     {"abapFunctionGroup", "adt/functions/groups", 26, 40},
	FunctionModule:    {"abapFunctionModule", "adt/functions/fmodules", 30, 74},
	GroupInclude:      {"abapFunctionGroupInclude", "adt/functions/fincludes", 40, 70},
	DataDefinition:    {"ddlSource", "adt/ddic/ddlsources", 30, 60},
	AccessControl:     {"dclSource", "adt/acm/dclsources", 30, 60},
	MetadataExtension: {"ddlxSource", "adt/ddic/ddlxsources", 30, 60},
	ServiceDefinition: {"srvdSource", "adt/ddic/srvdsources", 30, 60},
	Behavior:          {"blueSource", "wbobj/blue", 30, 60},
	Table:             {"blueSource", "wbobj/blue", 16, 60},
	Structure:         {"blueSource", "wbobj/blue", 30, 60},
	Domain:            {"domain", "dictionary/domain", 30, 60},
	DataElement:       {"wbobj", "wbobj/dictionary/dtel", 30, 60},
	TableType:         {"tableType", "dictionary/tabletype", 30, 60},
	MessageClass:      {"messageClass", "adt/MessageClass", 20, 60},
	ServiceBinding:    {"serviceBinding", "adt/ddic/ServiceBindings", 26, 60},
	Package:           {"package", "adt/packages", 30, 60},
}

// MaxDescription is the most characters in the description of a type.
func (t Type) MaxDescription() int { return Creations[t].MaxDescription }

// HasStamp reports whether REPOSRC holds all that ADT serves as the source of
// this type. A function module's signature is kept elsewhere.
func (t Type) HasStamp() bool { return t == Program || t == ProgramInclude || t.IsPool() }

func (t Type) IsPool() bool { return t == Class || t == Interface }

// Directory is the type under which the object directory lists such objects.
func (t Type) Directory() string {
	directoryType, _, _ := strings.Cut(string(t), "/")
	return directoryType
}
