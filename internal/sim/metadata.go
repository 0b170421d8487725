package sim

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

func (s *System) metadata(c *call, o *object) (reply, error) {
	version, err := c.version()
	if err != nil {
		return reply{}, err
	}
	main := o.source(mainPart, version)
	root := el(o.kind.root)
	if o.kind == classKind {
		describeClass(root, main)
	} else {
		root.set("abapsource:sourceUri", partPath(mainPart)).add(sourceLinks(mainPart, s.versionsLink(o), main)...)
	}
	if o.kind == groupKind {
		root.set("group:lockedByEditor", "false")
	}
	if o.kind.language == abapSource {
		root.set("abapsource:fixPointArithmetic", "true", "abapsource:activeUnicodeCheck", "true")
	}
	if !s.is750() {
		root.set("adtcore:abapLanguageVersion", "standard")
	}
	s.describe(c, root, o, o.latest(version))
	prefix, _, _ := strings.Cut(o.kind.root, ":")
	root.set("xmlns:"+prefix, "http://www.sap.com/"+o.kind.namespace, "xmlns:abapsource", nsSource, "xmlns:adtcore", nsCore)

	if o.variant != "" {
		root.set(prefix+":"+o.kind.variant.attribute, o.variant)
	}
	if o.kind == classKind || o.kind == interfaceKind {
		root.add(link("objectstructure", relations+"objectstructure"))
	}
	root.add(s.container(o))
	if o.kind.language == abapSource {
		root.add(s.syntaxConfiguration())
	}
	switch o.kind {
	case classKind:
		root.add(s.classElements(o, version)...)
	case includeKind:
		if mains := s.repo.mainPrograms(o); len(mains) > 0 {
			root.add(s.reference("include:contextRef", mains[0]))
		}
	}
	return c.xml(root)
}

// latest is the revision that speaks for a whole object: a draft if there is
// one in view, and else the last change.
func (o *object) latest(version string) *revision {
	latest := o.source(mainPart, version)
	for _, name := range o.partNames() {
		r := o.source(name, version)
		if r.version == latest.version && r.changedAt.After(latest.changedAt) || r.version == Inactive && latest.version == Active && version != Active {
			latest = r
		}
	}
	return latest
}

// describe sets the attributes that all kinds share.
func (s *System) describe(c *call, root *element, o *object, r *revision) {
	root.set("adtcore:responsible", o.createdBy, "adtcore:masterLanguage", o.originalLanguage(), "adtcore:masterSystem", s.options.SID,
		"adtcore:name", o.name, "adtcore:type", o.kind.adtType)
	history(root, o, r).optional("adtcore:description", o.description).
		set("adtcore:descriptionTextLimit", strconv.Itoa(o.kind.textLimit), "adtcore:language", c.language())
}

func history(e *element, o *object, r *revision) *element {
	return e.set("adtcore:changedAt", r.changedAt.Format(time.RFC3339), "adtcore:version", r.version,
		"adtcore:createdAt", o.createdAt.Truncate(24*time.Hour).Format(time.RFC3339),
		"adtcore:changedBy", r.author, "adtcore:createdBy", o.createdBy)
}

func sourceLinks(part, versions string, r *revision) []*element {
	return []*element{
		link(versions, relations+"versions"),
		link(partPath(part), relations+"source", "type", mediaText, "etag", r.etag()),
		link(partPath(part), relations+"source", "type", mediaHTML, "etag", r.etag()),
	}
}

// container points at the package, or for a part of a function group at the group.
func (s *System) container(o *object) *element {
	if group := s.repo.get(groupKind.name, o.group); group != nil {
		return s.reference("adtcore:containerRef", group).set("adtcore:packageName", group.pkg)
	}
	return s.packageRef(o.pkg)
}

func (s *System) syntaxConfiguration() *element {
	language := el("abapsource:language").add(leaf("abapsource:version", "X"))
	grammar := link(adtRoot+"/abapsource/parsers/rnd/grammar", relations+"abapsource/parser",
		"type", mediaText, "etag", strconv.Itoa(int(s.options.Release)))
	if !s.is750() {
		language.add(leaf("abapsource:description", "Standard ABAP"))
		grammar.set("title", "Standard ABAP")
	}
	return el("abapsource:syntaxConfiguration").add(language.add(grammar))
}

// classHeader returns the words of the global class's CLASS … DEFINITION.
func classHeader(main *revision) []string {
	for _, st := range main.statements() {
		if opensDefinition(st) {
			return st.Words()
		}
	}
	return nil
}

// wordAfter returns the word that follows a keyword, or nothing.
func wordAfter(words []string, keyword string) string {
	if i := slices.Index(words, keyword); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return ""
}

func describeClass(root *element, main *revision) {
	header := classHeader(main)
	visibility, category := "public", "generalObjectType"
	if create := wordAfter(header, "CREATE"); create != "" {
		visibility = strings.ToLower(create)
	}
	if strings.Contains(wordAfter(header, "FROM"), "CX_") {
		category = "exceptionClass"
	}
	root.set("class:final", strconv.FormatBool(slices.Contains(header, "FINAL")),
		"class:abstract", strconv.FormatBool(slices.Contains(header, "ABSTRACT")),
		"class:visibility", visibility, "class:category", category, "class:sharedMemoryEnabled", "false",
		"abapoo:modeled", "false", "xmlns:abapoo", "http://www.sap.com/adt/oo")
}

func (s *System) classElements(o *object, version string) []*element {
	var elements []*element
	if super := wordAfter(classHeader(o.source(mainPart, version)), "FROM"); super != "" {
		elements = append(elements, s.reference("class:superClassRef", &object{kind: classKind, name: super}))
	}
	for _, name := range o.partNames() {
		r := o.source(name, version)
		include := el("class:include", "class:includeType", name, "abapsource:sourceUri", partPath(name), "adtcore:name", "", "adtcore:type", "CLAS/I")
		elements = append(elements, history(include, o, r).add(sourceLinks(name, "includes/"+name+"/versions", r)...))
	}
	return elements
}
