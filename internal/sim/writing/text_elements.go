package writing

import (
	"fmt"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

var pools = []struct {
	owner  *repo.Kind
	folder string
	parts  []string
}{
	{repo.ProgramKind, "programs", repo.PoolParts},
	{repo.GroupKind, "functiongroups", repo.PoolParts},
	{repo.ClassKind, "classes", repo.PoolParts[:1]},
}

func (s *Writer) textElementRoutes() []web.Route {
	if s.Is750() {
		return nil
	}
	workspace := web.Workspace{Title: "Text Elements", Scheme: web.Categories + "textelements"}
	lock := func(c *web.Call, o *repo.Object) (web.Reply, error) { return s.LockAction(c, o.Pool()) }
	var routes []web.Route
	for _, pool := range pools {
		path := "textelements/" + pool.folder
		routes = append(routes, web.Post(path+"/{name}", s.WithObjectInTurn(pool.owner, lock)),
			web.Get(path, web.Refusing(web.MissingParameter("name"))).
				ListedIn(workspace, "Text Elements", pool.folder, web.ADTMedia("textelements.v1")...))
		for _, part := range pool.parts {
			path, media := path+"/{name}/source/"+part, web.MediaADT+"textelements."+part+".v1"
			routes = append(routes, web.Get(path, s.WithObject(pool.owner, readPoolPart(part)), media),
				web.Put(path, s.WithObjectInTurn(pool.owner, s.savePoolPart(part)), media).Consuming(media))
		}
	}
	return routes
}

func readPoolPart(part string) repo.ObjectHandler {
	return func(c *web.Call, o *repo.Object) (web.Reply, error) {
		version, err := repo.AskedVersion(c)
		return web.Reply{ContentType: c.MediaType + web.UTF8Param, Body: web.CRLF(servedPoolPart(o, part, version))}, err
	}
}

// savePoolPart ignores the logon language, as SAP does: the original is overwritten.
func (s *Writer) savePoolPart(part string) repo.ObjectHandler {
	return func(c *web.Call, o *repo.Object) (web.Reply, error) {
		if err := s.CheckHandle(c, o.Pool()); err != nil {
			return web.Reply{}, err
		}
		text, err := storedPoolPart(part, c.Body)
		if err != nil {
			return web.Reply{}, err
		}
		saved := o.WithDraft(part, text, c.Session.User)
		return web.Reply{ContentType: c.MediaType + web.UTF8Param, Body: web.CRLF(servedPoolPart(saved, part, repo.Inactive))}, s.Commit(c, saved)
	}
}

// ResolveToActivate is resolve, but also knows text pools.
func (s *Writer) ResolveToActivate(uri string) (repo.Target, error) {
	for _, pool := range pools {
		if names, ok := web.MatchPath(web.ADTRoot+"/textelements/"+pool.folder+"/{name}", uri); ok && !s.Is750() {
			t := repo.Target{Kind: pool.owner, Name: names["name"], Object: s.LookUp(pool.owner, names), Part: repo.WholePool}
			if t.Object == nil {
				return t, nil
			}
			return t, s.CheckUnlocked(t.Object.Pool())
		}
	}
	return s.Resolve(uri)
}

// SetTextElements gives a PROG, CLAS or FUGR a version of its "symbols",
// "selections" or "headings", in ADT's text.
func (s *Writer) SetTextElements(objectType, name, poolPart, version, text string) error {
	stored, err := storedPoolPart(poolPart, text)
	if err != nil {
		return err
	}
	return s.Objects.Update(repo.KeyOf(objectType, name), func(o *repo.Object) (*repo.Object, error) {
		switch {
		case o == nil:
			return nil, fmt.Errorf("%s %s does not exist", objectType, name)
		case version == repo.Inactive:
			return o.WithDraft(poolPart, stored, s.Options().User), nil
		default:
			return o.WithPart(poolPart, repo.Part{Active: repo.NewRevision(stored, repo.Active, s.Options().User, o.Parts[poolPart].NextChange())}), nil
		}
	})
}

// TextElements returns a version of one part of a text pool as it is stored.
func (s *Writer) TextElements(objectType, name, poolPart, version string) string {
	if o := s.Objects.Get(objectType, name); o != nil {
		return poolText(o, poolPart, version)
	}
	return ""
}

// poolText has nothing active before the first activation, unlike a source.
func poolText(o *repo.Object, part, version string) string {
	if r := o.Source(part, version); r != nil && (version != repo.Active || r.Version == repo.Active) {
		return r.Text
	}
	return ""
}

// servedPoolPart adds what SAP shows without storing it.
func servedPoolPart(o *repo.Object, part, version string) string {
	text := poolText(o, part, version)
	switch {
	case part == repo.HeadingsPart && text == "":
		return noHeadings
	case part == repo.SelectionsPart:
		for _, name := range selectionFields(o) {
			if key := fmt.Sprintf("%-8s=", name); !strings.Contains("\n"+text, "\n"+key) {
				text = strings.TrimPrefix(text+"\n\n"+key+"?...", "\n\n")
			}
		}
	}
	return text
}
