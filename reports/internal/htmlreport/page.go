// Package htmlreport renders a report as one HTML file that needs no network and runs no script.
package htmlreport

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	styleSheet string
)

// Render returns the page of a report.
func Render(r *result.Report) ([]byte, error) {
	// A browser hashes the style sheet after it has turned CRLF, as a checkout may have it, into LF.
	css := strings.ReplaceAll(styleSheet, "\r\n", "\n")
	hash := sha256.Sum256([]byte(css))
	page, err := template.New("page").Funcs(template.FuncMap{
		"css":        func() template.CSS { return template.CSS(css) },
		"cssHash":    func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"statistics": func() string { return describe.Statistics },
		"line":       escape.Line,
		"prose":      func(s string) string { return escape.Line(strings.Join(strings.Fields(s), " ")) },
		"join":       strings.Join,
		"number":     humanize.Number,
		"count":      humanize.Count,
	}).Parse(markup)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, newView(r))
	return out.Bytes(), err
}
