package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"sap-mcp/internal/sim/dictionary"
	"sap-mcp/internal/sim/repo"
)

var (
	enhancementCategory = dictionary.Coded("", "NOT_CLASSIFIED", "0", "NOT_CLASSIFIED", "1", "NOT_EXTENSIBLE", "2", "EXTENSIBLE_CHARACTER",
		"3", "EXTENSIBLE_CHARACTER_NUMERIC", "4", "EXTENSIBLE_ANY")
	dataMaintenance = dictionary.Coded("", "RESTRICTED", "X", "ALLOWED", "N", "NOT_ALLOWED")
	semantics       = map[string]string{"CURR": "amount.currencyCode", "QUAN": "quantity.unitOfMeasure"}
)

// tableDDL generates the source of a table or structure from its dictionary rows.
func tableDDL(name string, values *etree.Element) string {
	head, sort := fieldsOf(values.FindElement("DD02V")), "structure"
	lines := []string{labelAnnotation(head), "@AbapCatalog.enhancement.category : #" + enhancementCategory.Show(head["EXCLASS"])}
	if head["TABCLASS"] == "TRANSP" {
		sort = "table"
		lines = append(lines, "@AbapCatalog.tableCategory : #TRANSPARENT", "@AbapCatalog.deliveryClass : #"+head["CONTFLAG"],
			"@AbapCatalog.dataMaintenance : #"+dataMaintenance.Show(head["MAINFLAG"]))
	}
	lines = append(lines, "define "+sort+" "+strings.ToLower(name)+" {", "")
	// The source leaves out appends, and what includes and nested structures bring along.
	fields := slices.DeleteFunc(rowsAt(values, "DD03P_TABLE/DD03P"), func(f repo.Fields) bool {
		return f.Number("ADMINFIELD")+f.Number("DEPTH") > 0 || f["FIELDNAME"] == ".INCLU--AP"
	})
	width := 0
	for _, f := range fields {
		width = max(width, len(componentName(f)))
	}
	for _, f := range fields {
		lines = append(lines, componentLines(f, width)...)
	}
	return strings.Join(lines, "\n") + "\n\n}\n"
}

func labelAnnotation(f repo.Fields) string {
	return "@EndUserText.label : '" + strings.ReplaceAll(f["DDTEXT"], "'", "''") + "'"
}

func isInclude(f repo.Fields) bool { return strings.HasPrefix(f["FIELDNAME"], ".") }

func componentName(f repo.Fields) string {
	name := f["FIELDNAME"]
	if isInclude(f) {
		name = f["GROUPNAME"]
	}
	if strings.HasPrefix(name, "%") {
		name = `"` + name + `"`
	}
	return f.IfSet("KEYFLAG", "key ") + strings.ToLower(name)
}

func componentLines(f repo.Fields, width int) (lines []string) {
	if f["DDTEXT"] != "" && f["ROLLNAME"] == "" && !isInclude(f) {
		lines = append(lines, "  "+labelAnnotation(f))
	}
	if f["LANGUFLAG"] != "" {
		lines = append(lines, "  @AbapCatalog.textLanguage")
	}
	if meaning := semantics[f["DATATYPE"]]; meaning != "" && f["REFFIELD"] != "" {
		lines = append(lines, "  @Semantics."+meaning+" : '"+strings.ToLower(f["REFTABLE"]+"."+f["REFFIELD"])+"'")
	}
	name := componentName(f)
	if !isInclude(f) || f["GROUPNAME"] != "" {
		name = fmt.Sprintf("%-*s : ", width, name)
	}
	return append(lines, "  "+name+strings.ToLower(componentType(f))+f.IfSet("NOTNULL", " not null")+";")
}

func componentType(f repo.Fields) string {
	code := f["DATATYPE"]
	switch {
	case isInclude(f):
		return "include " + f["PRECFIELD"] + strings.Replace(strings.TrimPrefix(f["FIELDNAME"], ".INCLUDE"), ".INCLU-", " with suffix ", 1)
	case code == "REF":
		return "reference to " + f["ROLLNAME"]
	}
	predefined := "abap." + dictionary.RenamedType.Show(code)
	switch code {
	case "CURR", "DEC", "QUAN":
		predefined += fmt.Sprintf("(%d,%d)", f.Number("LENG"), f.Number("DECIMALS"))
	case "CHAR", "LCHR", "LRAW", "NUMC", "RAW", "RSTR", "SSTR", "STRG", "UNIT":
		predefined += fmt.Sprintf("(%d)", f.Number("LENG"))
	}
	return cmp.Or(f["ROLLNAME"], predefined)
}
