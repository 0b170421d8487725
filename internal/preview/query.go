package preview

import (
	"context"

	"sap-mcp/internal/abapsql"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/policy"
)

// Rows is the result of a query, cut at the number of rows asked for.
type Rows struct {
	adt.Rows
	More bool
}

// Query runs a SELECT on tables that the product has chosen, which the policy
// judges too. A caller's own goes through QueryAsGiven.
func (p *Reader) Query(ctx context.Context, query abapsql.Query, maxRows int) (Rows, error) {
	if err := policy.Query(p.system.Rules(), query.Names()); err != nil {
		return Rows{}, err
	}
	// One more shows whether there are more, where SAP sends no total.
	rows, err := p.sap.Query(ctx, query, maxRows+1)
	if err != nil {
		return Rows{}, p.sap.ExplainUnsupported(err, "data preview")
	}
	more := len(rows.Values) > maxRows
	rows.Values = rows.Values[:min(maxRows, len(rows.Values))]
	return Rows{Rows: rows, More: more}, nil
}
