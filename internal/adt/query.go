package adt

import (
	"context"
	"encoding/xml"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"sap-mcp/internal/abapsql"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// Rows is the result of a query. Values are text, so leading zeros stay.
type Rows struct {
	Columns []string
	Values  [][]string
	// Total counts all matches, however few were asked for. Some releases
	// leave it out; it is then 0.
	Total int
}

// Query runs a SELECT through data preview. maxRows must be at least 1, since
// SAP reads 0 as "no limit".
func (c *Client) Query(ctx context.Context, query abapsql.Query, maxRows int) (Rows, error) {
	return wire.Exchange(ctx, c.conn, icf.Request{
		Method: http.MethodPost, Path: object.Root + "datapreview/freestyle",
		Query:  url.Values{"rowNumber": {strconv.Itoa(max(maxRows, 1))}},
		Accept: wire.Preferring(wire.Vendor("datapreview.table.v1+xml")), ContentType: wire.PlainText, Body: []byte(query.Wire()),
	}, parseRows)
}

func parseRows(body []byte) (Rows, error) {
	table, err := wire.ParseXML[struct {
		XMLName xml.Name `xml:"tableData"`
		Total   int      `xml:"totalRows"`
		Message struct {
			Text string `xml:"text,attr"`
		} `xml:"message"`
		Columns []struct {
			Metadata struct {
				Name string `xml:"name,attr"`
				Type string `xml:"type,attr"`
			} `xml:"metadata"`
			Cells []string `xml:"dataSet>data"`
		} `xml:"columns"`
	}](body)
	if err != nil {
		return Rows{}, err
	}
	if len(table.Columns) == 0 { // a refusal sent with 200, as for a view with parameters
		return Rows{}, errors.New(strings.TrimSpace("it has no columns. " + table.Message.Text))
	}
	rows := Rows{Total: table.Total}
	for c, column := range table.Columns {
		rows.Columns = append(rows.Columns, column.Metadata.Name)
		for r, cell := range column.Cells {
			if r == len(rows.Values) {
				rows.Values = append(rows.Values, make([]string, len(table.Columns)))
			}
			if isNumeric(column.Metadata.Type) {
				cell = withLeadingSign(cell)
			}
			rows.Values[r][c] = cell
		}
	}
	return rows, nil
}

// isNumeric knows ABAP's type letters for packed numbers, integers and floats.
func isNumeric(typeLetter string) bool {
	return len(typeLetter) == 1 && strings.ContainsAny(typeLetter, "PI8bsFae")
}

// withLeadingSign turns ABAP's "42-" into "-42" and "42 " into "42".
func withLeadingSign(number string) string {
	number = strings.TrimSpace(number)
	if digits, negative := strings.CutSuffix(number, "-"); negative {
		return "-" + digits
	}
	return number
}
