package audit_test

import (
	"context"
	"os"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/search/audit"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/scenarios"
)

var everything = audit.Abilities{Pages: true, Operations: true, Namespaces: true, Clock: true, ClearableHalts: true, IDAnnotations: []string{"a/b"}}

// furthestBehind returns the most by which a read of a play can be behind.
func furthestBehind(spec scenarios.Spec) time.Duration {
	behind := spec.Cloud.ReadDelay.Max
	if spec.Cloud.ListDelay != nil {
		behind = max(behind, spec.Cloud.ListDelay.Max)
	}
	if spec.Cloud.BackwardReads > 0 {
		behind += spec.Cloud.BackwardWindow
	}
	var missed time.Duration
	for _, f := range spec.Faults {
		if f.Kind == scenarios.MissedRead {
			missed = max(missed, f.For.Max)
		}
	}
	return behind + missed
}

func expectValidAndWithin(specs []scenarios.Spec, bound time.Duration) {
	GinkgoHelper()
	for _, spec := range specs {
		text := string(spec.Marshal())
		Expect(spec.Validate()).To(Succeed(), text)
		Expect(max(furthestBehind(spec), spec.Cloud.WriteDelay.Max, spec.Cloud.CreateTime.Max, spec.Cloud.OperationDelay.Max)).To(BeNumerically("<=", bound), text)
		Expect(spec.Cloud.FalseNotFound).To(BeZero(), text)
	}
}

var _ = Describe("The plays of an audit", func() {
	draw := func(c audit.Config) []scenarios.Spec {
		calm, err := c.Play(context.Background(), 0, shrink.Request{Spec: scenarios.New("calm")})
		Expect(err).NotTo(HaveOccurred())
		immediate := c.Can.Immediate
		c.Can = everything
		c.Can.Immediate = immediate
		return audit.Draw(c, calm.Outline, 4000)
	}

	It("are valid scenarios within 20 s of lag, and in the swarm have every kind of fault", func() {
		specs := draw(configFor(retiring))
		expectValidAndWithin(specs, 20*time.Second)
		for _, name := range fault.Names() {
			isOfKind := func(f scenarios.Fault) bool { return string(f.Kind) == name }
			Expect(slices.ContainsFunc(specs, func(spec scenarios.Spec) bool { return slices.ContainsFunc(spec.Faults, isOfKind) })).To(BeTrue(), name)
			Expect(audit.NeedOf(scenarios.Fault{Kind: scenarios.FaultKind(name), Op: history.CloudGet})).NotTo(BeEmpty(), name)
		}
	})

	It("have no slow or failed create or delete where the cloud ends those at once", func() {
		isSlow := func(spec scenarios.Spec) bool {
			c := spec.Cloud
			return c.CreateTime.Max > 0 || c.DeleteTime.Max > 0 || c.CreateFailure > 0 || c.DeleteFailure > 0
		}
		c := configFor(retiring)
		Expect(slices.ContainsFunc(draw(c), isSlow)).To(BeTrue())
		c.Can.Immediate = true
		Expect(slices.ContainsFunc(draw(c), isSlow)).To(BeFalse())
	})

	It("begin with an edit only where the user has an object to edit", func() {
		Expect(audit.FirstMoves([]history.Ref{{Kind: "Network", Name: "main"}})).To(ContainElement(scenarios.Edit))
		Expect(audit.FirstMoves(nil)).To(And(ContainElement(scenarios.Crash), Not(ContainElement(scenarios.Edit))))
	})

	It("keep within a tighter bound, in every stage", func() {
		c := configFor(retiring)
		c.Settings.Cloud.ReadDelay, c.Settings.Settle, c.Budget = scenarios.Between(0, 3*time.Second), 2*time.Minute, 400
		specs := draw(c)
		stages := map[string]bool{}
		c.OnPlayed = func(p audit.Played) { specs, stages[p.Stage] = append(specs, p.Spec), true }
		audit.Search(context.Background(), c)
		Expect(stages).To(HaveLen(5))
		expectValidAndWithin(specs, 3*time.Second)
	})
})

var _ = Describe("The remedies", func() {
	It("cover every harm", func() { Expect(audit.HarmsWithoutRemedy()).To(BeEmpty()) })

	It("link to the incidents that the docs list", func() {
		page, err := os.ReadFile("../../../docs/incidents.md")
		Expect(err).NotTo(HaveOccurred())
		Expect(audit.Incidents()).NotTo(BeEmpty())
		for _, incident := range audit.Incidents() {
			Expect(string(page)).To(ContainSubstring("| `%s` | %s", incident.Scenario, incident.Source))
		}
	})
})
