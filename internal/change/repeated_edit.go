package change

import (
	"context"
	"math"
	"strings"

	"sap-mcp/internal/adt"
	"sap-mcp/internal/store"
)

// A caller whose answer was lost repeats its call, and no server can tell that from a
// new one. So the journal decides whether the source has the edit already.

// recentChanges is how many changes of a source may lie between an insertion and its repetition.
const recentChanges = 20

// holdsEdit reports whether current has what an earlier call made with r.
func (c *Changer) holdsEdit(ctx context.Context, r Replacement, current adt.Source) (bool, error) {
	inserted, copies, depth := r.inserted(), 0, 1
	if inserted != "" {
		if copies, depth = strings.Count(folded(current.Text), inserted), recentChanges; copies == 0 {
			return false, nil
		}
	}
	before := int64(math.MaxInt64)
	for range depth {
		change, err := c.gate.ChangeBefore(ctx, current.Part, before)
		if err != nil || change.ID == 0 {
			return false, err
		}
		then := versionsOf(change.Parts).of(current.Part)
		if change.Action == store.Saved && r.made(then) {
			// An insertion is found by its text, which outlasts later edits and SAP's own layout.
			return then.wrote(&current.Text) || inserted != "" && copies >= strings.Count(folded(*then.written[0]), inserted), nil
		}
		if earlier := then.newest(); earlier != nil {
			copies = min(copies, strings.Count(folded(*earlier), inserted)) // those that came later are other insertions
		}
		before = change.ID
	}
	return false, nil
}

// made reports whether a change did to a source what r does.
func (r Replacement) made(then sourceVersions) bool {
	if then.newest() == nil || len(then.written) == 0 {
		return false
	}
	source := adt.Source{Part: then.Part, Text: *then.newest()}
	text, err := r.applyTo(source)
	if err == nil {
		text, err = asStored(source, text)
	}
	return err == nil && sameText(then.written[0], text)
}

// inserted is the folded text by which r shows in a source: the lines that it adds, or else its whole new
// text. It is empty unless r keeps the text that it finds, as an edit must that can be applied twice.
func (r Replacement) inserted() string {
	before, after, keeps := strings.Cut(r.New, r.Old)
	added := after
	if len(before) > len(after) {
		added = before
	}
	switch {
	case !keeps || folded(added) == "":
		return ""
	case strings.Contains(added, "\n"):
		return folded(added)
	default:
		return folded(r.New)
	}
}

var withoutBlanks = strings.NewReplacer(" ", "", "\t", "", "\n", "").Replace

// folded is a text without its letter case and layout.
func folded(text string) string { return strings.ToUpper(withoutBlanks(text)) }
