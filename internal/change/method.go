package change

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
)

// methodMissError is an edit of a method that its source lacks. Another source of the class may have it.
type methodMissError struct {
	error
	in adt.Source
	// method points to the name that the edit goes by, and so identifies the edit.
	method *string
}

// editOfMethod is an edit that, given a method, can follow it to the source which has it. Rewrite must go by *method.
func editOfMethod(include object.Include, method *string, rewrite func(adt.Source) (string, error)) Edit {
	return Edit{Include: include, method: method, Rewrite: func(current adt.Source) (string, error) {
		text, err := rewrite(current)
		if err != nil && *method != "" {
			if _, lookErr := abap.FindMethod(current.Text, *method); lookErr != nil {
				return "", &methodMissError{error: fmt.Errorf("%s: %w", current.Part, lookErr), in: current, method: method}
			}
		}
		return text, err
	}}
}

// rewriteWhereMethodsAre is rewrite, and moves each edit whose method is in another source there.
// Looking only after a miss keeps the usual edit free of further requests.
func (s *Step) rewriteWhereMethodsAre(ctx context.Context) error {
	for {
		err := s.rewrite(ctx)
		miss, missed := errors.AsType[*methodMissError](err)
		if !missed || s.IsNew() {
			return err
		}
		at := slices.IndexFunc(s.Edits, func(e Edit) bool { return e.method == miss.method })
		if at < 0 {
			return err
		}
		site, err := s.c.sources.FindMethod(ctx, miss.in, *miss.method, object.Inactive)
		if _, absent := errors.AsType[*abap.NoMethodError](err); absent {
			return fmt.Errorf("%w. WriteSource with declaration adds a method", err)
		} else if err != nil {
			return err
		}
		*miss.method = site.Method
		s.Edits[at].Include, s.Edits[at].method = site.Include, nil
		s.editors = s.editorsFor(s.Permit.Object, s.Edits)
		s.nameOutcome()
	}
}

// addingMethod makes the edits for a Write with a declaration: one, or two where a
// local class is defined in one include and implemented in another.
func (c *Changer) addingMethod(ctx context.Context, in Write) ([]Edit, error) {
	declaration, err := CleanSource(in.Declaration)
	if err != nil {
		return nil, err
	}
	method, err := abap.ParseNewMethod(in.Method, declaration, in.Visibility)
	if err != nil {
		return nil, err
	}
	defined, implemented, err := c.includesOfClass(ctx, in, &method)
	if err != nil {
		return nil, err
	}
	inClass := func(include object.Include, edit func(current adt.Source, class string) (string, error)) Edit {
		return Edit{Include: include, Rewrite: func(current adt.Source) (text string, err error) {
			class := method.Class
			if include == defined {
				class, err = method.ClassIn(current.Text)
			}
			if err == nil {
				text, err = edit(current, class)
			}
			if err != nil {
				return "", fmt.Errorf("%s: %w", current.Part, err)
			}
			return text, nil
		}}
	}
	declare := inClass(defined, func(current adt.Source, class string) (string, error) { return c.declare(ctx, method, current, class) })
	implement := inClass(implemented, func(current adt.Source, class string) (string, error) {
		return method.Implement(current.Text, class, in.Source)
	})
	if defined != implemented { // the outcome is about the first
		return []Edit{implement, declare}, nil
	}
	return []Edit{declare, implement}, nil
}

// declare gives a redefinition the visibility that it has in the superclass.
func (c *Changer) declare(ctx context.Context, method abap.NewMethod, current adt.Source, class string) (string, error) {
	text, err := method.Declare(current.Text, class)
	if err != nil || text == current.Text || !method.InheritsVisibility() {
		return text, err
	}
	_, err = c.sources.FindMethod(ctx, current, class+"->"+method.Name(), object.Inactive)
	inherited, found := errors.AsType[*abap.UnimplementedError](err)
	if _, absent := errors.AsType[*abap.NoMethodError](err); absent || err == nil {
		return "", fmt.Errorf("no superclass of %s was found to have method %s; if one has, pass its visibility", class, method.Name())
	} else if !found {
		return "", err
	}
	method.Visibility = inherited.Visibility
	return method.Declare(current.Text, class)
}

// includesOfClass finds the definition and the implementation of a local or test class, and settles which class is meant.
// For a class that SAP does not have, which an earlier edit may bring, both are the caller's include.
func (c *Changer) includesOfClass(ctx context.Context, in Write, method *abap.NewMethod) (defined, implemented object.Include, err error) {
	defined, implemented = in.Include, in.Include
	if !in.Ref.Kind().Is(object.HasIncludes) || in.Include == object.Main && (method.Class == "" || method.Class == in.Ref.Name) {
		return defined, implemented, nil
	}
	sources, err := c.sources.Sources(ctx, in.Ref, object.Inactive)
	if source.IsMissing(err) {
		return defined, implemented, nil
	}
	if at := slices.IndexFunc(sources, func(s adt.Source) bool { return s.Include == in.Include }); at >= 0 && method.Class == "" {
		method.Class, _ = method.ClassIn(sources[at].Text) // the edit reports a failure
	}
	holding := func(kind abap.BlockKind, otherwise object.Include) object.Include {
		for _, src := range sources {
			if slices.ContainsFunc(abap.Blocks(src.Text), func(b abap.Block) bool { return b.Kind == kind && b.Name == method.Class }) {
				return src.Include
			}
		}
		return otherwise
	}
	if defined = holding(abap.ClassDefinition, defined); defined != object.Definitions || method.Class == "" {
		return defined, holding(abap.ClassImplementation, defined), err
	}
	return defined, holding(abap.ClassImplementation, object.Implementations), err
}
