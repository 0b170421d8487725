package runs

import (
	"encoding/xml"
	"fmt"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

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
