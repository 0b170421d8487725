package find

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

const (
	// lookupsPerObject bounds the reading for names that turn out to show nothing.
	lookupsPerObject = 3
	mostIncludes     = 100
)

// Context is what an object uses.
type Context struct {
	Signatures []Signature
	// Unknown are names without a repository object that has a source.
	Unknown []string
	Failed  []source.Failure
	// Left are the names that the limit left unread, those in the code itself first.
	Left []string
}

// lead is a name to look up.
type lead struct {
	abap.Use
	// via is the used object that leads here, if the code does not name it.
	via string
	// heirs are the classes and interfaces through which the code can reach its members.
	heirs []string
}

// trail is a search for what some code uses.
type trail struct {
	usage *abap.Usage
	queue []lead
	seen  map[string]bool
	read  []followed
	found Context
}

type followed struct {
	lead
	source adt.Source
}

// Context reads the signatures of up to limit objects that an object uses,
// the most telling first. Drafts come before active versions.
func (f *Finder) Context(ctx context.Context, ref object.Ref, limit int) (Context, error) {
	if ref.Kind().Type.Dialect() == abap.Plain {
		return Context{}, fmt.Errorf("%s holds no code; GetSource shows what it refers to", ref)
	}
	t := trail{seen: map[string]bool{ref.Name: true}}
	var err error
	if t.usage, err = f.usageOf(ctx, ref, &t.found); err != nil {
		return Context{}, err
	}
	for _, use := range t.usage.Uses() {
		t.queue, t.seen[use.Name] = append(t.queue, lead{Use: use}), true
	}
	for budget := limit * lookupsPerObject; len(t.queue) > 0 && len(t.found.Signatures) < limit && budget > 0; {
		n := min(len(t.queue), limit-len(t.found.Signatures), budget)
		// Tables and types wait, so that what a class leads to comes before them.
		if types := slices.IndexFunc(t.queue[:n], func(l lead) bool { return l.Role > abap.Called }); types > 0 {
			n = types
		}
		if err := f.follow(ctx, &t, n); err != nil {
			return Context{}, err
		}
		budget -= n
		t.describe()
	}
	return t.result(limit), nil
}

// describe makes all signatures anew, since one can need a type from another.
func (t *trail) describe() {
	for range 2 { // the second pass shows what the first has adopted
		t.found.Signatures = nil
		for _, f := range t.read {
			signature, further := signatureOf(f.source, f.lead, t.usage)
			if len(signature.Lines) > 0 {
				t.found.Signatures = append(t.found.Signatures, signature)
			}
			for _, l := range further {
				t.enqueue(l)
			}
		}
	}
	slices.SortStableFunc(t.queue, func(a, b lead) int { return cmp.Compare(a.Role, b.Role) })
}

// enqueue adds a lead, or adds to what is known about its object.
func (t *trail) enqueue(l lead) {
	if !t.seen[l.Name] {
		t.queue, t.seen[l.Name] = append(t.queue, l), true
		return
	}
	merge := func(known *lead) {
		if known.Name == l.Name && known.Role != abap.Called {
			known.Role, known.heirs = min(known.Role, l.Role), source.AddOnce(known.heirs, l.heirs...)
		}
	}
	for i := range t.queue {
		merge(&t.queue[i])
	}
	for i := range t.read {
		merge(&t.read[i].lead)
	}
}

func (t *trail) result(limit int) Context {
	var indirect []string
	for _, signature := range t.found.Signatures[min(limit, len(t.found.Signatures)):] {
		t.found.Left = append(t.found.Left, signature.Name)
	}
	for _, l := range t.queue {
		if l.via == "" {
			t.found.Left = append(t.found.Left, l.Name)
		} else {
			indirect = append(indirect, l.Name)
		}
	}
	t.found.Signatures, t.found.Left = t.found.Signatures[:min(limit, len(t.found.Signatures))], append(t.found.Left, indirect...)
	return t.found
}

// usageOf reads an object's own code with its includes, and without its tests.
func (f *Finder) usageOf(ctx context.Context, ref object.Ref, found *Context) (*abap.Usage, error) {
	sources, err := f.sources.Sources(ctx, ref, object.Inactive)
	if err != nil {
		return nil, err
	}
	usage := abap.NewUsage()
	read := map[string]bool{}
	for count := 0; len(sources) > 0; {
		for _, src := range sources {
			read[src.Name] = true
			if src.Include != object.TestClasses {
				usage.Read(src.Text, src.Type.Dialect())
			}
		}
		var includes []object.Ref
		for _, name := range usage.Includes {
			// A group's sources are complete, apart from what SAP generates.
			if !read[name] && ref.Label != "FUGR" {
				if count++; count <= mostIncludes {
					includes = append(includes, object.Ref{Label: "INCL", Name: name})
				} else {
					found.Left = append(found.Left, name)
				}
			}
			read[name] = true
		}
		if sources, err = f.includeSources(ctx, includes, found); err != nil {
			return nil, err
		}
	}
	return usage, nil
}

func (f *Finder) includeSources(ctx context.Context, includes []object.Ref, found *Context) ([]adt.Source, error) {
	var sources []adt.Source
	i := 0
	for src, err := range parallel.ReadAhead(ctx, includes, 2*f.system.MaxParallel, func(ctx context.Context, ref object.Ref) (adt.Source, error) {
		return f.sources.Source(ctx, ref, object.Main, object.Inactive)
	}) {
		switch {
		case ctx.Err() != nil || source.StopsEverything(err):
			return nil, cmp.Or(ctx.Err(), err)
		case err != nil:
			found.Failed = append(found.Failed, source.Failure{Object: object.Object{Type: object.ProgramInclude, Name: includes[i].Name}, Cause: err})
		default:
			sources = append(sources, src)
		}
		i++
	}
	return sources, nil
}

// follow reads the objects of the next n leads.
func (f *Finder) follow(ctx context.Context, t *trail, n int) error {
	for src, err := range parallel.ReadAhead(ctx, t.queue[:n], 2*f.system.MaxParallel, f.sourceOfLead) {
		l := t.queue[0]
		t.queue = t.queue[1:]
		switch {
		case ctx.Err() != nil || source.StopsEverything(err):
			return cmp.Or(ctx.Err(), err)
		case err != nil:
			t.found.Failed = append(t.found.Failed, source.Failure{Object: object.Object{Type: src.Type, Name: l.Name}, Cause: err})
		case src.Name != "":
			t.read = append(t.read, followed{l, src})
		case l.via == "" || l.Role == abap.Inherited:
			t.found.Unknown = append(t.found.Unknown, l.Name)
		}
	}
	return nil
}

var interfaceName = regexp.MustCompile(`^(/\w+/)?[YZ]?IF_`)

// sourceOfLead returns an empty source if there is no such object. A class or
// interface that is named by convention costs one request; the rest are searched first.
func (f *Finder) sourceOfLead(ctx context.Context, l lead) (adt.Source, error) {
	if !object.ValidName.MatchString(l.Name) {
		return adt.Source{}, nil
	}
	var namesakes []object.Object
	var err error
	switch l.Role {
	case abap.Inherited, abap.Referenced:
		likely := object.Object{Type: object.Class, Name: l.Name}
		if interfaceName.MatchString(l.Name) {
			likely.Type = object.Interface
		}
		src, err := f.mainSource(ctx, likely)
		missing, isMissing := errors.AsType[*source.NotFoundError](err)
		if !isMissing {
			return src, err
		}
		namesakes = missing.Namesakes
	case abap.Called:
		if namesakes, err = f.sap.Named(ctx, l.Name, object.FunctionModule); len(namesakes) > 0 {
			return f.mainSource(ctx, namesakes[0])
		}
	default:
		namesakes, err = f.sap.Named(ctx, l.Name, "")
	}
	for _, obj := range namesakes {
		if obj.Type.Is(object.DeclaresType) {
			return f.mainSource(ctx, obj)
		}
	}
	return adt.Source{}, err
}

// mainSource names the object even if it fails.
func (f *Finder) mainSource(ctx context.Context, obj object.Object) (adt.Source, error) {
	source, err := f.sources.Source(ctx, object.RefTo(obj), object.Main, object.Inactive)
	source.Part = obj.Main()
	return source, err
}
