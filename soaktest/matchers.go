package soaktest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/onsi/gomega/types"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

// Pass matches a *result.Report in which every expectation held. An undecided
// report is an error, so it fails under both To and NotTo.
func Pass() types.GomegaMatcher {
	return reportMatcher{
		description: "pass",
		matches:     func(r *result.Report) (bool, error) { return r.Passed, nil },
	}
}

// Show matches a *result.Report in which some iteration showed a finding,
// expected or not. As for Pass, an undecided report is an error.
func Show(finding result.Finding) types.GomegaMatcher {
	return reportMatcher{
		description: "show " + string(finding),
		finding:     finding,
		matches: func(r *result.Report) (bool, error) {
			if _, known := r.Runs[0].Findings[finding]; !known {
				return false, fmt.Errorf("there is no finding %q", finding)
			}
			if slices.ContainsFunc(r.Runs, func(run result.Run) bool { return run.Findings[finding] > 0 }) {
				return true, nil
			}
			// A run that is unfinished or undecided does not prove that the finding is absent. The
			// report's own verdict can hide such a run, because it is Failed if any other run failed.
			if r.Partial || slices.ContainsFunc(r.Runs, func(run result.Run) bool { return run.Verdict == result.Undecided }) {
				return false, undecidedError(r)
			}
			return false, nil
		},
	}
}

// A reportMatcher is a Gomega matcher for a *result.Report.
type reportMatcher struct {
	// description completes the sentence "Expected the soak to ...".
	description string
	// finding is the one that Show looks for. It is empty for Pass.
	finding result.Finding
	// matches is called only with a report that has runs and is not undecided.
	matches func(*result.Report) (bool, error)
}

func undecidedError(r *result.Report) error {
	return errors.New("the soak is undecided:\n" + reportText(r))
}

func (m reportMatcher) Match(actual any) (bool, error) {
	report, ok := actual.(*result.Report)
	switch {
	case !ok || report == nil:
		return false, fmt.Errorf("want a *result.Report, got %T", actual)
	case report.Verdict == result.Undecided || len(report.Runs) == 0:
		return false, undecidedError(report)
	}
	return m.matches(report)
}

func (m reportMatcher) FailureMessage(actual any) string {
	return "Expected the soak to " + m.description + "\n\n" + reportText(actual.(*result.Report))
}

func (m reportMatcher) NegatedFailureMessage(actual any) string {
	report := actual.(*result.Report)
	headline := "Expected the soak not to " + m.description + "\n\n"
	for _, run := range report.Runs {
		for _, f := range run.Failures {
			if f.Finding == m.finding {
				return headline + reports.Story(f, false /* everything */)
			}
		}
	}
	return headline + reportText(report)
}
