package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Result is what a report displayed: an ALV grid, or else a list.
type Result struct {
	IsGrid  bool
	Columns []string
	Rows    [][]string
	Lines   []string
	// Total counts the rows or lines past MaxRows too.
	Total int
}

// errForeignOutput is output that does not carry the token of its run.
var errForeignOutput = errors.New("the runner answered with another run's token, so its output is withheld. " +
	"Something changed " + argumentsName + " in between, and another report may have run in place of this one")

// record is a line of the class's output: @MCP, a key and a JSON array of strings.
type record struct {
	key    string
	values []string
}

func (r record) value(i int) string {
	if i >= len(r.values) {
		return ""
	}
	return r.values[i]
}

// parse reads the output of the run that was given token.
func (r Request) parse(output, token string) (Result, error) {
	records, err := readRecords(output)
	switch {
	case err != nil:
		return Result{}, err
	case len(records) == 0:
		return Result{}, fmt.Errorf("%s did not answer as the report runner: %.300q", ClassName, output)
	case records[0].key != "BEGIN":
		return Result{}, damaged("its beginning is missing")
	case records[0].value(0) != token:
		return Result{}, errForeignOutput
	}
	if last := records[len(records)-1]; last.key != "END" || last.value(0) != token {
		return Result{}, damaged("its end is missing")
	}
	records = records[1 : len(records)-1]
	if len(records) > 0 && records[0].key == "REFUSED" {
		return Result{}, r.refusal(records)
	}
	return r.result(records)
}

// readRecords passes over lines without the mark, which SAP may put in between.
func readRecords(output string) ([]record, error) {
	var records []record
	for line := range strings.Lines(output) {
		rest, marked := strings.CutPrefix(strings.TrimSpace(line), "@MCP ")
		if !marked {
			continue
		}
		key, array, _ := strings.Cut(rest, " ")
		next := record{key: key}
		if json.Unmarshal([]byte(array), &next.values) != nil {
			return nil, damaged("record %d is cut or garbled", len(records)+1)
		}
		records = append(records, next)
	}
	return records, nil
}

func (r Request) result(records []record) (Result, error) {
	result := Result{Total: -1}
	for _, next := range records {
		switch next.key {
		case "COLUMNS":
			result.IsGrid, result.Columns = true, next.values
		case "ROW":
			result.Rows = append(result.Rows, next.values)
		case "LINE":
			result.Lines = append(result.Lines, strings.TrimRight(next.value(0), " "))
		case "TOTAL":
			if total, err := strconv.Atoi(next.value(0)); err == nil {
				result.Total = total
			}
		case "UNREADABLE":
			return Result{}, fmt.Errorf("%s ran, but its output could not be read: %s", upper(r.Report), next.value(0))
		default:
			return Result{}, damaged("the record %.40q is unknown. If a newer sap-mcp installed the class, update this one", next.key)
		}
	}
	if len(result.Rows)+len(result.Lines) != min(result.Total, r.MaxRows) {
		return Result{}, damaged("the rows do not add up to their total")
	}
	if result.IsGrid && len(result.Lines) > 0 || !result.IsGrid && len(result.Rows) > 0 {
		return Result{}, damaged("it mixes a grid and a list")
	}
	if slices.ContainsFunc(result.Rows, func(row []string) bool { return len(row) != len(result.Columns) }) {
		return Result{}, damaged("a row does not fit the columns")
	}
	return result, nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the report may have run, but the output of %s cannot be used: %s", ClassName, fmt.Sprintf(format, args...))
}
