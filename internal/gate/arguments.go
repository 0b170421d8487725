package gate

import (
	"context"
	"fmt"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// HoldsOnlyArguments reports whether a source has nothing but its REPORT
// statement and the comment lines that carry the arguments of a report run.
func HoldsOnlyArguments(program object.Object, text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		if line != "" && !strings.HasPrefix(line, "*@MCP ") && !strings.EqualFold(line, "REPORT "+program.Name+".") {
			return false
		}
	}
	return true
}

// SaveArguments is the one save that the journal does not record: it replaces
// the arguments of a report run, in $TMP, by others. That loses no work and
// adds no code, and selection values stay off the disk.
func (l *Lock) SaveArguments(ctx context.Context, before *adt.Source, text string) error {
	p := l.permit
	if p.Type != object.Program || p.Package != TemporaryPackage || !HoldsOnlyArguments(p.Object, before.Text) ||
		!HoldsOnlyArguments(p.Object, text) {
		return fmt.Errorf("this change of %s is more than new arguments, so it has to be journaled", p.Object)
	}
	ctx = context.WithoutCancel(ctx)
	return l.settle(ctx, "the save of "+p.String(), l.sap.Save(ctx, object.Main, text, ""), func() (bool, error) {
		return p.gate.holds(ctx, p.Main(), before, adt.ReadableText(p.Object, text))
	})
}
