package tools

func runHelperTools() []Tool {
	return []Tool{
		define(runs(planSnippet), Tool{
			Name: "ExecuteABAP", Effect: Overwrites, Mode: Full, Group: Helpers, Rest: "Have the code write less; a second call runs it again",
			Description: "Run ABAP statements once, as the body of a method. out->write( x ) prints.",
			Details: "Needs `allow_write` and `allow_debug`. The code goes into a class `ZCL_MCP_EXEC_…` in `$TMP`, which is deleted afterwards, also after an error, a dump or a timeout; after a kill, the next run deletes it. " +
				"The change journal keeps its text. What the code commits stays.",
		}),
		debugTool(debugRun, Tool{
			Name: "DebugRun", Effect: Overwrites, Mode: Full, Group: Helpers, Rest: "DebuggerPoll has the run's whole result",
			Description: "Debug in one call: set a breakpoint, run a class, report or tests, show stack and watched variables at each stop, then the result. Cleans up.",
			Details: "Needs `allow_debug`, and for a report `allow_write`. The breakpoint is named as in SetBreakpoint; others that are set stop the code too, and stay. " +
				"Past `max_stops`, or when neither a stop nor the end comes within the timeout, the code runs on without the debugger, and the result says so.",
		}),
		debugTool(debuggerSetVariable, Tool{
			Name: "DebuggerSetVariable", Effect: Overwrites, Mode: Full, Group: Helpers,
			Description: "Change a variable of the stopped code, and read it back.",
			Details:     "Needs `allow_debug`. Takes a single field that is not read-only. SAP cuts or rounds a value that does not fit, and the result says so.",
		}),
	}
}
