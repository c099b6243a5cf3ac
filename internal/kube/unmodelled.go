package kube

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// unmodelledKinds are the other kinds of a real cluster. Each row is a group, a version, its
// namespaced kinds and its cluster-scoped kinds. Discovery lists them so that a client sends
// its request, which the simulator then sees and refuses. Otherwise the client would fail by
// itself with "no matches for kind", unnoticed by the simulator.
var unmodelledKinds = []struct{ group, version, namespaced, clusterScoped string }{
	{"", "v1", "PodTemplate ReplicationController", ""},
	{"admissionregistration.k8s.io", "v1", "", "MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"},
	{"apiregistration.k8s.io", "v1", "", "APIService"},
	{"authentication.k8s.io", "v1", "", "SelfSubjectReview TokenReview"},
	{"authorization.k8s.io", "v1", "LocalSubjectAccessReview", "SelfSubjectRulesReview SubjectAccessReview"},
	{"certificates.k8s.io", "v1", "", "CertificateSigningRequest"},
	{"flowcontrol.apiserver.k8s.io", "v1", "", "FlowSchema PriorityLevelConfiguration"},
	{"networking.k8s.io", "v1", "", "IPAddress ServiceCIDR"},
	{"node.k8s.io", "v1", "", "RuntimeClass"},
	{"resource.k8s.io", "v1", "ResourceClaim ResourceClaimTemplate", "DeviceClass ResourceSlice"},
	{"scheduling.k8s.io", "v1", "", "PriorityClass"},
	{"storage.k8s.io", "v1", "CSIStorageCapacity", "CSIDriver CSINode VolumeAttachment VolumeAttributesClass"},
}

func unmodelledResources() []*resource {
	var all []*resource
	for _, g := range unmodelledKinds {
		add := func(kinds string, namespaced bool) {
			for kind := range strings.FieldsSeq(kinds) {
				res := newResource(schema.GroupVersionKind{Group: g.group, Version: g.version, Kind: kind}, namespaced)
				res.unmodelled = true
				all = append(all, res)
			}
		}
		add(g.namespaced, namespaceScope)
		add(g.clusterScoped, clusterScope)
	}
	return all
}

// unsupportedReason says what about a request for this resource is not modelled, or returns ""
// if all of it is.
func (r *resource) unsupportedReason(verb Verb, subresource string) string {
	isRead := verb == Get || verb == List || verb == WatchVerb
	switch {
	case r.unmodelled:
		return "the kind " + r.gvk.GroupKind().String() + " is not modelled"
	case subresource == subScale && r.scalable:
		return "the scale subresource is not modelled"
	case subresource != "" && subresource != subStatus && r.isStoredOnly():
		name, _, _ := strings.Cut(subresource, "/")
		return "the " + name + " subresource is not modelled"
	case r.gvk.Group == "apiextensions.k8s.io" && (subresource != "" || !isRead):
		return "changing CustomResourceDefinitions is not modelled: give every CRD to the simulator at the start"
	default:
		return ""
	}
}
