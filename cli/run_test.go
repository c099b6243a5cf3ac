package cli_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
)

var _ = Describe("run", func() {
	It("exits 0 when expectations hold, and writes every report", func() {
		out, progress := soaksim(0, "run", "read-lag", "--iterations", "3", "--seed", "9", "--set", "lag=10s")
		Expect(out).To(And(ContainSubstring("PASSED"), MatchRegexp(`vpc-\w+ for Network/main: cloud.create by controller#1`), Not(ContainSubstring("\x1b"))))
		Expect(progress).To(BeEmpty())
		Expect(report("out").Runs).To(HaveEach(And(HaveField("Seed", BeEquivalentTo(9)), HaveField("Iterations", 3), HaveField("Params", HaveKeyWithValue("lag", "10s")))))
		for _, file := range []string{"junit.xml", "report.html", "summary.md", report("out").Runs[0].Failures[0].File} {
			Expect(filepath.Join(dir, "out", file)).To(BeARegularFile())
		}
	})

	It("exits 1 on a leak, which replays until its fault is deleted", func() {
		Expect(stdout(1, "run", scenario(lostReply), "--iterations", "20")).To(ContainSubstring("replay out/failures/s-leak.yaml"))
		Expect(stdout(1, "replay", "out/failures/s-leak.yaml")).To(And(ContainSubstring("LEAK"), Not(ContainSubstring("log:"))))
		Expect(stdout(1, "replay", "out/failures/s-leak.yaml", "--logs")).To(ContainSubstring("log: Reconciler error: cannot create"))

		saved, err := os.ReadFile(filepath.Join(dir, "out/failures/s-leak.yaml"))
		Expect(err).NotTo(HaveOccurred())
		const fault = "  - {kind: lose-reply, op: cloud.create, nth: 1}\n"
		Expect(string(saved)).To(ContainSubstring(fault))
		Expect(stdout(0, "replay", write("edited.yaml", strings.Replace(string(saved), fault, "", 1)))).To(ContainSubstring("does not reproduce"))
		Expect(stdout(0, "replay", write("edited.yaml", strings.Replace(string(saved), "nth: 1", "nth: 9", 1)))).To(ContainSubstring("no longer matches any call"))
	})

	It("replays a halt that comes before any create as a failure", func() {
		Expect(stdout(1, "replay", scenario("faults: [{kind: crash, op: cloud.create, when: before}]\nexpect: {needless-halt: none}"))).To(ContainSubstring("NEEDLESS-HALT"))
	})

	DescribeTable("exits 3, and says why",
		func(body, why string) {
			Expect(stdout(3, "run", scenario("iterations: 3\n"+body))).To(ContainSubstring(why))
		},
		EntryDescription("%[2]s"),
		Entry(nil, "faults: [{kind: error, op: cloud.list}]", "fired in no iteration"),
		Entry(nil, "workload: {createAt: 2m}", "never created"),
		Entry(nil, "targets: [other]", "other"),
	)

	It("lets a failure outrank a doubt", func() {
		stdout(1, "run", scenario("iterations: 3\nfaults: [{kind: error, op: cloud.list}, {kind: lose-reply, op: cloud.create, nth: 1}]"))
	})

	DescribeTable("exits 2, with the cause, before anything is run",
		func(body string, args []string, want string) {
			out, stderr := soaksim(2, append([]string{"run", scenario(body)}, args...)...)
			Expect(stderr).To(MatchRegexp(want))
			Expect(out).To(BeEmpty())
			Expect(filepath.Join(dir, "out")).NotTo(BeADirectory())
		},
		EntryDescription("%[3]s"),
		Entry(nil, "cloud:\n  readDelai: 1s", nil, `^s.yaml:5: .*did you mean "readDelay"`),
		Entry(nil, "controller: {recovery: tokn}", nil, `^s.yaml:4: .*did you mean "token"`),
		Entry(nil, "controller: {options: {a: b}}", nil, `^s.yaml:4: the target runtime cannot honour`),
		Entry(nil, lostReply, []string{"--set", "q=1"}, `no param "q"; did you mean "p"`),
		Entry(nil, lostReply, []string{"--set", "p"}, `want NAME=VALUE`),
		Entry(nil, "", []string{"--target", "runtme"}, `did you mean "runtime"`),
		Entry(nil, "", []string{"--iteration", "5"}, `did you mean --iterations`),
		Entry(nil, "", []string{"--iterations", "0"}, `at least 1`),
		Entry(nil, "", []string{"--shard", "2/2"}, `I from 0 to N-1`),
		Entry(nil, "", []string{"--baseline", "none.json"}, `--baseline: .*none.json`),
		Entry(nil, "", []string{"--out", "s.yaml/below"}, `s.yaml`),
		Entry(nil, "", []string{"reed-lag"}, `"read-lag"`),
	)

	It("runs by wall time", func() {
		stdout(0, "run", scenario("iterations: 1"), "--for", "3s")
		Expect(report("out").Runs[0].Iterations).To(BeNumerically(">", 1))
	})

	It("accepts what a baseline knows, and no more", func() {
		file := scenario("iterations: 150\nsettle: 3m\n" + lostReply)
		stdout(1, "run", file, "--out", "base")
		stdout(0, "run", file, "--baseline", "base/report.json", "--seed", "2")
		write(file, "apiVersion: soaksim/v1\nname: s\nduration: 1m\niterations: 150\nsettle: 3m\n"+strings.Replace(lostReply, "]", ", {kind: lose-reply, op: cloud.create, nth: 1, probability: 70%}]", 1))
		stdout(1, "run", file, "--baseline", "base/report.json")
		Expect(report("out").Baseline.Worse).To(ContainElement(HaveField("Finding", result.Leak)))
	})
})

var _ = Describe("shards", func() {
	It("merge to the report of one run, and only when all are there once", func() {
		file := scenario("iterations: 31\nexpect: {leak: 90%..100%, duplicate: some}\n" + lostReply)
		stdout(1, "run", file, "--out", "whole")
		for _, i := range []string{"0", "1", "2"} {
			stdout(0, "run", file, "--shard", i+"/3", "--out", i)
		}
		stdout(1, "merge", "2", "0", "1", "--out", "merged")
		whole, merged := report("whole"), report("merged")
		merged.Runs[0].WallSeconds = whole.Runs[0].WallSeconds
		Expect(merged).To(Equal(whole))

		stdout(0, "run", file, "--shard", "2/3", "--out", "other", "--seed", "2")
		for _, dirs := range [][]string{{"0", "1"}, {"0", "1", "1", "2"}, {"0", "1", "./1", "2"}, {"0", "1", "other"}, {"whole"}} {
			stdout(2, append([]string{"merge"}, dirs...)...)
		}
	})
})

var _ = Describe("the other commands", func() {
	It("list, show and validate the catalogue", func() {
		Expect(stdout(0, "list")).To(MatchRegexp(`(?m)^read-lag +A get`))
		Expect(stdout(0, "validate", write("copy.yaml", stdout(0, "show", "read-lag")))).To(Equal("valid: 4 of 4 runs apply to runtime\n"))
		stdout(0, "validate")
		stdout(2, "show", "nothing")
		stdout(2, "frobnicate")
	})

	It("print a version, a schema and completions", func() {
		Expect(stdout(0, "version")).To(HavePrefix("soaksim "))
		Expect(stdout(0, "schema")).To(ContainSubstring(`"readDelay"`))
		Expect(stdout(0, "completion", "bash")).To(ContainSubstring("bash completion"))
		Expect(stdout(0, "__complete", "run", "read")).To(ContainSubstring("read-lag\t"))
	})

	It("explore", func() {
		Expect(stdout(1, "explore", scenario(""))).To(MatchRegexp(`(?s)\d+ placements.* 1  duplicate \+ leak\n +\[{kind: lose-reply, op: cloud.create`))
	})

	It("find a threshold, in durations or in numbers, or say that there is none", func() {
		file := scenario("iterations: 2\nsettle: 2m\nparams: {grace: 30s, n: 1}\nworkload: {objects: ${n}}\ncloud: {readDelay: 10s, quota: 5}\ncontroller: {gracePeriod: ${grace}, backoff: 1s..1s}")
		Expect(stdout(0, "threshold", file, "--param", "grace", "--range", "2s..34s")).To(MatchRegexp(`leak stops at grace=(9|10|11)[.\d]*s`))
		Expect(stdout(0, "threshold", file, "--param", "n", "--range", "1..9", "--finding", "stuck")).To(ContainSubstring("stuck starts at n=6"))
		Expect(stdout(0, "threshold", file, "--param", "n", "--range", "1..2")).To(ContainSubstring("leak shows at no value"))
		stdout(2, "threshold", file, "--param", "grace", "--range", "5s..1s")
		stdout(2, "threshold", file, "--param", "grace", "--range", "1s..5s", "--finding", "leek")
	})
})

var _ = Describe("--strict", func() {
	const hotLoop = "iterations: 2\ncontroller: {pollInterval: 1ms}\n"

	It("fails a run over a finding that is otherwise only shown", func() {
		Expect(stdout(0, "run", scenario(hotLoop))).To(MatchRegexp(`(?s)churn +2 .*any \(advisory\).*churn, which fails only a strict run: for Network/main`))
		Expect(stdout(1, "run", scenario(hotLoop), "--strict")).To(ContainSubstring("CHURN  for Network/main"))
		soaksim(1, "replay", filepath.Join("out", report("out").Runs[0].Failures[0].File))
	})
})

var _ = It("counts each kind, and warns of faults that can never meet a delete", func() {
	file := scenario("iterations: 2\nfaults: [{kind: delay, op: cloud.*, for: 1s}]")
	Expect(stdout(0, "run", file)).To(And(
		ContainSubstring("Network: 2 of 2 objects became ready, with 2 creates"), ContainSubstring("no fault can meet the delete of an object")))
	_, stderr := soaksim(0, "validate", file)
	Expect(stderr).To(HavePrefix("warning: s: no fault can meet"))
})
