package debug

import (
	"context"
	"slices"
	"strings"
	"testing"

	"sap-mcp/internal/adt/debugger"
)

// respelling is a frame that answers "ME->X" as "X", as SAP may.
type respelling map[string]debugger.Variable

func (frame respelling) Variables(_ context.Context, ids []string) (found []debugger.Variable, _ error) {
	for _, id := range ids {
		id = strings.TrimPrefix(id, "ME->")
		if variable, known := frame[id]; known {
			variable.ID = id
			found = append(found, variable)
		}
	}
	return found, nil
}

func (frame respelling) Children(_ context.Context, parents []string) (children []debugger.Child, _ error) {
	for _, parent := range parents {
		for id, variable := range frame {
			if strings.HasPrefix(id, parent+"-") {
				variable.ID, variable.Name = id, id
				children = append(children, debugger.Child{Parent: parent, Variable: variable})
			}
		}
	}
	return children, nil
}

var someFrame = respelling{
	"A": {Value: "1"}, "B": {Value: "2"},
	"REF": {Kind: debugger.DataReference}, "REF->*": {Kind: debugger.StructureVariable}, "REF->*-F": {Value: "3"},
	"TABLE": {Kind: debugger.TableVariable, Rows: 2}, "TABLE[1]": {Value: "4"},
}

func TestRespeltVariablesKeepTheirValues(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ names, want, unknown []string }{
		{[]string{"ME->B", "ME->A"}, []string{"ME->B=2", "ME->A=1"}, nil},
		{[]string{"ME->NONE", "ME->B", "A"}, []string{"ME->B=2", "A=1"}, []string{"ME->NONE"}},
		{[]string{"ME->A", "A", "NONE"}, []string{"ME->A=1", "A=1"}, []string{"NONE"}},
	} {
		values, unknown, err := reader{someFrame, Query{Names: c.names}}.read(t.Context())
		var got []string
		for _, value := range values {
			got = append(got, value.Name+"="+value.Value)
		}
		if err != nil || !slices.Equal(got, c.want) || !slices.Equal(unknown, c.unknown) {
			t.Errorf("%v gives %v, unknown %v, %v", c.names, got, unknown, err)
		}
	}
}

func TestDataReferenceShowsItsTarget(t *testing.T) {
	t.Parallel()
	values, _, err := reader{someFrame, Query{Names: []string{"REF"}}}.read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if component := values[0].Parts[0].Parts[0]; component.Name != "F" || component.Value != "3" {
		t.Errorf("got %+v", values)
	}
}

func TestMissingRowIsAnError(t *testing.T) {
	t.Parallel()
	_, _, err := reader{someFrame, Query{Names: []string{"TABLE"}, Limit: 5}}.read(t.Context())
	if err == nil || !strings.Contains(err.Error(), "TABLE[2]") {
		t.Errorf("got %v", err)
	}
}

func TestObjectIsOpenedWithoutConstantsAndAnInitialReferenceNotAtAll(t *testing.T) {
	t.Parallel()
	frame := respelling{
		"OBJECT": {Kind: debugger.ObjectReference}, "OBJECT-FIELD": {Value: "1"}, "OBJECT-LIMIT": {Value: "2", Constant: true},
		"NO_OBJECT": {Kind: debugger.ObjectReference, Value: "{O:INITIAL}"}, "NO_OBJECT-FIELD": {},
		"NO_DATA": {Kind: debugger.DataReference, Value: "{A:INITIAL}"}, "NO_DATA->*": {},
	}
	values, _, err := reader{frame, Query{Names: []string{"OBJECT", "NO_OBJECT", "NO_DATA"}}}.read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if object := values[0]; len(object.Parts) != 1 || object.Parts[0].Name != "FIELD" || object.Constants != 1 || len(values[1].Parts)+len(values[2].Parts) > 0 {
		t.Errorf("got %+v", values)
	}
}
