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
	const noOperations, noSlowWrites = "has no operations to poll", "ends every create and delete at once"
	for _, setting := range []struct {
		path, because string
		useless       bool
	}{
		{"cloud.updateTime", noOperations, c.UpdateTime.Max > 0 && !can.Operations},
		{"cloud.updateFailure", noOperations, c.UpdateFailure > 0 && !can.Operations},
		{"cloud.operationDelay", noOperations, c.OperationDelay.Max > 0 && !can.Operations},
		{"cloud.operationLifetime", noOperations, c.OperationLifetime > 0 && !can.Operations},
		{"cloud.createTime", noSlowWrites, c.CreateTime.Max > 0 && can.Immediate},
		{"cloud.createFailure", noSlowWrites, c.CreateFailure > 0 && can.Immediate},
		{"cloud.deleteTime", noSlowWrites, c.DeleteTime.Max > 0 && can.Immediate},
		{"cloud.deleteFailure", noSlowWrites, c.DeleteFailure > 0 && can.Immediate},
	} {
		if setting.useless {
			errs = append(errs, spec.Errorf(setting.path, "%s would change nothing, as the cloud's API %s", setting.path, setting.because))
		}
	}
	return errors.Join(errs...)
}
