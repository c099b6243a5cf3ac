package soaktest

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// committedDir is where a package keeps saved failures as regression tests.
const committedDir = "testdata/failures"

// registeredTargets holds the targets that Main was given, or nil if it was not called.
var registeredTargets []*soak.Target

// replayCommitted returns the report of the first committed failure that does not pass, or nil.
func replayCommitted(target *soak.Target) (*result.Report, error) {
	for _, pattern := range []string{"*.yaml", "*.yml", "*.json"} {
		files, _ := filepath.Glob(filepath.Join(committedDir, pattern)) // The patterns are well formed.
		for _, file := range files {
			if report, err := replayFile(target, file); report != nil || err != nil {
				return report, err
			}
		}
	}
	return nil, nil
}

// replayFile replays the runs in file that apply to the target. It returns the report of the
// first that does not pass, or nil.
func replayFile(target *soak.Target, file string) (*result.Report, error) {
	specs, err := loadSpecs(file)
	if err != nil {
		return nil, err
	}
	for _, spec := range specs {
		applies := func(t *soak.Target) bool { return t.Applies(spec) }
		if registeredTargets != nil && !slices.ContainsFunc(registeredTargets, applies) {
			return nil, spec.Errorf("targets", "this failure would never be replayed: the package has no target %q", spec.Targets)
		}
		if !target.Applies(spec) {
			continue
		}
		replayed, err := soak.Replay(context.Background(), target, spec, false /* logs */)
		if err != nil {
			return nil, err
		}
		if !replayed.Report.Passed {
			return replayed.Report, nil
		}
	}
	return nil, nil
}
