package ack

import (
	"fmt"
	"strings"
	"time"

	kmsapi "github.com/aws-controllers-k8s/kms-controller/apis/v1alpha1"
	"github.com/aws-controllers-k8s/kms-controller/pkg/resource"
	_ "github.com/aws-controllers-k8s/kms-controller/pkg/resource/alias" // Each of these registers its factory.
	_ "github.com/aws-controllers-k8s/kms-controller/pkg/resource/key"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// KMSTarget returns the target "ack-kms": the KMS controller, with its Key and Alias kinds, on the description of KMS
// that ships with soaksim.
func KMSTarget() (*soak.Target, error) {
	files, err := kmsController.files("keys")
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := kmsapi.AddToScheme(scheme); err != nil {
		return nil, err
	}
	return &soak.Target{
		Name: "ack-kms", Scheme: scheme, Setup: kmsController.setup(resource.GetManagerFactories),
		API:   aws.API{Services: []aws.Service{aws.KMS()}},
		Files: files, Objects: []string{"key.yaml"}, CRDs: kmsController.crds("keys", "aliases"),
		Kinds: []soak.Kind{
			{Name: "Key", Field: "status.keyID", Orphan: retained, Edit: retagKey},
			{Name: "Alias", IDs: aliasName, Orphan: retained},
		},
		Settings: scenarios.Controller{PollInterval: new(10 * time.Hour), Workers: new(1)},
		Honours:  []string{"pollInterval", "workers"},
	}, nil
}

// retagKey is retag for KMS, whose tags have other fields.
func retagKey(o *unstructured.Unstructured, nth int) {
	tags := []any{map[string]any{"tagKey": "edit", "tagValue": fmt.Sprint(nth)}}
	_ = unstructured.SetNestedSlice(o.Object, tags, "spec", "tags") // A stored object's spec is a map.
}

// aliasName returns the name of an alias in KMS. The controller finds one by its spec alone.
func aliasName(o *unstructured.Unstructured) []string {
	name, _, _ := unstructured.NestedString(o.Object, "spec", "name")
	return []string{"alias/" + strings.TrimPrefix(name, "alias/")}
}
