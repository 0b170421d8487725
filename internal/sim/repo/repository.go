// Package repo is the state that the simulator's areas share: the table of
// kinds, the objects with their addresses, and the database.
//
// Handlers work on immutable snapshots of objects, so reads hold no lock while
// they run. Changes take turns.
package repo

import (
	"sync"

	"sap-mcp/internal/sim/sqldb"
	"sap-mcp/internal/sim/web"
)

// Repository is what a system holds.
type Repository struct {
	*web.Server
	Objects *Store
	DB      *sqldb.DB
	// Changing makes each change one step. It also guards the locks and the transport requests.
	Changing sync.Mutex
}

// New returns a repository that holds nothing but the package $TMP.
func New(server *web.Server) *Repository {
	s := &Repository{Server: server, Objects: newStore(), DB: sqldb.New(server.Options().Client)}
	s.AddPackage(Package{Name: localPackage, Description: "Temporary Objects (never transported!)"})
	return s
}

// InTurn runs a handler while nothing else changes the system.
func (s *Repository) InTurn(handle web.Handler) web.Handler {
	return func(c *web.Call) (web.Reply, error) {
		s.Changing.Lock()
		defer s.Changing.Unlock()
		return handle(c)
	}
}
