package sim_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

func draws(r scenarios.Range) []time.Duration {
	s := sim.NewSource(1)
	all := make([]time.Duration, 10_000)
	for i := range all {
		all[i] = s.Draw("lag", "", r)
	}
	slices.Sort(all)
	return all
}

var _ = Describe("Source", func() {
	It("keeps a choice whatever else is chosen", func() {
		quiet, busy := sim.NewSource(7), sim.NewSource(7)
		for range 5 {
			busy.Bits("lag", "other")
			busy.Bits("id", "main")
			Expect(busy.Bits("lag", "main")).To(Equal(quiet.Bits("lag", "main")))
		}
	})

	It("gives other seeds, keys and uses other values", func() {
		s := sim.NewSource(7)
		values := []uint64{s.Bits("ab", "c"), s.Bits("ab", "c"), s.Bits("a", "bc"), sim.NewSource(8).Bits("ab", "c")}
		slices.Sort(values)
		Expect(slices.Compact(values)).To(HaveLen(4))
	})

	It("draws uniformly", func() {
		all := draws(scenarios.Between(-10*time.Second, 10*time.Second))
		Expect(all[0]).To(BeNumerically("~", -9950*time.Millisecond, 50*time.Millisecond))
		Expect(all[5000]).To(BeNumerically("~", 0, 400*time.Millisecond))
		Expect(all[9999]).To(BeNumerically("~", 9950*time.Millisecond, 50*time.Millisecond))
	})

	It("draws a long tail as documented", func() {
		all := draws(scenarios.Range{Max: 100 * time.Second, Tail: true})
		Expect(all[5000]).To(BeNumerically("<", 2*time.Second))
		Expect(all[9000]).To(BeNumerically("~", 53*time.Second, 4*time.Second))
	})

	It("keeps to a probability across iterations", func() {
		hits := 0
		for i := range 20_000 {
			if sim.NewSource(sim.IterationSeed(1, i)).Chance("fault", "", 0.05) {
				hits++
			}
		}
		Expect(hits).To(BeNumerically("~", 1000, 100))
	})

	It("shares no iteration between neighbouring seeds, and starts each run with its own", func() {
		seen := map[int64]bool{}
		for seed := range int64(10) {
			Expect(sim.IterationSeed(seed, 0)).To(Equal(seed))
			for i := range 10_000 {
				seen[sim.IterationSeed(seed, i)] = true
			}
		}
		Expect(seen).To(HaveLen(100_000))
	})
})
