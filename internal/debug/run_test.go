package debug

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"sap-mcp/internal/adt/runs"
	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// offline returns a debugger for runs that send nothing.
func offline(t *testing.T) *Debugger {
	t.Helper()
	system := config.Defaults("DEV")
	system.AllowDebug = true
	conn, err := icf.New(icf.Options{Endpoint: config.Endpoint{URL: "http://127.0.0.1"}})
	if err != nil {
		t.Fatal(err)
	}
	return New(system, conn, t.TempDir())
}

func TestRunIsCleanedUpOnEveryWayOut(t *testing.T) {
	t.Parallel()
	type step func(context.Context, *Debugger) error
	succeed := func(context.Context, *Debugger) error { return nil }
	fail := func(context.Context, *Debugger) error { return errors.New("refused") }
	crash := func(context.Context, *Debugger) error { panic("crashed") }
	shutDown := func(ctx context.Context, d *Debugger) error {
		go d.Close(context.WithoutCancel(ctx))
		<-ctx.Done()
		return errors.New("given up")
	}
	for name, c := range map[string]struct {
		prepare, do step
		want        string
	}{
		"success":         {succeed, succeed, "<nil>"},
		"Prepare fails":   {fail, succeed, "refused"},
		"Prepare panics":  {crash, succeed, "internal error in sap-mcp: crashed"},
		"Do fails":        {succeed, fail, "refused"},
		"Do panics":       {succeed, crash, "internal error in sap-mcp: crashed"},
		"exit in Prepare": {shutDown, succeed, "given up"},
		"exit in Do":      {succeed, shutDown, "given up"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := offline(t)
			var cleanups []error
			x, err := d.Start(t.Context(), Run{
				Prepare: func(ctx context.Context) error { return c.prepare(ctx, d) },
				Do:      func(ctx context.Context, _ *runs.Runner) (string, error) { return "", c.do(ctx, d) },
				Cleanup: func(ctx context.Context) error { cleanups = append(cleanups, ctx.Err()); return nil },
			})
			if d.Await(t.Context(), Status.AtRest); err == nil {
				err = x.Err
			}
			if !strings.Contains(fmt.Sprint(err), c.want) || !slices.Equal(cleanups, []error{nil}) {
				t.Errorf("got %v and the cleanups %v", err, cleanups)
			}
		})
	}
}

func TestRefusedRunIsNotPrepared(t *testing.T) {
	t.Parallel()
	d := offline(t)
	d.system.Production = true
	_, err := d.Start(t.Context(), Run{Prepare: func(context.Context) error { return errors.New("prepared") }})
	if !strings.Contains(fmt.Sprint(err), "production") {
		t.Errorf("got %v", err)
	}
}
