package soak_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

func doing(misdeed, more string) result.Run {
	GinkgoHelper()
	return run(scripted, "iterations: 3\nseed: 42\ncontroller: {options: {does: "+misdeed+"}"+more)
}

func problem(kind result.ProblemKind, message, stack string) OmegaMatcher {
	return ConsistOf(And(HaveField("Kind", kind), HaveField("Seed", BeEquivalentTo(42)),
		HaveField("Message", ContainSubstring(message)), HaveField("Stack", ContainSubstring(stack))))
}

var _ = Describe("a hostile controller", func() {
	DescribeTable("gets a diagnosis, and no verdict",
		func(misdeed, more string, kind result.ProblemKind, message, stack string) {
			if kind == result.Frozen {
				GinkgoT().Setenv("SOAKSIM_STALL_TIMEOUT", "2s")
			}
			var reached atomic.Bool
			decoy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
			defer decoy.Close()
			GinkgoT().Setenv(decoyVariable, decoy.URL+"/decoy")

			r := doing(misdeed, more)
			Expect(reached.Load()).To(BeFalse())
			Expect(r.Problems).To(problem(kind, message, stack))
			Expect(r.Verdict).To(Equal(result.Undecided))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "hang", "}", result.Frozen, "a reconcile hung", "scripted_test.go"),
		Entry(nil, "spin", "}", result.Frozen, "busy loop", "scripted_test.go"),
		Entry(nil, "hold-lock", ", workers: 2}\nworkload: {objects: 2}", result.Frozen, "use `soaksim test`", "scripted_test.go"),
		Entry(nil, "exit", "}", result.WorkerDied, "os.Exit (exit status 7)", "runtime/reconciler.go"),
		Entry(nil, "panic-aside", "}", result.WorkerDied, "panic: boom aside", "scripted_test.go"),
		Entry(nil, "call-elsewhere", "}", result.Unsupported, "/decoy: the target's API does not serve that host", ""),
		Entry(nil, "call-unknown-route", "}", result.Unsupported, "no route /buckets", ""),
		Entry(nil, "dial-elsewhere", "}", result.Unsupported, "through a transport of its own", ""),
		Entry(nil, "dial-without-context", "}", result.Unsupported, "without a context from the manager", ""),
		Entry(nil, "watch-unknown-kind", "}", result.SetupFailed, "failed to wait for subnet caches to sync", ""),
		Entry(nil, "read-unserved-kind", "}", result.Unsupported, "PodTemplate", ""),
		Entry(nil, "unheard-of", "}", result.SetupFailed, "no such misdeed", ""),
	)

	DescribeTable("is not seen in one that is sound",
		func(misdeed, more string) {
			r := doing(misdeed, more)
			Expect(r.Reasons).To(BeEmpty())
			Expect(r.Problems).To(BeEmpty())
		},
		EntryDescription("%[1]s"),
		Entry(nil, "nothing", "}"),
		Entry(nil, "hold-lock", "}\nworkload: {objects: 2}"),
		Entry(nil, "need-reset", "}"),
		Entry(nil, "check-cache", "}"),
		Entry(nil, "apply", "}"),
	)

	It("shows the finding panic, with its stack", func() {
		r := doing("panic-once", "}")
		Expect(shown(r)).To(ConsistOf(result.Panic))
		Expect(r.Verdict).To(Equal(result.Failed))
		Expect(r.Failures[0].History.Events).To(ContainElement(HaveField("Panic", HaveValue(HaveField("Stack", ContainSubstring("scripted_test.go"))))))
	})

	It("can write nothing from a goroutine that outlives its process", func() {
		Expect(shown(doing("haunt", "}\nduration: 90s\nsettle: 10s"))).To(ContainElement(result.Leak), "a live process's goroutine does write")
		r := doing("haunt", "}\nfaults: [{kind: crash, at: 30s}]")
		Expect(r.Creates).To(Equal(r.Iterations))
		Expect(r.Verdict).To(Equal(result.Passed))
		Expect(r.Problems).To(problem(result.StrayGoroutine, "outlived its process", "scripted_test.go"))
	})

	It("has a reconcile's calls tied to its object, even without its context", func() {
		r := doing("create-without-context", "}")
		Expect(shown(r)).To(ConsistOf(result.Leak, result.Duplicate))
		Expect(r.UntiedCreates).To(BeZero())
	})

	It("has the creates of its other goroutines counted as untied", func() {
		r := doing("create-aside", "}")
		Expect(shown(r)).To(ConsistOf(result.Leak))
		Expect(r.UntiedCreates).To(Equal(r.Iterations))
	})

	It("is told where two plays of one seed first differ", func() {
		Expect(doing("gamble", "}").Problems).To(problem(result.Diverged, "controller#1 cloud.create -> vpc-", ""))
	})

	It("is told why it created nothing", func() {
		r := doing("refuse", "}")
		Expect(r.Verdict).To(Equal(result.Undecided))
		Expect(r.Reasons).To(ConsistOf(And(ContainSubstring("never created"), ContainSubstring("no credentials"))))
	})

	It("finds no credentials in its environment", func() {
		for name, value := range map[string]string{"AWS_SECRET_ACCESS_KEY": "real", "DIGITALOCEAN_TOKEN": "real", "HARMLESS": "kept"} {
			GinkgoT().Setenv(name, value)
		}
		Expect(doing("look-for-secrets", "}").Complaint).To(ContainSubstring(`found "soaksim" "" "kept"`))
	})

	It("gets a fresh OS process every 5,000 iterations, which bounds memory", bulk, func() {
		r := runWith(scripted, "iterations: 5001\nduration: 1s\ncontroller: {options: {does: wear-out}}", soak.Options{Jobs: 1})
		Expect(r.Verdict).To(Equal(result.Passed))
	})

	It("gets an OS process for each iteration if it asks", func() {
		const body = "iterations: 4\ncontroller: {options: {does: need-own-process}}"
		Expect(run(scripted, body).Verdict).NotTo(Equal(result.Passed))
		Expect(run(isolated, body).Verdict).To(Equal(result.Passed))
	})
})
