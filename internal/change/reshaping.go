package change

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/object"
	"sap-mcp/internal/parallel"
	"sap-mcp/internal/source"
)

// typeKey names a dictionary object, whether SAP calls it a table or a structure.
type typeKey struct{ label, name string }

func keyOfType(o object.Object) typeKey { return typeKey{o.Type.Label(), o.Name} }

// reshaping works out what new texts of tables, structures, data elements and
// domains do to the columns of database tables. It is for one goroutine.
type reshaping struct {
	w *Changer
	// changed are the new texts, of which an empty one is a deletion.
	changed map[typeKey]string
	// served holds what SAP has for the active version, once it has been read.
	served map[typeKey]adt.Source
	// reached are the objects that a risky change affects, itself included.
	reached map[typeKey]bool
	// appends are the reached append structures of each table or structure.
	appends map[string][]string
	// err is the first failure to read. It voids the result.
	err error
}

// tableHarm is what a change does to the stored values of one table.
type tableHarm struct {
	table    string
	what     []string
	byClient bool
}

// column is a field of a table, with the includes expanded.
type column struct {
	name, typ string
	key       bool
}

// textOf gives the text of an object, either before the change or after it. It is empty for a missing one.
type textOf func(context.Context, typeKey) string

// harmedTables lists the tables in which stored values would not survive new texts. A large activation
// takes domains first and data elements next, so the states in between have to be harmless too.
// Deletions come last.
func (c *Changer) harmedTables(ctx context.Context, texts map[object.Object]string) ([]tableHarm, error) {
	var harms []tableHarm
	changed, served := map[typeKey]string{}, map[typeKey]adt.Source{}
	for _, label := range []string{"DOMA", "DTEL", "TABL"} {
		earlier := len(changed)
		for object, text := range texts {
			if text != "" && object.Type.Label() == label || text == "" && label == "TABL" && shapesRows(object.Type) {
				changed[keyOfType(object)] = text
			}
		}
		if len(changed) == earlier {
			continue
		}
		r := &reshaping{w: c, changed: changed, served: served, reached: map[typeKey]bool{}, appends: map[string][]string{}}
		found, err := r.harms(ctx)
		if err != nil {
			return nil, err
		}
		harms = slices.Concat(found, harms)
	}
	slices.SortStableFunc(harms, func(a, b tableHarm) int { return strings.Compare(a.table, b.table) })
	return slices.CompactFunc(harms, func(a, b tableHarm) bool { return a.table == b.table }), nil
}

func (r *reshaping) harms(ctx context.Context) ([]tableHarm, error) {
	changed := slices.Collect(maps.Keys(r.changed))
	r.read(ctx, changed...)
	for _, key := range changed {
		if r.isRisky(ctx, key) {
			r.reach(ctx, key)
		}
	}
	var harms []tableHarm
	for key := range r.reached {
		if key.label != "TABL" || !r.isActive(ctx, key) || !r.isTable(ctx, key) {
			continue
		}
		if what := r.harmTo(ctx, key); len(what) > 0 {
			harms = append(harms, tableHarm{table: key.name, what: what, byClient: r.isByClient(ctx, key)})
		}
	}
	return harms, r.err
}

// read fetches the active versions that are not known yet.
func (r *reshaping) read(ctx context.Context, keys ...typeKey) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key typeKey) bool { _, known := r.served[key]; return known })
	if len(keys) == 0 || r.err != nil {
		return
	}
	var sources []adt.Source
	sources, r.err = parallel.Collect(keys, func(key typeKey) (adt.Source, error) {
		for _, t := range (object.Ref{Label: key.label}).Types() {
			if source, err := r.w.sap.Source(ctx, object.Object{Type: t, Name: key.name}.Main(), object.Active); !adt.IsNotFound(err) {
				return source, err
			}
		}
		return adt.Source{}, nil
	})
	for i, key := range keys {
		r.served[key] = sources[i]
	}
}

func (r *reshaping) before(ctx context.Context, key typeKey) string {
	r.read(ctx, key)
	return r.served[key].Text
}

func (r *reshaping) after(ctx context.Context, key typeKey) string {
	if text, isChanged := r.changed[key]; isChanged {
		return text
	}
	return r.before(ctx, key)
}

// isActive is false for an object that was never activated, for which SAP serves the draft.
func (r *reshaping) isActive(ctx context.Context, key typeKey) bool {
	return r.before(ctx, key) != "" && !r.served[key].IsDraft()
}

func (r *reshaping) isTable(ctx context.Context, key typeKey) bool {
	return !source.DefinesStructure(r.before(ctx, key))
}

// isRisky reports whether a change can harm a table, which is worth the search for its users.
func (r *reshaping) isRisky(ctx context.Context, key typeKey) bool {
	switch {
	case !r.isActive(ctx, key):
		return false
	case key.label != "TABL":
		return !fits(storedType(ctx, r.before, key), storedType(ctx, r.after, key))
	default:
		return len(r.harmTo(ctx, key)) > 0
	}
}

// reach marks an object and all that is built from it.
func (r *reshaping) reach(ctx context.Context, key typeKey) {
	if r.reached[key] || r.err != nil {
		return
	}
	r.reached[key] = true
	if r.before(ctx, key) == "" {
		r.err = errors.Join(r.err, fmt.Errorf("%s %s is affected, and cannot be read", key.label, key.name))
		return
	}
	if host := abap.AppendedTo(r.before(ctx, key)); host != "" {
		r.appends[host] = append(r.appends[host], key.name)
		r.reach(ctx, typeKey{"TABL", host})
	}
	for _, user := range r.dictionaryUsers(ctx, key) {
		// A table also counts as a user of its check tables, and a domain of its value table.
		isMadeOf := func(f abap.Field) bool { return f.Type == key.name }
		if text := r.before(ctx, user); text == "" || key.label == "DOMA" || slices.ContainsFunc(abap.Fields(text), isMadeOf) {
			r.reach(ctx, user)
		}
	}
}

// dictionaryUsers lists the data elements of a domain, and the tables and structures that name anything else.
func (r *reshaping) dictionaryUsers(ctx context.Context, key typeKey) []typeKey {
	users, err := r.w.usersOf(ctx, r.served[key].Object)
	r.err = errors.Join(r.err, err)
	wanted := "TABL"
	if key.label == "DOMA" {
		wanted = "DTEL"
	}
	var keys []typeKey
	for _, user := range users {
		if user.Type.Label() == wanted {
			keys = append(keys, keyOfType(user))
		}
	}
	r.read(ctx, keys...)
	return keys
}

var tableCategory = regexp.MustCompile(`(?i)@AbapCatalog\.tableCategory\s*:\s*#(\w+)`)

// harmTo lists what the change does to a table or structure that stored values may not survive.
func (r *reshaping) harmTo(ctx context.Context, key typeKey) (what []string) {
	oldText, newText := r.before(ctx, key), r.after(ctx, key)
	oldCategory, newCategory := tableCategory.FindStringSubmatch(oldText), tableCategory.FindStringSubmatch(newText)
	switch {
	case newText == "":
		return []string{"is dropped"}
	case oldCategory != nil && newCategory != nil && !strings.EqualFold(oldCategory[1], newCategory[1]),
		source.DefinesStructure(oldText) != source.DefinesStructure(newText):
		what = append(what, "changes its category")
	}
	// A table can include a structure as part of its key.
	allKey := !r.isTable(ctx, key)
	old, now := r.columns(ctx, r.before, key.name, nil), r.columns(ctx, r.after, key.name, nil)
	for _, c := range old {
		i := slices.IndexFunc(now, func(other column) bool { return other.name == c.name })
		if i < 0 {
			what = append(what, "loses field "+c.name)
		} else if from, to, harmed := r.retyping(ctx, c.typ, now[i].typ); harmed {
			what = append(what, fmt.Sprintf("changes field %s from %s to %s", c.name, from, to))
		}
	}
	if !slices.Equal(keyNames(old, allKey), keyNames(now, allKey)) {
		what = append(what, "changes its key")
	}
	return what
}

func keyNames(columns []column, all bool) (names []string) {
	for _, c := range columns {
		if c.key || all {
			names = append(names, c.name)
		}
	}
	return names
}

// columns expands a table or structure. within are those that include it, which ends a cycle.
func (r *reshaping) columns(ctx context.Context, text textOf, name string, within []string) (columns []column) {
	if slices.Contains(within, name) {
		return nil
	}
	within = append(slices.Clip(within), name)
	for _, f := range abap.Fields(text(ctx, typeKey{"TABL", name})) {
		switch {
		case !f.Included:
			columns = append(columns, column{name: f.Name, typ: f.Type, key: f.Key})
		// unreadable, so it has to stay as it is
		case r.before(ctx, typeKey{"TABL", f.Type}) == "" && text(ctx, typeKey{"TABL", f.Type}) == "":
			columns = append(columns, column{name: f.Type + f.Suffix, typ: f.Type, key: f.Key})
		default:
			for _, c := range r.columns(ctx, text, f.Type, within) {
				columns = append(columns, column{name: c.name + f.Suffix, typ: c.typ, key: f.Key})
			}
		}
	}
	for _, appended := range r.appends[name] {
		columns = append(columns, r.columns(ctx, text, appended, within)...)
	}
	return columns
}

// retyping reports whether a column's values may not fit its new type. It reads only types that can differ.
func (r *reshaping) retyping(ctx context.Context, oldType, newType string) (from, to string, harmed bool) {
	if oldType == newType && !r.reached[typeKey{"DTEL", oldType}] {
		return "", "", r.reached[typeKey{"TABL", oldType}]
	}
	from, to = storedType(ctx, r.before, typeKey{"DTEL", oldType}), storedType(ctx, r.after, typeKey{"DTEL", newType})
	return from, to, !fits(from, to)
}

// isByClient reports whether a table keeps rows for each client, or may do so.
func (r *reshaping) isByClient(ctx context.Context, key typeKey) bool {
	columns := r.columns(ctx, r.before, key.name, nil)
	if len(columns) == 0 {
		return true
	}
	first, err := dictionary.ParseBuiltIn(storedType(ctx, r.before, typeKey{"DTEL", columns[0].typ}))
	return err != nil || first.Name == "CLNT"
}

// storedType follows a data element or domain to its predefined type, such as abap.char(10), or as far as it can.
func storedType(ctx context.Context, text textOf, key typeKey) string {
	if strings.HasPrefix(key.name, "ABAP.") {
		return strings.ToLower(key.name)
	}
	if key.label == "DOMA" {
		if domain, err := dictionary.ParseDomain(text(ctx, key)); err == nil && domain.Type.Name != "" {
			return domain.Type.String()
		}
		return "domain " + key.name
	}
	switch element, err := dictionary.ParseDataElement(text(ctx, key)); {
	case err != nil || element.Type.Kind == 0:
		return "type " + key.name
	case element.Type.Kind == dictionary.OfDomain:
		return storedType(ctx, text, typeKey{"DOMA", element.Type.Name})
	default:
		return element.Type.String()
	}
}

// fits reports whether every value of one stored type is a value of another.
func fits(from, to string) bool {
	old, oldErr := dictionary.ParseBuiltIn(from)
	now, err := dictionary.ParseBuiltIn(to)
	switch {
	case oldErr != nil || err != nil:
		return from == to
	case old.Name != now.Name:
		return false
	case old.Length == 0 || now.Length == 0: // a string without a limit
		return now.Length == 0
	default:
		return now.Decimals >= old.Decimals && now.Length-now.Decimals >= old.Length-old.Decimals
	}
}
