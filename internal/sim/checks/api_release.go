package checks

import (
	"strconv"
	"strings"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// APIState is an object's state under release contract C1.
type APIState struct {
	State                    string // RELEASED, DEPRECATED, …
	SuccessorType, Successor string
}

var stateDescriptions = map[string]string{
	"RELEASED": "Released", "NOT_RELEASED": "Not Released", "DEPRECATED": "Deprecated", "NOT_TO_BE_RELEASED": "Not to Be Released",
}

// SetAPIState releases or deprecates an object. Every other one is NOT_RELEASED.
func (s *Checker) SetAPIState(objectType, name string, state APIState) {
	s.apiStates.Store(repo.KeyOf(objectType, name), state)
}

func (s *Checker) apiReleaseRoutes() []web.Route {
	workspace := web.Workspace{Title: "API Releases", Scheme: web.Categories + "apireleases"}
	return []web.Route{
		web.Get("apireleases", web.Refusing(web.MissingParameter("uri"))).ListedIn(workspace, "API Releases", "apireleases").Since758(),
		web.Get("apireleases/{uri}", s.readAPIState, web.ADTMedia("apirelease.v10")...).Since758(),
	}
}

func (s *Checker) readAPIState(c *web.Call) (web.Reply, error) {
	t, err := s.ResolveExisting(strings.ToLower(c.Names["uri"]))
	if err != nil {
		return web.Reply{}, err
	}
	state := APIState{State: "NOT_RELEASED"}
	if stored, set := s.apiStates.Load(t.Object.Key()); set {
		state = stored.(APIState)
	}
	status := func(state string) *web.Element {
		return web.El("ars:status", "ars:state", state, "ars:stateDescription", stateDescriptions[state])
	}
	successors := web.El("ars:successors")
	if successor := s.Objects.Get(state.SuccessorType, state.Successor); successor != nil {
		successors.Add(s.Reference("ars:successor", successor))
	}
	released := strconv.FormatBool(state.State == "RELEASED" || state.State == "DEPRECATED")
	return c.XML(web.El("ars:apiRelease", "xmlns:ars", "http://www.sap.com/adt/ars", "xmlns:adtcore", web.NSCore).Add(
		s.Reference("ars:releasableObject", t.Object),
		web.El("ars:behaviour", "ars:create", "true").
			Add(web.El("ars:c0Release", "ars:create", "false"), web.El("ars:c1Release", "ars:create", "true")),
		web.El("ars:c1Release", "ars:contract", "C1", "ars:useInKeyUserApps", "false",
			"ars:useInSAPCloudPlatform", released, "ars:comment", "").Add(
			status(state.State), web.Leaf("ars:useConceptAsSuccessor", "false"), successors, web.El("ars:successorConceptName"),
			web.El("ars:stateTransitions").Add(status("NOT_TO_BE_RELEASED"), status("RELEASED"))),
		web.El("ars:apiCatalogData", "ars:isAnyAssignmentPossible", "false", "ars:isAnyContractReleased", released).
			Add(web.El("ars:ApiCatalogs"))))
}
