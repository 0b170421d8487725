package demo

import (
	"fmt"
	"slices"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

func report(name string, start sim.Routine) sim.Script {
	return sim.Script{Type: "PROG", Name: name, Routines: routines{sim.StartOfSelection: start}}
}

var orderOverview = sim.Script{
	Type: "PROG", Name: "ZPG_DEMO",
	Routines: routines{sim.StartOfSelection: startOverview, "LCL_REPORT=>RUN": showOverview},
	Variants: map[string][]sim.Selection{
		"OPEN_1000": {{Name: "S_BUKRS", Sign: "I", Option: "EQ", Low: "1000"}, {Name: "P_OPEN", Low: "X"}},
	},
}

var overviewType = data.Table("LT_ORDERS", data.Structure("LT_ORDERS",
	field("BUKRS", companyType), field("ORDER_ID", orderIDType), field("NAME", nameType), field("ORDER_DATE", data.Date),
	field("STATUS", statusType), field("NET_AMOUNT", amountType), field("CURRENCY", currencyType)))

func startOverview(f *sim.Frame) {
	f.Global("GV_BUKRS", companyType)
	f.SelectOption("S_BUKRS", companyType)
	f.Parameter("P_OPEN", flagType, "")
	f.Global("GX_ERROR", data.Ref("CX_SALV_MSG"))
	f.At("TRY")
	f.At("NEW lcl_report")
	f.Call(f.New(&data.Class{Name: "LCL_REPORT", Within: "ZPG_DEMO"}), "RUN")
	f.At("ENDTRY")
}

func showOverview(f *sim.Frame) {
	orders, grid := f.Local("LT_ORDERS", overviewType), f.Local("LO_ALV", data.Ref("CL_SALV_TABLE"))
	f.At("SELECT")
	f.Select(orders, "ZSALES_ORDER", `SELECT o~bukrs, o~order_id, c~name, o~order_date, o~status, o~net_amount, o~currency
		FROM zsales_order AS o INNER JOIN zsales_customer AS c ON c~customer_id = o~customer_id
		WHERE `+f.In("o~bukrs", f.Global("S_BUKRS", nil))+` ORDER BY o~bukrs, o~order_id`)
	f.At("IF")
	if f.Global("P_OPEN", flagType).Text() == "X" {
		f.At("DELETE")
		orders.Parts = slices.DeleteFunc(orders.Parts, func(row *data.Value) bool { return row.Field("STATUS").Text() != openStatus })
	}
	f.At("ENDIF")
	f.At("cl_salv_table=>factory")
	grid.Assign(f.NewStandard("CL_SALV_TABLE"))
	f.At("lo_alv->get_functions")
	f.At("lo_alv->display")
	f.Display(orders)
}

var headersType = data.Table("GT_ORDERS", headerType)

func itemList(f *sim.Frame) {
	company := f.Parameter("P_BUKRS", companyType, "1000")
	orders, order := f.Global("GT_ORDERS", headersType), f.Global("GS_ORDER", headerType)
	f.Obligatory(company)
	f.At("SELECT")
	f.Select(orders, "ZSALES_ORDER", "SELECT * FROM zsales_order WHERE bukrs = "+sim.Literal(company)+" ORDER BY order_id")
	f.Loop(orders, order, func() {
		f.At("PERFORM")
		f.Perform("WRITE_ITEMS", order)
	})
}

const selectName = `SELECT SINGLE name FROM zsales_customer
      WHERE customer_id = @is_order-customer_id
      INTO @DATA(lv_name).`

var nameReadOnce = fix{
	change:   "the statement SELECT SINGLE moved to just before the LOOP",
	edits:    []string{selectName, "", "LOOP AT", selectName + " LOOP AT"},
	routines: routines{"WRITE_ITEMS": writeItems(true)},
}

func writeItems(nameFirst bool) sim.Routine {
	return func(f *sim.Frame) {
		order := f.Importing("IS_ORDER", headerType)
		items, item, name := f.Local("LT_ITEMS", itemsType), f.Local("LS_ITEM", itemType), f.Local("LV_NAME", nameType)
		readName := func() {
			f.At("SELECT SINGLE")
			f.Select(name, "ZSALES_CUSTOMER", "SELECT name FROM zsales_customer WHERE customer_id = "+sim.Literal(order.Field("CUSTOMER_ID")))
		}
		selectItems(f, items, order.Field("ORDER_ID"))
		if nameFirst {
			readName()
		}
		f.Loop(items, item, func() {
			if !nameFirst {
				readName()
			}
			f.At("WRITE")
			f.Write(fmt.Sprintf("%s %s %s %s %11s", item.Field("ORDER_ID").Text(), item.Field("POSNR").Text(),
				name.Display(), item.Field("MATERIAL").Display(), item.Field("QUANTITY").Display()))
		})
	}
}

func taxScratch(f *sim.Frame) {
	tax := f.Global("GV_TAX", amountType)
	f.At("DATA(gv_tax)")
	tax.Assign(f.CallStatic(taxClass, "TAX_ON", data.Text("100"), data.Text("DE")))
	f.At("WRITE")
	f.Write(fmt.Sprintf("%17s", tax.Display()))
}

func profileParameters(f *sim.Frame) {
	f.At("WRITE / 'SAPSYSTEMNAME'")
	f.Write("SAPSYSTEMNAME " + f.Sy("SYSID").Text())
	f.At("WRITE / 'SAPLOCALHOST'")
	f.Write("SAPLOCALHOST " + f.Sy("HOST").Text())
}

func fixCurrency(f *sim.Frame) {
	company, currency := f.Parameter("P_BUKRS", companyType, ""), f.Global("GV_CURRENCY", currencyType)
	f.Obligatory(company)
	f.At("SELECT")
	f.Select(currency, "T001", "SELECT waers FROM t001 WHERE bukrs = "+sim.Literal(company))
	f.At("UPDATE")
	orders := data.New(headersType)
	f.Select(orders, "ZSALES_ORDER", "SELECT * FROM zsales_order WHERE currency = ' ' AND bukrs = "+sim.Literal(company))
	for _, order := range orders.Parts {
		order.Field("CURRENCY").Assign(currency)
	}
	f.Update("ZSALES_ORDER", orders.Parts...)
	f.At("WRITE")
	f.Write(fmt.Sprintf("%11s orders corrected", f.Sy("DBCNT").Display()))
}
