package source

import (
	"context"
	"errors"
	"slices"
	"testing"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

func TestEachGoesOnAfterAFailureUnlessItIsFatal(t *testing.T) {
	errs := []error{nil, errors.New("locked"), &icf.NetworkError{Fault: icf.TimedOut}, &icf.LogonError{}, nil}
	work := func(_ context.Context, i int) (int, error) { return i, errs[i] }
	var taken []int
	err := Each(t.Context(), &Reader{}, []int{0, 1, 2, 3, 4}, work, func(item, result int, _ error) bool {
		taken = append(taken, item, result)
		return true
	})
	if !errors.Is(err, errs[3]) || !slices.Equal(taken, []int{0, 0, 1, 1, 2, 2}) {
		t.Errorf("took %v, then got a %T", taken, err)
	}
}

func TestCursorOutlivesItsObject(t *testing.T) {
	program := func(name string) object.Object { return object.Object{Type: object.Program, Name: name} }
	cursor, err := ParseCursor(Cursor{Object: "PROG ZB", Shown: 2}.String())
	left := cursor.Remaining([]object.Object{program("ZD"), program("ZA"), program("ZC"), program("ZD")})
	if err != nil || !slices.Equal(left, []object.Object{program("ZC"), program("ZD")}) || cursor.ShownIn(program("ZC")) != 0 {
		t.Errorf("%+v leaves %v, %v", cursor, left, err)
	}
}
