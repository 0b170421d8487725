package repo

import "strings"

// IncludePrefix is how the includes of a group begin: LZFG, or /ABC/LFG.
func IncludePrefix(group string) string {
	start := strings.LastIndex(group, "/") + 1
	return group[:start] + "L" + group[start:]
}

// GroupProgram is the main program of a function group: SAPLZFG, /ABC/SAPLFG.
func GroupProgram(group string) string {
	namespace := strings.LastIndex(group, "/") + 1
	return group[:namespace] + "SAPL" + group[namespace:]
}

// PoolName is the name of an include of a class or interface.
func PoolName(o *Object, suffix string) string {
	return o.Name + strings.Repeat("=", max(0, 30-len(o.Name))) + suffix
}

func MainProgramName(o *Object) string {
	switch {
	case o.Kind == ClassKind:
		return PoolName(o, "CP")
	case o.Kind == InterfaceKind:
		return PoolName(o, "IP")
	case o.Kind == GroupKind:
		return GroupProgram(o.Name)
	case o.Kind.InGroup():
		return GroupProgram(o.Group)
	}
	return o.Name
}
