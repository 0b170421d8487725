package checks

import (
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/web"
)

const (
	nsATC      = "http://www.sap.com/adt/atc"
	allObjects = "00000000000000000000000000000000"
	lastRun    = "99999999999999999999999999999999"
)

// worklist never changes; a run stores a new one under the same id.
type worklist struct {
	variant string
	objects []checkedObject
	cut     bool
}

type checkedObject struct {
	*repo.Object
	findings []atcFinding
}

func (s *Checker) atcRoutes() []web.Route {
	workspace := web.Workspace{Title: "ABAP Test Cockpit", Scheme: web.Categories + "atc"}
	return []web.Route{
		web.Get("atc/customizing", atcCustomizing, web.MediaXML, "application/vnd.sap.atc.customizing-v1+xml").
			ListedIn(workspace, "ATC customizing", "atccustomizing"),
		web.Get("atc/variants", listCheckVariants, web.MediaADT+"nameditems.v1+xml", web.MediaXML).
			ListedIn(workspace, "List of Variants", "atcvariants"),
		web.Post("atc/worklists", s.openWorklist, web.MediaText).ListedIn(workspace, "ATC worklist", "atcworklists"),
		web.Post("atc/runs", s.runATC, web.MediaXML).Consuming(web.MediaXML).ListedIn(workspace, "ATC runs", "atcruns"),
		web.Get("atc/worklists/{id}", s.readWorklist, "application/atc.worklist.v1+xml"),
		web.Get("documentation/atc/documents/itemid/{item}/index/{index}", s.documentFinding, "text/html"),
	}
}

func atcCustomizing(c *web.Call) (web.Reply, error) {
	return c.XML(web.El("atc:customizing", "xmlns:atc", nsATC).Add(web.El("properties").Add(
		web.El("property", "name", "ciCheckFlavour", "value", "true"), web.El("property", "name", "systemCheckVariant", "value", systemVariant))))
}

// listCheckVariants lists nothing without a pattern.
func listCheckVariants(c *web.Call) (web.Reply, error) {
	var items []*web.Element
	for _, name := range slices.Sorted(maps.Keys(checkVariants)) {
		if matches, _ := path.Match(c.Query.Get("name"), name); matches {
			items = append(items, web.El("nameditem:namedItem").Add(web.Leaf("nameditem:name", name), web.El("nameditem:description")))
		}
	}
	return c.XML(web.El("nameditem:namedItemList", "xmlns:nameditem", "http://www.sap.com/adt/nameditem").
		Add(web.Leaf("nameditem:totalItemCount", strconv.Itoa(len(items)))).Add(items...))
}

// openWorklist takes an unknown variant, or none, for the one named DEFAULT.
func (s *Checker) openWorklist(c *web.Call) (web.Reply, error) {
	variant := c.Query.Get("checkVariant")
	if checkVariants[variant] == nil {
		variant = defaultVariant
	}
	id := web.NewGUID()
	s.worklists.Store(id, &worklist{variant: variant})
	return web.TextReply(http.StatusOK, id), nil
}

func (s *Checker) runATC(c *web.Call) (web.Reply, error) {
	id, err := c.Parameter("worklistId")
	if err != nil {
		return web.Reply{}, err
	}
	var run struct {
		XMLName  xml.Name        `xml:"http://www.sap.com/adt/atc run"`
		Verdicts int             `xml:"maximumVerdicts,attr"`
		Objects  repo.ObjectSets `xml:"objectSets"`
	}
	if err := c.Decode(&run); err != nil {
		return web.Reply{}, err
	}
	if run.Verdicts <= 0 {
		return web.Reply{}, web.InvalidData("The maximum number of verdicts must be positive")
	}
	opened, known := s.worklists.Load(id)
	if !known {
		return web.Reply{Status: http.StatusInternalServerError}, nil
	}
	objects, err := s.ObjectsOf(run.Objects)
	if err != nil {
		return web.Reply{}, err
	}
	list, info := s.fillWorklist(opened.(*worklist).variant, objects, run.Verdicts)
	s.worklists.Store(id, list)
	return c.XML(web.El("atcworklist:worklistRun", "xmlns:atcworklist", nsATC+"/worklist").Add(
		web.Leaf("atcworklist:worklistId", id), web.Leaf("atcworklist:worklistTimestamp", web.Now().Format(time.RFC3339)),
		web.El("atcworklist:infos").Add(info)))
}

// fillWorklist leaves out in silence what is local, inactive or no program of its own.
func (s *Checker) fillWorklist(variant string, objects []*repo.Object, room int) (*worklist, *web.Element) {
	list := &worklist{variant: variant}
	var perPriority [3]int
	seen := map[repo.ObjectKey]bool{}
	for _, o := range objects {
		if o.Kind.Language == repo.NoSource || o.Kind == repo.IncludeKind || o.Kind.InGroup() ||
			strings.HasPrefix(o.Pkg, "$") || o.Parts[repo.MainPart].Active == nil || seen[o.Key()] {
			continue
		}
		seen[o.Key()] = true
		findings := s.atcFindings(o, checkVariants[variant])
		for _, f := range findings {
			perPriority[f.priority-1]++
		}
		sent := min(room, len(findings))
		list.objects, list.cut, room = append(list.objects, checkedObject{o, findings[:sent]}), list.cut || sent < len(findings), room-sent
	}
	kind, description := "FINDING_STATS", fmt.Sprintf("%d,%d,%d", perPriority[0], perPriority[1], perPriority[2])
	if len(list.objects) == 0 {
		kind, description = "NO_OBJS", "Selection does not contain objects which can be checked by ATC"
	}
	return list, web.El("atcinfo:info", "xmlns:atcinfo", nsATC+"/info").
		Add(web.Leaf("atcinfo:type", kind), web.Leaf("atcinfo:description", description))
}

func (s *Checker) readWorklist(c *web.Call) (web.Reply, error) {
	id := c.Names["id"]
	stored, known := s.worklists.Load(id)
	if !known {
		return web.Reply{}, web.NotFound("Worklist %s does not exist", id)
	}
	list := stored.(*worklist)
	objects := web.El("atcworklist:objects")
	before := 0
	for _, o := range list.objects {
		objects.Add(o.element(id, before))
		before += len(o.findings)
	}
	set := func(name, title, kind string) *web.Element {
		return web.El("atcworklist:objectSet", "atcworklist:name", name, "atcworklist:title", title, "atcworklist:kind", kind)
	}
	return c.XML(web.El("atcworklist:worklist", "atcworklist:id", id, "atcworklist:usedObjectSet", lastRun,
		"atcworklist:objectSetIsComplete", strconv.FormatBool(!list.cut), "xmlns:atcworklist", nsATC+"/worklist").Add(
		web.El("atcworklist:objectSets").Add(set(allObjects, "All Objects", "ALL"), set(lastRun, "Last Check Run", "LAST_RUN")),
		objects, web.El("atcworklist:infos")))
}

// documentFinding knows a finding by its worklist and its number in all of that.
func (s *Checker) documentFinding(c *web.Call) (web.Reply, error) {
	var findings []atcFinding
	if stored, known := s.worklists.Load(c.Names["item"]); known {
		for _, o := range stored.(*worklist).objects {
			findings = append(findings, o.findings...)
		}
	}
	index, _ := strconv.Atoi(c.Names["index"])
	if index < 1 || index > len(findings) {
		return web.Reply{}, web.NotFound("Finding %s does not exist", c.Names["index"])
	}
	f := findings[index-1]
	return web.Reply{ContentType: "text/html" + web.UTF8Param, Body: fmt.Sprintf(
		"<html><body><h3>%s</h3><p>The simulator reports each %s.</p></body></html>", f.title, f.text)}, nil
}

// element numbers the findings after those before it in the worklist.
func (o checkedObject) element(id string, before int) *web.Element {
	findings := web.El("atcobject:findings")
	for i, f := range o.findings {
		item := fmt.Sprintf("itemid/%s/index/%d", id, before+i+1)
		findings.Add(web.El("atcfinding:finding", "adtcore:uri", web.ADTRoot+"/atc/findings/"+item, "atcfinding:location", f.location,
			"atcfinding:priority", strconv.Itoa(f.priority), "atcfinding:checkId", fmt.Sprintf("%032.16X", f.title),
			"atcfinding:checkTitle", f.title,
			"atcfinding:messageId", f.messageID, "atcfinding:messageTitle", f.text,
			"atcfinding:exemptionApproval", "", "atcfinding:exemptionKind", "", "xmlns:atcfinding", nsATC+"/finding").Add(
			web.Link(web.ADTRoot+"/documentation/atc/documents/"+item, web.Relations+"documentation", "type", "text/html"),
			web.El("atcfinding:quickfixes", "atcfinding:manual", "false", "atcfinding:automatic", "false", "atcfinding:pseudo", "false")))
	}
	directoryType, _, _ := strings.Cut(o.Kind.ADTType, "/")
	return web.El("atcobject:object", "adtcore:uri", web.ADTRoot+"/atc/objects/R3TR/"+directoryType+"/"+web.Escape(o.Name),
		"adtcore:type", directoryType,
		"adtcore:name", o.Name, "adtcore:packageName", o.Pkg, "atcobject:author", o.CreatedBy,
		"xmlns:atcobject", nsATC+"/object", "xmlns:adtcore", web.NSCore).Add(findings)
}

const (
	defaultVariant = "DEFAULT"
	systemVariant  = "ZSTANDARD"
)

// atcCheck is one of the simulator's own few checks. SAP has hundreds.
type atcCheck struct {
	priority               int
	title, messageID, text string
	finds                  func(st abap.Statement, inLoop bool) bool
}

type atcFinding struct {
	*atcCheck
	location string
}

var (
	breakPointCheck = &atcCheck{1, "Critical statements", "BREAK", "BREAK-POINT in productive code", func(st abap.Statement, _ bool) bool {
		return st.Keyword() == "BREAK-POINT"
	}}
	loopCheck = &atcCheck{2, "Database access in loops", "LOOP", "SELECT inside a loop", func(st abap.Statement, inLoop bool) bool {
		return inLoop && st.Keyword() == "SELECT"
	}}
	allColumnsCheck = &atcCheck{3, "Selected columns", "STAR", "SELECT * reads every column", func(st abap.Statement, _ bool) bool {
		return st.StartsWith("SELECT *") || st.StartsWith("SELECT SINGLE *")
	}}

	checkVariants = map[string][]*atcCheck{
		defaultVariant:   {breakPointCheck},
		"PERFORMANCE_DB": {loopCheck, allColumnsCheck},
		systemVariant:    {breakPointCheck, loopCheck, allColumnsCheck},
	}
)

func (s *Checker) atcFindings(o *repo.Object, checks []*atcCheck) []atcFinding {
	var findings []atcFinding
	for _, source := range s.Objects.CompilationUnit(o, repo.Active, nil) {
		if source.Object.Kind.Language != repo.ABAPSource || source.Version != repo.Active {
			continue
		}
		loops := 0
		for _, st := range source.Statements() {
			switch opens, _, closes := syntax.BlockRole(st); {
			case slices.Contains([]string{"LOOP", "DO", "WHILE"}, opens):
				loops++
			case slices.Contains([]string{"LOOP", "DO", "WHILE"}, closes):
				loops--
			}
			for _, check := range checks {
				if check.finds(st, loops > 0) {
					findings = append(findings, atcFinding{check, fmt.Sprintf("%s#start=%d,0", s.PartURI(source.Object, source.Part), st.Line)})
				}
			}
		}
	}
	return findings
}
