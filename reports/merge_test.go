package reports_test

import (
	"fmt"
	"math/big"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

type shards = map[string]*result.Report

// shardRun returns the index'th of count parts of a made-up run of 2,000 iterations.
// The digests of its iterations are large, so that their sum wraps around.
func shardRun(index, count int) result.Run {
	run := sample.Run("s", nil, sample.Expect{result.Leak: result.Some, result.Stuck: result.Any})
	run.Iterations, run.Creates, run.Reconciles, run.VirtualSeconds = 0, 0, 0, 0
	run.Faults = []result.FaultCount{{Fault: "{kind: crash}"}}
	digest := new(big.Int)
	modulus := new(big.Int).Lsh(big.NewInt(1), 128)
	addFinding := func(finding result.Finding, iteration int) {
		run.Findings[finding]++
		if run.Findings[finding] == 1 {
			run.Failures = append(run.Failures, result.Failure{Finding: finding, Iteration: iteration})
		}
	}
	for i := index; i < 2000; i += count {
		run.Iterations++
		run.Creates += 2
		run.Reconciles += 9
		run.VirtualSeconds += 600
		digest.Add(digest, new(big.Int).Lsh(big.NewInt(int64(i*i+1)), 110)).Mod(digest, modulus)
		if i > 4 {
			addFinding(result.Leak, i)
			for j := range 2 {
				run.LeakedResources++
				if len(run.Leaks) < result.MaxLeaks {
					run.Leaks = append(run.Leaks, result.LeakedResource{ID: fmt.Sprint(i, "-", j), Iteration: i})
				}
			}
		}
		if i%4 == 1 {
			addFinding(result.Stuck, i)
		}
		if i == 7 {
			run.UntiedCreates = 1
			run.FaultsFired = 2
			run.Faults[0].Fired = 2
			run.Faults[0].Iterations = 1
		}
		if i >= 11 && run.Problems == nil {
			run.Problems = []result.Problem{{Kind: result.Diverged, Iteration: i}}
		}
	}
	if run.Failures[0].Finding != result.Leak {
		run.Failures[0], run.Failures[1] = run.Failures[1], run.Failures[0]
	}
	run.Planned = run.Iterations
	run.Digest = fmt.Sprintf("%032x", digest)
	return run
}

// shardReports returns the judged reports of the made-up run in count shards, named out0, out1 and so on.
func shardReports(count int) shards {
	all := shards{}
	for i := range count {
		r := &result.Report{Shard: &result.Shard{Index: i, Count: count}, Runs: []result.Run{shardRun(i, count)}}
		verdict.Judge(r)
		all[fmt.Sprint("out", i)] = r
	}
	return all
}

var _ = Describe("Merge", func() {
	DescribeTable("gives the report of one whole run",
		func(count int) {
			parts := shardReports(count)
			Expect(reports.Merge(parts)).To(Equal(sample.Report(shardRun(0, 1))))
			Expect(parts).To(Equal(shardReports(count)), "the shards were changed")
		},
		Entry(nil, 1), Entry(nil, 3), Entry(nil, 11),
	)

	It("judges what no shard could", func() {
		parts := shardReports(3)
		for _, r := range parts {
			r.Runs[0].Expect[result.Duplicate] = result.Some
			verdict.Judge(r)
			Expect(r.Passed).To(BeTrue())
		}
		Expect(reports.Merge(parts)).To(HaveField("Runs", ConsistOf(HaveField("Unmet", ConsistOf(result.Duplicate)))))
	})

	It("is partial if a shard is", func() {
		parts := shardReports(3)
		parts["out1"].Runs[0].Planned++
		Expect(reports.Merge(parts)).To(And(HaveField("Partial", true), HaveField("Verdict", result.Undecided)))
	})

	It("matches runs in whatever order they came", func() {
		parts := shardReports(2)
		parts["out0"].Runs = append(parts["out0"].Runs, sample.Run("t", nil, nil))
		parts["out1"].Runs = append([]result.Run{sample.Run("t", nil, nil)}, parts["out1"].Runs...)
		Expect(reports.Merge(parts)).To(HaveField("Runs", HaveExactElements(Equal(sample.Report(shardRun(0, 1)).Runs[0]), HaveField("Iterations", 2000))))
	})

	DescribeTable("refuses, by name",
		func(change func(shards), why string) {
			parts := shardReports(3)
			change(parts)
			Expect(reports.Merge(parts)).Error().To(MatchError(ContainSubstring(why)))
		},
		Entry("no shards", func(s shards) { clear(s) }, "no shards"),
		Entry("a missing shard", func(s shards) { delete(s, "out1") }, "shard 1/3 is missing"),
		Entry("missing shards", func(s shards) { delete(s, "out0"); delete(s, "out2") }, "2 shards are missing: 0/3, 2/3"),
		Entry("a repeated shard", func(s shards) { s["copy"] = s["out2"] }, "shard 2/3 is repeated: copy and out2"),
		Entry("another split", func(s shards) { s["out2"].Shard.Count = 4 }, "out2 is one of 4 shards, but out1 is one of 3"),
		Entry("a whole report", func(s shards) { s["out1"].Shard = nil }, "out1 is not the report of a shard"),
		Entry("an impossible index", func(s shards) { s["out1"].Shard.Index = 9 }, "out1: shard.index is 9"),
		Entry("a missing run", func(s shards) { s["out1"].Runs = nil }, "out1 lacks the run s on runtime, which out0 has"),
		Entry("an extra run", func(s shards) { s["out1"].Runs = append(s["out1"].Runs, sample.Run("t", nil, nil)) }, "out0 lacks the run t on runtime, which out1 has"),
		Entry("another target", func(s shards) { s["out2"].Runs[0].Target = "mine" }, "out2 ran target mine, but out0 ran target runtime"),
		Entry("another seed", func(s shards) { s["out2"].Runs[0].Seed = 2 }, "out2 ran s with seed 2, but out0 with seed 1"),
		Entry("another build", func(s shards) { s["out2"].Runs[0].Build = result.InstrumentedBuild }, "out2 ran s in the instrumented build, but out0 in the plain build"),
		Entry("other settings", func(s shards) { s["out2"].Runs[0].Fingerprint = "f2" }, "out0 and out2 ran s with different scenarios or settings"),
	)
})

var _ = DescribeTable("a kind that is broken in one shard",
	func(readyInOther int, want result.Verdict) {
		parts := shards{}
		for i, kind := range []result.KindCount{{Kind: "Network", Objects: 5, Broken: "it is stuck"}, {Kind: "Network", Objects: 5, Creates: 5, Ready: readyInOther}} {
			run := shardRun(i, 2)
			run.Kinds = []result.KindCount{kind}
			run.Faults[0].Fired = 1
			parts[fmt.Sprint(i)] = &result.Report{Runs: []result.Run{run}, Shard: &result.Shard{Index: i, Count: 2}}
		}
		merged, err := reports.Merge(parts)
		Expect(err).NotTo(HaveOccurred())
		Expect(merged.Runs[0].Kinds).To(ConsistOf(And(HaveField("Objects", 10), HaveField("Creates", 5), HaveField("Ready", readyInOther))))
		Expect(merged.Verdict).To(Equal(want))
	},
	Entry("leaves the whole undecided", 0, result.Undecided),
	Entry("does not if it worked in another", 1, result.Passed),
)
