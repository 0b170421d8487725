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

// acceptOf asks for the document of an object. Some types refuse any parameter in the header.
func acceptOf(t object.Type) string {
	switch mediaType := wire.Vendor(t.Kind().MediaType); {
	case t.Kind().OldMediaType != "":
		return mediaType + ", " + wire.Vendor(t.Kind().OldMediaType)
	case t.IsDocument():
		return mediaType
	default:
		return wire.Preferring(mediaType)
	}
}

// document is the XML in which SAP keeps a dictionary object, as it came, with its text.
type document struct {
	Source
	body      []byte
	mediaType string
}

func readDocument(ctx context.Context, via icf.Sender, obj object.Object, version object.Version) (document, error) {
	var query url.Values // without a version SAP serves the newest
	if version == object.Active && obj.Type.HasDrafts() {
		query = versionQuery(version)
	}
	reply, err := via.Do(ctx, wire.Get(obj.URI(), acceptOf(obj.Type), query))
	if err != nil {
		return document{}, err
	}
	d := document{body: reply.Body, mediaType: wire.Vendor(obj.Type.Kind().MediaType)}
	if old := obj.Type.Kind().OldMediaType; old != "" && strings.Contains(reply.Header.Get("Content-Type"), old) {
		d.mediaType = wire.Vendor(old)
	}
	d.Part = obj.Main()
	if d.Text, d.Document, err = documents.Parse(obj.Type, reply.Body); err != nil {
		return document{}, &wire.ReplyError{Path: obj.URI(), Cause: err}
	}
	return d, nil
}

// Vet refuses a text that Save could not store faithfully in place of the one that Source has read.
func (l *Lock) Vet(text string) error {
	if !l.Object.Type.IsDocument() {
		return nil
	}
	_, err := l.changedDocument(text)
	return err
}

func (l *Lock) changedDocument(text string) ([]byte, error) {
	if l.document.body == nil {
		return nil, errors.New("a document has to be read under its lock before each save")
	}
	return documents.WithText(l.Object.Type, l.document.body, text)
}

func (l *Lock) saveDocument(ctx context.Context, text, request string) error {
	body, err := l.changedDocument(text)
	if err != nil {
		return err
	}
	mediaType := l.document.mediaType
	l.document = document{}
	return l.send(ctx, request, icf.Request{
		Method: http.MethodPut, Path: l.Object.URI(), Accept: mediaType, ContentType: mediaType, Body: body,
	})
}
