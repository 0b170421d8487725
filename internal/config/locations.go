package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// FileName is the name of the systems file in its default locations.
const FileName = "systems.json"

// UserDir returns the program's folder in the user's configuration folder. It need not exist.
func UserDir() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("cannot find the user's configuration folder (%w): set SAP_MCP_SYSTEMS and SAP_MCP_STATE", err)
	}
	return filepath.Join(dir, "sap-mcp"), nil
}

// StateDir returns the default state folder. It need not exist. On Windows it is not UserDir, which
// roams: that is copied between computers or lies on a share, and SQLite's log survives neither.
func StateDir() (string, error) {
	if runtime.GOOS != "windows" {
		return UserDir()
	}
	local, err := os.UserCacheDir() // %LocalAppData%
	if err != nil {
		return "", fmt.Errorf("cannot find the user's local folder (%w): set SAP_MCP_STATE", err)
	}
	return filepath.Join(local, "sap-mcp"), nil
}

// UserFile returns the path of the systems file in UserDir. It need not exist.
func UserFile() (string, error) {
	dir, err := UserDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, FileName), nil
}

// NearestFile returns the systems file of the current folder if there is one,
// and UserFile otherwise.
func NearestFile() (string, error) {
	if _, err := os.Lstat(FileName); err == nil {
		return filepath.Abs(FileName)
	}
	return UserFile()
}
