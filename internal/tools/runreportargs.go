package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	reports "sap-mcp/internal/run/report"
)

type runReportArgs struct {
	nameArgs
	selectionArgs
	rowsArgs
	Trace bool `arg:"trace?" doc:"measures this run and adds its profile"`
	runArgs
}

// selectionArgs fill the selection screen of a report.
type selectionArgs struct {
	Params        reportParams   `arg:"params?" doc:"a list of {name, value}, or a plain map. A select-option here gets one value, or a pattern with *"`
	SelectOptions []selectOption `arg:"select_options?" doc:"a list of {name, sign?, option?, low, high?}. The sign is I by default; the option BT with high, CP with a * in low, else EQ"`
	Variant       string         `arg:"variant?" doc:"params and select_options override its values"`
}

type reportParam struct {
	Name  string          `arg:"name"`
	Value *selectionValue `arg:"value"`
}

type selectOption struct {
	Name   string          `arg:"name"`
	Sign   string          `arg:"sign?"`
	Option string          `arg:"option?"`
	Low    *selectionValue `arg:"low"`
	High   selectionValue  `arg:"high?"`
}

func (in runReportArgs) request() reports.Request {
	request := reports.Request{Report: in.Name, Variant: in.Variant, MaxRows: cmp.Or(in.MaxRows, defaultRows)}
	for _, param := range in.Params {
		request.Params = append(request.Params, reports.Param{Name: param.Name, Value: string(*param.Value)})
	}
	for _, row := range in.SelectOptions {
		request.Ranges = append(request.Ranges, reports.Range{Name: row.Name, Sign: row.Sign, Option: row.Option, Low: string(*row.Low), High: string(row.High)})
	}
	return request
}

// selectionValue takes JSON's truth values too, as ABAP writes them.
type selectionValue string

func (v *selectionValue) decode(value json.RawMessage) error {
	text, err := scalar(value)
	if checked := string(value) == "true"; checked || string(value) == "false" {
		text = when(checked, "X")
	}
	*v = selectionValue(text)
	return err
}

// reportParams is a list in the schema, since some clients reject an object
// without properties. A plain map is understood too.
type reportParams []reportParam

func (p *reportParams) decode(value json.RawMessage) error {
	object := value
	if text, err := scalar(value); err == nil {
		object = json.RawMessage(text)
	}
	var byName map[string]json.RawMessage
	if json.Unmarshal(object, &byName) != nil {
		return decodeList(value, reflect.ValueOf(p).Elem())
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if isNull(byName[name]) {
			continue
		}
		param := reportParam{Name: name, Value: new(selectionValue)}
		if err := param.Value.decode(byName[name]); err != nil {
			return fmt.Errorf("%.40s: %w", name, err)
		}
		*p = append(*p, param)
	}
	return nil
}
