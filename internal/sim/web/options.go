package web

import "time"

// DefaultPassword is the password of a system whose options name none.
const DefaultPassword = "Simulated-1"

// Release is a SAP_BASIS level.
type Release int

// The releases that can be simulated.
const (
	Release750 Release = 750
	Release758 Release = 758
)

// Options describe a system. The zero value is a well-behaved 7.58.
type Options struct {
	SID      string        // DEV by default
	Client   string        // 100 by default
	User     string        // DEVELOPER by default; SetPassword adds others
	Password string        // DefaultPassword by default
	Release  Release       // Release758 by default
	Latency  time.Duration // added to every request

	// SecureCookies marks cookies Secure even over plain HTTP.
	SecureCookies bool
	// NoCoreDiscovery answers core/discovery with 404, as some old systems do.
	NoCoreDiscovery bool
	// LogonPageAfterExpiry answers the cookie of an expired session with
	// status 200 and a logon form.
	LogonPageAfterExpiry bool
	// StaleTokenAs401 refuses a stale CSRF token with 401 instead of 403.
	StaleTokenAs401 bool
	// ServiceInactive simulates an ADT node that is switched off in SICF.
	ServiceInactive bool
	// TwoStepNodeStructure refuses a node structure request without a body.
	TwoStepNodeStructure bool
	// DataPreviewForbidden takes the authorisation for data preview away.
	DataPreviewForbidden bool
	// Unauthorized lists beginnings of paths below /sap/bc/adt/ that no user may call.
	Unauthorized []string

	// IgnoresStateful opens no context, so that a lock is gone at once.
	IgnoresStateful bool
	// RequiresCorrNr refuses a transportable change that names no request,
	// instead of creating one.
	RequiresCorrNr bool
	// KeepsDeleted answers the deletion of an object with 200 and keeps it.
	KeepsDeleted bool
	// StaleLoads refuses to run a class under the logon that activated it, as some systems do.
	StaleLoads bool
	// SilentActivation answers an activation with 200 and does nothing.
	SilentActivation bool
	// WorkProcesses is how many dictionary objects one activation may name before
	// the system has no process left to answer. Zero means any number.
	WorkProcesses int
	// FailsDictionaryBatches activates dictionary objects only one at a time.
	FailsDictionaryBatches bool
	// FalseDictionaryErrors reports an error for a dictionary object that did become active.
	FalseDictionaryErrors bool
	// LockPageStatus is the status of 7.50's page for a lock conflict: 400, 401, or by default 403.
	LockPageStatus int
	// ReleasesRequests lets 7.50 release a request too, and not only tasks.
	ReleasesRequests bool
	// IgnoresGroup serves a function module under the address of any group.
	IgnoresGroup bool
	// MisplacesDescriptions puts descriptions on the wrong rows of searches and package lists.
	MisplacesDescriptions bool
	// ListsOnlyReleased leaves open requests out of the transport list.
	ListsOnlyReleased bool

	// AttachWindow is how long stopped code waits for a debugger; 30 s by default.
	AttachWindow time.Duration
	// NoDetach refuses the debugger's method detachDebugger as unknown.
	NoDetach bool
	// PostMortem hands a short dump to its user's listener, as a debuggee.
	PostMortem bool
	// OnlyHarmlessTests makes the system refuse unit tests of a higher risk.
	OnlyHarmlessTests bool
}
