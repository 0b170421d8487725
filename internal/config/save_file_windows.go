package config

import (
	"fmt"

	"golang.org/x/sys/windows"
)

// keepToUser replaces the permissions that a file inherits from its folder,
// which outside the profile let every user of the computer read it.
func keepToUser(path string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	onlyUser, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	const notInherited = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	if err := windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, notInherited, nil, nil, onlyUser, nil); err != nil {
		return fmt.Errorf("cannot keep other users from reading it: %w", err)
	}
	return nil
}
