package icf

import (
	"errors"
	"regexp"
	"strings"
	"sync"
)

// ADT takes these on every release; application/xml is no wildcard to it.
const (
	anyAccept      = "*/*"
	anyContentType = "application/*"
)

// mediaTypes remembers what a system took in place of the types that it
// refused, so that a refusal costs its round trip once.
type mediaTypes struct {
	mu      sync.Mutex
	instead map[offer]typePair
}

type typePair struct{ accept, contentType string }

// offer is the types that a caller uses for one kind of resource.
type offer struct {
	typePair
	method, collection string
	depth              int
}

// offerOf leaves the object's name out: oo/classes/zcl_a and oo/classes/zcl_b
// are of one kind, as are packages/za and packages/zb.
func offerOf(req Request) offer {
	segments := strings.Split(strings.TrimPrefix(req.Path, "/sap/bc/adt/"), "/")
	collection := segments[0]
	if len(segments) > 2 {
		collection += "/" + segments[1]
	}
	return offer{typePair{req.Accept, req.ContentType}, req.method(), collection, len(segments)}
}

func (m *mediaTypes) apply(req Request) Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	if types, ok := m.instead[offerOf(req)]; ok {
		req.Accept, req.ContentType = types.accept, types.contentType
	}
	return req
}

func (m *mediaTypes) remember(asked, taken Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if asked.Accept == taken.Accept && asked.ContentType == taken.ContentType {
		delete(m.instead, offerOf(asked))
		return
	}
	if m.instead == nil {
		m.instead = map[offer]typePair{}
	}
	m.instead[offerOf(asked)] = typePair{taken.Accept, taken.ContentType}
}

// acceptedTypes finds the list that may end a 406's message, in any language.
var acceptedTypes = regexp.MustCompile(`: ((?:application|text)/[\w.+;=,/ -]*\w)$`)

func acceptInstead(refusal error, refused string) string {
	if failure, ok := errors.AsType[*SAPError](refusal); ok {
		if match := acceptedTypes.FindStringSubmatch(failure.Message); match != nil && match[1] != refused {
			return match[1]
		}
	}
	return anyAccept
}
