// Package report runs a report with selection values, which ADT cannot do by
// itself. A generic class in $TMP submits the report and prints what it
// displayed. A class run takes no parameters, so the class reads its arguments
// from the comment lines of a draft that exists only for the run.
//
// Installations of different versions share the class. A newer class therefore
// has to understand older arguments, and answer them as the older one did.
package report

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/hex"
	"regexp"
	"strconv"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
	"sap-mcp/internal/run"
)

// ClassName is the class to run once a Run is prepared.
const ClassName = "ZCL_MCP_RUNNER"

const (
	argumentsName  = adt.RunnerArguments
	emptyArguments = "REPORT zmcp_runner_args.\n"
)

//go:embed zcl_mcp_runner.clas.abap
var classSource string

var runner = run.Runner{
	Class:          object.Object{Type: object.Class, Name: ClassName},
	Source:         classSource,
	Version:        version,
	Arguments:      object.Object{Type: object.Program, Name: argumentsName},
	EmptyArguments: emptyArguments,
}

var versionConstant = regexp.MustCompile(`(?i)\bmcp_runner_version\s+TYPE\s+i\s+VALUE\s+(\d{1,9})\b`)

func version(source string) int {
	match := versionConstant.FindStringSubmatch(source)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1]) // nine digits at most
	return number
}

// Run is one run of a report.
type Run struct {
	request   Request
	token     string
	arguments string
}

// New checks a request. It sends nothing.
func New(request Request) (*Run, error) {
	var random [8]byte
	_, _ = rand.Read(random[:]) // never fails
	token := hex.EncodeToString(random[:])
	arguments, err := request.arguments(token)
	return &Run{request: request, token: token, arguments: arguments}, err
}

// Prepare installs what is missing and writes the arguments. They are safe from
// other servers until the reservation is released.
func (r *Run) Prepare(ctx context.Context, preparer *run.Preparer, intent gate.Intent) (*run.Reservation, error) {
	return preparer.ReserveRunner(ctx, runner, r.arguments, intent)
}

// Result reads what the class printed.
func (r *Run) Result(output string) (Result, error) { return r.request.parse(output, r.token) }
