// Package soaktest soaks a controller from go test, with or without Ginkgo.
//
// Iterations run in worker processes, so tests may be parallel. A package needs
// a TestMain that calls Main.
//
// Before any scenario, the failures committed under testdata/failures are
// replayed. Three environment variables apply: SOAKSIM_ITERATIONS and
// SOAKSIM_SEED override the scenarios', and SOAKSIM_OUT names a folder under
// which each soak writes its reports.
package soaktest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	known = targets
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
	judge(t, report, err)
}

// RunSpecs is Run for scenarios written in Go.
func RunSpecs(t T, target *soak.Target, specs ...scenarios.Spec) {
	t.Helper()
	report, err := SoakSpecs(target, specs...)
	judge(t, report, err)
}

func judge(t T, report *result.Report, err error) {
	t.Helper()
	switch {
	case err != nil:
		t.Fatal(err)
	case !report.Passed:
		t.Fatal("\n" + describe(report))
	default:
		t.Log("\n" + describe(report))
	}
}

// Soak is Run, but leaves the report to the caller, for Pass or Show. An error means bad input.
func Soak(target *soak.Target, refs ...string) (*result.Report, error) {
	specs, err := load(refs...)
	if err != nil {
		return nil, err
	}
	return SoakSpecs(target, specs...)
}

// SoakSpecs is Soak for scenarios written in Go.
func SoakSpecs(target *soak.Target, specs ...scenarios.Spec) (*result.Report, error) {
	specs, err := override(specs)
	if err != nil {
		return nil, err
	}
	report, err := replayCommitted(target)
	if report == nil && err == nil {
		report, err = soak.Run(context.Background(), target, specs, soak.Options{})
	}
	if out := os.Getenv("SOAKSIM_OUT"); out != "" && err == nil {
		dir := filepath.Join(out, escape.Slug(target.Name+"-"+specs[0].Name, 100))
		if err = reports.Prepare(dir); err == nil {
			err = reports.Write(dir, report)
		}
	}
	return report, err
}

func load(refs ...string) ([]scenarios.Spec, error) {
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

func override(given []scenarios.Spec) ([]scenarios.Spec, error) {
	if len(given) == 0 {
		return nil, errors.New("soaktest: no scenario was given")
	}
	specs := append([]scenarios.Spec(nil), given...)
	for name, set := range map[string]func(*scenarios.Spec, int64){
		"SOAKSIM_ITERATIONS": func(s *scenarios.Spec, n int64) { s.Iterations = int(n) },
		"SOAKSIM_SEED":       func(s *scenarios.Spec, n int64) { s.Seed = n },
	} {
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

// describe tells a report, with each unexpected failure as a file to commit.
func describe(report *result.Report) string {
	var text strings.Builder
	_ = reports.Text(&text, report, reports.Style{}) // A strings.Builder cannot fail.
	for _, run := range report.Runs {
		for _, f := range run.Failures {
			if len(run.Unmet) > 0 && f.Finding == run.Unmet[0] && f.Scenario != "" {
				fmt.Fprintf(&text, "\nTo replay this %s first in future, save it as a file under %s:\n\n%s", f.Finding, committedDir, f.Scenario)
			}
		}
	}
	return text.String()
}
