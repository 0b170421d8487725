package sim_test

import (
	"regexp"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

func TestAFaultyFormIsRefused(t *testing.T) {
	c := logOn(t, sim.Options{})
	form := sim.Form{Fields: sim.Fields{"DDTEXT": "Kind", "DATATYPE": "CHAR", "LENG": "2"}, Rows: []sim.Fields{{"DOMVALUE_L": "DL", "DDTEXT": "Delta"}}}
	must(t, c.system.AddObject(sim.Object{Type: "DOMA", Name: "ZKIND", Sources: map[string]string{"main": form.String()}}))
	const path, session = "ddic/domains/zkind", "X-sap-adt-sessiontype"
	sound := c.get(path).body
	locked := c.post(path+"?_action=LOCK&accessMode=MODIFY", "", "", session, "stateful")
	handle := regexp.MustCompile(`<LOCK_HANDLE>(\w+)`).FindStringSubmatch(locked.body)[1]
	put := func(body string) response {
		r, err := c.try("PUT", path+"?lockHandle="+handle, body, session, "stateful", "Content-Type", "application/vnd.sap.adt.domains.v2+xml")
		must(t, err)
		return r
	}
	for _, fault := range [][3]string{
		{">CHAR<", ">TEXT<", "TEXT"},
		{">DL<", ">ELEVEN_LONG<", "ELEVEN_LONG"},
		{">000002<", ">two<", "two"},
		{"signExists>false", "signExists>X", "signExists"},
		{"doma:lowercase", "doma:lower", "lowercase"},
		{"<doma:low>", "<doma:text>Early</doma:text><doma:low>", "text"},
		{"dictionary/domain", "dictionary/other", "domain"},
		{`description="Kind"`, `description=""`, "description"},
		{"</doma:domain>", "", "deserializing"},
	} {
		c.expect(put(strings.ReplaceAll(sound, fault[0], fault[1])), 400, fault[2])
	}
	c.expect(put(sound), 200, ">Delta<")
}
