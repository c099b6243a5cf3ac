package result

// A Comparison is the outcome of comparing a report with an earlier one, its baseline.
type Comparison struct {
	// Worse lists the findings that are new, or significantly more frequent.
	Worse []RateChange `json:"worse,omitempty"`
	// Known lists the unexpected findings that the baseline has too, and that are accepted.
	Known []RateChange `json:"known,omitempty"`
	// Tests counts the rates that were compared, and that share the risk of a false alarm.
	Tests int `json:"tests"`
	// NewRuns are not in the baseline, and MissingRuns are only there.
	NewRuns     []string `json:"newRuns,omitempty"`
	MissingRuns []string `json:"missingRuns,omitempty"`
}

// A RateChange says how often one run showed a finding, in this report and in the baseline.
type RateChange struct {
	Run                string  `json:"run"`
	Target             string  `json:"target"`
	Finding            Finding `json:"finding"`
	Count              int     `json:"count"`
	Iterations         int     `json:"iterations"`
	BaselineCount      int     `json:"baselineCount"`
	BaselineIterations int     `json:"baselineIterations"`
}
