package abapgit

import (
	"sap-mcp/internal/dictionary"
)

// dictionaryFiles is Files for the types that abapGit has as XML alone.
func (d Described) dictionaryFiles(existing Existing) (files []Output, lacks []string, err error) {
	main := &d.Sources[0]
	name := FileName{Name: main.Name, Type: main.Type, Extension: "xml"}
	ddl, hasDDL := main.FileName()
	if hasDDL {
		if _, present := existing(ddl); present { // an import prefers it, so it must not fall behind
			files = append(files, Output{ddl, main.FileText(), main})
		}
	}
	old, present := existing(name)
	inFile := *main
	if inFile.Text, err = sourceOfXML(main.Type, main.Name, File{Content: old}, typesIn(main.Text)); err == nil &&
		inFile.SameAs(main.Text) {
		return append(files, Output{name, old, main}), nil, nil
	}
	body, err := d.dictionaryRows()
	switch obstacle, _ := obstacleIn(err); {
	case obstacle != "" && hasDDL:
		return []Output{{ddl, main.FileText(), main}}, []string{"its XML, so abapGit cannot pull it: " + obstacle}, nil
	case err != nil:
		return nil, nil, err
	case !present && body.index("DD09L") >= 0:
		lacks = []string{"technical settings (the file has the usual ones) and indexes"}
	}
	side := sideOutput(name, body, existing)
	side.Source = main
	return append(files, side), lacks, nil
}

func (d Described) dictionaryRows() (element, error) {
	main := d.Sources[0]
	if main.Type == "TABL" {
		return d.table()
	}
	definition, err := dictionary.Parse(main.Type, main.Text)
	if err != nil {
		return element{}, err
	}
	switch definition := definition.(type) {
	case dictionary.Domain:
		return d.domain(definition)
	case dictionary.DataElement:
		return d.dataElement(definition)
	case dictionary.TableType:
		return d.tableType(definition)
	case dictionary.MessageClass:
		return d.messageClass(definition), nil
	default:
		return element{}, &unknownFormError{main.Type}
	}
}

func storedTypeOf(b dictionary.BuiltIn) (storedType, error) {
	stored := storedType{Code: fileTypeCode(b.Name), Length: b.Length, Decimals: b.Decimals}
	_, err := stored.builtIn()
	return stored, err
}

func (d Described) domain(domain dictionary.Domain) (element, error) {
	stored, err := storedTypeOf(domain.Type)
	language, position := string(d.Language), 0
	return values(
		structure("DD01V", field("DOMNAME", d.Sources[0].Name), field("DDLANGUAGE", language), field("DATATYPE", stored.Code),
			number("LENG", 6, stored.Length), number("OUTPUTLEN", 6, domain.OutputLength), number("DECIMALS", 6, stored.Decimals),
			flag("LOWERCASE", domain.Lowercase), flag("SIGNFLAG", domain.Sign), flag("VALEXI", len(domain.Values) > 0),
			field("ENTITYTAB", domain.ValueTable), field("CONVEXIT", domain.ConversionExit), field("DDTEXT", domain.Description),
			number("OUTPUTSTYLE", 2, domain.OutputStyle), flag("AMPMFORMAT", domain.AmPm), field("DOMMASTER", language).assumed()),
		rows("DD07V_TAB", domain.Values, func(v dictionary.FixedValue) element {
			position++
			return structure("DD07V", number("VALPOS", 4, position), field("DDLANGUAGE", language),
				field("DOMVALUE_L", v.Low), field("DOMVALUE_H", v.High), field("DDTEXT", v.Text))
		}),
	), err
}

func (d Described) dataElement(e dictionary.DataElement) (element, error) {
	kind := ""
	switch e.Type.Kind {
	case dictionary.OfDomain:
		kind, e.Type.BuiltIn = "D", dictionary.BuiltIn{}
	case dictionary.OfBuiltIn:
	default:
		return element{}, errReference
	}
	stored, err := storedTypeOf(e.Type.BuiltIn)
	language := string(d.Language)
	return values(structure("DD04V", field("ROLLNAME", d.Sources[0].Name), field("DDLANGUAGE", language), field("DOMNAME", e.Type.Name),
		field("MEMORYID", e.ParameterID), flag("LOGFLAG", e.ChangeDocument),
		number("HEADLEN", 2, e.Heading.Length), number("SCRLEN1", 2, e.Short.Length), number("SCRLEN2", 2, e.Medium.Length),
		number("SCRLEN3", 2, e.Long.Length),
		field("DDTEXT", e.Description), field("REPTEXT", e.Heading.Text), field("SCRTEXT_S", e.Short.Text),
		field("SCRTEXT_M", e.Medium.Text), field("SCRTEXT_L", e.Long.Text),
		field("DTELMASTER", language), field("SHLPNAME", e.SearchHelp), field("SHLPFIELD", e.SearchHelpParameter),
		field("DEFFDNAME", e.ComponentName),
		field("DATATYPE", stored.Code), number("LENG", 6, stored.Length), number("DECIMALS", 6, stored.Decimals),
		field("OUTPUTLEN", ""), field("REFKIND", kind),
		flag("NOHISTORY", e.NoInputHistory), flag("LTRFLDDIS", e.LeftToRight), flag("BIDICTRLC", e.NoBidiFiltering))), err
}

func (d Described) tableType(t dictionary.TableType) (element, error) {
	stored, err := storedTypeOf(t.Row.BuiltIn)
	access, _ := keyOf(accessCodes, t.Access)
	uniqueness, _ := keyOf(uniquenessCodes, t.Key.Uniqueness)
	key, known := keyOf(keyCodes, t.Key.Definition)
	var kind TypeKind
	switch {
	case !known:
		err = &unknownFormError{"a key that is " + string(t.Key.Definition)}
	case t.Row.Kind == dictionary.OfDictionary:
		kind, err = d.KindOf(t.Row.Name)
		stored.Code = map[TypeKind]string{StructureKind: "STRU", TableTypeKind: "TTYP"}[kind]
	case t.Row.Kind != dictionary.OfBuiltIn:
		err = errReference
	}
	name, position := d.Sources[0].Name, 0
	keys := rows("DD42V", t.Key.Components, func(component string) element {
		position++
		return structure("DD42V", field("TYPENAME", name), number("KEYFDPOS", 4, position), field("KEYFIELD", component))
	})
	keys.keepsRow = func(row element) bool { return !row.at("SECKEYNAME").isEmpty() }
	return values(structure("DD40V", field("TYPENAME", name), field("DDLANGUAGE", string(d.Language)),
		field("ROWTYPE", t.Row.Name), field("ROWKIND", string(kind)),
		field("DATATYPE", stored.Code), number("LENG", 6, stored.Length), number("DECIMALS", 6, stored.Decimals),
		field("ACCESSMODE", access), field("KEYDEF", key), field("KEYKIND", uniqueness), number("KEYFDCOUNT", 4, len(t.Key.Components)),
		field("DDTEXT", t.Description), number("OCCURS", 5, t.InitialRows)), keys), err
}

func (d Described) messageClass(class dictionary.MessageClass) element {
	name, language := d.Sources[0].Name, string(d.Language)
	return values(
		structure("T100A", field("ARBGB", name), field("MASTERLANG", language), field("STEXT", class.Description)),
		rows("T100", class.Messages, func(m dictionary.Message) element {
			return structure("T100", field("SPRSL", language), field("ARBGB", name), field("MSGNR", m.Number), field("TEXT", m.Text))
		}),
	)
}
