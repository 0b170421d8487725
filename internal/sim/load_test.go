package sim_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"sap-mcp/internal/sim"
)

func TestLoadServesAnAbapGitFolder(t *testing.T) {
	c := logOn(t, sim.Options{})
	summary, err := c.system.Load(fstest.MapFS{
		"zcl_loaded.clas.abap":             {Data: []byte("CLASS zcl_loaded DEFINITION.  \nENDCLASS.\n")},
		"zcl_loaded.clas.testclasses.abap": {Data: []byte("* Prüfung\n")},
		"sub/#abc#report.prog.abap":        {Data: []byte("REPORT /abc/report.\r\n")},
	}, "ZLOADED")
	must(t, err)
	equal(t, "objects", summary.Objects, 2)
	equal(t, "class", c.get("oo/classes/zcl_loaded/source/main").body, "CLASS zcl_loaded DEFINITION.  \r\nENDCLASS.\r\n")
	equal(t, "tests", c.get("oo/classes/zcl_loaded/includes/testclasses").body, "* Prüfung\r\n")
	equal(t, "report", c.get("programs/programs/%2fabc%2freport/source/main").body, "REPORT /abc/report.\r\n")
	c.expect(c.get("packages/zloaded"), 200, "ZLOADED_SUB")
}

func gitXML(values string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("\uFEFF<abapGit><abap><values>" + values + "</values></abap></abapGit>")}
}

func TestFoldersBecomePackages(t *testing.T) {
	for logic, want := range map[string]string{"PREFIX": "zk_ui_web", "MIXED": "zk_web", "FULL": "web"} {
		c := logOn(t, sim.Options{})
		summary, err := c.system.Load(fstest.MapFS{
			".abapgit.xml": gitXML("<DATA><STARTING_FOLDER>/src/</STARTING_FOLDER><FOLDER_LOGIC>" + logic +
				"</FOLDER_LOGIC><IGNORE><item>/src/zig*</item></IGNORE></DATA>"),
			"zoutside.prog.abap": {}, "src/zignored.prog.abap": {}, "src/pictures/kite.png": {},
			"src/ui/web/package.devc.xml": gitXML("<DEVC><CTEXT>Pages</CTEXT></DEVC>"),
		}, "zk")
		must(t, err)
		equal(t, "packages", summary.Packages, 3)
		equal(t, "objects", summary.Objects, 0)
		c.expect(c.get("packages/"+want), 200, "Pages")
	}
}

func TestLoadedRowsAreServedInTheFormOfADT(t *testing.T) {
	c := logOn(t, sim.Options{})
	_, err := c.system.Load(fstest.MapFS{
		"zf.fugr.z_fly.abap": {Data: []byte("FUNCTION z_fly.\n*\"---\n*\"  IMPORTING\n*\"---\n*\" mine\nENDFUNCTION.\n")},
		"zf.fugr.xml": gitXML(`<FUNCTIONS><item><FUNCNAME>Z_FLY</FUNCNAME>
			<IMPORT><RSIMP><PARAMETER>IV_ID</PARAMETER><DEFAULT>1</DEFAULT><OPTIONAL>X</OPTIONAL><TYP>I</TYP></RSIMP></IMPORT>
			<EXCEPTION><RSEXC><EXCEPTION>NO_WIND</EXCEPTION></RSEXC></EXCEPTION></item></FUNCTIONS>`),
		"zi.prog.xml": gitXML("<PROGDIR><SUBC>I</SUBC></PROGDIR><TPOOL><item><ID>R</ID><ENTRY>Part</ENTRY></item></TPOOL>"),
		"zs.tabl.xml": gitXML(`<DD02V><TABCLASS>INTTAB</TABCLASS><DDTEXT>It's</DDTEXT></DD02V><DD03P_TABLE>
			<DD03P><FIELDNAME>NOTE</FIELDNAME><DATATYPE>STRG</DATATYPE></DD03P>
			<DD03P><FIELDNAME>.INCLU-_A</FIELDNAME><PRECFIELD>ZT</PRECFIELD></DD03P></DD03P_TABLE>`),
		"zd.doma.xml": gitXML(`<DD01V><DATATYPE>SSTR</DATATYPE><LENG>000012</LENG></DD01V>
			<DD07V_TAB><DD07V><VALPOS>0001</VALPOS><DOMVALUE_L>D</DOMVALUE_L><DDTEXT>Delta</DDTEXT></DD07V></DD07V_TAB>`),
		"ze.dtel.xml": gitXML("<DD04V><DOMNAME>ZD</DOMNAME><REFKIND>D</REFKIND></DD04V>"),
		"zt.ttyp.xml": gitXML(`<DD40V><ROWTYPE>ZS</ROWTYPE><ACCESSMODE>H</ACCESSMODE><KEYDEF>K</KEYDEF><KEYKIND>U</KEYKIND></DD40V>
			<DD42V><DD42V><KEYFIELD>NOTE</KEYFIELD></DD42V></DD42V><DD43V><DD43V><SECKEYNAME>BY_ID</SECKEYNAME></DD43V></DD43V>`),
		"zm.msag.xml": gitXML("<T100A><STEXT>Kites</STEXT></T100A><T100><T100><MSGNR>001</MSGNR><TEXT>Lost</TEXT></T100></T100>"),
	}, "ZK")
	must(t, err)
	for path, parts := range map[string][]string{
		"functions/groups/zf/fmodules/z_fly/source/main": {
			"FUNCTION z_fly\r\n  IMPORTING\r\n    VALUE(iv_id) TYPE i DEFAULT 1\r\n  EXCEPTIONS\r\n    no_wind.\r\n*\" mine\r\nENDFUNCTION.",
		},
		"programs/includes/zi":           {`description="Part"`},
		"ddic/structures/zs/source/main": {"'It''s'", "  note : abap.string(0);\r\n  include zt with suffix _a;"},
		"ddic/domains/zd":                {">SSTRING<", ">000012<", "position>0001<", "low>D<", ">Delta<"},
		"ddic/dataelements/ze":           {">domain<", ">ZD<", ">SSTRING<"},
		"ddic/tabletypes/zt":             {">dictionaryType<", ">hashed<", ">unique<", `name="NOTE"`, `identifier="BY_ID"`},
		"messageclass/zm":                {`description="Kites"`, `msgno="001" mc:msgtext="Lost"`},
	} {
		for _, part := range parts {
			c.expect(c.get(path), 200, part)
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	system := connect(t, sim.Options{}).system
	for name, content := range map[string]string{"zlatin.prog.abap": "* Pr\xfcfung", "zcut.prog.xml": "<abapGit><abap><values>"} {
		if _, err := system.Load(fstest.MapFS{name: {Data: []byte(content)}}, "ZK"); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v; want an error that names the file", name, err)
		}
	}
}

func TestBadContentIsRefused(t *testing.T) {
	system := connect(t, sim.Options{}).system
	for cause, err := range map[string]error{
		"no name":        system.AddObject(sim.Object{Type: "PROG"}),
		"no group":       system.AddObject(sim.Object{Type: "FUNC", Name: "Z_LOST", Parent: "ZABSENT"}),
		"unknown source": system.AddObject(sim.Object{Type: "PROG", Name: "ZA", Sources: map[string]string{"macros": ""}}),
		"no object":      system.SetDraft("CLAS", "ZCL_ABSENT", "", "", ""),
		"no table":       system.AddRows("ZABSENT", []string{"id"}, [][]string{{"1"}}),
	} {
		if err == nil {
			t.Errorf("%s: accepted", cause)
		}
	}
}
