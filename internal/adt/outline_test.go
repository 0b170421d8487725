package adt

import (
	"slices"
	"testing"

	"sap-mcp/internal/adt/adttest"
	"sap-mcp/internal/object"
)

// mainBlock is a block of the main source, as a relative link names it.
func mainBlock(line, column, endLine int) object.Location {
	return object.Location{Part: object.Part{Include: object.Main}, Line: line, Column: column, EndLine: endLine}
}

func TestOutlineReadsRecordings(t *testing.T) {
	t.Parallel()
	inGroup := func(typ object.Type, name string) Member {
		return Member{Type: typ, Name: name, Definition: object.Location{Part: object.Object{Type: typ, Name: name, Group: "ZABAPGIT_PARALLEL"}.Main()}}
	}
	for name, want := range map[string]Member{
		"objects/class-structure-758.xml": {
			Type: object.Class, Name: "ZCL_ARC1_PROBE303", Visibility: "public", Modifiers: []string{"final"},
			Definition: mainBlock(1, 0, 10), Implementation: mainBlock(12, 0, 22),
			Members: []Member{
				{Type: MethodMember, Name: "HELLO", Visibility: "public", Definition: mainBlock(3, 4, 5), Implementation: mainBlock(14, 2, 16)},
				{Type: MethodMember, Name: "GOODBYE", Visibility: "public", Definition: mainBlock(6, 4, 7), Implementation: mainBlock(18, 2, 20)},
				{Type: AttributeMember, Name: "MV_COUNTER", Visibility: "private", Definition: mainBlock(9, 4, 9)},
			},
		},
		"objects/function-group-structure.xml": {
			Type: object.FunctionGroup, Name: "ZABAPGIT_PARALLEL",
			Definition: object.Location{Part: object.Object{Type: object.FunctionGroup, Name: "ZABAPGIT_PARALLEL"}.Main()},
			Members: []Member{
				inGroup(object.FunctionModule, "Z_ABAPGIT_SERIALIZE_PACKAGE"), inGroup(object.FunctionModule, "Z_ABAPGIT_SERIALIZE_PARALLEL"),
				inGroup(object.GroupInclude, "LZABAPGIT_PARALLELTOP"), inGroup(object.GroupInclude, "LZABAPGIT_PARALLELUXX"),
				{Type: "FUGR/PX", Name: "SAPLZABAPGIT_PARALLEL"},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := parseOutline([]byte(adttest.Recording(t, name).Body))
			adttest.WantRead(t, got, err, want)
		})
	}
}

func TestOutlineOf750ListsEachMethodOnce(t *testing.T) {
	t.Parallel()
	class, err := parseOutline([]byte(adttest.Recording(t, "objects/class-structure-750.xml").Body))
	members := class.Members
	class.Members = nil
	adttest.WantRead(t, class, err, Member{
		Type: object.Class, Name: "CL_ABAP_TYPEDESCR", Visibility: "public", Modifiers: []string{"abstract"},
		Definition: mainBlock(1, 0, 175), Implementation: mainBlock(179, 0, 636),
	})
	counts := map[object.Type]int{}
	for _, member := range members {
		counts[member.Type]++
	}
	adttest.WantValue(t, counts, map[object.Type]int{FriendMember: 2, AttributeMember: 55, MethodMember: 13, TypeMember: 1, EventMember: 6})

	static, absent := []string{"static"}, object.Location{}
	for _, want := range []struct {
		typ                        object.Type
		name, visibility           string
		modifiers                  []string
		definition, implementation object.Location
	}{
		{FriendMember, "CL_ABAP_REFDESCR", "", nil, mainBlock(7, 17, 7), absent},
		{AttributeMember, "ABSOLUTE_NAME", "public", []string{"read-only"}, mainBlock(11, 2, 11), absent},
		{AttributeMember, "FALSE", "public", []string{"constant"}, mainBlock(13, 2, 13), absent},
		{AttributeMember, "ADMIN_TAB", "protected", static, mainBlock(136, 2, 138), absent},
		{AttributeMember, "X030L_CACHE", "private", nil, mainBlock(174, 2, 174), absent},
		{TypeMember, "XTYPE_TYPE", "protected", nil, mainBlock(124, 2, 128), absent},
		{EventMember, "CREATE_REFDESCR", "protected", static, mainBlock(157, 2, 159), absent},
		{MethodMember, "DESCRIBE_BY_DATA", "public", static, mainBlock(61, 2, 65), mainBlock(198, 0, 240)},
		{MethodMember, "DESCRIBE_BY_DATA_REF", "public", static, mainBlock(80, 2, 86), mainBlock(243, 0, 289)},
		{MethodMember, "IS_DDIC_TYPE", "public", nil, mainBlock(95, 2, 97), mainBlock(629, 0, 635)},
		{MethodMember, "CLASS_CONSTRUCTOR", "public", static, mainBlock(115, 2, 115), mainBlock(182, 0, 195)},
		{MethodMember, "IS_INSTANTIATABLE", "public", []string{"abstract"}, mainBlock(116, 2, 119), absent},
		{MethodMember, "GET_BY_XTYPE", "protected", static, mainBlock(161, 2, 168), mainBlock(427, 0, 471)},
	} {
		i := slices.IndexFunc(members, func(m Member) bool { return m.Name == want.name })
		if i < 0 {
			t.Fatalf("%s is missing", want.name)
		}
		adttest.WantValue(t, members[i], Member{
			Type: want.typ, Name: want.name, Visibility: want.visibility, Modifiers: want.modifiers,
			Definition: want.definition, Implementation: want.implementation,
		})
	}
}

func TestOutlineJoinsAMethodInEitherOrder(t *testing.T) {
	t.Parallel()
	const (
		identifier  = `<link rel="source/definitionIdentifier" href="./../zcl_a/source/main#start=3,10;end=3,13"/>`
		declaration = `<objectStructureElement c:type="CLAS/OO" c:name="RUN" visibility="public">` + identifier +
			`<link rel="source/definitionBlock" href="./../zcl_a/source/main#start=3,2;end=6,20"/></objectStructureElement>`
		body = `<objectStructureElement c:type="CLAS/OM" c:name="RUN">` + identifier +
			`<link rel="source/implementationBlock" href="./../zcl_a/source/main#start=10,2;end=12,11"/></objectStructureElement>`
	)
	for _, halves := range []string{declaration + body, body + declaration} {
		got, err := parseOutline([]byte(`<objectStructureElement xmlns:c="http://www.sap.com/adt/core" c:name="ZCL_A">` + halves + `</objectStructureElement>`))
		adttest.WantRead(t, got.Members, err, []Member{
			{Type: MethodMember, Name: "RUN", Visibility: "public", Definition: mainBlock(3, 2, 6), Implementation: mainBlock(10, 2, 12)},
		})
	}
}
