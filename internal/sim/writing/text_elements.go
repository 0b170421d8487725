package writing

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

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
	lock := func(c *web.Call, o *repo.Object) (web.Reply, error) {
		return s.LockAction(c, o.PartLock(repo.WholePool))
	}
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
		if err := s.CheckHandle(c, o.PartLock(repo.WholePool)); err != nil {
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
			return t, s.CheckUnlocked(t.Object.PartLock(repo.WholePool))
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
	return s.Adjust(objectType, name, func(o *repo.Object) {
		if version == repo.Inactive {
			*o = *o.WithDraft(poolPart, stored, s.Options().User)
		} else {
			*o = *o.WithActive(poolPart, stored, s.Options().User)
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

const noHeadings = "listHeader=\n\ncolumnHeader_1=\ncolumnHeader_2=\ncolumnHeader_3=\ncolumnHeader_4="

var headingKey = regexp.MustCompile(`^(listHeader|columnHeader_[1-4])$`)

func badTextElement(class, number, reason string) error {
	return web.Refuse(http.StatusNotAcceptable, "ExceptionResourceSaveFailure", "%s", reason).Keyed(class, number)
}

// storedPoolPart checks the body of a save and returns it as it is kept.
func storedPoolPart(part, body string) (string, error) {
	text := strings.ReplaceAll(body, "\r\n", "\n")
	if strings.HasSuffix(text, "\n") {
		return "", badTextElement("SEDX_ADT", "106", "The last entry is empty")
	}
	room := 0
	for line := range strings.SplitSeq(text, "\n") {
		if length, isLength := strings.CutPrefix(line, "@MaxLength:"); isLength && part == repo.SymbolsPart {
			room, _ = strconv.Atoi(length)
		} else if line != "" && (line != "@DDICReference" || part != repo.SelectionsPart) {
			if err := checkTextElement(part, line, room); err != nil {
				return "", err
			}
			room = 0
		}
	}
	if text == noHeadings {
		return "", nil
	}
	return text, nil
}

func checkTextElement(part, line string, room int) error {
	key, text, _ := strings.Cut(line, "=")
	keyLength, length := utf8.RuneCountInString(strings.TrimRight(key, " ")), utf8.RuneCountInString(text)
	switch {
	case part == repo.SymbolsPart && keyLength != 3:
		return badTextElement("SEDX_ADT", "106", "Text symbol "+key+" is not valid")
	case part == repo.SymbolsPart && (room == 0 || length > room):
		return badTextElement("DS", "512", "Text elements contain errors")
	case part == repo.SelectionsPart && keyLength > 8:
		return badTextElement("SEDX_ADT", "102", "Name "+key+" is too long")
	case part == repo.SelectionsPart && length > 30:
		return badTextElement("SEDX_ADT", "110", "Selection text of "+key+" is too long")
	case part == repo.HeadingsPart && !headingKey.MatchString(key):
		return badTextElement("SEDX_ADT", "101", "Heading "+key+" is not known")
	}
	return nil
}

// selectionFields lists the parameters and select-options of the main source.
func selectionFields(o *repo.Object) []string {
	var names []string
	for _, statement := range o.Source(repo.MainPart, repo.Active).Statements() {
		if words := statement.Words(); len(words) > 1 && (statement.StartsWith("PARAMETERS") || statement.StartsWith("SELECT-OPTIONS")) {
			name, _, _ := strings.Cut(words[1], "(")
			names = append(names, strings.ToUpper(name))
		}
	}
	return names
}
