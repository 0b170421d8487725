package sim

import (
	"slices"
	"strconv"
	"strings"
)

// formErrors says why the dictionary would not activate the forms among these objects.
func (s *System) formErrors(pending []*object) (messages []*element) {
	for _, o := range pending {
		if o.kind.language != formDocument {
			continue
		}
		if reason := s.formError(o, pending); reason != "" {
			messages = append(messages, activationMessage("E", o.title(), len(messages)+1, s.uri(o), reason))
		}
	}
	return messages
}

func (s *System) formError(o *object, pending []*object) string {
	form := o.form(Inactive)
	f := form.Fields
	switch key := f["ACCESSMODE"] + f["KEYKIND"]; {
	case o.kind == domainKind && f["DATATYPE"] == "":
		return "No data type is specified"
	case o.kind == dataElementKind && f.typeName()+f["DATATYPE"] == "":
		return "No domain or data type was defined"
	case f["KEYDEF"] == "K" && len(form.Rows) == 0:
		return "Key components are not defined"
	case key == "HN" || key == "TU": // hashed and non-unique, standard and unique
		return "The key category does not fit the access type"
	}
	for _, row := range form.Rows {
		if reason := s.inactiveError(row["SRVD"], pending, "SRVD"); reason != "" {
			return reason
		}
	}
	return s.inactiveError(f.typeName(), pending, f.kindsOfType()...)
}

// kindsOfType lists what the name of the type can stand for.
func (f Fields) kindsOfType() []string {
	switch f["TYPEKIND"] {
	case "domain":
		return []string{"DOMA"}
	case "refToClifType", "refToClassOrInterfaceType":
		return []string{"CLAS", "INTF"}
	default:
		return []string{"DTEL", "TABL", "TTYP", "VIEW", "DDLS"}
	}
}

// refersTo reports whether the active version of a form names another object.
func (o *object) refersTo(used *object) bool {
	if o.kind.language != formDocument || o.parts[mainPart].active == nil {
		return false
	}
	form := o.form(Active)
	return form.Fields.typeName() == used.name && slices.Contains(form.Fields.kindsOfType(), used.kind.name) ||
		used.kind.name == "TABL" && form.Fields["ENTITYTAB"] == used.name ||
		used.kind.name == "SRVD" && slices.ContainsFunc(form.Rows, func(row Fields) bool { return row["SRVD"] == used.name })
}

// inactiveError judges customers' names only, since the simulator lacks most of SAP's own objects.
func (s *System) inactiveError(name string, pending []*object, kindNames ...string) string {
	usable := func(kindName string) bool {
		o := s.repo.get(kindName, name)
		return o != nil && (o.kind.language == noSource || o.parts[mainPart].active != nil || slices.Contains(pending, o))
	}
	if !strings.HasPrefix(name, "Z") && !strings.HasPrefix(name, "Y") || slices.ContainsFunc(kindNames, usable) {
		return ""
	}
	return name + " is not active or does not exist"
}

// computed returns the text of a draft with what its activation works out.
func (o *object) computed(part string) string {
	if o.kind != domainKind {
		return o.parts[part].inactive.text
	}
	form := o.form(Inactive)
	if f := form.Fields; f.number("OUTPUTLEN") == 0 && f.number("LENG") > 0 {
		separators := map[string]int{"DATS": 2, "TIMS": 2}
		f["OUTPUTLEN"] = strconv.Itoa(f.number("LENG") + separators[f["DATATYPE"]] + min(f.number("DECIMALS"), 1))
	}
	return form.String()
}
