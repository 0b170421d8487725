package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

const localPackage = "$TMP"

// Package describes a package to add.
type Package struct {
	Name        string
	Parent      string
	Description string
	// SoftwareComponent is LOCAL by default for a name with $, else HOME.
	SoftwareComponent string
	// TransportLayer is Z and the SID by default, and empty in LOCAL.
	TransportLayer string
}

// Object describes a repository object to add.
type Object struct {
	// Type is PROG, INCL, CLAS, INTF, FUGR, FUNC, DDLS, DCLS, DDLX, BDEF, SRVD
	// or TABL, or DOMA, DTEL, TTYP, MSAG or SRVB with the String of a
	// Form as source. An object of any other TADIR type is only listed and found.
	Type string
	Name string
	// Parent is the function group of a FUNC or an INCL.
	Parent string
	// Package is $TMP by default, and is created if it does not exist. The
	// parts of a function group take the group's.
	Package     string
	Description string
	// Sources has the key "main", and for a class also "definitions",
	// "implementations", "macros" and "testclasses".
	Sources map[string]string
}

// AddPackage adds or replaces a package.
func (s *System) AddPackage(p Package) {
	settings := transportSettings{p.SoftwareComponent, p.TransportLayer}
	if strings.HasPrefix(p.Name, "$") {
		settings.component = cmp.Or(settings.component, localComponent)
	}
	if settings.component != localComponent {
		settings = transportSettings{cmp.Or(settings.component, homeComponent), cmp.Or(settings.layer, "Z"+s.options.SID)}
	}
	s.repo.put(&object{
		kind: packageKind, name: strings.ToUpper(p.Name), pkg: strings.ToUpper(p.Parent), description: p.Description,
		createdBy: s.options.User, createdAt: now(), transport: settings,
	})
}

// AddObject adds or replaces an object, active and without a draft. Tables and
// simple CDS views can then be queried.
func (s *System) AddObject(spec Object) error {
	o, err := s.newObject(spec)
	if err == nil {
		err = s.define(o.kind, spec.Sources[mainPart])
	}
	if err != nil {
		return fmt.Errorf("add %s %s: %w", spec.Type, spec.Name, err)
	}
	return s.store(o, spec.Sources)
}

// define tells the database about a table, structure or view.
func (s *System) define(k *kind, source string) error {
	if k.language == formDocument && source != "" {
		return json.Unmarshal([]byte(source), &Form{})
	}
	if k != tableKind && k != structureKind && k != viewKind {
		return nil
	}
	if err := s.db.Define(s.running, source); err != nil && k == tableKind {
		return err
	}
	return nil // an extension or an abstract entity has no rows, and is an object all the same
}

func (s *System) store(o *object, sources map[string]string) error {
	if s.repo.get(packageKind.name, o.pkg) == nil {
		s.AddPackage(Package{Name: o.pkg})
	}
	return s.repo.update(o.key(), func(old *object) (*object, error) {
		for _, name := range initialParts(o.kind, sources) {
			saved := now().Add(-24 * time.Hour) // content that a system starts with has been there a while
			if old != nil {
				saved = old.parts[name].nextChange()
			}
			o.parts[name] = part{active: newRevision(sources[name], Active, s.options.User, saved)}
		}
		return o, nil
	})
}

var structureDDL = regexp.MustCompile(`(?im)^\s*(define\s+(structure|type)|extend\s+type)\b`)

func (s *System) newObject(spec Object) (*object, error) {
	o := &object{
		kind: kindNamed(strings.ToUpper(spec.Type)), name: strings.ToUpper(spec.Name), group: strings.ToUpper(spec.Parent),
		pkg: strings.ToUpper(cmp.Or(spec.Package, localPackage)), description: spec.Description,
		createdBy: s.options.User, createdAt: now(), parts: map[string]part{},
	}
	switch {
	case spec.Type == "" || spec.Name == "":
		return nil, errors.New("an object needs a type and a name")
	case o.kind == packageKind:
		return nil, errors.New("packages are added with AddPackage")
	case o.kind == includeKind && o.group != "":
		o.kind = groupIncludeKind
	case o.kind == tableKind && structureDDL.MatchString(spec.Sources[mainPart]):
		o.kind = structureKind
	}
	for name := range spec.Sources {
		if !o.kind.mayHave(name) {
			return nil, fmt.Errorf("this type has no source called %q", name)
		}
	}
	if !o.kind.inGroup() {
		o.group = ""
		return o, nil
	}
	group := s.repo.get(groupKind.name, o.group)
	if group == nil {
		return nil, fmt.Errorf("its function group %q must be added first", o.group)
	}
	o.pkg = group.pkg
	return o, nil
}

func (k *kind) mayHave(part string) bool {
	return part == mainPart || k == classKind && slices.Contains(classParts, part)
}

// initialParts lists the sources of an added object. A class has all its
// includes from the start, except the one for tests.
func initialParts(k *kind, sources map[string]string) []string {
	_, tested := sources[testPart]
	return slices.DeleteFunc(slices.Clone(classParts), func(name string) bool {
		return k.language == noSource || !k.mayHave(name) || name == testPart && !tested
	})
}

// SetDraft stores an inactive version, as if a user had saved it. An empty
// include means "main", an empty user the system's own.
func (s *System) SetDraft(objectType, name, include, source, user string) error {
	include = cmp.Or(include, mainPart)
	s.changing.Lock()
	defer s.changing.Unlock()
	return s.repo.update(keyOf(objectType, name), func(o *object) (*object, error) {
		if o == nil || o.kind.language == noSource || !o.kind.mayHave(include) {
			return nil, fmt.Errorf("%s %s has no source called %q", objectType, name, include)
		}
		return o.withDraft(include, source, s.userOrDefault(user)), nil
	})
}

// Source returns exactly that version (Active or Inactive) of a source, with
// LF line ends, and whether it exists. An empty include means "main".
func (s *System) Source(objectType, name, include, version string) (source string, ok bool) {
	o := s.repo.get(objectType, name)
	if o == nil {
		return "", false
	}
	r := o.source(cmp.Or(include, mainPart), version)
	if r == nil || r.version != version {
		return "", false
	}
	return r.text, true
}
