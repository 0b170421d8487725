package runs

import (
	"strconv"
	"strings"

	"sap-mcp/internal/sim/repo"
)

// runnerArguments are what the comment lines of the arguments program say.
type runnerArguments struct {
	token, report, variant string
	limit                  int
	selections             []runnerSelection
	unknown                string // a key that made no sense
}

type runnerSelection struct {
	Selection
	kind string
}

// runnerArguments reads the draft, and without one the active version.
func (s *Runtime) runnerArguments() (a runnerArguments) {
	program := s.Objects.Get(repo.ProgramKind.Name, runnerProgram)
	if program == nil {
		return a
	}
	for line := range strings.SplitSeq(program.Source(repo.MainPart, repo.Inactive).Text, "\n") {
		if directive, marked := strings.CutPrefix(strings.TrimRight(line, " "), "*@MCP "); marked {
			if key, value, _ := strings.Cut(directive, " "); !a.take(key, value) {
				a.unknown = key
			}
		}
	}
	return a
}

func (a *runnerArguments) take(key, value string) bool {
	switch last := len(a.selections) - 1; {
	case key == "TOKEN":
		a.token = value
	case key == "REPORT":
		a.report = value
	case key == "VARIANT":
		a.variant = intoField(value, 14)
	case key == "MAX":
		limit, err := strconv.ParseUint(value, 10, 30)
		a.limit = int(limit)
		return err == nil
	case key == "SEL":
		words := append(strings.SplitN(value, " ", 4), "", "", "")
		a.selections = append(a.selections, runnerSelection{Selection{Name: words[0], Sign: words[2], Option: words[3]}, words[1]})
	case key == "LOW" && last >= 0:
		a.selections[last].Low = intoField(value, 45)
	case key == "HIGH" && last >= 0:
		a.selections[last].High = intoField(value, 45)
	default:
		return false
	}
	return true
}

func (a *runnerArguments) rsparams() []Selection {
	rows := make([]Selection, len(a.selections))
	for i, s := range a.selections {
		rows[i] = s.Selection
	}
	return rows
}

// intoField cuts a text without a word, as an assignment in ABAP does.
func intoField(text string, length int) string {
	characters := []rune(text)
	return string(characters[:min(len(characters), length)])
}
