// Package soaktest soaks a controller from go test, with or without Ginkgo.
//
// Iterations run in child processes, so tests may be parallel. A package needs
// a TestMain that calls Main.
//
// Before any scenario, the failures committed under testdata/failures are
// replayed. Three environment variables apply: SOAKSIM_ITERATIONS and
// SOAKSIM_SEED override the scenarios', and SOAKSIM_OUT names a folder under
// which each soak writes its reports. For an audit, the iterations are its budget.
package soaktest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// Main registers the targets, runs the tests and exits. A TestMain with more to
// do calls soak.Register first thing instead.
func Main(m *testing.M, targets ...*soak.Target) {
	soak.Register(targets...)
	registeredTargets = targets
	os.Exit(m.Run())
}

// T is the part of *testing.T, and of GinkgoT(), that Run needs.
type T interface {
	Helper()
	Log(args ...any)
	Fatal(args ...any)
}

// Run soaks the target under scenario files, folders or catalogue names. It
// fails the test, with the story of what went wrong, unless the verdict is Passed.
func Run(t T, target *soak.Target, refs ...string) {
	t.Helper()
	report, err := Soak(target, refs...)
	failUnlessPassed(t, report, err)
}

// RunSpecs is Run for scenarios written in Go.
func RunSpecs(t T, target *soak.Target, specs ...scenarios.Spec) {
	t.Helper()
	report, err := SoakSpecs(target, specs...)
	failUnlessPassed(t, report, err)
}

// failUnlessPassed fails the test if there was an error or the report did not pass, and
// otherwise logs the report.
func failUnlessPassed(t T, report *result.Report, err error) {
	t.Helper()
	switch {
	case err != nil:
		t.Fatal(err)
	case !report.Passed:
		t.Fatal("\n" + reportText(report))
	default:
		t.Log("\n" + reportText(report))
	}
}

// Soak is like Run, but returns the report instead of failing the test, for use with Pass or
// Show. An error means bad input.
func Soak(target *soak.Target, refs ...string) (*result.Report, error) {
	specs, err := loadSpecs(refs...)
	if err != nil {
		return nil, err
	}
	return SoakSpecs(target, specs...)
}

// SoakSpecs is Soak for scenarios written in Go.
func SoakSpecs(target *soak.Target, specs ...scenarios.Spec) (*result.Report, error) {
	specs, err := applyEnvironment(specs)
	if err != nil {
		return nil, err
	}
	return afterCommitted(target, specs[0].Name, func() (*result.Report, error) {
		return soak.Run(context.Background(), target, specs, soak.Options{})
	})
}

// afterCommitted replays the target's committed failures, and then plays. If one of those still fails, its report
// stands in for that of play. The report is written under the given name.
func afterCommitted(target *soak.Target, name string, play func() (*result.Report, error)) (*result.Report, error) {
	report, err := replayCommitted(target)
	if report == nil && err == nil {
		report, err = play()
	}
	if err != nil {
		return report, err
	}
	return report, writeReports(report, target.Name+"-"+name)
}

// writeReports writes the report's files to a folder under SOAKSIM_OUT, if that is set. The folder
// is called after name.
func writeReports(report *result.Report, name string) error {
	const maxNameLength = 100
	out := os.Getenv("SOAKSIM_OUT")
	if out == "" {
		return nil
	}
	dir := filepath.Join(out, escape.Slug(name, maxNameLength))
	if err := reports.Prepare(dir); err != nil {
		return err
	}
	return reports.Write(dir, report)
}

// loadSpecs returns every run of the scenarios that refs names.
func loadSpecs(refs ...string) ([]scenarios.Spec, error) {
	loaded, err := scenarios.Load(refs...)
	if err != nil {
		return nil, err
	}
	var all []scenarios.Spec
	for _, scenario := range loaded {
		specs, err := scenario.Specs(nil)
		if err != nil {
			return nil, err
		}
		all = append(all, specs...)
	}
	return all, nil
}

// applyEnvironment returns a copy of the given runs with SOAKSIM_ITERATIONS and SOAKSIM_SEED
// applied.
func applyEnvironment(given []scenarios.Spec) ([]scenarios.Spec, error) {
	if len(given) == 0 {
		return nil, errors.New("soaktest: no scenario was given")
	}
	specs := slices.Clone(given)
	setters := map[string]func(*scenarios.Spec, int64){
		"SOAKSIM_ITERATIONS": func(s *scenarios.Spec, n int64) { s.Iterations = int(n) },
		"SOAKSIM_SEED":       func(s *scenarios.Spec, n int64) { s.Seed = n },
	}
	for name, set := range setters {
		text := os.Getenv(name)
		if text == "" {
			continue
		}
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%s=%s: want a whole number", name, text)
		}
		for i := range specs {
			set(&specs[i], n)
		}
	}
	return specs, nil
}

// reportText renders a report as text. For the first unexpected finding of each run, it adds
// the scenario file that replays it, for the user to commit.
func reportText(report *result.Report) string {
	var text strings.Builder
	_ = reports.Text(&text, report, reports.Style{}) // A strings.Builder cannot fail.
	for _, run := range report.Runs {
		for _, f := range run.Failures {
			isFirstUnmet := len(run.Unmet) > 0 && f.Finding == run.Unmet[0]
			if isFirstUnmet && f.Scenario != "" {
				fmt.Fprintf(&text, "\nTo replay this %s first in future, save it as a file under %s:\n\n%s", f.Finding, committedDir, f.Scenario)
			}
		}
	}
	return text.String()
}
