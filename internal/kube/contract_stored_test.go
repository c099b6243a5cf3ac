package kube_test

import (
	"bytes"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"
)

// The model defaults nothing in the stored kinds, so these objects spell out what the real server would add.
const (
	container = "image: 'app:1', imagePullPolicy: IfNotPresent, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File"
	podFields = "containers: [{name: app, " + container + "}], dnsPolicy: ClusterFirst, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30"
	selecting = "selector: {matchLabels: {app: a}}"
	replicas  = selecting + ", template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, " + podFields + "}}"
	oneRun    = "template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Never, " + podFields + "}}"
	volume    = "accessModes: [ReadWriteOnce], volumeMode: Filesystem"
	binding   = "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}"
	scaling   = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, minReplicas: 1, maxReplicas: 2"
)

// builtin returns the collection at a path such as "apps/v1/namespaces/NS/deployments".
func builtin(path, kind, minimal string) collection {
	parts := strings.Split(path, "/")
	if parts[0] == "v1" {
		return collection{"/api/" + path, "v1", kind, minimal}
	}
	return collection{"/apis/" + path, parts[0] + "/" + parts[1], kind, minimal}
}

var (
	nodes           = builtin("v1/nodes", "Node", "spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}")
	serviceAccounts = builtin("v1/namespaces/NS/serviceaccounts", "ServiceAccount", "")
	pods            = builtin("v1/namespaces/NS/pods", "Pod",
		"spec: {restartPolicy: Always, enableServiceLinks: true, priority: 0, preemptionPolicy: PreemptLowerPriority, tolerations: [{operator: Exists}], "+podFields+"}")
	services = builtin("v1/namespaces/NS/services", "Service",
		"spec: {type: ClusterIP, clusterIP: None, clusterIPs: [None], ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, internalTrafficPolicy: Cluster, "+
			"sessionAffinity: None, selector: {app: a}, ports: [{name: web, port: 80, targetPort: 80, protocol: TCP}]}")
	deployments = builtin("apps/v1/namespaces/NS/deployments", "Deployment",
		"spec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, strategy: {type: Recreate}, "+replicas+"}")
	replicaSets = builtin("apps/v1/namespaces/NS/replicasets", "ReplicaSet", "spec: {replicas: 1, "+replicas+"}")
	jobs        = builtin("batch/v1/namespaces/NS/jobs", "Job",
		"spec: {manualSelector: true, parallelism: 1, completions: 1, backoffLimit: 6, completionMode: NonIndexed, suspend: false, "+
			"podReplacementPolicy: TerminatingOrFailed, "+selecting+", "+oneRun+"}")
	autoscalers = builtin("autoscaling/v2/namespaces/NS/horizontalpodautoscalers", "HorizontalPodAutoscaler",
		"spec: {"+scaling+", metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]}")
	oldAutoscalers = builtin("autoscaling/v1/namespaces/NS/horizontalpodautoscalers", "HorizontalPodAutoscaler", "spec: {"+scaling+", targetCPUUtilizationPercentage: 80}")
)

// A storedCase says how to exercise one of the kinds that are only stored.
type storedCase struct {
	collection
	// change is an edit that the kind allows, and forbidden holds some that it does not.
	change    string
	forbidden []string
	// status is a status for a kind that has the subresource.
	status string
	// unfilled lists what the real server adds even to the collection's minimal object.
	unfilled []string
	// graceful says that the real server marks an object as being deleted even if it has no finalizer.
	graceful bool
}

const (
	slowerStart   = "spec: {minReadySeconds: 5}"
	otherSelector = "spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}}}"
	addRule       = "rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]"
	addSubject    = "subjects: [{kind: ServiceAccount, namespace: NS, name: a}]"
	otherRole     = "roleRef: {name: edit}"
)

var storedCases = []storedCase{
	{collection: builtin("v1/namespaces/NS/endpoints", "Endpoints", ""), change: "subsets: [{addresses: [{ip: 192.0.2.1}]}]"},
	{collection: builtin("v1/namespaces/NS/limitranges", "LimitRange", ""), change: "spec: {limits: [{type: Pod, max: {cpu: '1'}}]}"},
	{collection: nodes, change: "spec: {unschedulable: true}", status: "{phase: Running}"},
	{
		collection: builtin("v1/persistentvolumes", "PersistentVolume",
			"spec: {capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Retain, csi: {driver: example.com, volumeHandle: a}, "+volume+"}"),
		change: "spec: {persistentVolumeReclaimPolicy: Delete}", status: "{phase: Pending, message: waiting}", unfilled: []string{"status.lastPhaseTransitionTime"},
	},
	{
		collection: builtin("v1/namespaces/NS/persistentvolumeclaims", "PersistentVolumeClaim", "spec: {resources: {requests: {storage: 1Gi}}, "+volume+"}"),
		change:     "spec: {volumeName: a}", forbidden: []string{"spec: {accessModes: [ReadWriteMany]}"}, status: "{phase: Bound}",
	},
	{collection: pods, change: "spec: {activeDeadlineSeconds: 5}", status: "{phase: Running}", unfilled: []string{"status.qosClass"}, graceful: true},
	{collection: builtin("v1/namespaces/NS/resourcequotas", "ResourceQuota", ""), change: "spec: {hard: {pods: '1'}}", status: "{used: {pods: '1'}}"},
	{
		collection: services, change: "spec: {selector: {app: b}}",
		status: `{conditions: [{type: Ready, status: "True", reason: Up, message: up, lastTransitionTime: "2020-01-01T00:00:00Z"}]}`,
	},
	{collection: serviceAccounts, change: "automountServiceAccountToken: false"},
	{collection: builtin("apps/v1/namespaces/NS/controllerrevisions", "ControllerRevision", "data: {a: b}"), change: "revision: 2", forbidden: []string{"data: {a: c}"}},
	{
		collection: builtin("apps/v1/namespaces/NS/daemonsets", "DaemonSet", "spec: {revisionHistoryLimit: 10, updateStrategy: {type: OnDelete}, "+replicas+"}"),
		change:     slowerStart, forbidden: []string{otherSelector}, status: "{numberReady: 1}", unfilled: []string{"metadata.annotations", "metadata.managedFields"},
	},
	{collection: deployments, change: slowerStart, forbidden: []string{otherSelector}, status: "{replicas: 1}"},
	{collection: replicaSets, change: slowerStart, forbidden: []string{otherSelector}, status: "{replicas: 1}"},
	{
		collection: builtin("apps/v1/namespaces/NS/statefulsets", "StatefulSet",
			"spec: {replicas: 1, serviceName: a, revisionHistoryLimit: 10, podManagementPolicy: OrderedReady, updateStrategy: {type: OnDelete}, "+
				"persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}, "+replicas+"}"),
		change: slowerStart, status: "{replicas: 1}",
		forbidden: []string{otherSelector, "spec: {serviceName: b}", "spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {resources: {requests: {storage: 1Gi}}, " + volume + "}}]}"},
	},
	{collection: autoscalers, change: "spec: {maxReplicas: 3}", status: "{desiredReplicas: 2}"},
	{
		collection: builtin("batch/v1/namespaces/NS/cronjobs", "CronJob",
			"spec: {schedule: '@daily', concurrencyPolicy: Allow, suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1, jobTemplate: {spec: {"+oneRun+"}}}"),
		change: "spec: {suspend: true}", status: `{lastScheduleTime: "2020-01-01T00:00:00Z"}`,
	},
	{
		collection: jobs, change: "spec: {parallelism: 2}", status: "{active: 1}",
		forbidden: []string{otherSelector, "spec: {template: {spec: {containers: [{name: other, " + container + "}]}}}"},
	},
	{
		collection: builtin("discovery.k8s.io/v1/namespaces/NS/endpointslices", "EndpointSlice", "addressType: IPv4"),
		change:     "ports: [{name: web, port: 80, protocol: TCP}]", forbidden: []string{"addressType: IPv6"},
	},
	{
		collection: builtin("networking.k8s.io/v1/namespaces/NS/ingresses", "Ingress", "spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}"),
		change:     "spec: {ingressClassName: a}", status: "{loadBalancer: {ingress: [{hostname: example.com}]}}",
	},
	{
		collection: builtin("networking.k8s.io/v1/ingressclasses", "IngressClass", "spec: {controller: example.com/a}"),
		change:     "spec: {parameters: {kind: Gadget, name: a, scope: Cluster}}", forbidden: []string{"spec: {controller: example.com/b}"},
	},
	{collection: builtin("networking.k8s.io/v1/namespaces/NS/networkpolicies", "NetworkPolicy", "spec: {policyTypes: [Ingress]}"), change: "spec: {policyTypes: [Egress]}"},
	{collection: builtin("policy/v1/namespaces/NS/poddisruptionbudgets", "PodDisruptionBudget", "spec: {minAvailable: 1}"), change: "spec: {minAvailable: 2}", status: "{currentHealthy: 1}"},
	{collection: builtin("rbac.authorization.k8s.io/v1/clusterroles", "ClusterRole", ""), change: addRule},
	{collection: builtin("rbac.authorization.k8s.io/v1/clusterrolebindings", "ClusterRoleBinding", binding), change: addSubject, forbidden: []string{otherRole}},
	{collection: builtin("rbac.authorization.k8s.io/v1/namespaces/NS/roles", "Role", ""), change: addRule},
	{collection: builtin("rbac.authorization.k8s.io/v1/namespaces/NS/rolebindings", "RoleBinding", binding), change: addSubject, forbidden: []string{otherRole}},
	{
		collection: builtin("storage.k8s.io/v1/storageclasses", "StorageClass", "provisioner: example.com/a, reclaimPolicy: Delete, volumeBindingMode: Immediate"),
		change:     "allowVolumeExpansion: true", forbidden: []string{"provisioner: example.com/b", "parameters: {a: b}"},
	},
}

// named returns the fields of a minimal object. It has a label, or else the real server would give a Job its template's.
func (in collection) named(name string) string {
	return "metadata: {name: '" + name + "', labels: {of: NS}}, " + in.minimal
}

// sameCode sends a request to both servers, and returns the status code that they must share. It is for
// answers that differ in their details.
func (c *contract) sameCode(method, url, media, body string) int {
	GinkgoHelper()
	realCode, realBody := c.fetch(c.sides[0], method, url, media, c.toJSON(c.sides[0], body))
	modelCode, modelBody := c.fetch(c.sides[1], method, url, media, c.toJSON(c.sides[1], body))
	Expect(modelCode).To(Equal(realCode), "%s %s %s\nreal:  %s\nmodel: %s", method, url, body, realBody, modelBody)
	return realCode
}

var _ = Describe("contract: stored kinds", func() {
	for _, k := range storedCases {
		in := k.collection
		// Objects are named after the case's namespace, because cluster-scoped ones outlast the case.
		contractCase(in.apiVersion+" "+in.kind+" is written, watched and deleted", func(c *contract) {
			c.ignore(k.unfilled...)
			c.post(201, in, in.named("NS"))
			c.update(200, in, "NS", "")
			c.update(200, in, "NS", k.change)
			c.merge(200, in, "NS", "metadata: {annotations: {a: b}}")
			c.write(200, "PATCH", in, "NS", asStrategic, "{metadata: {labels: {a: b}}}")
			c.apply(200, in, "NS?fieldManager=other", "metadata: {name: NS, labels: {c: d}}")
			c.expectList(in, "?labelSelector=of=NS&fieldSelector=metadata.name=NS", c.namespace)
			if k.graceful {
				c.merge(200, in, "NS", "metadata: {finalizers: [example.com/hold]}")
			}
			c.delete(200, in, "NS", "propagationPolicy: Background, dryRun: [All]")
			c.delete(200, in, "NS", "")
			c.get(anyCode, in, "NS")
		})
		contractCase(in.apiVersion+" "+in.kind+" keeps its status apart", func(c *contract) {
			c.ignore(k.unfilled...)
			if k.status == "" {
				c.post(201, in, in.named("NS"))
				c.get(404, in, "NS/status")
				return
			}
			c.post(201, in, "status: "+k.status+", "+in.named("NS"))
			c.merge(200, in, "NS", "status: "+k.status)
			c.merge(200, in, "NS/status", "metadata: {annotations: {a: b}}, status: "+k.status+", "+k.change)
			c.update(200, in, "NS", "status: null")
		})
		contractCase(in.apiVersion+" "+in.kind+" has its own rules for names and updates", func(c *contract) {
			for _, name := range []string{"NS.dot", "1-NS", "NS:colon"} {
				c.sameCode("POST", in.at("?dryRun=All"), asJSON, in.document(in.named(name)))
			}
			c.sameCode("POST", in.at("?dryRun=All"), asJSON, in.document("metadata: {name: NS, finalizers: [plain]}, "+in.minimal))
			c.sameCode("PUT", in.at("NS-put?dryRun=All"), asJSON, in.document(in.named("NS-put")))
			Expect(c.sameCode("POST", in.url, asJSON, in.document(in.named("NS")))).To(Equal(201))
			c.sameCode("PUT", in.at("NS?dryRun=All"), asJSON, in.document(in.named("NS")))
			for _, change := range k.forbidden {
				Expect(c.sameCode("PATCH", in.at("NS"), asMerge, "{"+change+"}")).To(Equal(422), change)
			}
			Expect(c.sameCode("GET", in.at("?fieldSelector=spec.other=a"), "", "")).To(Equal(400))
		})
	}

	// The other cases watch v2 in every namespace, so this one must leave nothing behind.
	contractCase("serve an autoscaler in its older version too", func(c *contract) {
		c.send(201, "POST", oldAutoscalers.url, asJSON, oldAutoscalers.document(oldAutoscalers.named("a")))
		c.send(200, "PATCH", oldAutoscalers.at("a/status"), asMerge, "{status: {desiredReplicas: 2}}")
		c.send(200, "DELETE", oldAutoscalers.at("a"), "", "")
	})
	contractCase("merge lists by their keys", func(c *contract) {
		const sidecar = "{name: sidecar, " + container + "}"
		c.add(deployments, "name: a")
		patched := c.write(200, "PATCH", deployments, "a", asStrategic, "{spec: {template: {spec: {containers: ["+sidecar+"]}}}}")
		Expect(patched.has("metadata.generation", "2").field("spec.template.spec.containers")).To(HaveLen(2))

		c.apply(201, services, "a?fieldManager=one", services.named("a"))
		c.apply(200, services, "a?fieldManager=one", services.named("a"))
		applied := c.apply(200, services, "a?fieldManager=two", "metadata: {name: a}, spec: {ports: [{name: tls, port: 443, targetPort: 443, protocol: TCP}]}")
		Expect(applied.field("spec.ports")).To(HaveLen(2))
		c.apply(409, services, "a?fieldManager=two", "metadata: {name: a}, spec: {selector: {app: b}}")
	})
	contractCase("are applied, and have their status applied by another", func(c *contract) {
		version := c.apply(201, deployments, "a?fieldManager=one", deployments.named("a")).version()
		c.apply(200, deployments, "a?fieldManager=one", deployments.named("a")).has("metadata.resourceVersion", version)
		c.apply(200, deployments, "a/status?fieldManager=two", "metadata: {name: a}, status: {replicas: 1}").has("metadata.generation", "1")
	})
	contractCase("take protobuf", func(c *contract) {
		c.exchange(201, "POST", deployments.url, runtime.ContentTypeProtobuf, "", func(s *side) []byte {
			typed, _, err := scheme.Codecs.UniversalDeserializer().Decode(c.toJSON(s, deployments.document(deployments.named("a"))), nil, nil)
			Expect(err).NotTo(HaveOccurred())
			var body bytes.Buffer
			Expect(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme).Encode(typed, &body)).To(Succeed())
			return body.Bytes()
		}).has("spec.replicas", "1")
	})
	contractCase("drop unknown fields, and refuse values of the wrong type", func(c *contract) {
		c.add(deployments, "name: a")
		c.merge(200, deployments, "a", "spec: {colour: red}").has("metadata.generation", "1")
		c.update(400, deployments, "a?fieldValidation=Strict", "spec: {colour: red}")
		c.update(400, deployments, "a", "spec: {replicas: many}")
	})
	contractCase("orphan a Job's Pods unless the delete says otherwise", func(c *contract) {
		c.post(201, jobs, jobs.named("a"))
		c.delete(200, jobs, "a", "").has("metadata.finalizers", "[orphan]")
		c.post(201, jobs, jobs.named("b"))
		c.delete(200, jobs, "b", "propagationPolicy: Background")
		c.get(404, jobs, "b")
	})
	contractCase("are selected by the fields that a real server allows", func(c *contract) {
		c.ignore("status.qosClass", "status.podIPs", "spec.serviceAccount", "metadata.managedFields")
		selects := func(in collection, matching, other string) {
			GinkgoHelper()
			c.expectList(in, "?labelSelector=of=NS&fieldSelector="+matching, c.namespace)
			c.expectList(in, "?labelSelector=of=NS&fieldSelector="+other, "")
		}
		for _, in := range []collection{nodes, services, jobs} {
			c.post(201, in, in.named("NS"))
		}
		c.post(201, pods, strings.Replace(pods.named("NS"), "spec: {", "spec: {nodeName: one, serviceAccountName: app, ", 1))
		c.merge(200, pods, "NS/status", "status: {podIP: 192.0.2.1}")
		selects(pods, "spec.nodeName=one,spec.host=one,spec.serviceAccountName=app,status.podIP=192.0.2.1,status.nominatedNodeName=", "spec.nodeName=")
		selects(pods, "status.phase=Pending,spec.hostNetwork=false,spec.restartPolicy=Always,spec.schedulerName=default-scheduler", "status.phase!=Pending")
		selects(nodes, "spec.unschedulable=false", "spec.unschedulable=true")
		selects(services, "spec.type=ClusterIP,spec.clusterIP=None", "spec.type=LoadBalancer")
		c.get(400, replicaSets, "?fieldSelector=status.replicas=0")
		selects(jobs, "status.successful=0", "status.successful=1")
		c.merge(200, jobs, "NS/status", "status: {succeeded: 1}")
		selects(jobs, "status.successful=1", "status.successful=0")
	})
})

// These hold docs/api-server.md to what it says that the model leaves out.
var _ = Describe("contract: stored kinds differ, as documented,", func() {
	create := func(c *contract, in collection, fields string) (fromReal, fromModel reply) {
		var replies [2]reply
		for i, s := range c.sides {
			code, body := c.fetch(s, "POST", in.at("?dryRun=All"), asJSON, c.toJSON(s, in.document("metadata: {name: a}, "+fields)))
			replies[i].Code = code
			Expect(json.Unmarshal(body, &replies[i].Object)).To(Succeed())
		}
		return replies[0], replies[1]
	}
	for _, lacking := range []struct {
		in           collection
		fields, path string
	}{
		{deployments, "spec: {" + replicas + "}", "spec.replicas"},
		{services, "spec: {ports: [{port: 80}]}", "spec.clusterIP"},
		{jobs, "spec: {" + oneRun + "}", "spec.selector"},
	} {
		contractCase(fmt.Sprintf("in that a %s gets no %s", lacking.in.kind, lacking.path), func(c *contract) {
			fromReal, fromModel := create(c, lacking.in, lacking.fields)
			Expect([]int{fromReal.Code, fromModel.Code}).To(HaveEach(201))
			Expect(fromReal.field(lacking.path)).NotTo(BeNil())
			Expect(fromModel.field(lacking.path)).To(BeNil())
		})
	}
	contractCase("in that a spec is not validated", func(c *contract) {
		fromReal, fromModel := create(c, deployments, "spec: {replicas: -1}")
		Expect([]int{fromReal.Code, fromModel.Code}).To(Equal([]int{422, 201}))
	})
})
