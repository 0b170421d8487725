package soak_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sap-mcp/internal/sim"
)

// rosters are programs that only sets change. Each has a line for each client, to which that client's sets add marks.
var rosters = []string{"ZROSTER_A", "ZROSTER_B", "ZROSTER_C"}

func (s *system) addRosters(t *testing.T, writers int) {
	for _, name := range rosters {
		text := "REPORT " + name + ".\n"
		for writer := range writers {
			text += fmt.Sprintf("* client %d:.\n", writer)
		}
		must(t, s.sap.AddObject(sim.Object{Type: "PROG", Name: name, Package: ledgerPackage, Sources: map[string]string{"main": text}}))
	}
}

// rosterLine is a client's line in the newest text of a roster.
func (c *client) rosterLine(s *system, name string) string {
	draft, _ := s.sap.Source("PROG", name, "main", sim.Inactive)
	active, _ := s.sap.Source("PROG", name, "main", sim.Active)
	start := fmt.Sprintf("client %d:", c.writer)
	_, rest, _ := strings.Cut(cmp.Or(draft, active), start)
	return start + rest[:strings.Index(rest, ".")+1]
}

// applySet changes two rosters, in either order, so that the sets of clients overlap in every way. One in four is broken.
func (c *client) applySet(s *system) {
	before, mark := map[string]string{}, fmt.Sprintf(" %x.", c.random.Uint32())
	var changes []args
	for _, i := range c.random.Perm(len(rosters))[:2] {
		name := rosters[i]
		before[name] = c.rosterLine(s, name)
		changes = append(changes, args{"object_type": "PROG", "name": name, "old_string": before[name],
			"new_string": fmt.Sprintf("client %d:%s", c.writer, mark)})
	}
	broken := c.random.IntN(4) == 0
	if broken {
		changes[1]["new_string"] = fmt.Sprint(changes[1]["new_string"], "\nIF 1 = 2.")
	}
	a := c.on(s, "ApplyChanges", args{"changes": changes})
	if open := openSet.FindStringSubmatch(a.text()); open != nil {
		c.on(s, "UndoChange", args{"id": open[1]})
	}
	a.excused = a.excused || broken
	applied := c.ok(a, "Changed 2 objects")
	for name, line := range before {
		switch now := c.rosterLine(s, name); {
		case applied && !strings.HasSuffix(now, mark):
			c.fault(a, errors.New(name+" lacks the change: "+now))
		case holdsNone.MatchString(a.text()) && strings.HasSuffix(now, mark):
			c.fault(a, errors.New(name+" had "+line+" and has "+now))
		}
	}
}
