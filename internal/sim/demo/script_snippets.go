package demo

import (
	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

// addSnippets teaches a system the code that ExecuteABAP can run in the demo.
func addSnippets(system *sim.System) {
	system.AddSnippet("out->write( |{ sy-sysid } { sy-mandt } { sy-uname }| ).", func(f *sim.Frame) {
		f.Importing("OUT", consoleRef)
		f.At("out->write(")
		f.Write(f.Sy("SYSID").Text() + " " + f.Sy("MANDT").Text() + " " + f.Sy("UNAME").Text())
	})
	system.AddSnippet("out->write( |{ zcl_sales_order=>load( '0000001001' )->net_total( ) }| ).", func(f *sim.Frame) {
		f.Importing("OUT", consoleRef)
		f.At("out->write(")
		f.Write(f.Call(f.CallStatic(orderClass, "LOAD", data.Text("1001")), "NET_TOTAL").Text())
	})
}
