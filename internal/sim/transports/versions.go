package transports

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

const (
	activeVersionID = "00000"
	// versionStamp stands in the path of every version's text, and is not its date.
	versionStamp = "19700101101123"
)

// versionRoutes serve the history of each source. A class has none below source/main.
func (s *Organizer) versionRoutes() []web.Route {
	var routes []web.Route
	for _, k := range repo.Kinds {
		if k.Language == repo.NoSource || !s.Serves(k) {
			continue
		}
		feed := k.Collection + "/{name}/" + repo.VersionsPath(k, "{part}")
		routes = append(routes, web.Get(feed, s.WithObjectInTurn(k, s.listVersions), web.MediaFeed))
		if k.Language != repo.XMLDocument { // what SAP sends for a document is unknown
			routes = append(routes, web.Get(feed+"/{stamp}/{id}/content", s.WithObjectInTurn(k, s.readVersion), web.MediaText))
		}
	}
	return routes
}

// versionsOf lists the history of a part. As in SAP, the order is not that of time.
func (s *Organizer) versionsOf(o *repo.Object, part string) []repo.StoredVersion {
	versions := numberedVersions(o, part)
	slices.Reverse(versions)
	if active := o.Parts[part].Active; active != nil {
		current := repo.StoredVersion{Revision: active, Part: part, ID: activeVersionID}
		if holder := s.Holder(EntryOf(o)); holder != nil {
			current.Request = repo.VersionRequest{Number: holder.Number, Type: holder.Type, Description: holder.Description}
		}
		versions = slices.Insert(versions, min(1, len(versions)), current)
	}
	return versions
}

func numberedVersions(o *repo.Object, part string) []repo.StoredVersion {
	return slices.DeleteFunc(slices.Clone(o.Versions), func(v repo.StoredVersion) bool { return v.Part != part })
}

func (s *Organizer) listVersions(c *web.Call, o *repo.Object) (web.Reply, error) {
	part := repo.AskedPart(c)
	if o.Source(part, "") == nil {
		return web.Reply{}, repo.MissingPart(o, part)
	}
	feed := web.El("atom:feed", "xmlns:atom", "http://www.w3.org/2005/Atom", "xmlns:adtcore", web.NSCore).
		Add(web.Leaf("atom:title", fmt.Sprintf("Version List of %s (%s)", o.Name, o.Kind.Name)), web.Leaf("atom:updated", "1970-01-01T10:11:23Z"))
	for _, v := range s.versionsOf(o, part) {
		entry := web.El("atom:entry").Add(
			web.El("atom:author").Add(web.Leaf("atom:name", v.Author)),
			web.El("atom:content", "type", web.MediaText, "src", strings.Join([]string{c.Path, versionStamp, v.ID, "content"}, "/")),
			web.Leaf("atom:id", v.ID),
		)
		if r := v.Request; r.Number != "" {
			for _, mediaType := range []string{"application/vnd.sap.sapgui", web.ADTMedia("transportrequests.v1")[0]} {
				entry.Add(web.Link(RequestURI(r.Number), web.Relations+"transport/request", "adtcore:name", r.Number,
					"type", mediaType, "title", r.Description))
			}
			entry.Add(web.Leaf("atom:title", r.Description))
		}
		if v.Request.Type == "T" {
			entry.Set("adtcore:isTestTransport", "true")
		}
		feed.Add(entry.Add(web.Leaf("atom:updated", v.ChangedAt.Format(time.RFC3339))))
	}
	return c.XML(feed)
}

func (s *Organizer) readVersion(c *web.Call, o *repo.Object) (web.Reply, error) {
	for _, v := range s.versionsOf(o, repo.AskedPart(c)) {
		if v.ID == c.Names["id"] && c.Names["stamp"] == versionStamp {
			return web.TextReply(http.StatusOK, web.CRLF(s.Spelled(o, v.Text))), nil
		}
	}
	return web.Reply{}, web.NotFound("Version %s of %s does not exist", c.Names["id"], o.Name)
}

// keepVersions numbers the active sources of all that a request carries, as its release does.
func (s *Organizer) keepVersions(r *TransportRequest) {
	entries := r.entries()
	for _, o := range s.Objects.Where(func(o *repo.Object) bool { return slices.Contains(entries, EntryOf(o)) }) {
		kept := *o
		for _, name := range o.PartNames() {
			if active := o.Parts[name].Active; active != nil {
				id := fmt.Sprintf("%05d", len(numberedVersions(o, name))+1)
				kept.Versions = append(slices.Clip(kept.Versions), repo.StoredVersion{Revision: active, Part: name,
					ID: id, Request: repo.VersionRequest{Number: r.Number, Type: r.Type, Description: r.Description}})
			}
		}
		s.Objects.Put(&kept)
	}
}
