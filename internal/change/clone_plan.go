package change

import (
	"fmt"
	"regexp"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/gate"
	"sap-mcp/internal/object"
)

// copyPart is one source of a copy.
type copyPart struct {
	object.Part
	description, text string
}

// planCopy names the parts of a copy and rewrites their sources to match.
func planCopy(sources []gate.Snapshot, original, target object.Object, moduleNames map[string]string) ([]copyPart, error) {
	if original.Type.IsDocument() {
		text, err := copyOfDocument(original, target.Name, sources[0].Text)
		return []copyPart{{Part: target.Main(), text: text}}, err
	}
	renamed := map[object.Object]object.Object{original: target}
	if original.Type == object.FunctionGroup {
		list := object.Object{Type: object.GroupInclude, Name: object.IncludePrefix(original.Name) + "UXX", Group: original.Name}
		renamed[list] = object.Object{Name: object.IncludePrefix(target.Name) + "UXX"}
	}
	var parts []copyPart
	for _, source := range sources {
		obj := target
		if source.Type.InGroup() && original.Type == object.FunctionGroup {
			name, err := memberName(source.Object, target.Name, moduleNames)
			if err != nil {
				return nil, err
			}
			obj = object.Object{Type: source.Type, Name: name, Group: target.Name}
			renamed[source.Object] = obj
			if object.IsGenerated(source.Object) {
				continue
			}
		}
		parts = append(parts, copyPart{Part: object.Part{Object: obj, Include: source.Include}, description: source.Description,
			text: source.Text})
	}
	for i := range parts {
		for from, to := range renamed {
			parts[i].text = abap.Rename(parts[i].text, from.Name, to.Name, original.Type.Dialect(), from.Type.Kind().NamedAfter...)
		}
	}
	if original.Type.Label() == "TABL" {
		parts[0].text = renameReferenceFields(parts[0].text, original.Name, target.Name)
	}
	return parts, nil
}

// referenceField matches the table in the annotation that gives an amount its
// currency or a quantity its unit.
var referenceField = regexp.MustCompile(`(?i)(@Semantics\.(?:amount\.currencyCode|quantity\.unitOfMeasure)\s*:\s*')([^'.]+)`)

// renameReferenceFields makes the copy of a table refer to its own fields.
func renameReferenceFields(source, from, to string) string {
	return referenceField.ReplaceAllStringFunc(source, func(annotation string) string {
		if match := referenceField.FindStringSubmatch(annotation); strings.EqualFold(match[2], from) {
			return match[1] + strings.ToLower(to)
		}
		return annotation
	})
}

func memberName(member object.Object, group string, moduleNames map[string]string) (string, error) {
	switch {
	case member.Type == object.GroupInclude:
		return object.IncludePrefix(group) + strings.TrimPrefix(member.Name, object.IncludePrefix(member.Group)), nil
	case moduleNames[member.Name] != "":
		return moduleNames[member.Name], nil
	case strings.Contains(member.Name, member.Group):
		return strings.Replace(member.Name, member.Group, group, 1), nil
	default:
		return "", fmt.Errorf("module names are unique in a system, so the copy of %s needs one: "+
			`pass module_names=["%[1]s=Z_NEW_NAME"], with an entry for each module`, member.Name)
	}
}
