package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sap-mcp/internal/compare"
	"sap-mcp/internal/object"
	"sap-mcp/internal/toolkit"
)

func compareTools() []toolkit.Tool {
	return []toolkit.Tool{
		toolkit.Define(compareSource, toolkit.Tool{
			Name: "CompareSource", Effect: toolkit.ReadsOnly, Rest: "Compare one include at a time",
			Description: "Diff an object against another system, object or version; with no other_*, active against draft.",
			Details:     "A unified diff of all parts, active against active by default. Line ends and trailing blanks do not count. A version can be an id from GetRevisions.",
		}),
	}
}

type compareSourceArgs struct {
	partArgs
	Version      string `arg:"version?"`
	OtherSystem  string `arg:"other_system?"`
	OtherType    string `arg:"other_type?"`
	OtherName    string `arg:"other_name?"`
	OtherVersion string `arg:"other_version?"`
}

func compareSource(ctx context.Context, c *toolkit.Call, in compareSourceArgs) (string, error) {
	ref, include, err := in.part(c)
	if err != nil {
		return "", err
	}
	if in.Include == "" || ref.Label != "CLAS" {
		include = ""
	}
	from := compare.Side{Comparer: c.Comparer, Ref: ref}
	if from.Version, err = object.ParseVersion(in.Version, object.Active); err != nil {
		return "", err
	}
	to, err := in.otherSide(ctx, c, from)
	if err != nil {
		return "", err
	}
	if from.Version.IsRevision() || to.Version.IsRevision() {
		if include == "" && (ref.Label == "CLAS" || ref.Label == "FUGR") {
			c.Note("only the main source was compared, since each part has its own versions.")
		}
		// SAP can lay out a version differently from the source, so like is compared with like.
		include = cmp.Or(include, object.Main)
		if in.Version == "" {
			from.Version = object.ActiveRevision
		} else if in.OtherVersion == "" {
			to.Version = object.ActiveRevision
		}
	}
	comparison, err := compare.Objects(ctx, from, to, include)
	if err != nil {
		return "", err
	}
	if comparison.Parts > 0 && !comparison.Draft && (from.Version == object.Inactive || to.Version == object.Inactive) {
		c.Note("there is no draft%s, so inactive is the active version.", prefixed(" of include ", string(include)))
	}
	switch {
	case comparison.Parts == 0:
		return fmt.Sprintf("Neither side has a %s include.", include), nil
	case len(comparison.Diffs) == 0:
		return fmt.Sprintf("No differences in %s between %s and %s.", count(comparison.Parts, "part"), from, to), nil
	default:
		return strings.Join(comparison.Diffs, ""), nil
	}
}

func (in compareSourceArgs) otherSide(ctx context.Context, c *toolkit.Call, from compare.Side) (to compare.Side, err error) {
	to = from
	if in.OtherSystem != "" {
		_, other, err := c.Connect(ctx, in.OtherSystem)
		if err != nil {
			return to, fmt.Errorf("other_system: %w", err)
		}
		to.Comparer = other.Comparer
	}
	if in.OtherType != "" || in.OtherName != "" {
		if to.Ref, err = object.NewRef(cmp.Or(in.OtherType, in.ObjectType), cmp.Or(in.OtherName, in.Name), ""); err != nil {
			return to, err
		}
	}
	byDefault := object.Active
	if to == from && from.Version == object.Active {
		byDefault = object.Inactive
	}
	if to.Version, err = object.ParseVersion(in.OtherVersion, byDefault); err == nil && to == from {
		err = errors.New("both sides are the same; name another system, object or version")
	}
	return to, err
}
