package soak

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/scenarios"
)

// A StandIn plays a part of the cluster that the controller waits for, such as the Deployment controller,
// a kubelet or another operator. It writes the status of each object of one kind, a while after the object
// is created and again after each change to its spec. It meets no fault, and the controller's crashes
// do not affect it. Several for one kind can take an object through stages.
type StandIn struct {
	// Kind is a built-in kind or a CRD's, with the status subresource. Where groups share
	// the name, add the group, as in "Deployment.apps". Without one, the core group comes first.
	Kind string
	// After is how long the stand-in takes, drawn anew each time. A further change to the spec starts
	// the wait again, and a deletion ends it. It must leave the controller time to settle.
	After scenarios.Range
	// Status returns the whole status for an object: a value of its Go type, such as
	// appsv1.DeploymentStatus, or a map. A plain nil leaves the object alone. Status is given a copy,
	// must not block, and must depend on nothing but the object and time.Now.
	Status func(*unstructured.Unstructured) any
}

// compileStandIns checks the target's stand-ins against the kinds of the target that is being compiled.
func (t *Target) compileStandIns(compiled *iteration.Target) ([]iteration.StandIn, error) {
	var all []iteration.StandIn
	for _, s := range t.StandIns {
		if s.Kind == "" || s.Status == nil {
			return nil, errors.New("each stand-in needs a Kind and a Status function")
		}
		kind, err := s.resolveKind(compiled)
		if err == nil {
			err = s.checkDelay()
		}
		if err != nil {
			return nil, fmt.Errorf("the stand-in for %s: %w", s.Kind, err)
		}
		all = append(all, iteration.StandIn{Kind: kind, After: s.After, Status: s.Status})
	}
	return all, nil
}

// resolveKind returns the one kind that the stand-in names, if it may write that kind's status.
func (s StandIn) resolveKind(compiled *iteration.Target) (schema.GroupKind, error) {
	known := compiled.Types.KindsWithStatus()
	meant := kindsCalled(s.Kind, known)
	if exact := schema.ParseGroupKind(s.Kind); slices.Contains(meant, exact) {
		meant = []schema.GroupKind{exact}
	}
	var err error
	switch {
	case len(meant) == 0 && slices.Contains(compiled.Types.KindNames(), s.Kind):
		err = errors.New("that kind has no status subresource, or is not modelled")
	case len(meant) == 0:
		err = fmt.Errorf("no such kind has a status subresource; did you mean %q?", suggest.Nearest(s.Kind, namesOfKinds(known)))
	case len(meant) > 1:
		err = fmt.Errorf("several groups have that kind: write %q or %q", meant[0], meant[1])
	case compiled.Kinds[meant[0]] != nil:
		// A stand-in that made such an object ready would hide a controller that never does.
		err = errors.New("soaksim judges the controller by the status of that kind, so only the controller may write it")
	default:
		return meant[0], nil
	}
	return schema.GroupKind{}, err
}

func (s StandIn) checkDelay() error {
	switch {
	case s.After.Min < 0 || s.After.Max < s.After.Min:
		return fmt.Errorf("its After is %s, and must run upwards from 0s or more", s.After)
	case s.After.Max == scenarios.Never:
		return errors.New("its After must end: leave the stand-in out for objects that never become ready")
	default:
		return nil
	}
}
