package soak_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sap-mcp/internal/admin"
	"sap-mcp/internal/config"
	"sap-mcp/internal/sim"
	"sap-mcp/internal/store"
)

const killWriters = 4

// victim is an installation whose server is killed again and again, and what that server has acknowledged.
type victim struct {
	installation
	t       *testing.T
	system  *system
	clients []*client
	tally   *tally

	mu    sync.Mutex
	lines []string // of acknowledged edits

	// The admin page counts up the timeout of the dead system.
	savedTimeout, sentTimeout int
}

func TestKilledServerLosesNothing(t *testing.T) {
	kills := 4
	if *long {
		kills = 40
	}
	v := &victim{installation: newInstallation(t), t: t, system: newSystem(t, 0, calm, 8, killWriters), tally: newTally(), savedTimeout: 1, sentTimeout: 1}
	for writer := range killWriters {
		v.clients = append(v.clients, newClient(t, writer, v.tally))
	}
	configure(t, v.file, []*system{v.system})

	random := rand.New(rand.NewPCG(*seed, 0))
	for range kills {
		v.workUntilKilled(1+random.Int64N(300), time.Duration(random.IntN(3000))*time.Microsecond)
		v.system.endSessions()
		v.checkJournal()
		v.checkAuditLog()
		v.checkSystemsFile()
		v.checkRestart()
		if t.Failed() {
			break
		}
	}
	t.Logf("seed %d: %d kills, %d acknowledged edits, %d saves of systems.json", *seed, kills, len(v.lines), v.savedTimeout-1)
}

// workUntilKilled kills the server a moment after SAP has got so many requests from it.
func (v *victim) workUntilKilled(requests int64, moment time.Duration) {
	server, doomed := v.start(v.t), new(atomic.Bool)
	token, err := admin.LoadToken(v.t.Context(), v.state)
	must(v.t, err)
	var seen atomic.Int64
	v.system.arrived.Store(new(func() {
		if seen.Add(1) == requests {
			doomed.Store(true)
			time.AfterFunc(moment, func() { _ = server.command.Process.Kill() })
		}
	}))
	for _, c := range v.clients {
		defer c.connect(server)()
	}

	ended := make(chan struct{})
	var working sync.WaitGroup
	repeat := func(work func()) {
		working.Go(func() {
			for !v.t.Failed() {
				select {
				case <-ended:
					return
				default:
					work()
				}
			}
			_ = server.command.Process.Kill()
		})
	}
	for _, c := range v.clients {
		c.doomed = doomed
		repeat(func() { v.editAndRead(c) })
	}
	repeat(func() {
		if err := v.saveSystem(server, token); err != nil && !doomed.Load() {
			v.t.Error(err)
		}
	})
	err = server.command.Wait()
	close(ended)
	working.Wait()
	if !doomed.Load() {
		v.t.Fatalf("the server ended early with %v:\n%s", err, &server.log)
	}
}

func (v *victim) editAndRead(c *client) {
	if line := c.editAsColleague(pick(c, v.system.foreign), pick(c, v.system.ledgers)); line != "" {
		v.mu.Lock()
		v.lines = append(v.lines, line)
		v.mu.Unlock()
	}
	if c.random.IntN(3) == 0 {
		c.search(v.system, c.writer)
	}
}

func (v *victim) saveSystem(server *process, token admin.Token) error {
	v.sentTimeout++
	body := strings.NewReader(fmt.Sprintf(`{"timeout": %d}`, v.sentTimeout))
	request, err := http.NewRequestWithContext(v.t.Context(), http.MethodPut, server.base+"/api/systems/"+deadName, body)
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token.Reveal()}, "Content-Type": {"application/json"}}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("saving a system: %s", reply.Status)
	}
	v.savedTimeout = v.sentTimeout
	return nil
}

// endSessions does what SAP's time-out does to the sessions of a dead process, once their last requests are through.
func (s *system) endSessions() {
	s.arrived.Store(nil)
	for s.connections.Load() > 0 {
		time.Sleep(time.Millisecond)
	}
	s.sap.ExpireSessions()
}

// checkJournal wants every acknowledged edit as done, and every edit that reached SAP at least as begun.
func (v *victim) checkJournal() {
	journal := store.NewJournal(v.state)
	defer journal.Close()
	changes, err := journal.List(v.t.Context(), store.Filter{})
	must(v.t, err)
	outcomes := map[string]store.Outcome{}
	for _, listed := range changes {
		change, err := journal.Get(v.t.Context(), listed.ID)
		must(v.t, err)
		for _, line := range ledgerLine.FindAllString(*change.Parts[0].After, -1) {
			if !strings.Contains(*change.Parts[0].Before, line) {
				outcomes[line] = change.Outcome
			}
		}
	}
	for _, line := range v.lines {
		if outcomes[line] != store.Done {
			v.t.Errorf("the journal has the acknowledged %q as %q", line, outcomes[line])
		}
	}
	for _, l := range v.system.ledgers {
		values, err := l.inSAP(sim.Inactive)
		must(v.t, err)
		for writer, value := range values {
			if line := l.line(writer, value); value > 0 && (outcomes[line] == "" || outcomes[line] == store.Failed) {
				v.t.Errorf("SAP holds %q, which the journal has as %q", line, outcomes[line])
			}
		}
	}
	if len(changes) > 0 {
		v.checkDatabase()
	}
}

func (v *victim) checkDatabase() {
	db, err := sql.Open("sqlite", filepath.Join(v.state, "journal.db"))
	must(v.t, err)
	defer db.Close()
	var verdict string
	must(v.t, db.QueryRowContext(v.t.Context(), "PRAGMA integrity_check").Scan(&verdict))
	if verdict != "ok" {
		v.t.Errorf("the journal is damaged: %s", verdict)
	}
}

func (v *victim) checkAuditLog() {
	calls, err := store.NewAudit(v.state).Recent(int(v.tally.calls.Load()))
	must(v.t, err)
	for tool, counted := range v.tally.tools {
		logged := slices.DeleteFunc(slices.Clone(calls), func(c store.Call) bool { return c.Tool != tool || c.Outcome != "ok" })
		if len(logged) < counted.outcomes[succeeded] {
			v.t.Errorf("the audit log has %d of the %d answered calls of %s", len(logged), counted.outcomes[succeeded], tool)
		}
	}
}

func (v *victim) checkSystemsFile() {
	systems, err := config.Load(v.file)
	must(v.t, err)
	content, err := os.ReadFile(v.file)
	must(v.t, err)
	var stored configuration
	must(v.t, json.Unmarshal(content, &stored))
	timeout := stored.Systems[deadName].Timeout
	if len(systems) != 2 || timeout < v.savedTimeout || timeout > v.sentTimeout {
		v.t.Errorf("after timeout %d was saved and %d sent, the file holds:\n%s", v.savedTimeout, v.sentTimeout, content)
	}
	v.savedTimeout = timeout
}

// checkRestart reads everything through the cache that the dead process left, and edits on.
func (v *victim) checkRestart() {
	server, c := v.start(v.t), v.clients[0]
	c.doomed = new(atomic.Bool)
	disconnect := c.connect(server)
	for _, l := range v.system.all() {
		must(v.t, l.checkSAP())
		values, err := l.inSAP(sim.Inactive)
		must(v.t, err)
		for writer, value := range values {
			l.acknowledge(sim.Inactive, writer, value)
		}
	}
	for writer := range killWriters {
		c.search(v.system, writer)
	}
	for _, l := range v.system.all() {
		c.read(l, sim.Inactive)
	}
	v.editAndRead(c)
	disconnect()
	server.stop(v.t)
	v.system.awaitRest(v.t, 0)

	// A copy of systems.json would keep its passwords for good.
	files, err := filepath.Glob(filepath.Join(filepath.Dir(v.file), "*"))
	if err != nil || len(files) != 1 {
		v.t.Errorf("beside systems.json are left: %v, %v", files, err)
	}
}
