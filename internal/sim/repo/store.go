package repo

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// ObjectKey tells objects apart. Programs and includes share their names.
type ObjectKey struct{ Space, Name string }

func KeyOf(kindName, name string) ObjectKey {
	space := strings.ToUpper(kindName)
	if space == IncludeKind.Name {
		space = ProgramKind.Name
	}
	return ObjectKey{space, strings.ToUpper(name)}
}

// Store holds the objects, packages among them.
type Store struct {
	mu      sync.RWMutex
	objects map[ObjectKey]*Object
	removed map[ObjectKey]*Object // the last state of each deleted object
}

func newStore() *Store {
	return &Store{objects: map[ObjectKey]*Object{}, removed: map[ObjectKey]*Object{}}
}

// Get returns nil for an object that does not exist.
func (r *Store) Get(kindName, name string) *Object {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.objects[KeyOf(kindName, name)]
}

// Update replaces an object in one step. change gets nil if there is none
// yet; it must be quick and must not use the repository.
func (r *Store) Update(key ObjectKey, change func(old *Object) (*Object, error)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	changed, err := change(r.objects[key])
	if err == nil {
		r.objects[key] = changed
	}
	return err
}

func (r *Store) Put(o *Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.objects[o.Key()] = o
}

func (r *Store) Remove(o *Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.objects, o.Key())
	r.removed[o.Key()] = o
}

// LastRemoved returns the object that had a key before it was deleted, or nil.
func (r *Store) LastRemoved(key ObjectKey) *Object {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.removed[key]
}

func (r *Store) All() []*Object { return r.Where(func(*Object) bool { return true }) }

// Where returns the objects that keep accepts, ordered by type and name.
func (r *Store) Where(keep func(*Object) bool) []*Object {
	r.mu.RLock()
	all := slices.AppendSeq(make([]*Object, 0, len(r.objects)), maps.Values(r.objects))
	r.mu.RUnlock()
	kept := slices.DeleteFunc(all, func(o *Object) bool { return !keep(o) })
	slices.SortFunc(kept, byTypeAndName)
	return kept
}

// PackageOf names the package of an object. The parts of a function group
// follow the group, and a package belongs to itself.
func (r *Store) PackageOf(o *Object) string {
	if o.Kind == PackageKind {
		return o.Name
	}
	if group := r.Get(GroupKind.Name, o.Group); group != nil {
		return group.Pkg
	}
	return o.Pkg
}

// WithMembers returns an object and, for a function group, all that belongs to it.
func (r *Store) WithMembers(o *Object) []*Object {
	if o.Kind != GroupKind {
		return []*Object{o}
	}
	return append([]*Object{o}, r.MembersOf(o)...)
}

func (r *Store) MembersOf(group *Object) []*Object {
	return r.Where(func(o *Object) bool { return o.Group == group.Name })
}
