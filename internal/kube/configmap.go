package kube

import (
	"bytes"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func configMapResource() *resource {
	return newBuiltinResource(corev1.SchemeGroupVersion.WithKind("ConfigMap"), namespaceScope, builtinRules[corev1.ConfigMap]{check: checkConfigMap})
}

// checkConfigMap validates a ConfigMap's keys and size. In an update (old is not nil) it also
// refuses changes to an immutable one.
func checkConfigMap(c, old *corev1.ConfigMap) field.ErrorList {
	errs, textSize := checkDataKeys("data", c.Data)
	binaryErrs, binarySize := checkDataKeys("binaryData", c.BinaryData)
	errs = append(errs, binaryErrs...)
	if textSize+binarySize > corev1.MaxSecretSize {
		errs = append(errs, field.TooLong(field.NewPath(""), "", corev1.MaxSecretSize))
	}
	for key := range c.Data {
		if _, both := c.BinaryData[key]; both {
			errs = append(errs, field.Invalid(field.NewPath("data").Key(key), key, "is also in binaryData"))
		}
	}
	if old != nil && isTrue(old.Immutable) {
		errs = append(errs, forbidChange("immutable", isTrue(c.Immutable))...)
		errs = append(errs, forbidChange("data", maps.Equal(c.Data, old.Data))...)
		errs = append(errs, forbidChange("binaryData", maps.EqualFunc(c.BinaryData, old.BinaryData, bytes.Equal))...)
	}
	return errs
}
