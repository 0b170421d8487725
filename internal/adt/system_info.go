package adt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sap-mcp/internal/parallel"
)

// SystemInfo says what a system is, as far as its release tells.
type SystemInfo struct {
	ID string
	Platform
	Components []Component
	// Gaps say what could not be read, and why.
	Gaps []error
}

// Release is the ABAP release, such as 758, or "" if it is unknown.
func (i SystemInfo) Release() string {
	if at := slices.IndexFunc(i.Components, func(c Component) bool { return c.Name == "SAP_BASIS" }); at >= 0 {
		return i.Components[at].Release
	}
	return ""
}

// SystemInfo reads release, platform and components. It fails only if SAP
// tells nothing at all.
func (c *Client) SystemInfo(ctx context.Context) (SystemInfo, error) {
	var info SystemInfo
	var identity Identity
	var componentsErr, platformErr error
	_ = parallel.Together( // each error is kept apart
		func() error { info.Components, componentsErr = c.Components(ctx); return nil },
		func() error { info.Platform, platformErr = c.Platform(ctx); return nil },
		func() (err error) { identity, err = c.Identity(ctx); return err },
	)
	info.ID = cmp.Or(identity.SystemID, c.conn.State().SID)
	if componentsErr != nil && platformErr != nil {
		err := componentsErr
		if IsNotFound(err) { // 7.40 lacks both resources, but has a catalogue
			err = c.ExplainNoADT(c.Ping(ctx))
		}
		if err != nil {
			return SystemInfo{}, err
		}
	}
	if componentsErr != nil {
		info.Gaps = append(info.Gaps, fmt.Errorf("release and components are unknown: %w", componentsErr))
	}
	if platformErr != nil {
		info.Gaps = append(info.Gaps, fmt.Errorf("kernel and database are unknown: %w", platformErr))
	}
	return info, nil
}
