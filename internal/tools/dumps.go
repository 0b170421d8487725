package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"sap-mcp/internal/adt/dumps"
	"sap-mcp/internal/diagnose"
	"sap-mcp/internal/toolkit"
)

func dumpTools() []toolkit.Tool {
	return []toolkit.Tool{
		toolkit.Define(listDumps, toolkit.Tool{
			Name: "ListDumps", Effect: toolkit.ReadsOnly, Group: toolkit.Diagnostics, Rest: "Add a filter",
			Description: "List short dumps (ST22), newest first; * is a wildcard.",
			Details: "Times are in UTC. The ids stay valid across restarts. " +
				"On some releases ADT reaches back only 8 days and 1,000 dumps, so an empty list does not prove that ST22 is empty.",
		}),
		toolkit.Define(getDump, toolkit.Tool{
			Name: "GetDump", Effect: toolkit.ReadsOnly, Group: toolkit.Diagnostics,
			Description: "Read a short dump; by default its cause, position and stack.",
			Details: "Works in any logon language. Positions are those of `GetSource`, and the result says if the source has changed since or has a draft. " +
				"Without `allow_data`, all that can quote values is left out: variables, short text and analysis. Error, position, source and stack remain. " +
				"Release 7.50 serves only what `summary` and `source` show.",
		}),
	}
}

type listDumpsArgs struct {
	User       string `arg:"user?" doc:"default everyone"`
	Error      string `arg:"error?" doc:"such as COMPUTE_INT_ZERODIVIDE or *ZERO*"`
	Program    string `arg:"program?" doc:"the program, class or function group that failed"`
	Since      string `arg:"since?" help:"2h, 3d, a date or a UTC time"`
	MaxResults int    `arg:"max_results?" max:"999" doc:"default 20"`
}

func listDumps(ctx context.Context, c *toolkit.Call, in listDumpsArgs) (string, error) {
	since, err := diagnose.ParseSince(in.Since, time.Now())
	if err != nil {
		return "", err
	}
	filter := diagnose.DumpFilter{User: toolkit.Canonical(in.User), Error: toolkit.Canonical(in.Error), Program: toolkit.Canonical(in.Program), Since: since}
	list, err := c.Diagnostics.Dumps(ctx, filter, cmp.Or(in.MaxResults, 20))
	if err != nil {
		return "", err
	}
	var r report
	r.addDumpRows(list.Dumps, c.System.Client)
	if len(list.Dumps) == 0 {
		r.add("No dump%s%s. ADT may reach back only %d days, ST22 further.", prefixed(" since ", utc(since)+when(!since.IsZero(), " UTC")),
			when(list.Searched > 0, fmt.Sprintf(" matches, of %d listed", list.Searched)), diagnose.DumpFeedDays)
	}
	if len(list.Dumps) == 0 && filter.Error != "" && list.Searched > 0 {
		r.add("error is a whole runtime error, not an exception class. The latest: %s", strings.Join(list.Errors[:min(len(list.Errors), 10)], ", "))
	}
	if list.More {
		r.add("Cut after %s; SAP has more. Add a filter or raise max_results.", count(len(list.Dumps), "dump"))
	}
	if !list.SearchedTo.IsZero() {
		r.add("Only the newest %s were searched, back to %s UTC; ST22 has the older ones.", count(list.Searched, "dump"), utc(list.SearchedTo))
	}
	return r.String(), nil
}

func (r *report) addDumpRows(dumps []dumps.Entry, ownClient string) {
	if len(dumps) > 0 {
		r.row("id", "UTC", "user", "error", "program", "short text")
	}
	for _, dump := range dumps {
		user := dump.User + when(dump.Key.Client() != ownClient, prefixed(" in client ", dump.Key.Client()))
		r.row(dump.Key.Short(), utc(dump.Time), cmp.Or(user, "-"), cmp.Or(dump.Error, "-"), cmp.Or(programName(dump.Program), "-"), dump.ShortText)
	}
}

// programName writes a main program as the object that GetSource knows.
func programName(program string) string {
	return when(program != "", diagnose.ObjectOfProgram(program).String())
}

type getDumpArgs struct {
	ID     string `arg:"id" doc:"from ListDumps or a run; SAP's own key works too"`
	View   string `arg:"view?" help:"summary, source, variables, full or meta"`
	Offset int    `arg:"offset?" doc:"lines to skip, for the next page"`
}

var dumpViews = map[string]func(*report, diagnose.Dump) error{
	"summary":   func(r *report, dump diagnose.Dump) error { r.addDumpSummary(dump); return nil },
	"source":    (*report).addDumpSource,
	"variables": (*report).addDumpVariables,
	"full":      (*report).addDumpText,
	"meta":      func(r *report, dump diagnose.Dump) error { r.addDumpMeta(dump); return nil },
}

func getDump(ctx context.Context, c *toolkit.Call, in getDumpArgs) (string, error) {
	addView, known := dumpViews[cmp.Or(strings.ToLower(strings.TrimSpace(in.View)), "summary")]
	if !known {
		return "", fmt.Errorf("unknown view %.40q; use summary, source, variables, full or meta", in.View)
	}
	dump, err := c.Diagnostics.Dump(ctx, in.ID)
	if err != nil {
		return "", err
	}
	var r report
	if err := addView(&r, dump); err != nil {
		return "", err
	}
	return pageOfLines(strings.Split(r.String(), "\n"), in.Offset, min(dumpPageSize, c.Room()))
}

// dumpPageSize is in bytes. A whole dump has up to 200,000, of which the first matter most.
const dumpPageSize = 20_000

// pageOfLines returns at least one line, so that paging always makes headway.
func pageOfLines(lines []string, offset, size int) (string, error) {
	const closingRoom = 100
	if offset >= len(lines) {
		return "", fmt.Errorf("offset %d is past the end; this view has %s", offset, count(len(lines), "line"))
	}
	end := offset + 1
	for used := len(lines[offset]); end < len(lines) && used+1+len(lines[end]) <= size-closingRoom; end++ {
		used += 1 + len(lines[end])
	}
	page := strings.Join(lines[offset:end], "\n")
	if end < len(lines) {
		page += fmt.Sprintf("\n[Lines %s of %d; offset=%d continues.]", lineRange(offset+1, end), len(lines), end)
	}
	return page, nil
}
