// Package dictionary serves the objects that ADT has as XML documents: domains, data
// elements, table types, message classes and service bindings.
package dictionary

import (
	"cmp"
	"strings"

	"github.com/beevik/etree"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
	"sap-mcp/internal/sim/writing"
)

type dictionary struct{ *writing.Writer }

// Serve adds the routes of this area.
func Serve(writer *writing.Writer) {
	s := &dictionary{Writer: writer}
	s.Serve(s.formRoutes())
}

func (s *dictionary) formRoutes() []web.Route {
	routes := s.publishRoutes()
	for _, k := range repo.Kinds {
		if k.Language != repo.FormDocument || !s.Serves(k) {
			continue
		}
		path, media := k.Collection+"/{name}", s.MediaOf(k)
		routes = append(routes, s.CollectionRoute(k), s.CreateRoute(k, newForm),
			web.Get(path, s.WithObject(k, s.readForm), media...),
			web.Put(path, s.WithObjectInTurn(k, s.saveForm), media...).Consuming(media...),
			web.Post(path, s.WithObjectInTurn(k, s.LockAction)),
			web.Delete(path, s.WithObjectInTurn(k, s.DeleteObject)),
		)
	}
	return routes
}

func (s *dictionary) readForm(c *web.Call, o *repo.Object) (web.Reply, error) {
	version, err := repo.AskedVersion(c)
	if err != nil {
		return web.Reply{}, err
	}
	if o.Kind == repo.BindingKind && strings.Contains(c.Request.Header.Get("Accept"), ";") {
		return web.Reply{}, web.NotAcceptable(o.Kind.Media...)
	}
	shown, r, form := *o, *o.Source(repo.MainPart, version), o.Form(version)
	shown.Description = cmp.Or(form.Fields["DDTEXT"], o.Description)
	if o.Parts[repo.MainPart].Active == nil {
		r.Version = "new"
	}
	root := web.El(o.Kind.Root)
	s.Describe(c, root, &shown, &r)
	if !s.Is750() {
		root.Set("adtcore:abapLanguageVersion", "standard")
	}
	prefix, _, _ := strings.Cut(o.Kind.Root, ":")
	root.Set("xmlns:"+prefix, "http://www.sap.com/"+o.Kind.Namespace, "xmlns:adtcore", web.NSCore)
	if o.Kind.Name != "MSAG" && !s.Is750() { // these come without a history
		root.Add(web.Link("versions", web.Relations+"versions", "title", "Historic versions"))
	}
	root.Add(s.PackageRef(o.Pkg))
	switch o.Kind {
	case repo.DomainKind:
		showDomain(root, form, o)
	case repo.DataElementKind:
		s.showDataElement(root, form)
	case repo.TableTypeKind:
		showTableType(root, form, o)
	case repo.MessageClassKind:
		showMessages(root, form, o, repo.LogonLanguage(c))
	default:
		showBinding(root, form, o)
	}
	return c.XML(root)
}

func (s *dictionary) saveForm(c *web.Call, o *repo.Object) (web.Reply, error) {
	if err := s.CheckHandle(c, o); err != nil {
		return web.Reply{}, err
	}
	saved := *o
	text, err := sentForm(c, &saved)
	if err != nil {
		return web.Reply{}, err
	}
	stored := withForm(&saved, text, c.Session.User)
	if err := s.Commit(c, stored); err != nil {
		return web.Reply{}, err
	}
	return s.readForm(c, stored)
}

// withForm saves a draft, but a message class as active.
func withForm(o *repo.Object, text, author string) *repo.Object {
	if o.Kind != repo.MessageClassKind {
		return o.WithDraft(repo.MainPart, text, author)
	}
	return o.WithPart(repo.MainPart, repo.Part{Active: repo.NewRevision(text, repo.Active, author, o.Parts[repo.MainPart].NextChange())})
}

// newForm gives a new form its first content. Only a binding takes that from the request.
func newForm(c *web.Call, o *repo.Object) (*repo.Object, error) {
	fields := repo.Fields{}
	switch o.Kind {
	case repo.TableTypeKind:
		fields = repo.Fields{"TYPEKIND": "predefinedAbapType", "DATATYPE": "CHAR", "LENG": "1", "ACCESSMODE": "T", "KEYDEF": "D", "KEYKIND": "N"}
	case repo.BindingKind:
		text, err := sentForm(c, o)
		return withForm(o, text, c.Session.User), err
	}
	if o.Description == "" {
		return nil, missingDescription()
	}
	fields["DDTEXT"] = o.Description
	return withForm(o, repo.Form{Fields: fields}.String(), c.Session.User), nil
}

func missingDescription() *web.Exception {
	return web.InvalidData("The description is missing").Keyed("SWB_TOOL", "019")
}

// sentForm reads the document of a request, and sets in o what is not part of the text.
func sentForm(c *web.Call, o *repo.Object) (string, error) {
	body := etree.NewDocument()
	if err := body.ReadFromString(c.Body); err != nil || body.Root() == nil {
		return "", web.InvalidData("An error occurred when deserializing the request")
	}
	var fault error
	document := sent{body.Root(), &fault}
	_, root, _ := strings.Cut(o.Kind.Root, ":")
	document.expect(document.Tag == root && document.NamespaceURI() == "http://www.sap.com/"+o.Kind.Namespace, root)
	if o.Description = document.attribute("adtcore:description"); o.Description == "" {
		return "", missingDescription()
	}
	form := &repo.Form{Fields: repo.Fields{"DDTEXT": document.checked(shortText, o.Description)}}
	switch o.Kind {
	case repo.DomainKind:
		document.takeTyped(domainLayout, form)
	case repo.DataElementKind:
		document.takeTyped(dataElementLayout, form)
	case repo.TableTypeKind:
		document.takeTableType(form, o)
	case repo.MessageClassKind:
		document.takeMessages(form, o)
	default:
		document.takeBinding(form)
	}
	return form.String(), fault
}
