package sim

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	activeVersionID = "00000"
	// versionStamp stands in the path of every version's text, and is not its date.
	versionStamp = "19700101101123"
)

// storedVersion is an entry of the version database.
type storedVersion struct {
	*revision
	part, id string
	request  TransportRequest // without a number if none holds the source
}

// versionRoutes serve the history of each source. A class has none below source/main.
func (s *System) versionRoutes() []route {
	var routes []route
	for _, k := range kinds {
		if k.language == noSource || !s.serves(k) {
			continue
		}
		feed := k.collection + "/{name}/" + versionsPath(k, "{part}")
		get := func(path, mediaType string, handle objectHandler) {
			routes = append(routes, route{method: http.MethodGet, path: path, produces: []string{mediaType}, handle: s.inTurn(s.withObject(k, handle))})
		}
		get(feed, "application/atom+xml;type=feed", s.listVersions)
		if k.language != formDocument { // what SAP sends for a form is unknown
			get(feed+"/{stamp}/{id}/content", mediaText, s.readVersion)
		}
	}
	return routes
}

func versionsPath(k *kind, part string) string {
	switch {
	case k == classKind:
		return "includes/" + part + "/versions"
	case k.language == formDocument:
		return "versions"
	default:
		return "source/main/versions"
	}
}

// versionsLink is relative to the object for most kinds, and to the collection for some.
func (s *System) versionsLink(o *object) string {
	path := versionsPath(o.kind, mainPart)
	if uri := s.uri(o); o.kind.versionsFromCollection {
		return "." + uri[strings.LastIndexByte(uri, '/'):] + "/" + path
	}
	return path
}

// versionsOf lists the history of a part. As in SAP, the order is not that of time.
func (s *System) versionsOf(o *object, part string) []storedVersion {
	versions := o.numberedVersions(part)
	slices.Reverse(versions)
	if active := o.parts[part].active; active != nil {
		current := storedVersion{revision: active, part: part, id: activeVersionID}
		if holder := s.organizer.holder(entryOf(o)); holder != nil {
			current.request = *holder
		}
		versions = slices.Insert(versions, min(1, len(versions)), current)
	}
	return versions
}

func (o *object) numberedVersions(part string) []storedVersion {
	return slices.DeleteFunc(slices.Clone(o.versions), func(v storedVersion) bool { return v.part != part })
}

func (s *System) listVersions(c *call, o *object) (reply, error) {
	part := c.part()
	if o.source(part, "") == nil {
		return reply{}, notFound("Include %s of class %s does not exist", part, o.name)
	}
	feed := el("atom:feed", "xmlns:atom", "http://www.w3.org/2005/Atom", "xmlns:adtcore", nsCore).
		add(leaf("atom:title", fmt.Sprintf("Version List of %s (%s)", o.name, o.kind.name)), leaf("atom:updated", "1970-01-01T10:11:23Z"))
	for _, v := range s.versionsOf(o, part) {
		entry := el("atom:entry").add(
			el("atom:author").add(leaf("atom:name", v.author)),
			el("atom:content", "type", mediaText, "src", strings.Join([]string{c.path, versionStamp, v.id, "content"}, "/")),
			leaf("atom:id", v.id),
		)
		if r := v.request; r.Number != "" {
			for _, mediaType := range []string{"application/vnd.sap.sapgui", adtMedia("transportrequests.v1")[0]} {
				entry.add(link(requestURI(r.Number), relations+"transport/request", "adtcore:name", r.Number, "type", mediaType, "title", r.Description))
			}
			entry.add(leaf("atom:title", r.Description))
		}
		if v.request.Type == "T" {
			entry.set("adtcore:isTestTransport", "true")
		}
		feed.add(entry.add(leaf("atom:updated", v.changedAt.Format(time.RFC3339))))
	}
	return c.xml(feed)
}

func (s *System) readVersion(c *call, o *object) (reply, error) {
	for _, v := range s.versionsOf(o, c.part()) {
		if v.id == c.names["id"] && c.names["stamp"] == versionStamp {
			return textReply(http.StatusOK, crlf(s.spelled(o, v.text))), nil
		}
	}
	return reply{}, notFound("Version %s of %s does not exist", c.names["id"], o.name)
}

// keepVersions numbers the active sources of all that a request carries, as its release does.
func (s *System) keepVersions(r *TransportRequest) {
	entries := r.entries()
	for _, o := range s.repo.where(func(o *object) bool { return slices.Contains(entries, entryOf(o)) }) {
		kept := *o
		for _, name := range o.partNames() {
			if active := o.parts[name].active; active != nil {
				id := fmt.Sprintf("%05d", len(o.numberedVersions(name))+1)
				kept.versions = append(slices.Clip(kept.versions), storedVersion{active, name, id, r.clone()})
			}
		}
		s.repo.put(&kept)
	}
}

// SetActive stores an active version, as if a user had saved and activated
// it. Unlike AddObject it keeps the object's history. The defaults are those of SetDraft.
func (s *System) SetActive(objectType, name, include, source, user string) error {
	if err := s.SetDraft(objectType, name, include, source, user); err != nil {
		return err
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	s.makeActive(s.repo.get(objectType, name))
	return nil
}
