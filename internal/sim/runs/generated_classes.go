package runs

import (
	"fmt"
	"slices"
	"strings"

	"sap-mcp/internal/abap"
	"sap-mcp/internal/sim/data"
	"sap-mcp/internal/sim/repo"
)

// snippetPrefix begins the name of the class that ExecuteABAP puts code into.
const snippetPrefix = "ZCL_MCP_EXEC_"

type snippet struct {
	code string
	play Routine
}

// AddSnippet teaches the system to run statements as the main method of such a class.
func (s *Runtime) AddSnippet(code string, play Routine) {
	s.scripts.mu.Lock()
	defer s.scripts.mu.Unlock()
	s.scripts.snippets = append(s.scripts.snippets, snippet{code, play})
}

// snippetScript refuses statements that it was not taught.
func (s *Runtime) snippetScript(source repo.UnitSource) (*Script, error) {
	main, err := abap.FindMethod(source.Text, ClassRunMain)
	if err != nil {
		return nil, cannotRun("%v", err)
	}
	body := slices.DeleteFunc(slices.Clone(source.Statements()),
		func(st abap.Statement) bool { return st.Line <= main.FromLine || st.Line >= main.ToLine })
	s.scripts.mu.Lock()
	defer s.scripts.mu.Unlock()
	var taught strings.Builder
	for _, known := range s.scripts.snippets {
		if slices.EqualFunc(abap.Statements(known.code), body, sameStatement) {
			return &Script{Routines: map[string]Routine{source.Object.Name + "=>" + ClassRunMain: known.play}}, nil
		}
		taught.WriteString("\n" + known.code)
	}
	return nil, cannotRun("it has scripts only for these snippets:%s", &taught)
}

// The throw-away class of "sap-mcp doctor --write", whose name has a random ending.
const (
	doctorPrefix = "ZCL_MCP_DOCTOR_"
	doctorSource = `CLASS %[1]s DEFINITION PUBLIC FINAL CREATE PUBLIC.
		PUBLIC SECTION. INTERFACES if_oo_adt_classrun. PROTECTED SECTION. PRIVATE SECTION. ENDCLASS.
		CLASS %[1]s IMPLEMENTATION. METHOD if_oo_adt_classrun~main.
		DATA answer TYPE i. answer = 6 * 7. out->write( |answer { answer }| ).
		ENDMETHOD. ENDCLASS.`
)

// doctorScript returns the script of that class in exactly that text, and nil for any other source.
func doctorScript(source repo.UnitSource) *Script {
	name := source.Object.Name
	if !strings.HasPrefix(name, doctorPrefix) ||
		!slices.EqualFunc(abap.Statements(fmt.Sprintf(doctorSource, name)), source.Statements(), sameStatement) {
		return nil
	}
	return &Script{Routines: map[string]Routine{name + "=>" + ClassRunMain: playDoctor}}
}

func playDoctor(f *Frame) {
	f.Importing("OUT", data.Ref("IF_OO_ADT_CLASSRUN_OUT"))
	answer := f.Local("ANSWER", data.Int)
	f.At("answer =")
	answer.SetNumber(6 * 7)
	f.At("out->write(")
	f.Write("answer " + answer.Text())
}
