package admin

import (
	"strings"
	"time"

	"sap-mcp/internal/landscape"
	"sap-mcp/internal/store"
)

// pageCall describes something that the page does in SAP, for the audit log.
func pageCall(live landscape.Live, object string) store.Call {
	return store.Call{
		Time: time.Now(), System: live.Config.Name, User: strings.ToUpper(live.User()), Tool: undoTool, Object: object, Outcome: "ok",
	}
}
