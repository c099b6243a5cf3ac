package kube

import (
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/api/validation/path"
)

// A storedKind is a built-in kind whose objects are stored and watched, and have no behaviour of their own.
// Their specs are neither defaulted nor validated. Its fields are the ways in which the real server treats
// such kinds differently.
type storedKind struct {
	group, kind string
	// versions is v1 alone if it is empty. Objects are never converted between them.
	versions      []string
	clusterScoped bool
	// validName checks an object's name. By default it must be a DNS subdomain.
	validName apivalidation.ValidateNameFunc
	// anyFinalizer allows a finalizer without a domain, as on a custom resource.
	anyFinalizer bool

	// status says that the kind has the status subresource. A new object then has an empty status, or one with
	// only initialPhase, unless keepsInitialStatus lets it have the one that the client sent.
	status, keepsInitialStatus bool
	initialPhase               string
	// phaseAddedOnRead says that the real server does not store the initial phase, but adds it on each read.
	phaseAddedOnRead bool
	// generation lists the fields whose change raises the generation. A kind without any has no generation.
	generation []string
	// immutable lists fields that no update may change.
	immutable []string
	// selectable holds the kind's field selectors, other than those on its name and namespace.
	selectable map[string]selectableField

	// createOnUpdate, returnsDeleted and orphansByDefault are as in a resource. needsResourceVersion
	// is the opposite of its unconditionalUpdate.
	createOnUpdate, returnsDeleted, orphansByDefault, needsResourceVersion bool
}

const (
	groupApps       = "apps"
	groupBatch      = "batch"
	groupNetworking = "networking.k8s.io"
	groupRBAC       = "rbac.authorization.k8s.io"
)

var (
	onSpec      = []string{keySpec}
	theSelector = []string{"spec.selector"}
	theRole     = []string{"roleRef"}
)

// storedKinds is checked against a real server, row by row, in contract_stored_test.go.
var storedKinds = []storedKind{
	{kind: "Endpoints", createOnUpdate: true},
	{kind: "LimitRange", createOnUpdate: true},
	{
		kind: "Node", clusterScoped: true, status: true, keepsInitialStatus: true,
		selectable: map[string]selectableField{"spec.unschedulable": fieldAt("spec.unschedulable").or("false")},
	},
	{kind: "PersistentVolume", clusterScoped: true, status: true, initialPhase: "Pending", returnsDeleted: true},
	{
		kind: "PersistentVolumeClaim", status: true, initialPhase: "Pending", phaseAddedOnRead: true, returnsDeleted: true,
		immutable: []string{"spec.accessModes"},
	},
	{
		kind: "Pod", status: true, initialPhase: "Pending", generation: onSpec, returnsDeleted: true,
		selectable: map[string]selectableField{
			"spec.host":                fieldAt("spec.nodeName"),
			"spec.hostNetwork":         fieldAt("spec.hostNetwork").or("false"),
			"spec.nodeName":            fieldAt("spec.nodeName"),
			"spec.restartPolicy":       fieldAt("spec.restartPolicy").or("Always"),
			"spec.schedulerName":       fieldAt("spec.schedulerName").or("default-scheduler"),
			"spec.serviceAccountName":  fieldAt("spec.serviceAccountName"),
			"status.nominatedNodeName": fieldAt("status.nominatedNodeName"),
			"status.phase":             fieldAt("status.phase"),
			"status.podIP":             fieldAt("status.podIP"),
		},
	},
	{kind: "ResourceQuota", status: true, returnsDeleted: true},
	{
		kind: "Service", validName: apivalidation.NameIsDNS1035Label, status: true, createOnUpdate: true, returnsDeleted: true,
		selectable: map[string]selectableField{"spec.clusterIP": fieldAt("spec.clusterIP"), "spec.type": fieldAt("spec.type").or("ClusterIP")},
	},
	{kind: "ServiceAccount", returnsDeleted: true},

	{group: groupApps, kind: "ControllerRevision", immutable: []string{"data"}},
	{group: groupApps, kind: "DaemonSet", status: true, generation: onSpec, immutable: theSelector},
	{group: groupApps, kind: "Deployment", status: true, generation: []string{keySpec, "metadata.annotations"}, immutable: theSelector},
	{group: groupApps, kind: "ReplicaSet", status: true, generation: onSpec, immutable: theSelector},
	{
		group: groupApps, kind: "StatefulSet", validName: apivalidation.NameIsDNSLabel, status: true, generation: onSpec,
		immutable: []string{"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates"},
	},

	{group: "autoscaling", kind: "HorizontalPodAutoscaler", versions: []string{"v2", "v1"}, status: true},

	{group: groupBatch, kind: "CronJob", status: true, generation: onSpec},
	{
		group: groupBatch, kind: "Job", status: true, generation: onSpec, orphansByDefault: true,
		immutable:  []string{"spec.selector", "spec.template.spec.containers"},
		selectable: map[string]selectableField{"status.successful": fieldAt("status.succeeded").or("0")},
	},

	{
		group: "discovery.k8s.io", kind: "EndpointSlice",
		generation: []string{"endpoints", "ports", "metadata.labels"}, immutable: []string{"addressType"},
	},

	{group: groupNetworking, kind: "Ingress", status: true, generation: onSpec},
	{group: groupNetworking, kind: "IngressClass", clusterScoped: true, generation: onSpec, immutable: []string{"spec.controller"}},
	{group: groupNetworking, kind: "NetworkPolicy", generation: onSpec},

	{
		group: "policy", kind: "PodDisruptionBudget", validName: path.ValidatePathSegmentName, anyFinalizer: true,
		status: true, generation: onSpec, needsResourceVersion: true,
	},

	{group: groupRBAC, kind: "ClusterRole", clusterScoped: true, validName: path.ValidatePathSegmentName, createOnUpdate: true},
	{group: groupRBAC, kind: "ClusterRoleBinding", clusterScoped: true, validName: path.ValidatePathSegmentName, createOnUpdate: true, immutable: theRole},
	{group: groupRBAC, kind: "Role", validName: path.ValidatePathSegmentName, createOnUpdate: true},
	{group: groupRBAC, kind: "RoleBinding", validName: path.ValidatePathSegmentName, createOnUpdate: true, immutable: theRole},

	{group: "storage.k8s.io", kind: "StorageClass", clusterScoped: true, returnsDeleted: true, immutable: []string{"parameters", "provisioner"}},
}
