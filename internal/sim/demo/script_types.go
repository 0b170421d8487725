package demo

import "sap-mcp/internal/sim/data"

func field(name string, t *data.Type) data.Field { return data.Field{Name: name, Type: t} }

func private(name string, t *data.Type) data.Field {
	return data.Field{Name: name, Type: t, Private: true}
}

var (
	amountType   = data.Packed("TY_AMOUNT", 8, 2)
	percentType  = data.Packed("TY_PERCENT", 3, 1)
	flagType     = data.Char("ABAP_BOOL", 1)
	clientType   = data.Char("MANDT", 3)
	companyType  = data.Char("BUKRS", 4)
	currencyType = data.Char("WAERS", 5)
	orderIDType  = data.Numc("ZSALES_ORDER-ORDER_ID", 10)
	customerType = data.Numc("ZSALES_CUSTOMER-CUSTOMER_ID", 10)
	nameType     = data.Char("ZSALES_CUSTOMER-NAME", 40)
	statusType   = data.Char("ZSALES_ORDER-STATUS", 1)
	positionType = data.Numc("ZSALES_ITEM-POSNR", 6)
	materialType = data.Char("ZSALES_ITEM-MATERIAL", 18)

	headerType = data.Structure("ZSALES_ORDER",
		field("CLIENT", clientType), field("ORDER_ID", orderIDType), field("BUKRS", companyType), field("CUSTOMER_ID", customerType),
		field("ORDER_DATE", data.Date), field("STATUS", statusType), field("NET_AMOUNT", amountType), field("CURRENCY", currencyType))
	itemType = data.Structure("ZSALES_ITEM",
		field("CLIENT", clientType), field("ORDER_ID", orderIDType), field("POSNR", positionType), field("MATERIAL", materialType),
		field("QUANTITY", data.Int), field("PRICE", amountType), field("FREIGHT", amountType), field("CURRENCY", currencyType))
	priceType = data.Structure("ZSALES_S_PRICE",
		field("POSNR", positionType), field("MATERIAL", materialType), field("GROSS", amountType), field("DISCOUNT", amountType),
		field("NET", amountType), field("UNIT_COST", amountType), field("CURRENCY", currencyType))
	itemsType  = data.Table("TY_ITEMS", itemType)
	pricesType = data.Table("TY_PRICES", priceType)

	pricingRef = data.Ref("ZIF_SALES_PRICING")
	orderRef   = data.Ref("ZCL_SALES_ORDER")
	errorRef   = data.Ref("ZCX_SALES_ERROR")
	consoleRef = data.Ref("IF_OO_ADT_CLASSRUN_OUT")

	errorClass = &data.Class{
		Name: "ZCX_SALES_ERROR", Exception: []string{"CX_STATIC_CHECK", "CX_ROOT"}, Attributes: []data.Field{field("MV_REASON", data.String)},
	}
	pricingClass = &data.Class{Name: "ZCL_SALES_PRICING", Attributes: []data.Field{
		{Name: "C_MAX_DISCOUNT", Type: percentType, Constant: "15"},
		private("MV_CUSTOMER_DISCOUNT", percentType), private("MO_SCALE", data.Ref("LCL_VOLUME_SCALE")),
	}}
	scaleClass = &data.Class{Name: "LCL_VOLUME_SCALE", Within: "ZCL_SALES_PRICING"}
	orderClass = &data.Class{Name: "ZCL_SALES_ORDER", Attributes: []data.Field{
		field("MS_HEADER", headerType), private("MT_ITEMS", itemsType), private("MO_PRICING", pricingRef),
	}}
	statusClass = &data.Class{Name: "LCL_STATUS_RULES", Within: "ZCL_SALES_ORDER"}
	taxClass    = &data.Class{Name: "/ACME/CL_SALES_TAX_CALCULATION"}
)

const (
	priceItemMethod = "ZIF_SALES_PRICING~PRICE_ITEM"
	openStatus      = "O"
	cancelledStatus = "C"
)
