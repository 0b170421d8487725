package sim

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// kind is a type of repository object and the way ADT presents it.
type kind struct {
	name       string // as in Object.Type
	adtType    string
	collection string // below /sap/bc/adt/; empty if only SAP GUI edits the kind
	label      string
	category   string // its folder in the package tree
	since      Release

	// The rest is set only for kinds that have source.
	language     language
	root         string // of the metadata document, with its prefix
	namespace    string // of that root, after http://www.sap.com/
	media        []string
	media750     string // if it differs
	textLimit    int    // of the description
	term, scheme string // in the discovery document; scheme after http://www.sap.com/

	nameLimit int    // if it is not 30
	skeleton  string // the first source of a new object, unless that is empty
	variant   variant
	// createdWith200 is set where a creation is not answered with 201.
	createdWith200 bool
	// versionsFromCollection is set where the link to the versions is relative to the collection, not to the object.
	versionsFromCollection bool
}

// variant is an attribute of the root that a creation must have, with one of these values.
type variant struct {
	attribute string
	values    []string
}

type language int

const (
	noSource language = iota
	abapSource
	ddlSource
	xmlSource
	formDocument
)

const (
	sourceLibrary = "source_library"
	dictionary    = "dictionary"
	dataServices  = "core_data_services"
	otherObjects  = "other"
)

func adtMedia(names ...string) []string {
	for i, name := range names {
		names[i] = mediaADT + name + "+xml"
	}
	return names
}

var (
	programKind = &kind{
		name: "PROG", adtType: "PROG/P", collection: "programs/programs", label: "Program", category: sourceLibrary,
		language: abapSource, root: "program:abapProgram", namespace: "adt/programs/programs", textLimit: 70,
		media: adtMedia("programs.programs.v3", "programs.programs.v2"), media750: "programs.programs.v2",
		term: "programs", scheme: "adt/categories/programs",
		skeleton: programSkeleton, createdWith200: true,
	}
	includeKind = &kind{
		name: "INCL", adtType: "PROG/I", collection: "programs/includes", label: "Include", category: sourceLibrary,
		language: abapSource, root: "include:abapInclude", namespace: "adt/programs/includes", textLimit: 70,
		media: adtMedia("programs.includes.v2"), term: "includes", scheme: "adt/categories/programs",
		skeleton: includeSkeleton,
	}
	classKind = &kind{
		name: "CLAS", adtType: "CLAS/OC", collection: "oo/classes", label: "Class", category: sourceLibrary,
		language: abapSource, root: "class:abapClass", namespace: "adt/oo/classes", textLimit: 60,
		media: adtMedia("oo.classes.v4"), media750: "oo.classes.v2", term: "classes", scheme: "adt/categories/oo",
		skeleton: classSkeleton, createdWith200: true,
	}
	interfaceKind = &kind{
		name: "INTF", adtType: "INTF/OI", collection: "oo/interfaces", label: "Interface", category: sourceLibrary,
		language: abapSource, root: "intf:abapInterface", namespace: "adt/oo/interfaces", textLimit: 60,
		media: adtMedia("oo.interfaces.v5"), media750: "oo.interfaces.v2", term: "interfaces", scheme: "adt/categories/oo",
		skeleton: interfaceSkeleton, createdWith200: true,
	}
	groupKind = &kind{
		name: "FUGR", adtType: "FUGR/F", collection: "functions/groups", label: "Function Group", category: sourceLibrary,
		language: abapSource, root: "group:abapFunctionGroup", namespace: "adt/functions/groups", textLimit: 40,
		media: adtMedia("functions.groups.v3"), media750: "functions.groups.v2", term: "groups", scheme: "adt/categories/functions",
		skeleton: groupSkeleton, nameLimit: 26,
	}
	moduleKind = &kind{
		name: "FUNC", adtType: "FUGR/FF", collection: "functions/groups/{group}/fmodules", label: "Function Module", category: sourceLibrary,
		language: abapSource, root: "fmodule:abapFunctionModule", namespace: "adt/functions/fmodules", textLimit: 74,
		media: adtMedia("functions.fmodules.v3"), media750: "functions.fmodules.v2",
		skeleton: moduleSkeleton,
	}
	groupIncludeKind = &kind{
		name: "INCL", adtType: "FUGR/I", collection: "functions/groups/{group}/includes", label: "Function Group Include", category: sourceLibrary,
		language: abapSource, root: "finclude:abapFunctionGroupInclude", namespace: "adt/functions/fincludes", textLimit: 70,
		media:    adtMedia("functions.fincludes.v2"),
		skeleton: includeSkeleton,
	}
	viewKind = &kind{
		name: "DDLS", adtType: "DDLS/DF", collection: "ddic/ddl/sources", label: "Data Definition", category: dataServices,
		language: ddlSource, root: "ddl:ddlSource", namespace: "adt/ddic/ddlsources", textLimit: 60,
		media: adtMedia("ddlSource"), term: "ddlsources", scheme: "adt/categories/ddic/ddlsources",
	}
	tableKind = &kind{
		name: "TABL", adtType: "TABL/DT", collection: "ddic/tables", label: "Database Table", category: dictionary, since: Release758,
		language: ddlSource, root: "blue:blueSource", namespace: "wbobj/blue", textLimit: 60,
		media: adtMedia("tables.v2"), term: "tabldt", scheme: "wbobj/dictionary",
		skeleton: tableSkeleton, nameLimit: 16, versionsFromCollection: true,
	}
	structureKind = &kind{
		name: "TABL", adtType: "TABL/DS", collection: "ddic/structures", label: "Structure", category: dictionary,
		language: ddlSource, root: "blue:blueSource", namespace: "wbobj/blue", textLimit: 60,
		media: adtMedia("structures.v2"), term: "tablds", scheme: "wbobj/dictionary",
		skeleton: structureSkeleton, versionsFromCollection: true,
	}
	domainKind = &kind{
		name: "DOMA", adtType: "DOMA/DD", collection: "ddic/domains", label: "Domain", category: dictionary, since: Release758,
		language: formDocument, root: "doma:domain", namespace: "dictionary/domain", textLimit: 60,
		media: adtMedia("domains.v2"), term: "domadd", scheme: "wbobj/dictionary",
	}
	dataElementKind = &kind{
		name: "DTEL", adtType: "DTEL/DE", collection: "ddic/dataelements", label: "Data Element", category: dictionary,
		language: formDocument, root: "blue:wbobj", namespace: "wbobj/dictionary/dtel", textLimit: 60,
		media: adtMedia("dataelements.v2"), media750: "dataelements.v1", term: "dtelde", scheme: "wbobj/dictionary",
	}
	tableTypeKind = &kind{
		name: "TTYP", adtType: "TTYP/DA", collection: "ddic/tabletypes", label: "Table Type", category: dictionary, since: Release758,
		language: formDocument, root: "ttyp:tableType", namespace: "dictionary/tabletype", textLimit: 60,
		media: adtMedia("tabletype.v1"), term: "ttypda", scheme: "wbobj/dictionary",
	}
	messageClassKind = &kind{
		name: "MSAG", adtType: "MSAG/N", collection: "messageclass", label: "Message Class", category: otherObjects,
		language: formDocument, root: "mc:messageClass", namespace: "adt/MessageClass", textLimit: 60,
		media: adtMedia("mc.messageclass"), term: "messageclasses", scheme: "adt/categories/messageclasses",
		nameLimit: 20,
	}
	bindingKind = &kind{
		name: "SRVB", adtType: "SRVB/SVB", collection: "businessservices/bindings", label: "Service Binding", category: otherObjects, since: Release758,
		language: formDocument, root: "srvb:serviceBinding", namespace: "adt/ddic/ServiceBindings", textLimit: 60,
		media: adtMedia("businessservices.servicebinding.v2"), term: "srvbsvb", scheme: "wbobj/raps",
		nameLimit: 26,
	}
	packageKind = &kind{
		name: "DEVC", adtType: "DEVC/K", collection: "packages", label: "Package", category: "packages", since: Release758,
		root: "pak:package", namespace: "adt/packages",
		media: adtMedia("packages.v2", "packages.v1"), textLimit: 60, term: "devck", scheme: "wbobj/packages",
	}
)

// kinds is every type that the system knows by name. Of two with one name the
// usual one comes first.
var kinds = []*kind{
	programKind, includeKind, classKind, interfaceKind, groupKind, moduleKind, groupIncludeKind,
	viewKind, tableKind, structureKind, packageKind,
	domainKind, dataElementKind, tableTypeKind, messageClassKind, bindingKind,
	{
		name: "DCLS", adtType: "DCLS/DL", collection: "acm/dcl/sources", label: "Access Control", category: dataServices,
		language: ddlSource, root: "dcl:dclSource", namespace: "adt/acm/dclsources", textLimit: 60,
		media: adtMedia("dclSource"), term: "dclsources", scheme: "adt/categories/acm/dclsources",
	},
	{
		name: "DDLX", adtType: "DDLX/EX", collection: "ddic/ddlx/sources", label: "Metadata Extension", category: dataServices, since: Release758,
		language: ddlSource, root: "ddlx:ddlxSource", namespace: "adt/ddic/ddlxsources", textLimit: 60,
		media: adtMedia("ddic.ddlx.v1"), term: "ddlxex", scheme: "wbobj/cds",
		versionsFromCollection: true,
	},
	{
		name: "BDEF", adtType: "BDEF/BDO", collection: "bo/behaviordefinitions", label: "Behavior Definition", category: dataServices, since: Release758,
		language: ddlSource, root: "blue:blueSource", namespace: "wbobj/blue", textLimit: 60,
		media: adtMedia("blues.v1"), term: "bdef", scheme: "wbobj/raps",
	},
	{
		name: "SRVD", adtType: "SRVD/SRV", collection: "ddic/srvd/sources", label: "Service Definition", category: dataServices, since: Release758,
		language: ddlSource, root: "srvd:srvdSource", namespace: "adt/ddic/srvdsources", textLimit: 60,
		media: adtMedia("ddic.srvd.v1"), term: "srvdsrv", scheme: "wbobj/raps",
		variant: variant{"srvdSourceType", []string{"S", "X"}}, versionsFromCollection: true,
	},
	{
		name: "XSLT", adtType: "XSLT/VT", collection: "xslt/transformations", label: "Transformation", category: otherObjects,
		language: xmlSource, root: "trans:transformation", namespace: "adt/transformation", textLimit: 60,
		media: adtMedia("transformations"), term: "transformations", scheme: "adt/categories/transformations",
		variant: variant{"transformationType", []string{"XSLTProgram", "SimpleTransformation"}}, createdWith200: true,
	},
	{name: "ENQU", adtType: "ENQU/DL", collection: "ddic/lockobjects/sources", label: "Lock Object", category: dictionary, since: Release758},
	{name: "VIEW", adtType: "VIEW/DV", label: "View", category: dictionary},
	{name: "SHLP", adtType: "SHLP/DH", label: "Search Help", category: dictionary},
	{name: "ENHO", adtType: "ENHO/XH", collection: "enhancements/enhoxh", label: "Enhancement Implementation", category: otherObjects, since: Release758},
	{name: "ENHS", adtType: "ENHS/XS", collection: "enhancements/enhsxs", label: "Enhancement Spot", category: otherObjects, since: Release758},
	{name: "TRAN", adtType: "TRAN/T", label: "Transaction", category: otherObjects},
	{name: "PINF", adtType: "PINF/KI", label: "Package Interface", category: otherObjects},
}

// kindNamed returns the kind of a TADIR type, made up if the table lacks it.
func kindNamed(name string) *kind {
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.name == name }); i >= 0 {
		return kinds[i]
	}
	return &kind{name: name, adtType: name, label: name, category: otherObjects}
}

// hasSource reports whether ADT serves objects of the kind as text.
func (k *kind) hasSource() bool { return k.language != noSource && k.language != formDocument }

// inGroup reports whether objects of the kind belong to a function group.
func (k *kind) inGroup() bool { return k == moduleKind || k == groupIncludeKind }

// serves reports whether this release has ADT resources for a kind.
func (s *System) serves(k *kind) bool { return k.collection != "" && s.options.Release >= k.since }

func (s *System) mediaOf(k *kind) []string {
	if s.is750() && k.media750 != "" {
		return adtMedia(k.media750)
	}
	return k.media
}

// uri is where SAP says an object lives.
func (s *System) uri(o *object) string {
	if !s.serves(o.kind) {
		return guiURI(o.kind.adtType, o.name)
	}
	collection := strings.Replace(o.kind.collection, "{group}", segment(o.group), 1)
	return adtRoot + "/" + collection + "/" + segment(o.name)
}

func (s *System) partURI(o *object, part string) string { return s.uri(o) + "/" + partPath(part) }

// guiURI stands for an object that only SAP GUI can show.
func guiURI(adtType, name string) string {
	return adtRoot + "/vit/wb/object_type/" + strings.ToLower(strings.ReplaceAll(adtType, "/", "")) +
		"/object_name/" + strings.ReplaceAll(escape(name), "%2F", "%2f")
}

func segment(name string) string { return strings.ToLower(escape(name)) }

func escape(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "+", "%20") }

func byTypeAndName(a, b *object) int {
	return cmp.Or(cmp.Compare(a.kind.adtType, b.kind.adtType), cmp.Compare(a.name, b.name))
}
