package runs

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/syntax"
	"sap-mcp/internal/sim/web"
)

const (
	measurementsPath = "runtime/traces/coverage/measurements/"
	resultsPath      = "runtime/traces/coverage/results/"
	resultRelations  = web.Relations + resultsPath
	nsCoverage       = "http://www.sap.com/adt/cov"
)

// measurement is the set of statements that a test run executed.
type measurement map[repo.Site]bool

func (s *Runtime) keepCoverage(x *execution) (uri string) {
	id := web.NewGUID()
	s.coverages.Store(id, measurement(x.executed))
	return web.ADTRoot + "/" + measurementsPath + id
}

// coverageNode is a program, a class or a procedure. Its counts include its children's.
type coverageNode struct {
	name, adtType, uri               string
	branches, procedures, statements coverageCount
	children                         []*coverageNode
	lines                            []*web.Element // the statements of a procedure
}

type coverageCount struct{ total, executed int }

func (c *coverageCount) count(executed bool) {
	c.total++
	if executed {
		c.executed++
	}
}

func (s *Runtime) readCoverage(c *web.Call) (web.Reply, error) {
	kept, ok := s.coverages.Load(c.Names["id"])
	if !ok {
		return web.Reply{}, web.NotFound("Resource   does not exist.")
	}
	var query struct {
		Objects repo.ObjectSets `xml:"objectSets"`
	}
	if err := c.Decode(&query); err != nil {
		return web.Reply{}, err
	}
	programs, err := s.programsOf(query.Objects)
	if err != nil {
		return web.Reply{}, err
	}
	nodes, bulk := web.El("nodes"), statementsURI(c.Names["id"])
	for _, main := range programs {
		nodes.Add(s.coverageOf(main, kept.(measurement)).element(bulk + "/ADT_ROOT_NODE"))
	}
	return c.XML(web.El("cov:result", "name", "ADT_ROOT_NODE", "xmlns:cov", nsCoverage, "xmlns:adtcore", web.NSCore).
		Add(web.Link(bulk, resultRelations+"bulkstatements"), nodes))
}

// coverageOf measures the procedures of a program, apart from those of test classes.
func (s *Runtime) coverageOf(main *repo.Object, executed measurement) *coverageNode {
	root := &coverageNode{name: repo.MainProgramName(main), adtType: main.Kind.ADTType, uri: s.URI(main)}
	if main.Kind == repo.ClassKind {
		root.adtType = "CLAS/OCI"
	}
	for _, source := range s.ActiveUnit(main) {
		for _, p := range source.Declarations().Procedures {
			if source.Part == repo.TestPart || p.Owner != nil && forTesting(p.Owner.Header) {
				continue
			}
			path, uri := []*coverageNode{root}, s.PartURI(source.Object, source.Part)
			if p.Owner != nil {
				path = append(path, root.child(p.Owner.Name, repo.ClassKind.ADTType, uri))
			}
			path = append(path, path[len(path)-1].child(p.Name, cmp.Or(procedureTypes[p.Keyword], "CLAS/OM"), uri+p.Identifier.Fragment()))
			path[len(path)-1].lines = web.Each(body(source, p), func(st abap.Statement) *web.Element {
				return statementElement(uri, st, executed[source.Site(st.Line)])
			})
			for _, node := range path {
				node.measure(body(source, p), func(st abap.Statement) bool { return executed[source.Site(st.Line)] })
			}
		}
	}
	return root
}

var procedureTypes = map[string]string{"FORM": "PROG/PU", "FUNCTION": repo.ModuleKind.ADTType}

func (n *coverageNode) child(name, adtType, uri string) *coverageNode {
	if i := slices.IndexFunc(n.children, func(child *coverageNode) bool { return child.name == name }); i >= 0 {
		return n.children[i]
	}
	n.children = append(n.children, &coverageNode{name: name, adtType: adtType, uri: uri})
	return n.children[len(n.children)-1]
}

// measure adds a procedure. Its entry is a branch, and so is each block within it.
func (n *coverageNode) measure(body []abap.Statement, executed func(abap.Statement) bool) {
	entered := slices.ContainsFunc(body, executed)
	n.procedures.count(entered)
	n.branches.count(entered)
	for i, st := range body {
		n.statements.count(executed(st))
		if opens, divides, _ := syntax.BlockRole(st); opens+divides != "" && i+1 < len(body) {
			n.branches.count(executed(body[i+1]))
		}
	}
}

// element links the statements of a node that holds procedures. The link is the path of names below parent.
func (n *coverageNode) element(parent string) *web.Element {
	link := n.link(parent)
	coverage := func(name string, c coverageCount) *web.Element {
		return web.El("coverage", "type", name, "total", strconv.Itoa(c.total), "executed", strconv.Itoa(c.executed))
	}
	node := web.El("node").Add(
		web.El("adtcore:objectReference", "adtcore:name", n.name, "adtcore:type", n.adtType, "adtcore:uri", n.uri),
		web.El("coverages").Add(coverage("branch", n.branches), coverage("procedure", n.procedures), coverage("statement", n.statements)))
	if slices.ContainsFunc(n.children, func(child *coverageNode) bool { return len(child.children) == 0 }) {
		node.Add(web.Link(link, resultRelations+"statements", "type", "application/xml+scov"))
	}
	return node.Add(web.El("nodes").Add(web.Each(n.children, func(child *coverageNode) *web.Element { return child.element(link) })...))
}

func statementsURI(id string) string { return web.ADTRoot + "/" + resultsPath + id + "/statements" }

func (n *coverageNode) link(parent string) string { return parent + "/" + web.Escape(n.name) }

// statementElement counts an executed statement once, however often it ran.
func statementElement(source string, st abap.Statement, executed bool) *web.Element {
	times := "0"
	if executed {
		times = "1"
	}
	return web.El("statement", "executed", times).Add(
		web.El("adtcore:objectReference", "adtcore:uri", fmt.Sprintf("%s#start=%d,0;end=%d,0", source, st.Line, st.EndLine)))
}

// readStatements answers each link of a measurement with the statements of the procedures below it.
func (s *Runtime) readStatements(c *web.Call) (web.Reply, error) {
	kept, ok := s.coverages.Load(c.Names["id"])
	if !ok {
		return web.Reply{}, web.NotFound("Resource   does not exist.")
	}
	var bulk struct {
		XMLName  xml.Name `xml:"http://www.sap.com/adt/cov statementsBulkRequest"`
		Requests []struct {
			Link string `xml:"get,attr"`
		} `xml:"statementsRequest"`
	}
	if err := c.Decode(&bulk); err != nil {
		return web.Reply{}, err
	}
	root := statementsURI(c.Names["id"]) + "/ADT_ROOT_NODE"
	reply := web.El("cov:statementsBulkResponse", "xmlns:cov", nsCoverage, "xmlns:adtcore", web.NSCore)
	for _, request := range bulk.Requests {
		node, name := s.linkedNode(root, request.Link, kept.(measurement))
		if node == nil {
			return web.Reply{}, web.InvalidData("%s is no node of this measurement", request.Link)
		}
		for _, child := range node.children {
			if len(child.lines) > 0 {
				reply.Add(web.El("cov:statementsResponse", "name", name+"."+child.name).Add(child.lines...))
			}
		}
	}
	return c.XML(reply)
}

// linkedNode finds a program, or a class within it, and its dotted name.
func (s *Runtime) linkedNode(root, link string, executed measurement) (*coverageNode, string) {
	for _, main := range s.Objects.Where(func(o *repo.Object) bool {
		return holdsTests(o) && strings.HasPrefix(link+"/", root+"/"+web.Escape(repo.MainProgramName(o))+"/")
	}) {
		program := s.coverageOf(main, executed)
		if program.link(root) == link {
			return program, program.name
		}
		for _, class := range program.children {
			if class.link(program.link(root)) == link {
				return class, program.name + "." + class.name
			}
		}
	}
	return nil, ""
}
