package landscape

import (
	"context"
	"errors"
	"sync"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/panics"
)

const logoffTimeout = 10 * time.Second

// Caller is the person on whose behalf a call is made.
type Caller string

// LocalUser is the person who runs the program.
const LocalUser Caller = ""

// System is a configured system as one caller uses it. Its logon, connections,
// cached sources, locks and debugger are that caller's alone.
type System struct {
	Config config.System

	caller Caller
	shared *shared
	users  sync.WaitGroup

	mu             sync.Mutex
	conn           *icf.Client // may come before the services
	discoveredUser string
	services       *Services
}

// Connect returns the caller's services. It sends no request to SAP, unless
// only a logon can tell the user's name.
func (s *System) Connect(ctx context.Context) (*Services, error) {
	conn, err := s.Dial(ctx)
	if err == nil && s.User() == "" {
		err = conn.LogOn(ctx)
	}
	if err != nil {
		return nil, err
	}
	settings := s.Settings()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.services == nil {
		s.services = newServices(settings, conn, s.shared.journal, s.shared.cache.For(string(s.caller)), s.shared.options.StateDir)
	}
	return s.services, nil
}

// connected returns nil before the first Connect.
func (s *System) connected() *Services {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.services
}

func (s *System) close(ctx context.Context) error {
	if services := s.connected(); services != nil {
		services.Debugger.Retire() // calls that wait for stopped code would wait in vain
	}
	panics.Wait(ctx, s.users.Wait)
	conn, services := s.dialled(), s.connected()
	if conn == nil {
		return nil
	}
	// Even when the wait used up the time: a session left open holds its locks.
	ctx = context.WithoutCancel(ctx)
	var debugging error
	if services != nil {
		debugging = services.Debugger.Close(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, logoffTimeout)
	defer cancel()
	if services != nil {
		_ = services.gate.Close(ctx) // logging off frees what this could not
	}
	return errors.Join(debugging, conn.Close(ctx))
}
