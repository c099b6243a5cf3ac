package kube

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func secretResource() *resource {
	res := newBuiltinResource(corev1.SchemeGroupVersion.WithKind("Secret"), namespaceScope, builtinRules[corev1.Secret]{setDefaults: defaultSecret, check: checkSecret})
	res.allowFieldSelectors("type")
	return res
}

// defaultSecret sets the default type, and moves stringData into data.
func defaultSecret(s *corev1.Secret) {
	if s.Type == "" {
		s.Type = corev1.SecretTypeOpaque
	}
	if s.Data == nil {
		s.Data = map[string][]byte{}
	}
	for k, v := range s.StringData {
		s.Data[k] = []byte(v)
	}
	s.StringData = nil
}

// checkSecret validates a Secret's keys, size and type. In an update (old is not nil) it also
// refuses changes to what is immutable.
func checkSecret(s, old *corev1.Secret) field.ErrorList {
	errs, size := checkDataKeys("data", s.Data)
	if size > corev1.MaxSecretSize {
		errs = append(errs, field.TooLong(field.NewPath("data"), "", corev1.MaxSecretSize))
	}
	errs = append(errs, checkSecretType(s)...)
	if old == nil {
		return errs
	}
	errs = append(errs, apivalidation.ValidateImmutableField(s.Type, old.Type, field.NewPath("type"))...)
	if isTrue(old.Immutable) {
		errs = append(errs, forbidChange("immutable", isTrue(s.Immutable))...)
		errs = append(errs, forbidChange("data", maps.EqualFunc(s.Data, old.Data, bytes.Equal))...)
	}
	return errs
}

// checkSecretType checks that a Secret has the keys that its type promises.
func checkSecretType(s *corev1.Secret) field.ErrorList {
	var errs field.ErrorList
	has := func(key string) bool {
		_, ok := s.Data[key]
		return ok
	}
	require := func(keys ...string) {
		for _, key := range slices.DeleteFunc(keys, has) {
			errs = append(errs, field.Required(field.NewPath("data").Key(key), ""))
		}
	}
	requireJSON := func(key string) {
		require(key)
		if has(key) && json.Unmarshal(s.Data[key], &map[string]json.RawMessage{}) != nil {
			errs = append(errs, field.Invalid(field.NewPath("data").Key(key), "<redacted>", "must be a JSON object"))
		}
	}
	switch s.Type {
	case corev1.SecretTypeTLS:
		require(corev1.TLSCertKey, corev1.TLSPrivateKeyKey)
	case corev1.SecretTypeSSHAuth:
		require(corev1.SSHAuthPrivateKey)
	case corev1.SecretTypeDockercfg:
		requireJSON(corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		requireJSON(corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		if !has(corev1.BasicAuthUsernameKey) && !has(corev1.BasicAuthPasswordKey) {
			require(corev1.BasicAuthUsernameKey, corev1.BasicAuthPasswordKey)
		}
	case corev1.SecretTypeServiceAccountToken:
		if s.Annotations[corev1.ServiceAccountNameKey] == "" {
			errs = append(errs, field.Required(field.NewPath(keyMetadata, "annotations").Key(corev1.ServiceAccountNameKey), ""))
		}
	default:
	}
	return errs
}

// checkDataKeys validates the keys of the Secret or ConfigMap field at path, and also returns
// the total size of its values in bytes.
func checkDataKeys[V string | []byte](path string, data map[string]V) (errs field.ErrorList, size int) {
	for key, value := range data {
		for _, problem := range validation.IsConfigMapKey(key) {
			errs = append(errs, field.Invalid(field.NewPath(path).Key(key), key, problem))
		}
		size += len(value)
	}
	return errs, size
}

// forbidChange returns the error for changing the field at path in an immutable Secret or
// ConfigMap, or nil if the field is unchanged.
func forbidChange(path string, unchanged bool) field.ErrorList {
	if unchanged {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath(path), "field is immutable when `immutable` is set")}
}
