package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/landscape"
	"sap-mcp/internal/panics"
	"sap-mcp/internal/parallel"
)

// call is one call of a tool: what it works on, and what it adds to its result.
type call struct {
	*host
	// Both are unset for a tool that takes no system.
	system config.System
	*landscape.Connection

	tool     string
	started  time.Time
	auditID  string
	progress parallel.Progress
	blocks   []string // follow the result, each as a text block of its own
	notes    []string
	releases []func()
}

// note adds a remark that follows the result, also a failed one.
func (c *call) note(format string, args ...any) {
	c.notes = append(c.notes, "Note: "+fmt.Sprintf(format, args...))
}

// connect opens a system for the length of the call.
func (c *call) connect(ctx context.Context, name string) (config.System, *landscape.Connection, error) {
	system, release, err := c.Landscape.Use(name)
	if err != nil {
		return config.System{}, nil, err
	}
	c.releases = append(c.releases, release)
	connection, err := system.Connect(ctx)
	return system.Settings(), connection, err
}

// deadline is when work that can be continued should return what it has. It
// always leaves some time, so that continuing makes headway.
func (c *call) deadline() time.Time {
	return time.Now().Add(max(c.AnswerWithin*9/10-time.Since(c.started), c.AnswerWithin/5))
}

// execute runs a tool to its end and writes its line in the audit log.
func (h *host) execute(ctx context.Context, tool Tool, raw rawArguments, progress parallel.Progress) reply {
	c := &call{host: h, tool: tool.Name, started: time.Now(), progress: progress}
	defer func() { // last, so that a shutdown waits for the audit line
		for _, release := range c.releases {
			release()
		}
	}()
	var text string
	err := panics.Catch(func() (err error) {
		text, err = c.run(icf.WithAllowance(ctx), tool, raw)
		return err
	})
	c.audit(ctx, tool, raw, err)
	if err != nil {
		text = raw.clipEchoes(err.Error())
	}
	return reply{failed: err != nil, blocks: append([]string{text}, c.trailer()...), rest: tool.Rest}
}

// trailer is the blocks that follow the result.
func (c *call) trailer() []string {
	notes := c.notes
	if problem := c.Landscape.Problem(); problem != nil {
		notes = append(slices.Clip(notes), "Note: the last good configuration is in effect, because the edited one is broken: "+problem.Error())
	}
	if len(notes) == 0 {
		return c.blocks
	}
	return append(slices.Clip(c.blocks), strings.Join(notes, "\n"))
}

// room is how many characters the result can have beside its hash and the blocks and notes so far.
func (c *call) room() int {
	const hashBlock = 40
	return max(c.MaxOutput-hashBlock-characters(c.trailer()), c.MaxOutput/2)
}

// turnAway fails a call that does not reach its tool.
func (h *host) turnAway(ctx context.Context, tool Tool, raw rawArguments, err error) reply {
	(&call{host: h, started: time.Now()}).audit(ctx, tool, raw, err)
	return failure(err)
}

// run checks the arguments and does the work.
func (c *call) run(ctx context.Context, tool Tool, raw rawArguments) (string, error) {
	var system string
	if err := systemName.decode(raw[systemArgument], reflect.ValueOf(&system).Elem()); err != nil {
		return "", err
	}
	own := maps.Clone(raw)
	delete(own, systemArgument)
	work, err := tool.bind(own)
	if unknown, ok := errors.AsType[*unknownArgumentError](err); ok && !tool.AllSystems {
		unknown.known = append(unknown.known, systemArgument)
	}
	if err != nil {
		return "", err
	}
	if !tool.AllSystems {
		if c.system, c.Connection, err = c.connect(ctx, system); err != nil {
			return "", err
		}
	}
	if err := c.auditStart(tool, raw); err != nil {
		return "", err
	}
	return work(ctx, c)
}
