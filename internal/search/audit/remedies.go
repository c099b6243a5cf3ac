package audit

import (
	"slices"

	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/result"
)

// A remedy is the usual fix for the causes that it fits.
type remedy struct {
	// It fits a cause that does one of these harms, and that takes one of these circumstances if any are listed.
	harms []harm
	when  []circumstance

	text     string
	incident result.Incident
}

// The harms that several remedies are for.
var (
	unstoredID   = []harm{{result.Leak, ""}, {result.Duplicate, ""}, {result.PendingViolation, ""}}
	forgottenID  = []harm{{result.Leak, outline.Forgotten}, {result.GraceViolation, ""}}
	lostID       = slices.Concat(unstoredID, forgottenID)
	leftBehind   = []harm{{result.Leak, outline.LeftBehind}}
	notReady     = []harm{{result.Stuck, ""}}
	notGone      = []harm{{result.Stuck, outline.Deleting}}
	outOfDate    = []harm{{result.Stuck, ""}, {result.StaleStatus, ""}}
	halted       = []harm{{result.Halted, ""}}
	haltedAnyhow = []harm{{result.Halted, ""}, {result.NeedlessHalt, ""}}
)

func like(scenario, source string) result.Incident {
	return result.Incident{Scenario: scenario, Source: source}
}

const useToken = "Send an idempotency token that is the same at every attempt, such as one made from the object's UID, or tag the resource and search before creating again."

// remedies has the more particular ones first.
var remedies = []remedy{
	{
		harms: slices.Concat(lostID, leftBehind, haltedAnyhow, notReady), when: []circumstance{restore},
		text: "Keep the ID where a backup keeps it, or find the resource by a tag that does not depend on the UID. " +
			"Nothing helps with a backup from before the create: restore it paused, and record the ID first.",
	},
	{
		harms: lostID, when: []circumstance{blankedID},
		text:     "Keep a second copy of the ID, or the create's token, and put the ID back. Or stop the other writer.",
		incident: like("blanked-name", "crossplane/crossplane#2350"),
	},
	{
		harms: lostID, when: []circumstance{falseNotFound},
		text:     "Believe that a resource is gone only after several misses in a row, or repeat its create under the same token.",
		incident: like("late-not-found", "kubernetes-sigs/cluster-api-provider-aws#2915"),
	},
	{
		harms: forgottenID, when: []circumstance{readLag, writeLag},
		text:     "Do not believe a NotFound until a grace period, longer than the cloud's lag, has passed since the create.",
		incident: like("read-lag", "crossplane-contrib/provider-aws#802"),
	},
	{
		harms: unstoredID, when: []circumstance{readLag, lateRequest},
		text:     "A search that finds nothing proves nothing until the cloud's lag has passed. Wait that long, or use an idempotency token.",
		incident: like("tag-search-lag", "kubernetes-sigs/cluster-api-provider-aws#6131"),
	},
	{
		harms: unstoredID, when: []circumstance{deletion, replacement, namespaceDeletion},
		text: "Add the finalizer before the create. When an object with no ID is deleted, look for what an earlier create may have made, " +
			"by its token or its tag, before you let it go.",
	},
	{
		harms: unstoredID, when: []circumstance{slowCall},
		text: "A create that times out may still succeed. " + useToken, incident: like("slow-create", "crossplane-contrib/provider-upjet-aws#1346"),
	},
	{
		harms: unstoredID, when: []circumstance{lostCreateReply},
		text: "A create that fails may have taken effect. " + useToken, incident: like("sdk-retry", "hashicorp/terraform-provider-aws#27543"),
	},
	{
		harms: unstoredID, when: []circumstance{failedUpdate, failedRead, failedCreate, writeLag},
		text: "Store the ID as soon as the create returns, before any other call.", incident: like("half-create", "aws-controllers-k8s/community#1990"),
	},
	{
		harms: lostID, when: []circumstance{staleCache},
		text:     "Before each create, write a pending stamp to the object: from a stale copy that write conflicts. Or use an idempotency token.",
		incident: like("stale-cache", "crossplane/crossplane-runtime#279"),
	},
	{
		harms: slices.Concat(unstoredID, halted), when: []circumstance{conflict, failedKubeWrite, outage, staleCache, edit},
		text:     "Retry the write that stores the ID, on a copy that is read from the API server. An idempotency token covers the case that it never succeeds.",
		incident: like("outcome-write-lost", "crossplane/crossplane-runtime#594"),
	},
	{
		harms: slices.Concat(unstoredID, halted), when: []circumstance{restart, pause},
		text: "The process can end between a create and the write of its ID. " + useToken, incident: like("crash-during-create", "crossplane/crossplane#3037"),
	},
	{
		harms: lostID, text: "Store the ID as soon as the create returns, and let no later write take it away. " + useToken,
		incident: like("status-erases-id", "GoogleCloudPlatform/k8s-config-connector#7228"),
	},
	{
		harms: haltedAnyhow, text: "A halt is safe, but takes a person to clear. With a token, or a name that the caller chooses, the create can be repeated instead.",
		incident: like("needless-halt", "crossplane/crossplane-runtime#340"),
	},
	{
		harms: leftBehind, when: []circumstance{readLag, writeLag, falseNotFound, failedOperation, slowOperation},
		text:     "Keep the finalizer until the resource is seen to be gone. Neither an accepted delete nor a NotFound for a new resource shows that.",
		incident: like("delete-believed-early", "aws/karpenter-provider-aws#7684"),
	},
	{harms: leftBehind, text: "Add a finalizer before the create, and remove it only when every one of the object's resources is gone."},
	{
		harms: notGone, when: []circumstance{namespaceDeletion},
		text:     "Put a finalizer on the Secret, and on anything else in the namespace that the delete needs.",
		incident: like("credentials-first", "Azure/azure-service-operator#4679"),
	},
	{harms: notGone, text: "Take a resource that is already gone for deleted, and let the delete work from any state, however little of the create was done."},
	{harms: []harm{{result.Stuck, outline.LeftBehind}}, text: "Give each object that the controller makes an owner reference, or delete it with its parent."},
	{
		harms: notReady, when: []circumstance{smallPages},
		text: "Read every page of a list.", incident: like("first-page", "apache/cloudstack-kubernetes-provider#99"),
	},
	{
		harms: notReady, when: []circumstance{failedOperation},
		text:     "When an operation has failed, forget it, delete what it left, and try again.",
		incident: like("failed-operation", "kubernetes-sigs/cluster-api-provider-azure#4011"),
	},
	{
		harms: notReady, when: []circumstance{replacement},
		text:     "A name can outlive its object. Make tokens from the UID, and recover or purge a deleted resource that still has the name.",
		incident: like("soft-delete", "Azure/azure-service-operator#1686"),
	},
	{
		harms: outOfDate, when: []circumstance{edit},
		text:     "Apply each change to the spec. If the cloud refuses it for good, replace the resource, or refuse the object and say so.",
		incident: like("immutable-edit", "crossplane-contrib/provider-aws#1438"),
	},
	{
		harms: outOfDate, when: []circumstance{drift, vanishing, outage},
		text:     "Poll each resource, repair what has changed or gone, and stop claiming health while you cannot.",
		incident: like("no-polling", "hashicorp/consul#20706"),
	},
	{
		harms: outOfDate, text: "Requeue until the object is ready, and let each reconcile go on from whatever an earlier one left half done.",
		incident: like("create-loop", "crossplane/crossplane#3037"),
	},
	{
		harms: []harm{{result.WrongDelete, outline.NotItsOwn}}, text: "Mark each resource that you create, and delete none that lacks your mark.",
		incident: like("foreign-delete", "netscaler/netscaler-k8s-ingress-controller#257"),
	},
	{
		harms: []harm{{result.WrongDelete, ""}},
		text:  "Before a delete, make sure that no other object has the resource. A collector must leave new resources time to be recorded.",
	},
	{
		harms: []harm{{result.SharedResource, ""}}, text: "Adopt only a resource that was made for this object, and refuse the second that asks for it.",
		incident: like("two-owners", "crossplane-contrib/provider-aws#1343"),
	},
	{
		harms: []harm{{result.Churn, ""}}, text: "Compare the spec with the resource as the cloud stores it, write only what differs, and back off between tries.",
		incident: like("update-loop", "crossplane-contrib/provider-upjet-gcp#879"),
	},
	{
		harms: []harm{{result.LostSecret, ""}}, text: "Store the value before the ID, so that the create is repeated if it is lost, or have the cloud make a new one.",
		incident: like("lost-secret", "crossplane/crossplane-runtime#263"),
	},
	{
		harms: []harm{{result.HandleLeak, ""}}, text: "Close each client once, on every way out of the reconcile.",
		incident: like("unclosed-client", "crossplane/crossplane-runtime#697"),
	},
	{harms: []harm{{result.Panic, ""}}, text: "The story ends with the stack. Look for a result that is used although its call has failed."},
}

// remedyFor returns the first remedy that fits a cause.
func remedyFor(s symptom, circumstances []circumstance) remedy {
	for _, r := range remedies {
		takesOne := slices.ContainsFunc(r.when, func(c circumstance) bool { return slices.Contains(circumstances, c) })
		if slices.Contains(r.harms, harm{s.finding, s.manner}) && (r.when == nil || takesOne) {
			return r
		}
	}
	return remedy{text: "This check is the target's own, so no remedy is known."}
}
