package tools

import (
	"context"
	"strings"

	"sap-mcp/internal/adt"
)

func qualityTools() []Tool {
	return []Tool{
		define(runATCCheck, Tool{
			Name: "RunATCCheck", Mode: Full, Group: Quality, Effect: ReadsOnly, Rest: "Lower max_results, or check fewer objects",
			Description: "Run the ABAP Test Cockpit on an active object, a package (DEVC) or a transport request. Returns findings with positions.",
			Details: "Findings are a result, the most severe first; exempted ones are left out. The call fails when SAP checked nothing. " +
				"See [Quality](quality.md).",
		}),
		define(getAPIReleaseState, Tool{
			Name: "GetAPIReleaseState", Mode: Full, Group: Quality, Effect: ReadsOnly,
			Description: "Show whether an object is a released API (clean core), under which contract, and its successor.",
		}),
		define(getContext, Tool{
			Name: "GetContext", Mode: Full, Group: Quality, Effect: ReadsOnly, Rest: "Lower max_objects, and read the others with GetSource",
			Description: "Get the signatures of the methods, types, function modules and tables that an object uses. Far shorter than reading those objects.",
			Details:     "See [Quality](quality.md) for what is shown and what is missed.",
		}),
	}
}

var contractTitles = map[string]string{
	"C0": "extend", "C1": "use system-internally", "C2": "use as remote API", "C3": "manage configuration content", "C4": "use in AMDP",
}

func getAPIReleaseState(ctx context.Context, c *call, in objectArgs) (string, error) {
	ref, err := in.ref(c)
	if err != nil {
		return "", err
	}
	contracts, err := c.Checker.Contracts(ctx, ref)
	if err != nil {
		return "", err
	}
	var r report
	r.add("%s%s", ref, when(len(contracts) == 0, " has no release contract, so it is not a released API."))
	for _, contract := range contracts {
		r.row(join(" ", contract.Name, contractTitles[contract.Name]), contract.State,
			prefixed("for ", join(" and ", when(contract.InCloud, "cloud development"), when(contract.InKeyUserApps, "key user apps"))),
			successorOf(contract), contract.Comment)
	}
	return r.String(), nil
}

func successorOf(contract adt.Contract) string {
	successor := join(", ", strings.TrimSpace(names(contract.Successors, len(contract.Successors))), contract.SuccessorConcept)
	if successor == "" && contract.State == "DEPRECATED" {
		return "no successor is named"
	}
	return prefixed("successor: ", successor)
}
