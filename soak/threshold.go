package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/threshold"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A Search looks for the values of a parameter at which a finding starts or stops.
type Search struct {
	Finding result.Finding
	// Low and High bound the values, which are multiples of Step above Low.
	Low, High, Step float64
	// Spec returns the run for a value.
	Spec func(value float64) (scenarios.Spec, error)
}

// A Probe is the run at one value.
type Probe struct {
	Value float64
	Run   result.Run
}

// A Boundary is two neighbouring probes of which only one showed the finding.
type Boundary struct{ Below, Above Probe }

// Searched is the outcome of a Search.
type Searched struct {
	// Probes are in the order of their values. They expect nothing, so each has
	// passed unless it is undecided. The search ends at an undecided one.
	Probes []Probe
	// Boundaries has more than one entry where the outcome is not monotonic.
	Boundaries []Boundary
}

// Threshold scans a range, and bisects wherever the finding shows on only one
// side. A window narrower than a sixteenth of the range can go unseen.
func Threshold(ctx context.Context, t *Target, search Search, o Options) (*Searched, error) {
	s, err := search.newSession(t, o)
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()

	found := &Searched{}
	values := threshold.Scan(search.Low, search.High, search.Step)
	for len(values) > 0 {
		for _, value := range values {
			probe, err := s.probe(ctx, search, value)
			if err != nil {
				return nil, err
			}
			found.Probes = append(found.Probes, probe)
			slices.SortFunc(found.Probes, func(a, b Probe) int { return cmp.Compare(a.Value, b.Value) })
			if !probe.Run.Passed {
				found.Boundaries = nil
				return found, nil
			}
		}
		found.Boundaries = boundariesOf(found.Probes, search.Finding)
		values = midpointsOf(found.Boundaries, search.Step)
	}
	return found, nil
}

// newSession checks a search, and the runs at both ends of its range, and returns a session for it.
func (search Search) newSession(t *Target, o Options) (*session, error) {
	if !(search.Low < search.High && search.Step > 0) {
		return nil, errors.New("a search needs a range from low to high, and a step")
	}
	if !slices.Contains(t.findings(), search.Finding) {
		var names []string
		for _, f := range t.findings() {
			names = append(names, string(f))
		}
		return nil, fmt.Errorf("unknown finding %q; did you mean %q?", search.Finding, suggest.Nearest(string(search.Finding), names))
	}
	low, errLow := search.Spec(search.Low)
	high, errHigh := search.Spec(search.High)
	if err := cmp.Or(errLow, errHigh); err != nil {
		return nil, err
	}
	if !t.Applies(low) {
		return nil, low.Errorf("targets", "the run does not apply to the target %s", t.Name)
	}
	return newSession(t, []scenarios.Spec{low, high}, Options{Jobs: o.Jobs, Progress: o.Progress})
}

// probe plays the run for one value, with every finding tolerated and no shrinking.
func (s *session) probe(ctx context.Context, search Search, value float64) (Probe, error) {
	spec, err := search.Spec(value)
	if err != nil {
		return Probe{}, err
	}
	tally := s.playRun(ctx, spec, 0)
	spec.Expect = map[result.Finding]result.Expectation{}
	for _, f := range s.target.findings() {
		spec.Expect[f] = result.Any
	}
	s.playControls(ctx, tally, spec)
	run := tally.finish()
	run.Expect = spec.Expect
	// Where the parameter is a fault's probability, a fault that never fires is part of the answer.
	if len(spec.Faults) > 0 && search.variesFaults() {
		run.Faults = slices.DeleteFunc(run.Faults, func(f result.FaultCount) bool { return f.Fired == 0 })
	}
	report := result.Report{Runs: []result.Run{run}}
	verdict.Judge(&report)
	return Probe{Value: value, Run: report.Runs[0]}, nil
}

// variesFaults reports whether the searched parameter changes the scenario's faults.
func (search Search) variesFaults() bool {
	low, _ := search.Spec(search.Low)
	high, _ := search.Spec(search.High)
	return !sameFaults(low.Faults, high.Faults)
}

// boundariesOf returns each pair of neighbouring probes of which only one showed the finding.
func boundariesOf(probes []Probe, finding result.Finding) []Boundary {
	var boundaries []Boundary
	for i := 1; i < len(probes); i++ {
		below, above := probes[i-1], probes[i]
		if (below.Run.Findings[finding] > 0) != (above.Run.Findings[finding] > 0) {
			boundaries = append(boundaries, Boundary{Below: below, Above: above})
		}
	}
	return boundaries
}

// midpointsOf returns a value to probe within each boundary that is more than one step wide.
func midpointsOf(boundaries []Boundary, step float64) []float64 {
	var values []float64
	for _, b := range boundaries {
		if value, narrower := threshold.Midpoint(b.Below.Value, b.Above.Value, step); narrower {
			values = append(values, value)
		}
	}
	return values
}
