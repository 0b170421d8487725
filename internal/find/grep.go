package find

import (
	"context"
	"regexp"
	"slices"
	"time"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

// Grep is a search through source. SAP's own text search is missing or
// switched off on most systems, so sources are fetched and matched here.
type Grep struct {
	Pattern      *regexp.Regexp
	ContextLines int
	MaxMatches   int
	MaxChars     int       // of all lines shown
	Deadline     time.Time // after which the search returns what it has
	Cursor       source.Cursor
	Progress     parallel.Progress

	prefilter prefilter
}

// Line is a numbered line of source that matched, or stands near one that did.
type Line struct {
	Number  int
	Text    string
	Matched bool
}

// Hits are the lines found in one source.
type Hits struct {
	Part  object.Part
	Draft bool
	Lines []Line
}

// GrepResult accounts for every object that a search was meant to cover.
type GrepResult struct {
	Hits     []Hits
	Matches  int // lines
	Searched int
	Failed   []source.Failure
	// Unreadable objects hold code that ADT does not serve as source.
	Unreadable []object.Object
	// Left counts the objects from Next on, where a cut search goes on.
	Left int
	Next source.Cursor

	chars   int
	current *adt.Source // of the last Hits; two function groups can share an include
}

// GrepObjects searches all source of the named objects.
func (f *Finder) GrepObjects(ctx context.Context, refs []object.Ref, grep Grep) (GrepResult, error) {
	objects := make([]object.Object, len(refs))
	named := map[object.Object]object.Ref{}
	for i, ref := range refs {
		if err := source.RequireSource(ref); err != nil {
			return GrepResult{}, err
		}
		objects[i] = object.Object{Type: ref.Types()[0], Name: ref.Name}
		named[objects[i]] = ref
	}
	return f.grep(ctx, objects, grep, func(ctx context.Context, obj object.Object) ([]adt.Source, error) {
		return f.sources.Sources(icf.InBackground(ctx), named[obj], object.Inactive)
	})
}

// GrepTree searches the objects of packages, or those with one of the labels.
func (f *Finder) GrepTree(ctx context.Context, tree source.PackageTree, labels []string, grep Grep) (GrepResult, error) {
	wanted := func(label string) bool { return len(labels) == 0 || slices.Contains(labels, label) }
	var objects, unreadable []object.Object
	for _, entry := range tree.Objects {
		label := entry.Type.Label()
		switch {
		case entry.Type.InGroup(): // covered by its group
		case entry.Type.HasSource() && wanted(label), entry.Type == object.FunctionGroup && (wanted("FUNC") || wanted("INCL")):
			objects = append(objects, entry.Object)
		case wanted(label) && entry.Type.Is(object.HidesCode):
			unreadable = append(unreadable, entry.Object)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	read := f.sources.BulkReader(ctx, grep.Cursor.Remaining(objects), object.Inactive)
	result, err := f.grep(ctx, objects, grep, func(ctx context.Context, obj object.Object) ([]adt.Source, error) {
		sources, err := read(ctx, obj)
		if adt.IsNotFound(err) {
			err = f.sources.ExplainMissing(ctx, object.RefTo(obj))
		}
		return slices.DeleteFunc(sources, func(s adt.Source) bool {
			return !wanted(obj.Type.Label()) && !wanted(s.Type.Label())
		}), err
	})
	result.Unreadable = unreadable
	return result, err
}

func (f *Finder) grep(ctx context.Context, objects []object.Object, grep Grep, read source.ReadFunc) (GrepResult, error) {
	grep.prefilter = newPrefilter(grep.Pattern)
	read = onlyRelevant(objects, grep.prefilter, read)
	objects = grep.Cursor.Remaining(objects)
	readInTime := func(ctx context.Context, obj object.Object) ([]adt.Source, error) {
		if obj == objects[0] { // however long it takes, or the cursor would never get past a large one
			return read(ctx, obj)
		}
		ctx, cancel := context.WithDeadline(ctx, grep.Deadline)
		defer cancel()
		return read(ctx, obj)
	}

	var result GrepResult
	err := source.Each(ctx, f.sources, objects, readInTime, func(obj object.Object, sources []adt.Source, err error) bool {
		done := result.Searched + len(result.Failed)
		shown, complete := grep.Cursor.ShownIn(obj), true
		switch {
		case err != nil && done > 0 && !time.Now().Before(grep.Deadline):
			complete = false
		case err != nil:
			result.Failed = append(result.Failed, source.Failure{Object: obj, Cause: err})
		default:
			shown, complete = result.match(sources, grep, shown)
			if complete {
				result.Searched++
			}
		}
		if !complete {
			result.Left, result.Next = len(objects)-done, source.Cursor{Object: obj.String(), Shown: shown}
			return false
		}
		grep.Progress(done+1, len(objects), obj.String())
		return true
	})
	return result, err
}

// onlyRelevant leaves out sources that cannot match, and those parts of a function
// group that are among the objects themselves, so that no line is found twice.
func onlyRelevant(objects []object.Object, filter prefilter, read source.ReadFunc) source.ReadFunc {
	listed := map[string]bool{}
	for _, obj := range objects {
		listed[obj.String()] = true
	}
	return func(ctx context.Context, obj object.Object) ([]adt.Source, error) {
		sources, err := read(ctx, obj)
		return slices.DeleteFunc(sources, func(s adt.Source) bool {
			return s.Object.String() != obj.String() && listed[s.Object.String()] || !filter.mayMatch(s.Text)
		}), err
	}
}

// match adds the matches in an object's sources after the first skip. It
// returns how many of the object's matches have been shown, and whether that is all.
func (r *GrepResult) match(sources []adt.Source, grep Grep, skip int) (shown int, complete bool) {
	for _, src := range sources {
		lines := abap.Lines(src.Text)
		for i, line := range lines {
			if !grep.prefilter.mayMatch(line) || !grep.Pattern.MatchString(line) {
				continue
			}
			if shown >= skip && !r.add(&src, lines, i, grep) {
				return shown, false
			}
			shown++
		}
	}
	return shown, true
}

// add shows one match with the lines around it, unless a limit is reached.
func (r *GrepResult) add(src *adt.Source, lines []string, at int, grep Grep) bool {
	const perLine, perSource = 8, 70 // for line numbers and headings
	from, to := max(at-grep.ContextLines, 0), min(at+grep.ContextLines+1, len(lines))
	size := 0
	for _, line := range lines[from:to] {
		size += len(line) + perLine
	}
	if r.Matches == grep.MaxMatches || r.Matches > 0 && r.chars+size > grep.MaxChars {
		return false
	}
	if len(r.Hits) == 0 || r.current != src {
		r.Hits = append(r.Hits, Hits{Part: src.Part, Draft: src.IsDraft()})
		r.current = src
		size += perSource
	}
	r.Matches++
	r.chars += size
	hits := &r.Hits[len(r.Hits)-1]
	for i := from; i < to; i++ {
		if len(hits.Lines) == 0 || hits.Lines[len(hits.Lines)-1].Number <= i {
			hits.Lines = append(hits.Lines, Line{Number: i + 1, Text: lines[i]})
		}
	}
	hits.Lines[len(hits.Lines)-(to-at)].Matched = true
	return true
}
