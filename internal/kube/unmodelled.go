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
	{"", "v1", "Endpoints LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Service ServiceAccount", "Node PersistentVolume"},
	{"admissionregistration.k8s.io", "v1", "", "MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"},
	{"apiregistration.k8s.io", "v1", "", "APIService"},
	{"apps", "v1", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""},
	{"authentication.k8s.io", "v1", "", "SelfSubjectReview TokenReview"},
	{"authorization.k8s.io", "v1", "LocalSubjectAccessReview", "SelfSubjectRulesReview SubjectAccessReview"},
	{"autoscaling", "v1", "HorizontalPodAutoscaler", ""},
	{"autoscaling", "v2", "HorizontalPodAutoscaler", ""},
	{"batch", "v1", "CronJob Job", ""},
	{"certificates.k8s.io", "v1", "", "CertificateSigningRequest"},
	{"discovery.k8s.io", "v1", "EndpointSlice", ""},
	{"flowcontrol.apiserver.k8s.io", "v1", "", "FlowSchema PriorityLevelConfiguration"},
	{"networking.k8s.io", "v1", "Ingress NetworkPolicy", "IngressClass IPAddress ServiceCIDR"},
	{"node.k8s.io", "v1", "", "RuntimeClass"},
	{"policy", "v1", "PodDisruptionBudget", ""},
	{"rbac.authorization.k8s.io", "v1", "Role RoleBinding", "ClusterRole ClusterRoleBinding"},
	{"resource.k8s.io", "v1", "ResourceClaim ResourceClaimTemplate", "DeviceClass ResourceSlice"},
	{"scheduling.k8s.io", "v1", "", "PriorityClass"},
	{"storage.k8s.io", "v1", "CSIStorageCapacity", "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"},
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
	case r.gvk.Group == "apiextensions.k8s.io" && (subresource != "" || !isRead):
		return "changing CustomResourceDefinitions is not modelled: give every CRD to the simulator at the start"
	default:
		return ""
	}
}
