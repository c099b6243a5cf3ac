package reports

import (
	"strings"
	"unicode/utf8"

	"github.com/soaksim/soaksim/result"
)

const (
	// textWidth is the width, in characters, that the table and the list of faults are fitted to.
	textWidth = 100
	// indentation is one level of indentation.
	indentation = "  "
)

// An ansiStyle is the parameter of the ANSI escape sequence that selects a colour
// or a weight. The empty style leaves text plain.
type ansiStyle string

const (
	bold   ansiStyle = "1"
	faint  ansiStyle = "2"
	red    ansiStyle = "1;31"
	green  ansiStyle = "32"
	yellow ansiStyle = "1;33"
)

var verdictStyles = map[result.Verdict]ansiStyle{result.Passed: green, result.Failed: red, result.Undecided: yellow}

// A printer collects the lines of a text report. Its zero value writes plain text.
type printer struct {
	Style
	out strings.Builder
}

// styled wraps s in the escape sequences of a style, if colours are allowed.
func (p *printer) styled(style ansiStyle, s string) string {
	if !p.Color || style == "" || s == "" {
		return s
	}
	return "\x1b[" + string(style) + "m" + s + "\x1b[0m"
}

// styledVerdict returns a verdict in capitals and in its colour.
func (p *printer) styledVerdict(v result.Verdict) string {
	return p.styled(verdictStyles[v], strings.ToUpper(string(v)))
}

// writeLines writes lines, indented by depth levels and without trailing spaces.
func (p *printer) writeLines(depth int, lines ...string) {
	for _, line := range lines {
		p.out.WriteString(strings.TrimRight(strings.Repeat(indentation, depth)+line, " ") + "\n")
	}
}

// writeParagraph writes lines, set off by an empty line from any text before them.
func (p *printer) writeParagraph(lines ...string) {
	if p.out.Len() > 0 && len(lines) > 0 {
		p.out.WriteString("\n")
	}
	p.writeLines(0, lines...)
}

// displayWidth returns how many columns s takes, counting one for each character.
func displayWidth(s string) int { return utf8.RuneCountInString(s) }
