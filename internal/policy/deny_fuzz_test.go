package policy

import (
	"errors"
	"regexp"
	"testing"

	"sap-mcp/internal/abapsql"
	"sap-mcp/internal/config"
	"sap-mcp/internal/sim/sqldb"
)

var (
	literals    = regexp.MustCompile("'[^']*'|`[^`]*`")
	deniedTable = regexp.MustCompile(`(?i)\s(FROM|JOIN)[\s(]+USR02($|[\s)])`)
	// SAP reads the literal of a dynamic clause as SQL.
	dynamicClause = regexp.MustCompile(`(?i)(^|\s)(SELECT|DISTINCT|FROM|JOIN|WHERE|HAVING|ON|AND|OR)\s*\('`)
)

// Two judges that share no code with the guard look at what would be sent: a
// plain scan, and the simulator's database, which lacks the denied table.
func FuzzDeniedTableIsNeverSent(f *testing.F) {
	f.Add("SELECT a FROM t WHERE a IN ( SELECT bname FROM usr01 ) \" usr02")
	f.Add("SELECT SINGLE t~a FROM t JOIN\nUsr02 ON a = 'usr02' ##X.")
	f.Add("SELECT a FROM t UP TO 1 ROWS WHERE concat('usr02', a) = `FROM usr02`")
	f.Add("SELECT a FROM UP TO 1 ROWS('USR02')")
	system, database := config.Defaults("DEV").Rules(), sqldb.New("100")
	f.Cleanup(func() { _ = database.Close() })
	if err := database.Define(f.Context(), "define table t { key a : abap.char(12); }"); err != nil {
		f.Fatal(err)
	}
	system.AllowData, system.DenyTables = true, []string{"USR02"}
	f.Fuzz(func(t *testing.T, text string) {
		query, err := abapsql.Parse(text)
		if err != nil || Query(system, query.Names()) != nil {
			return
		}
		if code := literals.ReplaceAllString(query.Wire(), "''"); deniedTable.MatchString(code) || dynamicClause.MatchString(code) {
			t.Fatalf("the scan objects to %q", query.Wire())
		}
		_, err = database.Query(t.Context(), query.Wire(), 1)
		if unknown, ok := errors.AsType[*sqldb.UnknownTableError](err); ok && unknown.Name == "USR02" {
			t.Fatalf("the database looks for USR02 in %q", query.Wire())
		}
	})
}
