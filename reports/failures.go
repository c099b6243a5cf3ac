package reports

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// saveFailures writes the scenario of each failure and sets its File. It returns
// the paths of the failures that an earlier Write saved and that r does not need.
func saveFailures(dir string, r *result.Report) (stale []string, err error) {
	ours, taken := untouched(dir), map[string]bool{}
	for _, run := range r.Runs {
		for i := range run.Failures {
			f := &run.Failures[i]
			if f.File = ""; f.Scenario == "" {
				continue
			}
			file := freeName(slug(run, f.Finding), func(file string) bool {
				return !taken[file] && (ours[file] || vacant(inside(dir, file)))
			})
			if err := os.MkdirAll(filepath.Join(dir, failuresDir), 0o777); err != nil {
				return nil, fmt.Errorf("cannot save failures in %s: %w", escape.Path(dir), withoutPath(err))
			}
			if err := writeAtomically(inside(dir, file), []byte(f.Scenario)); err != nil {
				return nil, err
			}
			f.File, taken[file] = file, true
		}
	}
	for file := range ours {
		if !taken[file] {
			stale = append(stale, inside(dir, file))
		}
	}
	return stale, nil
}

// untouched returns the files that dir's report lists and that still are as it gives them.
func untouched(dir string) map[string]bool {
	files := map[string]bool{}
	previous, err := Read(filepath.Join(dir, jsonFile))
	if err != nil {
		return files
	}
	for _, run := range previous.Runs {
		for _, f := range run.Failures {
			if describe.SavedFile(f) != "" && holds(inside(dir, f.File), f.Scenario) {
				files[f.File] = true
			}
		}
	}
	return files
}

// vacant is false even for a file with the very text to be saved: to adopt
// someone's copy would be to remove it once the failure is fixed.
func vacant(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

func holds(path, text string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && string(data) == text
}

func inside(dir, file string) string { return filepath.Join(dir, filepath.FromSlash(file)) }

func freeName(slug string, free func(file string) bool) string {
	file := path.Join(failuresDir, slug+".yaml")
	for n := 2; !free(file); n++ {
		file = path.Join(failuresDir, fmt.Sprintf("%s-%d.yaml", slug, n))
	}
	return file
}

// slug bounds each part by itself, so that a long name cannot crowd out the finding.
func slug(run result.Run, f result.Finding) string {
	var swept []string
	for _, param := range run.Swept {
		swept = append(swept, param, run.Params[param])
	}
	parts := []string{
		cmp.Or(escape.Slug(run.Scenario, 40), "scenario"), escape.Slug(run.Case, 30),
		escape.Slug(strings.Join(swept, " "), 30), cmp.Or(escape.Slug(string(f), 30), "failure"),
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "-")
}
