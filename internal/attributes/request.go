package attributes

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sap-mcp/internal/adt/documents"
	"sap-mcp/internal/object"
)

// Request is what a caller wants to set. What is left zero stays as it is.
type Request struct {
	Description, Package string
	RemoteEnabled        *bool
	// Settings are pairs such as "buffering=on, logging=true".
	Settings string
}

// The processing types of a function module. A third, for the update task, is never set or overwritten.
const (
	normal = "normal"
	remote = "rfc"
)

var settingValues = map[documents.Attribute]*regexp.Regexp{
	documents.DataClass:     regexp.MustCompile(`^\w{1,5}$`),
	documents.SizeCategory:  regexp.MustCompile(`^\d$`),
	documents.Buffering:     regexp.MustCompile(`^(off|allowed|on)$`),
	documents.BufferingType: regexp.MustCompile(`^(none|single|generic|full)$`),
	documents.BufferedKeys:  regexp.MustCompile(`^(1[0-6]|\d)$`),
	documents.Logging:       regexp.MustCompile(`^(true|false)$`),
}

// SettingsHelp lists what Request.Settings takes.
const SettingsHelp = "data_class=APPL0, size_category=0…9, buffering=off|allowed|on, buffering_type=none|single|generic|full, " +
	"buffered_keys=0…16, logging=true|false"

// values checks the request as far as that needs no look at SAP.
func (r Request) values(ref object.Ref) (documents.Attributes, error) {
	values, err := parseSettings(r.Settings)
	if err != nil {
		return nil, err
	}
	if description := strings.TrimSpace(r.Description); description != "" {
		values[documents.Description] = description
		if err := checkDescription(ref.Kind(), description); err != nil {
			return nil, err
		}
	}
	if r.Package != "" {
		pkg, err := object.NewRef(object.Package.Label(), r.Package, "")
		if err != nil {
			return nil, err
		}
		values[documents.Package] = pkg.Name
	}
	if r.RemoteEnabled != nil {
		values[documents.Processing] = map[bool]string{false: normal, true: remote}[*r.RemoteEnabled]
	}
	if len(values) == 0 {
		return nil, errors.New("description and settings are blank, so there is nothing to set")
	}
	return values, nil
}

func checkDescription(kind *object.Kind, description string) error {
	switch limit := kind.Creation.MaxDescription; {
	case kind.Language == object.DDL || kind.Language == object.Document:
		return fmt.Errorf("the description of a %s is set in its source, as @EndUserText.label or description; EditSource changes that",
			kind.Label)
	case kind.Language != object.ABAP:
		return fmt.Errorf("the description of a %s can be changed only in Eclipse or SAP GUI", kind.Label)
	case utf8.RuneCountInString(description) > limit || strings.ContainsFunc(description, unicode.IsControl):
		return fmt.Errorf("the description of a %s is one line of at most %d characters", kind.Label, limit)
	}
	return nil
}

func parseSettings(text string) (documents.Attributes, error) {
	values := documents.Attributes{}
	for pair := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == ',' || r == '\n' }) {
		name, value, _ := strings.Cut(strings.Replace(pair, ":", "=", 1), "=")
		key, value := documents.Attribute(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch valid := settingValues[key]; {
		case key == "" && value == "":
		case valid == nil || !valid.MatchString(value):
			return nil, fmt.Errorf("%.40q is no setting; settings takes %s", strings.TrimSpace(pair), SettingsHelp)
		case key == documents.DataClass:
			values[key] = strings.ToUpper(value)
		default:
			values[key] = value
		}
	}
	return values, nil
}

// checkApplies refuses an attribute that such an object does not have.
func checkApplies(obj object.Object, key documents.Attribute) error {
	switch {
	case key == documents.Package && obj.Type.InGroup():
		return fmt.Errorf("it is in the package of %s; move that", obj.Owner())
	case key == documents.Package && obj.Type == object.Package:
		return errors.New("a package gets another parent only in Eclipse or SAP GUI")
	case key == documents.Processing && obj.Type != object.FunctionModule:
		return errors.New("remote_enabled is for function modules")
	case key.IsSetting() && obj.Type != object.Table:
		return errors.New("settings are for database tables")
	}
	return nil
}

// checkBuffering refuses settings that contradict each other, which would be left as a draft.
func checkBuffering(settings documents.Attributes) error {
	keys, _ := strconv.Atoi(settings[documents.BufferedKeys])
	switch sort := settings[documents.BufferingType]; {
	case settings[documents.Buffering] == "on" && sort == "none":
		return errors.New("buffering=on needs a buffering_type")
	case settings[documents.Buffering] == "off" && sort != "none":
		return errors.New("buffering=off needs buffering_type=none")
	case sort == "generic" && keys == 0:
		return errors.New("buffering_type=generic needs buffered_keys")
	}
	return nil
}
