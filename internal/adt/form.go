package adt

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"sap-mcp/internal/adt/documents"
	"sap-mcp/internal/adt/wire"
	"sap-mcp/internal/icf"
	"sap-mcp/internal/object"
)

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
	f.Part = obj.Main()
	if f.Text, f.Form, err = documents.Parse(obj.Type, reply.Body); err != nil {
		return form{}, &wire.ReplyError{Path: obj.URI(), Cause: err}
	}
	return f, nil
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
	return documents.WithText(l.Object.Type, l.form.body, text)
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
