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
	res := builtin(corev1.SchemeGroupVersion.WithKind("Secret"), true, typedRules[corev1.Secret]{defaults: defaultSecret, check: checkSecret})
	res.selectBy("type")
	return res
}

func configMapResource() *resource {
	return builtin(corev1.SchemeGroupVersion.WithKind("ConfigMap"), true, typedRules[corev1.ConfigMap]{check: checkConfigMap})
}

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

func checkSecret(s, old *corev1.Secret) field.ErrorList {
	errs, size := checkKeys("data", s.Data)
	if size > corev1.MaxSecretSize {
		errs = append(errs, field.TooLong(field.NewPath("data"), "", corev1.MaxSecretSize))
	}
	errs = append(errs, checkSecretType(s)...)
	if old == nil {
		return errs
	}
	errs = append(errs, apivalidation.ValidateImmutableField(s.Type, old.Type, field.NewPath("type"))...)
	if isSet(old.Immutable) {
		errs = append(errs, frozen("immutable", isSet(s.Immutable))...)
		errs = append(errs, frozen("data", maps.EqualFunc(s.Data, old.Data, bytes.Equal))...)
	}
	return errs
}

// checkSecretType checks that a Secret has the keys that its type promises.
func checkSecretType(s *corev1.Secret) field.ErrorList {
	var errs field.ErrorList
	has := func(key string) bool { _, ok := s.Data[key]; return ok }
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

func checkConfigMap(c, old *corev1.ConfigMap) field.ErrorList {
	errs, textSize := checkKeys("data", c.Data)
	binaryErrs, binarySize := checkKeys("binaryData", c.BinaryData)
	errs = append(errs, binaryErrs...)
	if textSize+binarySize > corev1.MaxSecretSize {
		errs = append(errs, field.TooLong(field.NewPath(""), "", corev1.MaxSecretSize))
	}
	for key := range c.Data {
		if _, both := c.BinaryData[key]; both {
			errs = append(errs, field.Invalid(field.NewPath("data").Key(key), key, "is also in binaryData"))
		}
	}
	if old != nil && isSet(old.Immutable) {
		errs = append(errs, frozen("immutable", isSet(c.Immutable))...)
		errs = append(errs, frozen("data", maps.Equal(c.Data, old.Data))...)
		errs = append(errs, frozen("binaryData", maps.EqualFunc(c.BinaryData, old.BinaryData, bytes.Equal))...)
	}
	return errs
}

func checkKeys[V string | []byte](path string, data map[string]V) (errs field.ErrorList, size int) {
	for key, value := range data {
		for _, problem := range validation.IsConfigMapKey(key) {
			errs = append(errs, field.Invalid(field.NewPath(path).Key(key), key, problem))
		}
		size += len(value)
	}
	return errs, size
}

func frozen(path string, unchanged bool) field.ErrorList {
	if unchanged {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath(path), "field is immutable when `immutable` is set")}
}

func isSet(b *bool) bool { return b != nil && *b }
