package toolkit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// reply is a tool's result before the output limit is applied.
type reply struct {
	failed bool
	blocks []string // the result, then what follows it
	rest   string   // how to get what a cut of the result leaves out
}

func failure(err error) reply { return reply{failed: true, blocks: []string{err.Error()}} }

// result cuts the blocks so that together they fit the limit. They share the
// room evenly, and what a short one leaves goes to the longer ones.
func (r reply) result(limit int) *mcp.CallToolResult {
	bySize := make([]int, len(r.blocks))
	for i := range bySize {
		bySize[i] = i
	}
	slices.SortFunc(bySize, func(a, b int) int { return cmp.Compare(len(r.blocks[a]), len(r.blocks[b])) })
	whole := characters(r.blocks) <= limit

	result := &mcp.CallToolResult{IsError: r.failed, Content: make([]mcp.Content, len(r.blocks))}
	for done, i := range bySize {
		text := r.blocks[i]
		if !whole {
			rest := ""
			if i == 0 {
				rest = r.rest
			}
			text = Cut(text, limit/(len(bySize)-done), rest)
			limit -= utf8.RuneCountInString(text)
		}
		result.Content[i] = &mcp.TextContent{Text: text}
	}
	return result
}

func characters(blocks []string) (total int) {
	for _, block := range blocks {
		total += utf8.RuneCountInString(block)
	}
	return total
}

// Fits counts characters only where the bytes leave a doubt.
func Fits(text string, limit int) bool {
	return len(text) <= limit || utf8.RuneCountInString(text) <= limit
}

// Cut shortens a text to limit characters, the mark of the cut included.
func Cut(text string, limit int, rest string) string {
	if Fits(text, limit) {
		return text
	}
	mark := fmt.Sprintf("\n[CUT: the result has %d characters, and SAP_MCP_MAX_OUTPUT allows %d. %s.]",
		utf8.RuneCountInString(text), limit, cmp.Or(rest, "Ask for less at a time"))
	if len(mark) > limit {
		return mark[:max(limit, 0)]
	}
	kept := text
	room := limit - len(mark)
	for at := range text {
		if room--; room < 0 {
			kept = text[:at]
			break
		}
	}
	if end := strings.LastIndexByte(kept, '\n'); end > len(kept)/2 {
		kept = kept[:end]
	}
	return kept + mark
}
