// Package tools is the catalogue of MCP tools: arguments in, text out.
//
// A tool is an input struct, a function and one entry in its family's list.
// Package toolkit makes the rest of those.
package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sap-mcp/internal/toolkit"
)

type (
	tool = toolkit.Tool
	call = toolkit.Call
	// handler is the function of a tool with the arguments In.
	handler[In any] = func(context.Context, *call, In) (string, error)
)

// reads, adds and overwrites define a tool by its effect.
func reads[In any](name string, run handler[In], about tool) tool {
	about.Name, about.Effect = name, toolkit.ReadsOnly
	return toolkit.Define(run, about)
}

func adds[In any](name string, run handler[In], about tool) tool {
	about.Name, about.Effect = name, toolkit.Adds
	return toolkit.Define(run, about)
}

func overwrites[In any](name string, run handler[In], about tool) tool {
	about.Name, about.Effect = name, toolkit.Overwrites
	return toolkit.Define(run, about)
}

// inGroup puts tools into a group, and into a mode unless they name their own.
func inGroup(group toolkit.Group, mode toolkit.Mode, tools []tool) []tool {
	for i := range tools {
		tools[i].Group, tools[i].Mode = group, cmp.Or(tools[i].Mode, mode)
	}
	return tools
}

// Catalogue lists every tool.
func Catalogue() []toolkit.Tool {
	return slices.Concat(
		systemTools(), sourceTools(), structureTools(), checkTools(), searchTools(), grepTools(),
		dataTools(), navigationTools(), compareTools(), writeTools(), setTools(), activationTools(),
		lifecycleTools(), lockTools(), fileTools(), gitTools(), transportTools(),
		historyTools(), textTools(), refactorTools(),
		debuggerTools(), runTools(), reportTools(), runHelperTools(), dumpTools(), traceTools(), publishTools(), qualityTools(),
	)
}

var instructions = toolkit.WithLabels(`ABAP on SAP systems through ADT. Pass "system" when ListSystems shows several.
An object is object_type ({labels}) and name; in lists, "CLAS " +
	"ZCL_X". "parent" (function group, or an include's main program) is looked up when left out. "include" is a class's main (default),
		definitions, implementations, macros or testclasses.
Read: SearchObject or GrepPackages, then GetSource with method or around, which costs far fewer tokens than a whole source.
Change: EditSource for a part, WriteSource for a new object or a whole source. Both lock, check,
	save and activate. For changes that depend on each other pass activate=false, then Activate them together.
The source of {documents} is short "key: value" lines, not XML; GetSource of any shows the form.
Debug: SetBreakpoint, DebuggerListen, then RunClass, RunReport or RunUnitTests, which answers "stopped at". Then DebuggerGetStack,
	DebuggerGetVariables, DebuggerStep; DebuggerDetach returns the run's result. DebuggerPoll tells the state.
Diagnose: ListDumps, GetDump; trace=true profiles a run.`)

// NewServer returns an MCP server with the tools that the options select.
func NewServer(options toolkit.Options) (*mcp.Server, error) {
	return toolkit.NewServer(options, instructions, Catalogue())
}
