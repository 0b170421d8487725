package preview

import (
	"slices"
	"testing"

	"sap-mcp/internal/abap"
)

func TestOnlyFollowedAssociationsAreReached(t *testing.T) {
	view := []string{"ZVIEW"}
	walk := sourceWalk{paths: map[string][]string{}, followed: map[string]bool{}, associations: []declaredAssociation{
		{abap.Association{Name: "_USER", Target: "USR02"}, view},
		{abap.Association{Name: "_OWNER", Target: "_USER", Renames: true}, view},
		{abap.Association{Name: "_TEXT", Target: "T100"}, view},
	}}
	walk.follow([]string{"_OWNER"})
	walk.reachFollowed()
	walk.reach([]string{"ZOTHER"}, "USR02") // the first way to a table stays
	if !slices.Equal(walk.pending, []string{"USR02"}) || !slices.Equal(walk.paths["USR02"], []string{"ZVIEW", "USR02"}) {
		t.Errorf("pending %v, paths %v", walk.pending, walk.paths)
	}
}
