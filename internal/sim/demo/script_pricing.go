package demo

import (
	"sap-mcp/internal/sim"
	"sap-mcp/internal/sim/data"
)

var guardedDivision = fix{
	change:   `the division in UNIT_COST between "IF iv_quantity <> 0." and "ENDIF."`,
	edits:    []string{"rv_cost = iv_net / iv_quantity.", "IF iv_quantity <> 0. rv_cost = iv_net / iv_quantity. ENDIF."},
	routines: routines{"ZCL_SALES_PRICING=>UNIT_COST": unitCost(true)},
}

var discountFromHundred = fix{
	change:   `"iv_quantity >= 100" for "iv_quantity > 100"`,
	edits:    []string{"> 100", ">= 100"},
	routines: scaleRoutines(100),
}

func pricingRoutines(capped bool) routines {
	return routines{
		"ZCL_SALES_PRICING=>FOR_CUSTOMER":       forCustomer,
		"ZCL_SALES_PRICING=>CONSTRUCTOR":        constructPricing,
		"ZCL_SALES_PRICING=>" + priceItemMethod: priceItem,
		"ZCL_SALES_PRICING=>DISCOUNT_PERCENT":   discountPercent(capped),
		"ZCL_SALES_PRICING=>UNIT_COST":          unitCost(false),
	}
}

func forCustomer(f *sim.Frame) {
	customer, pricing := f.Importing("IV_CUSTOMER_ID", customerType), f.Returning("RO_PRICING", pricingRef)
	discount := f.Local("LV_DISCOUNT", percentType)
	f.At("SELECT")
	f.Select(discount, "ZSALES_CUSTOMER", "SELECT discount FROM zsales_customer WHERE customer_id = "+sim.Literal(customer))
	f.At("ro_pricing =")
	pricing.Assign(f.New(pricingClass, discount))
}

func constructPricing(f *sim.Frame) {
	discount := f.Importing("IV_CUSTOMER_DISCOUNT", percentType)
	f.At("mv_customer_discount =")
	f.Me.Field("MV_CUSTOMER_DISCOUNT").Assign(discount)
	f.At("mo_scale =")
	f.Me.Field("MO_SCALE").Assign(f.New(scaleClass))
}

func priceItem(f *sim.Frame) {
	item, price := f.Importing("IS_ITEM", itemType), f.Returning("RS_PRICE", priceType)
	percent := f.Local("LV_PERCENT", percentType)
	quantity, gross, discount, net := item.Field("QUANTITY"), price.Field("GROSS"), price.Field("DISCOUNT"), price.Field("NET")
	f.At("IF")
	if quantity.Number() < 0 {
		raiseSalesError(f, "The quantity of "+item.Field("MATERIAL").Text()+" is negative")
	}
	f.At("ENDIF")
	f.At("DATA(lv_percent)")
	percent.Assign(f.Call(f.Me, "DISCOUNT_PERCENT", quantity))
	f.At("rs_price =")
	price.Assign(data.New(priceType).Assign(item))
	f.At("rs_price-gross")
	gross.SetNumber(quantity.Number() * item.Field("PRICE").Number())
	f.At("rs_price-discount")
	discount.SetNumber(gross.Number() * percent.Number() / 100)
	f.At("rs_price-net")
	net.SetNumber(gross.Number() - discount.Number() + item.Field("FREIGHT").Number())
	f.At("rs_price-unit_cost")
	price.Field("UNIT_COST").Assign(f.Call(f.Me, "UNIT_COST", net, quantity))
}

func discountPercent(capped bool) sim.Routine {
	return func(f *sim.Frame) {
		quantity, percent := f.Importing("IV_QUANTITY", data.Int), f.Returning("RV_PERCENT", percentType)
		f.At("rv_percent = mv_customer_discount")
		byVolume := f.Call(f.Me.Field("MO_SCALE"), "PERCENT_FOR", quantity)
		percent.SetNumber(f.Me.Field("MV_CUSTOMER_DISCOUNT").Number() + byVolume.Number())
		if capped {
			f.At("rv_percent = nmin")
			percent.SetNumber(min(percent.Number(), f.Me.Field("C_MAX_DISCOUNT").Number()))
		}
	}
}

func unitCost(guarded bool) sim.Routine {
	return func(f *sim.Frame) {
		net, quantity := f.Importing("IV_NET", amountType), f.Importing("IV_QUANTITY", data.Int)
		cost := f.Returning("RV_COST", amountType)
		divide := func() {
			f.At("rv_cost =")
			cost.SetNumber(quotient(f, net.Number(), quantity.Number()))
		}
		if !guarded {
			divide()
			return
		}
		f.At("IF")
		if quantity.Number() != 0 {
			divide()
		}
		f.At("ENDIF")
	}
}

// quotient divides packed numbers. In ABAP, zero by zero is zero.
func quotient(f *sim.Frame, dividend, divisor float64) float64 {
	if dividend == 0 {
		return 0
	}
	if divisor == 0 {
		f.Fail(divisionByZero)
	}
	return dividend / divisor
}

var divisionByZero = sim.Dump{
	Error: "BCD_ZERODIVIDE", Exception: "CX_SY_ZERODIVIDE", ShortText: "Division by zero",
	Analysis: "The program tried to divide by zero.",
}

func scaleRoutines(tenPercentFrom float64) routines {
	return routines{"LCL_VOLUME_SCALE=>PERCENT_FOR": func(f *sim.Frame) {
		quantity, percent := f.Importing("IV_QUANTITY", data.Int), f.Returning("RV_PERCENT", percentType)
		f.At("rv_percent =")
		switch {
		case quantity.Number() >= tenPercentFrom:
			percent.SetNumber(10)
		case quantity.Number() >= 10:
			percent.SetNumber(5)
		default:
			percent.SetNumber(0)
		}
	}}
}

func taxOn(f *sim.Frame) {
	net, country := f.Importing("IV_NET", amountType), f.Importing("IV_COUNTRY", data.Char("LAND1", 3))
	tax, percent := f.Returning("RV_TAX", amountType), f.Local("LV_PERCENT", data.Int)
	f.At("DATA(lv_percent)")
	percent.SetNumber(map[string]float64{"DE": 19, "AT": 20, "GB": 20}[country.Text()])
	f.At("rv_tax =")
	tax.SetNumber(net.Number() * percent.Number() / 100)
}
