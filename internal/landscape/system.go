package landscape

import (
	"context"
	"errors"
	"sync"
	"time"

	"sap-mcp/internal/config"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/store"
)

const logoffTimeout = 10 * time.Second

// System is one configured system.
type System struct {
	Config config.System

	options Options
	journal *store.Journal
	cache   *store.Cache
	epoch   *icf.Epoch
	users   sync.WaitGroup

	mu             sync.Mutex
	conn           *icf.Client // may come before live
	discoveredUser string
	live           *Services
}

// Connect returns the system's connection. It sends no request to SAP, unless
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
	if s.live == nil {
		s.live = newServices(settings, conn, s.journal, s.cache, s.options.StateDir)
	}
	return s.live, nil
}

func (s *System) connection() *Services {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live
}

func (s *System) close(ctx context.Context) error {
	if live := s.connection(); live != nil {
		live.Debugger.Retire() // calls that wait for stopped code would wait in vain
	}
	await(ctx, &s.users)
	live := s.connection()
	if live == nil {
		return s.hangUp(ctx)
	}
	// Even when the wait used up the time: a session left open holds its locks.
	ctx = context.WithoutCancel(ctx)
	debugging := live.Debugger.Close(ctx)
	ctx, cancel := context.WithTimeout(ctx, logoffTimeout)
	defer cancel()
	_ = live.gate.Close(ctx) // logging off frees what this could not
	return errors.Join(debugging, live.HTTP.Close(ctx))
}
