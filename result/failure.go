package result

import (
	"time"

	"github.com/soaksim/soaksim/history"
)

// A Failure is the first iteration of a run that showed a finding, cut down to
// what is needed to show it.
type Failure struct {
	Finding   Finding `json:"finding"`
	Iteration int     `json:"iteration"`
	Seed      int64   `json:"seed"`
	// Violation is the finding as History shows it.
	Violation Violation `json:"violation"`
	// Flaky is set when the iteration did not show the finding again.
	Flaky bool `json:"flaky,omitempty"`
	// Before and After give the size of the failure as found and as saved.
	Before Size `json:"before"`
	After  Size `json:"after"`
	// Scenario is the text of a scenario file that replays the failure.
	Scenario string `json:"scenario,omitempty"`
	// File is where that text was saved, relative to the report.
	File string `json:"file,omitempty"`
	// GracePeriod is for how long after a create the target claims not to trust a NotFound, or 0.
	GracePeriod time.Duration `json:"gracePeriod,omitempty"`
	// History is the history of the saved failure. A long one is shortened, and EventsOmitted
	// counts the events that were left out.
	History       history.History `json:"history,omitzero"`
	EventsOmitted int             `json:"eventsOmitted,omitempty"`
}

// A Size says how large the scenario of a failure is. A failure is shrunk before it is saved.
type Size struct {
	Objects  int           `json:"objects"`
	Faults   int           `json:"faults"`
	Duration time.Duration `json:"duration"`
}
