package toolkit_test

import (
	"sap-mcp/internal/toolkit"
	"sap-mcp/internal/tools"
)

func init() { toolkit.ProductTools = tools.Catalogue() }
