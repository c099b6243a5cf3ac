package reports

import (
	"strings"

	"github.com/soaksim/soaksim/result"
)

// upgrade fills in the fields that a report from an earlier release lacks.
func upgrade(report *result.Report) {
	for _, run := range report.Runs {
		for _, failure := range run.Failures {
			events := failure.History.Events
			for i := range events {
				// Without byController, the controller's processes are known by their numbers, as in "controller#2".
				events[i].ByController = events[i].ByController || strings.Contains(events[i].By, "#")
			}
		}
	}
}
