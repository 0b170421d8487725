package gate

import (
	"context"
	"fmt"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/policy"
)

// admitMainPrograms judges the programs whose code an include is part of.
func (g *Gate) admitMainPrograms(ctx context.Context, include object.Object) error {
	if include.Type != object.ProgramInclude || !policy.LimitsCustomerCode(g.system.Rules()) {
		return nil
	}
	programs, err := g.sap.MainPrograms(ctx, include)
	for _, program := range programs {
		if policy.IsStandard(program.Object) { // SAP's programs take customer includes as their exits
			continue
		}
		if program.Package == "" {
			metadata, err := g.sap.Metadata(ctx, program.Object)
			if err != nil && !adt.IsNotFound(err) {
				return err
			}
			program.Package = metadata.Package
		}
		if err := policy.Change(g.system.Rules(), program.Object, program.Package); err != nil {
			return fmt.Errorf("%s is part of %s: %w", include, program.Object, err)
		}
	}
	return err
}
