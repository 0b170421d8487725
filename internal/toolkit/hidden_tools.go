package toolkit

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Offers reports whether callers have a tool.
func (h *host) Offers(name string) bool { return h.hiddenNamed(name) < 0 }

func (h *host) hiddenNamed(name string) int {
	return slices.IndexFunc(h.hidden, func(t Tool) bool { return t.Name == name })
}

// switchedOffError says how to switch on the tool that was called.
type switchedOffError string

func (e switchedOffError) Error() string { return string(e) }

// explainHiddenTools answers a call of a tool that is switched off with how to
// switch it on, where the SDK would only say that it is unknown.
func (h *host) explainHiddenTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
			call.Params.Name = clip(call.Params.Name) // the SDK repeats an unknown name
			if i := h.hiddenNamed(call.Params.Name); i >= 0 {
				raw, _ := parseArguments(call.Params.Arguments) // only for the audit log
				advice := switchedOffError(h.howToEnable(h.hidden[i]))
				return h.newCall(Tool{Name: call.Params.Name}, raw, call).turnAway(ctx, advice).result(h.MaxOutput), nil
			}
		}
		return next(ctx, method, request)
	}
}

var (
	sentence = regexp.MustCompile(`.+?(?:\. |$)`)
	word     = regexp.MustCompile(`\w+`)
)

// withoutHidden drops each sentence that names a hidden tool. It is for texts that are wholly our own.
func (h *host) withoutHidden(text string) string {
	if !slices.ContainsFunc(h.hidden, func(t Tool) bool { return strings.Contains(text, t.Name) }) {
		return text
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		kept := slices.DeleteFunc(sentence.FindAllString(line, -1), func(s string) bool {
			return slices.ContainsFunc(word.FindAllString(s, -1), func(name string) bool { return !h.Offers(name) })
		})
		if len(kept) > 0 {
			lines = append(lines, strings.TrimSpace(strings.Join(kept, "")))
		}
	}
	return strings.Join(lines, "\n")
}

// reword replaces the phrases that point to hidden tools. A message also quotes SAP and the user,
// so it goes by our whole phrases and not by tools' names, and spares one that the call itself brought.
func (c *Call) reword(message string) string {
	for _, tool := range c.hidden {
		for phrase, instead := range tool.WhenOff {
			if strings.Contains(message, phrase) && !c.raw.holds(phrase) {
				message = strings.ReplaceAll(message, phrase, instead)
			}
		}
	}
	return message
}

func (raw rawArguments) holds(text string) bool {
	for _, value := range raw {
		if strings.Contains(string(value), text) {
			return true
		}
	}
	return false
}
