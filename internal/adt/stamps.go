package adt

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"

	"sap-mcp/internal/abapsql"
	"sap-mcp/internal/object"
)

// Stamp sums up when the parts of an object were saved, as its kind's table of saves has it.
// The zero Stamp means unknown, never unchanged.
type Stamp struct {
	Digest string
	// LacksTests is set for a class without a test include.
	LacksTests bool
}

const (
	// classNameWidth is where the suffix begins in the program names of a class or interface.
	classNameWidth = 30
	// groupSuffixWidth is that of TOP, U01 and the like, which end the names of a function group's includes.
	groupSuffixWidth = 3
)

// programOfGroup puts letters between a group's namespace and its name: SAPLZFG, /ABC/LFG.
func programOfGroup(letters, group string) string {
	start := strings.LastIndex(group, "/") + 1
	return group[:start] + letters + group[start:]
}

// StampCovers reports whether a save of a group's member shows in the group's stamp. A group can include any program.
func StampCovers(group, member object.Object) bool {
	suffix, own := strings.CutPrefix(member.Name, programOfGroup("L", group.Name))
	return member.Type == object.FunctionGroup || member.Type == object.FunctionModule || own && len(suffix) == groupSuffixWidth
}

// StampQuery asks for the save times of objects that have one table of saves. Each condition fixes the start of the table's key.
func StampQuery(objects []object.Object) (abapsql.Query, error) {
	table := objects[0].Type.Kind().Saves
	equal := func(name string) string { return table.Name + " = '" + strings.ReplaceAll(name, "'", "''") + "'" }
	like := func(start, rest string) string {
		return table.Name + " LIKE '" + likeEscaper.Replace(start) + rest + "' ESCAPE '#'"
	}
	var conditions []string
	for _, o := range objects {
		switch {
		case o.Type.Is(object.ObjectOriented):
			conditions = append(conditions, like(poolStem(o)[:min(len(o.Name)+1, classNameWidth)], "%"))
		case o.Type == object.FunctionGroup:
			includes := like(programOfGroup("L", o.Name), strings.Repeat("_", groupSuffixWidth))
			conditions = append(conditions, equal(programOfGroup("SAPL", o.Name)), includes)
		default:
			conditions = append(conditions, equal(o.Name))
		}
	}
	columns := strings.Join([]string{table.Name, table.State, table.Date, table.Time}, ", ")
	return abapsql.Parse("SELECT " + columns + " FROM " + table.Table + " WHERE " + strings.Join(conditions, " OR "))
}

// likeEscaper keeps _ from being a wildcard, after which the database could not use its index.
var likeEscaper = strings.NewReplacer("'", "''", "#", "##", "_", "#_", "%", "#%")

// poolStem is how the program names of a class or interface begin.
func poolStem(o object.Object) string {
	return o.Name + strings.Repeat("=", max(classNameWidth-len(o.Name), 0))
}

// RowSum is a digest of distinct rows, in whatever order they come.
type RowSum [16]byte

// Add takes in a row.
func (s *RowSum) Add(row []string) {
	text := make([]byte, 0, 128)
	for _, cell := range row {
		text = append(append(text, cell...), 0)
	}
	digest := sha256.Sum256(text)
	subtle.XORBytes(s[:], s[:], digest[:len(s)])
}

func (s *RowSum) String() string { return hex.EncodeToString(s[:]) }

// saves are the rows of one object.
type saves struct {
	sum                     RowSum
	found, unsure, hasTests bool
}

func (s *saves) add(row []string) {
	if s != nil {
		s.sum.Add(row)
		s.found, s.unsure = true, s.unsure || row[1] != "A" || slices.Contains(row, "")
	}
}

// Stamps reads the complete result of StampQuery. An object with a draft gets
// none, since the table does not say to whom SAP serves that draft.
func Stamps(objects []object.Object, rows Rows) []Stamp {
	all, stamps := make([]saves, len(objects)), make([]Stamp, len(objects))
	byName, byPoolStem, byGroupProgram, byGroupStem := map[string]*saves{}, map[string]*saves{}, map[string]*saves{}, map[string]*saves{}
	for i, o := range objects {
		switch {
		case o.Type.Is(object.ObjectOriented):
			byPoolStem[poolStem(o)] = &all[i]
		case o.Type == object.FunctionGroup:
			byGroupProgram[programOfGroup("SAPL", o.Name)], byGroupStem[programOfGroup("L", o.Name)] = &all[i], &all[i]
		default:
			byName[o.Name] = &all[i]
		}
	}
	for _, row := range rows.Values {
		if len(row) != 4 {
			return stamps
		}
		name := strings.TrimSpace(row[0])
		byName[name].add(row)
		byGroupProgram[name].add(row)
		byGroupStem[name[:max(len(name)-groupSuffixWidth, 0)]].add(row)
		at := min(len(name), classNameWidth)
		if pool := byPoolStem[name[:at]]; pool != nil && name[at:] != "CS" { // CS is regenerated without any edit
			pool.add(row)
			pool.hasTests = pool.hasTests || name[at:] == "CCAU"
		}
	}
	for i, own := range all {
		if own.found && !own.unsure {
			stamps[i] = Stamp{Digest: own.sum.String(), LacksTests: objects[i].Type == object.Class && !own.hasTests}
		}
	}
	return stamps
}
