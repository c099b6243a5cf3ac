package kube

import (
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func leaseResource() *resource {
	res := newBuiltinResource(coordinationv1.SchemeGroupVersion.WithKind("Lease"), namespaceScope, builtinRules[coordinationv1.Lease]{check: checkLease})
	res.createOnUpdate = true
	res.unconditionalUpdate = false
	return res
}

func checkLease(l, _ *coordinationv1.Lease) field.ErrorList {
	var errs field.ErrorList
	if d := l.Spec.LeaseDurationSeconds; d != nil && *d <= 0 {
		errs = append(errs, field.Invalid(field.NewPath(keySpec, "leaseDurationSeconds"), *d, "must be positive"))
	}
	if n := l.Spec.LeaseTransitions; n != nil && *n < 0 {
		errs = append(errs, field.Invalid(field.NewPath(keySpec, "leaseTransitions"), *n, "must not be negative"))
	}
	return errs
}
