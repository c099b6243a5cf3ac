// Package result holds findings, runs and verdicts as plain data. A Report is
// what report.json contains.
package result

// FormatVersion is the version of report.json that this release writes.
const FormatVersion = 1

// A Verdict is the outcome of a run or of a whole report.
type Verdict string

// The verdicts. The command exits with 0, 1 and 3 for them.
const (
	Passed    Verdict = "passed"
	Failed    Verdict = "failed"
	Undecided Verdict = "undecided"
)

// A Build is a way of compiling the program that plays the iterations.
type Build string

// The builds. `soaksim test` and `soaksim build` make the instrumented one.
const (
	PlainBuild        Build = "plain"
	InstrumentedBuild Build = "instrumented"
)

// A Report is the outcome of a set of runs.
type Report struct {
	FormatVersion int     `json:"formatVersion"`
	Passed        bool    `json:"passed"`
	Verdict       Verdict `json:"verdict"`
	// Partial is set when some planned iterations did not finish.
	Partial bool `json:"partial,omitempty"`
	// Causes is not nil in the report of an audit. What needs the least comes first.
	Causes []Cause `json:"causes,omitzero"`
	// Unseen lists the accepted causes that an audit did not find.
	Unseen []string `json:"unseen,omitempty"`
	// Shard is set on the report of one shard.
	Shard         *Shard          `json:"shard,omitempty"`
	Runs          []Run           `json:"runs"`
	NotApplicable []NotApplicable `json:"notApplicable,omitempty"`
	// Baseline is set when the runs were compared with an earlier report.
	Baseline *Comparison `json:"baseline,omitempty"`
}

// A Shard is one of Count equal parts of every run: the iterations whose number, divided by
// Count, leaves the remainder Index.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// NotApplicable names a scenario or case that is meant for other targets.
type NotApplicable struct {
	Scenario string   `json:"scenario"`
	Case     string   `json:"case,omitempty"`
	Target   string   `json:"target"`
	Targets  []string `json:"targets"`
}

// A Run is the outcome of one case of one scenario, at one point of its matrix.
type Run struct {
	Scenario    string            `json:"scenario"`
	Case        string            `json:"case"`
	Description string            `json:"description,omitempty"`
	Params      map[string]string `json:"params"`
	// Swept names the params that the scenario's matrix varies.
	Swept  []string `json:"swept,omitempty"`
	Target string   `json:"target"`
	// Build is empty in a report from before there were two, and then means PlainBuild.
	Build Build `json:"build,omitempty"`
	Seed  int64 `json:"seed"`
	// Iterations counts those that finished, of the Planned ones. A shard plans only its own.
	Iterations int `json:"iterations"`
	Planned    int `json:"planned"`

	Passed  bool    `json:"passed"`
	Verdict Verdict `json:"verdict"`
	// Reasons say why the verdict is not Passed.
	Reasons []string `json:"reasons,omitempty"`
	// Warnings say what the scenario or the target leaves untested, although it may seem to test it.
	Warnings []string `json:"warnings,omitempty"`

	// Findings counts, for every finding, the iterations that showed it.
	Findings map[Finding]int `json:"findings"`
	// Expect says how often each finding should show. The default is None.
	Expect map[Finding]Expectation `json:"expect"`
	// Advisory lists the StrictFindings that cannot fail this run, with or without a baseline. They are expected Any.
	Advisory []Finding `json:"advisory,omitempty"`
	// Unmet lists the findings whose expectation did not hold.
	Unmet []Finding `json:"unmet,omitempty"`
	// Rates has the 95% confidence interval of each finding's rate.
	Rates map[Finding]Interval `json:"rates,omitempty"`

	// Creates counts the resources that the controller made, and UntiedCreates
	// those of them that could not be attributed to an object, and so were not checked for duplicates.
	Creates       int          `json:"creates"`
	UntiedCreates int          `json:"untiedCreates"`
	Reconciles    int          `json:"reconciles"`
	FaultsFired   int          `json:"faultsFired"`
	Faults        []FaultCount `json:"faults,omitempty"`

	// Kinds says how far the objects of each kind got, in the order of the kinds' names.
	Kinds []KindCount `json:"kinds,omitempty"`
	// FaultsPreventedCreates is set if nothing was created, although the same scenario creates something without its faults.
	FaultsPreventedCreates bool `json:"faultsPreventedCreates,omitempty"`
	// Complaint is set only if nothing was created. It is the controller's own explanation, such as
	// the message of a false condition or an error that it logged.
	Complaint string `json:"complaint,omitempty"`

	VirtualSeconds float64 `json:"virtualSeconds"`
	WallSeconds    float64 `json:"wallSeconds"`
	// Digest covers the history of every iteration. It is 32 hex digits: the sum,
	// modulo 2^128, of the iterations' digests, so that shards add up.
	Digest string `json:"digest"`
	// Fingerprint is a hash of everything that was asked of the run. The shards of one run have the
	// same one, which shows that they can be merged.
	Fingerprint string `json:"fingerprint,omitempty"`

	// Leaks lists the first MaxLeaks leaked resources, by iteration. LeakedResources counts them all.
	Leaks           []LeakedResource `json:"leaks,omitempty"`
	LeakedResources int              `json:"leakedResources"`
	// Failures holds the first failure of each finding, in the order of Findings.
	Failures []Failure `json:"failures,omitempty"`
	// Problems holds the first problem of each kind.
	Problems []Problem `json:"problems,omitempty"`
	// Placements has, for an exploration, what each of its iterations tried.
	Placements []Placement `json:"placements,omitempty"`
	// Skipped counts the placements that an exploration left out, because each leads to the same state as one that it tried.
	Skipped int `json:"skipped,omitempty"`
	// Audit is set if the run is the audit of its target. Its iterations are then the plays of the search.
	Audit *Audit `json:"audit,omitempty"`
}

// A Placement is one iteration of an exploration: a set of faults, each at one call, and the
// findings that they caused.
type Placement struct {
	Faults   []string  `json:"faults"`
	Findings []Finding `json:"findings,omitempty"`
}

// MaxLeaks is how many leaked resources a run lists.
const MaxLeaks = 1000

// An Interval bounds a rate, as fractions of 1.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A FaultCount says how often one of the scenario's faults fired.
type FaultCount struct {
	// Fault is the fault as a scenario file would give it.
	Fault string `json:"fault"`
	// Fired counts the firings, and Iterations the iterations that had at least one.
	Fired      int `json:"fired"`
	Iterations int `json:"iterations"`
	// Optional is set on a fault of the built-in swarm, which need not fire for the run to count.
	Optional bool `json:"optional,omitempty"`
}

// A KindCount says how far the objects of one kind got in a run.
type KindCount struct {
	Kind string `json:"kind"`
	// Objects counts the objects of the kind, and Creates the resources that were made for them.
	Objects int `json:"objects"`
	Creates int `json:"creates"`
	// Ready counts those that were ready at some time, with every resource that they need.
	Ready int `json:"ready"`
	// Excused counts those that never were, because they were paused or might not create.
	Excused int `json:"excused,omitempty"`
	// Broken, if set, says what becomes of the kind when nothing goes wrong: it does not get ready, and the
	// scenario expects no finding that explains it. It is looked into only if Ready is 0.
	Broken string `json:"broken,omitempty"`
}

// A LeakedResource is a resource that no object records.
type LeakedResource struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Object is what it was made for, if that is known.
	Object string `json:"object"`
	// Call describes the call that made it.
	Call      string `json:"call"`
	Iteration int    `json:"iteration"`
	Seed      int64  `json:"seed"`
}
