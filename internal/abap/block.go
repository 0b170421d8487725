package abap

import (
	"slices"
	"strings"
)

// BlockKind is the sort of a Block. Its value reads well in an outline.
type BlockKind string

// The kinds of block.
const (
	ClassDefinition     BlockKind = "class definition"
	ClassImplementation BlockKind = "class implementation"
	Interface           BlockKind = "interface"
	Method              BlockKind = "method"
	Form                BlockKind = "form"
	Function            BlockKind = "function"
	Module              BlockKind = "module"
	Macro               BlockKind = "macro"
	Event               BlockKind = "event"
)

// Block is a named piece of a source, from its opening statement to its closing one.
type Block struct {
	Kind BlockKind
	// Name is in upper case: ZIF_X~RUN, AT SELECTION-SCREEN OUTPUT.
	Name string
	// Owner is the class of a method.
	Owner    string
	FromLine int
	ToLine   int
	// From and To bound it in bytes, since blocks can share a line. Body is where its opening statement ends.
	From, Body, To int
	// Closed marks a block that has its closing statement.
	Closed bool
}

// Extent is the block's range of bytes with its indentation and the rest of its
// last line, as far as these hold no other code.
func (b Block) Extent(source string) (from, to int) {
	from, to = b.From, b.To
	if start := lineStart(source, from); strings.TrimSpace(source[start:from]) == "" {
		from = start
	}
	rest, _, _ := strings.Cut(source[to:], "\n")
	if code := strings.TrimSpace(rest); code == "" || code[0] == '"' {
		to = min(to+len(rest)+1, len(source))
	}
	return from, to
}

// Text is what the block's Extent holds.
func (b Block) Text(source string) string {
	from, to := b.Extent(source)
	return source[from:to]
}

func lineStart(source string, offset int) int {
	return strings.LastIndexByte(source[:offset], '\n') + 1
}

var (
	openedBy = map[string]BlockKind{
		"CLASS": ClassDefinition, "INTERFACE": Interface, "METHOD": Method,
		"FORM": Form, "FUNCTION": Function, "MODULE": Module, "DEFINE": Macro,
		"LOAD-OF-PROGRAM": Event, "INITIALIZATION": Event, "AT": Event,
		"START-OF-SELECTION": Event, "END-OF-SELECTION": Event,
		"TOP-OF-PAGE": Event, "END-OF-PAGE": Event,
	}
	closedBy = map[BlockKind]string{
		ClassDefinition: "ENDCLASS", ClassImplementation: "ENDCLASS", Interface: "ENDINTERFACE",
		Method: "ENDMETHOD", Form: "ENDFORM", Function: "ENDFUNCTION", Module: "ENDMODULE",
		Macro: "END-OF-DEFINITION",
	}
)

// Blocks returns the blocks of a source in the order in which they begin, so
// methods follow their class. An event, and a block that is never closed, ends
// with the last statement before the next block.
func Blocks(source string) []Block {
	var o outline
	for s := range statements(source) {
		o.add(s)
	}
	return o.blocks
}

type outline struct {
	blocks []Block
	open   []int // indexes into blocks, outermost first; at most class, method, macro
}

func (o *outline) add(s Statement) {
	keyword := s.Keyword()
	inMacro := len(o.open) > 0 && o.blocks[o.open[len(o.open)-1]].Kind == Macro
	if kind, ok := openedBy[keyword]; ok && !inMacro {
		if block, ok := opening(kind, s); ok {
			block.From, block.Body = s.Tokens[0].Offset, s.End
			o.begin(block)
		}
	}
	for _, i := range o.open {
		o.blocks[i].ToLine, o.blocks[i].To = s.EndLine, s.End
	}
	depth := slices.IndexFunc(o.open, func(i int) bool {
		kind := o.blocks[i].Kind
		return kind != Event && closedBy[kind] == keyword && (kind == Macro || !inMacro)
	})
	if depth >= 0 {
		o.blocks[o.open[depth]].Closed = true
		o.open = o.open[:depth]
	}
}

func (o *outline) begin(block Block) {
	switch {
	case block.Kind == Macro:
	case block.Kind == Method && len(o.open) > 0 && o.blocks[o.open[0]].Kind == ClassImplementation:
		block.Owner = o.blocks[o.open[0]].Name
		o.open = o.open[:1]
	default:
		o.open = o.open[:0]
	}
	o.open = append(o.open, len(o.blocks))
	o.blocks = append(o.blocks, block)
}

// opening returns the block that s opens, given the kind its keyword suggests.
func opening(kind BlockKind, s Statement) (Block, bool) {
	words := s.Words()
	if kind == Event {
		return Block{Kind: Event, Name: strings.Join(words, " "), FromLine: s.Line}, isEvent(words)
	}
	if len(words) < 2 {
		return Block{}, false
	}
	additions := words[2:]
	if kind == ClassDefinition && slices.Equal(additions, []string{"IMPLEMENTATION"}) {
		kind = ClassImplementation
	}
	announces := (kind == ClassDefinition || kind == Interface) && slices.ContainsFunc(additions, func(word string) bool {
		return word == "DEFERRED" || word == "LOAD" || word == "LOCAL"
	})
	return Block{Kind: kind, Name: words[1], FromLine: s.Line}, !announces
}

// isEvent tells the events that begin with AT from the control levels of a loop.
func isEvent(words []string) bool {
	if words[0] != "AT" {
		return true
	}
	return len(words) > 1 && (strings.HasPrefix(words[1], "PF") ||
		slices.Contains([]string{"SELECTION-SCREEN", "LINE-SELECTION", "USER-COMMAND"}, words[1]))
}

// declaring lists the keywords that declare or open something and do nothing at run time.
var declaring = strings.Fields(`REPORT PROGRAM FUNCTION-POOL CLASS-POOL INTERFACE-POOL TYPE-POOL TYPE-POOLS INCLUDE
	DATA CLASS-DATA STATICS CONSTANTS TYPES FIELD-SYMBOLS FIELD-GROUPS TABLES NODES RANGES CONTROLS INFOTYPES
	PARAMETERS PARAMETER SELECT-OPTIONS SELECTION-SCREEN
	CLASS ENDCLASS METHOD FORM FUNCTION MODULE`)

// ExecutableStatements returns the statements that a debugger can stop at.
func ExecutableStatements(source string) []Statement {
	blocks := Blocks(source)
	return slices.DeleteFunc(Statements(source), func(s Statement) bool {
		return slices.Contains(declaring, s.Keyword()) || slices.ContainsFunc(blocks, func(b Block) bool { return b.keepsFromRunning(s) })
	})
}

func (b Block) keepsFromRunning(s Statement) bool {
	switch b.Kind {
	case ClassDefinition, Interface, Macro:
		return b.FromLine <= s.Line && s.Line <= b.ToLine
	case Event:
		return s.Line == b.FromLine && strings.Join(s.Words(), " ") == b.Name
	default:
		return false
	}
}
