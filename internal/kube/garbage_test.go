package kube_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/internal/kube"
)

func ownedBy(blocking bool, owners ...*unstructured.Unstructured) string {
	var refs []string
	for _, o := range owners {
		refs = append(refs, fmt.Sprintf("{apiVersion: %s, kind: %s, name: %s, uid: %q, blockOwnerDeletion: %t}", o.GetAPIVersion(), o.GetKind(), o.GetName(), o.GetUID(), blocking))
	}
	return "ownerReferences: [" + strings.Join(refs, ", ") + "]"
}

// envtest runs no controllers, so these follow Kubernetes' documented rules for owners and dependents.
var _ = Describe("garbage collection", func() {
	const finalizer = "finalizers: [example.com/hold]"
	var m *model
	var owner *unstructured.Unstructured

	// collect runs passes until there is no more to do, and returns all that was ever removed, in order.
	collect := func() string {
		GinkgoHelper()
		for pass := 0; m.GarbagePending(); pass++ {
			Expect(pass).To(BeNumerically("<", 20))
			before := len(m.changes)
			m.CollectGarbage()
			Expect(len(m.changes)).To(BeNumerically(">", before), "GarbagePending promised work")
		}
		var removed []string
		for _, c := range m.changes {
			if c.New == nil {
				removed = append(removed, c.Old.GetName())
			}
		}
		return strings.Join(removed, " ")
	}
	remove := func(name, policy string) {
		GinkgoHelper()
		Expect(m.Do(request("DELETE", widgets.at(name+"?propagationPolicy="+policy), "", "")).Code).To(Equal(200))
	}
	release := func(url string) { m.merge(url, "metadata: {finalizers: null}") }

	BeforeEach(func() {
		m = newFrozenModel()
		DeferCleanup(m.expectNothingMutated)
		owner = m.add(widgets, "name: owner")
	})

	It("leaves the dependents of a live owner alone", func() {
		m.add(secrets, "name: child, "+ownedBy(true, owner))
		Expect(m.GarbagePending()).To(BeFalse())
	})

	It("deletes dependents after their owner in the background, a generation a pass", func() {
		child := m.add(secrets, "name: child, "+ownedBy(true, owner))
		m.add(widgets, "name: grandchild, "+ownedBy(true, child))
		remove("owner", "Background")
		m.CollectGarbage()
		Expect(m.Get(widgetKey("grandchild"))).NotTo(BeNil())
		Expect(collect()).To(Equal("owner child grandchild"))
	})

	It("waits for an owner's finalizers, and then for a dependent's", func() {
		m.merge(widgets.at("owner"), "metadata: {"+finalizer+"}")
		m.add(widgets, "name: child, "+finalizer+", "+ownedBy(true, owner))
		remove("owner", "Background")
		Expect(m.GarbagePending()).To(BeFalse())
		release(widgets.at("owner"))
		Expect(collect()).To(Equal("owner"))
		Expect(m.Get(widgetKey("child")).GetDeletionTimestamp()).NotTo(BeNil())
	})

	It("keeps a dependent that has another owner, and drops the dead reference", func() {
		other := m.add(gadgets, "name: other")
		m.add(widgets, "name: child, "+ownedBy(true, owner, other))
		remove("owner", "Foreground")
		Expect(collect()).To(Equal("owner"))
		Expect(m.Get(widgetKey("child")).GetOwnerReferences()).To(ConsistOf(HaveField("Name", "other")))
		Expect(m.Delete(kube.Key{Group: testGroup, Kind: "Gadget", Name: "other"})).To(Succeed())
		Expect(collect()).To(Equal("owner other child"))
	})

	It("knows an owner by its UID, not its name", func() {
		remove("owner", "Background")
		m.add(widgets, "name: owner")
		m.add(widgets, "name: late, "+ownedBy(false, owner))
		Expect(collect()).To(Equal("owner late"))
	})

	It("treats an owner in another namespace as absent", func() {
		m.add(secrets, "name: abroad, namespace: kube-system, "+ownedBy(false, owner))
		Expect(collect()).To(Equal("abroad"))
	})

	It("never collects on a reference that it cannot resolve", func() {
		m.add(gadgets, "name: cluster-scoped, "+ownedBy(false, owner))
		m.add(secrets, "name: of-a-template, ownerReferences: [{apiVersion: v1, kind: PodTemplate, name: p, uid: u}]")
		remove("owner", "Background")
		Expect(collect()).To(Equal("owner"))
	})

	It("deletes blocking dependents first in the foreground", func() {
		child := m.add(widgets, "name: child, "+ownedBy(true, owner))
		m.add(widgets, "name: grandchild, "+finalizer+", "+ownedBy(true, child))
		remove("owner", "Foreground")
		Expect(collect()).To(BeEmpty())
		release(widgets.at("grandchild"))
		Expect(collect()).To(Equal("grandchild child owner"))
	})

	It("does not wait in the foreground for a dependent that does not block", func() {
		m.add(widgets, "name: slow, "+finalizer+", "+ownedBy(false, owner))
		remove("owner", "Foreground")
		Expect(collect()).To(Equal("owner"))
		Expect(m.Get(widgetKey("slow")).GetDeletionTimestamp()).NotTo(BeNil())
	})

	It("stops waiting when a dependent stops blocking", func() {
		m.add(widgets, "name: slow, "+finalizer+", "+ownedBy(true, owner))
		remove("owner", "Foreground")
		Expect(collect()).To(BeEmpty())
		m.merge(widgets.at("slow"), "metadata: {"+ownedBy(false, owner)+"}")
		Expect(collect()).To(Equal("owner"))
	})

	It("breaks a cycle of blocking owners", func() {
		child := m.add(widgets, "name: child, "+ownedBy(true, owner))
		m.merge(widgets.at("owner"), "metadata: {"+ownedBy(true, child)+"}")
		remove("owner", "Foreground")
		Expect(collect()).To(Equal("owner child"))
	})

	It("orphans dependents on request", func() {
		m.add(widgets, "name: child, "+ownedBy(true, owner))
		remove("owner", "Orphan")
		Expect(collect()).To(Equal("owner"))
		Expect(m.Get(widgetKey("child")).Object["metadata"]).NotTo(HaveKey("ownerReferences"))
	})

	It("collects down a chain of built-in kinds", func() {
		m.add(pods, "name: pod, "+ownedBy(true, m.add(deployments, "name: deployment, "+ownedBy(true, owner))))
		Expect(m.GarbagePending()).To(BeFalse())
		remove("owner", "Foreground")
		Expect(collect()).To(Equal("pod deployment owner"))
	})

	It("takes a Job's Pods along with its owner, but not with a delete that names no policy", func() {
		m.add(pods, "name: orphaned, "+ownedBy(true, m.add(jobs, "name: deleted")))
		m.add(pods, "name: pod, "+ownedBy(true, m.add(jobs, "name: owned, "+ownedBy(true, owner))))
		Expect(m.Do(request("DELETE", jobs.at("deleted"), "", "")).Code).To(Equal(200))
		Expect(collect()).To(Equal("deleted"))
		remove("owner", "Background")
		Expect(collect()).To(Equal("deleted owner owned pod"))
	})

	It("empties a namespace of built-in kinds too", func() {
		m.add(namespaces, "name: team")
		m.add(services, "name: service, namespace: team")
		m.add(jobs, "name: job, namespace: team")
		Expect(m.Delete(kube.Key{Kind: "Namespace", Name: "team"})).To(Succeed())
		Expect(collect()).To(Equal("service job team"))
	})

	It("empties a namespace before removing it", func() {
		m.add(namespaces, "name: team")
		m.add(secrets, "name: quick, namespace: team")
		m.add(widgets, "name: slow, namespace: team, "+finalizer)
		Expect(m.Delete(kube.Key{Kind: "Namespace", Name: "team"})).To(Succeed())
		Expect(collect()).To(Equal("quick"))
		release(strings.Replace(widgets.at("slow"), "NS", "team", 1))
		Expect(collect()).To(Equal("quick slow team"))
	})
})
