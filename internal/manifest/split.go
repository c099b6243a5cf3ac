package manifest

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/soaksim/soaksim/internal/text"
)

// A document is the text of one YAML document or JSON value.
type document struct {
	text   string
	start  Position
	isJSON bool
}

// marker matches what starts or ends a YAML document, or states its version, at the start of a line.
var marker = regexp.MustCompile(`^(---|\.\.\.|%YAML +[\d.]+)([\s#]|$)`)

// markerAtStartOf returns the submatches of marker, or nil. Most lines are indented, and are spared the search.
func markerAtStartOf(line string) []string {
	if line[0] == ' ' {
		return nil
	}
	return marker.FindStringSubmatch(line)
}

// lineFeeds gives every line a plain line feed. It also removes the byte order marks that joining files leaves.
var lineFeeds = strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n")

// split returns the documents in a file that are not blank. The file is UTF-8, or UTF-16 with a byte order mark.
func split(file string, data []byte) ([]document, error) {
	decoded, err := text.Decode(data, transform.Nop)
	if err != nil {
		return nil, Position{File: file}.Errorf("%v", err)
	}
	contents := string(decoded)
	if strings.Contains(contents, "\r") || strings.Contains(contents, "\ufeff") {
		contents = lineFeeds.Replace(contents)
	}
	isText := func(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }
	isAllText := isText(contents)
	var documents []document
	// The document under way begins at the offset from, on the line start.
	from, start := 0, Position{file, 1}
	offset, here := 0, Position{file, 1}
	for line := range strings.Lines(contents) {
		if !isAllText && !isText(line) {
			return nil, here.Errorf("this is neither UTF-8 nor UTF-16 with a byte order mark; save the file as UTF-8")
		}
		if match := markerAtStartOf(line); match != nil {
			documents = appendDocuments(documents, contents[from:offset], start)
			from, start = offset+len(match[1]), here
		}
		offset += len(line)
		here.Line++
	}
	return appendDocuments(documents, contents[from:], start), nil
}

// appendDocuments appends the text between two markers. That is one YAML document, unless it is a stream of JSON values.
func appendDocuments(documents []document, text string, start Position) []document {
	for len(documents) <= maxDocuments {
		rest := strings.TrimLeft(text, " \t\n")
		if rest == "" {
			break
		}
		value, err := leadingJSON(rest)
		if err != nil {
			return append(documents, document{text: text, start: start})
		}
		start.Line += strings.Count(text[:len(text)-len(rest)], "\n")
		documents = append(documents, document{text: value, start: start, isJSON: true})
		start.Line += strings.Count(value, "\n")
		text = rest[len(value):]
	}
	return documents
}

// leadingJSON returns the JSON object or array with which a text starts.
func leadingJSON(text string) (string, error) {
	if text[0] != '{' && text[0] != '[' {
		return "", errors.New("neither an object nor an array")
	}
	var value json.RawMessage
	err := json.NewDecoder(strings.NewReader(text)).Decode(&value)
	return string(value), err
}
