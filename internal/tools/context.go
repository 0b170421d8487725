package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sap-mcp/internal/find"
)

type getContextArgs struct {
	objectArgs
	MaxObjects int `arg:"max_objects?" max:"200" doc:"default 20"`
}

func getContext(ctx context.Context, c *call, in getContextArgs) (string, error) {
	ref, err := in.ref(c)
	if err != nil {
		return "", err
	}
	found, err := c.Finder.Context(ctx, ref, cmp.Or(in.MaxObjects, 20))
	if err != nil {
		return "", err
	}
	if len(found.Signatures) == 0 && len(found.Failed) > 0 {
		return "", fmt.Errorf("could not read %s, which %s uses: %w", strings.TrimSpace(found.Failed[0].String()), ref, found.Failed[0].Cause)
	}
	// What is missing stands first, where a cut cannot take it away.
	var r report
	r.add("%s: signatures of %s", ref, count(len(found.Signatures), "used object"))
	r.field("Not read; raise max_objects", words(found.Left, 20))
	r.field("No source found (an inherited type, one of a type group, or a missing object)", words(found.Unknown, 40))
	for _, failure := range found.Failed {
		r.add("Could not read %s: %v", strings.TrimSpace(failure.String()), failure.Cause)
	}
	for _, signature := range found.Signatures {
		r.addSignature(signature)
	}
	return r.String(), nil
}

func (r *report) addSignature(s find.Signature) {
	r.add("\n%s%s%s", s.Object, when(s.Draft, " (draft)"), prefixed(" via ", s.Via))
	r.lines = append(r.lines, s.Lines...)
	r.field(`" not shown`, join("; ", prefixed("methods ", words(s.OtherMethods, 12)), when(s.Omitted > 0, count(s.Omitted, "other component"))))
}

// words lists up to limit words and counts the rest.
func words(all []string, limit int) string {
	return strings.Join(all[:min(limit, len(all))], " ") + when(len(all) > limit, fmt.Sprintf(" and %d more", len(all)-limit))
}
