// Package config reads systems.json, the list of SAP systems with their logon
// data and permissions, and knows where the program keeps its files.
package config

import "time"

// System is one entry of the systems file, with defaults applied.
type System struct {
	Name     string // as written; names match in any letter case
	URL      string // scheme://host[:port], without a trailing slash
	Client   string // three digits
	Language string // upper case

	Username         string // may be empty with a certificate or cookies
	Password         Secret // use ResolvePassword, which also honours the next two
	PasswordEnv      string
	PasswordKeychain bool
	ClientCert       string // an absolute path, or empty; so are the next two
	ClientKey        string
	CookieFile       string

	VerifySSL   bool   // always true with a CABundle
	CABundle    string // an absolute path, or empty
	Proxy       string // may hold credentials; empty means the environment's
	Timeout     time.Duration
	MaxParallel int

	AllowWrite       bool     // as written: Production overrides it in the policy
	WritePackages    []string // upper-case patterns; empty allows nothing
	WriteObjects     []string // nil sets no limit; empty allows nothing
	RequireTransport bool

	AllowDebug   bool // as written: Production overrides it in the policy
	DebugTimeout time.Duration
	DebugListen  time.Duration

	AllowData   bool
	DenyTables  []string // upper-case patterns, beside the secret tables of the policy
	AllowTables []string // upper-case names

	Production bool
	Cache      bool
}

// Defaults returns a system of that name as it is before any field is set.
func Defaults(name string) System {
	return System{
		Name:             name,
		Client:           "100",
		Language:         "EN",
		VerifySSL:        true,
		Timeout:          30 * time.Second,
		MaxParallel:      8,
		WritePackages:    []string{"Z*", "Y*", "$TMP"},
		RequireTransport: true,
		DebugTimeout:     30 * time.Minute,
		DebugListen:      5 * time.Minute,
		AllowData:        true,
		DenyTables:       []string{},
		AllowTables:      []string{},
		Cache:            true,
	}
}

// Origin identifies the system in what is stored about it, whatever it is called.
func (s System) Origin() string { return s.URL + " " + s.Client }
