package demo

import "sap-mcp/internal/sim"

func addAPIStates(system *sim.System) {
	system.SetAPIState("CLAS", "CL_ABAP_MATH", sim.APIState{State: "RELEASED"})
	system.SetAPIState("INTF", "ZIF_SALES_PRICING", sim.APIState{State: "RELEASED"})
	system.SetAPIState("FUNC", "Z_SALES_ORDER_TOTAL", sim.APIState{State: "DEPRECATED", SuccessorType: "CLAS", Successor: "ZCL_SALES_ORDER"})
}
