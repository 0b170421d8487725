package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The states of a transport request or task.
const (
	Modifiable = "D"
	Released   = "R"
)

const (
	workbenchRequest = "K"
	transportTarget  = "QAS"
)

// TransportRequest is a request of the transport organizer.
type TransportRequest struct {
	Number      string // the next free one by default
	Owner       string // the system's user by default
	Description string
	Type        string // K (workbench, the default), W (customizing) or T (copies)
	Status      string // Modifiable by default
	Target      string // empty for a local request
	Tasks       []Task
	ChangedAt   time.Time // now by default
}

// Task is one user's share of a request. Its defaults are the request's.
type Task struct {
	Number  string
	Owner   string
	Status  string
	Entries []Entry
}

// Entry names a whole object (R3TR) by its type in TADIR.
type Entry struct{ Type, Name string }

func (e Entry) key() objectKey { return keyOf(e.Type, e.Name) }

// entryOf is what a change of an object records. A group stands for its members.
func entryOf(o *object) Entry {
	if o.kind.inGroup() {
		return Entry{groupKind.name, o.group}
	}
	return Entry{o.key().space, o.name}
}

func modifiable(status string) bool { return status == Modifiable || status == "L" }

func (r *TransportRequest) clone() TransportRequest {
	copied := *r
	copied.Tasks = slices.Clone(r.Tasks)
	for i, task := range copied.Tasks {
		copied.Tasks[i].Entries = slices.Clone(task.Entries)
	}
	return copied
}

func (r *TransportRequest) entries() []Entry {
	var entries []Entry
	seen := map[Entry]bool{}
	for _, task := range r.Tasks {
		for _, e := range task.Entries {
			if !seen[e] {
				seen[e] = true
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// locksEntries reports whether no other request can take the request's objects.
// They stay locked until the request itself is released.
func (r *TransportRequest) locksEntries() bool {
	return modifiable(r.Status) && r.Type == workbenchRequest
}

func (r *TransportRequest) findTask(wanted func(Task) bool) *Task {
	if i := slices.IndexFunc(r.Tasks, wanted); i >= 0 {
		return &r.Tasks[i]
	}
	return nil
}

// involves reports whether a user owns the request or one of its tasks.
func (r *TransportRequest) involves(user string) bool {
	return r.Owner == user || r.findTask(func(t Task) bool { return t.Owner == user }) != nil
}

// organizer holds the transport requests, oldest first.
type organizer struct {
	requests []*TransportRequest
	numbered int
	// Every lock and save asks for these, so they are not searched for in the requests.
	holders map[Entry]*TransportRequest // the last request that locked an object
	entered map[taskEntry]bool
}

type taskEntry struct {
	task string
	Entry
}

// enter adds an object to a task of a request, unless it is there already.
func (g *organizer) enter(r *TransportRequest, task *Task, e Entry) (added bool) {
	if g.entered[taskEntry{task.Number, e}] {
		return false
	}
	g.entered[taskEntry{task.Number, e}] = true
	task.Entries = append(task.Entries, e)
	if r.locksEntries() && g.holder(e) == nil {
		g.holders[e] = r
	}
	return true
}

// find returns the request that a number names or belongs to, and the task if it names one.
func (g *organizer) find(number string) (*TransportRequest, *Task) {
	for _, r := range g.requests {
		if task := r.findTask(func(t Task) bool { return t.Number == number }); task != nil || r.Number == number {
			return r, task
		}
	}
	return nil, nil
}

// holder returns the open request that has locked an object, or nil.
func (g *organizer) holder(e Entry) *TransportRequest {
	if r := g.holders[e]; r != nil && r.locksEntries() {
		return r
	}
	return nil
}

func (s *System) nextNumber() string {
	for {
		s.organizer.numbered++
		number := fmt.Sprintf("%sK%d", s.options.SID, 900000+s.organizer.numbered)
		if taken, _ := s.organizer.find(number); taken == nil {
			return number
		}
	}
}

// AddRequest adds a transport request and returns it with its defaults filled in.
// A released one gives its objects a version.
func (s *System) AddRequest(request TransportRequest) TransportRequest {
	s.changing.Lock()
	defer s.changing.Unlock()
	r := s.addRequest(request)
	if r.Status == Released {
		s.keepVersions(r)
	}
	return r.clone()
}

func (s *System) addRequest(request TransportRequest) *TransportRequest {
	r := request.clone()
	r.Owner, r.Type, r.Status = s.userOrDefault(r.Owner), cmp.Or(r.Type, workbenchRequest), cmp.Or(r.Status, Modifiable)
	r.ChangedAt = cmp.Or(r.ChangedAt, now())
	s.organizer.requests = append(s.organizer.requests, &r)
	if r.Number == "" {
		r.Number = s.nextNumber()
	}
	for i := range r.Tasks {
		task := &r.Tasks[i]
		task.Owner, task.Status = strings.ToUpper(cmp.Or(task.Owner, r.Owner)), cmp.Or(task.Status, r.Status)
		if task.Number == "" {
			task.Number = s.nextNumber()
		}
		task.Entries = nil
		for _, e := range request.Tasks[i].Entries {
			s.organizer.enter(&r, task, Entry{e.key().space, e.key().name})
		}
	}
	return &r
}

// TransportRequest returns the present state of the request that has this
// number, or a task with it.
func (s *System) TransportRequest(number string) (request TransportRequest, ok bool) {
	s.changing.Lock()
	defer s.changing.Unlock()
	if r, _ := s.organizer.find(number); r != nil {
		return r.clone(), true
	}
	return TransportRequest{}, false
}

// TransportRequests returns all transport requests, oldest first.
func (s *System) TransportRequests() []TransportRequest {
	s.changing.Lock()
	defer s.changing.Unlock()
	var requests []TransportRequest
	for _, r := range s.organizer.requests {
		requests = append(requests, r.clone())
	}
	return requests
}
