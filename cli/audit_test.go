package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

const lostReplyLeak = "leak-network-lost-create-reply"

func idsOf(r *result.Report) []string {
	var ids []string
	for _, c := range r.Causes {
		ids = append(ids, c.ID)
	}
	return ids
}

// withoutTimes returns a report less what depends on the machine.
func withoutTimes(r *result.Report) *result.Report {
	r.Runs[0].WallSeconds = 0
	return r
}

var _ = Describe("audit", func() {
	// quickly gives settings under which a play that leaks is soon over.
	quickly := func(more string) string { return scenario("settle: 3m\n" + more) }

	It("needs no scenario, lists the causes with what needs least first, and saves a file that replays each", func() {
		out, progress := soaksim(1, "audit", "--budget", "200")
		Expect(progress).To(MatchRegexp(`found after [\d.]+ s: Network leaks`))
		Expect(out).To(MatchRegexp(`(?s)Remedy: .*issues/27543.*Covered on runtime.*Left untried.*\nCauses\n +1\. halt +Network halts`))
		r := report("out")
		Expect(r.Runs[0].Iterations).To(Equal(200))
		Expect(idsOf(r)).To(ContainElements("halted-network-restart", "needless-halt-network-restart"))
		Expect(r.Causes).To(ContainElement(And(
			HaveField("ID", lostReplyLeak), HaveField("Finding", result.Leak), HaveField("Also", ConsistOf(result.Duplicate)), HaveField("Kind", "Network"),
			HaveField("Needs", result.NeedsLostReply), HaveField("Failure", "failures/"+lostReplyLeak+".yaml"))))
		Expect(r.Runs[0].Audit.Coverage).To(ContainElements(
			And(HaveField("Fault", "lost-create-reply"), HaveField("Causes", ConsistOf(lostReplyLeak))),
			And(HaveField("Fault", "failed-create"), HaveField("Plays", BeNumerically(">", 0)), HaveField("Causes", BeEmpty())),
		))
		for i, c := range r.Causes {
			Expect(verdict.RankOf(c.Needs)).To(BeNumerically(">=", verdict.RankOf(r.Causes[max(0, i-1)].Needs)))
			soaksim(1, "replay", filepath.Join("out", c.Failure))
		}
	})

	It("says what a tiny budget never reached", func() {
		Expect(stdout(0, "audit", "--budget", "1")).To(And(MatchRegexp(`restart +never reached`), ContainSubstring("Left untried")))
	})

	It("passes once the causes are accepted, under another seed too, and says which have gone", func() {
		soaksim(1, "audit", quickly(""), "--budget", "200")
		Expect(os.Rename(filepath.Join(dir, "out/causes.txt"), filepath.Join(dir, "known.txt"))).To(Succeed())
		soaksim(0, "audit", quickly(""), "--budget", "200", "--accept", "known.txt", "--seed", "7")
		Expect(report("out").Causes).To(HaveEach(HaveField("Accepted", true)))

		Expect(stdout(0, "audit", quickly("controller: {recovery: token}"), "--budget", "200", "--accept", "known.txt")).To(MatchRegexp("no longer found: .*" + lostReplyLeak))
		out := stdout(1, "audit", quickly("controller: {gracePeriod: 5s}"), "--budget", "200", "--accept", "known.txt")
		Expect(out).To(MatchRegexp(`new +Network leaks a resource whose ID it once had when reads lag`))
	})

	It("keeps lag within 20 s unless the scenario says more, and finds the lag at which a leak begins", func() {
		const leak = "leak-network-forgotten-read-lag"
		soaksim(1, "audit", quickly(""), "--budget", "300")
		Expect(idsOf(report("out"))).NotTo(ContainElement(leak))
		soaksim(1, "audit", quickly("controller: {backoff: 1s..1s}\ncloud: {readDelay: 0s..2m}"), "--budget", "300")
		Expect(report("out").Causes).To(ContainElement(And(HaveField("ID", leak), HaveField("LagFrom", BeNumerically("~", 30*time.Second, 2*time.Second)))))
	})

	It("gives the same report at any number of jobs, and from shards", func() {
		args := []string{"audit", quickly("controller: {pendingAnnotation: false}"), "--budget", "400"}
		soaksim(1, append(args, "--jobs", "1", "--out", "whole")...)
		soaksim(1, append(args, "--jobs", "3", "--out", "parallel")...)
		whole := withoutTimes(report("whole"))
		Expect(withoutTimes(report("parallel"))).To(Equal(whole))

		for i := range 3 {
			soaksim(1, append(args, "--shard", fmt.Sprint(i, "/3"), "--out", fmt.Sprint("s", i))...)
			Expect(report(fmt.Sprint("s", i)).Runs[0].Iterations).To(BeNumerically("<", 200))
		}
		soaksim(1, "merge", "s0", "s1", "s2")
		Expect(withoutTimes(report("out"))).To(Equal(whole))
		soaksim(0, "merge", "s0", "s1", "s2", "--accept", "whole/causes.txt")

		soaksim(0, "audit", args[1], "--budget", "1", "--shard", "2/3", "--out", "s2")
		Expect(failure("merge", "s0", "s1", "s2")).To(ContainSubstring("fingerprints differ"))
	})

	It("keeps what it has found when it is interrupted", func() {
		session := launch("audit", "--budget", "1000000", "--accept", write("known.txt", "leak-network-unknown"))
		Eventually(session.Err).Should(gbytes.Say("the reply to a create is lost"))
		Eventually(session.Interrupt()).Should(gexec.Exit(1))
		r := report("out")
		Expect(r).To(And(HaveField("Partial", true), HaveField("Unseen", BeEmpty())))
		Expect(idsOf(r)).To(ContainElement(lostReplyLeak))
		soaksim(1, "replay", "out/failures/"+lostReplyLeak+".yaml")
	})

	It("is undecided if it is interrupted with nothing but halts found", func() {
		known := write("known.txt", "leak-network-restore")
		session := launch("audit", quickly("controller: {recovery: halt}"), "--budget", "1000000", "--accept", known)
		Eventually(session.Err).Should(gbytes.Say("halts"))
		Eventually(session.Terminate()).Should(gexec.Exit(3))
	})

	It("ends by itself when only time limits it", func() {
		soaksim(0, "audit", scenario("controller: {recovery: tag}"), "--for", "1s", "--accept", write("known.txt", "leak-network-restore"))
		Expect(report("out")).To(And(HaveField("Partial", false), HaveField("Runs", ConsistOf(HaveField("Audit.Budget", 0)))))
	})

	It("finds in the runtime, under recovery by token, only its documented limits", func() {
		soaksim(1, "audit", scenario("controller: {recovery: token}"), "--budget", "2000")
		r := report("out")
		Expect(idsOf(r)).To(ConsistOf("halted-network-edit-and-a-fault", "leak-network-restore"))
		Expect(r.Causes[1].Story.Scenario).To(MatchRegexp(`kind: restore.*age: `), "the backup is older than the create")
	})

	DescribeTable("refuses", func(message string, args ...string) {
		Expect(failure(append([]string{"audit"}, args...)...)).To(ContainSubstring(message))
	},
		Entry(nil, "--budget must be from 1", "--budget", "0"),
		Entry(nil, "--for must be positive", "--for", "0s"),
		Entry(nil, "--accept: missing.txt: no such file", "--accept", "missing.txt"),
		Entry(nil, "holds 4 runs, and an audit takes its settings from one", "read-lag"),
		Entry(nil, `it is for ["incidents"], and not for runtime`, "sdk-retry"),
		Entry(nil, "--case and --set need a scenario", "--case", "a"),
		Entry(nil, `did you mean "runtime"?`, "--target", "runtim"),
		Entry(nil, "the package in nowhere: there is no such folder", "--package", "nowhere"),
	)
})

// failure runs the command, expects it to refuse its input, and returns what it says.
func failure(args ...string) string {
	GinkgoHelper()
	_, stderr := soaksim(2, args...)
	return stderr
}
