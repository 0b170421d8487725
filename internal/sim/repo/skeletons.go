package repo

import "strings"

// The first sources of new objects.
const (
	programSkeleton = "*& Report {NAME}\nREPORT {name}.\n"
	includeSkeleton = "*& Include {NAME}\n"
	classSkeleton   = "class {NAME} definition\n  public\n  final\n  create public .\n\n" +
		"public section.\nprotected section.\nprivate section.\nENDCLASS.\n\n\n\nCLASS {NAME} IMPLEMENTATION.\nENDCLASS.\n"
	interfaceSkeleton = "interface {NAME}\n  public .\n\nendinterface.\n"
	groupSkeleton     = "INCLUDE {PREFIX}TOP. \" Global Declarations\nINCLUDE {PREFIX}UXX. \" Function Modules\n"
	moduleSkeleton    = "FUNCTION {NAME}\n \" You can use the template 'functionModuleParameter' to add here the signature!\n" +
		".\n\nENDFUNCTION.\n"
	tableSkeleton = "@EndUserText.label : '{label}'\n@AbapCatalog.tableCategory : #TRANSPARENT\n@AbapCatalog.deliveryClass : #A\n" +
		"define table {name} {\n  key client : abap.clnt not null;\n}\n"
	structureSkeleton = "@EndUserText.label : '{label}'\n@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\n" +
		"define structure {name} {\n  component_to_be_changed : abap.string(0);\n}\n"
)

// IncludeSkeletons are the first sources of a class's includes.
var IncludeSkeletons = map[string]string{
	"definitions":     "*\"* use this source file for any type of declarations\n",
	"implementations": "*\"* use this source file for the definition and implementation of local classes\n",
	"macros":          "*\"* use this source file for any macro definitions\n",
	TestPart:          "*\"* use this source file for your ABAP unit test classes\n",
}

// WithSkeleton gives a new object its first drafts.
func (s *Repository) WithSkeleton(o *Object, author string) *Object {
	main := strings.NewReplacer(
		"{NAME}", o.Name, "{name}", strings.ToLower(o.Name), "{PREFIX}", IncludePrefix(o.Name), "{label}",
		strings.ReplaceAll(o.Description, "'", "''"),
	).Replace(o.Kind.skeleton)
	if o.Kind == GroupIncludeKind && o.Name == IncludePrefix(o.Group)+"TOP" {
		main = "FUNCTION-POOL " + o.Group + ".\n"
	}
	for _, name := range initialParts(o.Kind, nil) {
		text := main
		if name != MainPart {
			text = IncludeSkeletons[name]
		}
		var before Part // the ETags of a deleted namesake must not come back
		if old := s.Objects.LastRemoved(o.Key()); old != nil {
			before = old.Parts[name]
		}
		o = o.withPart(name, Part{Inactive: NewRevision(text, Inactive, author, before.nextChange())})
	}
	return o
}
