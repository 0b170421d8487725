package demo

import (
	"errors"

	"sap-mcp/internal/sim"
)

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
