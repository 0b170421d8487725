package sim

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (s *System) searchRoutes() []route {
	return []route{{
		method: http.MethodGet, path: "repository/informationsystem/search", produces: []string{mediaXML}, handle: s.quickSearch,
		listed: &collection{workspace: repositoryWorkspace, title: "Search", term: "search", scheme: repositoryScheme},
	}}
}

func (s *System) quickSearch(c *call) (reply, error) {
	operation, err := c.parameter("operation")
	if err != nil {
		return reply{}, err
	}
	if operation != "quickSearch" {
		return reply{}, invalidData("Operation %s is not supported", operation)
	}
	limit, err := strconv.Atoi(cmp.Or(c.query.Get("maxResults"), "100"))
	if err != nil || limit < 0 {
		return reply{}, invalidData("%s is not a valid number of results", c.query.Get("maxResults"))
	}
	matches, err := s.searchFilter(c)
	if err != nil {
		return reply{}, err
	}
	hits := s.repo.where(matches)
	list := objectReferences()
	hits = hits[:min(limit, len(hits))]
	describers := s.describers(hits)
	for i, o := range hits {
		name, description := o.name, describers[i].description
		if s.is750() {
			name, description = name+" ("+o.kind.label+")", o.kind.label
		}
		list.add(el("adtcore:objectReference", "adtcore:uri", s.uri(o), "adtcore:type", o.kind.adtType, "adtcore:name", name,
			"adtcore:packageName", s.repo.packageOf(o)).optional("adtcore:description", description))
	}
	return c.xml(list)
}

// describers gives for each hit the object whose description it gets. Misplaced,
// those of one directory type come in the order of the names.
func (s *System) describers(hits []*object) []*object {
	if !s.options.MisplacesDescriptions {
		return hits
	}
	return slices.SortedFunc(slices.Values(hits), func(a, b *object) int {
		return cmp.Or(cmp.Compare(a.kind.adtType[:4], b.kind.adtType[:4]), cmp.Compare(a.name, b.name))
	})
}

func (s *System) searchFilter(c *call) (func(*object) bool, error) {
	query, err := c.parameter("query")
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToUpper(query)), `\*`, ".*") + "$")
	if err != nil {
		return nil, invalidData("%s is not a valid query", query)
	}
	types, packages, users := c.query["objectType"], c.query["packageName"], c.query["userName"]
	for _, wanted := range types {
		if !s.knowsType(wanted) {
			return nil, invalidData("Object type %s is not valid", wanted)
		}
	}
	if slices.Contains(types, packageKind.adtType) {
		packages = nil // SAP ignores them here
	}
	among := func(values []string, value string) bool { return len(values) == 0 || slices.Contains(values, value) }
	return func(o *object) bool {
		return pattern.MatchString(o.name) && (len(types) == 0 || slices.ContainsFunc(types, o.kind.foundAs)) &&
			among(users, o.createdBy) && among(packages, s.repo.packageOf(o))
	}, nil
}

func (s *System) knowsType(objectType string) bool {
	return objectType == groupIncludeKind.adtType ||
		slices.ContainsFunc(kinds, func(k *kind) bool { return k.foundAs(objectType) }) ||
		len(s.repo.where(func(o *object) bool { return o.kind.foundAs(objectType) })) > 0
}

// foundAs reports whether a search for a type finds the kind. FUGR finds only
// groups, nothing finds their includes, and tables and structures come together.
func (k *kind) foundAs(objectType string) bool {
	mainType, _, _ := strings.Cut(k.adtType, "/")
	switch k {
	case groupIncludeKind:
		return false
	case moduleKind:
		return objectType == k.adtType
	case tableKind, structureKind:
		return objectType == mainType || objectType == tableKind.adtType || objectType == structureKind.adtType
	}
	return objectType == mainType || objectType == k.adtType
}
