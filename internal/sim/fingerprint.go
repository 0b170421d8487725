package sim

import (
	"crypto/sha256"
	"fmt"

	"sap-mcp/internal/sim/repo"
)

// Fingerprint is a digest of all objects, drafts, packages and transport
// requests. It stays the same for as long as nothing changes.
func (s *System) Fingerprint() string {
	s.Changing.Lock()
	defer s.Changing.Unlock()
	var state []byte
	for _, o := range s.Objects.All() {
		state = fmt.Appendf(state, "%q\n", []string{o.Kind.ADTType, o.Name, o.Group, o.Pkg, o.Description,
			o.Transport.Component, o.Transport.Layer})
		state = fmt.Appendf(state, "%v %q %v\n", o.Extras, o.Processing, o.DraftAttributes)
		for _, name := range append(append(o.PartNames(), repo.SettingsPart), repo.PoolParts...) {
			for _, r := range []*repo.Revision{o.Parts[name].Active, o.Parts[name].Inactive} {
				if r != nil {
					state = fmt.Appendf(state, "%q\n", []string{name, r.ETag(), r.Author, r.Text})
				}
			}
		}
	}
	for _, r := range s.RequestList {
		state = fmt.Appendf(state, "%#v\n", *r)
	}
	return fmt.Sprintf("%x", sha256.Sum256(state))
}
