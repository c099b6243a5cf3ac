// Command recovery-table measures, fault by fault, the leak and halt rates of each
// level of protection, and rewrites the table in docs/runtime.md. Run it from the
// repository's root, after make build.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

const docsPage = "docs/runtime.md"

var (
	// tableInPage matches the table and the two comments that mark it.
	tableInPage = regexp.MustCompile(`(?s)(<!-- make recovery-table -->\n).*(<!-- end -->)`)
	// columns lists each level of protection, with the flags that select it.
	columns = []struct{ title, flags string }{
		{"No protection", "--target runtime --set grace=0s --set protected=false"},
		{"Upstream", "--target crossplane"},
		{"`halt`", "--target runtime --set recovery=halt"},
		{"`token`", "--target runtime --set recovery=token"},
		{"`tag`", "--target runtime --set recovery=tag"},
	}
)

func main() {
	log.SetFlags(0)
	table, err := measureTable()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(table)
	if err := replaceTable(table); err != nil {
		log.Fatal(err)
	}
}

// measureTable runs faults.yaml once for each column, and returns a Markdown table with a row
// for each of its runs.
func measureTable() (string, error) {
	header := "| Fault |"
	separator := "|---|"
	var rows []string
	for i, column := range columns {
		out := filepath.Join("out", "recovery-table", fmt.Sprint(i))
		args := append([]string{"run", "hack/recovery-table/faults.yaml", "--out", out}, strings.Fields(column.flags)...)
		if output, err := exec.Command("bin/soaksim-crossplane", args...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", column.title, err, output)
		}
		report, err := reports.Read(out)
		if err != nil {
			return "", err
		}
		header += " " + column.title + " |"
		separator += "---|"
		for j, run := range report.Runs {
			if i == 0 {
				rows = append(rows, "| "+run.Description+" |")
			}
			rows[j] += " " + formatCell(run) + " |"
		}
	}
	return strings.Join(append([]string{header, separator}, rows...), "\n") + "\n", nil
}

// formatCell gives the rates at which a run leaked, halted or got stuck, or a dash if it never
// did.
func formatCell(run result.Run) string {
	var parts []string
	outcomes := []struct {
		name  string
		count int
	}{
		{name: "leak", count: run.Findings[result.Leak]},
		// The faults hit only one object, so an iteration shows at most one of the two halts.
		{name: "halt", count: run.Findings[result.Halted] + run.Findings[result.NeedlessHalt]},
		{name: "stuck", count: run.Findings[result.Stuck]},
	}
	for _, outcome := range outcomes {
		if outcome.count > 0 {
			parts = append(parts, fmt.Sprintf("%s %.3g%%", outcome.name, 100*float64(outcome.count)/float64(run.Iterations)))
		}
	}
	if len(parts) == 0 {
		return "–"
	}
	return strings.Join(parts, ", ")
}

// replaceTable puts table between the markers in the docs.
func replaceTable(table string) error {
	text, err := os.ReadFile(docsPage)
	if err != nil {
		return err
	}
	if !tableInPage.Match(text) {
		return errors.New(docsPage + " has lost the table's markers")
	}
	return os.WriteFile(docsPage, tableInPage.ReplaceAll(text, []byte("${1}"+table+"${2}")), 0o644)
}
