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

// A savedScenario is a scenario in a report that replays a failure or a problem.
type savedScenario struct {
	text, baseName string
	// file points to the field that names the file in which it is saved.
	file *string
}

// savedScenarios returns those of a report's failures, causes and problems. A text is empty where there is none.
func savedScenarios(r *result.Report) []savedScenario {
	const maxIDLength = 200
	var all []savedScenario
	for i, c := range r.Causes {
		all = append(all, savedScenario{text: c.Story.Scenario, baseName: cmp.Or(escape.Slug(c.ID, maxIDLength), "cause"), file: &r.Causes[i].Story.File})
	}
	for _, run := range r.Runs {
		for i, f := range run.Failures {
			all = append(all, savedScenario{text: f.Scenario, baseName: failureBaseName(run, string(f.Finding)), file: &run.Failures[i].File})
		}
		for i, p := range run.Problems {
			all = append(all, savedScenario{text: p.Scenario, baseName: failureBaseName(run, string(p.Kind)), file: &run.Problems[i].File})
		}
	}
	return all
}

// saveFailures writes, for each failure in r, the scenario that replays it to a file
// under dir/failures, and sets the failure's File. It returns the paths of the files
// that an earlier Write saved and that r does not need, for the caller to remove.
func saveFailures(dir string, r *result.Report) (stalePaths []string, err error) {
	replaceable := uneditedFailureFiles(dir)
	written := map[string]bool{}
	isAvailable := func(file string) bool {
		// Any other existing file is avoided, even if it holds the very text to be saved.
		// Listing someone's copy in the report would get it removed once the failure is fixed.
		return !written[file] && (replaceable[file] || !exists(pathIn(dir, file)))
	}
	for _, saved := range savedScenarios(r) {
		*saved.file = ""
		if saved.text == "" {
			continue
		}
		file := firstAvailableFile(saved.baseName, isAvailable)
		if err := os.MkdirAll(filepath.Join(dir, failuresDir), 0o777); err != nil {
			return nil, fmt.Errorf("cannot save failures in %s: %w", escape.Path(dir), withoutPath(err))
		}
		if err := writeAtomically(pathIn(dir, file), []byte(saved.text)); err != nil {
			return nil, err
		}
		*saved.file = file
		written[file] = true
	}
	for i := range r.Causes {
		r.Causes[i].Failure = r.Causes[i].Story.File
	}
	for file := range replaceable {
		if !written[file] {
			stalePaths = append(stalePaths, pathIn(dir, file))
		}
	}
	return stalePaths, nil
}

// uneditedFailureFiles returns the saved failures that the report.json in dir lists
// and that nobody has edited since. It returns none if that report cannot be read.
func uneditedFailureFiles(dir string) map[string]bool {
	files := map[string]bool{}
	previous, err := Read(filepath.Join(dir, jsonFile))
	if err != nil {
		return files
	}
	for _, saved := range savedScenarios(previous) {
		file := describe.SavedFile(*saved.file)
		if file != "" && hasContents(pathIn(dir, file), saved.text) {
			files[file] = true
		}
	}
	return files
}

// exists reports whether there is anything at path, even a broken link.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// hasContents reports whether path is a regular file that holds exactly want.
func hasContents(path, want string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(want)) {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && string(data) == want
}

// pathIn returns the path of a file that a report names, with slashes, relative to its folder.
func pathIn(dir, file string) string { return filepath.Join(dir, filepath.FromSlash(file)) }

// firstAvailableFile returns the first of failures/BASE.yaml, failures/BASE-2.yaml and so on that is available.
func firstAvailableFile(base string, isAvailable func(file string) bool) string {
	file := path.Join(failuresDir, base+".yaml")
	for n := 2; !isAvailable(file); n++ {
		file = path.Join(failuresDir, fmt.Sprintf("%s-%d.yaml", base, n))
	}
	return file
}

// failureBaseName joins a run's scenario, case and swept params with a finding, as in
// "read-lag-no-grace-lag-5s-leak". Each part has its own limit on length, so that a
// long name cannot crowd out the finding.
func failureBaseName(run result.Run, finding string) string {
	const (
		maxScenarioLength = 40
		maxPartLength     = 30
	)
	var swept []string
	for _, param := range run.Swept {
		swept = append(swept, param, run.Params[param])
	}
	return joinNonEmpty("-",
		cmp.Or(escape.Slug(run.Scenario, maxScenarioLength), "scenario"),
		escape.Slug(run.Case, maxPartLength),
		escape.Slug(strings.Join(swept, " "), maxPartLength),
		cmp.Or(escape.Slug(finding, maxPartLength), "failure"),
	)
}

// joinNonEmpty joins the parts that are not empty.
func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
