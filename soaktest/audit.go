package soaktest

import (
	"context"

	"github.com/soaksim/soaksim/internal/search/audit"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// Audit looks for what can go wrong with the target, as `soaksim audit` does. It fails the test, with each cause and its
// story, unless all are halts or are listed in the files of accepted causes.
func Audit(t T, target *soak.Target, acceptedFiles ...string) {
	t.Helper()
	report, err := auditTarget(target, acceptedFiles)
	failUnlessPassed(t, report, err)
}

func auditTarget(target *soak.Target, acceptedFiles []string) (*result.Report, error) {
	var accepted []string
	for _, file := range acceptedFiles {
		ids, err := reports.ReadAccepted(file)
		if err != nil {
			return nil, err
		}
		accepted = append(accepted, ids...)
	}
	defaults := scenarios.New("audit")
	defaults.Iterations = audit.DefaultBudget
	settings, err := applyEnvironment([]scenarios.Spec{defaults})
	if err != nil {
		return nil, err
	}
	return afterCommitted(target, "audit", func() (*result.Report, error) {
		report, err := soak.Audit(context.Background(), target, soak.AuditOptions{Budget: settings[0].Iterations, Settings: &settings[0]})
		if err == nil {
			reports.Accept(report, accepted)
		}
		return report, err
	})
}
