package adt

import (
	"testing"

	"sap-mcp/internal/adt/adttest"
)

// cannedSystem is a client together with the server that answers it.
type cannedSystem struct {
	*Client
	server *adttest.System
}

func newCannedSystem(t *testing.T, replies ...adttest.Reply) cannedSystem {
	t.Helper()
	server := adttest.NewSystem(t, replies...)
	return cannedSystem{NewClient(server.Conn, "DEV"), server}
}
