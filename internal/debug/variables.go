package debug

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/adt/debugger"
)

// Query asks for variables of stopped code.
type Query struct {
	// Names are ABAP paths in upper case. None means all that the frame sees.
	Names []string
	// Frame counts from the innermost, which is 0.
	Frame int
	// Offset and Limit choose the page of a table's rows or a scope's variables.
	Offset, Limit int
}

// Value is a variable, opened by one level; a table's rows and what a data
// reference points to by two.
type Value struct {
	debugger.Variable
	Parts []Value
	// For a table or a scope, Parts begin at Offset, and Rows counts them all.
	Offset int
	// Constants counts those of an object, which are not among its Parts: SAP's classes have hundreds.
	Constants int
}

// Variables is the answer to a Query.
type Variables struct {
	Frame   debugger.Frame
	Values  []Value
	Unknown []string
}

// Variables reads a frame's variables in at most three round trips, however many are named.
func (d *Debugger) Variables(ctx context.Context, q Query) (found Variables, err error) {
	found.Frame, err = d.inFrame(ctx, q.Frame, func(session *debugger.Session) (err error) {
		found.Values, found.Unknown, err = reader{session, q}.read(ctx)
		return err
	})
	return found, err
}

// reader answers a Query from an [debugger.Session].
type reader struct {
	session interface {
		Variables(ctx context.Context, ids []string) ([]debugger.Variable, error)
		Children(ctx context.Context, parents []string) ([]debugger.Child, error)
	}
	Query
}

func (r reader) read(ctx context.Context) (values []Value, unknown []string, err error) {
	if len(r.Names) == 0 {
		values, err = r.scopes(ctx)
	} else {
		values, unknown, err = r.named(ctx)
	}
	if err == nil {
		err = r.addContents(ctx, values)
	}
	if err == nil {
		err = r.addChildren(ctx, values)
	}
	return values, unknown, err
}

// unaskedScopes are long and seldom of interest.
var unaskedScopes = []string{"@SYSTEM", "@DATAAGING"}

func (r reader) scopes(ctx context.Context) ([]Value, error) {
	children, err := r.session.Children(ctx, []string{debugger.RootScope})
	var values []Value
	for _, child := range children {
		if !slices.Contains(unaskedScopes, child.ID) {
			values = append(values, Value{Variable: child.Variable})
		}
	}
	return values, err
}

func (r reader) named(ctx context.Context) (values []Value, unknown []string, err error) {
	isScope := func(name string) bool { return strings.HasPrefix(name, "@") }
	known, err := r.lookUp(ctx, slices.DeleteFunc(slices.Clone(r.Names), isScope))
	for _, name := range r.Names {
		switch variable, found := known[name]; {
		case isScope(name):
			values = append(values, Value{Variable: debugger.Variable{ID: name, Name: name, Kind: debugger.Scope}})
		case found:
			variable.Name = name
			values = append(values, Value{Variable: variable})
		default:
			unknown = append(unknown, name)
		}
	}
	return values, unknown, err
}

// lookUp pairs IDs with SAP's answers, which leave some out and respell others.
func (r reader) lookUp(ctx context.Context, ids []string) (map[string]debugger.Variable, error) {
	answers, err := r.session.Variables(ctx, ids)
	if err != nil {
		return nil, err
	}
	known, unanswered := map[string]debugger.Variable{}, map[string]int{}
	for _, id := range ids {
		unanswered[id]++
	}
	var respelt []debugger.Variable
	for _, answer := range answers {
		unanswered[answer.ID]--
		if unanswered[answer.ID] >= 0 {
			known[answer.ID] = answer
		} else {
			respelt = append(respelt, answer)
		}
	}
	open := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[id].ID != "" })
	for i, id := range open {
		switch len(respelt) {
		case 0:
		case len(open):
			known[id] = respelt[i]
		default: // only asking alone tells which were left out
			alone, err := r.session.Variables(ctx, []string{id})
			if err != nil {
				return nil, err
			}
			if len(alone) > 0 {
				known[id] = alone[0]
			}
		}
	}
	return known, nil
}

// contents lists what a variable holds that has to be asked for by ID.
func (r reader) contents(v debugger.Variable) (parts []debugger.Variable) {
	switch v.Kind {
	case debugger.TableVariable:
		for row := min(r.Offset, v.Rows) + 1; row <= v.Rows && len(parts) < r.Limit; row++ {
			index := fmt.Sprintf("[%d]", row)
			parts = append(parts, debugger.Variable{ID: strings.TrimSuffix(v.ID, "[]") + index, Name: index})
		}
	case debugger.DataReference:
		if !v.PointsNowhere() {
			parts = append(parts, debugger.Variable{ID: v.ID + "->*", Name: "->*"})
		}
	default:
	}
	return parts
}

func (r reader) addContents(ctx context.Context, values []Value) error {
	var ids []string
	for _, value := range values {
		for _, part := range r.contents(value.Variable) {
			ids = append(ids, part.ID)
		}
	}
	known, err := r.lookUp(ctx, ids)
	if err != nil {
		return err
	}
	for i := range values {
		value := &values[i]
		value.Offset = r.Offset
		for _, part := range r.contents(value.Variable) {
			if variable, found := known[part.ID]; found {
				variable.Name = part.Name
				value.Parts = append(value.Parts, Value{Variable: variable})
			} else if value.Kind == debugger.TableVariable {
				return fmt.Errorf("SAP counts %d rows in %s, but does not show %s", value.Rows, value.Name, part.ID)
			}
		}
	}
	return nil
}

func (r reader) addChildren(ctx context.Context, values []Value) error {
	parents := map[string][]*Value{}
	var ids []string
	open := func(value *Value, kinds ...debugger.VariableKind) {
		if slices.Contains(kinds, value.Kind) && !value.PointsNowhere() {
			if parents[value.ID] == nil {
				ids = append(ids, value.ID)
			}
			parents[value.ID] = append(parents[value.ID], value)
		}
	}
	for i := range values {
		open(&values[i], debugger.Scope, debugger.StructureVariable, debugger.ObjectReference)
		for j := range values[i].Parts {
			open(&values[i].Parts[j], debugger.StructureVariable)
		}
	}
	children, err := r.session.Children(ctx, ids)
	if err != nil {
		return err
	}
	for _, child := range children {
		if len(ids) == 1 {
			child.Parent = ids[0]
		}
		if parents[child.Parent] == nil {
			return fmt.Errorf("SAP answered for %s, which was not asked for; name one variable at a time", child.Parent)
		}
		for _, parent := range parents[child.Parent] {
			r.adopt(parent, child.Variable)
		}
	}
	return nil
}

func (r reader) adopt(parent *Value, child debugger.Variable) {
	switch {
	case parent.Kind == debugger.Scope:
		parent.Rows++
		if parent.Rows <= r.Offset || len(parent.Parts) == r.Limit {
			return
		}
	case parent.Kind == debugger.ObjectReference && child.Constant:
		parent.Constants++
		return
	case child.Kind != debugger.Scope:
		child.Name = child.Name[strings.LastIndexAny(child.Name, "->")+1:] // SAP may give the whole path
	}
	parent.Parts = append(parent.Parts, Value{Variable: child})
}
