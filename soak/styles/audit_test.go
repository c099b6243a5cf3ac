package styles_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

func auditOf(t *soak.Target) *result.Report {
	GinkgoHelper()
	// A play that leaks waits out "settle", and these operators need no more.
	report, err := soak.Audit(context.Background(), t, soak.AuditOptions{Budget: 300, Settings: new(specOf("settle: 12m"))})
	Expect(err).NotTo(HaveOccurred())
	return report
}

// ownCauses returns "needs: id" for each cause, less those that the correct operator has too. It believes every reply to a
// delete, says nothing while its cloud is down, and has tokens that do not survive a restore.
func ownCauses(report *result.Report) []string {
	var own []string
	for _, c := range report.Causes {
		believesDelete := strings.HasSuffix(c.ID, "left-behind-failed-operation") || strings.HasSuffix(c.ID, "left-behind-write-lag")
		if !believesDelete && c.ID != "stale-status-machine-outage" && c.Needs != result.NeedsRestore {
			own = append(own, string(c.Needs)+": "+c.ID)
		}
	}
	return own
}

var (
	ignoresDeleteErrors = behaves(func(op *operator) {
		op.release = func(ctx context.Context, o object) error {
			r, err := op.create(ctx, o, vm)
			if err != nil && fakecloud.CodeOf(err) != fakecloud.TokenSpent {
				return err
			}
			_ = op.Cloud.Delete(ctx, fakecloud.Key{Kind: vm.kind, ID: r.ID})
			return nil
		}
	})
	// deletesOnlyWhatItRecords takes two events to go wrong: a create whose ID is not stored, and a delete before the next.
	deletesOnlyWhatItRecords = behaves(func(op *operator) {
		op.release = func(ctx context.Context, o object) error { return op.delete(ctx, vm.keyIn(o)) }
	})
	// givesUpAfterAWhile has a session that it never renews.
	givesUpAfterAWhile = behaves(func(op *operator) {
		op.converge = inOrder(op.converge, func(_ context.Context, o object) error {
			if time.Since(o.GetCreationTimestamp().Time) > 45*time.Minute {
				panic("the session has expired")
			}
			return nil
		})
	})
	// racesItsOwnTimer goes wrong in about one play of ten, when the create happens to be quick.
	racesItsOwnTimer = behaves(func(op *operator) {
		converge := op.converge
		op.converge = func(ctx context.Context, o object) error {
			began, hadID := time.Now(), o.status("vm") != ""
			err := converge(ctx, o)
			if !hadID && o.status("vm") != "" && time.Since(began) < 45*time.Millisecond {
				panic("the timer has not been set yet")
			}
			return err
		}
	})
	// reportsErrorsElsewhere calls a host that the target does not describe, but only after a create has failed.
	reportsErrorsElsewhere = newTarget(behaves(func(op *operator) {
		converge := op.converge
		op.converge = func(ctx context.Context, o object) error {
			err := converge(ctx, o)
			if fakecloud.CodeOf(err) == fakecloud.Unavailable && o.status("vm") == "" {
				request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "https://alerts.styles.test/", nil)
				_, sendErr := op.Transport.RoundTrip(request)
				err = errors.Join(err, sendErr)
			}
			return err
		}
	}))
	lacksCredentials = newTarget(behaves(func(op *operator) {
		op.converge = func(context.Context, object) error { return errors.New("no credentials") }
		op.release = doNothing
	}))
	misdescribed = newTarget(described(func(k *soak.Kind) { k.Field = "status.elsewhere" }))
	leaksAlways  = newTarget(neverDeletes, withoutTokens)
)

var _ = Describe("An audit", Label("bulk"), func() {
	It("says what to check, and stops, if nothing gets ready", func() {
		report := auditOf(misdescribed)
		Expect(report.Causes).To(HaveEach(And(HaveField("Needs", result.NeedsNothing), HaveField("Check", ContainSubstring("where the ID is kept")))))
		Expect(report.Runs[0]).To(And(HaveField("Iterations", 1), HaveField("Verdict", result.Failed), HaveField("Audit.Stopped", Not(BeEmpty()))))
	})

	It("is undecided, and says why, if nothing is created", func() {
		report := auditOf(lacksCredentials)
		Expect(report.Verdict).To(Equal(result.Undecided))
		Expect(report.Runs[0].Reasons).To(ConsistOf(MatchRegexp("never created a resource.*no credentials.*Check that Setup")))
	})

	It("goes on past a play that cannot be judged, and keeps a scenario that replays it", func() {
		run := auditOf(reportsErrorsElsewhere).Runs[0]
		Expect(run.Iterations).To(BeNumerically(">", 200))
		Expect(run.Problems).To(ConsistOf(HaveField("Kind", result.Unsupported)))
		Expect(run.Reasons).To(ContainElement(ContainSubstring("alerts.styles.test")))
		Expect(runSpec(reportsErrorsElsewhere, firstRunIn(run.Problems[0].Scenario)).Verdict).To(Equal(result.Undecided))
	})

	It("gives each cause a story that replays, and fails only while the bug is there", func() {
		for _, c := range auditOf(leaksAlways).Causes {
			story := firstRunIn(c.Story.Scenario)
			Expect(runSpec(leaksAlways, story).Unmet).To(ConsistOf(c.Finding), c.ID)
			story.Targets = nil
			if c.Finding == result.Leak && verdict.RankOf(c.Needs) < verdict.RankOf(result.NeedsLag) {
				Expect(runSpec(correct, story).Unmet).To(BeEmpty(), c.ID)
			}
		}
	})
})

func firstRunIn(file string) scenarios.Spec {
	GinkgoHelper()
	loaded, err := scenarios.Parse("saved.yaml", []byte(file))
	Expect(err).NotTo(HaveOccurred())
	specs, err := loaded[0].Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	return specs[0]
}

var _ = DescribeTable("An audit of an operator", Label("bulk"),
	func(t *soak.Target, want ...string) {
		report := auditOf(t)
		Expect(report.Runs[0].Problems).To(BeEmpty())
		Expect(ownCauses(report)).To(ConsistOf(want))
	},
	Entry("that is correct", correct),
	Entry("with two resources", vmAndDisk),
	Entry("with a child", plainParent),
	Entry("whose objects share, and say so", newTarget(sharesOne(true), asShared)),
	Entry("with a careful collector", newTarget(collects(time.Minute, 5*time.Minute, ourTags))),
	Entry("that never deletes", newTarget(neverDeletes), "nothing: leak-machine-left-behind-no-fault"),
	Entry("that never deletes and has no token, where neither hides the other", leaksAlways, "nothing: leak-machine-left-behind-no-fault",
		"nothing: leak-machine-conflict", "restart: leak-machine-restart", "lost-reply: leak-machine-lost-create-reply",
		"lag: leak-machine-forgotten-read-lag-and-a-fault"),
	Entry("that ignores a failed delete", newTarget(ignoresDeleteErrors), "error: leak-machine-left-behind-failed-delete"),
	Entry("that deletes only what it has recorded", newTarget(deletesOnlyWhatItRecords), "nothing: leak-machine-delete"),
	Entry("that collects what is someone else's", newTarget(collects(time.Minute, 5*time.Minute, nil)), "nothing: wrong-delete-machine-not-its-own-foreign-resource"),
	Entry("whose collector is too quick", newTarget(collects(2*time.Second, 0, ourTags)),
		"restart: wrong-delete-machine-restart", "lost-reply: wrong-delete-machine-lost-create-reply"),
	Entry("whose objects share, and which the first to go deletes", newTarget(sharesOne(false), asShared), "nothing: wrong-delete-machine-several-objects"),
	Entry("whose token is its name, however it comes to be spent", tokenOfName, "nothing: stuck-machine-replacement"),
	Entry("that needs its Secret to delete", secretInWorkload, "nothing: stuck-machine-deleting-namespace-delete"),
	Entry("that ignores edits", ignoresEdits, "nothing: stale-status-machine-edit"),
	Entry("that updates for ever", updatesForEver, "nothing: churn-machine-no-fault"),
	Entry("with a race, for which no fault is blamed", newTarget(racesItsOwnTimer), "nothing: panic-machine-no-fault"),
	Entry("that breaks within the hour", newTarget(givesUpAfterAWhile), "nothing: panic-machine-long-wait"),
	Entry("that does not watch its second resource", newTarget(alsoHas(disk, false), asParts(disk)),
		"lag: stuck-machine-failed-operation", "outside-change: stuck-machine-vanished-resource"),
	// It never replaces a Secret either, so any second resource gets the password of the first.
	Entry("that stores its password last", passwordLast, "restart: lost-secret-machine-restart", "error: lost-secret-machine-failed-kube-write",
		"nothing: lost-secret-machine-replacement", "lag: lost-secret-machine-failed-operation", "outside-change: lost-secret-machine-vanished-resource"),
)
