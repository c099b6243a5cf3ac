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

const page = "docs/runtime.md"

var (
	place   = regexp.MustCompile(`(?s)(<!-- make recovery-table -->\n).*(<!-- end -->)`)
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
	table, err := measure()
	if err == nil {
		fmt.Print(table)
		err = rewrite(table)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure() (string, error) {
	rows := []string{"| Fault |", "|---|"}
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
		rows[0], rows[1] = rows[0]+" "+column.title+" |", rows[1]+"---|"
		for j, run := range report.Runs {
			if i == 0 {
				rows = append(rows, "| "+run.Description+" |")
			}
			rows[j+2] += " " + cell(run) + " |"
		}
	}
	return strings.Join(rows, "\n") + "\n", nil
}

func cell(run result.Run) string {
	var parts []string
	for _, part := range []struct {
		name  string
		count int
	}{
		// With one object struck, an iteration shows at most one of the two halts.
		{"leak", run.Findings[result.Leak]}, {"halt", run.Findings[result.Halted] + run.Findings[result.NeedlessHalt]}, {"stuck", run.Findings[result.Stuck]},
	} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%s %.3g%%", part.name, 100*float64(part.count)/float64(run.Iterations)))
		}
	}
	if len(parts) == 0 {
		return "–"
	}
	return strings.Join(parts, ", ")
}

func rewrite(table string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	if !place.Match(text) {
		return errors.New(page + " has lost the table's markers")
	}
	return os.WriteFile(page, place.ReplaceAll(text, []byte("${1}"+table+"${2}")), 0o644)
}
