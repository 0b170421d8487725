package runs

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/sim/data"
	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

const (
	variablesData      = "com.sap.adt.debugger.Variables"
	childVariablesData = "com.sap.adt.debugger.ChildVariables"
)

// variableRequest is the body of both ways to read variables.
type variableRequest struct {
	IDs     []string `xml:"values>DATA>STPDA_ADT_VARIABLE>ID"`
	Parents []string `xml:"values>DATA>HIERARCHIES>STPDA_ADT_VARIABLE_HIERARCHY>PARENT_ID"`
}

func readVariableRequest(c *web.Call, dataName string) (request variableRequest, err error) {
	if err := c.Negotiate(web.Route{Produces: []string{web.MediaASX}, Consumes: []string{web.MediaASX}}); err != nil {
		return request, err
	}
	if !strings.Contains(c.Request.Header.Get("Content-Type")+c.Request.Header.Get("Accept"), "dataname="+dataName) {
		return request, web.NotAcceptable(web.MediaASX + "; dataname=" + dataName)
	}
	return request, c.Decode(&request)
}

func (d *debuggee) readVariables(c *web.Call) (web.Reply, error) {
	request, err := readVariableRequest(c, variablesData)
	if err != nil {
		return web.Reply{}, err
	}
	var rows []*web.Element
	scope := data.Scope(d.selectedFrame().lookUp)
	for _, id := range request.IDs {
		if v, ok := scope.Resolve(id); ok {
			rows = append(rows, d.variableElement(v))
		}
	}
	if len(rows) == 0 {
		return web.Reply{}, nil
	}
	return c.Data(variablesData, rows...)
}

func (d *debuggee) readChildren(c *web.Call) (web.Reply, error) {
	request, err := readVariableRequest(c, childVariablesData)
	if err != nil {
		return web.Reply{}, err
	}
	f, variables, hierarchies := d.selectedFrame(), web.El("VARIABLES"), web.El("HIERARCHIES")
	for _, parent := range request.Parents {
		children, ok := f.childrenOf(parent)
		if ok && len(children) == 0 {
			children = []data.Variable{{}}
		}
		for _, child := range children {
			label := child.Name
			if child.Value != nil {
				label = ""
				variables.Add(d.variableElement(child))
			}
			hierarchies.Add(web.El("STPDA_ADT_VARIABLE_HIERARCHY").
				Add(web.FieldElements("PARENT_ID", parent, "CHILD_ID", child.ID, "CHILD_NAME", label)...))
		}
	}
	if len(hierarchies.Children) == 0 {
		return web.Reply{}, nil
	}
	return c.Data(childVariablesData, variables, hierarchies)
}

// childrenOf opens a scope or a variable. A table cannot be opened.
func (f *Frame) childrenOf(parent string) (children []data.Variable, ok bool) {
	switch parent {
	case "@ROOT":
		return f.scopes(), true
	case "@GLOBALS":
		return f.globals(), true
	case "@PARAMETERS", "@LOCALS":
		return slices.DeleteFunc(slices.Clone(f.variables),
			func(v data.Variable) bool { return v.Parameter == "" != (parent == "@LOCALS") }), true
	}
	v, ok := data.Scope(f.lookUp).Resolve(parent)
	if !ok || v.Type.Kind == data.TableKind {
		return nil, false
	}
	return v.Children(), true
}

// scopes are variables without a value, apart from ME.
func (f *Frame) scopes() []data.Variable {
	var scopes []data.Variable
	if me, ok := f.lookUp("ME"); ok {
		scopes = append(scopes, me)
	}
	if f.program.main.Kind != repo.ClassKind {
		scopes = append(scopes, data.Variable{ID: "@GLOBALS", Name: "Globals"})
	}
	if f.procedure != nil {
		scopes = append(scopes, data.Variable{ID: "@PARAMETERS", Name: "Parameters"}, data.Variable{ID: "@LOCALS", Name: "Locals"})
	}
	return scopes
}

var metaTypes = map[data.Kind]string{
	data.StringKind: "string", data.StructureKind: "structure", data.TableKind: "table", data.ReferenceKind: "objectref",
}

func (d *debuggee) variableElement(v data.Variable) *web.Element {
	const unknown = "unknown"
	kind, actual, lines := unknown, v.Type.Name, 0
	switch {
	case v.Object != nil:
		actual = v.Object.Class.Name
	case v.Type.Kind == data.ReferenceKind:
		actual = "{O:initial}"
	case v.Type.Kind == data.TableKind:
		lines = len(v.Parts)
	}
	if v.Parameter != "" {
		kind = "parameter"
	}
	row := web.El("STPDA_ADT_VARIABLE").Add(web.FieldElements(
		"ID", v.ID, "NAME", v.Name, "DECLARED_TYPE_NAME", v.Type.Name, "ACTUAL_TYPE_NAME", actual,
		"KIND", kind, "INSTANTIATION_KIND", unknown, "ACCESS_KIND", cmp.Or(v.Access, unknown),
		"META_TYPE", cmp.Or(metaTypes[v.Type.Kind], "simple"), "PARAMETER_KIND", cmp.Or(v.Parameter, unknown),
		"VALUE", v.Display(), "HEX_VALUE", v.Hex(), "READ_ONLY", web.ABAPBool(v.ReadOnly),
		"TECHNICAL_TYPE", string(v.Type.Kind), "LENGTH", strconv.Itoa(v.Type.Bytes()), "TABLE_BODY", "", "TABLE_LINES", strconv.Itoa(lines),
		"IS_VALUE_INCOMPLETE", "", "IS_EXCEPTION", web.ABAPBool(v.Object != nil && len(v.Object.Class.Exception) > 0),
		"INHERITANCE_LEVEL", "-1", "INHERITANCE_CLASS", "",
	)...)
	if !d.system.Is750() {
		row.Add(web.El("STRUC_COMPONENT_GROUPS"))
	}
	return row
}

// setVariable converts a value that does not fit, and refuses only the target.
func (d *debuggee) setVariable(c *web.Call) (web.Reply, error) {
	name, err := c.Parameter("variableName")
	if err != nil {
		return web.Reply{}, err
	}
	v, ok := data.Scope(d.selectedFrame().lookUp).Resolve(name)
	if !ok || v.ReadOnly || !v.Type.Elementary() || d.dumpID != "" {
		return web.Reply{}, debuggerFailure(http.StatusInternalServerError, "setVariableValue")
	}
	return web.TextReply(http.StatusOK, v.Set(c.Body).Display()), nil
}
