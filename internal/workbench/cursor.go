package workbench

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sap-mcp/internal/object"
)

// Cursor says where work through many objects goes on. It names an object and
// not a position, so it outlives restarts and objects that come or go.
type Cursor struct {
	object string // "CLAS ZCL_X"; empty at the start
	shown  int    // results of that object which were already returned
}

var cursorForm = regexp.MustCompile(`^([A-Z]{4}):([^:]+):(\d{1,9})$`)

// ParseCursor reads what Cursor.String wrote. Empty means the start.
func ParseCursor(text string) (Cursor, error) {
	if text == "" {
		return Cursor{}, nil
	}
	match := cursorForm.FindStringSubmatch(text)
	if match == nil {
		return Cursor{}, fmt.Errorf("%q is not a cursor; pass the one from the previous result unchanged, or none to start over", text)
	}
	shown, err := strconv.Atoi(match[3])
	return Cursor{object: match[1] + " " + match[2], shown: shown}, err
}

func (c Cursor) String() string {
	label, name, _ := strings.Cut(c.object, " ")
	return fmt.Sprintf("%s:%s:%d", label, name, c.shown)
}

// remaining puts objects into the cursor's order and drops those before it.
func (c Cursor) remaining(objects []object.Object) []object.Object {
	slices.SortFunc(objects, func(a, b object.Object) int { return cmp.Compare(a.String(), b.String()) })
	return slices.DeleteFunc(slices.Compact(objects), func(o object.Object) bool { return o.String() < c.object })
}

func (c Cursor) shownIn(object object.Object) int {
	if c.object == object.String() {
		return c.shown
	}
	return 0
}
