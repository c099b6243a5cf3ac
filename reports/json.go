package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
)

const (
	// maxEvents and maxLogs bound the history of each failure in report.json.
	maxEvents = 300
	maxLogs   = 300
	// Below a run's own lists and maps, a value of up to shortValue bytes stays
	// on one line: a line for each leak and event halves the file.
	foldDepth  = 4
	shortValue = 600
)

func encode(r *result.Report) ([]byte, error) {
	slim := *r
	slim.Runs = make([]result.Run, len(r.Runs))
	for i, run := range r.Runs {
		run.Leaks = run.Leaks[:min(len(run.Leaks), result.MaxLeaks)]
		run.Failures = slices.Clone(run.Failures)
		for j, f := range run.Failures {
			f = explain.Trim(f, maxEvents)
			f.History.Choices, f.History.Logs = nil, f.History.Logs[:min(len(f.History.Logs), maxLogs)]
			run.Failures[j] = f
		}
		if run.Params == nil {
			run.Params = map[string]string{}
		}
		slim.Runs[i] = run
	}
	compact, err := json.Marshal(slim)
	if err != nil {
		return nil, err
	}
	return indent(compact), nil
}

// indent lays out compact JSON.
func indent(src []byte) []byte {
	var out bytes.Buffer
	depth := 0
	newline := func() { out.WriteString("\n" + strings.Repeat("  ", depth)) }
	for len(src) > 0 {
		size := 1
		switch c := src[0]; c {
		case '{', '[':
			if short := valueSize(src, shortValue); short == 2 || (short > 0 && depth >= foldDepth) {
				size = short
				writeVisible(&out, src[:size])
				break
			}
			out.WriteByte(c)
			depth++
			newline()
		case '}', ']':
			depth--
			newline()
			out.WriteByte(c)
		case ',':
			out.WriteByte(c)
			newline()
		case ':':
			out.WriteString(": ")
		case '"':
			size = valueSize(src, len(src))
			writeVisible(&out, src[:size])
		default:
			out.WriteByte(c)
		}
		src = src[size:]
	}
	return append(out.Bytes(), '\n')
}

// writeVisible escapes the control characters that JSON allows in a string, for whoever prints the file.
func writeVisible(out *bytes.Buffer, src []byte) {
	for _, r := range string(src) {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
}

// valueSize measures the string, array or object that src starts with. It is 0 beyond limit.
func valueSize(src []byte, limit int) int {
	depth, quoted := 0, false
	for i := 0; i < min(len(src), limit); i++ {
		switch c := src[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '{' || c == '['):
			depth++
		case !quoted && (c == '}' || c == ']'):
			depth--
		}
		if depth == 0 && !quoted {
			return i + 1
		}
	}
	return 0
}
