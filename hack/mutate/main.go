// Command mutate is a mutation test: it shows that the scenario catalogue needs every
// protection of package runtime. It builds soaksim once without each, through a build overlay
// that leaves the checkout alone, and expects a scenario to fail. Run it from the repository's
// root. Arguments, if any, pick protections by a part of their name.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

// run tries each mutation whose name contains one of picks, or all of them if picks is empty.
func run(picks []string) error {
	dir, err := os.MkdirTemp("", "soaksim-mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	intact, mutant := filepath.Join(dir, "intact"), filepath.Join(dir, "mutant")
	if err := build(intact); err != nil {
		return err
	}
	var errs []error
	for _, m := range mutations {
		picked := slices.ContainsFunc(picks, func(p string) bool { return strings.Contains(m.protection, p) })
		if len(picks) > 0 && !picked {
			continue
		}
		unmet, err := m.check(dir, intact, mutant)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", m.protection, err))
			continue
		}
		fmt.Printf("without %-45s %-20s fails on %v\n", m.protection, strings.Fields(m.runArgs)[0], unmet)
	}
	return errors.Join(errs...)
}

// check verifies that the mutation's scenario passes with the binary at the path intact. It
// then builds the mutated binary at the path mutant, and returns the scenario's expectations
// which that binary fails to meet. dir is for temporary files.
func (m mutation) check(dir, intact, mutant string) ([]result.Finding, error) {
	if report, err := m.runScenario(intact, dir); err != nil || !report.Passed {
		return nil, errors.Join(fmt.Errorf("%q does not pass even with it", m.runArgs), err)
	}
	overlay, err := m.writeOverlay(".", dir)
	if err != nil {
		return nil, err
	}
	if err := build(mutant, "-overlay", overlay); err != nil {
		return nil, err
	}
	report, err := m.runScenario(mutant, dir)
	if err != nil {
		return nil, err
	}
	for _, run := range report.Runs {
		if run.Verdict == result.Failed {
			return run.Unmet, nil
		}
	}
	return nil, fmt.Errorf("%q does not fail without it", m.runArgs)
}

// writeOverlay writes the mutated source file into dir, with a file for "go build -overlay"
// that substitutes it for the original. It returns the path of the latter. root is the
// repository's root.
func (m mutation) writeOverlay(root, dir string) (string, error) {
	original, err := filepath.Abs(filepath.Join(root, "runtime", m.file))
	if err != nil {
		return "", err
	}
	source, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(source), m.original); n != 1 {
		return "", fmt.Errorf("runtime/%s holds %q %d times, not once", m.file, m.original, n)
	}
	mutated := strings.Replace(string(source), m.original, m.replacement, 1)
	changed := filepath.Join(dir, "changed.go")
	if err := os.WriteFile(changed, []byte(mutated), 0o600); err != nil {
		return "", err
	}
	index, err := json.Marshal(map[string]map[string]string{"Replace": {original: changed}})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(overlay, index, 0o600); err != nil {
		return "", err
	}
	return overlay, nil
}

// build compiles soaksim to the path binary, with extra flags for "go build".
func build(binary string, flags ...string) error {
	// Leaving out debug information halves the time to link.
	cmd := exec.Command("go", slices.Concat([]string{"build", "-ldflags=-w", "-o", binary}, flags, []string{"./cmd/soaksim"})...)
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// runScenario runs the mutation's scenario with a soaksim binary, and returns its report.
func (m mutation) runScenario(binary, dir string) (*result.Report, error) {
	out := filepath.Join(dir, "out")
	if err := os.RemoveAll(out); err != nil {
		return nil, err
	}
	// An --iterations flag in runArgs comes later, and so overrides this one.
	args := append([]string{"run", "--out", out, "--iterations", "20"}, strings.Fields(m.runArgs)...)
	// The exit status is ignored, because the report says more.
	_ = exec.Command(binary, args...).Run()
	return reports.Read(out)
}
