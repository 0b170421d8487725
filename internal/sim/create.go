package sim

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

type coreName struct {
	Name string `xml:"http://www.sap.com/adt/core name,attr"`
}

// creation is the body of a request to create an object.
type creation struct {
	XMLName     xml.Name
	Name        string     `xml:"http://www.sap.com/adt/core name,attr"`
	Type        string     `xml:"http://www.sap.com/adt/core type,attr"`
	Description string     `xml:"http://www.sap.com/adt/core description,attr"`
	Responsible string     `xml:"http://www.sap.com/adt/core responsible,attr"`
	Others      []xml.Attr `xml:",any,attr"`
	Package     coreName   `xml:"http://www.sap.com/adt/core packageRef"`
	Container   coreName   `xml:"http://www.sap.com/adt/core containerRef"`
	Template    []struct {
		Key string `xml:"http://www.sap.com/adt/core key,attr"`
	} `xml:"http://www.sap.com/adt/core adtTemplate>adtProperty"`
}

// variantOf is the value that the request gives to the kind's variant.
func (wanted creation) variantOf(k *kind) string {
	for _, attribute := range wanted.Others {
		if attribute.Name == (xml.Name{Space: wanted.XMLName.Space, Local: k.variant.attribute}) {
			return attribute.Value
		}
	}
	return ""
}

// isExtension reports whether a request asks for an extension. A template counts only before the package.
func (wanted creation) isExtension(k *kind, body string) bool {
	hasBase := len(wanted.Template) > 0 && wanted.Template[0].Key == "base_bdef"
	return wanted.variantOf(k) == "X" || hasBase && strings.Index(body, "adtTemplate") < strings.Index(body, "packageRef")
}

// IsExtension reports whether a service or behavior definition was created as an extension.
func (s *System) IsExtension(objectType, name string) bool {
	o := s.repo.get(objectType, name)
	return o != nil && o.isExtension
}

func (s *System) createRoute(k *kind) route {
	r := route{method: http.MethodPost, path: k.collection, consumes: s.mediaOf(k)}
	r.handle = s.inTurn(func(c *call) (reply, error) { return s.create(c, k) })
	if k == packageKind {
		r.produces = k.media
	}
	return r
}

func (s *System) create(c *call, k *kind) (reply, error) {
	var wanted creation
	if err := c.decode(&wanted); err != nil {
		return reply{}, err
	}
	o := &object{
		kind: k, name: strings.ToUpper(wanted.Name), group: c.names["group"], description: wanted.Description, language: c.language(),
		createdBy: cmp.Or(wanted.Responsible, c.session.user), createdAt: now(), parts: map[string]part{},
		isExtension: wanted.isExtension(k, c.body), variant: wanted.variantOf(k),
	}
	if err := s.checkCreation(wanted, o); err != nil {
		return reply{}, err
	}
	var err error
	if k == packageKind {
		err = s.placePackage(c, wanted, o)
	} else {
		err = s.place(wanted, o)
	}
	if err != nil {
		return reply{}, err
	}
	var members []*object
	if k == groupKind {
		top := *o
		top.kind, top.name, top.group, top.description = groupIncludeKind, includePrefix(o.name)+"TOP", o.name, ""
		members = append(members, s.withSkeleton(&top, c.session.user))
	}
	if k.language != formDocument {
		o = s.withSkeleton(o, c.session.user)
	} else if o, err = c.newForm(o); err != nil {
		return reply{}, err
	}
	if err := s.commit(c, o, members...); err != nil {
		return reply{}, err
	}
	c.header.Set("Location", s.uri(o))
	if k.createdWith200 {
		return reply{}, nil
	}
	return reply{status: http.StatusCreated}, nil
}

func (s *System) checkCreation(wanted creation, o *object) error {
	k := o.kind
	_, local, _ := strings.Cut(k.root, ":")
	root := xml.Name{Space: "http://www.sap.com/" + k.namespace, Local: local}
	switch {
	case wanted.XMLName != root:
		return invalidData("System expected the element '{%s}%s'", root.Space, root.Local)
	case wanted.Type != "" && wanted.Type != k.adtType:
		return invalidData("Object type %s is not valid for this resource", wanted.Type)
	case k.variant.attribute != "" && !slices.Contains(k.variant.values, o.variant):
		return invalidData("%s type '%s' does not exist", k.label[:1]+strings.ToLower(k.label[1:]), o.variant)
	case !o.wellNamed():
		return invalidData("%s is not a valid name for a %s", o.name, strings.ToLower(k.label))
	case utf8.RuneCountInString(o.description) > k.textLimit:
		return invalidData("The description is longer than %d characters", k.textLimit)
	case wanted.Responsible != "" && !s.sessions.knows(wanted.Responsible):
		return invalidData("User %s does not exist", wanted.Responsible)
	case s.nameTaken(o):
		return s.alreadyExists(o)
	}
	return nil
}

var (
	objectName  = regexp.MustCompile(`^(/\w+/)?\w+$`)
	packageName = regexp.MustCompile(`^(/\w+/|\$)?[\w-]+$`)
)

func (o *object) wellNamed() bool {
	pattern := objectName
	switch o.kind {
	case groupIncludeKind:
		suffix, ok := strings.CutPrefix(o.name, includePrefix(o.group))
		return ok && len(suffix) == 3 && objectName.MatchString(o.name)
	case packageKind:
		pattern = packageName
	}
	return len(o.name) <= cmp.Or(o.kind.nameLimit, 30) && pattern.MatchString(o.name)
}

// includePrefix is how the includes of a group begin: LZFG, or /ABC/LFG.
func includePrefix(group string) string {
	start := strings.LastIndex(group, "/") + 1
	return group[:start] + "L" + group[start:]
}

func (s *System) nameTaken(o *object) bool {
	if o.kind == classKind || o.kind == interfaceKind {
		return s.Exists(classKind.name, o.name) || s.Exists(interfaceKind.name, o.name)
	}
	return s.Exists(o.kind.name, o.name)
}

func (s *System) alreadyExists(o *object) *exception {
	status := http.StatusBadRequest
	switch {
	case o.kind == programKind || o.kind == includeKind:
		return refuse(http.StatusInternalServerError, "ExceptionResourceCreationFailure", "A program or include already exists with the name %s", o.name)
	case s.is750():
		status = http.StatusMethodNotAllowed
	}
	return refuse(status, "ExceptionResourceAlreadyExists", "Resource %s %s does already exist.", o.kind.label, o.name)
}

// place finds the package of a new object.
func (s *System) place(wanted creation, o *object) error {
	o.pkg = strings.ToUpper(wanted.Package.Name)
	if o.kind.inGroup() {
		group := s.repo.get(groupKind.name, o.group)
		if group == nil {
			return notFound("%s %s does not exist", groupKind.label, o.group)
		}
		if !strings.EqualFold(wanted.Container.Name, group.name) {
			return invalidData("System expected the element '{%s}containerRef' for %s", nsCore, group.name)
		}
		o.pkg = group.pkg
	}
	if !s.Exists(packageKind.name, o.pkg) {
		return notFound("Package %s does not exist", o.pkg)
	}
	return nil
}
