package soak

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/cloud"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// These two names in Target.Honours need no value in Target.Settings.
const (
	optionsSetting = "options"
	clockSetting   = "clockOffset"
)

// optionalSettings returns the controller settings that a scenario may leave to the target, by their names
// in a scenario. Each value is a pointer field of c, which is nil if the setting is left out.
func optionalSettings(c *scenarios.Controller) map[string]reflect.Value {
	all := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		if value.Kind() == reflect.Pointer {
			all[field.Tag.Get("yaml")] = value
		}
	}
	return all
}

// checkHonours refuses a name in Honours that is no setting, or for which Settings has no value.
func (t *Target) checkHonours() error {
	own := optionalSettings(&t.Settings)
	for _, name := range t.Honours {
		value, known := own[name]
		switch {
		case name == optionsSetting || name == clockSetting:
		case !known:
			valid := append(slices.Sorted(maps.Keys(own)), optionsSetting)
			return fmt.Errorf("it honours the unknown setting %q; did you mean %q?", name, suggest.Nearest(name, valid))
		case value.IsNil():
			return fmt.Errorf("it honours %s, so Settings must give its own value of it", name)
		}
	}
	return nil
}

// Applies reports whether a run is meant for the target.
func (t *Target) Applies(spec scenarios.Spec) bool {
	return len(spec.Targets) == 0 || slices.Contains(spec.Targets, t.Name)
}

// Validate returns what Run would refuse before its first iteration.
func (t *Target) Validate(specs []scenarios.Spec) error {
	_, err := t.validate(specs)
	return err
}

// validate is Validate, and also returns the target's facts.
func (t *Target) validate(specs []scenarios.Spec) (facts, error) {
	known, err := t.gatherFacts()
	if err != nil {
		return known, err
	}
	var errs []error
	seen := map[string]bool{}
	for _, spec := range specs {
		if !t.Applies(spec) {
			continue
		}
		// The runs of one scenario tend to share their mistakes.
		if err := errors.Join(spec.Validate(), t.checkCanRun(spec), known.checkCapabilities(spec), known.checkDeletion(spec)); err != nil && !seen[err.Error()] {
			seen[err.Error()] = true
			errs = append(errs, err)
		}
	}
	return known, errors.Join(errs...)
}

// checkCapabilities refuses a run that aims at an action which the target's cloud lacks, or that sets up pages or
// operations where it has none.
func (f facts) checkCapabilities(spec scenarios.Spec) error {
	if !f.NamesAllActions {
		// The target's own code may give its calls any name. A fault that meets none leaves the run undecided.
		spec.Faults = nil
	}
	return cloud.CheckCapabilities(spec, f.Capabilities)
}

// checkCanRun returns an error for each thing that a run asks for and that the target cannot do: a
// setting or option that it does not honour, a fault that cannot reach it, or a finding that it does not
// have.
func (t *Target) checkCanRun(spec scenarios.Spec) error {
	var errs []error
	refuse := func(path, what string) {
		errs = append(errs, spec.Errorf(path, "the target %s cannot honour %s (it honours: %s); list the targets that can under \"targets\"",
			t.Name, what, strings.Join(namesOrNothing(t.Honours), ", ")))
	}
	own, asked := optionalSettings(&t.Settings), optionalSettings(&spec.Controller)
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		value := asked[name]
		differsFromOwn := !value.IsNil() && !reflect.DeepEqual(value.Interface(), own[name].Interface())
		if differsFromOwn && !slices.Contains(t.Honours, name) {
			refuse("controller."+name, fmt.Sprintf("%s: %v", name, value.Elem().Interface()))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Controller.Options)) {
		value, known := t.Settings.Options[name]
		switch {
		case !known && len(t.Settings.Options) > 0:
			errs = append(errs, spec.Errorf("controller.options."+name, "the target %s has no option %q; did you mean %q?",
				t.Name, name, suggest.Nearest(name, slices.Sorted(maps.Keys(t.Settings.Options)))))
		case !known || (value != spec.Controller.Options[name] && !slices.Contains(t.Honours, optionsSetting)):
			refuse("controller.options."+name, "the option "+name)
		}
	}
	for i, f := range spec.Faults {
		if kind := inject.KindOf(f); kind != nil && kind.NeedsClock && !slices.Contains(t.Honours, clockSetting) {
			refuse(fmt.Sprintf("faults[%d].kind", i), kind.Name+", which needs a controller that takes a clock")
		}
	}
	for _, f := range slices.Sorted(maps.Keys(spec.Expect)) {
		if !slices.Contains(t.findings(), f) {
			errs = append(errs, spec.Errorf("expect."+string(f), "the target %s has no %s", t.Name, f))
		}
	}
	return errors.Join(errs...)
}

// checkDeletion refuses a deletion by namespace where no object is in one.
func (f facts) checkDeletion(spec scenarios.Spec) error {
	if spec.Workload.DeleteBy == scenarios.ByNamespace && !f.InNamespaces {
		return spec.Errorf("workload.deleteBy", "none of the target's objects is in a namespace, so none can be deleted with one")
	}
	return nil
}

func namesOrNothing(names []string) []string {
	if len(names) == 0 {
		return []string{"nothing"}
	}
	return names
}

// withOwnSettings returns a copy of a spec in which each controller setting that the scenario leaves out
// is the target's own.
func (t *Target) withOwnSettings(spec scenarios.Spec) *scenarios.Spec {
	own := optionalSettings(&t.Settings)
	for name, value := range optionalSettings(&spec.Controller) {
		if value.IsNil() {
			value.Set(own[name])
		}
	}
	options := maps.Clone(t.Settings.Options)
	maps.Copy(options, spec.Controller.Options)
	spec.Controller.Options = options
	return &spec
}

// findings returns every finding that the target can show: the built-in ones, and those of its invariants.
func (t *Target) findings() []result.Finding {
	if t.remote != nil {
		return t.remote.facts.Findings
	}
	all := result.Findings()
	for _, invariant := range t.Invariants {
		all = append(all, result.Invariant(invariant.Name))
	}
	return all
}

// expectations returns what a run expects of every finding. By default it expects none, except that a run
// with faults tolerates the halts, since a controller may rightly stop and wait for a human after a fault.
// The advisory findings are tolerated too.
func (t *Target) expectations(spec scenarios.Spec, hasFaults bool) map[result.Finding]result.Expectation {
	all := map[result.Finding]result.Expectation{}
	for _, f := range t.findings() {
		all[f] = result.None
	}
	if hasFaults {
		all[result.Halted], all[result.NeedlessHalt] = result.Any, result.Any
	}
	for _, f := range advisoryFindings(spec) {
		all[f] = result.Any
	}
	maps.Copy(all, spec.Expect)
	return all
}

// advisoryFindings returns the findings that cannot fail a run, because it is not strict and does not name them.
func advisoryFindings(spec scenarios.Spec) []result.Finding {
	var advisory []result.Finding
	for _, f := range result.StrictFindings() {
		if _, named := spec.Expect[f]; !named && !spec.Strict {
			advisory = append(advisory, f)
		}
	}
	return advisory
}
