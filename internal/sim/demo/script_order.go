package demo

import (
	"fmt"
	"strings"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

var orderRoutines = routines{
	"ZCL_SALES_ORDER=>LOAD":        loadOrder,
	"ZCL_SALES_ORDER=>CONSTRUCTOR": constructOrder,
	"ZCL_SALES_ORDER=>PRICE_ITEMS": priceItems,
	"ZCL_SALES_ORDER=>NET_TOTAL":   netTotal,
	"ZCL_SALES_ORDER=>CANCEL":      cancelOrder,
}

func loadOrder(f *sim.Frame) {
	id, order := f.Importing("IV_ORDER_ID", orderIDType), f.Returning("RO_ORDER", orderRef)
	items, header, pricing := f.Local("LT_ITEMS", itemsType), f.Local("LS_HEADER", headerType), f.Local("LO_PRICING", pricingRef)
	f.At("SELECT SINGLE")
	f.Select(header, "ZSALES_ORDER", "SELECT * FROM zsales_order WHERE order_id = "+sim.Literal(id))
	f.At("IF")
	if f.Sy("SUBRC").Number() != 0 {
		raiseSalesError(f, fmt.Sprintf("Order %-10s does not exist", strings.TrimLeft(id.Text(), "0")))
	}
	f.At("ENDIF")
	selectItems(f, items, id)
	f.At("DATA(lo_pricing)")
	pricing.Assign(f.CallStatic(pricingClass, "FOR_CUSTOMER", header.Field("CUSTOMER_ID")))
	f.At("ro_order =")
	order.Assign(f.New(orderClass, header, items, pricing))
}

func selectItems(f *sim.Frame, items, orderID *data.Value) {
	f.At("SELECT * FROM zsales_item")
	f.Select(items, "ZSALES_ITEM", "SELECT * FROM zsales_item WHERE order_id = "+sim.Literal(orderID)+" ORDER BY posnr")
}

func constructOrder(f *sim.Frame) {
	header, items, pricing := f.Importing("IS_HEADER", headerType), f.Importing("IT_ITEMS", itemsType), f.Importing("IO_PRICING", pricingRef)
	f.At("ms_header =")
	f.Me.Field("MS_HEADER").Assign(header)
	f.At("mt_items =")
	f.Me.Field("MT_ITEMS").Assign(items)
	f.At("mo_pricing =")
	f.Me.Field("MO_PRICING").Assign(pricing)
}

func priceItems(f *sim.Frame) {
	prices, item, price := f.Returning("RT_PRICES", pricesType), f.Local("LS_ITEM", itemType), f.Local("LS_PRICE", priceType)
	f.Loop(f.Me.Field("MT_ITEMS"), item, func() {
		f.At("DATA(ls_price)")
		price.Assign(f.Call(f.Me.Field("MO_PRICING"), priceItemMethod, item))
		f.At("APPEND")
		prices.Append().Assign(price)
	})
}

func netTotal(f *sim.Frame) {
	total, prices, price := f.Returning("RV_TOTAL", amountType), f.Local("LT_PRICES", pricesType), f.Local("LS_PRICE", priceType)
	f.At("DATA(lt_prices)")
	prices.Assign(f.Call(f.Me, "PRICE_ITEMS"))
	f.Loop(prices, price, func() {
		f.At("rv_total =")
		total.SetNumber(total.Number() + price.Field("NET").Number())
	})
}

func cancelOrder(f *sim.Frame) {
	status := f.Me.Field("MS_HEADER").Field("STATUS")
	f.At("IF")
	if f.CallStatic(statusClass, "IS_FINAL", status).Text() != "" {
		raiseSalesError(f, "Only an open order can be cancelled")
	}
	f.At("ENDIF")
	f.At("ms_header-status =")
	status.Set(cancelledStatus)
}

var statusRoutines = routines{"LCL_STATUS_RULES=>IS_FINAL": func(f *sim.Frame) {
	status, final := f.Importing("IV_STATUS", statusType), f.Returning("RV_FINAL", flagType)
	f.At("rv_final =")
	if final.Set(""); status.Text() != openStatus {
		final.Set("X")
	}
}}

var errorRoutines = routines{
	"ZCX_SALES_ERROR=>CONSTRUCTOR": func(f *sim.Frame) {
		reason := f.Importing("IV_REASON", data.String)
		f.Importing("PREVIOUS", data.Ref("CX_ROOT"))
		f.At("super->constructor")
		f.At("mv_reason =")
		f.Me.Field("MV_REASON").Assign(reason)
	},
	"ZCX_SALES_ERROR=>GET_TEXT": func(f *sim.Frame) {
		result := f.Returning("RESULT", data.String)
		f.At("result =")
		result.Assign(f.Me.Field("MV_REASON"))
	},
}

func raiseSalesError(f *sim.Frame, reason string) {
	f.At("RAISE")
	f.Raise(f.New(errorClass, data.Text(reason)))
}

// trySales plays a TRY whose CATCH takes ZCX_SALES_ERROR into LX_ERROR.
func trySales(f *sim.Frame, body func(), handler func(caught *data.Value)) {
	caught := f.Local("LX_ERROR", errorRef)
	f.Try(body, errorClass.Name, func(exception *data.Value) { handler(caught.Assign(exception)) })
}
