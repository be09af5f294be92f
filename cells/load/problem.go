package load

import (
	"fmt"
	"strings"
)

// Problem is why a file is refused or, as a warning, something that its reader might not expect.
type Problem struct {
	Message string   `json:"message"`        // a clause that names the line, and no flag
	Line    int      `json:"line,omitempty"` // from 1; a sheet's row
	Choices []Choice `json:"choices,omitempty"`
	Limit   bool     `json:"limit,omitempty"` // the file is past one of the limits
}

// Choice is one way to settle a Problem: read the file again with Options.With(Option, Value).
type Choice struct {
	Option string `json:"option"`
	Value  string `json:"value"`
	Effect string `json:"effect"` // what it does, such as "read it as 2024-02-01"
}

// Error is the message, with each choice as a flag.
func (p *Problem) Error() string {
	text := p.Message
	for i, choice := range p.Choices {
		joint := ", "
		if i == 0 {
			joint = "; add "
		} else if i == len(p.Choices)-1 {
			joint = ", or "
		}
		text += joint + "--" + choice.Option + " " + shellWord(choice.Value) + " to " + choice.Effect
	}
	return text
}

func shellWord(word string) string {
	if strings.ContainsFunc(word, func(char rune) bool { return char < '+' || strings.ContainsRune(";<>?[\\]`{|}~", char) }) {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

// problemAt starts the message with the line.
func problemAt(line int, format string, args ...any) *Problem {
	return &Problem{Line: line, Message: fmt.Sprintf("line %d ", line) + fmt.Sprintf(format, args...)}
}

func problemf(format string, args ...any) *Problem {
	return &Problem{Message: fmt.Sprintf(format, args...)}
}

func pastLimit(format string, args ...any) *Problem {
	return &Problem{Message: fmt.Sprintf(format, args...), Limit: true}
}

func (p *Problem) offer(option, value, effect string) *Problem {
	p.Choices = append(p.Choices, Choice{option, value, effect})
	return p
}

func (p *Problem) offerText(column string) *Problem {
	return p.offer("type", column+"="+string(Text), "keep the column as text")
}
