package reports

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/htmlreport"
	"github.com/soaksim/soaksim/result"
)

const (
	jsonFile    = "report.json"
	junitFile   = "junit.xml"
	htmlFile    = "report.html"
	summaryFile = "summary.md"
	failuresDir = "failures"
)

// Prepare makes dir, and refuses one that Write could not fill. Call it before a long run.
func Prepare(dir string) error {
	if err := prepare(dir); err != nil {
		return fmt.Errorf("cannot write reports to %s: %w", escape.Path(dir), err)
	}
	return nil
}

func prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return cause(err)
	}
	if err := probe(dir); err != nil {
		return cause(err)
	}
	for _, name := range []string{jsonFile, junitFile, htmlFile, summaryFile} {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder", name)
		}
	}
	failures := filepath.Join(dir, failuresDir)
	if _, err := os.Lstat(failures); err == nil {
		if err := probe(failures); err != nil {
			return fmt.Errorf("%s: %w", failuresDir, cause(err))
		}
	}
	return nil
}

// probe tries a write, since permission bits say nothing of read-only or full disks.
func probe(dir string) error {
	temp, err := writeTemp(dir, []byte{0})
	if err != nil {
		return err
	}
	return os.Remove(temp)
}

// Write fills dir with report.json, junit.xml, report.html, summary.md and
// failures/*.yaml, after setting the File of each failure in r.
//
// Each file appears whole or not at all, and report.json comes last. Other files
// are left alone, and so is a saved failure that someone has edited.
func Write(dir string, r *result.Report) error {
	if err := Prepare(dir); err != nil {
		return err
	}
	stale, err := saveFailures(dir, r)
	if err != nil {
		return err
	}
	for _, file := range []struct {
		name   string
		render func(*result.Report) ([]byte, error)
	}{{junitFile, junit}, {summaryFile, summary}, {htmlFile, htmlreport.Render}, {jsonFile, renderJSON}} {
		data, err := file.render(r)
		if err != nil {
			return fmt.Errorf("cannot make %s: %w", file.name, err)
		}
		if err := replace(filepath.Join(dir, file.name), data); err != nil {
			return err
		}
	}
	// Only now does no report.json point to these.
	for _, file := range stale {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot remove %s: %w", escape.Path(file), cause(err))
		}
	}
	return nil
}

// replace puts data at path in one step.
func replace(path string, data []byte) error {
	temp, err := writeTemp(filepath.Dir(path), data)
	if err == nil {
		if err = os.Rename(temp, path); err != nil {
			_ = os.Remove(temp)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", escape.Path(path), cause(err))
	}
	return nil
}

// writeTemp avoids os.CreateTemp, whose files a CI job's other users cannot read.
func writeTemp(dir string, data []byte) (string, error) {
	path := filepath.Join(dir, ".soaksim-"+rand.Text()+".tmp")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	for _, next := range []error{file.Sync(), file.Close()} {
		if err == nil {
			err = next
		}
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return path, err
}

// cause strips the path from an error, for a message that gives it safely.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
