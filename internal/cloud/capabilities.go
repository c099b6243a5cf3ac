package cloud

import (
	"errors"
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/scenarios"
)

// CheckCapabilities refuses what a run asks of an API that cannot do it, since the run would seem to have
// tested that.
func CheckCapabilities(spec scenarios.Spec, can fakecloud.Capabilities) error {
	var errs []error
	for i, f := range spec.Faults {
		if f.Action != "" && !slices.ContainsFunc(can.Actions, func(name string) bool { return fault.MatchesAction(f.Action, name) }) {
			errs = append(errs, spec.Errorf(fmt.Sprintf("faults[%d].action", i), "the cloud's API has no action %q; did you mean %q?",
				f.Action, suggest.Nearest(f.Action, can.Actions)))
		}
	}
	c := spec.Cloud
	if c.PageSize > 0 && !can.Pages {
		errs = append(errs, spec.Errorf("cloud.pageSize", "cloud.pageSize would change nothing, as the cloud's API has no list that comes in pages"))
	}
	for _, setting := range []struct {
		path  string
		given bool
	}{
		{"cloud.updateTime", c.UpdateTime.Max > 0},
		{"cloud.updateFailure", c.UpdateFailure > 0},
		{"cloud.operationDelay", c.OperationDelay.Max > 0},
		{"cloud.operationLifetime", c.OperationLifetime > 0},
	} {
		if setting.given && !can.Operations {
			errs = append(errs, spec.Errorf(setting.path, "%s would change nothing, as the cloud's API has no operations to poll", setting.path))
		}
	}
	return errors.Join(errs...)
}
