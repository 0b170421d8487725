package toolkit

import (
	"strings"

	"sap-mcp/internal/object"
)

// WithLabels fills in a text from the table of kinds: {labels} are those with a source, and {documents} those kept as documents.
func WithLabels(text string) string { return labelLists.Replace(text) }

var labelLists = strings.NewReplacer(
	"{labels}", strings.Join(object.Labels(object.Type.HasSource), " "),
	"{documents}", strings.Join(object.Labels(object.Type.IsDocument), ", "),
)
