package demo

import (
	"fmt"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

func runQuote(f *sim.Frame) {
	f.Importing("OUT", consoleRef)
	order, total := f.Local("LO_ORDER", orderRef), f.Local("LV_TOTAL", amountType)
	trySales(f, func() {
		f.At("DATA(lo_order)")
		order.Assign(f.CallStatic(orderClass, "LOAD", data.Text("1001")))
		f.At("DATA(lv_total)")
		total.Assign(f.Call(order, "NET_TOTAL"))
		f.At("out->write( |")
		f.Write(fmt.Sprintf("Order 1001: %s %s", total.Text(), order.Field("MS_HEADER").Field("CURRENCY").Text()))
	}, writeError(f))
}

func runFreight(f *sim.Frame) {
	f.Importing("OUT", consoleRef)
	item, pricing, price := f.Local("LS_ITEM", itemType), f.Local("LO_PRICING", pricingRef), f.Local("LS_PRICE", priceType)
	f.At("DATA(ls_item)")
	item.Assign(data.New(itemType).With("POSNR", "10", "MATERIAL", "REDELIVERY", "FREIGHT", "18.50", "CURRENCY", "EUR"))
	f.At("DATA(lo_pricing)")
	pricing.Assign(f.CallStatic(pricingClass, "FOR_CUSTOMER", data.Text("1")))
	trySales(f, func() {
		f.At("DATA(ls_price)")
		price.Assign(f.Call(pricing, priceItemMethod, item))
		f.At("out->write( |")
		f.Write(fmt.Sprintf("%s: %s %s", price.Field("MATERIAL").Text(), price.Field("NET").Text(), price.Field("CURRENCY").Text()))
	}, writeError(f))
}

func writeError(f *sim.Frame) func(*data.Value) {
	return func(caught *data.Value) {
		f.At("out->write( lx_error")
		f.Write(f.Call(caught, "GET_TEXT").Text())
	}
}

func orderTotal(f *sim.Frame) {
	id := f.Importing("IV_ORDER_ID", orderIDType)
	total, currency := f.Exporting("EV_TOTAL", amountType), f.Exporting("EV_CURRENCY", currencyType)
	withAuthorizedOrder(f, id, "03", func(order *data.Value) {
		f.At("ev_total =")
		total.Assign(f.Call(order, "NET_TOTAL"))
		f.At("ev_currency =")
		currency.Assign(order.Field("MS_HEADER").Field("CURRENCY"))
	})
}

func orderCancel(f *sim.Frame) {
	withAuthorizedOrder(f, f.Importing("IV_ORDER_ID", orderIDType), "02", func(order *data.Value) {
		f.At("lo_order->cancel")
		f.Call(order, "CANCEL")
		f.At("UPDATE")
		f.Update("ZSALES_ORDER", order.Field("MS_HEADER"))
	})
}

// withAuthorizedOrder plays what the two function modules have in common.
func withAuthorizedOrder(f *sim.Frame, id *data.Value, activity string, work func(order *data.Value)) {
	order := f.Local("LO_ORDER", orderRef)
	trySales(f, func() {
		f.At("DATA(lo_order)")
		order.Assign(f.CallStatic(orderClass, "LOAD", id))
		f.At("PERFORM")
		f.Perform("CHECK_AUTHORITY", order.Field("MS_HEADER").Field("BUKRS"), data.Text(activity))
		work(order)
	}, func(caught *data.Value) {
		f.At("MESSAGE")
		f.Message(caught.Field("MV_REASON").Text(), "REFUSED")
	})
}

// checkAuthority finds every user authorised.
func checkAuthority(f *sim.Frame) {
	company := f.Importing("IV_BUKRS", companyType)
	f.Importing("IV_ACTIVITY", data.Char("C", 2))
	f.At("AUTHORITY-CHECK")
	f.Sy("SUBRC").SetNumber(0)
	f.At("IF")
	if f.Sy("SUBRC").Number() != 0 {
		raiseSalesError(f, "No authorization for company code "+company.Text())
	}
	f.At("ENDIF")
}

// addSnippets teaches a system the code that ExecuteABAP can run in the demo.
func addSnippets(system *sim.System) {
	system.AddSnippet("out->write( |{ sy-sysid } { sy-mandt } { sy-uname }| ).", func(f *sim.Frame) {
		f.Importing("OUT", consoleRef)
		f.At("out->write(")
		f.Write(f.Sy("SYSID").Text() + " " + f.Sy("MANDT").Text() + " " + f.Sy("UNAME").Text())
	})
	system.AddSnippet("out->write( |{ zcl_sales_order=>load( '0000001001' )->net_total( ) }| ).", func(f *sim.Frame) {
		f.Importing("OUT", consoleRef)
		f.At("out->write(")
		f.Write(f.Call(f.CallStatic(orderClass, "LOAD", data.Text("1001")), "NET_TOTAL").Text())
	})
}
