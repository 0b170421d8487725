package adt

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abapsql"
	"sap-mcp/internal/object"
)

// Stamp sums up when the parts of an object were saved, as table REPOSRC has it.
// The zero Stamp means unknown, never unchanged.
type Stamp struct {
	Digest string
	// LacksTests is set for a class without a test include.
	LacksTests bool
}

// classNameWidth is where the suffix begins in the program names of a class or interface.
const classNameWidth = 30

// stem is the program name of an object, without the suffix of a part.
func stem(o object.Object) string {
	if o.Type.Is(object.ObjectOriented) {
		return o.Name + strings.Repeat("=", max(classNameWidth-len(o.Name), 0))
	}
	return o.Name
}

// StampQuery asks for the save times of objects that have stamps.
func StampQuery(objects []object.Object) (abapsql.Query, error) {
	conditions := make([]string, len(objects))
	for i, o := range objects {
		name := strings.ReplaceAll(stem(o)[:min(len(o.Name)+1, len(stem(o)))], "'", "''")
		conditions[i] = "progname = '" + name + "'"
		if o.Type.Is(object.ObjectOriented) {
			conditions[i] = "progname LIKE '" + name + "%'"
		}
	}
	return abapsql.Parse("SELECT progname, r3state, udat, utime FROM reposrc WHERE " + strings.Join(conditions, " OR "))
}

// Stamps reads the complete result of StampQuery. An object with a draft gets
// none, since REPOSRC does not say to whom SAP serves that draft.
func Stamps(objects []object.Object, rows Rows) map[object.Object]Stamp {
	saves, hasTests, unsure := map[string][]string{}, map[string]bool{}, map[string]bool{}
	for _, row := range rows.Values {
		if len(row) != 4 {
			return nil
		}
		program := strings.TrimSpace(row[0])
		stem, suffix := program[:min(len(program), classNameWidth)], program[min(len(program), classNameWidth):]
		if suffix != "CS" { // regenerated without any edit
			saves[stem] = append(saves[stem], strings.Join(row, " "))
			unsure[stem] = unsure[stem] || row[1] != "A" || slices.Contains(row, "")
		}
		hasTests[stem] = hasTests[stem] || suffix == "CCAU"
	}
	stamps := map[object.Object]Stamp{}
	for _, o := range objects {
		if own := saves[stem(o)]; len(own) > 0 && !unsure[stem(o)] {
			slices.Sort(own)
			digest := sha256.Sum256([]byte(strings.Join(own, "\n")))
			stamps[o] = Stamp{Digest: fmt.Sprintf("%x", digest[:16]), LacksTests: o.Type == object.Class && !hasTests[stem(o)]}
		}
	}
	return stamps
}
