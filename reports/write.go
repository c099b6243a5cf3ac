package reports

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/reports/internal/htmlreport"
	"github.com/soaksim/soaksim/result"
)

// The names of what Write puts in a report's folder.
const (
	jsonFile    = "report.json"
	junitFile   = "junit.xml"
	htmlFile    = "report.html"
	summaryFile = "summary.md"
	causesFile  = "causes.txt"
	failuresDir = "failures"
)

// formats lists the files of a report in the order in which Write writes them.
var formats = []struct {
	file   string
	render func(*result.Report) ([]byte, error)
}{
	{file: junitFile, render: renderJUnit},
	{file: summaryFile, render: renderSummary},
	{file: htmlFile, render: htmlreport.Render},
	{file: jsonFile, render: renderJSON},
}

// Prepare makes dir, and returns an error if Write could not write its files there.
// Call it before a long run, so that the run's results are not lost at its end.
func Prepare(dir string) error {
	if err := makeWritableDir(dir); err != nil {
		return fmt.Errorf("cannot write reports to %s: %w", escape.Path(dir), err)
	}
	return nil
}

// makeWritableDir does the work of Prepare. Its errors do not name dir.
func makeWritableDir(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return withoutPath(err)
	}
	if err := checkWritable(dir); err != nil {
		return withoutPath(err)
	}
	for _, name := range []string{jsonFile, junitFile, htmlFile, summaryFile} {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder", name)
		}
	}
	failures := filepath.Join(dir, failuresDir)
	if _, err := os.Lstat(failures); err == nil {
		if err := checkWritable(failures); err != nil {
			return fmt.Errorf("%s: %w", failuresDir, withoutPath(err))
		}
	}
	return nil
}

// Write fills dir with report.json, junit.xml, report.html, summary.md and
// failures/*.yaml, after setting the File of each failure in r. An audit also gets causes.txt.
//
// Each file appears whole or not at all, and report.json comes last. Other files
// are left alone, and so is a saved failure that someone has edited.
func Write(dir string, r *result.Report) error {
	if err := Prepare(dir); err != nil {
		return err
	}
	staleFailures, err := saveFailures(dir, r)
	if err != nil {
		return err
	}
	if describe.IsAudit(r) {
		if err := writeAtomically(filepath.Join(dir, causesFile), renderCauses(r)); err != nil {
			return err
		}
	}
	for _, format := range formats {
		data, err := format.render(r)
		if err != nil {
			return fmt.Errorf("cannot make %s: %w", format.file, err)
		}
		if err := writeAtomically(filepath.Join(dir, format.file), data); err != nil {
			return err
		}
	}
	// The previous report.json listed these files, so they had to stay until it was replaced.
	for _, path := range staleFailures {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot remove %s: %w", escape.Path(path), withoutPath(err))
		}
	}
	return nil
}
