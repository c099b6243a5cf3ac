// Command mutate shows that the catalogue needs every protection of package
// runtime. It builds soaksim once without each, through a build overlay that
// leaves the checkout alone, and expects a scenario to fail. Run it from the
// repository's root. Arguments, if any, pick protections by a part of their name.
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
		if len(picks) > 0 && !slices.ContainsFunc(picks, func(p string) bool { return strings.Contains(m.protection, p) }) {
			continue
		}
		unmet, err := m.try(dir, intact, mutant)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", m.protection, err))
			continue
		}
		fmt.Printf("without %-45s %-20s fails on %v\n", m.protection, strings.Fields(m.run)[0], unmet)
	}
	return errors.Join(errs...)
}

// try returns the expectations that the mutant does not meet.
func (m mutation) try(dir, intact, mutant string) ([]result.Finding, error) {
	if report, err := m.soak(intact, dir); err != nil || !report.Passed {
		return nil, errors.Join(fmt.Errorf("%q does not pass even with it", m.run), err)
	}
	overlay, err := m.overlay(".", dir)
	if err != nil {
		return nil, err
	}
	if err := build(mutant, "-overlay", overlay); err != nil {
		return nil, err
	}
	report, err := m.soak(mutant, dir)
	if err != nil {
		return nil, err
	}
	for _, run := range report.Runs {
		if run.Verdict == result.Failed {
			return run.Unmet, nil
		}
	}
	return nil, fmt.Errorf("%q does not fail without it", m.run)
}

func (m mutation) overlay(root, dir string) (string, error) {
	original, err := filepath.Abs(filepath.Join(root, "runtime", m.file))
	if err != nil {
		return "", err
	}
	source, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(source), m.old); n != 1 {
		return "", fmt.Errorf("runtime/%s holds %q %d times, not once", m.file, m.old, n)
	}
	changed, overlay := filepath.Join(dir, "changed.go"), filepath.Join(dir, "overlay.json")
	index, err := json.Marshal(map[string]map[string]string{"Replace": {original: changed}})
	return overlay, errors.Join(err,
		os.WriteFile(changed, []byte(strings.Replace(string(source), m.old, m.with, 1)), 0o600), os.WriteFile(overlay, index, 0o600))
}

func build(binary string, flags ...string) error {
	// Leaving out debug information halves the time to link.
	cmd := exec.Command("go", slices.Concat([]string{"build", "-ldflags=-w", "-o", binary}, flags, []string{"./cmd/soaksim"})...)
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

func (m mutation) soak(binary, dir string) (*result.Report, error) {
	out := filepath.Join(dir, "out")
	if err := os.RemoveAll(out); err != nil {
		return nil, err
	}
	// The report says more than the exit status. A later --iterations overrides this one.
	_ = exec.Command(binary, append([]string{"run", "--out", out, "--iterations", "20"}, strings.Fields(m.run)...)...).Run()
	return reports.Read(out)
}
