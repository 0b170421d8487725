package demo

import (
	"errors"

	"sap-mcp/internal/sim"
)

const shippingPackage = "ZSHIPPING"

var shippingForms = []struct {
	kind, name string
	fields     sim.Fields
	rows       []sim.Fields
}{
	{"DOMA", "ZSHIP_MODE", sim.Fields{"DDTEXT": "Shipping mode", "DATATYPE": "CHAR", "LENG": "1", "OUTPUTLEN": "1"},
		[]sim.Fields{{"DOMVALUE_L": "A", "DDTEXT": "Air"}, {"DOMVALUE_L": "R", "DDTEXT": "Road"}, {"DOMVALUE_L": "S", "DDTEXT": "Sea"}}},
	{"DTEL", "ZSHIP_MODE", sim.Fields{"DDTEXT": "Shipping mode",
		"TYPEKIND": "domain", "DOMNAME": "ZSHIP_MODE", "SCRTEXT_S": "Mode", "SCRLEN1": "10",
		"SCRTEXT_M": "Shipping mode", "SCRLEN2": "20", "SCRTEXT_L": "Shipping mode", "SCRLEN3": "40", "REPTEXT": "Mode", "HEADLEN": "4"}, nil},
	{"TTYP", "ZSHIP_MODES", sim.Fields{"DDTEXT": "Shipping modes", "TYPEKIND": "dictionaryType", "ROWTYPE": "ZSHIP_MODE",
		"ACCESSMODE": "S", "KEYKIND": "U", "KEYDEF": "T"}, nil},
	{"MSAG", "ZSHIP", sim.Fields{"DDTEXT": "Shipping"},
		[]sim.Fields{{"MSGNR": "001", "TEXT": "Order &1 cannot be shipped by &2"}, {"MSGNR": "002", "TEXT": "Order &1 has been shipped"}}},
	{"SRVB", "ZSHIP_ORDERS_O4", sim.Fields{"DDTEXT": "Orders to ship", "TYPE": "ODATA", "VERSION": "V4"},
		[]sim.Fields{{"SERVICE": "ZSHIP_ORDERS_O4", "VERSION": "0001", "SRVD": "ZUI_SALES_ORDER"}}},
}

func addShipping(system *sim.System) (err error) {
	system.AddPackage(sim.Package{Name: shippingPackage, Description: "Shipping"})
	for _, form := range shippingForms {
		if form.kind == "SRVB" && system.Options().Release == sim.Release750 {
			continue
		}
		err = errors.Join(err, system.AddObject(sim.Object{
			Type: form.kind, Name: form.name, Package: shippingPackage, Description: form.fields["DDTEXT"],
			Sources: map[string]string{"main": sim.Form{Fields: form.fields, Rows: form.rows}.String()},
		}))
	}
	return err
}

// addTexts gives the reports their selection texts, and translates a part of the shipping package to German.
func addTexts(system *sim.System) error {
	return errors.Join(
		system.SetTextElements("PROG", "ZPG_DEMO", "selections", sim.Active, "P_OPEN  =Open orders only\n\nS_BUKRS =Company code"),
		system.SetTextElements("PROG", "ZSALES_ITEM_LIST", "selections", sim.Active, "P_BUKRS =Company code"),
		system.SetTranslation("DOMA", "ZSHIP_MODE", "DE", sim.Form{
			Fields: sim.Fields{"DDTEXT": "Versandart"},
			Rows:   []sim.Fields{{"DOMVALUE_L": "A", "DDTEXT": "Luft"}, {"DOMVALUE_L": "R", "DDTEXT": "Straße"}},
		}),
		system.SetTranslation("DTEL", "ZSHIP_MODE", "DE", sim.Form{
			Fields: sim.Fields{"DDTEXT": "Versandart", "SCRTEXT_S": "Art", "SCRTEXT_M": "Versandart", "SCRTEXT_L": "Versandart", "REPTEXT": "Art"},
		}),
		system.SetTranslation("MSAG", "ZSHIP", "DE", sim.Form{
			Fields: sim.Fields{"DDTEXT": "Versand"}, Rows: []sim.Fields{{"MSGNR": "001", "TEXT": "Auftrag &1 kann nicht per &2 versandt werden"}},
		}),
	)
}
