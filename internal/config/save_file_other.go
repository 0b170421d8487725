//go:build !windows

package config

import "os"

func keepToUser(path string) error { return os.Chmod(path, 0o600) }
