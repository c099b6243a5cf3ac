package scenarios_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

const tenYears = 3650 * 24 * time.Hour

var (
	anyText = rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "$", "{", "}", "${", "${a}", "$${", "*", "*a", "&a", ": ", " #", " ", "-", "---", "\n", "\r", "\t", `"`, "'", `\`,
		"null", "~", "<<", "no", "1", ",", "[", "!", "%", "\x00", "\u0085", "\u00a0", "\u2028", "\ufeff", "\U00040000",
	}), 0, 5), func(parts []string) string { return strings.Join(parts, "") }))
	anyName     = anyText.Filter(func(s string) bool { return s != "" && len(s) <= 100 })
	anyDuration = rapid.Map(rapid.Int64Range(0, int64(tenYears)), func(n int64) time.Duration { return time.Duration(n) })
	anyChance   = rapid.Float64Range(0, 1)
	anyRange    = rapid.Custom(func(t *rapid.T) scenarios.Range {
		a, b := anyDuration.Draw(t, "a"), anyDuration.Draw(t, "b")
		return scenarios.Range{Min: min(a, b), Max: max(a, b), Tail: rapid.Bool().Draw(t, "tail")}
	})
)

func drawSpec(t *rapid.T, faults []scenarios.Fault) scenarios.Spec {
	s := scenarios.New(anyName.Draw(t, "name"))
	s.Description = anyText.Draw(t, "description")
	s.Targets = append(s.Targets, rapid.SliceOfN(anyName, 0, 3).Draw(t, "targets")...)
	s.Seed = rapid.Int64Range(0, 1<<53-1).Draw(t, "seed")
	s.Duration = max(1, anyDuration.Draw(t, "duration"))
	s.Swarm = rapid.Bool().Draw(t, "swarm")
	s.Workload.DeleteAfter = rapid.OneOf(anyRange, rapid.Just(scenarios.Fixed(scenarios.Never))).Draw(t, "deleteAfter")
	s.Controller.GracePeriod = rapid.Ptr(anyDuration, true).Draw(t, "gracePeriod")
	s.Controller.Disconnect = rapid.Ptr(rapid.Bool(), true).Draw(t, "disconnect")
	s.Controller.ClockOffset = new(scenarios.Between(-anyDuration.Draw(t, "behind"), anyDuration.Draw(t, "ahead")))
	s.Cloud, _ = scenarios.Profile(rapid.SampledFrom([]string{"aws-ec2", "aws-iam", "gcp", "azure"}).Draw(t, "profile"))
	s.Cloud.Latency = anyRange.Draw(t, "latency")
	s.Cloud.ListDelay = rapid.Ptr(anyRange, true).Draw(t, "listDelay")
	s.Cloud.FalseNotFound = anyChance.Draw(t, "falseNotFound")
	s.Cloud.Tags = rapid.Bool().Draw(t, "tags")
	if rapid.Bool().Draw(t, "maps") {
		s.Controller.Options = rapid.MapOfN(anyName, anyText, 1, 3).Draw(t, "options")
		s.Expect = map[result.Finding]result.Expectation{
			rapid.SampledFrom(result.Findings()).Draw(t, "finding"):     "0.07%..33.3%",
			result.Finding("invariant/" + anyName.Draw(t, "invariant")): result.Some,
		}
	}
	for _, f := range rapid.SliceOfN(rapid.SampledFrom(faults), 0, 4).Draw(t, "faults") {
		f.Probability = rapid.Ptr(anyChance, true).Draw(t, "probability")
		if f.Kind == scenarios.Rewrite {
			f.Object, f.Value = anyText.Draw(t, "object"), anyText.Draw(t, "value")
		}
		s.Faults = append(s.Faults, f)
	}
	return s
}

var _ = Describe("Marshal", func() {
	It("writes a tidy file without the defaults", func() {
		const tidy = `apiVersion: soaksim/v1
name: test
description: "costs $${price}: 5"
targets: [runtime, crossplane]
seed: 0
duration: 1m0.000000001s
swarm: true
controller:
  gracePeriod: 0s
  options:
    mode: "no"
cloud:
  tags: false
  throttle:
    reads:
      burst: 5
      rate: 0.5
faults:
  - {kind: crash, op: "*", nth: 3}
expect:
  leak: 3%..7%
`
		Expect(string(specOf(tidy + "iterations: 1000\n").Marshal())).To(Equal(tidy))
	})

	It("writes what parses back to the same Spec", func() {
		faults := specOf(header + "faults: [" + strings.Join(validFaults, ", ") + "]").Faults
		specs := rapid.Custom(func(t *rapid.T) scenarios.Spec { return drawSpec(t, faults) })
		for seed := range 2000 {
			s := specs.Example(seed)
			Expect(s.Validate()).To(Succeed(), "seed %d", seed)
			Expect(specJSON(specOf(string(s.Marshal())))).To(Equal(specJSON(s)), "seed %d:\n%s", seed, s.Marshal())
		}
	})
})

var _ = Describe("ParseRange", func() {
	DescribeTable("is the inverse of String",
		func(text string, r scenarios.Range) {
			Expect(scenarios.ParseRange(text)).To(Equal(r))
			Expect(r.String()).To(Equal(text))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "5s", scenarios.Fixed(5*time.Second)),
		Entry(nil, "0s..5m", scenarios.Between(0, 5*time.Minute)),
		Entry(nil, "-2s..-1s", scenarios.Between(-2*time.Second, -time.Second)),
		Entry(nil, "1s..10m longtail", scenarios.Range{Min: time.Second, Max: 10 * time.Minute, Tail: true}),
		Entry(nil, "never", scenarios.Fixed(scenarios.Never)),
	)

	It("refuses what is no range", func() {
		for _, text := range []string{"", "..", "1s..", "..1s", "1s..2s..3s", "5s longtail", "never..never", "never..1s", "2s..1s"} {
			Expect(scenarios.ParseRange(text)).Error().To(HaveOccurred(), text)
		}
	})
})
