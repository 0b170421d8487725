package policy

import (
	"errors"
	"testing"

	"sap-mcp/internal/config"
)

func TestMatchesWholeNamesWithWildcards(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"USR02", "usr02", true}, {"usr*", "USR02", true},
		{"USR02", "USR021", false}, {"USR02", "ZUSR02", false},
		{"*", "", true}, {"*", "/ABC/T", true}, {"**", "A", true}, {"", "", true}, {"", "A", false},
		{"Z*", "Z", true}, {"Z*", "YZ", false}, {"*_LOG", "Z_LOG", true}, {"*_LOG", "Z_LOGS", false},
		{"/ABC/*", "/ABC/T", true}, {"/ABC/*", "/ABCD/T", false}, {"*T", "/ABC/T", true},
		{"$*", "$TMP", true}, {"$TMP", "TMP", false},
		{"A*B*C", "AXBXBXC", true}, {"A*B*C", "ACB", false}, {"A*B*C", "AXC", false},
		// The pieces may not share letters.
		{"AB*BA", "ABA", false}, {"AB*BA", "ABBA", true}, {"*A*A", "A", false},
		// Only * is special.
		{"Z_A", "ZXA", false}, {"Z?", "ZA", false}, {"Z.", "ZA", false}, {"Z%", "ZA", false}, {"[Z]", "Z", false},
	} {
		if got := Matches(c.pattern, c.name); got != c.want {
			t.Errorf("Matches(%q, %q) = %t", c.pattern, c.name, got)
		}
	}
}

func wantDataRefusal(t *testing.T, err error, want *RefusalError) {
	t.Helper()
	got, refused := errors.AsType[*RefusalError](err)
	if want == nil && err != nil || want != nil && (!refused || *got != *want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestReadDataFollowsAllowData(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		allow, production bool
		want              *RefusalError
	}{
		{allow: true},
		{allow: true, production: true},
		{want: &RefusalError{"dev", "allow_data", "reading data is switched off"}},
		{production: true, want: &RefusalError{"dev", "allow_data", "reading data is off, as it is by default on a production system"}},
	} {
		wantDataRefusal(t, ReadData(config.Rules{Name: "dev",
			Permissions: config.Permissions{AllowData: c.allow, Production: c.production}}), c.want)
	}
}

func TestQueryJudgesEveryIdentifier(t *testing.T) {
	t.Parallel()
	denied := []string{"USR02", "pa0*", "/HR/*"}
	for _, c := range []struct {
		allow             bool
		deny, identifiers []string
		want              *RefusalError
	}{
		{true, denied, []string{"T000", "USR021", "ZPA0008"}, nil},
		{true, denied, nil, nil},
		{true, nil, []string{"usr02"}, &RefusalError{"dev", "allow_tables",
			"the query names usr02, which holds password hashes or other secrets"}},
		{true, denied, []string{"T000", "MANDT", "usr02"},
			&RefusalError{"dev", "deny_tables", "the query names usr02, which matches the denied pattern USR02"}},
		{true, denied, []string{"PA0008", "USR02"}, &RefusalError{"dev", "deny_tables",
			"the query names PA0008, which matches the denied pattern pa0*"}},
		{true, denied, []string{"/HR/PAY"}, &RefusalError{"dev", "deny_tables",
			"the query names /HR/PAY, which matches the denied pattern /HR/*"}},
		{false, denied, []string{"USR02"}, &RefusalError{"dev", "allow_data", "reading data is switched off"}},
		{false, nil, nil, &RefusalError{"dev", "allow_data", "reading data is switched off"}},
	} {
		wantDataRefusal(t, Query(config.Rules{Name: "dev", Permissions: config.Permissions{AllowData: c.allow, DenyTables: c.deny}},
			c.identifiers), c.want)
	}
}
