package impact

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sap-mcp/internal/parallel"
)

// Node is a unit in a tree.
type Node struct {
	Unit
	Parent int // the index of the node from which it was first reached
	Depth  int
	// Relation says how it is related to its parent, unless by a call.
	Relation Relation
	Test     bool
	// Entry says how it is started from outside, if it is.
	Entry string

	final bool // nothing follows from it
}

// Tree holds each unit once, at its least depth. The roots come first and the others in the order of their depth,
// and nodes are only ever added at the end, so a count of nodes tells where to go on.
type Tree struct {
	Nodes []Node
	// Repeats counts the links to units that the tree already had, cycles among them.
	Repeats int
	// Gaps are the nodes whose relations are known in part or not at all.
	Gaps []Gap
	// NoTables is why the tree rests on the where-used list where a table would have told more.
	NoTables error

	direction Direction
	depth     int
	followed  int // the nodes before this one have their children
}

// Gap is a failure to follow a unit.
type Gap struct {
	Unit
	Cause error
}

// links is what following one unit yields.
type links struct {
	nodes         []Node
	gap, noTables error
}

func (t *Tree) isOpen(n Node) bool { return !n.final && n.Depth < t.depth }

// Open counts the nodes that are yet to be followed.
func (t *Tree) Open() int { return len(t.Select(t.followed, t.isOpen)) }

// AtLimit counts the nodes that only their depth keeps from being followed.
func (t *Tree) AtLimit() int {
	return len(t.Select(0, func(n Node) bool { return !n.final && n.Depth == t.depth }))
}

// Select lists the wanted nodes from an index on.
func (t *Tree) Select(from int, wanted func(Node) bool) []Node {
	return slices.DeleteFunc(slices.Clone(t.Nodes[from:]), func(n Node) bool { return !wanted(n) })
}

// Bound limits the work of one call. Each unit costs SAP a where-used search or a few queries.
type Bound struct {
	Units    int
	Deadline time.Time
}

// inFlight is how many units are followed side by side. The connection bounds their requests.
const inFlight = 32

// grow follows open nodes, a level at a time, until the bound. It follows at least one, so that each call makes headway.
// Nodes that only restore the first `known` ones are not counted.
func (r *reading) grow(ctx context.Context, t *Tree, bound Bound, known int) error {
	follow := map[Direction]func(context.Context, Node) links{Callers: r.callers, Callees: r.callees, Hierarchy: r.relatives}[t.direction]
	seen := map[Unit]bool{}
	for _, n := range t.Nodes {
		seen[n.Unit] = true
	}
	for t.Open() > 0 {
		level := slices.Clone(t.Nodes[t.followed:])
		for found, err := range parallel.ReadAhead(ctx, level, inFlight, func(ctx context.Context, n Node) (links, error) {
			if !t.isOpen(n) {
				return links{}, nil
			}
			return follow(ctx, n), ctx.Err()
		}) {
			if err != nil {
				return err
			}
			wasOpen := t.isOpen(t.Nodes[t.followed])
			if wasOpen && len(t.Nodes) > known {
				bound.Units--
			}
			t.adopt(found, seen)
			if wasOpen && (bound.Units <= 0 || time.Now().After(bound.Deadline)) {
				return nil
			}
		}
	}
	return nil
}

// adopt gives the next node its children, in an order that does not depend on SAP's.
func (t *Tree) adopt(found links, seen map[Unit]bool) {
	parent := t.Nodes[t.followed]
	slices.SortFunc(found.nodes, func(a, b Node) int {
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.String(), b.String()))
	})
	for _, n := range slices.CompactFunc(found.nodes, func(a, b Node) bool { return a.Unit == b.Unit }) {
		if seen[n.Unit] {
			t.Repeats++
			continue
		}
		seen[n.Unit] = true
		n.Parent, n.Depth = t.followed, parent.Depth+1
		t.Nodes = append(t.Nodes, n)
	}
	if found.gap != nil {
		t.Gaps = append(t.Gaps, Gap{parent.Unit, found.gap})
	}
	t.NoTables = cmp.Or(t.NoTables, found.noTables)
	t.followed++
}

// CallersOf follows the callers of several units at once.
func (a *Analyzer) CallersOf(ctx context.Context, units []Unit, depth int, bound Bound) (*Tree, error) {
	t := &Tree{direction: Callers, depth: depth}
	for _, u := range units {
		t.Nodes = append(t.Nodes, Node{Unit: u})
	}
	return t, (&reading{Analyzer: a, skipEntries: true}).grow(ctx, t, bound, 0)
}
