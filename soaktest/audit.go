package soaktest

import (
	"context"

	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// Audit looks for what can go wrong with the target, as `soaksim audit` does. It fails the test, with each cause and its
// story, unless all are halts or are listed in the files of accepted causes.
func Audit(t T, target *soak.Target, acceptedFiles ...string) {
	t.Helper()
	report, err := audit(target, acceptedFiles)
	failUnlessPassed(t, report, err)
}

func audit(target *soak.Target, acceptedFiles []string) (*result.Report, error) {
	var accepted []string
	for _, file := range acceptedFiles {
		ids, err := reports.ReadAccepted(file)
		if err != nil {
			return nil, err
		}
		accepted = append(accepted, ids...)
	}
	defaults := scenarios.New("audit")
	defaults.Iterations = soak.DefaultBudget
	settings, err := applyEnvironment([]scenarios.Spec{defaults})
	if err != nil {
		return nil, err
	}
	// If a committed failure still fails, its report stands in for that of the audit.
	report, err := replayCommitted(target)
	if report == nil && err == nil {
		report, err = soak.Audit(context.Background(), target, soak.AuditOptions{Budget: settings[0].Iterations, Settings: &settings[0]})
		if err == nil {
			reports.Accept(report, accepted)
		}
	}
	if err != nil {
		return nil, err
	}
	return report, writeReports(report, target.Name+"-audit")
}
