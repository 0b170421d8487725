package source

import (
	"context"
	"regexp"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
)

// RefuseDisguisedTable fails for a table that is served as a structure, as on
// 7.50. Its source then has no category, and to store it would make a structure.
func (r *Reader) RefuseDisguisedTable(ctx context.Context, obj object.Object, doing string) error {
	if obj.Type != object.Structure {
		return nil
	}
	tables, err := r.sap.Named(ctx, obj.Name, object.Table)
	if err == nil && len(tables) > 0 {
		err = &adt.UnsupportedError{System: r.system.Name, Feature: doing + " tables"}
	}
	return err
}

var keyField = regexp.MustCompile(`(?im)(^|[{;])\s*key\s+[\w/]`)

// DefinesStructure tells the source of a structure from a table's. 7.50 calls both types, so there a key decides.
func DefinesStructure(source string) bool {
	says := func(words string) bool {
		_, found := abap.FindText(source, words, abap.DDL)
		return found
	}
	if says("define type") && keyField.MatchString(source) {
		return false
	}
	return !says("define table") && !says("@AbapCatalog.tableCategory")
}

// respelled matches the words that differ between releases.
var respelled = []*regexp.Regexp{
	regexp.MustCompile(`(?im)^define +(type|structure)\b`),
	regexp.MustCompile(`(?im)^@AbapCatalog\.enhancement\.?category\b`),
}

// InDialectOf spells the source of a table or structure as the release does that served another.
func InDialectOf(served, source string) string {
	for _, words := range respelled {
		if spelling := words.FindString(served); spelling != "" {
			source = words.ReplaceAllLiteralString(source, spelling)
		}
	}
	return source
}
