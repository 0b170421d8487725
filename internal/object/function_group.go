package object

import (
	"regexp"
	"strings"
)

// generatedSuffix ends the names of the group includes that SAP maintains itself.
var generatedSuffix = regexp.MustCompile(`^(UXX|[UV$]\d[0-9A-Z])$`)

// IsGenerated reports whether a member of a function group is an include that SAP maintains.
func IsGenerated(member Object) bool {
	return member.Type == GroupInclude && generatedSuffix.MatchString(strings.TrimPrefix(member.Name, IncludePrefix(member.Group)))
}

// groupIncludeName matches L<group><three characters>, after an optional namespace.
var groupIncludeName = regexp.MustCompile(`^(/\w+/)?L(\w+)[\w$]{3}$`)

// GroupOfInclude derives the function group from the name of one of its
// includes. A search cannot: it does not find them.
func GroupOfInclude(name string) (string, bool) {
	match := groupIncludeName.FindStringSubmatch(name)
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}

// IncludePrefix is what the names of a function group's includes begin with.
func IncludePrefix(group string) string {
	afterNamespace := strings.LastIndex(group, "/") + 1
	return group[:afterNamespace] + "L" + group[afterNamespace:]
}
