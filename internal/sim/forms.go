package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// Form is an object that ADT serves as an XML document, without a source. Its String
// takes the place of the source, so that versions and drafts work as for any other.
type Form struct {
	Fields Fields   // of DD01V, DD04V or DD40V; the description is always DDTEXT
	Rows   []Fields // fixed values, key components, messages or services
}

// Fields is a row of a dictionary table, by the names of its columns.
type Fields map[string]string

func (f Fields) number(name string) int {
	n, _ := strconv.Atoi(f[name]) // an initial field is empty
	return n
}

// String drops the initial fields, so that equal forms have equal texts.
func (f Form) String() string {
	for _, fields := range append([]Fields{f.Fields}, f.Rows...) {
		maps.DeleteFunc(fields, func(_, value string) bool { return value == "" })
	}
	text, _ := json.Marshal(f) // maps of strings always encode
	return string(text)
}

// form reads a version of a form. One that was added without a source is empty.
func (o *object) form(version string) Form {
	form := Form{Fields: Fields{}}
	_ = json.Unmarshal([]byte(o.source(mainPart, version).text), &form)
	return form
}

// numbered gives each row its position.
func (f Form) numbered() Form {
	numbered := Form{Fields: f.Fields}
	for i, row := range f.Rows {
		numbered.Rows = append(numbered.Rows, Fields{"valpos": fmt.Sprintf("%04d", i+1)})
		maps.Copy(numbered.Rows[i], row)
	}
	return numbered
}

// FormExtras is what a form has beyond its text.
type FormExtras struct {
	Append        bool     // of a domain
	KeyAlias      string   // of a table type
	SecondaryKeys []string // of a table type
	LongTexts     []string // the numbers of documented messages
	Published     bool     // of a service binding
}

// Extras returns what a form has beyond its text.
func (s *System) Extras(objectType, name string) FormExtras {
	if o := s.repo.get(objectType, name); o != nil {
		return o.extras
	}
	return FormExtras{}
}

// SetExtras replaces what a form has beyond its text.
func (s *System) SetExtras(objectType, name string, extras FormExtras) error {
	return s.adjust(objectType, name, func(o *object) { o.extras = extras })
}

func (s *System) formRoutes() []route {
	routes := s.publishRoutes()
	for _, k := range kinds {
		if k.language != formDocument || !s.serves(k) {
			continue
		}
		path, media := k.collection+"/{name}", s.mediaOf(k)
		routes = append(routes, s.collectionRoute(k), s.createRoute(k),
			route{method: http.MethodGet, path: path, produces: media, handle: s.withObject(k, s.readForm)},
			route{method: http.MethodPut, path: path, produces: media, consumes: media, handle: s.inTurn(s.withObject(k, s.saveForm))},
			route{method: http.MethodPost, path: path, handle: s.inTurn(s.withObject(k, s.lockAction))},
			route{method: http.MethodDelete, path: path, handle: s.inTurn(s.withObject(k, s.deleteObject))},
		)
	}
	return routes
}

func (s *System) readForm(c *call, o *object) (reply, error) {
	version, err := c.version()
	if err != nil {
		return reply{}, err
	}
	if o.kind == bindingKind && strings.Contains(c.request.Header.Get("Accept"), ";") {
		return reply{}, notAcceptable(o.kind.media...)
	}
	shown, r, form := *o, *o.source(mainPart, version), o.form(version)
	shown.description = cmp.Or(form.Fields["DDTEXT"], o.description)
	if o.parts[mainPart].active == nil {
		r.version = "new"
	}
	root := el(o.kind.root)
	s.describe(c, root, &shown, &r)
	if !s.is750() {
		root.set("adtcore:abapLanguageVersion", "standard")
	}
	prefix, _, _ := strings.Cut(o.kind.root, ":")
	root.set("xmlns:"+prefix, "http://www.sap.com/"+o.kind.namespace, "xmlns:adtcore", nsCore)
	if o.kind.name != "MSAG" && !s.is750() { // these come without a history
		root.add(link("versions", relations+"versions", "title", "Historic versions"))
	}
	root.add(s.packageRef(o.pkg))
	switch o.kind {
	case domainKind:
		showDomain(root, form, o)
	case dataElementKind:
		s.showDataElement(root, form)
	case tableTypeKind:
		showTableType(root, form, o)
	case messageClassKind:
		showMessages(root, form, o, c.language())
	default:
		showBinding(root, form, o)
	}
	return c.xml(root)
}

func (s *System) saveForm(c *call, o *object) (reply, error) {
	if err := c.checkHandle(o); err != nil {
		return reply{}, err
	}
	saved := *o
	text, err := c.sentForm(&saved)
	if err != nil {
		return reply{}, err
	}
	stored := saved.withForm(text, c.session.user)
	if err := s.commit(c, stored); err != nil {
		return reply{}, err
	}
	return s.readForm(c, stored)
}

// withForm saves a draft, but a message class as active.
func (o *object) withForm(text, author string) *object {
	if o.kind != messageClassKind {
		return o.withDraft(mainPart, text, author)
	}
	return o.withPart(mainPart, part{active: newRevision(text, Active, author, o.parts[mainPart].nextChange())})
}

// newForm gives a new form its first content. Only a binding takes that from the request.
func (c *call) newForm(o *object) (*object, error) {
	fields := Fields{}
	switch o.kind {
	case tableTypeKind:
		fields = Fields{"TYPEKIND": "predefinedAbapType", "DATATYPE": "CHAR", "LENG": "1", "ACCESSMODE": "T", "KEYDEF": "D", "KEYKIND": "N"}
	case bindingKind:
		text, err := c.sentForm(o)
		return o.withForm(text, c.session.user), err
	}
	if o.description == "" {
		return nil, missingDescription()
	}
	fields["DDTEXT"] = o.description
	return o.withForm(Form{Fields: fields}.String(), c.session.user), nil
}

func missingDescription() *exception {
	return invalidData("The description is missing").keyed("SWB_TOOL", "019")
}

// sentForm reads the document of a request, and sets in o what is not part of the text.
func (c *call) sentForm(o *object) (string, error) {
	body := etree.NewDocument()
	if err := body.ReadFromString(c.body); err != nil || body.Root() == nil {
		return "", invalidData("An error occurred when deserializing the request")
	}
	var fault error
	document := sent{body.Root(), &fault}
	_, root, _ := strings.Cut(o.kind.root, ":")
	document.expect(document.Tag == root && document.NamespaceURI() == "http://www.sap.com/"+o.kind.namespace, root)
	if o.description = document.attribute("adtcore:description"); o.description == "" {
		return "", missingDescription()
	}
	form := &Form{Fields: Fields{"DDTEXT": document.checked(shortText, o.description)}}
	switch o.kind {
	case domainKind:
		document.takeTyped(domainLayout, form)
	case dataElementKind:
		document.takeTyped(dataElementLayout, form)
	case tableTypeKind:
		document.takeTableType(form, o)
	case messageClassKind:
		document.takeMessages(form, o)
	default:
		document.takeBinding(form)
	}
	return form.String(), fault
}
