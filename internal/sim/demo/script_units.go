package demo

import (
	"strconv"
	"strings"

	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

const assertEquals = "cl_abap_unit_assert=>assert_equals"

var pricingTests = routines{
	"LTC_PRICING=>LIST_PRICE_BELOW_TEN":         expectNet("9", "90"),
	"LTC_PRICING=>FIVE_PERCENT_FROM_TEN":        expectNet("10", "95"),
	"LTC_PRICING=>TEN_PERCENT_FROM_HUNDRED":     expectNet("100", "900"),
	"LTC_PRICING=>NEGATIVE_QUANTITY_IS_REFUSED": negativeQuantityIsRefused,
	"LTC_PRICING=>NET_FOR":                      netFor,
}

func expectNet(quantity, net string) sim.Routine {
	return func(f *sim.Frame) {
		f.At(assertEquals)
		f.AssertEquals(f.Call(f.Me, "NET_FOR", data.Text(quantity)), net)
	}
}

func negativeQuantityIsRefused(f *sim.Frame) {
	trySales(f, func() {
		f.At("net_for")
		f.Call(f.Me, "NET_FOR", data.Text("-1"))
		f.At("cl_abap_unit_assert=>fail")
		f.Alert(sim.Alert{Title: "Critical Assertion Error: 'A negative quantity was priced'"})
	}, func(caught *data.Value) {
		f.At("cl_abap_unit_assert=>assert_char_cp")
		if !strings.HasSuffix(f.Call(caught, "GET_TEXT").Text(), "negative") {
			f.Alert(sim.Alert{Title: "Critical Assertion Error: 'NEGATIVE_QUANTITY_IS_REFUSED: ASSERT_CHAR_CP'"})
		}
	})
}

func netFor(f *sim.Frame) {
	quantity, net := f.Importing("IV_QUANTITY", data.Int), f.Returning("RV_NET", amountType)
	pricing, price := f.Local("LO_PRICING", pricingRef), f.Local("LS_PRICE", priceType)
	f.At("DATA(lo_pricing)")
	pricing.Assign(f.New(pricingClass))
	f.At("DATA(ls_price)")
	price.Assign(f.Call(pricing, priceItemMethod, data.New(itemType).With("QUANTITY", quantity.Text(), "PRICE", "10")))
	f.At("rv_net =")
	net.Assign(price.Field("NET"))
}

func orderTests(countsItems bool) sim.Script {
	return sim.Script{
		Type: "CLAS", Name: orderClass.Name, Include: "testclasses",
		Classes: []*data.Class{{Name: "LTC_ORDER", Within: orderClass.Name, Attributes: []data.Field{private("MO_ORDER", orderRef)}}},
		Routines: routines{
			"LTD_LIST_PRICE=>" + priceItemMethod: listPrice,
			"LTC_ORDER=>SETUP":                   setUpOrder,
			"LTC_ORDER=>TOTAL_ADDS_ALL_ITEMS":    totalAddsAllItems(countsItems),
			"LTC_ORDER=>OPEN_ORDER_IS_CANCELLED": openOrderIsCancelled,
		},
	}
}

func listPrice(f *sim.Frame) {
	item, price := f.Importing("IS_ITEM", itemType), f.Returning("RS_PRICE", priceType)
	f.At("rs_price-net =")
	price.Field("NET").SetNumber(item.Field("QUANTITY").Number() * item.Field("PRICE").Number())
}

func setUpOrder(f *sim.Frame) {
	f.At("mo_order =")
	items := data.New(itemsType)
	items.Append().With("QUANTITY", "2", "PRICE", "10")
	items.Append().With("QUANTITY", "1", "PRICE", "5")
	double := f.New(&data.Class{Name: "LTD_LIST_PRICE", Within: orderClass.Name})
	f.Me.Field("MO_ORDER").Assign(f.New(orderClass, data.New(headerType).With("STATUS", openStatus), items, double))
}

func totalAddsAllItems(countsItems bool) sim.Routine {
	return func(f *sim.Frame) {
		order := f.Me.Field("MO_ORDER")
		if countsItems {
			f.At(assertEquals)
			f.AssertEquals(data.Text(strconv.Itoa(len(f.Call(order, "PRICE_ITEMS").Parts))), "2")
		}
		f.At(assertEquals)
		f.AssertEquals(f.Call(order, "NET_TOTAL"), "25")
	}
}

func openOrderIsCancelled(f *sim.Frame) {
	order := f.Me.Field("MO_ORDER")
	f.At("mo_order->cancel")
	f.Call(order, "CANCEL")
	f.At(assertEquals)
	f.AssertEquals(order.Field("MS_HEADER").Field("STATUS"), cancelledStatus)
}
