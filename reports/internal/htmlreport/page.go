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
	pageTemplate string
	//go:embed audit.html
	auditTemplate string
	//go:embed page.css
	styleSheet string
)

// Render returns the contents of report.html.
func Render(r *result.Report) ([]byte, error) {
	// The page's Content-Security-Policy allows only the style sheet with this hash. A browser
	// turns CRLF, which a git checkout may have, into LF before it computes the hash.
	css := strings.ReplaceAll(styleSheet, "\r\n", "\n")
	hash := sha256.Sum256([]byte(css))
	page, err := template.New("page").Funcs(template.FuncMap{
		"css":         func() template.CSS { return template.CSS(css) },
		"cssHash":     func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"ratesLegend": func() string { return describe.RatesLegend },
		"escapeLine":  escape.Line,
		"escapeProse": escapeProse,
		"join":        strings.Join,
		"number":      humanize.Number,
		"count":       humanize.Count,
	}).Parse(pageTemplate + auditTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, newPageView(r))
	return out.Bytes(), err
}

// escapeProse joins the lines of a paragraph into one, and spells out any control characters that remain.
func escapeProse(s string) string { return escape.Line(strings.Join(strings.Fields(s), " ")) }
