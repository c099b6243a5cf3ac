package main

import (
	"fmt"
	"strconv"

	"github.com/crossplane/crossplane-runtime/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/soak"
)

var (
	cloudFrontKinds = []soak.Kind{edited("Distribution", "Comment", "distributionConfig", "comment")}
	kmsKinds        = []soak.Kind{edited("Key", "Description", "description"), {Name: "Alias", IDs: aliasID}}
	iamKinds        = []soak.Kind{
		edited("Role", "Description", "description"),
		{Name: "Policy", Edit: editPolicy, Wants: wants("PolicyDocument", "document")},
		{Name: "RolePolicyAttachment", IDs: attachmentID},
	}
)

// edited describes a kind whose users change the text at a path of spec.forProvider, which is this field in AWS.
func edited(kind, field string, path ...string) soak.Kind {
	return soak.Kind{Name: kind, Wants: wants(field, path...), Edit: func(o *unstructured.Unstructured, nth int) {
		setParameter(o, fmt.Sprint("edit ", nth), path...)
	}}
}

func editPolicy(o *unstructured.Unstructured, nth int) {
	const document = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"arn:aws:s3:::edit-%d/*"}]}`
	setParameter(o, fmt.Sprintf(document, nth), "document")
}

func wants(field string, path ...string) func(*unstructured.Unstructured) map[string]string {
	return func(o *unstructured.Unstructured) map[string]string {
		return map[string]string{field: strconv.Quote(parameter(o, path...))}
	}
}

// aliasID returns the name of an alias in KMS, which has a prefix that its external name lacks.
func aliasID(o *unstructured.Unstructured) []string {
	if name := meta.GetExternalName(o); name != "" {
		return []string{"alias/" + name}
	}
	return nil
}

// attachmentID returns the ID by which soaksim knows an attachment. The provider finds one by its spec alone.
func attachmentID(o *unstructured.Unstructured) []string {
	if role, policy := parameter(o, "roleName"), parameter(o, "policyArn"); role != "" && policy != "" {
		return []string{role + "/" + policy}
	}
	return nil
}

func parameter(o *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(o.Object, append([]string{"spec", "forProvider"}, path...)...)
	return text
}

func setParameter(o *unstructured.Unstructured, text string, path ...string) {
	_ = unstructured.SetNestedField(o.Object, text, append([]string{"spec", "forProvider"}, path...)...) // A stored object's spec is a map.
}
