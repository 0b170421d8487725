package sim

import "strings"

// The first sources of new objects.
const (
	programSkeleton   = "*& Report {NAME}\nREPORT {name}.\n"
	includeSkeleton   = "*& Include {NAME}\n"
	classSkeleton     = "class {NAME} definition\n  public\n  final\n  create public .\n\npublic section.\nprotected section.\nprivate section.\nENDCLASS.\n\n\n\nCLASS {NAME} IMPLEMENTATION.\nENDCLASS.\n"
	interfaceSkeleton = "interface {NAME}\n  public .\n\nendinterface.\n"
	groupSkeleton     = "INCLUDE {PREFIX}TOP. \" Global Declarations\nINCLUDE {PREFIX}UXX. \" Function Modules\n"
	moduleSkeleton    = "FUNCTION {NAME}\n \" You can use the template 'functionModuleParameter' to add here the signature!\n.\n\nENDFUNCTION.\n"
	tableSkeleton     = "@EndUserText.label : '{label}'\n@AbapCatalog.tableCategory : #TRANSPARENT\n@AbapCatalog.deliveryClass : #A\n" +
		"define table {name} {\n  key client : abap.clnt not null;\n}\n"
	structureSkeleton = "@EndUserText.label : '{label}'\n@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\ndefine structure {name} {\n  component_to_be_changed : abap.string(0);\n}\n"
)

var includeSkeletons = map[string]string{
	"definitions":     "*\"* use this source file for any type of declarations\n",
	"implementations": "*\"* use this source file for the definition and implementation of local classes\n",
	"macros":          "*\"* use this source file for any macro definitions\n",
	testPart:          "*\"* use this source file for your ABAP unit test classes\n",
}

// withSkeleton gives a new object its first drafts.
func (s *System) withSkeleton(o *object, author string) *object {
	main := strings.NewReplacer(
		"{NAME}", o.name, "{name}", strings.ToLower(o.name), "{PREFIX}", includePrefix(o.name), "{label}", strings.ReplaceAll(o.description, "'", "''"),
	).Replace(o.kind.skeleton)
	if o.kind == groupIncludeKind && o.name == includePrefix(o.group)+"TOP" {
		main = "FUNCTION-POOL " + o.group + ".\n"
	}
	for _, name := range initialParts(o.kind, nil) {
		text := main
		if name != mainPart {
			text = includeSkeletons[name]
		}
		var before part // the ETags of a deleted namesake must not come back
		if old := s.repo.lastRemoved(o.key()); old != nil {
			before = old.parts[name]
		}
		o = o.withPart(name, part{inactive: newRevision(text, Inactive, author, before.nextChange())})
	}
	return o
}
