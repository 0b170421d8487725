package icf_test

import (
	"net/http"
	"strings"
	"testing"

	"sap-mcp/internal/icf"
	"sap-mcp/internal/recordings"
	"sap-mcp/internal/sim"
)

// replay returns a client whose every request gets the same reply.
func replay(t *testing.T, status int, contentType string, body []byte) *icf.Client {
	t.Helper()
	return connect(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}))
}

func TestRecordedExceptions(t *testing.T) {
	t.Parallel()
	type facts struct {
		status             int
		kind, key, message string
		variables          [4]string
	}
	for name, want := range map[string]facts{
		"data-preview/unknown-table-400.xml": {400, "ExceptionDataPreviewGeneral", "ADT_DATAPREVIEW_MSG 022",
			"Cannot find 'DOES_NOT_EXIST'", [4]string{"DOES_NOT_EXIST"}},
		"data-preview/wrong-accept-406.xml": {
			406, "ExceptionResourceNotAcceptable", "",
			"The message content is not acceptable. Accepted content types: application/vnd.sap.adt.datapreview.table.v1+xml", [4]string{},
		},
		"debugger/listener-none-404.xml":             {404, "ExceptionResourceNotFound", "", "Resource   does not exist.", [4]string{}},
		"debugger/step-after-debuggee-ended-500.xml": {500, "AdiFailed", "TPDAPI 021", "Debuggee session stopped", [4]string{}},
		"debugger/terminate-debuggee-500.xml":        {500, "AdiFailed", "SY 530", "An exception was raised", [4]string{}},
		"dumps/detail-not-found-404.xml":             {404, "notFound", "SY 530", "An exception was raised", [4]string{}},
		"errors/object-not-found-404.xml":            {404, "ExceptionResourceNotFound", "", "", [4]string{}},
		"errors/parameter-missing-400.xml": {400, "ExceptionParameterNotFound", "SADT_RESOURCE 017",
			"Parameter classname could not be found.", [4]string{"classname"}},
		"errors/resource-missing-on-750-404.xml": {404, "ExceptionResourceNotFound", "",
			"Resource  /sap/bc/adt/ddic/tables/T000/source/main does not exist.", [4]string{}},
		"errors/uri-mapping-500.xml": {500, "uriMappingError", "", "No URI-Mapping defined for URI", [4]string{}},
		"locks/held-by-user-403.xml": {
			403, "ExceptionResourceNoAccess", "EU 510",
			"User DEVELOPER is currently editing ZARC1_BAT1_MNW93T2K", [4]string{"DEVELOPER", "ZARC1_BAT1_MNW93T2K"},
		},
		"locks/invalid-handle-423.xml": {
			423, "ExceptionResourceInvalidLockHandle", "SADT_RESOURCE 026",
			"Resource INCLUDE Z_ADTPY_ERR is not locked (invalid lock handle: WRONGHANDLE)",
			[4]string{"INCLUDE", "Z_ADTPY_ERR", "WRONGHANDLE"},
		},
		"transports/request-not-found-400.xml": {400, "ADT_TM_COMMON_EXCEPTION", "",
			"Task/request A4HK900119 does not exist in system A4H", [4]string{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := as[*icf.SAPError](t, try(t, replay(t, want.status, "application/xml", recordings.Read(t, name)), read))
			key := strings.TrimSpace(e.MessageClass + " " + e.MessageNumber)
			equal(t, "error", facts{e.Status, e.Type, key, e.Message, e.Variables}, want)
			equal(t, "short dump", e.ShortDump, false)
			says(t, e, want.message, want.kind, want.key)
			omits(t, e, "<", "I::000")
		})
	}
}

func TestLongTextAndPropertiesAreKept(t *testing.T) {
	t.Parallel()
	locked := as[*icf.SAPError](t, try(t, replay(t, 403, "application/xml", recordings.Read(t, "locks/held-by-user-403.xml")), read))
	start, _, _ := strings.Cut(locked.LongText, "\nThis object")
	equal(t, "long text", start, "Diagnosis\nYou attempted to change a Workbench object.\nSystem Response")

	ended := as[*icf.SAPError](t,
		try(t, replay(t, 500, "application/xml", recordings.Read(t, "debugger/step-after-debuggee-ended-500.xml")), read))
	equal(t, "cause", ended.Properties["previous1ExceptionClassName"], "CX_TPDAPI_DEBUGGEE_ENDED")
}

func TestRecordedShortDump(t *testing.T) {
	t.Parallel()
	e := as[*icf.SAPError](t, try(t, replay(t, 500, "text/html", recordings.Read(t, "classrun/short-dump-500.html")), read))
	equal(t, "short dump", e.ShortDump, true)
	equal(t, "message", e.Message, "500 Internal Server Error; "+
		"Division by 0 (type I or INT8) (Message 20260924131739sapexample_A4H_00 DEVELOPER 001); Server time: 2026-09-24 13:17:39")
	says(t, e, "ST22")
}

func TestRecordedMissingEndpoint(t *testing.T) {
	t.Parallel()
	e := as[*icf.SAPError](t, try(t, replay(t, 404, "text/plain", recordings.Read(t, "errors/no-suitable-resource-404.txt")), read))
	equal(t, "text", e.Error(), "No suitable resource found (HTTP 404)")
	equal(t, "service inactive", e.ServiceInactive, false)
}

func TestRecordedLogonPage(t *testing.T) {
	t.Parallel()
	for status, reason := range map[int]icf.LogonReason{401: icf.PasswordRefused, 403: icf.LogonPage, 200: icf.LogonPage} {
		client := replay(t, status, "text/html", recordings.Read(t, "errors/logon-failed-401.html"))
		e := as[*icf.LogonError](t, try(t, client, read))
		equal(t, "error", *e, icf.LogonError{Reason: reason, User: "DEVELOPER", Detail: "Logon failed"})
		equal(t, "state", client.State().Logon, icf.Refused)
	}
}

func TestRecordedSessionTimeout(t *testing.T) {
	t.Parallel()
	timedOut := sim.Fault{Times: 1, Status: 400, Header: html(), Body: string(recordings.Read(t, "errors/session-timed-out-400.txt"))}
	system := start(t, sim.Options{})
	client := system.loggedOn(t)

	system.Inject(timedOut)
	do(t, client, read)
	equal(t, "logons", system.Stats().Logons, 1)

	session := client.NewSession()
	do(t, session, read)
	system.Inject(timedOut)
	is(t, try(t, session, change), icf.ErrContextGone)
}

func TestInactiveServiceIsNamed(t *testing.T) {
	t.Parallel()
	each(t, kinds, func(t *testing.T, req icf.Request) {
		system := start(t, sim.Options{ServiceInactive: true})
		client := connect(t, system.url)
		e := as[*icf.SAPError](t, try(t, client, req))
		equal(t, "service inactive", e.ServiceInactive, true)
		says(t, e, "/sap/bc/adt activated in SICF")
		equal(t, "requests", system.Stats().Requests, 1)
		equal(t, "state", client.State().Logon, icf.NotLoggedOn)
	})
}

func TestOddErrorBodiesGiveReadableText(t *testing.T) {
	t.Parallel()
	type reply struct{ contentType, body, want string }
	each(t, map[string]reply{
		"empty": {"text/plain", "",
			"SAP answered Internal Server Error and gave no reason (HTTP 500). ST22 and SM21 may show the cause"},
		"long":          {"text/plain", strings.Repeat("ä", 5000), strings.Repeat("ä", 1000) + "… (HTTP 500)"},
		"invalid UTF-8": {"text/plain", "a\xffb", "a\uFFFDb (HTTP 500)"},
		"Windows page":  {"text/html; charset=windows-1252", "<HTML><SCRIPT>x()</SCRIPT><P>Ung\xfcltig</P>", "Ungültig (HTTP 500)"},
		"other root":    {"application/xml", "<ExceptionText><message>No way</message></ExceptionText>", "No way (HTTP 500)"},
	}, func(t *testing.T, r reply) {
		equal(t, "text", as[*icf.SAPError](t, try(t, replay(t, 500, r.contentType, []byte(r.body)), read)).Error(), r.want)
	})
}

func TestPagesAreToldFromSourceByContentType(t *testing.T) {
	t.Parallel()
	const form = `<html><title>Logon failed</title><form name="logonForm"><input name="sap-user"></form></html>`
	equal(t, "source", string(do(t, replay(t, 200, "text/plain", []byte(form)), read).Body), form)

	const page = "<html><title>Portal</title>Welcome</html>"
	client := replay(t, 200, "text/html", []byte(page))
	e := as[*icf.LogonError](t, try(t, client, read))
	equal(t, "error", *e, icf.LogonError{Reason: icf.UnexpectedPage, User: "DEVELOPER", Detail: "Portal"})
	equal(t, "page on request", string(do(t, client, icf.Request{Path: graphPath, Accept: "text/html"}).Body), page)
}
