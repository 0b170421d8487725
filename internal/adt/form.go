package adt

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/dictionary"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

// formCodec converts between the XML document of one type and its definition.
type formCodec struct {
	read func(document *wire.Element) (dictionary.Definition, error)
	// write changes only what the text shows.
	write func(document *wire.Element, wanted dictionary.Definition) error
	// omitted names what the object has beyond its text.
	omitted func(document *wire.Element) string
}

func codecOf[D dictionary.Definition](read func(*wire.Element) (D, error), write func(document *wire.Element, old, wanted D) error, omitted func(*wire.Element) string) formCodec {
	return formCodec{
		read: func(document *wire.Element) (dictionary.Definition, error) { return read(document) },
		write: func(document *wire.Element, wanted dictionary.Definition) error {
			old, err := read(document)
			if err != nil {
				return err
			}
			return write(document, old, wanted.(D))
		},
		omitted: omitted,
	}
}

func nothingOmitted(*wire.Element) string { return "" }

var formCodecs = map[object.Type]formCodec{
	object.Domain:         codecOf(readDomain, writeDomain, omittedOfDomain),
	object.DataElement:    codecOf(readDataElement, writeDataElement, nothingOmitted),
	object.TableType:      codecOf(readTableType, writeTableType, omittedOfTableType),
	object.MessageClass:   codecOf(readMessageClass, writeMessageClass, omittedOfMessageClass),
	object.ServiceBinding: codecOf(readServiceBinding, writeServiceBinding, nothingOmitted),
}

// FormState is what the document of a form says beside its text.
type FormState struct {
	Draft     bool
	Published bool // of a service binding
	// Omitted names what the object has beyond its text, such as "secondary keys".
	Omitted string
}

// acceptOf asks for the document of an object. Some forms refuse any parameter in the header.
func acceptOf(t object.Type) string {
	switch mediaType := wire.Vendor(t.Kind().MediaType); {
	case t.Kind().OldMediaType != "":
		return mediaType + ", " + wire.Vendor(t.Kind().OldMediaType)
	case t.IsForm():
		return mediaType
	default:
		return wire.Preferring(mediaType)
	}
}

// form is the document of an object as SAP sent it.
type form struct {
	Source
	body      []byte
	mediaType string
}

func readForm(ctx context.Context, via icf.Sender, obj object.Object, version object.Version) (form, error) {
	var query url.Values // without a version SAP serves the newest
	if version == object.Active && obj.Type.HasDrafts() {
		query = versionQuery(version)
	}
	reply, err := via.Do(ctx, wire.Get(obj.URI(), acceptOf(obj.Type), query))
	if err != nil {
		return form{}, err
	}
	f := form{body: reply.Body, mediaType: wire.Vendor(obj.Type.Kind().MediaType)}
	if old := obj.Type.Kind().OldMediaType; old != "" && strings.Contains(reply.Header.Get("Content-Type"), old) {
		f.mediaType = wire.Vendor(old)
	}
	if f.Source, err = parseForm(obj, reply.Body); err != nil {
		return form{}, &wire.ReplyError{Path: obj.URI(), Cause: err}
	}
	return f, nil
}

func parseForm(obj object.Object, body []byte) (Source, error) {
	document, err := wire.ParseTree(body)
	if err != nil {
		return Source{}, err
	}
	if !document.Is(obj.Type.Kind().Creation.Element) {
		return Source{}, fmt.Errorf("it is a document of type %s", document.XMLName.Local)
	}
	codec := formCodecs[obj.Type]
	definition, err := codec.read(document)
	if err != nil {
		return Source{}, err
	}
	return Source{Part: obj.Main(), Text: definition.Format(), Form: FormState{
		Draft:     object.Version(document.Core("version")).Of(obj.Type) == object.Inactive,
		Published: document.Attribute("published") == "true",
		Omitted:   codec.omitted(document),
	}}, nil
}

// isForeign reports whether the logon language is not the object's original one.
func isForeign(document *wire.Element) bool {
	logon, original := document.Core("language"), document.Core("masterLanguage")
	return logon != "" && original != "" && logon != original
}

// with returns the document changed to hold a text.
func (f form) With(text string) ([]byte, error) {
	wanted, err := dictionary.Parse(f.Type.Label(), text)
	if err != nil {
		return nil, err
	}
	document, err := wire.ParseTree(f.body)
	if err != nil {
		return nil, err
	}
	if isForeign(document) {
		return nil, fmt.Errorf("its original language is %s, and a save under the logon language %s could overwrite the original texts. Use a system entry with language %[1]s",
			document.Core("masterLanguage"), document.Core("language"))
	}
	if wanted.Title() != "" {
		document.Set("adtcore:description", wanted.Title())
	}
	if err := formCodecs[f.Type].write(document, wanted); err != nil {
		return nil, err
	}
	return document.Document(), nil
}

// Vet refuses a text that Save could not store faithfully in place of the one that Source has read.
func (l *Lock) Vet(text string) error {
	if !l.Object.Type.IsForm() {
		return nil
	}
	_, err := l.changedForm(text)
	return err
}

func (l *Lock) changedForm(text string) ([]byte, error) {
	if l.form.body == nil {
		return nil, errors.New("a form has to be read under its lock before each save")
	}
	return l.form.With(text)
}

func (l *Lock) saveForm(ctx context.Context, text, request string) error {
	body, err := l.changedForm(text)
	if err != nil {
		return err
	}
	mediaType := l.form.mediaType
	l.form = form{}
	return l.send(ctx, request, icf.Request{Method: http.MethodPut, Path: l.Object.URI(), Accept: mediaType, ContentType: mediaType, Body: body})
}
