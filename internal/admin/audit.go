package admin

import (
	"errors"
	"net/http"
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

// logged puts a release in the audit log. It goes ahead without its lines, or locks and stopped code would stay.
func (a *Admin) logged(what string, release sapWork) sapWork {
	return func(r *http.Request, live landscape.Live) (any, error) {
		call := pageCall(live, strings.TrimSpace(r.PathValue("object")+" "+what))
		beginErr := a.systems.Audit().Begin(&call)
		reply, err := release(r, live)
		call.Duration = time.Since(call.Time)
		if err != nil {
			call.Outcome = "failed"
		}
		if err := errors.Join(beginErr, a.systems.Audit().Record(call)); err != nil {
			a.options.Logger.Error("writing the audit log failed", "error", err)
		}
		return reply, err
	}
}
