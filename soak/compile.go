package soak

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/result"
)

// compile reads a target's files and checks everything that can be checked before a run.
func (t *Target) compile() (*iteration.Target, error) {
	compiled := &iteration.Target{
		Scheme: t.Scheme, API: t.API, Resources: t.Resources, Existing: t.Existing, Leftovers: t.Leftovers, Pool: t.Pool,
		Options: t.Manager, Reset: t.Reset, TieGoroutines: t.TieGoroutines,
		// Without this, the first server-side apply has its iteration played again in the same
		// OS process, which an isolated target must not share.
		ManagedFields: t.ManagedFields || t.Isolate,
		Setup:         func(mgr manager.Manager, env iteration.Env) error { return t.Setup(mgr, Env(env)) },
	}
	if t.API != nil {
		compiled.Resources = slices.Concat(t.API.Kinds(), t.Resources)
	}
	if len(t.Invariants) > 0 {
		compiled.CheckInvariants = t.checkInvariants
	}
	err := errors.Join(t.checkFields(compiled.Resources), t.checkHonours())
	var apiError error
	switch api := t.API.(type) {
	case rest.API:
		compiled.API, apiError = api.Compile()
	case interface{ Validate() error }:
		apiError = api.Validate()
	}
	err = errors.Join(apiError, err)
	if err == nil {
		err = t.loadManifests(compiled)
	}
	if err == nil {
		compiled.StandIns, err = t.compileStandIns(compiled)
	}
	if err != nil {
		return nil, fmt.Errorf("target %s: %w", t.Name, err)
	}
	return compiled, nil
}

// checkFields refuses a target that lacks a required field, or whose Kinds contradict themselves or the
// cloud's kinds of resource.
func (t *Target) checkFields(resources []fakecloud.Kind) error {
	switch {
	case t.Scheme == nil || t.Setup == nil || len(t.Objects) == 0:
		return errors.New("it needs a Scheme, a Setup function and Objects")
	case len(resources) == 0:
		return errors.New("it needs an API or Resources, to say what its cloud holds")
	case slices.ContainsFunc(t.Invariants, func(i Invariant) bool { return i.Name == "" || i.Check == nil }):
		return errors.New("each invariant needs a Name and a Check")
	}
	for _, k := range t.Kinds {
		if err := k.check(namesOfResources(resources)); err != nil {
			return err
		}
	}
	for _, name := range t.Leftovers {
		if !slices.ContainsFunc(t.Existing, func(r fakecloud.CreateRequest) bool { return r.Name == name }) {
			return fmt.Errorf("the leftover %q is not the Name of any of the Existing resources", name)
		}
	}
	return nil
}

func namesOfResources(resources []fakecloud.Kind) []string {
	names := make([]string, len(resources))
	for i, r := range resources {
		names[i] = r.Name
	}
	return names
}

// checkInvariants applies the target's own invariants, and returns a violation for each that fails.
func (t *Target) checkInvariants(at iteration.Snapshot) []result.Violation {
	state := State(at)
	var found []result.Violation
	for _, invariant := range t.Invariants {
		if err := invariant.Check(state); err != nil {
			found = append(found, result.Violation{Finding: result.Invariant(invariant.Name), Message: err.Error()})
		}
	}
	return found
}
