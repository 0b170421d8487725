package change

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"sap-mcp/internal/object"
)

// queues let the changes of one object take turns, where SAP would refuse the
// second lock. The parts of a function group share the group's queue.
type queues struct {
	mu   sync.Mutex
	busy map[object.Object]*queue
}

type queue struct {
	turn  chan struct{}
	users int
}

// enter waits for the turn of all objects, in one fixed order so that two
// callers cannot block each other.
func (q *queues) enter(ctx context.Context, objects ...object.Object) (leave func(), err error) {
	owners := make([]object.Object, len(objects))
	for i, object := range objects {
		owners[i] = object.Owner()
	}
	slices.SortFunc(owners, func(a, b object.Object) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name)) })

	var entered []object.Object
	leave = func() {
		for _, owner := range entered {
			<-q.count(owner, -1).turn
		}
	}
	for _, owner := range slices.Compact(owners) {
		select {
		case q.count(owner, +1).turn <- struct{}{}:
			entered = append(entered, owner)
		case <-ctx.Done():
			q.count(owner, -1)
			leave()
			return nil, context.Cause(ctx)
		}
	}
	return leave, nil
}

// count adds to the users of a queue, which exists only while it has some.
func (q *queues) count(owner object.Object, delta int) *queue {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.busy == nil {
		q.busy = map[object.Object]*queue{}
	}
	line := cmp.Or(q.busy[owner], &queue{turn: make(chan struct{}, 1)})
	if line.users += delta; line.users == 0 {
		delete(q.busy, owner)
	} else {
		q.busy[owner] = line
	}
	return line
}
